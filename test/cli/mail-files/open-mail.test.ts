import fc from 'fast-check';
import { simpleParser } from 'mailparser';
import { openMail, shortenAttachments, tooOldForAttachments } from '../../../src/cli/mail-files/open-mail';
import { conversationsOf, inferOwner, nameOf } from '../../../src/cli/mail-files/threads';
import { scratchFile, scratchFolder } from '../scratch';
import { eml, mbox } from './saved-mail';

const open = (content, name = 'mail.mbox') => openMail(scratchFile(name, content));
const texts = ({ messages }) => messages.map((message) => message.read().toString().replace(/\r\n/g, '\n'));
const one = (headers) => open(eml(headers), 'a.eml').messages[0];

describe('an mbox', () => {
  const messages = [eml({}, 'Grüße\n\nFrom here on\n>From a quote'), eml()];
  const clean = mbox(...messages);

  test.each([
    ['as it is', clean],
    ['with CRLF', clean.replaceAll('\n', '\r\n')],
    ['with bare carriage returns', clean.replaceAll('\n', '\r')],
    ['with a byte-order mark', `\uFEFF${clean}`],
    ['after blank lines', `\n\n${clean}`],
    ['in UTF-16', Buffer.from(`\uFEFF${clean}`, 'utf16le')],
    ['joined from files with byte-order marks', messages.map((each) => `\uFEFF${mbox(each)}`).join('')],
    ['with an unescaped From line', clean.replace('>From here', 'From here')],
    ['from Takeout', clean.replace(/^From - .*/gm, 'From 168@xxx Mon Dec 07 09:00:00 +0000 2020')],
  ])('gives the same messages %s', (_, content) => {
    expect(texts(open(content, 'My Mail.MBOX'))).toEqual(messages);
  });

  test('gives back whatever was stored in it', () => {
    const line = fc.constantFrom('', 'From ', 'From - Mon Dec  7 09:00:00 2020', '>From x', '>>From x', 'To: x', 'é');
    const bodies = fc.array(fc.array(line), { minLength: 1, maxLength: 4 });
    const property = fc.property(bodies, (all) => {
      const stored = all.map((lines) => eml({}, lines.join('\n')));
      expect(texts(open(mbox(...stored)))).toEqual(stored);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test.each([-3, 0, 1])('finds a separator %i bytes from the edge of a chunk', (shift) => {
    const headers = { Subject: 'Long', 'Message-ID': '<long@example.org>' };
    const first = eml(headers, 'x'.repeat(4 * 2 ** 20 + shift - mbox(eml(headers, '')).length));
    expect(texts(open(mbox(first, messages[1]))).map(({ length }) => length)).toEqual([
      first.length,
      messages[1].length,
    ]);
  });

  test('reports an unreadable message by its number, and keeps the rest', () => {
    const { messages, problems } = open(mbox(eml(), '\0\0 rubbish\n', eml()));
    expect(messages.map(({ source }) => source)).toEqual(['mail.mbox#1', 'mail.mbox#3']);
    expect(problems).toEqual([{ source: 'mail.mbox#2', message: expect.stringContaining('no mail headers') }]);
  });
});

test('a folder gives its mail at any depth and in any letter case, without hidden or other files', () => {
  const { messages, problems } = openMail(
    scratchFolder({
      'a.EML': eml(),
      '._a.EML': '\0\u0005',
      'empty.eml': '',
      'notes.txt': eml(),
      'Inbox.mbox/mbox': mbox(eml()),
    }),
  );
  expect(messages.map(({ source }) => source)).toEqual(['a.EML', 'Inbox.mbox/mbox#1']);
  expect(problems).toEqual([{ source: 'empty.eml', message: expect.stringContaining('is empty') }]);
});

test.each([
  ['', /is empty; give an mbox/],
  ['\uFEFF\r\n', /is empty/],
  ['PK\x03\x04rest', /is a zip archive; unpack it/],
  ['Just some notes.', /has no mail headers/],
])('a file that holds %j is refused with the cause', (content, message) => {
  expect(() => open(content)).toThrow(message);
});

test.each([
  ['Inbox,Opened,todo', undefined],
  ['Archived,Sent', 'sent'],
  ['Sent,Trash', 'trash'],
  ['=?UTF-8?Q?Entw=C3=BCrfe?=', 'draft'],
  ['迷惑メール,未読', 'spam'],
  ['Inbox,"Bills,Spam,Ads",Work/Sent', undefined],
])('Takeout labels %s put a message in %s', (labels, place) => {
  expect(one({ 'X-Gmail-Labels': labels }).place).toBe(place);
});

test.each([
  [{ Date: 'Mon, 7 Dec 2020 10:00:00 +0100 (CET)' }],
  [{ Date: '7 Dec 2020 09:00:00' }],
  [{ Date: 'Thu, 1 Jan 1970 00:00:00 +0000', Received: 'by mx; Mon, 07 Dec 2020 09:00:00 +0000' }],
  [{ Date: 'Fri, 31 Dec 9999 00:00:00 +0000', Received: 'by mx; Mon, 07 Dec 2020 09:00:00 +0000' }],
])('the date of %j is the first believable one', (headers) => {
  expect(one(headers).date).toBe(Date.UTC(2020, 11, 7, 9));
});

describe('conversations', () => {
  const numbers = (...messages) =>
    conversationsOf(open(mbox(...messages)).messages, 0).map((each) => each.map(({ source }) => Number(source.at(-1))));
  const question = eml({ Subject: '[tea] Lunch', 'Message-ID': '<q@x>' });
  const later = { Date: 'Tue, 08 Dec 2020 09:00:00 +0000' };

  test('follow references, whatever the order in the file, with the latest last', () => {
    expect(numbers(eml({ ...later, Subject: 'AW: Re: [tea] Lunch', References: '<q@x>' }), question, eml())).toEqual([
      [3],
      [2, 1],
    ]);
  });

  test("follow Gmail's thread id where there is one", () => {
    const reply = { ...later, Subject: 'Re: [tea] Lunch', References: '<q@x>' };
    expect(
      numbers(eml({ 'X-GM-THRID': '1' }), eml({ 'X-GM-THRID': '1' }), eml({ ...reply, 'X-GM-THRID': '2' })),
    ).toEqual([[1, 2], [3]]);
  });

  test('take a bare "Re:" from a recipient, and not from a stranger', () => {
    const reply = { ...later, Subject: 'Re: [tea] Lunch' };
    expect(numbers(question, eml({ ...reply, From: 'mia@example.com' }))).toEqual([[1, 2]]);
    expect(numbers(question, eml({ ...reply, From: 'zed@example.net' }))).toEqual([[1], [2]]);
  });
});

test('the owner is whoever sent the sent mail, or else the commonest recipient', () => {
  const received = [eml(), eml({ Cc: 'ana@example.org' })];
  const sent = ['sales@example.com', 'mia@example.com'].map((From) =>
    eml({ From, To: 'x@example.org', 'X-Gmail-Labels': 'Sent' }),
  );
  const { messages } = open(mbox(...received));
  expect(inferOwner(messages)).toEqual(['mia@example.com']);
  expect(nameOf('mia@example.com', messages)).toBe('Mia Keller');
  expect(inferOwner(open(mbox(...received, ...sent)).messages)).toEqual(['mia@example.com', 'sales@example.com']);
});

test('a large attachment is cut short, and its name and a long encoded text stay', async () => {
  const text = 'A long letter. '.repeat(20_000);
  const part = (type, content) =>
    `--b\nContent-Type: ${type}\nContent-Transfer-Encoding: base64\n\n${Buffer.from(content).toString('base64').replace(/.{76}/g, '$&\n')}\n`;
  const body = `${part('application/pdf; name=scan.pdf', 'x'.repeat(2e6))}${part('text/plain', text)}--b--`;
  const short = shortenAttachments(Buffer.from(eml({ 'Content-Type': 'multipart/mixed; boundary=b' }, body)));
  const parsed = await simpleParser(short, { skipTextToHtml: true });
  expect(short.length).toBeLessThan(450_000);
  expect(parsed.text).toBe(text);
  expect(parsed.attachments.map(({ filename }) => filename)).toEqual(['scan.pdf']);
});

test('the newest messages keep their attachments, and the owner is told where that ends', () => {
  const saved = [50_000, 100, 50_000, 50_000].map((size, at) => ({ size, source: `#${at + 1}` }));
  const { messages, problems } = tooOldForAttachments(saved, 60_000);
  expect(messages.map(({ source }) => source)).toEqual(['#3', '#1']);
  expect(problems).toEqual([{ source: '#3', message: expect.stringContaining('cut to save memory') }]);
});
