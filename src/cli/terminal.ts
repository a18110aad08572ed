import { stripVTControlCharacters } from 'node:util';
import type { OnProgress } from './trial/account';

const CODES = { bold: 1, dim: 2, red: 31, green: 32, yellow: 33, blue: 34, cyan: 36 };
const BAR_WIDTH = 24;
const REDRAW_MS = 100;
/** Work that is over sooner shows no bar. */
const QUIET_MS = 700;

export type Style = keyof typeof CODES;

/** Control characters could move the cursor or retitle the window, and direction overrides could reorder a line. */
export function printable(text: string): string {
  return text.replace(/\r\n?|[\u2028\u2029]/g, '\n').replace(/(?![\n\t])[\p{Cc}\u202A-\u202E\u2066-\u2069]/gu, '');
}

export function oneLine(text: string): string {
  return printable(text).replace(/\s+/g, ' ').trim();
}

export function paint(style: Style, text: string): string {
  const colours = process.stdout.isTTY && process.stdout.hasColors();
  return colours && text ? `\x1b[${CODES[style]}m${text}\x1b[0m` : text;
}

export function count(number: number, noun: string): string {
  return `${number.toLocaleString('en')} ${noun}${number === 1 ? '' : 's'}`;
}

export const lineWidth = (): number => Math.max(40, Math.min(process.stdout.columns || 110, 110));

const DOUBLE_WIDTH = /[\p{sc=Han}\p{sc=Hangul}\p{Emoji_Presentation}\u3000-\u30ff\uff01-\uff60]/u;

/** One line of exactly this many columns: cut with an ellipsis, or filled with spaces. */
export function toWidth(text: string, columns: number): string {
  const letters = Array.from(
    new Intl.Segmenter().segment(oneLine(text).slice(0, 8 * columns)),
    ({ segment }) => segment,
  );
  const width = (): number => letters.reduce((sum, letter) => sum + (DOUBLE_WIDTH.test(letter) ? 2 : 1), 0);
  while (width() > columns) letters.splice(-2, 2, '…');
  return letters.join('') + ' '.repeat(columns - width());
}

/** Folds long lines at spaces, and puts the margin before every line. */
export function block(text: string, margin: string): string {
  const width = lineWidth() - Math.max(8, stripVTControlCharacters(margin).length);
  const lines = printable(text).trim().split('\n');
  const fold = new RegExp(`(.{1,${width}}|\\S+)(?: +|$)`, 'gy');
  const folded = lines.flatMap((line) => (line.length > width ? (line.replace(/\s/g, ' ').match(fold) ?? line) : line));
  return folded.map((line) => (margin + line).trimEnd()).join('\n');
}

/** JSON.stringify escapes only the first block of control characters. */
function withControlsEscaped(json: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;
  return json.replace(/[\u007F-\u009F\u202A-\u202E\u2066-\u2069]/g, escaped);
}

export const printableJson = (value: unknown): string => withControlsEscaped(JSON.stringify(value, null, 2));

/** A thousand lines at a time, because printing a large mailbox's result at once copies it several times. */
export function printJson(value: unknown): void {
  const pieces = JSON.stringify(value, null, 2).matchAll(/(?:[^\n]+\n?){1,1000}/g);
  for (const [piece] of pieces) process.stdout.write(withControlsEscaped(piece));
  process.stdout.write('\n');
}

export function note(text: string): void {
  console.error(oneLine(text));
}

/** Shows a bar on standard error while the work lasts, if that is a terminal. */
export function withProgress<T>(work: (onProgress: OnProgress) => T): T {
  const { stderr } = process;
  let nextDraw = Date.now() + QUIET_MS;
  let shownStage = '';
  const draw: OnProgress = (stage, done, total) => {
    // A stage that has just begun may say nothing for a long time.
    if (!stderr.isTTY || (Date.now() < nextDraw && (done > 0 || stage === shownStage))) return;
    nextDraw = Date.now() + REDRAW_MS;
    shownStage = stage;
    const filled = '█'.repeat(Math.round(BAR_WIDTH * Math.min(1, done / (total || 1))));
    stderr.write(`\r\x1b[K${stage} ${filled.padEnd(BAR_WIDTH, '░')} ${done}/${total}`);
  };
  try {
    return work(draw);
  } finally {
    if (shownStage) stderr.write('\r\x1b[K');
  }
}
