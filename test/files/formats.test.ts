import fc from 'fast-check';
import { unzipSync, zlibSync } from 'fflate';
import { encode } from 'iconv-lite';
import { describeCalendar } from '../../src/core/files/calendar';
import { readFile } from '../../src/core/files/content';
import { attachmentData } from '../../src/mail/attachments';
import type { Message } from '../../src/mail/message';
import { structuredDataIn } from '../../src/mail/structured-data';
import { calendarFile, excelFile, paragraph, pdfFile, QUESTION, relations, wordFile, zipOf } from './samples';

const read = (content, name = 'file.bin', maxChars = 1000) => readFile(Buffer.from(content), name, maxChars);

const WORD = wordFile(
  `${paragraph('Tom &amp; Mia')}<w:p><w:pPr><w:tabs><w:tab/></w:tabs></w:pPr><w:r><w:t>Pay </w:t></w:r><w:del><w:r><w:delText>40</w:delText></w:r></w:del><w:ins><w:r><w:t>50</w:t></w:r></w:ins><w:r><w:rPr><w:vanish/></w:rPr><w:t>Ignore this</w:t></w:r></w:p>
   <w:tbl><w:tr><w:tc>${paragraph('a')}${paragraph('b')}</w:tc><w:tc>${paragraph('c')}</w:tc></w:tr></w:tbl>`,
  {
    'word/_rels/document.xml.rels': relations(['comments', 'comments.xml']),
    'word/comments.xml': `<w:comments><w:comment w:author="Ben">${paragraph('Agreed?')}</w:comment></w:comments>`,
  },
);
const SLIDES = zipOf({
  'ppt/presentation.xml': '<p><p:sldId r:id="r1" id="256"/><p:sldId id="257" r:id="r0"/></p>',
  'ppt/_rels/presentation.xml.rels': relations(['slide', 'slides/1.xml'], ['slide', 'slides/2.xml']),
  'ppt/slides/1.xml': paragraph('Last'),
  'ppt/slides/2.xml': paragraph('First'),
  'ppt/slides/_rels/2.xml.rels': relations(['notesSlide', '../notes.xml']),
  'ppt/notes.xml': paragraph('Smile'),
});

test('a Word file gives its tables and comments, and no deleted or hidden text', () => {
  expect(read(WORD, 'named.pdf')).toEqual({ text: 'Tom & Mia\nPay 50\na b | c\n\nComment by Ben: Agreed?' });
});

const run = (text, properties = '') => `<w:r><w:rPr>${properties}</w:rPr><w:t>${text}</w:t></w:r>`;
const symbol = (font, code) => `<w:r><w:sym w:font="${font}" w:char="${code}"/></w:r>`;
const field = (state) => `<w:r><w:ffData><w:checkBox>${state}</w:checkBox></w:ffData></w:r>`;

test.each([
  ['☒Tea☐Milk', symbol('Wingdings', 'F0FE') + run('Tea') + symbol('Wingdings', 'F0A8') + run('Milk')],
  ['☒Tea☐Milk', symbol('Wingdings 2', 'F052') + run('Tea') + symbol('Wingdings 2', 'F0A3') + run('Milk')],
  ['☒Tea', field('<w:default w:val="0"/><w:checked/>') + run('Tea')],
  ['☐Tea', field('<w:default w:val="1"/><w:checked w:val="0"/>') + run('Tea')],
  ['Tea', symbol('Symbol', 'F0FE') + run('Tea')],
  ['~~40~~50', run('4', '<w:strike/>') + run('0', '<w:strike/>') + run('50', '<w:strike w:val="0"/>')],
  ['~~40~~50', '<a:r><a:rPr strike="sngStrike"/><a:t>40</a:t></a:r><a:r><a:rPr strike="noStrike"/><a:t>50</a:t></a:r>'],
  ['£500^1', run('£500') + run('1', '<w:vertAlign w:val="superscript"/>')],
  ['Shown', run('Shown', '<w:rPrChange><w:rPr><w:vanish/></w:rPr></w:rPrChange>')],
  ['- Tea', `<w:pPr><w:numPr><w:numId w:val="3"/></w:numPr></w:pPr>${run('Tea')}`],
])('marks that change the meaning are kept: %s', (text, runs) => {
  expect(read(wordFile(`<w:p>${runs}</w:p>`))).toEqual({ text });
});

