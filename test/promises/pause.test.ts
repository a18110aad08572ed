import { DAY } from '../../src/testing/sandbox/limits';
import { sandbox } from '../support/account';
import { isDrafting, isSorting } from '../support/default-answers';
import { digests, during, mailFor, question, reportOf } from './observations';

const press = (account, button) => {
  account.addOn.openHome();
  return account.addOn.press(button);
};

test.each([
  ['sorting', isSorting, []],
  ['drafting', isDrafting, ['reply_needed']],
])('Pause is accepted while a run is %s, stops it, and loses nothing', (_, isTheCall, labels) => {
  const account = sandbox().setup().receive(question);
  during(account, isTheCall, () => press(account, 'Pause')).run();
  expect(reportOf(account).state).toBe('paused');
  expect([account.run(2).labelsOf(question), account.drafts()]).toEqual([labels, []]);

  press(account, 'Resume');
  expect([account.run().labelsOf(question), account.drafts().length]).toEqual([['reply_needed'], 1]);
});

test('a label chosen on the card during a pause is set, and nothing is forwarded until Resume', () => {
  const account = sandbox({ settings: { TODO_FORWARDER_EMAIL: 'tasks@example.net' } }).setup();
  const mail = account.deliver(mailFor('review'));
  press(account.run(), 'Pause');
  account.addOn.openMessage(mail.id);
  account.addOn.press('todo');
  expect([account.run().labelsOf(mail), account.sent()]).toEqual([['todo'], []]);

  press(account, 'Resume');
  expect(account.run().sent()).toHaveLength(1);
});

test('no entry function sends a digest during a pause, or saves one up', () => {
  const account = sandbox().setup().receive(mailFor('summarize')).run();
  press(account, 'Pause');
  for (const name of ['runEmailSummarizer', 'runSchedules']) expect(account.call(name).state).toBe('paused');
  press(account, 'Resume');
  expect(digests(account.run())).toEqual([]);
  expect(digests(account.advance(DAY).run())).toHaveLength(1);
});

test('the last run can be undone during a pause', () => {
  const account = sandbox().setup().receive(question).run();
  press(account, 'Pause');
  account.call('undoLastRun');
  expect([account.labelsOf(question), account.drafts()]).toEqual([[], []]);
});

test('a pause that format 1 stored holds, and Resume ends it', () => {
  const account = sandbox().setup().receive(question);
  const { userProperties } = account.google;
  const head = JSON.parse(userProperties.all()['mailroom.head']);
  userProperties.set({ 'mailroom.head': JSON.stringify({ ...head, paused: true }) });
  expect(account.run().labelsOf(question)).toEqual([]);
  press(account, 'Resume');
  expect(account.run().labelsOf(question)).toEqual(['reply_needed']);
});
