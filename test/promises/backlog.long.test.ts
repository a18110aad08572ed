import { DAY, HOUR, MINUTE } from '../../src/testing/sandbox/limits';
import { START, sandbox } from '../support/account';
import { many, question, refusals } from './observations';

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
