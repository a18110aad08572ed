import { isUtf8 } from 'node:buffer';
import { createHash } from 'node:crypto';
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { load } from 'js-yaml';
import { decodeWords } from 'postal-mime';
import * as v from 'valibot';
import { isDay } from '../../core/due-dates';
import { MailroomError, messageOf } from '../../core/errors';
import { IMPORTANCES, type Importance } from '../../core/matters';
import { decodeWindows1252 } from '../../mail/bytes';
import { readEnvelope } from '../mail-files/envelope';
import { openMail, type Problem, type SavedMessage } from '../mail-files/open-mail';
import { conversationsOf, inferOwner } from '../mail-files/threads';
import { isLeftAlone } from '../trial/account';
import { packagePath } from '../trial/package-paths';

export const LABELS = ['reply_needed', 'todo', 'review', 'summarize'] as const;

export type Label = (typeof LABELS)[number];

/** One thread, and what should become of it. */
export interface Case {
  id: string;
  label: Label;
  /** Oldest first. */
  messages: SavedMessage[];
  /** Null when nothing is due. Without these, a case is not scored for them. */
  due?: string | null;
  importance?: Importance;
  split?: 'dev' | 'test';
  language?: string | undefined;
  tags?: string[];
  /** For each question, words of which a draft that takes it up will use at least one. */
  questions?: string[][];
}

export interface CaseSet {
  cases: Case[];
  /** The account's address, then its aliases, as far as the set tells. */
  owners: string[];
  problems: Problem[];
}

/** Reads a label as people type it: "Reply needed", "To-do". A digest moves `summarize` on to `summarized`. */
function labelFrom(text: string): Label | undefined {
  const letters = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  const typed = letters(text).replace(/^summari[sz]ed?$/, 'summarize');
  return LABELS.find((label) => letters(label) === typed);
}

/** Spreadsheets save UTF-8, UTF-16 with a byte-order mark, or Windows' Western encoding. */
export function decodeText(bytes: Buffer): string {
  const marked = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return marked || isUtf8(bytes) ? new TextDecoder(marked).decode(bytes) : decodeWindows1252(bytes);
}

interface Row {
  /** As a spreadsheet numbers it. */
  number: number;
  file: string;
  label: string;
  /** Undefined when the sheet has no such column. */
  due?: string;
  importance?: string;
}

const DELIMITERS = [',', ';', '\t', '|'];
const FILE_COLUMN = /^(file([ _-]?name)?|source)$/i;
const LABEL_COLUMN = /^label$/i;

function rowsUnderHeader(table: string[][]): Row[] | undefined {
  for (const [at, header] of table.entries()) {
    const file = header.findIndex((cell) => FILE_COLUMN.test(cell));
    const label = header.findIndex((cell) => LABEL_COLUMN.test(cell));
    if (file < 0 || label < 0) continue;
    const [due = -1, importance = -1] = [/^due([ _-]?date)?$/i, /^importance$/i].map((name) =>
      header.findIndex((cell) => name.test(cell)),
    );
    return table
      .map((cells, index) => ({
        number: index + 1,
        file: cells[file] ?? '',
        label: cells[label] ?? '',
        due: due < 0 ? undefined : (cells[due] ?? ''),
        importance: cells[importance],
      }))
      .slice(at + 1)
      .filter((row) => (row.file || row.label) && !LABEL_COLUMN.test(row.label));
  }
  return undefined;
}

/** The delimiter is whichever one reveals the header, which may stand under a title. */
function readRows(path: string): Row[] {
  const text = decodeText(readFileSync(path));
  let fault = 'has no header row with the columns "file" and "label"; add one';
  for (const delimiter of DELIMITERS) {
    try {
      const lenient = { relax_column_count: true, relax_quotes: true, ltrim: true };
      const table: string[][] = parse(text, { delimiter, record_delimiter: ['\r\n', '\n', '\r'], ...lenient });
      const rows = rowsUnderHeader(table.map((cells) => cells.map((cell) => cell.trim())));
      if (rows) return rows;
    } catch (error) {
      fault = `cannot be read (${messageOf(error)}); save it again as CSV`;
    }
  }
  throw new MailroomError('rejected', `${path} ${fault}.`);
}

