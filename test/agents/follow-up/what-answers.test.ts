import { OWNER } from '../../support/account';
import { deliverFile } from '../../support/saved-mail';
import { installed, isAwaiting, QUESTION } from './following';

const AUTOMATIC = { 'Auto-Submitted': 'auto-generated' };
const DAEMON = 'mailer-daemon@example.org';

function waitingOn(file) {
  const account = installed();
  const mail = deliverFile(account, file);
  expect(isAwaiting(account.run(), mail)).toBe(true);
  return { account, mail };
}

test("a help desk's receipt does not end the wait, and its agent's answer does", () => {
  const { account, mail } = waitingOn('helpdesk-1-question');
  deliverFile(account, 'helpdesk-2-receipt');
  expect(isAwaiting(account.run(), mail)).toBe(true);
  deliverFile(account, 'helpdesk-3-answer', (raw) => raw.replace('<z1@', '<z2@'));
  expect(account.run().labelsOf(mail)).toEqual(['reply_needed']);
});

test.each([
  ['delayed', true],
  ['delivered', true],
  ['relayed', true],
  ['failed', false],
])('after a report that the mail was %s, waiting is %s', (action, goesOn) => {
  const { account, mail } = waitingOn('delay-1-question');
  account.set({ MODEL_PROVIDER: 'none' });
  deliverFile(account, 'delay-2-notice', (raw) => raw.replace('Action: delayed', `Action: ${action}`));
  expect(account.run().labelsOf(mail)).toEqual(goesOn ? ['awaiting_reply', 'review'] : ['todo']);
});

test.each([
  ['a polite receipt', true, { headers: AUTOMATIC, text: 'Hi Mia,\n\nWe have received your request.\n\nBen' }],
  ['a receipt with no header', true, { text: 'Ihre Anfrage ist bei uns eingegangen. Ticketnummer: 5521' }],
  ['a survey', true, { headers: AUTOMATIC, text: 'Hello Mia,\n\nHow would you rate our support?' }],
  ["an agent's answer in German", false, { headers: AUTOMATIC, text: 'Hallo Mia,\n\nsie sind unterwegs.\n\nBen' }],
  ['a person who got the mail and answers it', false, { text: 'I got your message. They left today.' }],
  ['a warning in prose', true, { from: DAEMON, text: 'This is a warning only. You do not need to resend.' }],
  ['a bounce for someone in copy', true, { from: DAEMON, headers: { 'X-Failed-Recipients': 'ana@example.net' } }],
  [
    'a bounce for the one who was asked',
    false,
    { from: DAEMON, headers: { 'X-Failed-Recipients': 'ben@example.org' } },
  ],
  ['a thumbs-up', true, { text: '[like] Ben Ortiz reacted to your message:' }],
  ['a remark from someone in copy', true, { from: 'ana@example.net', cc: OWNER, text: 'Good idea.' }],
  ["an answer from the recipient's colleague", false, { from: 'cy@example.org', text: 'They left today.' }],
])('after %s, waiting is %s', (_, goesOn, email) => {
  const account = installed();
  const mail = account.owner.compose({ ...QUESTION, cc: 'ana@example.net, cy@example.org' });
  account.run().receive({ inReplyTo: mail, ...email });
  expect(isAwaiting(account.run(), mail)).toBe(goesOn);
});
