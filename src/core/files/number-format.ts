// A number as an Excel format shows it: a date, a time, a share, a price or a quantity with its unit.

import { DAY } from '../time';

/** The day that has the serial number 0, unless a workbook counts from 1904. */
export const USUAL_EPOCH = Date.UTC(1899, 11, 30);

const MAX_FORMAT_CHARS = 255;
const LAST_SERIAL = 2_958_465;
/** Quoted text, an escaped or padding character, a colour, condition or currency in brackets, or one character. */
const TOKEN = /"[^"]*"|[\\_*].|\[[^\]]*\]|general|./gi;
const DIGIT = /^(?:[0#?]|general)$/i;

/** The formats that Excel knows by number alone. Those from 27 up are the dates of East Asian editions. */
export function builtInFormat(id: number): string {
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

/** The words and signs that these tokens print. */
function printed(tokens: string[]): string {
  return tokens.map((token) => token.replace(/^\[\$([^\]-]*).*|^[[_*].*|^[\\,.@]|"/g, '$1')).join('');
}

/** What stands before and after the digits. Nothing for a pattern such as a phone number's, which has signs between them. */
function affixesOf(section: string): [before: string, after: string] {
  const tokens: string[] = section.match(TOKEN) ?? [];
  const isDigit = tokens.map((token) => DIGIT.test(token));
  const [first, last] = [isDigit.indexOf(true), isDigit.lastIndexOf(true)];
  if (first < 0 || /[()]/.test(tokens.slice(first, last).join(''))) return ['', ''];
  const after = printed(tokens.slice(last + 1));
  // A comma after the digits shows thousands. The number is given in full, so its "k" or "M" must go.
  return [printed(tokens.slice(0, first)), tokens[last + 1] === ',' ? after.replace(/\P{Sc}/gu, '') : after];
}

/** Dates are written year first and numbers without grouping, whatever the format, so that no reader can mistake them. */
export function formatNumber(value: number, format: string, epoch: number): string {
  const [positive = ''] = format.slice(0, MAX_FORMAT_CHARS).split(';');
  const code = positive.replace(/"[^"]*"|[\\_*].|\[[^\]]*\]|general/gi, '').toLowerCase();
  if (/\[h+\]/i.test(positive) && value >= 0) {
    const minutes = Math.round(value * 24 * 60);
    return `${Math.floor(minutes / 60)}:${String(minutes % 60).padStart(2, '0')}`;
  }
  const isDate = /[dmyhs]/.test(code) && !/[#?]|^0/.test(code);
  if (isDate && value >= 0 && value <= LAST_SERIAL) return formatDate(value, code, epoch);

  // Excel shows 15 digits, which hides the noise of binary fractions.
  const exact = Number(Math.abs(code.includes('%') ? value * 100 : value).toPrecision(15));
  const decimals = /\.(0+)(?![0#e,])/.exec(code)?.[1]?.length;
  const rounded = (places: number): string =>
    (Math.round(Number((exact * 10 ** places).toPrecision(15))) / 10 ** places).toFixed(places);
  const digits = decimals && decimals <= 15 ? rounded(decimals) : String(exact);
  const padded = /^0+$/.test(code) ? digits.padStart(code.length, '0') : digits;
  const [before, after] = affixesOf(positive);
  const sign = value < 0 ? '-' : '';
  // A currency sign goes first, so that it cannot be taken for that of the next cell.
  if (/^\s*\p{Sc}\s*$/u.test(before + after)) return sign + (before + after).trim() + padded;
  return sign + (before.replace(/^\s*\+?/, '') + padded + after).trim();
}
