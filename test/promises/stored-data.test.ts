import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { DAY } from '../../src/testing/sandbox/limits';
import { accountWith } from '../fixtures/stored-state';
import { sandbox } from '../support/account';
import { livelyAnswers } from './every-agent';
import { bulletin, digestsWith, mailFor, question, reportOf, writesIn } from './observations';

const HEAD = 'mailroom.head';

test.each(readdirSync(join(__dirname, '../fixtures/stored-state')))('the state in %s is carried on', (fixture) => {
  const account = accountWith(fixture).run(2);
  expect(reportOf(account)).toMatchObject({ state: 'done', problems: [] });
  expect(account.labelsOf('Half done')).toEqual(['todo']);
  expect(account.onlyDraft().subject).toBe('Re: Lunch');
  expect(account.sent()).toEqual([]);

  account.google.mail.expireHistory();
  account.receive({ inReplyTo: 'Lunch', text: 'Or Monday?' }).advance(DAY).run(2);
  expect(account.onlyDraft().text).toContain('This answers: Or Monday?');
  expect(account.labelsOf('Cleared')).toEqual([]);
  expect(digestsWith(account, 'News')).toHaveLength(1);
});

test('stored rules and waits are carried on', () => {
  const account = accountWith('format-1-learning.json').answerWith(livelyAnswers);
  expect(account.receive(bulletin('Third')).run().labelsOf('Third')).toEqual(['review']);
  expect(
    account
      .advance(4 * DAY)
      .run()
      .onlyDraft('Crates').text,
  ).toContain('Is there any news?');
});

test.each(['run', 'setup', 'runEmailSummarizer', 'undoLastRun', 'uninstall', 'doctor'])(
  '%s refuses a newer format, and changes nothing',
  (functionName) => {
    const account = sandbox().receive(mailFor('summarize')).run().receive(question);
    const { userProperties } = account.google;
    userProperties.set({ [HEAD]: JSON.stringify({ version: 2, something: 'new' }) });
    const before = userProperties.all();
    const execution = account.execute(functionName);
    expect(JSON.stringify(execution.error ?? execution.value)).toMatch(/has format 2.*deploy the newer Mailroom/);
    expect(userProperties.all()).toEqual(before);
    expect(writesIn([execution])).toEqual([]);
    expect(account.google.triggers()).toHaveLength(1);
  },
);

describe.each([
  ['lost', (store) => store.replace({})],
  ['missing a shard', (store) => store.delete('mailroom.threads.0')],
  ['cut short', (store) => store.set({ [HEAD]: store.all()[HEAD].slice(0, 40) })],
])('when the ledger is %s', (_, damage) => {
  test('the mailbox is taken as it stands, and Mia is told once', () => {
    const account = sandbox().receive(question, mailFor('reply_needed', 'Discarded'), mailFor('summarize', 'News'));
    account.run().owner.discard(account.onlyDraft('Discarded'));
    const { id } = account.run().onlyDraft();
    damage(account.google.userProperties);
    const callsBefore = account.modelCalls.length;

    account.receive(mailFor('todo', 'Unlabelled')).run(3);
    expect(account.modelCalls.slice(callsBefore)).toMatchObject([{ emails: [{ subject: 'Unlabelled' }] }]);
    expect(account.sent().map(({ subject }) => subject)).toEqual(['Mailroom: Starting afresh']);
    expect(account.receive({ inReplyTo: 'Lunch', text: 'Or Monday?' }).run().onlyDraft().id).toBe(id);

    account.owner.reply('Lunch');
    expect(account.advance(DAY).run().labelsOf('Lunch')).toEqual([]);
    expect(account.onlyDraft().id).toBe(id);
    expect(digestsWith(account, 'News')).toHaveLength(1);
  });
});

test('a backlog that the first release had not finished is finished', () => {
  const account = accountWith('format-1-first.json');
  const { userProperties } = account.google;
  const slots = JSON.parse(userProperties.all()['mailroom.slots.0']).filter(([key]) => !key.includes('searched'));
  const old = account.deliver({ ...mailFor('review', 'Old'), date: account.google.now() - DAY });
  const head = { ...JSON.parse(userProperties.all()[HEAD]), cursor: account.google.mail.historyId() };
  userProperties.set({ 'mailroom.slots.0': JSON.stringify(slots), [HEAD]: JSON.stringify(head) });
  expect(account.run().labelsOf(old)).toEqual(['review']);
  expect(account.labelsOf('Cleared')).toEqual([]);
});