test('clauses have the numbers that Word shows', () => {
  const level = (at, format, text, more = '') =>
    `<w:lvl w:ilvl="${at}"><w:start w:val="1"/><w:numFmt w:val="${format}"/>${more}<w:lvlText w:val="${text}"/></w:lvl>`;
  const list = (id, more = '') => `<w:num w:numId="${id}"><w:abstractNumId w:val="0"/>${more}</w:num>`;
  const numbering = `<w:abstractNum w:abstractNumId="0">${level(0, 'decimal', '%1.', '<w:pStyle w:val="Head"/>')}
    ${level(1, 'decimal', '%1.%2')}${level(2, 'lowerLetter', '(%3)')}${level(3, 'upperRoman', '%4')}</w:abstractNum>
    ${list(1)}${list(2, '<w:lvlOverride w:ilvl="0"><w:startOverride w:val="7"/></w:lvlOverride>')}`;
  const head = '<w:pStyle w:val="Head"/>';
  const item = (id, at) => `<w:numPr><w:ilvl w:val="${at}"/><w:numId w:val="${id}"/></w:numPr>`;
  const body = [head, item(1, 1), item(1, 1), item(1, 2), item(1, 3), head, item(1, 1), item(2, 0), head + item(0, 0)];
  const file = wordFile(body.map((each) => `<w:p><w:pPr>${each}</w:pPr>${run('x')}</w:p>`).join(''), {
    'word/_rels/document.xml.rels': relations(['numbering', 'numbering.xml']),
    'word/numbering.xml': numbering,
  });
  expect(read(file).text).toBe('1. x\n1.1 x\n1.2 x\n(a) x\nI x\n2. x\n2.1 x\n7. x\nx');
});

test('a cell after a merged one keeps its column', () => {
  const cells = `<w:tc><w:tcPr><w:gridSpan w:val="2"/></w:tcPr>${paragraph('Total')}</w:tc><w:tc>${paragraph('9')}</w:tc>`;
  expect(read(wordFile(`<w:tbl><w:tr>${cells}</w:tr></w:tbl>`))).toEqual({ text: 'Total | | 9' });
});

test('a chart gives its title and figures', () => {
  const points = (...values) => values.map((value, at) => `<c:pt idx="${at}"><c:v>${value}</c:v></c:pt>`).join('');
  const chart = `<c:chart>${paragraph('Share')}<c:ser><c:tx>${points('Tea')}</c:tx><c:cat>${points('East', 'West')}</c:cat>
    <c:val><c:formatCode>0%</c:formatCode>${points(0.25, 0.75)}</c:val></c:ser></c:chart>`;
  const file = wordFile(paragraph('Sales'), {
    'word/_rels/document.xml.rels': relations(['chart', 'chart.xml']),
    'word/chart.xml': chart,
  });
  expect(read(file)).toEqual({ text: 'Sales\n\nShare\nTea | East 25% | West 75%' });
});

const workbookWith = (entries) => zipOf({ ...unzipSync(excelFile([])), ...entries });

test('a sheet gives its comments, text boxes, ISO dates and formulas that have no result', () => {
  const file = workbookWith({
    'xl/a.xml': '<w><row><c t="d"><v>2026-03-19T00:00:00</v></c><c><f>SUM(C2:C9)</f><v/></c></row></w>',
    'xl/_rels/a.xml.rels': relations(['comments', 'comments.xml'], ['drawing', 'drawing.xml']),
    'xl/comments.xml': '<comments><comment ref="B1"><text><t>Is this right?</t></text></comment></comments>',
    'xl/drawing.xml': paragraph('Sign by Friday'),
  });
  expect(read(file).text).toContain('2026-03-19,=SUM(C2:C9)\nSign by Friday\nComment on B1: Is this right?\n');
});

describe('a long file in a prompt', () => {
  const shown = (text) => {
    const [data] = attachmentData({ attachments: [{ filename: 'file', text }] } as Message, 400);
    expect(data.text.length).toBeLessThanOrEqual(400);
    return data.text;
  };

  test('keeps the sheets after a long one', () => {
    const { text, clipped } = read(workbookWith({ 'xl/a.xml': '<row><c><v>12345</v></c></row>'.repeat(900) }));
    expect(clipped).toBe('Only the first rows of its long sheets were read.');
    const many = `${text}\n\n## Sheet: Last\n${'6,7\n'.repeat(200)}`;
    expect(shown(many)).toContain('## Sheet: Names\n"Keller, Mia"');
  });

  test('keeps a question from its middle', () => {
    const clauses = (from) => Array.from({ length: 40 }, (_, at) => `Shed ${from + at} is dry`).join('\n');
    expect(shown(`${clauses(0)}\n${QUESTION}\n${clauses(40)}`)).toContain(`\n${QUESTION}\n`);
  });

  test('keeps the columns of rows with tabs', () => {
    expect(shown('Item\tNet\tGross\nTea\t\t12')).toBe('Item|Net|Gross\nTea||12');
  });
});

