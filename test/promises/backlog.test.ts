import { MINUTE } from '../../src/testing/sandbox/limits';
import { sandbox } from '../support/account';
import { mailFor, many, question, refusals, reportOf } from './observations';

test('a small backlog waits for the next run rather than sleep', () => {
  const mails = many(120, (number) => mailFor('review', `Note ${number}`));
  const account = sandbox()
    .receive(...mails)
    .run();
  expect(reportOf(account).state).toBe('more');
  account.run();
  expect(mails.filter((email) => account.labelsOf(email).length !== 1)).toEqual([]);
  expect(Math.max(...account.executions.map(({ cost }) => cost.ms))).toBeLessThan(30_000);
  expect(refusals(account.executions)).toEqual([]);
});

test('a burst of mail too large for the queue is still all sorted', () => {
  const mails = many(1400, () => ({ text: '[review] One of many.' }));
  const account = sandbox({ recordModel: false, settings: { BACKLOG_DAYS: '0' } }).run(2);
  // A passing outage at its start is no reason for a mail, however long the rest takes.
  account.receive(...mails).attempt(({ name }) => (name.includes('/history') ? { kind: 'throw' } : undefined));
  const executions = account.google.runTriggers(90 * MINUTE);
  expect(account.sent().length).toBe(0);
  expect(mails.filter((email) => account.labelsOf(email).length !== 1)).toEqual([]);
  expect(refusals(executions)).toEqual([]);
});

test('an idle run makes one request', () => {
  const account = sandbox().receive(question, mailFor('summarize')).run(4);
  expect(account.lastExecution.requests).toMatchObject([{ url: expect.stringContaining('/history?') }]);
});
