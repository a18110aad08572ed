import { findPromise } from '../../../src/agents/follow-up/promises';
import { textOf } from '../../sidebar/cards';
import { type Account, START, sandbox } from '../../support/account';
import { plainMessage } from '../../support/plain-message';
import { installed, isAwaiting, isJudging, later, QUESTION, script } from './following';

const PROMISE = { ...QUESTION, subject: 'Contract', text: "Thanks. I'll send it on Friday." };
const home = (account: Account) => textOf(account.addOn.openHome());

function promised(due = '2026-03-13') {
  const account = installed().answerWith((call) =>
    isJudging(call)
      ? {
          emails: call.emails.map(({ id, text }) => ({
            id,
            awaitsAnswer: false,
            ...(String(text).includes('Friday') && { promise: 'Send the contract', due }),
          })),
        }
      : script(call),
  );
  const mail = account.owner.compose(PROMISE);
  return { account: account.run(), mail };
}

test('a promise is listed with its day, from the one call, and nobody is nudged', () => {
  const { account, mail } = promised();
  expect(later(account, 1).sent()[0]?.text).toContain(
    '## You promised\n\n- Contract (Ben Ortiz · due Friday 13 March)\n  Send the contract',
  );
  expect(home(later(account, 7))).toContain('was due Friday 13 March');
  expect([isAwaiting(account, mail), account.drafts(), account.modelCalls.length]).toEqual([false, [], 1]);
});

test('a day that the mail does not name is not kept', () => {
  expect(home(promised('2026-04-02').account)).toContain('Contract\nBen Ortiz\nSend the contract');
});

test('it outlasts their answer, and closes when the owner writes again', () => {
  const { account, mail } = promised();
  expect(home(account.receive({ inReplyTo: mail, text: 'Great.' }).run())).toContain('You promised');
  account.owner.reply(mail, 'Here it is.');
  expect(home(account.run())).not.toContain('You promised');
});

test('Done closes it', () => {
  const { account, mail } = promised();
  expect(textOf(account.addOn.openMessage(mail.id))).toContain('Send the contract');
  account.addOn.press('Done');
  expect(home(account.run())).not.toContain('You promised');
});

test('one that is answered before the next run is still found', () => {
  const account = installed({ MODEL_PROVIDER: 'none' });
  const mail = account.owner.compose(PROMISE);
  account.advance(1000).receive({ inReplyTo: mail, text: 'Great.' });
  expect(home(account.run())).toContain("due Friday 13 March\nI'll send it on Friday.");
});

test('so is one in a thread that is waiting', () => {
  const account = installed({ MODEL_PROVIDER: 'none' });
  const mail = account.owner.compose(QUESTION);
  account.run().owner.reply(mail, { ...PROMISE, subject: 'Re: Crates' });
  expect(home(account.run())).toContain('You promised');
  expect(isAwaiting(account, mail)).toBe(true);
});

const found = (text: string) => findPromise({ ...plainMessage(text), date: START }, 'UTC');

test.each([
  ['Will send the figures tomorrow.', '2026-03-11'],
  ["I couldn't finish it, but you'll have it by 20 March.", '2026-03-20'],
  ['Ich schicke dir den Vertrag am Freitag.', '2026-03-13'],
  ['Je vous enverrai le devis vendredi.', '2026-03-13'],
  ['Te lo envío el viernes.', '2026-03-13'],
  ['金曜日までにお送りします。', '2026-03-13'],
  ["No problem, I'll send it on Friday.", '2026-03-13'],
  ["I'll be sending it on Thursday.", '2026-03-12'],
  ['I can send you the figures on Thursday.', '2026-03-12'],
  ['Let me check and get back to you tomorrow.', '2026-03-11'],
  ['Du bekommst die Zahlen am Montag.', '2026-03-16'],
  ["I'll get back to you.", undefined],
])('with no model, "%s" is a promise', (text, due) => {
  expect(found(text)).toEqual({ what: text, due });
});

test.each([
  'I sent it on Monday.',
  "I'll be away on Friday.",
  "I won't send it on Friday.",
  "If you like, I'll send it on Friday.",
  'Will you send it on Friday?',
  "Noted.\n\n> I'll send it on Friday.",
])('and "%s" is none', (text) => {
  expect(found(text)).toBeUndefined();
});

test.each([
  ["I'm out on Thursday, so I'll send it on Friday.", '2026-03-13'],
  ["Je te l'envoie demain.", '2026-03-11'],
  ['Je serai absente vendredi.', undefined],
])('where the owner will be is no promise, and gives none its day: %s', (text, due) => {
  expect(found(text)?.due).toBe(due);
});

test.each([
  ['America/Los_Angeles', '2026-03-11T03:00:00Z'],
  ['Asia/Tokyo', '2026-03-10T23:00:00Z'],
])('"tomorrow" counts by the clock in %s, though the mail is stamped in UTC', (timeZone, now) => {
  const account = sandbox({ settings: { MODEL_PROVIDER: 'none' }, timeZone, now: Date.parse(now) });
  home(account.setup().run());
  account.owner.compose({ ...PROMISE, text: "I'll send it tomorrow." });
  expect(home(account.run())).toContain('due tomorrow');
});