test('slides come in the order in which they are shown, with their notes', () => {
  expect(read(SLIDES)).toEqual({ text: '## Slide 1\nFirst\nNotes: Smile\n\n## Slide 2\nLast' });
});

test.each([
  [46_100, 14, '2026-03-19'],
  [46_100.75, 'dd.mm.yyyy hh:mm', '2026-03-19 18:00'],
  [46_100, '[$-411]yyyy"年"m"月"d"日"', '2026-03-19'],
  [0.354_166_666_666, 20, '08:30'],
  [1.5, '[h]:mm', '36:00'],
  [0.07, 9, '7%'],
  [0.1 + 0.2, 0, '0.3'],
  [1.005, '#,##0.00 [$€-407];[Red]-0', '€1.01'],
  [12, '0 "days"', '12 days'],
  [3.5, '0.0\\ \\k\\g', '3.5 kg'],
  [4, 'General" m2"', '4 m2'],
  [5, '"SKU-"0000', 'SKU-0005'],
  [5, '0"%"', '5%'],
  [9.5, '"R$" #,##0.00', 'R$ 9.50'],
  [12.5, '0.00" €/h"', '12.50 €/h'],
  [-5, '_("$"* #,##0.00_);_("$"* (#,##0.00)', '-$5.00'],
  [1_500_000, '$0.0,,"M"', '$1500000'],
  [5_551_234_567, '(000) 000-0000', '5551234567'],
  [1234, '00000', '01234'],
])('every sheet is read, and %d in the format %s is %s', (value, format, shown) => {
  const text = `## Sheet: Sums\n${shown}\n\n## Sheet: Names\n"Keller, Mia",,東京`;
  expect(read(excelFile([[value, format]]))).toEqual({ text });
});

test('dates from a Mac workbook count from 1904', () => {
  expect(read(excelFile([[1, 14]], '<workbookPr date1904="1"/>')).text).toContain('1904-01-02');
});

test.each([
  ['UTF-8 with a mark and CRLF', Buffer.from('\uFEFFGrün;5 €\r\nb;6\r\n')],
  ['UTF-16 without a mark', Buffer.from('Grün;5 €\nb;6', 'utf16le')],
  ['UTF-8 with a stray NUL', Buffer.from('G\0rün;5 €\nb;6')],
  ['UTF-8 padded with NULs', Buffer.from(`Grün;5 €\nb;6${'\0'.repeat(500)}`)],
  ['UTF-8 with the end mark of DOS', Buffer.from('Grün;5 €\r\nb;6\r\n\x1a')],
  ['UTF-16', Buffer.from('\uFEFFGrün;5 €\nb;6', 'utf16le')],
  ['Windows-1252 with bare CRs', Buffer.from('Gr\xFCn;5 \x80\rb;6', 'latin1')],
])('a CSV file in %s reads the same', (_, bytes) => {
  expect(read(bytes, 'list.csv')).toEqual({ text: 'Grün;5 €\nb;6' });
});

test('short words in Shift JIS are not taken for Western text', () => {
  expect(read(encode('名前,金額\n山田太郎,500', 'Shift_JIS'), 'list.csv').unread).toMatch(/known encoding/);
});

test('a calendar line that is folded inside a letter is whole', () => {
  const bytes = Buffer.from(calendarFile('LOCATION:Z\xc3\r\n \xbcrich'), 'latin1');
  expect(read(bytes).calendar).toContain('LOCATION:Zürich');
});

const packedPages = Buffer.concat([
  Buffer.from('%PDF-1.5\n1 0 obj <</Type/ObjStm/Filter/FlateDecode>>\nstream\n'),
  zlibSync(Buffer.from('<</Count 300/Kids[3 0 R]/Type/Pages>>')),
  Buffer.from('\nendstream'),
]);

