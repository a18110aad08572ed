import { DAY } from '../../src/testing/sandbox/limits';
import { sandbox } from '../support/account';
import { isDrafting, isSorting } from '../support/default-answers';
import { httpFailure } from '../support/scripted-model';
import { digestsWith, mailFor, question, reportOf, writesIn } from './observations';

test('a dry run says what it would do, asks the model once, and consumes nothing', () => {
  const account = sandbox({ settings: { DRY_RUN: 'true' } })
    .setup()
    .receive(question);
  expect(reportOf(account.run()).actions).toMatchObject([
    { summary: 'reply_needed', dryRun: true },
    { kind: 'draft', dryRun: true },
  ]);
  account.run(2);
  expect(account.modelCalls.filter(isSorting)).toHaveLength(1);
  expect(account.modelCalls.filter(isDrafting)).toHaveLength(1);
  expect(writesIn(account.executions.slice(1))).toEqual([]);

  account.set({ DRY_RUN: 'false' }).run();
  expect(account.labelsOf('Lunch')).toEqual(['reply_needed']);
  expect(account.drafts()).toHaveLength(1);
});

describe('a dry run changes nothing', () => {
  test.each([
    ['when a digest falls due', (account) => account.advance(DAY).run(2)],
    ['when a digest is asked for', (account) => account.call('runEmailSummarizer')],
    ['when the last run is undone', (account) => account.call('undoLastRun')],
    ['when a draft is due to go', (account) => account.owner.reply('Lunch')],
    ['when a draft is due to be replaced', (account) => account.receive({ inReplyTo: 'Lunch', text: 'Or Monday?' })],
    ['when Mia adds a category', (account) => account.owner.label('Lunch', 'todo')],
    ['when mail is due to be archived', (account) => account.receive(mailFor('summarize'))],
    ['when a label is missing', (account) => account.receive(mailFor('todo')).owner.deleteLabel('todo')],
    ['when a fault lasts', (account) => account.answerWith(() => httpFailure(401)).receive(mailFor('todo'))],
    [
      'when the ledger and a label are lost',
      ({ google }) => {
        google.owner.deleteLabel('todo');
        google.userProperties.replace({});
      },
    ],
  ])('%s', (_, provoke) => {
    const account = sandbox({ settings: { SUMMARIZER_ARCHIVE_ON_LABEL: 'true' } });
    account.receive(question, mailFor('summarize', 'News')).run().set({ DRY_RUN: 'true' });
    const before = account.executions.length;
    provoke(account);
    expect(writesIn(account.run(3).executions.slice(before))).toEqual([]);
  });

  test('that a dead execution left half done, until it is switched off', () => {
    const account = sandbox().setup().receive(question);
    account.attempt(({ name }) => (name.includes('/modify') ? { kind: 'kill-before' } : undefined));
    expect(writesIn([account.set({ DRY_RUN: 'true' }).run().lastExecution])).toEqual([]);
    expect(account.set({ DRY_RUN: 'false' }).run().drafts()).toHaveLength(1);
  });
});

test("one agent's dry run leaves the others working, and its work waiting", () => {
  const account = sandbox({ settings: { REPLY_DRAFTER_DRY_RUN: 'true', SUMMARIZER_DRY_RUN: 'true' } });
  account.receive(question, mailFor('summarize', 'News')).run(2).advance(DAY).run(2);
  expect([account.labelsOf('Lunch'), account.labelsOf('News')]).toEqual([['reply_needed'], ['summarize']]);
  expect([...account.drafts(), ...account.sent()]).toEqual([]);
  expect(account.modelCalls.filter(isDrafting)).toHaveLength(1);

  account.set({ REPLY_DRAFTER_DRY_RUN: undefined, SUMMARIZER_DRY_RUN: undefined }).advance(DAY).run();
  expect(account.drafts()).toHaveLength(1);
  expect(digestsWith(account, 'News')).toHaveLength(1);
});

test("the categorizer's dry run makes no other agent act", () => {
  const account = sandbox({ settings: { LABEL_DRY_RUN: 'true' } });
  expect(writesIn(account.receive(question).run(2).executions.slice(1))).toEqual([]);
});