function fileKey(name: string): string {
  return name
    .normalize('NFC')
    .toLowerCase()
    .replace(/\\/g, '/')
    .replace(/^\.\/|\.eml$/g, '');
}

/** Each message with those before it in its thread, by the name of its file. */
function threadsByFile(messages: SavedMessage[]): Map<string, SavedMessage[]> {
  return new Map(
    conversationsOf(messages, Date.now()).flatMap((conversation) =>
      conversation.map(({ source }, index) => [fileKey(source), conversation.slice(0, index + 1)] as const),
    ),
  );
}

/** A spreadsheet may have rewritten a day in a form that could be read two ways, so only year-first forms count. */
function factsInRow({ due: typedDay, importance: typed }: Row, source: string): Pick<Case, 'due' | 'importance'> {
  const due = typedDay?.replace(
    /^(\d{4})[-/.](\d\d?)[-/.](\d\d?)(?:[ T].*)?$/,
    (_, year, month, day) => `${year}-${month.padStart(2, '0')}-${day.padStart(2, '0')}`,
  );
  const importance = IMPORTANCES.find((each) => each === typed?.toLowerCase());
  if (due && !isDay(due))
    throw new MailroomError('rejected', `${source}: due is "${due}"; write a day as 2026-12-18, or nothing for none.`);
  if (typed && !importance)
    throw new MailroomError(
      'rejected',
      `${source}: the importance is "${typed}"; use one of ${IMPORTANCES.join(', ')}.`,
    );
  return { due: due === '' ? null : due, importance };
}

/** A CSV that labels the mail in its own folder. */
function readSheetSet(path: string): CaseSet {
  const rows = readRows(path);
  const { messages, problems } = openMail(dirname(path));
  const threads = threadsByFile(messages);
  const cases = new Map<string, Case>();
  for (const row of rows) {
    const source = `${basename(path)}, row ${row.number}`;
    const label = labelFrom(row.label);
    const thread = threads.get(fileKey(row.file));
    const id = thread?.at(-1)?.source;
    if (!thread || !id)
      problems.push({ source, message: `No readable mail is named "${row.file}", so it was left out.` });
    else if (!row.label) problems.push({ source, message: `${id} has no label, so it was left out.` });
    else if (!label)
      throw new MailroomError('rejected', `${source}: the label is "${row.label}"; use one of ${LABELS.join(', ')}.`);
    else if ((cases.get(id)?.label ?? label) !== label)
      throw new MailroomError('rejected', `${source}: an earlier row gives ${id} another label; keep one of them.`);
    else cases.set(id, { id, label, messages: thread, ...factsInRow(row, source) });
  }
  if (cases.size === 0)
    throw new MailroomError(
      'rejected',
      `${path} labels none of the mail in its folder; give each row a file and a label.`,
    );
  return { cases: [...cases.values()], owners: inferOwner(messages), problems };
}

const LABELS_HEADER = /^X-Gmail-Labels:(.*(?:\r?\n[ \t].*)*)\r?\n/im;

function headOf(raw: Buffer): string {
  const text = raw.toString('latin1');
  return text.slice(0, text.search(/(?<=\n)\r?\n|$/));
}

function labelsOn(message: SavedMessage): Label[] {
  const header = decodeWords(LABELS_HEADER.exec(headOf(message.read()))?.[1]?.replace(/\r?\n/g, '') ?? '');
  const names = header.match(/\s*"[^"]*"|[^,]+/g) ?? [];
  return [...new Set(names.flatMap((name) => labelFrom(name) ?? []))];
}