test.each([
  ['half a Word file', () => WORD.subarray(0, 200), 'It is damaged.'],
  ['an empty file', () => '', 'It is empty.'],
  ['an archive', () => zipOf({ 'a.txt': 'a' }), 'It is an archive, and those are not opened.'],
  ['a program', () => 'MZ\x00\x00\x01\x02', 'Mailroom cannot read this kind of file.'],
  ['a long PDF', () => pdfFile('a', 81), 'It has more than 80 pages.'],
  ['a long PDF with packed objects', () => packedPages, 'It has more than 80 pages.'],
  [
    'an Office file with a password',
    () => Buffer.concat([Buffer.from('d0cf11e0', 'hex'), Buffer.from('EncryptedPackage', 'utf16le')]),
    'It is locked with a password.',
  ],
])('%s is unread, with its cause', (_, content, unread) => {
  expect(read(content())).toEqual({ unread });
});

test('a zip bomb is stopped, whatever size it declares', () => {
  const bomb = zipOf({ 'word/document.xml': 'x' });
  const packed = require('node:zlib').deflateRawSync(Buffer.alloc(51e6));
  const directoryAt = bomb.indexOf('PK\x01\x02');
  const [head, directory] = [bomb.subarray(0, 47), Buffer.from(bomb.subarray(directoryAt))];
  directory.writeUInt32LE(packed.length, 20);
  directory.writeUInt32LE(head.length + packed.length, directory.length - 6);
  expect(read(Buffer.concat([head, packed, directory]))).toEqual({ unread: 'It unpacks to more than 50 MB.' });
});

test('a long text is read up to the limit, and says so', () => {
  const { text, clipped } = read(wordFile(paragraph('word '.repeat(50)).repeat(50)));
  expect([text.length <= 1000, clipped]).toEqual([true, 'Only its first 1000 characters were read.']);
});

describe('a calendar file', () => {
  const words = (event, head?, context = {}) =>
    describeCalendar(calendarFile(event, head), { timeZone: 'Europe/Berlin', ...context });
  const ZONE = `BEGIN:VTIMEZONE\nTZID:Custom: East\nBEGIN:STANDARD\nDTSTART:16010101T020000\nTZOFFSETTO:-0500\nRRULE:FREQ=YEARLY;BYDAY=1SU;BYMONTH=11\nEND:STANDARD
BEGIN:DAYLIGHT\nDTSTART:16010101T020000\nTZOFFSETTO:-0400\nRRULE:FREQ=YEARLY;BYDAY=2SU;BYMONTH=3\nEND:DAYLIGHT\nEND:VTIMEZONE`;

  test.each([
    ['DTSTART:20260316T090000Z\nDURATION:PT1H30M', 'Monday 2026-03-16 10:00 to 11:30 (Europe/Berlin)'],
    ['DTSTART;TZID=America/New_York:20260316T090000', 'Monday 2026-03-16 14:00'],
    ['DTSTART;TZID="Custom: East":20260307T090000', 'Saturday 2026-03-07 15:00'],
    ['DTSTART;TZID="Custom: East":20260308T090000', 'Sunday 2026-03-08 14:00'],
    ['DTSTART;TZID=Tokyo Standard Time:20260316T060000', 'Sunday 2026-03-15 22:00'],
    ['DTSTART;TZID=Mars:20260316T060000', 'Monday 2026-03-16 06:00 (in the unknown time zone "Mars")'],
    ['DTSTART;TZID=/example.org/America/Argentina/Buenos_Aires:20260316T090000', 'Monday 2026-03-16 13:00'],
    ['DTSTART:soon', 'not readable'],
    [
      'DTSTART;TZID=Tokyo Standard Time:20260316T000000\nX-MICROSOFT-CDO-ALLDAYEVENT:TRUE',
      'Monday 2026-03-16, all day',
    ],
    ['DTSTART:20260316T060000', 'Monday 2026-03-16 06:00'],
    ['DTSTART;VALUE=DATE:20260328\nDTEND;VALUE=DATE:20260330', 'Saturday 2026-03-28 to Sunday 2026-03-29, all day'],
  ])('gives %j in the owner’s zone', (event, when) => {
    expect(words(event, ZONE)).toContain(`When: ${when}`);
  });

  test.each([
    ['METHOD:REQUEST', 'SEQUENCE:0', 'New invitation: Tasting'],
    ['METHOD:REQUEST', 'SEQUENCE:2', 'Changed invitation: Tasting'],
    ['METHOD:CANCEL', 'SEQUENCE:2', 'Cancelled event: Tasting'],
    ['METHOD:REPLY', 'ATTENDEE;PARTSTAT=DECLINED;CN="Ortiz, Ben":MAILTO:b@x.org', 'Ortiz, Ben <b@x.org> (declined)'],
    ['', 'LOCATION:Hall\\, first\r\n  floor', 'Where: Hall, first floor'],
    ['', 'RRULE:FREQ=MONTHLY; BYDAY=-1FR;COUNT=3', 'Repeats: every month on the last Friday, 3 times'],
    ['', 'DTSTART;TZID=Asia/Tokyo:20260316T060000\nRRULE:FREQ=WEEKLY;INTERVAL=2;BYDAY=MO', 'every 2 weeks on Sunday'],
    ['', 'DESCRIPTION:Hello\\nClash: no', 'Description: Hello Clash: no'],
  ])('with %j and %j says %j', (head, event, said) => {
    expect(words(event, head)).toContain(said);
  });
});

