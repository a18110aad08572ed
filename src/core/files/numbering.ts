// Word does not store the "4.2" before a clause. It counts the paragraphs of each list, and so does this.

import type { Archive } from './archive';

interface Level {
  start: number;
  numFmt?: string;
  /** Such as "%1.%2", where each stands for the count at that level. */
  lvlText?: string;
  count?: number;
}

/** What a paragraph says of its place in a list, under Word's names. */
export interface ListItem {
  numId?: string;
  ilvl?: string;
  pStyle?: string;
}

/** The label of the next paragraph, with a space after it. Empty for one that is in no list. */
export type NextLabel = (item: ListItem) => string;

const MAX_LEVELS = 9;
const MAX_PATTERN_CHARS = 50;
const ROMAN_UNITS = ['', 'i', 'ii', 'iii', 'iv', 'v', 'vi', 'vii', 'viii', 'ix'];

function numeral({ start, count = start, numFmt = '' }: Level): string {
  let text = String(count);
  if (/Letter/.test(numFmt) && count > 0 && count <= 26) text = String.fromCharCode(96 + count);
  if (/Roman/.test(numFmt) && count > 0 && count < 40) text = 'x'.repeat(count / 10) + ROMAN_UNITS[count % 10];
  return /upper/.test(numFmt) ? text.toUpperCase() : text;
}

export function readNumbering(archive: Archive, path: string): NextLabel {
  /** By "list ID" or "num ID". Those that share their levels go on with one count. */
  const lists = new Map<string, Level[]>();
  const styles = new Map<string | undefined, [Level[], depth: number]>();
  let [key, depth] = ['', 0];
  archive.walk(path, {
    open(tag, { val = '', abstractNumId, numId, ilvl }) {
      if (tag === 'abstractNum') key = `list ${abstractNumId}`;
      if (tag === 'num') key = `num ${numId}`;
      if (ilvl) depth = Number(ilvl) % MAX_LEVELS;
      let levels = lists.get(tag === 'abstractNumId' ? `list ${val}` : key) ?? [];
      // A list that starts again has a count of its own.
      if (tag === 'startOverride') levels = levels.map((each) => ({ ...each }));
      lists.set(key, levels);
      if (tag === 'lvl') levels[depth] ??= { start: 1 };
      const level = levels[depth];
      if (!level) return;
      if (tag === 'start' || tag === 'startOverride') level.start = Number(val) || 0;
      if (tag === 'numFmt' || tag === 'lvlText') level[tag] = val.slice(0, MAX_PATTERN_CHARS);
      if (tag === 'pStyle') styles.set(val, [levels, depth]);
    },
  });

  return ({ numId, ilvl = 0, pStyle }) => {
    const [levels = [], at = 0] = numId ? [lists.get(`num ${numId}`), Number(ilvl)] : (styles.get(pStyle) ?? []);
    const level = levels[at];
    // The list 0 takes a paragraph out of its style's list.
    if (!level) return Number(numId) ? '- ' : '';
    if (level.numFmt === 'bullet') return '- ';
    level.count = (level.count ?? level.start - 1) + 1;
    for (const deeper of levels.slice(at + 1)) if (deeper) deeper.count = undefined;
    return `${(level.lvlText ?? '').replace(/%(\d)/g, (_, nth) => numeral(levels[nth - 1] ?? level))} `;
  };
}
