import { textOf } from '../../sidebar/cards';
import { installed, isJudging, QUESTION, script } from './following';

const home = (account) => textOf(account.run().addOn.openHome());

test('a promise in any words is tracked, though it was answered before the next run', () => {
  const verdict = { awaitsAnswer: false, promise: 'Send the figures', due: '2026-03-13' };
  const account = installed().answerWith((call) =>
    isJudging(call) ? { emails: call.emails.map(({ id }) => ({ id, ...verdict })) } : script(call),
  );
  const mail = account.owner.compose({ ...QUESTION, text: 'The figures will be with you on Friday, promised.' });
  expect(home(account.advance(1000).receive({ inReplyTo: mail, text: 'Thanks!' }))).toContain('Send the figures');
});

test('of two promises, the one due first is kept', () => {
  const account = installed({ MODEL_PROVIDER: 'none' });
  account.owner.compose({ ...QUESTION, text: "I'll send the deck on 20 March. I'll pay the deposit on Friday." });
  expect(home(account)).toContain("due Friday 13 March\nI'll pay the deposit");
});

test.each([
  ['27 March to 12 March', 'due Thursday 12 March'],
  ['12 March to 27 March', 'due Friday 27 March'],
])('with no model, a deadline moved from %s is %s', (move, due) => {
  const text = `Hi Mia, the deadline was moved from ${move}. Please file by then.`;
  expect(home(installed({ MODEL_PROVIDER: 'none' }).receive({ subject: 'Form', text }))).toContain(due);
});
