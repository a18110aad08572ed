import { followUpEnvelope, replyEnvelope } from '../../src/mail/recipients';
import { mail, owner } from './gmail-messages';

const emails = ({ from, to, cc }) => [from.email, to.map(({ email }) => email), cc.map(({ email }) => email)];
const MIA = 'mia@example.com';
const BEN = 'ben@example.org';

test.each([
  [{}, [MIA, [BEN], []]],
  [{ From: 'noreply@example.com', 'Reply-To': 'Ruiz, Ana <ana@x.org>' }, [MIA, ['ana@x.org'], []]],
  [
    { To: 'sales@example.com, cy@x.org', Cc: `mia+x@example.com, CY@x.org, ${BEN}, noreply@x.org` },
    ['sales@example.com', [BEN], ['cy@x.org']],
  ],
  [{ From: MIA, 'Reply-To': 'ana@x.org' }, [MIA, ['ana@x.org'], []]],
  [{ 'Reply-To': MIA }, [MIA, [BEN], []]],
  [{ To: 'dev@x.org', Precedence: 'list', 'List-Unsubscribe': '<mailto:u@x.org>' }, [MIA, [BEN], ['dev@x.org']]],
])('the reply to %j', (headers, expected) => {
  expect(emails(replyEnvelope(mail(headers), owner))).toEqual(expected);
});

test.each([
  [{ From: 'mailer-daemon@x.org' }, /bounce/],
  [{ 'Auto-Submitted': 'auto-replied' }, /absence notice/],
  [{ 'Content-Class': 'urn:content-classes:calendarmessage' }, /invitation/],
  [{ 'List-Unsubscribe': '<https://x.org>', 'Reply-To': 'hello@x.org' }, /newsletter/],
  [{ From: 'noreply@x.org', Cc: 'ana@x.org' }, /no replies/],
  [{ 'Reply-To': 'noreply@x.org' }, /no replies/],
  [{ From: MIA }, /own address/],
  [{ From: MIA, To: BEN }, /yourself/],
])('no reply to %j', (headers, refusal) => {
  const labels = headers.From === MIA ? ['SENT', 'INBOX'] : ['INBOX'];
  expect(replyEnvelope(mail(headers, labels), owner)).toEqual({ refusal: expect.stringMatching(refusal) });
});

test("a follow-up goes where the owner's message went", () => {
  const sent = mail({ From: 'sales@example.com', To: BEN, Cc: `cy@x.org, ${MIA}` }, ['SENT']);
  expect(emails(followUpEnvelope(sent, owner))).toEqual(['sales@example.com', [BEN], ['cy@x.org']]);
  expect(followUpEnvelope(mail({ From: MIA }, ['SENT']), owner).refusal).toMatch(/nobody/);
  expect(followUpEnvelope(mail(), owner).refusal).toMatch(/did not write/);
});
