import { DAY, MINUTE } from '../../src/testing/sandbox/limits';
import { START, sandbox } from '../support/account';
import { isDrafting, isSorting } from '../support/default-answers';
import { digestsWith, mailFor, problemsOf, question, writesIn } from './observations';

const sorted = (label: string) => sandbox().setup().receive(mailFor(label, 'Plans')).run();
const sortingCalls = (account) => account.modelCalls.filter(isSorting).length;

describe('a label wakes its agent', () => {
  test('when Mia puts it on by hand, however old the thread and with no new mail', () => {
    const account = sandbox()
      .receive({ ...question, date: START - 90 * DAY, labels: [] })
      .run(2);
    expect(account.drafts()).toEqual([]);
    account.owner.label('Lunch', 'reply_needed');
    expect(account.run().drafts('Lunch')).toHaveLength(1);
  });

  test.each([
    ['in the inbox', ['INBOX', 'reply_needed']],
    ['past the inbox', ['reply_needed']],
  ])('when a filter puts it on mail %s, which is not sorted again', (_, labels) => {
    const account = sandbox()
      .setup()
      .receive({ ...mailFor('todo', 'Plans'), labels })
      .run(2);
    expect(account.labelsOf('Plans')).toEqual(['reply_needed']);
    expect(account.drafts()).toHaveLength(1);
    expect(sortingCalls(account)).toBe(0);
  });

  test('when Mia puts summarize on a thread, which is archived and digested', () => {
    const account = sorted('review').set({ SUMMARIZER_ARCHIVE_ON_LABEL: 'true' });
    account.owner.label('Plans', 'summarize');
    expect(account.run().isInInbox('Plans')).toBe(false);
    expect(digestsWith(account.advance(DAY).run(), 'Plans')).toHaveLength(1);
  });
});

describe("Mia's choice stands", () => {
  test('a label that she removed is not put back, even when the history expires', () => {
    const account = sorted('todo');
    account.owner.unlabel('Plans', 'todo');
    expect(account.run(2).labelsOf('Plans')).toEqual([]);
    account.google.mail.expireHistory();
    expect(account.run(2).labelsOf('Plans')).toEqual([]);
  });

  test('nor when she archives the thread and brings it back', () => {
    const account = sorted('todo');
    account.owner.unlabel('Plans', 'todo');
    account.owner.archive('Plans');
    account.run().owner.moveToInbox('Plans');
    expect(account.run().labelsOf('Plans')).toEqual([]);
  });

  test.each([
    ['in place of ours', true],
    ['beside ours', false],
  ])('a category that she puts %s ends alone, and our draft goes', (_, swaps) => {
    const account = sorted('reply_needed');
    if (swaps) account.owner.unlabel('Plans', 'reply_needed');
    account.owner.label('Plans', 'todo');
    expect(account.run(2).labelsOf('Plans')).toEqual(['todo']);
    expect(account.drafts()).toEqual([]);
    expect(sortingCalls(account)).toBe(1);
  });
});

test('a new message gets its thread sorted again: our old label goes and her own stay', () => {
  const account = sorted('review');
  account.owner.label('Plans', 'Clients');
  account.receive({ inReplyTo: 'Plans', text: '[todo] Please sign.' }).run(2);
  expect(account.labelsOf('Plans')).toEqual(['Clients', 'todo']);
  expect(account.modelCalls.at(-1).emails[0].text).toBe('[todo] Please sign.');
});

describe('a label of ours that Mia deletes', () => {
  test('is made again', () => {
    const account = sorted('todo');
    account.owner.deleteLabel('todo');
    account.receive(mailFor('todo', 'Next')).run();
    expect(account.labelsOf('Next')).toEqual(['todo']);
    expect(account.labelsOf('Plans')).toEqual([]);
    expect(problemsOf(account)).toBe('');
  });

  test.each([0, 1])('still wakes its agent when she puts it on the same thread, %i runs later', (runs) => {
    const account = sorted('reply_needed');
    account.owner.discard(account.onlyDraft());
    account.run().owner.deleteLabel('reply_needed');
    account.run(runs).owner.label('Plans', 'reply_needed');
    expect(account.run().drafts()).toHaveLength(1);
  });

  test('in the middle of a run is made again, and the mail still gets it', () => {
    const account = sandbox().setup().receive(mailFor('todo', 'Plans'));
    account.attempt(({ name }) => void (name.includes('generateContent') && account.owner.deleteLabel('todo')));
    expect(account.run().labelsOf('Plans')).toEqual(['todo']);
  });
});

test('a label of hers that differs only in case is used as it is', () => {
  const account = sandbox();
  account.owner.createLabel('Reply_Needed');
  account.receive(question).run();
  expect(account.labelsOf('Lunch')).toEqual(['Reply_Needed']);
  expect(account.google.mail.labels()).not.toContain('reply_needed');
  expect(account.drafts()).toHaveLength(1);
});

test.each(['before', 'after'])('spam, trash, drafts, chats and scheduled mail from %s setup are left alone', (when) => {
  const account = sandbox();
  if (when === 'after') account.setup();
  account.receive(...[['SPAM'], ['TRASH'], ['CHAT'], ['CHAT', 'INBOX']].map((labels) => ({ text: 'Well?', labels })));
  const old = account.deliver({ subject: 'Old', labels: [] });
  account.owner.schedule(account.owner.beginDraft(old), START + DAY);
  account.owner.beginDraft(old);
  if (when === 'before') account.setup();
  account.run(2);
  expect(writesIn(account.executions.slice(1))).toEqual([]);
  expect(account.modelCalls).toEqual([]);
});

test('mail that is trashed before the run is left alone, and sorted if Mia rescues it', () => {
  const account = sandbox().setup().receive(question);
  account.owner.trash('Lunch');
  expect(account.run().labelsOf('Lunch')).toEqual([]);
  account.owner.moveToInbox('Lunch');
  expect(account.run().labelsOf('Lunch')).toEqual(['reply_needed']);
});

describe('mail is handled once', () => {
  test.each([
    ['that searches list late', { searchLagMs: 20 * MINUTE }, 1],
    ['dated last year, which gets no draft', { date: START - 365 * DAY }, 0],
    ['dated next year', { date: START + 365 * DAY }, 1],
  ])('%s', (_, delivery, drafts) => {
    const mail = { ...question, ...delivery };
    const account = sandbox()
      .run()
      .receive(mail, { ...mailFor('summarize', 'News'), ...delivery })
      .run(5);
    account.google.mail.expireHistory();
    account.advance(DAY).run(2).advance(DAY).run();
    expect(account.labelsOf(mail)).toEqual(['reply_needed']);
    expect(account.drafts()).toHaveLength(drafts);
    expect(account.modelCalls.filter(isDrafting)).toHaveLength(drafts);
    expect(digestsWith(account, 'News')).toHaveLength(1);
    expect(sortingCalls(account)).toBe(1);
  });

  test('that came just before setup, and that searches list late', () => {
    const account = sandbox().receive({ ...question, searchLagMs: 3 * MINUTE });
    account.setup().call('run');
    expect(account.run(2).drafts()).toHaveLength(1);
  });

  test('that follows a message dated next year', () => {
    const mail = { ...question, date: START + 365 * DAY };
    const account = sandbox().setup().receive(mail).run();
    account.receive({ inReplyTo: mail, text: 'Or is Monday better?' }).run();
    expect(account.onlyDraft().text).toContain('This answers: Or is Monday');
    account.owner.reply(mail);
    expect(account.run().labelsOf(mail)).toEqual([]);
    expect(account.drafts()).toEqual([]);
  });
});
