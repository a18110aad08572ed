// The text of Word and PowerPoint files. Both keep paragraphs, runs and tables under the same names.

import { type Archive, refusal } from './archive';
import { DAMAGED } from './limits';

/** Deleted and moved-away text, the second copy of a text box, ruby, and the tab stops of a paragraph. */
const UNSHOWN = new Set(['del', 'moveFrom', 'Fallback', 'rt', 'tabs', 'tabLst']);
const CHARACTERS = new Map([
  ['tab', '\t'],
  ['br', '\n'],
  ['cr', '\n'],
  ['noBreakHyphen', '-'],
]);
const WORD_EXTRAS = ['header', 'footer', 'footnotes', 'endnotes', 'comments'];

/** A line for each paragraph or table row. Hidden text is dropped, as it is in mail. */
function textOf(archive: Archive, path: string, maxChars: number): string {
  let text = '';
  /** The open tables' rows, innermost last. */
  const rows: string[][] = [];
  let unshown = 0;
  let isHiddenRun = false;
  let written = 0;

  const write = (more: string): void => {
    if (unshown > 0) return;
    const row = rows[rows.length - 1];
    if (row) row.push((row.pop() ?? '') + more);
    else text += more;
    written += more.trim().length;
  };

  archive.walk(path, {
    open(tag, { val = 'on', author }) {
      if (UNSHOWN.has(tag)) unshown++;
      else if (tag === 'r') isHiddenRun = false;
      else if (tag === 'vanish') isHiddenRun = !/^(?:0|false|off)$/.test(val);
      else if (tag === 'tr') rows.push([]);
      else if (tag === 'tc') rows[rows.length - 1]?.push('');
      else if (tag === 'numPr') write('- ');
      else if (tag === 'comment') write(`Comment${author ? ` by ${author}` : ''}: `);
      else write(CHARACTERS.get(tag) ?? '');
    },
    text(words, tag) {
      if (tag === 't' && !isHiddenRun) write(words);
    },
    close(tag) {
      if (UNSHOWN.has(tag)) unshown--;
      else if (tag === 'r' || tag === 'pPr') isHiddenRun = false;
      else if (tag === 'p') write('\n');
      else if (tag === 'tr')
        write(`${(rows.pop() ?? []).map((cell) => cell.replace(/\s+/g, ' ').trim()).join(' | ')}\n`);
    },
    isDone: () => written > maxChars && rows.length === 0,
  });
  return text.trim();
}

/** The body, then what stands around it. */
export function readWord(archive: Archive, main: string, maxChars: number): string {
  const relations = archive.relations(main);
  const extras = WORD_EXTRAS.flatMap((kind) => relations.filter(({ type }) => type === kind).map(({ path }) => path));
  return [...new Set([main, ...extras].map((path) => textOf(archive, path, maxChars)))].join('\n\n');
}

/** The slides in the order in which they are shown, each with its diagrams and the speaker's notes. */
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
    const relations = archive.relations(slide);
    const related = (kind: string): string[] =>
      relations.filter(({ type }) => type === kind).map(({ path }) => textOf(archive, path, maxChars));
    const notes = related('notesSlide').filter((note) => /\p{L}/u.test(note));
    const parts = [textOf(archive, slide, maxChars), ...related('diagramData'), ...related('chart')];
    const said = [...parts, ...notes.map((note) => `Notes: ${note}`)].filter(Boolean).join('\n');
    if (said) text += `## Slide ${at + 1}\n${said}\n\n`;
  }
  return text;
}
