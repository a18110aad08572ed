import { DAY } from '../../src/testing/sandbox/limits';
import { sandbox } from '../support/account';
import { digests, digestsWith, mailFor, question, writesIn } from './observations';

const afterARun = () =>
  sandbox({ settings: { SUMMARIZER_ARCHIVE_ON_LABEL: 'true' } })
    .receive(mailFor('review', 'Earlier'))
    .run()
    .receive(question, mailFor('summarize', 'News'), mailFor('todo', 'Task'))
    .run();
const labels = (account) => ['Earlier', 'Lunch', 'News', 'Task'].map((subject) => account.labelsOf(subject));

test('labels, archiving and drafts of the last run that changed anything are reverted', () => {
  const account = afterARun().run(2);
  expect(account.isInInbox('News')).toBe(false);
  account.call('undoLastRun');
  expect(labels(account)).toEqual([['review'], [], [], []]);
  expect(account.isInInbox('News')).toBe(true);
  expect(account.drafts()).toEqual([]);
});

test('the work is not redone, even when the history expires, until new mail comes', () => {
  const account = afterARun();
  account.call('undoLastRun');
  const before = account.executions.length;
  account.run(2).google.mail.expireHistory();
  expect(writesIn(account.advance(DAY).run(2).executions.slice(before))).toEqual([]);
  expect(account.receive({ inReplyTo: 'Lunch', text: 'Well?' }).run().drafts()).toHaveLength(1);
});

test('a second undo does nothing, and says so', () => {
  const account = afterARun();
  account.call('undoLastRun');
  account.call('undoLastRun');
  expect(writesIn([account.lastExecution])).toEqual([]);
  expect(account.logs().at(-1)).toBe('There is nothing to undo.');
});

test('a label that the run replaced comes back', () => {
  const account = afterARun().receive({ inReplyTo: 'Task', text: '[review] Done already.' }).run();
  account.call('undoLastRun');
  expect(account.run().labelsOf('Task')).toEqual(['todo']);
});

test.each([0, 1])('what Mia has touched since is spared, with %i runs in between', (runs) => {
  const account = afterARun();
  account.owner.edit(account.onlyDraft(), 'Mine now.');
  account.owner.unlabel('Task', 'todo');
  account.owner.label('Task', 'review');
  account.owner.trash('News');
  account.run(runs).call('undoLastRun');
  expect(account.onlyDraft().text.trim()).toBe('Mine now.');
  expect(account.labelsOf('Task')).toEqual(['review']);
  expect(account.isInInbox('News')).toBe(false);
});

test('a thread that Mia has answered since does not get reply_needed back', () => {
  const account = afterARun().receive({ inReplyTo: 'Lunch', text: '[review] No hurry.' }).run();
  account.owner.reply('Lunch');
  account.call('undoLastRun');
  expect(account.run().labelsOf('Lunch')).not.toContain('reply_needed');
});

test('a thread that Mia brought back and archived herself stays archived', () => {
  const account = afterARun();
  account.owner.moveToInbox('News');
  account.owner.archive('News');
  account.call('undoLastRun');
  expect(account.isInInbox('News')).toBe(false);
});

test("an undone digest's threads wait for the next digest, which is not sent early", () => {
  const account = afterARun().advance(DAY).run();
  account.call('undoLastRun');
  expect(account.labelsOf('News')).toEqual(['summarize']);
  expect(digests(account.run(2))).toHaveLength(1);
  expect(digestsWith(account.advance(DAY).run(), 'News')).toHaveLength(2);
  expect(account.labelsOf('News')).toEqual(['summarized']);
});