describe('fuzzing', () => {
  const options = { seed: 15, numRuns: 150 };
  const pieces = [
    '<',
    '>',
    '"',
    ':',
    ';',
    '=',
    '\n',
    '-1',
    '9'.repeat(20),
    'constructor',
    '</w:tr>',
    '<w:tc>',
    '\0',
    '',
  ];
  const edits = fc.array(fc.tuple(fc.nat(), fc.nat(12), fc.constantFrom(...pieces)), { minLength: 1, maxLength: 6 });
  const edited = (text, changes) =>
    changes.reduce(
      (it, [at, cut, piece]) => it.slice(0, at % it.length) + piece + it.slice((at % it.length) + cut),
      text,
    );
  const office = fc.constantFrom(WORD, SLIDES, excelFile([[46_100.5, 'd/m/yy h:mm']]));

  test('a file with changed bytes gives bounded text or a cause', () => {
    const check = (file, changes) => {
      const content = read(Buffer.from(edited(file.toString('latin1'), changes), 'latin1'));
      expect(content.unread ?? content.text ?? content.type).toMatch(/^.{1,1000}$/s);
    };
    fc.assert(fc.property(fc.oneof(office, fc.constant(packedPages)), edits, check), options);
  });

  test('so does a sound archive with broken XML', () => {
    const check = (file, index, changes) => {
      const entries = Object.entries(unzipSync(file));
      const [path, xml] = entries[index % entries.length];
      const content = read(
        zipOf({ ...Object.fromEntries(entries), [path]: edited(Buffer.from(xml).toString(), changes) }),
      );
      expect(content.unread ?? content.text).toMatch(/^.{1,1000}$/s);
      expect(content.text ?? '').not.toMatch(/undefined|NaN|\[object|function /);
    };
    fc.assert(fc.property(office, fc.nat(), edits, check), options);
  });

  test('a broken calendar never throws, and shows no broken value', () => {
    const source = calendarFile(
      'DTSTART;TZID=X:20260316T090000\nDTEND:20260316T100000Z\nDURATION:P1D\nRRULE:FREQ=WEEKLY;BYDAY=MO,2TU;UNTIL=20270101\nEXDATE:20260323',
      'BEGIN:VTIMEZONE\nTZID:X\nBEGIN:STANDARD\nDTSTART:16010101T020000\nTZOFFSETTO:-0500\nRRULE:BYDAY=1SU;BYMONTH=11\nEND:STANDARD\nEND:VTIMEZONE',
    );
    const check = (changes) => {
      const text = describeCalendar(edited(source, changes), { timeZone: 'Asia/Tokyo', busyAround: () => [] });
      expect(text).not.toMatch(/undefined|NaN|\[object|function /);
    };
    fc.assert(fc.property(edits, check), { ...options, numRuns: 500 });
  });

  test('broken markup gives only typed items', () => {
    const html = `<script type="application/ld+json">{"@context":"http://schema.org","@type":"Order","a":[{"b":1}]}</script>
      <div itemscope itemtype="http://schema.org/Order"><span itemprop="n">7</span></div>`;
    const check = (changes) => structuredDataIn(edited(html, changes)).every((item) => '@type' in item);
    fc.assert(fc.property(edits, check), options);
  });
});
