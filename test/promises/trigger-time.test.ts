import { DAY, MINUTE } from '../../src/testing/sandbox/limits';
import { sandbox } from '../support/account';
import { defaultAnswers } from '../support/default-answers';
import { alerts, mailFor, problemsOf, question } from './observations';

/** Each model call takes this long. */
const slowly = (account, ms) =>
  account.answerWith((call) => {
    account.advance(ms);
    return defaultAnswers(call);
  });

/** Runs that are killed at Google's limit, just after they have saved. */
function timeOut(account, runs) {
  account.receive(mailFor('review'));
  for (let count = 0; count < runs; count++) {
    const { killed } = account.attempt(({ name }) =>
      /generateContent/.test(name) ? { kind: 'kill-after' } : undefined,
    );
    expect(killed).toBe(true);
    account.advance(6 * MINUTE).receive(mailFor('review'));
  }
  return account;
}

test('runs that were killed count against the day, and the work is done once there is time again', () => {
  const account = timeOut(sandbox().setup(), 14).receive(question).run();
  expect(problemsOf(account)).toContain('trigger time');
  expect(account.labelsOf(question)).toEqual([]);
  expect(account.advance(DAY).run().labelsOf(question)).toEqual(['reply_needed']);
});

test('a run that died early is charged only for the time that it had', () => {
  const account = sandbox().setup();
  for (let count = 0; count < 20; count++) {
    account.receive(mailFor('review'));
    account.attempt(({ name }) => (/generateContent/.test(name) ? { kind: 'kill-after' } : undefined));
  }
  expect(account.receive(question).run().labelsOf(question)).toEqual(['reply_needed']);
});

test('the buttons work when the trigger time is spent', () => {
  const account = timeOut(sandbox().setup(), 14).run();
  const mail = account.deliver(question);
  account.addOn.openHome();
  account.addOn.press('Run now');
  expect([account.labelsOf(mail), account.drafts(mail).length]).toEqual([['reply_needed'], 1]);
});

test('time spent in the editor is not taken from the trigger', () => {
  const account = slowly(sandbox().setup(), 4 * MINUTE);
  for (let count = 0; count < 22; count++) account.receive(mailFor('review')).call('run');
  account.answerWith(defaultAnswers).receive(question).run();
  expect([account.labelsOf(question), problemsOf(account)]).toEqual([['reply_needed'], '']);
});

test('a save that keeps failing is mailed once, and the work is done when it ends', () => {
  const account = sandbox().setup().run().receive(question);
  const full = ({ name }) =>
    name === 'user.setProperties'
      ? { kind: 'throw', message: 'You have exceeded the property storage quota.' }
      : undefined;
  const executions = Array.from({ length: 6 }, () => account.attempt(full));
  expect(executions[0].error.message).toContain('cannot save its records');
  expect(alerts(account).map(({ text }) => text)).toEqual([expect.stringContaining('storage quota')]);

  account.run();
  expect([account.labelsOf(question), account.drafts().length]).toEqual([['reply_needed'], 1]);
  expect(account.labelsOf(alerts(account)[0])).toEqual([]);
});
