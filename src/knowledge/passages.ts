// Cuts a document into passages, each named for the headings above it.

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

/** Rows mean nothing without the names of their columns, so each part of a table repeats them. */
function partsOf(lines: string[], isTable: boolean): string[] {
  const rule = lines.findIndex((line) => /^\|[\s:|-]+\|\s*$/.test(line));
  const header = ((isTable ? lines[0] : lines[rule - 1]) ?? '').slice(0, PASSAGE_CHARS / 2);
  return cut(lines.join('\n')).map((part, index) =>
    index > 0 && header && (isTable || part.startsWith('|')) && !part.includes(header) ? `${header}\n${part}` : part,
  );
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
    partsOf(lines, isTable).map((part) => ({ name: [name, ...headings].join(' › '), source, text: part })),
  );
}
