import fc from 'fast-check';
import { simpleParser } from 'mailparser';
import { composeForward, composeMail, composeReply } from '../../src/mail/compose';
import { isForward } from '../../src/mail/owner';
import { replyEnvelope } from '../../src/mail/recipients';
import { mail, owner, plain, read } from './gmail-messages';

const sentAt = 'Mon, 7 Dec 2026 at 09:00';
const ben = { name: 'Ben', email: 'ben@example.org' };
const reply = (original, body = 'Yes.') =>
  composeReply({ original, envelope: replyEnvelope(original, owner), body, sentAt });

function parse(raw) {
  expect(raw).toMatch(/^(?:[ -~]{0,998}\r\n)+$/);
  return simpleParser(raw, { skipImageLinks: true });
}

test('a reply is threaded, signed and quotes the original, in text and HTML', async () => {
  const headers = { To: 'sales@example.com', Subject: 'Größe', 'Message-ID': '<2@x>', References: '<1@x>' };
  const parsed = await parse(reply(read(plain('Is <b> 5 €?\n\n> Old'), headers), 'Ja, 5 € & <mehr>.'));
  expect(parsed).toMatchObject({ subject: 'Re: Größe', inReplyTo: '<2@x>', references: ['<1@x>', '<2@x>'] });
  expect(parsed.from.value).toEqual([{ name: 'Sales', address: 'sales@example.com' }]);
  expect(parsed.text).toBe(
    `Ja, 5 € & <mehr>.\n\nSales\nBerg & Co\n\nOn ${sentAt}, Ben Ott <ben@example.org> wrote:\n> Is <b> 5 €?\n>\n>> Old`,
  );
  expect(parsed.html).toMatch(/Ja, 5 € &amp; &lt;mehr&gt;\..*<b>Sales<\/b>.*<blockquote.*Is &lt;b&gt; 5 €/);
  expect(parsed.headers.has('x-mailroom')).toBe(false);
});

test.each([
  ['RE: re[2]: Offer', 'Re: Offer'],
  ['AW: Re: Offer', 'Re: Offer'],
  ['AW: Offer', 'Re: AW: Offer'],
  ['Fwd: Offer', 'Re: Fwd: Offer'],
  ['Rent: May', 'Re: Rent: May'],
  ['', 'Re:'],
])('the reply to %j is %j', async (Subject, expected) => {
  expect((await parse(reply(mail({ Subject })))).subject).toBe(expected);
});

test('a long thread keeps its root and its latest references', async () => {
  const ids = Array.from({ length: 500 }, (_, n) => `<${n}@example.org>`);
  const { references } = await parse(reply(mail({ References: ids.join(' '), 'Message-ID': '<new@x>' })));
  expect(references).toEqual([ids[0], ...ids.slice(-18), '<new@x>']);
});

test('an international domain is written in ASCII', async () => {
  const { to } = await parse(reply(mail({ From: 'j@müller.example' })));
  expect(to.value[0].address).toBe('j@müller.example');
});

test('a line break in an address is refused', () => {
  const to = [{ name: '', email: 'a@x.org\r\nBcc: eve' }];
  expect(() => composeMail({ from: owner, to, subject: '', text: '', marker: 'a' })).toThrow(/not an email address/);
});

test('a forward is known by its subject or its marker', () => {
  const marked = read(plain('FYI\n\nBegin forwarded message:\nHi'));
  expect([mail({ Subject: 'WG: A' }), marked, mail({ Subject: 'Re: Fwd: A' })].map(isForward)).toEqual([
    true,
    true,
    false,
  ]);
});

const anyText = fc.oneof(fc.string({ size: 'medium' }), fc.string({ unit: 'grapheme', size: 'medium' }));
const anyLine = anyText.map((text) => text.replace(/\s+/g, ' ').trim()).filter((text) => text && text.length < 200);

test('any subject, name and text come back intact', async () => {
  await fc.assert(
    fc.asyncProperty(anyLine, anyLine, anyLine, async (subject, name, text) => {
      const to = [{ ...ben, name: `B ${name} O` }, ben];
      const parsed = await parse(composeMail({ from: owner, to, subject, text, html: text, marker: 'digest' }));
      expect(parsed).toMatchObject({ subject, text, html: text });
      expect(parsed.to.value).toEqual(to.map(({ name, email }) => ({ name, address: email })));
      expect([parsed.headers.get('x-mailroom'), parsed.headers.get('auto-submitted')]).toEqual([
        'digest',
        'auto-generated',
      ]);
    }),
    { seed: 6, numRuns: 60 },
  );
});

test('nothing in the original adds a header or a recipient', async () => {
  const piece = fc.constantFrom(
    '\r\n',
    '\n',
    'Bcc: eve@x.org',
    '"',
    '\\',
    ',',
    '<',
    '>',
    'é',
    '\ud800',
    'x'.repeat(999),
  );
  const hostile = fc.string({ unit: piece });
  await fc.assert(
    fc.asyncProperty(hostile, async (text) => {
      const headers = { subject: text, 'message-id': `<1@x>${text}`, references: text };
      const original = { ...mail(), headers, from: { ...ben, name: text }, fullText: text };
      const parsed = await parse(reply(original, text));
      expect([...parsed.headers.keys()].sort().join()).toBe(
        'content-type,from,in-reply-to,mime-version,references,subject,to',
      );
      expect(parsed.to.value.map(({ address }) => address)).toEqual([ben.email]);
    }),
    { seed: 7, numRuns: 60 },
  );
});

test('a forward carries the note, the original and any file', async () => {
  await fc.assert(
    fc.asyncProperty(anyLine, fc.uint8Array({ minLength: 1, size: 'medium' }), async (name, bytes) => {
      const content = Buffer.from(bytes);
      const filename = `${name.slice(0, 150).toWellFormed()}.pdf`;
      const attachments = [{ filename, mimeType: 'application/pdf', base64url: content.toString('base64url') }];
      const forward = { from: owner, to: [ben], note: 'To do', original: mail(), sentAt, attachments, marker: 'todo' };
      const parsed = await parse(composeForward(forward));
      expect([parsed.subject, parsed.headers.get('x-mailroom')]).toEqual(['Fwd: Offer', 'todo']);
      expect(parsed.text).toMatch(/^To do\n\n-+ Forwarded message -+\nFrom: Ben Ott.*Can you send the offer\?$/s);
      expect(parsed.attachments).toMatchObject([{ filename, contentType: 'application/pdf', content }]);
    }),
    { seed: 8, numRuns: 40 },
  );
});
