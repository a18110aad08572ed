import { workbookOf } from '../../src/testing/sandbox/drive/convert';
import { HOUR } from '../../src/testing/sandbox/limits';
import { textOf } from '../sidebar/cards';
import { START, sandbox } from '../support/account';
import { calendarFile, paragraph, pictureOfSize, QUESTION, QUESTION_PDF, wordFile } from './samples';

const mailWith = (content, filename = 'file.bin', mimeType?) => ({
  subject: 'Order',
  text: 'See the attached.',
  attachments: [{ filename, mimeType, content }],
});
const filesSeen = (account) => account.modelCalls.flatMap(({ emails }) => emails.flatMap((it) => it.attachments ?? []));
const requests = (account, pattern) =>
  account.executions.flatMap((it) => it.requests).filter(({ url }) => pattern.test(url));
const failingUploads = ({ name }) => (/upload\/drive/.test(name) ? { kind: 'status', status: 500 } : undefined);

test('a PDF of the wrong type is converted once, for sorting and a later draft, and leaves no file', () => {
  const account = sandbox().setup().receive(mailWith(QUESTION_PDF)).run();
  account.owner.label('Order', 'reply_needed');
  account.run();
  expect(account.drafts()).toHaveLength(1);
  expect(filesSeen(account).length).toBeGreaterThan(1);
  for (const file of filesSeen(account)) expect(file).toEqual({ name: 'file.bin', text: QUESTION });
  expect(requests(account, /upload\/drive/)).toHaveLength(1);
  expect(account.drive.files()).toEqual([]);
  expect(account.run().lastExecution.requests).toHaveLength(1);
});

test('with no model, a question in a Word file needs a reply', () => {
  const account = sandbox({ settings: { MODEL_PROVIDER: 'none' } }).setup();
  account.receive(mailWith(wordFile(paragraph(QUESTION)))).run();
  expect(account.labelsOf('Order')).toContain('reply_needed');
});

test('a saved mail of the wrong type is decoded', () => {
  const head = 'From: ana@example.net\nSubject: =?utf-8?q?Gr=C3=BC=C3=9Fe?=\nContent-Transfer-Encoding: base64';
  const saved = Buffer.from(`${head}\n\n${Buffer.from(QUESTION).toString('base64')}\n`);
  const account = sandbox()
    .setup()
    .receive(mailWith(saved, 'note.eml', 'application/octet-stream'))
    .run();
  expect(filesSeen(account)[0].text).toContain(`From: ana@example.net\nSubject: Grüße\n\n${QUESTION}`);
});

test('a large scan goes up in two steps, and the card says that it was not read', () => {
  const account = sandbox().setup();
  const { id } = account.deliver(mailWith(pictureOfSize(5e6), 'scan.png'));
  account.run();
  expect(requests(account, /upload\/drive/).map(({ method, status }) => `${method} ${status}`)).toEqual([
    'POST 200',
    'PUT 200',
  ]);
  expect(account.labelsOf('Order')).toEqual(['review']);
  expect(textOf(account.addOn.openMessage(id))).toContain('"scan.png" was not read. No text was found in it.');
});

test('a logo is not fetched, and nothing is while reading is off', () => {
  const logo = sandbox()
    .setup()
    .receive(mailWith(pictureOfSize(900), 'logo.png', 'image/png'))
    .run();
  const off = sandbox({ settings: { READ_ATTACHMENTS: 'no' } })
    .setup()
    .receive(mailWith(QUESTION_PDF))
    .run();
  expect([logo, off].flatMap((account) => requests(account, /attachments|drive/))).toEqual([]);
  expect(filesSeen(logo)).toEqual([]);
  expect(filesSeen(off)[0].unread).toMatch(/READ_ATTACHMENTS/);
});

test('a file on which Drive keeps failing holds up no other mail, and its own for one run', () => {
  const account = sandbox().setup().receive(mailWith(QUESTION_PDF), { subject: 'Other' });
  account.attempt(failingUploads);
  expect([account.labelsOf('Order').length, account.labelsOf('Other').length]).toEqual([0, 1]);
  account.attempt(failingUploads);
  expect(account.labelsOf('Order')).toEqual(['review']);
  expect(filesSeen(account)).toEqual([{ name: 'file.bin', unread: 'Drive keeps failing to convert it.' }]);
});

test.each(['text/plain; charset=Shift_JIS', 'text/csv'])('Japanese text of the type %s is read', (type) => {
  const content = Buffer.from('82b2928d95b682cd82a282c282c582b782a9', 'hex');
  const account = sandbox()
    .setup()
    .receive(mailWith(content, 'a.csv', type))
    .run();
  expect(filesSeen(account)[0].text).toBe('ご注文はいつですか');
});

test.each([
  [undefined, 'Clash: no'],
  [0.5, 'Clash: yes'],
  [0, 'unless it is this event itself'],
])('an invitation beside an appointment that starts %s hours later says "%s"', (hours, said) => {
  const account = sandbox({ settings: { TIME_ZONE: 'Asia/Tokyo' } }).setup();
  if (hours !== undefined) account.google.calendar.addBusy(START + (24 + hours) * HOUR, START + (25 + hours) * HOUR);
  account.receive(mailWith(calendarFile('DTSTART:20260311T090000Z\nDTEND:20260311T100000Z'), 'invite.ics')).run();
  expect(filesSeen(account)[0].text).toContain('When: Wednesday 2026-03-11 18:00 to 19:00');
  expect(filesSeen(account)[0].text).toContain(said);
});

test('knowledge reads PDFs, Word files and every tab of a Sheet, and skips what is damaged', () => {
  const account = sandbox();
  const root = account.drive.addFolder('Mailroom');
  const { id: parent } = account.drive.addFolder('knowledge', root.id);
  const tabs = workbookOf({ Teas: [['Assam', '4']], Pots: [['Kyusu', '30']] });
  account.drive.addFile({ name: 'a.pdf', parent, content: QUESTION_PDF });
  account.drive.addFile({ name: 'b.docx', parent, content: wordFile(paragraph('Net thirty')) });
  account.drive.addFile({ name: 'c.docx', parent, content: 'PK\x03\x04' });
  account.drive.addFile({ name: 'Prices', parent, type: 'sheet', content: tabs });
  account.set({ MAILROOM_FOLDER_URL: root.url }).setup().receive({}).run().receive({}).run();
  for (const text of [QUESTION, 'Net thirty', 'Assam,4', 'Kyusu,30'])
    expect(account.modelCalls.at(-1).user).toContain(text);
  expect(requests(account, /upload\/drive/)).toHaveLength(1);
});
