import { DAY, HOUR } from '../../src/testing/sandbox/limits';
import { sandbox } from '../support/account';
import { httpFailure } from '../support/scripted-model';
import { lively, livelyAnswers } from './every-agent';
import { archivedThreads, forgetThreads, settle } from './forgetting';
import { digests, digestsWith, mailFor, many, question, reportOf } from './observations';

const request = { to: 'ana@example.org', subject: 'Crates', text: 'Could you send the crates?' };
const absence = (inReplyTo) => ({ inReplyTo, text: 'I am away.', headers: { 'Auto-Submitted': 'auto-replied' } });

describe('after eight days', () => {
  test.each([
    ['without the model', (account) => account.answerWith(() => httpFailure(503)).run(2)],
    ['without any run', () => {}],
  ])('%s, a question gets its draft and a request its label', (_, outage) => {
    const account = lively().run(2).receive(question);
    account.owner.compose(request);
    outage(account);
    account.advance(8 * DAY);
    outage(account);
    account.google.mail.expireHistory();
    account.answerWith(livelyAnswers).advance(HOUR).run(3);
    expect(account.drafts(question)).toHaveLength(1);
    expect(account.labelsOf('Crates')).toEqual(['awaiting_reply']);
  });

  test('the backlog is judged by its age at the install', () => {
    const account = lively();
    const now = account.google.now();
    const stale = { ...question, subject: 'Stale', date: now - 13 * DAY };
    account.receive(stale, { ...question, date: now - DAY }).owner.compose(request);
    account.answerWith(() => httpFailure(503)).run(2);
    account
      .advance(8 * DAY)
      .answerWith(livelyAnswers)
      .run(3);
    expect(account.labelsOf(stale)).toEqual(['reply_needed']);
    expect(account.drafts(stale)).toEqual([]);
    expect(account.drafts('Lunch')).toHaveLength(1);
    expect(account.labelsOf('Crates')).toEqual(['awaiting_reply']);
  });
});

describe('a thread that has left the ledger', () => {
  test.each([1, 30])('keeps its todo through an absence notice, with %i at once', (count) => {
    const todos = many(count, (number) => mailFor('todo', `Task ${number}`));
    const account = forgetThreads(
      sandbox()
        .receive(...todos)
        .run(2),
    );
    account.receive(...todos.map(absence)).run();
    expect(todos.map((todo) => account.labelsOf(todo))).toEqual(todos.map(() => ['todo']));
  });

  test('gets its old label back from an undo', () => {
    const account = forgetThreads(sandbox().receive(mailFor('review', 'Plans')).run(2));
    account.receive({ inReplyTo: 'Plans', text: '[todo] Sign this.' }).run().call('undoLastRun');
    expect(account.labelsOf('Plans')).toEqual(['review']);
  });

  const digested = () => {
    const account = sandbox({ settings: { SUMMARIZER_CUSTOM_LABELS: 'Club' } }).receive(mailFor('review', 'Rota'));
    account.owner.label('Rota', 'Club');
    account.run().advance(DAY).run();
    expect(digestsWith(account, 'Rota')).toHaveLength(1);
    return account;
  };
  const reply = (account, subject) => account.receive({ inReplyTo: subject, text: 'Noted.' }).run();

  test('is not repeated by a custom digest, whether it left before a reply or after it', () => {
    const account = forgetThreads(reply(forgetThreads(digested()), 'Rota'))
      .advance(DAY)
      .run();
    forgetThreads(account).advance(DAY).run();
    expect(digestsWith(account, 'Rota')).toHaveLength(1);
  });

  test('is in a custom digest when Mia has only now given it her label', () => {
    const account = digested().receive(mailFor('review', 'Fees')).run().advance(DAY).run();
    forgetThreads(account).owner.label('Fees', 'Club');
    reply(account, 'Fees').advance(DAY).run();
    expect(digestsWith(account, 'Fees')).toHaveLength(1);
  });
});

test('a bulk action does not make Mailroom forget its draft', () => {
  const account = sandbox().receive(question).run(2);
  const old = archivedThreads(account, 2000);
  for (const id of old) account.owner.label(id, 'review');
  for (const id of old) account.owner.unlabel(id, 'review');
  settle(account).owner.reply(question);
  expect(account.run().drafts()).toEqual([]);
});

describe('saving', () => {
  test('a thread of 460 messages goes into the digest', () => {
    const account = sandbox().run();
    const { threadId } = account.deliver({ subject: 'Build log', labels: [] });
    for (let count = 1; count < 460; count++) account.deliver({ inReplyTo: threadId, labels: [] });
    account.owner.label(threadId, 'summarize');
    account.run().advance(DAY).run(2);
    expect(digests(account)).toHaveLength(1);
    expect(account.labelsOf(threadId)).toEqual(['summarized']);
  });

  test('Mailroom makes do with what room other code leaves in the user properties', () => {
    const account = sandbox().run();
    const filler = Array.from({ length: 49 }, (_, index) => [`other.${index}`, 'x'.repeat(9000)]);
    account.google.userProperties.set(Object.fromEntries(filler));
    const mails = many(200, (number) => mailFor('review', `Note ${number}`));
    for (const mail of mails) account.receive(mail);
    settle(account);
    expect(mails.filter((mail) => account.labelsOf(mail).length !== 1)).toEqual([]);
    expect(reportOf(account).problems).toEqual([]);
  });
});

test('a label that Mia puts on and takes off between two runs leaves the thread cleared', () => {
  const account = sandbox().run(2).receive(question);
  account.owner.label(question, 'review');
  account.owner.unlabel(question, 'review');
  expect(account.run().labelsOf(question)).toEqual([]);
});
