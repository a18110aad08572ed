import { DAY, HOUR, MINUTE } from '../../src/testing/sandbox/limits';
import { START, sandbox } from '../support/account';
import { mailFor, many, question, reportOf } from './observations';

const refusals = (executions) =>
  executions.flatMap(({ requests, error }) => [...requests.filter(({ status }) => status >= 400), error ?? []].flat());

test('4,000 threads at install are worked off unattended, new mail first, inside every quota', () => {
  const account = sandbox({ recordModel: false });
  const old = many(4000, (number) => ({
    text: number % 20 === 0 ? 'Any news?' : '[review] For the record.',
    date: START - 13 * DAY + number * MINUTE,
  }));
  const { google } = account.receive(...old).setup();
  const executions = google.runTriggers(20 * MINUTE);

  account.receive(question);
  executions.push(...google.runTriggers(5 * MINUTE));
  expect(account.drafts(question)).toHaveLength(1);
  expect(account.labelsOf(old[0])).toEqual([]);

  executions.push(...google.runTriggers(5 * HOUR));
  expect(old.filter((email) => account.labelsOf(email).length !== 1)).toEqual([]);
  expect(account.drafts()).toHaveLength(1);
  expect(account.sent()).toEqual([]);
  expect(refusals(executions)).toEqual([]);
  expect(Math.max(...executions.map(({ cost }) => cost.ms))).toBeLessThan(5 * MINUTE);
  expect(google.totals().ms).toBeLessThan(60 * MINUTE);
  expect(google.userProperties.bytes()).toBeLessThan(250 * 1024);
  expect(executions.at(-1).value).toMatchObject({ state: 'done', waiting: 0 });
});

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
