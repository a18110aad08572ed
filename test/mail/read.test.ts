import vm from 'node:vm';
import { buildSync } from 'esbuild';
import fc from 'fast-check';
import { CLIPPED, MAX_BODY_BYTES, MAX_HEADER_CHARS, MAX_HTML_DEPTH, MAX_MIME_DEPTH } from '../../src/mail/message';
import { missingBodies, readMessage } from '../../src/mail/read';
import { gmailMessage, html, leaf, mail, multipart, plain, read } from './gmail-messages';

test('a body is UTF-8 whatever charset it declares', () => {
  expect(read(plain('Grüße 日本', { 'Content-Type': 'text/plain; charset=Shift_JIS' })).text).toBe('Grüße 日本');
});

test('the metadata format gives headers and no text', () => {
  const message = read({ mimeType: 'multipart/alternative' }, { 'Delivered-To': 'a@x.org', 'DELIVERED-TO': 'b@x.org' });
  expect(message).toMatchObject({ text: '', date: 1796634000000, headers: { 'delivered-to': 'a@x.org' } });
  expect(message.clipped).toBeUndefined();
});

test.each([
  ['Ott, Ben <Ben@Example.org>', 'ben@example.org'],
  ['boss@example.com, CEO <eve@example.org>', 'eve@example.org'],
  ['Ana <ana@example.org>, Ben <ben@example.org>', 'ana@example.org'],
  ['MAILER-DAEMON <>', ''],
])('the sender of %s is "%s"', (From, email) => {
  expect(mail({ From }).from.email).toBe(email);
});

test.each([
  ['Lunch at one?', 'Lunch at one?'],
  [' \n', 'Your order has shipped.'],
  ['Please view this email in an HTML-capable client.', 'Your order has shipped.'],
  ['https://example.org/web/123', 'Your order has shipped.'],
])('beside an HTML version, the plain part %j reads as %j', (text, expected) => {
  expect(read(multipart('alternative', plain(text), html('<p>Your order has shipped.</p>'))).text).toBe(expected);
});

test('text around an attachment is joined, and an attached text file is only listed', () => {
  const message = read(multipart('mixed', plain('Before'), leaf('text/plain', 'log', {}, 'a.txt'), plain('After')));
  expect(message.text).toBe('Before\n\nAfter');
  expect(message.attachments).toEqual([{ filename: 'a.txt', mimeType: 'text/plain', size: 3 }]);
  expect(message.partTypes).toEqual(['multipart/mixed', 'text/plain', 'text/plain', 'text/plain']);
});

test.each([
  ['format=flowed', 'One \r\nline\r\n> and \r\n> one\r\n-- \r\nBen', 'One line\n> and one\n--\nBen'],
  ['format="Flowed"; DelSp=yes', '日本 \r\n語', '日本語'],
])('%s is unwrapped', (parameters, text, expected) => {
  expect(read(plain(text, { 'Content-Type': `text/plain; ${parameters}` })).fullText).toBe(expected);
});

test('an attached message is read as forwarded text, even below quoted history', () => {
  const attached = { mimeType: 'message/rfc822', parts: [plain('Pay by Friday.', { From: 'ana@example.org' })] };
  const note = plain('See this.\n\n-----Original Message-----\nOld');
  expect(read(multipart('mixed', note, attached)).text).toBe(
    'See this.\n\n---------- Forwarded message ---------\nFrom: ana@example.org\n\nPay by Friday.',
  );
});

test('a delivery report includes its status', () => {
  const report = multipart('report', plain('Not delivered.'), leaf('message/delivery-status', 'Status: 5.1.1'));
  expect(read(report).text).toBe('Not delivered.\n\nStatus: 5.1.1');
});

