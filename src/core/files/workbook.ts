// The sheets of an Excel file as CSV, with each number as its cell shows it.

import { type Archive, type Attributes, pathOf, refusal } from './archive';
import { relatedText } from './documents';
import { DAMAGED } from './limits';
import { builtInFormat, formatNumber, USUAL_EPOCH } from './number-format';

export interface Sheet {
  name: string;
  isHidden: boolean;
  csv: string;
  /** Its comments and text boxes. */
  notes: string[];
}

/** What a workbook's cells refer to. */
interface Tables {
  strings: string[];
  /** The number format of each style. */
  formats: string[];
  /** The day that has the serial number 0. */
  epoch: number;
}

const MAX_COLUMNS = 16_384;

function readStrings(archive: Archive, path: string): string[] {
  const strings: string[] = [];
  let isPronunciation = false;
  archive.walk(path, {
    open(tag) {
      if (tag === 'si') strings.push('');
      isPronunciation ||= tag === 'rPh';
    },
    text(text, tag) {
      if (tag === 't' && !isPronunciation) strings.push((strings.pop() ?? '') + text);
    },
    close(tag) {
      if (tag === 'rPh') isPronunciation = false;
    },
  });
  // Once here, since any number of cells may show one long string.
  return strings.map(oneLine);
}

function readFormats(archive: Archive, path: string): string[] {
  const custom = new Map<string, string>();
  const formats: string[] = [];
  let isInCellStyles = false;
  archive.walk(path, {
    open(tag, { numFmtId = '0', formatCode = '' }) {
      if (tag === 'numFmt') custom.set(numFmtId, formatCode);
      if (tag === 'xf' && isInCellStyles) formats.push(custom.get(numFmtId) ?? builtInFormat(Number(numFmtId)));
      isInCellStyles ||= tag === 'cellXfs';
    },
    close(tag) {
      if (tag === 'cellXfs') isInCellStyles = false;
    },
  });
  return formats;
}

function cellText(stored: string, { t: type = 'n', s: style = '0' }: Attributes, tables: Tables): string {
  if (stored === '') return '';
  if (type === 's') return tables.strings[Number(stored)] ?? '';
  if (type === 'd') return stored.replace(/T00:00:00.*/, '').replace('T', ' ');
  if (type === 'b') return stored === '1' ? 'TRUE' : 'FALSE';
  if (type !== 'n' || !Number.isFinite(Number(stored))) return stored;
  return formatNumber(Number(stored), tables.formats[Number(style)] ?? '', tables.epoch);
}

/** "C7" is in column 2. */
function columnOf(reference: string): number {
  return [...reference.replace(/[^A-Z]/g, '')].reduce((sum, letter) => sum * 26 + letter.charCodeAt(0) - 64, 0) - 1;
}

/** Excel writes a character that XML forbids as _x000D_. */
function oneLine(text: string): string {
  return text.replace(/(?:_x00[01][\dA-F]_|\s)+/g, ' ').trim();
}

function csvField(text: string): string {
  const line = oneLine(text);
  return /[",]/.test(line) ? `"${line.replace(/"/g, '""')}"` : line;
}

function readSheet(archive: Archive, path: string, tables: Tables, maxChars: number): string {
  if (!archive.has(path)) throw refusal(DAMAGED);
  let csv = '';
  let row: string[] = [];
  let rowChars = 0;
  let column = -1;
  let cell: Attributes = {};
  let [stored, formula] = ['', ''];
  archive.walk(path, {
    open(tag, attributes) {
      if (tag !== 'c') return;
      [cell, stored, formula] = [attributes, '', ''];
      column = attributes.r ? columnOf(attributes.r) : column + 1;
    },
    text(text, tag) {
      if (tag === 'v' || tag === 't') stored += text;
      if (tag === 'f') formula += text;
    },
    close(tag) {
      if (tag === 'c' && column >= 0 && column < MAX_COLUMNS && rowChars <= maxChars) {
        // A program that does not calculate saves a formula without its result.
        const text = stored || !formula || cell.t === 'str' ? cellText(stored, cell, tables) : `=${formula}`;
        if (text) row[column] = csvField(text);
        rowChars += text.length;
      }
      if (tag !== 'row') return;
      if (row.some(Boolean)) csv += `${row.join(',')}\n`;
      [row, rowChars, column] = [[], 0, -1];
    },
    isDone: () => csv.length > maxChars,
  });
  return csv.trimEnd();
}

/** The sheets in the order of their tabs, empty ones too. Past `maxChars`, only the start of each is read. */
export function readWorkbook(archive: Archive, main: string, maxChars: number): Sheet[] {
  const relations = archive.relations(main);
  const paths = new Map(relations.map(({ id, path }) => [id, path]));
  const tables: Tables = {
    strings: readStrings(archive, pathOf(relations, 'sharedStrings')),
    formats: readFormats(archive, pathOf(relations, 'styles')),
    epoch: USUAL_EPOCH,
  };
  const tabs: Attributes[] = [];
  archive.walk(main, {
    open(tag, attributes) {
      if (tag === 'sheet') tabs.push(attributes);
      if (/^(?:1|true)$/.test(attributes.date1904 ?? '')) tables.epoch = Date.UTC(1904, 0, 1);
    },
  });
  let charsLeft = maxChars;
  return tabs.map(({ name = '', id = '', state = 'visible' }) => {
    const path = paths.get(id);
    const room = Math.max(charsLeft, maxChars / 2 / tabs.length);
    const isRead = path && charsLeft > -maxChars;
    const csv = isRead ? readSheet(archive, path, tables, room) : '';
    const notes = isRead ? relatedText(archive, path, ['drawing', 'comments'], room).filter(Boolean) : [];
    charsLeft -= csv.length + notes.join('').length;
    return { name, isHidden: state !== 'visible', csv, notes };
  });
}

export function sheetsAsText(sheets: Sheet[], onlyVisible?: boolean): string {
  return sheets
    .flatMap(({ name, isHidden, csv, notes }) => {
      const text = [csv, ...notes].join('\n').trim();
      return text && !(isHidden && onlyVisible) ? `## Sheet: ${name}${isHidden ? ' (hidden)' : ''}\n${text}` : [];
    })
    .join('\n\n');
}
