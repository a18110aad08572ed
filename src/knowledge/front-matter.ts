import type { DriveFile } from '../core/ports/platform';
import { KnowledgeError } from './errors';

export const MAX_DOCUMENT_CHARS = 500_000;
export const IMAGE = '[image]';

function unescapeMarkdown(text: string): string {
  return text.replace(/\\([!-/:-@[-`{-~])/g, '$1').replace(/&nbsp;/g, ' ');
}

/** All that a file says, with one kind of line break and without the escapes that Docs adds. */
export function wholeText(text: string, kind: DriveFile['kind']): string {
  const plain = text.replace(/\r\n?/g, '\n').replace(/[\0\u200B\uFEFF]/g, '');
  return kind === 'document' ? unescapeMarkdown(plain) : plain;
}

/** Lines keep their numbers. One character over the limit is kept, to show that there was more. */
export function tidyDocument(text: string, kind: DriveFile['kind']): string {
  return wholeText(text, kind)
    .replace(/^\[[^\]\n]*\]: *<?data:.*$/gm, '')
    .replace(/!\[[^[\]\n]{0,500}\](\[image\d+\]|\(data:[^()\n]*\))/g, IMAGE)
    .replace(/data:image\/[\w.+-]+;base64,[\w+/=]+/g, IMAGE)
    .slice(0, MAX_DOCUMENT_CHARS + 1);
}

/** Google Docs may escape the marks, or turn the dashes into one long dash. */
const COMMENT = /\\?<\\?!(?:\\?-\\?-|[–—])(?:(?!<\\?!)[\s\S]){0,20000}?(?:-\\?-|[–—])\\?>/g;

/** Notes between `<!--` and `-->` are for the owner. Their line breaks stay, so that errors name the right line. */
export function withoutComments(text: string): string {
  return text.includes('<') ? text.replace(COMMENT, (note) => note.replace(/.+/g, '')) : text;
}

/** Undoes what a word processor does to code: escapes, automatic links and fixed spaces. */
export function asTyped(code: string): string {
  return unescapeMarkdown(code)
    .replace(/\[([^[\]\n]+)\]\((?:mailto:|https?:)[^)[\s]*\)/g, '$1')
    .replace(/[\u00A0\u202F\u3000]/g, ' ');
}

const QUOTED =
  /(?<![\p{L}\p{N}])(?:"[^"\n]*"|'[^'\n]*'|["“”„]([^"“”\n]*)["“”]|['‘’‚]((?:[^'‘’\n]|’(?=\p{L}))*)['‘’])/gu;

/** Curly quotes around a string become straight; an apostrophe inside it stays. */
export function straightenQuotes(code: string): string {
  return code.replace(QUOTED, (whole, double?: string, single?: string) => {
    const inner = double ?? single;
    return inner === undefined ? whole : JSON.stringify(inner);
  });
}

export function squeezeBlankLines(text: string): string {
  return text.replace(/\n(?:[ \t]*\n){2,}/g, '\n\n').trim();
}

// esbuild evaluates a module on its first require(), so a run without front matter does not pay for the library.
declare function require(name: './yaml-library'): typeof import('./yaml-library');

export type Fields = Map<string, unknown>;

export interface Page {
  /** By the key as it was written. Every value is text, or a list or map of text. */
  fields: Fields;
  /** Blank lines stand in for the front matter, so that lines keep their numbers. */
  body: string;
  /** By `fieldKey`: the number of the key's line, then those of the lines under it. */
  lines?: Map<string, number[]>;
}

/** Three hyphens, or the rule or long dash that Google Docs makes of them. */
const FENCE = /^(?:#+ )?(?:-{3,}|[—–][—–-]*|_{3,}|\*{3,}|\* \* \*)$/;
const FIELD = /^(?:#{2,} )?\*{0,2}(\p{L}[\p{L}\p{N}_ -]{0,40}?)\*{0,2} *[:：](?!\/\/)(?:\*\*)? *(.*)$/u;

export function fieldKey(key: string): string {
  return key.toLowerCase().replace(/[\s-]+/g, '_');
}

/** A field as people write it is not always YAML: "when: Bills: paid or not", "name: Order #5", "may:draft". */
function toYaml(line: string, next: string): string {
  const [, key, typed = ''] = FIELD.exec(line) ?? [];
  if (key === undefined) {
    const indented = line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length)).replace(/^( *)[*•] /, '$1- ');
    return /^ *- [“”„‘’‚]/.test(indented) ? straightenQuotes(indented) : indented;
  }
  const value = typed.replace(/(^| )# [^"'”’]{0,500}$/, '').trimEnd();
  if (/^[ \t]/.test(next) || /^([|>][+-]?)?$/.test(value)) return `${key}: ${value}`;
  const straight = straightenQuotes(value);
  const isYaml = /^(\[[^\]]*\]?|\{(?!\{|[^:{}]*\}).*|"([^"\\]|\\.)*"?|'([^']|'')*'?)$/.test(straight);
  return `${key}: ${isYaml ? straight : JSON.stringify(value)}`;
}

const isUnderKey = (line: string): boolean => /^(\s|[-*•] |$)/.test(line);

/** The key that each line belongs to. */
function keysOf(lines: string[]): string[] {
  let key = '';
  return lines.map((line) => {
    if (!isUnderKey(line)) key = fieldKey(FIELD.exec(line)?.[1] ?? key);
    return key;
  });
}

function lineNumbers(lines: string[], firstLine: number): Map<string, number[]> {
  const numbers = new Map<string, number[]>();
  for (const [index, key] of keysOf(lines).entries()) {
    if (!/^\s*(#(?!#)|$)/.test(lines[index] ?? '')) numbers.set(key, [...(numbers.get(key) ?? []), firstLine + index]);
  }
  return numbers;
}

/** Columns hold colons, quotes and `#`, and their order matters, so each line under `columns:` is taken as typed. */
function columnToYaml(line: string): string {
  const text = line.replace(/^\s*(?:[-*•] +)?/, '');
  return text === '' || /^\s*#/.test(line) ? '' : `- ${JSON.stringify(text)}`;
}

function parseFields(lines: string[], firstLine: number, path: string): Fields {
  const { load, FAILSAFE_SCHEMA, YAMLException } = require('./yaml-library');
  const following = (index: number): string => lines.slice(index + 1).find((line) => line !== '') ?? '';
  const keyOfLine = keysOf(lines);
  const isBlock = lines.some((line, index) => keyOfLine[index] === 'columns' && FIELD.exec(line)?.[2] === '');
  const isColumn = (line: string, index: number): boolean =>
    isBlock && keyOfLine[index] === 'columns' && isUnderKey(line);
  const yaml = lines
    .map((line, index) => (isColumn(line, index) ? columnToYaml(line) : toYaml(line, following(index))))
    .join('\n');
  try {
    const entries = Object.entries(load(yaml, { schema: FAILSAFE_SCHEMA, maxAliases: 0 }) as object);
    const keys = entries.map(([key]) => fieldKey(key));
    const repeated = keys.find((key, index) => keys.indexOf(key) !== index);
    if (repeated) throw new KnowledgeError(path, `The front matter gives "${repeated}" twice; keep one.`, firstLine);
    return new Map(entries);
  } catch (error) {
    if (!(error instanceof YAMLException)) throw error;
    const detail = `The front matter cannot be read (${error.reason}); write one "key: value" on each line.`;
    throw new KnowledgeError(path, detail, firstLine + Math.min(error.mark?.line ?? 0, lines.length - 1));
  }
}

/** Drops the owner's comments, and splits off the front matter if there is any. */
export function readPage(text: string, path: string): Page {
  const body = withoutComments(text);
  const lines = body.split('\n');
  const typed = lines.slice(0, 400).map((line) => asTyped(line).replace(/\\$/, '').trimEnd());
  // A Doc with several tabs is exported with each tab's name as a heading.
  const start = typed.findIndex((line) => line !== '' && !/^# \**Tab 1\**$/.test(line));
  if (!FENCE.test(typed[start]?.trim() ?? '')) return { fields: new Map(), body };

  const end = typed.findIndex((line, index) => index > start && FENCE.test(line.trim()));
  const inside = typed.slice(start + 1, end < 0 ? undefined : end);
  const first = inside.find((line) => line !== '' && !/^\s*#(?!#)/.test(line));
  const rest = '\n'.repeat(end + 1) + lines.slice(end + 1).join('\n');
  if (first === undefined && end >= 0) return { fields: new Map(), body: rest };
  if (!inside.some((line) => FIELD.test(line.trim()))) return { fields: new Map(), body };
  if (end < 0) throw new KnowledgeError(path, 'The front matter never ends; close it with a line of ---.', start + 1);
  const margin = /^\s*/.exec(first ?? '')?.[0] ?? '';
  const flush = inside.map((line) => (line.startsWith(margin) ? line.slice(margin.length) : line));
  return { fields: parseFields(flush, start + 2, path), body: rest, lines: lineNumbers(flush, start + 2) };
}

export function field(fields: Fields, key: string): unknown {
  return [...fields].find(([written]) => fieldKey(written) === key)?.[1];
}

/** Any value, on one line. */
export function formatValue(value: unknown): string {
  if (Array.isArray(value)) return value.map(formatValue).join(', ');
  if (typeof value !== 'object' || value === null) {
    return String(value ?? '')
      .replace(/\s+/g, ' ')
      .trim();
  }
  return Object.entries(value)
    .map(([key, inner]) => `${key}: ${formatValue(inner)}`)
    .join('; ');
}

export function textField(fields: Fields, key: string): string | undefined {
  return formatValue(field(fields, key)) || undefined;
}

/** A YAML list, or items with commas between them. */
export function listField(fields: Fields, key: string): string[] {
  const value = field(fields, key);
  const items: unknown[] = Array.isArray(value) ? value : formatValue(value).split(/[,;，、]/);
  return items.map((item) => formatValue(item).replace(/^["'“‘„](.*)["'”’“]$/, '$1')).filter((item) => item !== '');
}
