// The text of Word and PowerPoint files. Both keep paragraphs, runs and tables under the same names.

import { type Archive, pathOf, refusal } from './archive';
import { DAMAGED } from './limits';
import { formatNumber, USUAL_EPOCH } from './number-format';
import { type ListItem, type NextLabel, readNumbering } from './numbering';

/** Deleted and moved-away text, the second copy of a text box, ruby, tab stops, and formatting that was changed. */
const UNSHOWN = new Set([
  'del',
  'moveFrom',
  'Fallback',
  'rt',
  'tabs',
  'tabLst',
  'pPrChange',
  'rPrChange',
  'tcPrChange',
]);
const CHARACTERS = new Map([
  ['tab', '\t'],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);
const WORD_EXTRAS = ['chart', 'diagramData', 'header', 'footer', 'footnotes', 'endnotes', 'comments'];

/** Wingdings has boxes, ticks and crosses where other fonts have letters. */
function symbolOf(font: string, code: string): string {
  const [ticked, empty] = /2$/.test(font)
    ? [/(?:4F|5[0-4])$/i, /(?:A3|2A)$/i]
    : [/(?:F[B-E]|78)$/i, /(?:A8|6F|7[0-2])$/i];
  if (!/^Wingdings(?: 2)?$/.test(font)) return '';
  return ticked.test(code) ? '☒' : empty.test(code) ? '☐' : '';
}

/** Stands for each further column that a merged cell covers, so that the cells after it keep their columns. */
const MERGED = '\0';
const MAX_SPAN = 63;

const cellText = (cell: string): string =>
  cell.replace(/\s+/g, ' ').replace(/^(\0*) ?(.*?) ?$/, (_, merged, text) => text + ' |'.repeat(merged.length));

/** A line for each paragraph or table row. Hidden text is dropped, as it is in mail, and struck text is ~~marked~~. */
function textOf(archive: Archive, path: string, maxChars: number, nextLabel?: NextLabel): string {
  let text = '';
  /** The open tables' rows, innermost last. */
  const rows: string[][] = [];
  let unshown = 0;
  let run: { isHidden?: boolean; isStruck?: boolean; isRaised?: boolean } = {};
  let item: ListItem = {};
  let isTicked = false;
  let written = 0;

  const write = (more: string): void => {
    if (unshown > 0) return;
    const row = rows[rows.length - 1];
    if (row) row.push((row.pop() ?? '') + more);
    else text += more;
    written += more.trim().length;
  };

  archive.walk(path, {
    open(tag, { val = 'on', author, ref, font = '', char = '', strike }) {
      const isOn = !/^(?:0|false|off)$/.test(val);
      if (UNSHOWN.has(tag)) unshown++;
      if (unshown > 0) return;
      if (tag === 'r') run = {};
      else if (tag === 'rPr') run.isStruck = /^(?:sng|dbl)/.test(strike ?? '');
      else if (tag === 'strike' || tag === 'dstrike') run.isStruck ||= isOn;
      else if (tag === 'vanish') run.isHidden = isOn;
      else if (tag === 'vertAlign') run.isRaised = val === 'superscript';
      else if (tag === 'numId' || tag === 'ilvl' || tag === 'pStyle') item[tag] = val;
      else if (tag === 'checkBox' || tag === 'default' || tag === 'checked') isTicked = isOn && tag !== 'checkBox';
      else if (tag === 'sym') write(symbolOf(font, char));
      else if (tag === 'tr') rows.push([]);
      else if (tag === 'tc') rows[rows.length - 1]?.push('');
      else if (tag === 'gridSpan') write(MERGED.repeat(Math.min(Math.abs(Number(val) - 1), MAX_SPAN)));
      else if (tag === 'comment') write(`\nComment${author ? ` by ${author}` : ''}${ref ? ` on ${ref}` : ''}: `);
      else write(CHARACTERS.get(tag) ?? '');
    },
    text(words, tag) {
      if (tag !== 't' || run.isHidden) return;
      // Without their marks, a struck 40 before 50 would read 4050, and 10² would read 102.
      write(run.isStruck ? `~~${words}~~` : run.isRaised ? words.replace(/^\d/, '^$&') : words);
    },
    close(tag) {
      if (UNSHOWN.has(tag)) unshown--;
      else if (tag === 'r') run = {};
      else if (tag === 'pPr' && unshown === 0) {
        write(nextLabel?.(item) ?? '');
        [run, item] = [{}, {}];
      } else if (tag === 'checkBox') write(isTicked ? '☒' : '☐');
      else if (tag === 'p') write('\n');
      else if (tag === 'tr') write(`${(rows.pop() ?? []).map(cellText).join(' | ')}\n`);
    },
    isDone: () => written > maxChars && rows.length === 0,
  });
  return text.replace(/~~~~|\n(?=\nComment)/g, '').trim();
}

/** A line for each series of a chart, from the copy of its data that the chart keeps. */
function seriesOf(archive: Archive, path: string, maxChars: number): string {
  let text = '';
  let labels = new Map<string, string>();
  let [part, point, format] = ['', '', ''];
  archive.walk(path, {
    open(tag, { idx = '' }) {
      if (tag === 'pt') point = idx;
      if (tag === 'ser') [text, labels] = [`${text}\n`, new Map()];
      if (/^(?:tx|cat|val|[xy]Val)$/.test(tag)) [part, format] = [tag, ''];
    },
    text(value, tag) {
      if (tag === 'formatCode') format = value;
      if (tag !== 'v') return;
      const shown = format && Number.isFinite(Number(value)) ? formatNumber(Number(value), format, USUAL_EPOCH) : value;
      if (part === 'tx') text += shown;
      else if (part === 'cat' || part === 'xVal') labels.set(point, (labels.get(point) ?? '') + shown);
      else text += ` | ${labels.get(point) ?? ''} ${shown}`;
    },
    isDone: () => text.length > maxChars,
  });
  return text;
}

/** The text of the entries that `path` refers to, in the order of their kinds. */
export function relatedText(archive: Archive, path: string, kinds: string[], maxChars: number): string[] {
  const relations = archive.relations(path);
  return kinds.flatMap((kind) =>
    relations
      .filter(({ type }) => type === kind)
      .map(
        (each) =>
          textOf(archive, each.path, maxChars) + (kind === 'chart' ? seriesOf(archive, each.path, maxChars) : ''),
      ),
  );
}

/** The body, then what stands around it. */
export function readWord(archive: Archive, main: string, maxChars: number): string {
  const nextLabel = readNumbering(archive, pathOf(archive.relations(main), 'numbering'));
  const parts = [textOf(archive, main, maxChars, nextLabel), ...relatedText(archive, main, WORD_EXTRAS, maxChars)];
  return [...new Set(parts)].join('\n\n');
}

/** The slides in the order in which they are shown, each with its diagrams, charts and the speaker's notes. */
export function readSlides(archive: Archive, main: string, maxChars: number): string {
  const paths = new Map(archive.relations(main).map(({ id, path }) => [id, path]));
  const slides: string[] = [];
  archive.walk(main, {
    open(tag, { id = '' }) {
      const path = tag === 'sldId' && paths.get(id);
      if (path) slides.push(path);
    },
  });
  let text = '';
  for (const [at, slide] of slides.entries()) {
    if (text.length > maxChars) break;
    if (!archive.has(slide)) throw refusal(DAMAGED);
    const notes = relatedText(archive, slide, ['notesSlide'], maxChars).filter((note) => /\p{L}/u.test(note));
    const parts = [
      textOf(archive, slide, maxChars),
      ...relatedText(archive, slide, ['diagramData', 'chart'], maxChars),
    ];
    const said = [...parts, ...notes.map((note) => `Notes: ${note}`)].filter(Boolean).join('\n');
    if (said) text += `## Slide ${at + 1}\n${said}\n\n`;
  }
  return text;
}
