import { readFileSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { parse } from 'csv-parse/sync';
import { MailroomError, messageOf } from '../../../core/errors';
import { conversationsOf } from '../../mail-files/conversations';
import { openMail, type SavedMessage } from '../../mail-files/open-mail';
import { inferOwner } from '../../mail-files/owner';
import { type Case, type CaseSet, LABELS, labelFrom } from './case';
import { decodeText } from './decode-text';

interface Row {
  /** As a spreadsheet numbers it. */
  number: number;
  file: string;
  label: string;
}

const DELIMITERS = [',', ';', '\t', '|'];
const FILE_COLUMN = /^(file([ _-]?name)?|source)$/i;
const LABEL_COLUMN = /^label$/i;

function rowsUnderHeader(table: string[][]): Row[] | undefined {
  for (const [at, header] of table.entries()) {
    const file = header.findIndex((cell) => FILE_COLUMN.test(cell));
    const label = header.findIndex((cell) => LABEL_COLUMN.test(cell));
    if (file < 0 || label < 0) continue;
    return table
      .map((cells, index) => ({ number: index + 1, file: cells[file] ?? '', label: cells[label] ?? '' }))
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

/** A CSV that labels the mail in its own folder. */
export function readSheetSet(path: string): CaseSet {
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
    else cases.set(id, { id, label, messages: thread });
  }
  if (cases.size === 0)
    throw new MailroomError(
      'rejected',
      `${path} labels none of the mail in its folder; give each row a file and a label.`,
    );
  return { cases: [...cases.values()], owners: inferOwner(messages), problems };
}