/** The answers must not reach the agents. */
export function withoutLabels(raw: Buffer): Buffer {
  const head = headOf(raw);
  return Buffer.concat([Buffer.from(head.replace(LABELS_HEADER, ''), 'latin1'), raw.subarray(head.length)]);
}

/** Gmail labels messages, not threads, so a case ends with the last message that carries one of the labels. */
function readTakeoutSet(path: string): CaseSet {
  const { messages, problems } = openMail(path);
  const set: CaseSet = { cases: [], owners: inferOwner(messages), problems };
  const kept = messages.filter((message) => !isLeftAlone(message) && message.place !== 'draft');
  for (const conversation of conversationsOf(kept, Date.now())) {
    const labels = conversation.map(labelsOn);
    const last = labels.findLastIndex((found) => found.length > 0);
    const [label, rival] = labels[last] ?? [];
    const source = conversation[last]?.source;
    if (!label || !source) continue;
    if (rival) problems.push({ source, message: `It is labelled both ${label} and ${rival}, so it was left out.` });
    else set.cases.push({ id: source, label, messages: conversation.slice(0, last + 1) });
  }
  if (set.cases.length === 0)
    throw new MailroomError(
      'rejected',
      `No thread in ${path} has exactly one of the labels ${LABELS.join(', ')}. ` +
        'Label some in Gmail and export them again, or put a CSV with the columns file and label beside the mail.',
    );
  return set;
}

const OWNERS = ['mia@example.com', 'sales@example.com'];
const NEWEST = Date.UTC(2026, 11, 10, 9);
const HOUR_MS = 3_600_000;

const line = v.pipe(v.string(), v.trim(), v.regex(/^.*$/, 'it must be one line'));
/** YAML reads an unquoted day as a date. */
const day = v.pipe(
  v.union([
    v.string(),
    v.pipe(
      v.date(),
      v.transform((date) => date.toISOString().slice(0, 10)),
    ),
  ]),
  v.check(isDay, 'write a day as 2026-12-18, or null for none'),
);
const letter = { from: line, to: line, cc: v.optional(line), body: v.string() };
const writtenCase = v.strictObject({
  id: v.pipe(v.string(), v.regex(/^[\w.-]+$/, 'use only letters, digits, dots and hyphens')),
  label: v.picklist(LABELS),
  due: v.optional(v.nullable(day)),
  importance: v.optional(v.picklist(IMPORTANCES)),
  language: v.optional(v.string()),
  tags: v.optional(v.array(v.string()), []),
  subject: line,
  ...letter,
  headers: v.optional(v.record(v.pipe(v.string(), v.regex(/^[\w-]+$/)), line)),
  earlier: v.optional(v.array(v.strictObject(letter)), []),
  questions: v.optional(v.array(v.array(v.pipe(v.string(), v.nonEmpty()))), []),
});

type WrittenCase = v.InferOutput<typeof writtenCase>;

function messagesOf(written: WrittenCase): SavedMessage[] {
  const letters = [...written.earlier, written];
  const ids = letters.map((_, index) => `<${written.id}.${index}@cases.example>`);
  return letters.flatMap(({ from, to, cc, body }, index) => {
    const isLast = index === letters.length - 1;
    const headers = {
      From: from,
      To: to,
      Cc: cc,
      Subject: isLast || index > 0 ? written.subject : written.subject.replace(/^(re|aw): */i, ''),
      Date: new Date(NEWEST - (letters.length - 1 - index) * 24 * HOUR_MS).toUTCString(),
      'Message-ID': ids[index],
      'In-Reply-To': ids[index - 1],
      References: ids.slice(0, index).join(' '),
      'MIME-Version': '1.0',
      'Content-Type': 'text/plain; charset=utf-8',
      'Content-Transfer-Encoding': '8bit',
      ...(isLast ? written.headers : {}),
    };
    const head = Object.entries(headers).flatMap(([name, value]) => (value ? [`${name}: ${value}\n`] : []));
    const raw = Buffer.from(`${head.join('')}\n${body}`);
    const envelope = readEnvelope(raw);
    return envelope ? [{ ...envelope, source: written.id, read: () => raw }] : [];
  });
}

