import { DAY, HOUR } from '../../src/testing/sandbox/limits';
import { isSorting } from '../support/default-answers';
import { lively } from './every-agent';
import { archivedThreads, BULK, settle } from './forgetting';
import { mailFor, many, question, reportOf } from './observations';

const request = { to: 'ana@example.org', subject: 'Crates', text: 'Could you send the crates?' };
const quiet = (settings = {}) => lively({ recordModel: false, settings }).run(2);
const labelled = (account, threads) => threads.filter((thread) => account.labelsOf(thread).length > 0);

describe('labels that Mia clears from more threads than the ledger holds', () => {
  const cleared = (date?: number) => {
    const account = quiet({ MODEL: 'none' });
    const threads = many(1500, () => ({ date, labels: ['INBOX', 'review'] })).map(
      (email) => account.deliver(email).threadId,
    );
    settle(account);
    for (const id of threads) account.owner.unlabel(id, 'review');
    return { account, threads };
  };

  test('stay off when mail comes, when the history expires, and when the queue overflows again', () => {
    const { account, threads } = cleared();
    settle(account.receive(question));
    expect(account.labelsOf(question)).toEqual(['reply_needed']);
    expect(labelled(account, threads)).toEqual([]);

    const late = mailFor('review', 'In the gap');
    account.receive(late).google.mail.expireHistory();
    settle(account).run(2);
    expect(account.labelsOf(late)).toHaveLength(1);
    expect(labelled(account, threads)).toEqual([]);

    const burst = many(BULK, () => ({ date: account.google.now() - DAY }));
    settle(account.receive(...burst));
    expect(labelled(account, burst)).toHaveLength(BULK);
    expect(labelled(account, threads)).toEqual([]);
  });
});

describe.each([
  ['the history', () => {}],
  ['a search, when the history has expired too', (account) => account.google.mail.expireHistory()],
])('a bulk action that the queue cannot hold is found again by %s', (_, expire) => {
  /** The run that overflows gets no further, so that a later one has to find the work. */
  const overflow = (account) => {
    let reads = 0;
    account.attempt(({ name }) => (name.includes('/history') && ++reads > 4 ? { kind: 'throw' } : undefined));
    expire(account);
    return settle(account);
  };

  test('every thread that Mia labels is archived, and keeps her label alone', () => {
    const account = quiet({ SUMMARIZER_ARCHIVE_ON_LABEL: 'true' });
    const threads = many(BULK, () => ({ labels: ['INBOX', 'review'] })).map((each) => account.deliver(each).threadId);
    settle(account);
    for (const id of threads) account.owner.label(id, 'summarize');
    overflow(account);
    expect(threads.filter((id) => account.isInInbox(id) || account.labelsOf(id).join() !== 'summarize')).toEqual([]);
  });
});

test('what Mia clears while the backlog is still being sorted is not sorted again', () => {
  const account = lively();
  const old = many(400, (number) => mailFor('review', `Old ${number}`));
  account.receive(...old).run();
  const sorted = labelled(account, old);
  for (const thread of sorted) account.owner.unlabel(thread, 'review');
  const others = archivedThreads(account.run(), 1800);
  for (const id of others) account.owner.label(id, 'review');
  for (const id of others) account.owner.unlabel(id, 'review');
  settle(account.run().advance(HOUR));
  expect(labelled(account, sorted)).toEqual([]);
  expect(account.modelCalls.filter(isSorting).flatMap(({ emails }) => emails)).toHaveLength(400);
});

test('a draft that Mia discards while an overflow is being worked off stays gone', () => {
  const account = quiet().receive(mailFor('review', 'Early')).run();
  const old = many(BULK, () => ({ labels: [], from: 'noreply@example.org' })).map((each) => account.deliver(each));
  for (const thread of old) account.owner.label(thread, 'reply_needed');
  account.run().owner.label('Early', 'reply_needed');
  account.run(2).owner.discard(account.onlyDraft('Early'));
  expect(reportOf(account).state).toBe('more');
  expect(settle(account).drafts('Early')).toEqual([]);
});

test('more waits than are kept are no fault', () => {
  const account = quiet();
  const sent = many(BULK, () => ({})).map(() => account.owner.compose({ ...request, text: 'For the record.' }));
  for (const thread of sent) account.owner.label(thread, 'awaiting_reply');
  settle(account);
  expect(account.executions.flatMap(({ value }) => value?.problems ?? [])).toEqual([]);
});

test('among more sent mail than the queue holds, each is judged once, and an answer ends what was owed', () => {
  const account = lively().run(2).receive(question);
  // Our label is still waiting to be written when Mia answers.
  account.attempt(({ name }) => (name.includes('/modify') ? { kind: 'kill-before' } : undefined));
  account.owner.reply(question);
  account.owner.compose(request);
  for (const { subject } of many(BULK, (number) => ({ subject: `Note ${number}` })))
    account.owner.compose({ to: 'ben@example.org', subject, text: 'For your information.' });
  settle(account);
  expect(account.labelsOf(question)).toEqual([]);
  expect(account.labelsOf('Crates')).toEqual(['awaiting_reply']);
  const judged = account.modelCalls.flatMap(({ emails }) => emails.map(({ subject }) => subject));
  expect(judged).toHaveLength(new Set(judged).size);
});
