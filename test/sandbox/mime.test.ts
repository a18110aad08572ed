import iconv from 'iconv-lite';
import { tinyScript } from './tiny-script';

const deliver = (bytes: Buffer | string) => tinyScript().google.mail.deliver(bytes);

const RUSSIAN = 'Добрый день, пришлите, пожалуйста, счёт за прошлый месяц.';

test.each([
  ['windows-1252', 'iso-8859-1', '“Grüße” für 5 €'],
  ['windows-1252', 'utf-8', 'Grüße aus Köln'],
  ['windows-1252', 'no-such-charset', 'Café'],
  ['utf-8', 'us-ascii', 'Grüße'],
  ['utf-8', 'iso-8859-1', 'Grüße'],
  ['gbk', 'gb2312', '朱镕基'],
  ['cp949', 'ks_c_5601-1987', '똠방각하'],
  ['shift_jis', 'Shift_JIS', '見積書をお送りします'],
  ['windows-1251', 'us-ascii', RUSSIAN],
])('text in %s that is labelled %s is read, in raw headers too', (actual, label, text) => {
  const source = `Subject: ${text}\nContent-Type: text/plain; charset=${label}\n\n${text}`;
  expect(deliver(iconv.encode(source, actual))).toMatchObject({ subject: text, text });
});

test('the API gives UTF-8 while the header and size describe the original', () => {
  const { google, get } = tinyScript();
  const { id } = google.mail.deliver('Content-Type: text/plain; charset=iso-2022-jp\n\n\x1b$B$O$$\x1b(B');
  const { body, headers } = get(`/messages/${id}`).payload;
  expect([Buffer.from(body.data, 'base64url').toString(), body.size]).toEqual(['はい', 10]);
  expect(headers).toContainEqual({ name: 'Content-Type', value: 'text/plain; charset=iso-2022-jp' });
});

test('an encoded name stays one name', () => {
  const { to } = deliver('To: =?utf-8?q?M=C3=BCller=2C_Jo_=3Ceve=40x=3E?= <jo@example.org>\n\nHi');
  expect(to).toEqual([{ name: 'Müller, Jo <eve@x>', address: 'jo@example.org' }]);
});

test.each([
  ['is never closed', '--b\nContent-Type: text/plain\n\nHello'],
  ['is not the declared one', '--c\nContent-Type: text/plain\n\nHello\n--c--\n'],
  ['never comes', 'Hello'],
  ['starts another', '--b\nContent-Type: multipart/mixed; boundary=b2\n\n--b2\n\nHello\n--b2--\n--b--'],
  ['holds a message', '--b\nContent-Type: message/rfc822\n\nContent-Transfer-Encoding: base64\n\nSGU=\nbGxv\n--b--'],
])('the text is found when the boundary %s', (_, body) => {
  expect(deliver(`Content-Type: multipart/mixed; boundary=b\n\n${body}`).text).toBe('Hello');
});

test('a byte-order mark, a blank line and an mbox separator are not part of the message', () => {
  expect(deliver('\ufeff  \r\nFrom a@b Tue Mar 10\r\nSubject: Hi\r\n\r\nText')).toMatchObject({
    subject: 'Hi',
    text: 'Text',
  });
});

test('endless nesting is cut off', () => {
  expect(deliver(`Subject: Deep\n${'Content-Type: message/rfc822\n\n'.repeat(20_000)}`).subject).toBe('Deep');
});