test('only text bodies within the size limit are worth fetching', () => {
  const remote = (mimeType, size, filename = '') => ({ mimeType, filename, body: { attachmentId: 'a', size } });
  const body = remote('text/html', 50);
  const parts = [remote('text/plain', MAX_BODY_BYTES + 1), body, remote('text/plain', 5, 'a.txt'), plain('Hi')];
  const gmail = gmailMessage(multipart('mixed', ...parts));
  expect(missingBodies(gmail)).toEqual([body]);
  expect(missingBodies(gmail)[0]).toBe(body);
  expect(readMessage(gmail, []).clipped).toBe(CLIPPED.size);
});

describe('limits', () => {
  const nested = (depth) => (depth === 0 ? plain('Deep') : multipart('mixed', nested(depth - 1)));

  test.each([
    ['size', () => read(plain('Start '.padEnd(MAX_BODY_BYTES + 10, 'x')))],
    ['mimeDepth', () => read(multipart('mixed', plain('Start'), nested(MAX_MIME_DEPTH)))],
    ['mimeParts', () => read(multipart('mixed', ...Array(1001).fill(plain('Start'))))],
    ['htmlDepth', () => read(html(`Start${'<div>'.repeat(MAX_HTML_DEPTH + 1)}Deep`))],
    ['header', () => read(plain('Start'), { References: 'x'.repeat(MAX_HEADER_CHARS + 1) })],
  ])('past the %s limit the start is kept and the limit named', (limit, readIt) => {
    const message = readIt();
    expect(message.clipped).toBe(CLIPPED[limit]);
    expect(message.text.slice(0, 5)).toBe('Start');
    expect(message.text.includes('Deep')).toBe(false);
  });

  test.each([
    ['the deepest MIME', nested(MAX_MIME_DEPTH)],
    ['1,000 nested elements', html(`${'<div><blockquote>'.repeat(500)}Deep`)],
    ...['On 1 ', '> ', '-', ' ', '<a@', 'From: '].map((it) => [
      `a 40 kB line of "${it}"`,
      plain(`${it.repeat(40000 / it.length)}Deep:`),
    ]),
  ])('%s is read whole', (_, payload) => {
    const message = read(payload, { Subject: 'Re: Offer' });
    expect(message.clipped).toBeUndefined();
    expect(message.text.includes('Deep')).toBe(true);
  });
});

test('any bytes in any tree give a message', () => {
  const body = fc.record({ data: fc.oneof(fc.base64String(), fc.string()) });
  const headers = fc.array(
    fc.record({
      name: fc.constantFrom('From', 'To', 'Subject', 'Content-Type', '__proto__'),
      value: fc.string({ unit: 'binary' }),
    }),
  );
  const mimeType = fc.constantFrom('text/plain', 'text/html', 'multipart/alternative', 'message/rfc822', '');
  const { part } = fc.letrec((tie) => ({
    part: fc.record({
      mimeType,
      headers,
      body,
      parts: fc.oneof({ maxDepth: 3 }, fc.constant([]), fc.array(tie('part'), { maxLength: 3 })),
    }),
  }));
  fc.assert(
    fc.property(part, (payload) => {
      const { text, subject } = readMessage({ id: 'm', threadId: 't', payload }, []);
      expect(text + subject).not.toMatch(/(?![\t\n])\p{Cc}/u);
    }),
    { seed: 1 },
  );
});

test('mail reads the same without the globals that Apps Script lacks', () => {
  const [bundle] = buildSync({
    entryPoints: ['src/mail/read.ts'],
    inject: ['src/google/text-codecs.ts'],
    bundle: true,
    globalName: 'mail',
    target: 'es2019',
    write: false,
  }).outputFiles;
  const gmail = gmailMessage(html('<p>Grüße &amp; 👩‍💻</p>'), { From: '=?ISO-8859-1?Q?J=FCrgen?= <j@example.org>' });
  const message = vm.runInNewContext(`${bundle.text}; mail.readMessage(${JSON.stringify(gmail)}, [])`);
  expect([message.from.name, message.text]).toEqual(['Jürgen', 'Grüße & 👩‍💻']);
});