function parseFile(path: string): WrittenCase[] {
  try {
    return v.parse(v.array(writtenCase), load(decodeText(readFileSync(path))));
  } catch (error) {
    const [index, ...keys] = v.isValiError(error) ? (v.getDotPath(error.issues[0])?.split('.') ?? []) : [];
    const place = index === undefined ? path : `${path}, case ${Number(index) + 1}, "${keys.join('.')}"`;
    throw new MailroomError(
      'rejected',
      `${place}: ${messageOf(error)}. ${packagePath('examples/eval/README.md')} has the format.`,
    );
  }
}

/** Cases written in YAML. A folder named `dev` or `test` fixes the split of the files in it. */
function readWrittenSet(paths: string[]): CaseSet {
  const cases = new Map<string, Case>();
  for (const path of paths) {
    const folder = basename(dirname(path));
    const split = folder === 'dev' || folder === 'test' ? ({ split: folder } as const) : {};
    for (const written of parseFile(path)) {
      const { id, label, due, importance, language, tags, questions } = written;
      if (cases.has(id))
        throw new MailroomError('rejected', `${path} uses the id ${id} again; give each case its own.`);
      cases.set(id, { id, label, due, importance, language, tags, questions, ...split, messages: messagesOf(written) });
    }
  }
  return { cases: [...cases.values()], owners: OWNERS, problems: [] };
}

export type Split = 'dev' | 'test' | 'all';

export function filesUnder(folder: string): string[] {
  const paths = readdirSync(folder, { recursive: true, encoding: 'utf8' }).map((name) => join(folder, name));
  return paths.filter((path) => !/^(\.|~\$)/.test(basename(path)) && statSync(path).isFile()).sort();
}

export function openSet(path: string): CaseSet {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats)
    throw new MailroomError('rejected', `${path} does not exist; give a Takeout mbox, or a folder of .eml with a CSV.`);
  const files = stats.isDirectory() ? filesUnder(path) : [path];
  const [sheet, another] = files.filter((file) => /\.[ct]sv$/i.test(file));
  if (another)
    throw new MailroomError('rejected', `${path} holds ${sheet} and ${another}; give the one with the labels.`);
  if (sheet) return readSheetSet(sheet);
  const written = files.filter((file) => /\.ya?ml$/i.test(file));
  return written.length > 0 ? readWrittenSet(written) : readTakeoutSet(path);
}

const hashOf = ({ id }: Case): number => createHash('sha256').update(id).digest().readUInt32BE();

/** Takes cases at even steps through a list that is ordered by label, so that each label keeps its share. */
function spread(cases: Case[], limit: number): Case[] {
  const language = (each: Case): string => each.language ?? '';
  const ordered = [...cases].sort(
    (a, b) => LABELS.indexOf(a.label) - LABELS.indexOf(b.label) || language(a).localeCompare(language(b), 'en'),
  );
  const places = Array.from({ length: limit }, (_, index) => Math.floor(((index + 0.5) * cases.length) / limit));
  const chosen = new Set(places.map((place) => ordered[place]));
  return cases.filter((each) => chosen.has(each));
}

/** The order is shuffled, the same way each time, so that no batch holds a single label. */
export function chooseCases(cases: Case[], split: Split, limit = cases.length): Case[] {
  const inSplit = cases
    .filter((each) => split === 'all' || split === (each.split ?? (hashOf(each) % 2 === 0 ? 'dev' : 'test')))
    .sort((a, b) => hashOf(a) - hashOf(b));
  if (inSplit.length === 0) throw new MailroomError('rejected', `The set has no case in the split "${split}".`);
  return limit < inSplit.length ? spread(inSplit, limit) : inSplit;
}
