import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { chooseCases, openSet, withoutLabels } from '../../../src/cli/eval/sets';

const root = mkdtempSync(join(tmpdir(), 'mailroom-sets-'));
afterAll(() => rmSync(root, { recursive: true }));

function folderOf(files) {
  const folder = mkdtempSync(join(root, 'set-'));
  for (const [name, content] of Object.entries(files)) writeFileSync(join(folder, name), content);
  return folder;
}

const mail = (subject, headers = '') =>
  `${headers}From: ben@example.org\nTo: mia@example.com\nSubject: ${subject}\n\nHi\n`;
const truths = ({ cases }) => Object.fromEntries(cases.map(({ id, label }) => [id, label]));
const tally = (cases) =>
  ['reply_needed', 'todo', 'review', 'summarize'].map((name) => cases.filter(({ label }) => label === name).length);

describe('the built-in set', () => {
  const { cases } = openSet('examples/eval');

  test('gives each half the same number of each label', () => {
    expect(tally(chooseCases(cases, 'dev'))).toEqual([33, 23, 23, 23]);
    expect(tally(chooseCases(cases, 'test'))).toEqual([33, 23, 23, 23]);
  });

  test('lists questions for every case that needs a reply, and for no other', () => {
    expect(cases.filter(({ label, questions }) => (label === 'reply_needed') !== questions.length > 0)).toEqual([]);
  });

  test('a limit keeps the share of each label, and every language', () => {
    const chosen = chooseCases(cases, 'dev', 40);
    expect(tally(chosen)).toEqual([13, 9, 9, 9]);
    expect(new Set(chosen.map(({ language }) => language)).size).toBe(5);
  });
});

test('a mistake in a written case is reported with its place', () => {
  const folder = folderOf({
    'a.yaml': '- {id: a, label: urgent, from: a@example.org, to: b@example.org, subject: s, body: b}',
  });
  expect(() => openSet(folder)).toThrow(/a\.yaml, case 1, "label".*urgent/);
});

describe('a folder with a CSV', () => {
  const withSheet = (sheet) => openSet(folderOf({ 'a.eml': mail('A'), 'grüße.eml': mail('B'), 'labels.csv': sheet }));
  const clean = 'file,label\na.eml,reply_needed\ngrüße.eml,todo\n';

  test.each([
    ['clean', clean],
    ['with a byte-order mark and CRLF', `\ufeff${clean.replaceAll('\n', '\r\n')}`],
    ['in Windows-1252 with semicolons', Buffer.from(`sep=;\n${clean.replaceAll(',', ';')}`, 'latin1')],
    ['in UTF-16 with tabs', Buffer.from(`\ufeff${clean.replaceAll(',', '\t')}`, 'utf16le')],
    ['as typed', 'My labels\n\nNote, Label ,File name\n"one, two",Reply needed,A.EML\n,,\n,To-do,grüße\n'],
  ])('is read %s', (_, sheet) => {
    expect(truths(withSheet(sheet))).toEqual({ 'a.eml': 'reply_needed', 'grüße.eml': 'todo' });
  });

  test.each([
    [`${clean}a.eml,urgent`, 'row 4: the label is "urgent"'],
    [`${clean}a.eml,todo`, 'row 4: an earlier row gives a.eml another label'],
    ['a.eml,todo', 'no header row'],
  ])('refuses what it would have to guess at (%#)', (sheet, message) => {
    expect(() => withSheet(sheet)).toThrow(message);
  });

  test('reports a row whose file is missing, and keeps the rest', () => {
    const { cases, problems } = withSheet(`${clean}gone.eml,todo`);
    expect(cases).toHaveLength(2);
    expect(problems).toEqual([{ source: 'labels.csv, row 4', message: expect.stringContaining('gone.eml') }]);
  });
});

describe('a Takeout', () => {
  const takeout = (...labels) => {
    const messages = labels.map((each, index) => mail(`Mail ${index}`, `X-Gmail-Labels: ${each}\n`));
    const mbox = messages.map((message) => `From 1@xxx Mon Dec 07 09:00:00 +0000 2026\n${message}\n`).join('');
    return openSet(join(folderOf({ 'all.mbox': mbox }), 'all.mbox'));
  };

  test('takes its Gmail labels as the truth', () => {
    const set = takeout('Inbox,\n Reply_Needed', 'summarized', '"later,todo,maybe"', 'Trash,todo', 'todo,review');
    expect(truths(set)).toEqual({ 'all.mbox#1': 'reply_needed', 'all.mbox#2': 'summarize' });
    expect(set.problems).toEqual([{ source: 'all.mbox#5', message: expect.stringContaining('both todo and review') }]);
  });

  test('says what to do when nothing is labelled', () => {
    expect(() => takeout('Inbox')).toThrow('Label some in Gmail');
  });

  test('loses its labels, and nothing else, before it is sorted', () => {
    const raw = 'Subject: Grüße\r\nX-Gmail-Labels: Inbox,\r\n todo\r\n\r\nX-Gmail-Labels: in the body\r\n';
    expect(withoutLabels(Buffer.from(raw)).toString()).toBe('Subject: Grüße\r\n\r\nX-Gmail-Labels: in the body\r\n');
  });
});
