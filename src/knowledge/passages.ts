// Cuts a document into passages, each named for the headings above it.

import { last } from '../core/lists';
import type { Document } from '../core/ports/knowledge';

const PASSAGE_CHARS = 1200;
const HEADING_CHARS = 120;

interface Section {
  headings: string[];
  lines: string[];
}

/** People who do not use heading styles put a bold line over a section. */
function headingOf(line: string): { level: number; title: string } | undefined {
  const [, marks, marked, bold] = /^(?:(#{1,6})\s+(.+)|\*\*([^*]{1,80})\*\*\s*)$/.exec(line) ?? [];
  const title = (marked ?? bold)?.replace(/\{#[^{}]*\}|\*\*/g, '').trim();
  return title && title.length <= HEADING_CHARS ? { level: marks?.length ?? 7, title } : undefined;
}

function sectionsOf(text: string): Section[] {
  const sections: Section[] = [{ headings: [], lines: [] }];
  let trail: { level: number; title: string }[] = [];
  for (const line of text.split('\n')) {
    const heading = headingOf(line);
    if (heading) {
      trail = [...trail.filter(({ level }) => level < heading.level), heading];
      sections.push({ headings: trail.map(({ title }) => title), lines: [] });
    } else sections[sections.length - 1]?.lines.push(line);
  }
  // A heading with nothing under it may be the fact itself.
  return sections.map(({ headings, lines }, index) => {
    const isLeaf = (sections[index + 1]?.headings.length ?? 0) <= headings.length;
    return { headings, lines: isLeaf && lines.join('').trim() === '' ? headings.slice(-1) : lines };
  });
}

/** Cuts at the last paragraph, line, sentence or word that ends in the second half of the allowance. */
function cut(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  while (text.length - start > PASSAGE_CHARS) {
    const window = text.slice(start, start + PASSAGE_CHARS);
    const ends = ['\n\n', '\n', '. ', '。', ' '].map((mark) => window.lastIndexOf(mark) + mark.length);
    const length = ends.find((end) => end > PASSAGE_CHARS / 2) ?? window.replace(/[\uD800-\uDBFF]$/, '').length;
    parts.push(window.slice(0, length));
    start += length;
  }
  return [...parts, text.slice(start)].map((part) => part.trim()).filter((part) => part !== '');
}

// Rows mean nothing without the names of their columns, so each part of a table repeats them.

const HEADER_CHARS = PASSAGE_CHARS / 2;
const ROWS_ABOVE_DATA = 10;

/** The names of the columns are the first row that is mostly filled. A title above them may give units, so it stays. */
function headerOf(rows: string[]): string {
  const opening = rows.slice(0, ROWS_ABOVE_DATA).map((row) => row.replace(/"[^"]+"/g, 'cell'));
  const separator = ['\t', ';'].find((each) => last(opening)?.includes(each)) ?? ',';
  const filled = opening.map((row) => row.split(separator).filter((cell) => /[^\s"]/.test(cell)).length);
  const at = filled.findIndex((count) => count > Math.max(...filled) / 2);
  const withTitle = rows.slice(0, at + 1).join('\n');
  return withTitle.length <= HEADER_CHARS ? withTitle.trim() : (rows[at] ?? '').slice(0, HEADER_CHARS);
}

function sheetParts(rows: string[]): string[] {
  const header = headerOf(rows);
  return cut(rows.join('\n')).map((part, index) => (index > 0 && header ? `${header}\n${part}` : part));
}

/** A row of a Markdown table that has a rule under it. */
const TABLE_HEADER = /^\|.*(?=\n\|[ :|-]+\| *$)/gm;

function proseParts(lines: string[]): string[] {
  let header: string | undefined;
  return cut(lines.join('\n')).map((part, index, parts) => {
    const continues = header && part.startsWith('|') && part.search(TABLE_HEADER) !== 0;
    const whole = continues ? `${header}\n${part}` : part;
    // A cut can fall between a header and its rule.
    const withNextLine = `${part}\n${parts[index + 1]?.split('\n', 1) ?? ''}`;
    header = last(withNextLine.match(TABLE_HEADER) ?? [])?.slice(0, HEADER_CHARS) ?? header;
    return whole;
  });
}

/** Each tab of a Sheet has its own first row. */
function tabsOf(text: string): Section[] {
  return text.split(/^(?=## Sheet: )/m).map((tab) => {
    const lines = tab.trim().split('\n');
    const [, name] = /^## Sheet: (.*)/.exec(tab) ?? [];
    return name === undefined ? { headings: [], lines } : { headings: [name], lines: lines.slice(1) };
  });
}

export function passagesOf({ name, source, text }: Document, isTable: boolean): Document[] {
  const sections = isTable ? tabsOf(text) : sectionsOf(text);
  return sections.flatMap(({ headings, lines }) =>
    (isTable ? sheetParts : proseParts)(lines).map((part) => ({
      name: [name, ...headings].join(' › '),
      source,
      text: part,
    })),
  );
}
