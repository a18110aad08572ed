// The sheets of an Excel file as CSV, with each number as its cell shows it: a date, a time, a share or a price.

import { DAY } from '../time';
import { type Archive, type Attributes, refusal } from './archive';
import { DAMAGED } from './limits';

export interface Sheet {
  name: string;
  isHidden: boolean;
  csv: string;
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
const MAX_FORMAT_CHARS = 255;
const LAST_SERIAL = 2_958_465;
const CURRENCY = /\p{Sc}|\b[A-Z]{3}\b|\bkr\b|zł|Kč|円|元/u;

/** The formats that Excel knows by number alone. Those from 27 up are the dates of East Asian editions. */
function builtInFormat(id: number): string {
  const within = (from: number, to: number): boolean => id >= from && id <= to;
  if (within(18, 21) || within(32, 33) || id === 45 || id === 47) return 'h:mm';
  if (within(14, 17) || within(27, 36) || within(50, 58)) return 'y-m-d';
  return { 1: '0', 2: '0.00', 3: '0', 4: '0.00', 9: '0%', 10: '0.00%', 22: 'y-m-d h:mm', 46: '[h]:mm' }[id] ?? '';
}

function formatDate(serial: number, code: string, epoch: number): string {
  const iso = new Date(epoch + Math.round((serial * DAY) / 1000) * 1000).toISOString();
  const time = iso.slice(11, iso.slice(17, 19) === '00' ? 16 : 19);
  if (!/[hs]/.test(code)) return iso.slice(0, 10);
  return /[dy]/.test(code) ? `${iso.slice(0, 10)} ${time}` : time;
}

/** Dates are written year first and numbers without grouping, whatever the format, so that no reader can mistake them. */
function formatNumber(value: number, format: string, epoch: number): string {
  const [positive = ''] = format.split(';');
  const code = positive.replace(/"[^"]*"|[\\_*].|\[[^\]]*\]|general/gi, '').toLowerCase();
  if (/\[h+\]/i.test(positive) && value >= 0) {
    const minutes = Math.round(value * 24 * 60);
    return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`;
  }
  const isDate = /[dmyhs]/.test(code) && !/[#?]|^0/.test(code);
  if (isDate && value >= 0 && value <= LAST_SERIAL) return formatDate(value, code, epoch);

  const isShare = code.includes('%');
  // Excel shows 15 digits, which hides the noise of binary fractions.
  const exact = Number((isShare ? value * 100 : value).toPrecision(15));
  const decimals = /\.(0+)(?![0#e])/.exec(code)?.[1]?.length;
  const rounded = (places: number): string =>
    (Math.round(Number((exact * 10 ** places).toPrecision(15))) / 10 ** places).toFixed(places);
  const digits = decimals && decimals <= 15 ? rounded(decimals) : String(exact);
  if (isShare) return `${digits}%`;
  if (/^0{2,}$/.test(code) && /^\d+$/.test(digits)) return digits.padStart(code.length, '0');
  const currency = CURRENCY.exec(positive.replace(/\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|_./g, ' $1 '))?.[0];
  if (!currency) return digits;
  return /\p{Sc}/u.test(currency) ? currency + digits : `${digits} ${currency}`;
}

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
      if (tag === 'numFmt') custom.set(numFmtId, formatCode.slice(0, MAX_FORMAT_CHARS));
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
  let stored = '';
  archive.walk(path, {
    open(tag, attributes) {
      if (tag !== 'c') return;
      [cell, stored] = [attributes, ''];
      column = attributes.r ? columnOf(attributes.r) : column + 1;
    },
    text(text, tag) {
      if (tag === 'v' || tag === 't') stored += text;
    },
    close(tag) {
      if (tag === 'c' && column >= 0 && column < MAX_COLUMNS && rowChars <= maxChars) {
        const text = cellText(stored, cell, tables);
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

/** The sheets in the order of their tabs, empty ones too. Reading stops soon after `maxChars`. */
export function readWorkbook(archive: Archive, main: string, maxChars: number): Sheet[] {
  const relations = archive.relations(main);
  const pathOf = (kind: string): string => relations.find(({ type }) => type === kind)?.path ?? '';
  const paths = new Map(relations.map(({ id, path }) => [id, path]));
  const tables: Tables = {
    strings: readStrings(archive, pathOf('sharedStrings')),
    formats: readFormats(archive, pathOf('styles')),
    epoch: Date.UTC(1899, 11, 30),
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
    const csv = path && charsLeft >= 0 ? readSheet(archive, path, tables, charsLeft) : '';
    charsLeft -= csv.length;
    return { name, isHidden: state !== 'visible', csv };
  });
}

export function sheetsAsText(sheets: Sheet[]): string {
  return sheets
    .flatMap(({ name, isHidden, csv }) => (csv ? `## Sheet: ${name}${isHidden ? ' (hidden)' : ''}\n${csv}` : []))
    .join('\n\n');
}
