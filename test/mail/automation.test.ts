import { automationOf, listIdOf, takesNoReplies } from '../../src/mail/automation';
import { leaf, mail, multipart, plain, read } from './gmail-messages';

const unsubscribe = { 'List-Unsubscribe': '<https://x.org/u>' };
const event = (headers) => leaf('text/calendar', 'BEGIN:VCALENDAR', headers, 'invite.ics');
const report = multipart('report', plain('Failed'), leaf('message/delivery-status', 'Status: 5.1.1'));

test.each([
  [{ From: 'MAILER-DAEMON <>' }, 'bounce'],
  [{ From: 'postmaster@x.org', Subject: 'Unzustellbar: Angebot' }, 'bounce'],
  [{ From: 'postmaster@x.org', Subject: 'Delivery has failed' }, 'bounce'],
  [{ 'Auto-Submitted': 'auto-generated', Subject: 'Delivery Status Notification (Failure)' }, 'bounce'],
  [{ Subject: 'Undeliverable: parcel' }, undefined],
  [{ Subject: '[EXTERNAL] Automatic reply: Offer' }, 'auto-reply'],
  [{ 'Auto-Submitted': 'auto-replied' }, 'auto-reply'],
  [{ Subject: 'Réponse automatique : Offre' }, 'auto-reply'],
  [{ Subject: '自動応答: 見積' }, 'auto-reply'],
  [unsubscribe, 'newsletter'],
  [{ Precedence: 'bulk' }, 'newsletter'],
  [{ ...unsubscribe, Precedence: 'list', From: 'noreply@x.org' }, 'newsletter'],
  [{ ...unsubscribe, Precedence: 'list', 'List-Post': 'NO' }, 'newsletter'],
  [{ ...unsubscribe, Precedence: 'list' }, 'discussion-list'],
  [{ ...unsubscribe, Precedence: 'bulk', 'List-Post': '<mailto:dev@x.org>' }, 'discussion-list'],
  [{ From: 'no-reply@x.org' }, 'notification'],
  [{ 'Auto-Submitted': 'auto-generated' }, 'notification'],
  [{ 'Auto-Submitted': 'no' }, undefined],
  [{ Subject: 'Out of office policy' }, undefined],
  [{ Subject: 'Out of office: who covers for you' }, undefined],
  [{ Subject: 'Re: Automatic reply: Offer' }, undefined],
  [{ Subject: 'Invitation: dinner at ours' }, undefined],
  [{ From: 'noreply@x.org', 'Reply-To': 'ana@y.org', 'Auto-Submitted': 'auto-generated' }, undefined],
  [{ From: 'Noreen Replyman <noreen.replyman@x.org>' }, undefined],
])('a question with %j is %s', (headers, kind) => {
  expect(automationOf(mail(headers))).toBe(kind);
});

test('a bounce or an absence notice needs no header', () => {
  expect(automationOf(read(plain('No such user.'), { Subject: 'Unzustellbar: Angebot' }))).toBe('bounce');
  expect(automationOf(read(plain('Back on Monday.'), { Subject: 'Out of Office: Offer' }))).toBe('auto-reply');
});

test("a calendar's event is an invitation; a person's attached one is not", () => {
  const type = { 'Content-Type': 'text/calendar; method=REQUEST' };
  const attached = multipart('mixed', plain('Coming?'), event({ ...type, 'Content-Disposition': 'attachment' }));
  expect(automationOf(read(multipart('alternative', plain('When'), event(type))))).toBe('invitation');
  expect(automationOf(read(attached, { Subject: 'Einladung: Planung' }))).toBe('invitation');
  expect(automationOf(read(attached))).toBeUndefined();
});

test('a delivery report is a bounce, unless a person attached it', () => {
  const attached = multipart('mixed', plain('Why?'), { mimeType: 'message/rfc822', parts: [report] });
  expect(automationOf(read(report))).toBe('bounce');
  expect(automationOf(read(attached))).toBeUndefined();
});

test('addresses that take no replies', () => {
  const closed = ['NoReply@x.org', 'shop-no_reply2@x.org', 'donotreply@x.org', 'a@noreply.x.org', 'bounce+1@x.org'];
  const open = ['bruno.reply@x.org', 'reply+1@x.org', 'bouncer@x.org', 'ana@noreply-records.com'];
  expect([...closed, ...open].filter(takesNoReplies)).toEqual(closed);
});

test('a list is known by its id', () => {
  expect(listIdOf(mail({ 'List-ID': 'Developers <Dev.x.org>' }))).toBe('dev.x.org');
  expect(listIdOf(mail())).toBeUndefined();
});
