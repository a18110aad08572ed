// The `columns` and `path` of an agent.md: what an agent takes from each mail, and where it files attachments.

import { byteLength } from '../core/ledger';
import { type Column, MAIL_VALUES, type PathPiece } from '../core/ports/knowledge';
import { fold } from '../mail/text';
import { formatValue } from './front-matter';

const MOST_COLUMNS = 20;
const LONGEST_NAME = 40;
/** The profile is kept in one user property, beside its other fields. */
const MOST_BYTES = 3500;
const DEEPEST_PATH = 5;
const LONGEST_PATH = 200;
const EXAMPLE = '"- Amount: the total"';

interface Mistake {
  /** Which column, counted from 1. Zero stands for all of them. */
  item: number;
  message: string;
}

/** "Due date", "due_date" and "DUE-DATE" are one name. */
const keyOf = (name: string): string => fold(name).replace(/[\s_-]+/g, '');

const unquoted = (text: string): string => text.trim().replace(/^(?:["'“‘„]|\*\*)(.*?)(?:["'”’“]|\*\*)$/, '$1');

/** "Amount: the total", "Amount = the total", "Amount - the total", or the name alone. */
function toColumn(typed: string): Column {
  const [, name = typed, meaning = ''] =
    /^(.*?)[:：](.*)$/.exec(typed.replace(':**', '**:')) ?? /^(.*?)(?:=| [-–—] )(.*)$/.exec(typed) ?? [];
  return { name: unquoted(name), meaning: unquoted(meaning) };
}

/** On one line, commas part the columns, unless semicolons do. */
function itemsOf(value: unknown): string[] {
  if (Array.isArray(value)) return value.map(formatValue);
  if (typeof value === 'object' && value !== null)
    return Object.entries(value).map(([name, meaning]) => `${name}: ${formatValue(meaning)}`);
  const line = formatValue(value);
  return line.split(line.includes(';') ? ';' : /[,，、]/).filter((item) => item.trim() !== '');
}

function mistakeIn({ name }: Column, earlier: Column[]): string | undefined {
  if (!/[\p{L}\p{N}]/u.test(name)) return `This column has no name; write it as ${EXAMPLE}.`;
  if (name.length > LONGEST_NAME)
    return `A column's name has at most ${LONGEST_NAME} characters; put its meaning after a colon on the same line, as in ${EXAMPLE}.`;
  if (/[{}]/.test(name)) return `The column "${name}" has braces in its name; take them out.`;
  if (name === 'id') return 'Mailroom uses the name "id" itself; write "ID".';
  if (earlier.some((other) => keyOf(other.name) === keyOf(name)))
    return `There are two columns called "${name}"; rename one.`;
  return undefined;
}

function mistakeInAll(columns: Column[]): string | undefined {
  if (columns.length === 0) return `"columns" is empty; under it, start each line with a dash, as in ${EXAMPLE}.`;
  if (columns.length > MOST_COLUMNS) return `There are ${columns.length} columns; keep at most ${MOST_COLUMNS}.`;
  if (byteLength(JSON.stringify(columns)) > MOST_BYTES)
    return "The columns' meanings are too long; move the details into the instructions below.";
  return undefined;
}

export function readColumns(value: unknown): { columns?: Column[]; mistakes: Mistake[] } {
  if (value === undefined) return { mistakes: [] };
  const columns = itemsOf(value).map(toColumn);
  const messages = [
    mistakeInAll(columns),
    ...columns.map((column, index) => mistakeIn(column, columns.slice(0, index))),
  ];
  return { columns, mistakes: messages.flatMap((message, item) => (message ? [{ item, message }] : [])) };
}

/** `{year}`, or `{{ year }}` as in the instructions. */
const PLACEHOLDER = /(\{\{[^{}]*\}\}|\{[^{}]*\})/;

/** A column wins over a value of the mail that has the same name. Undefined when the name is neither. */
function toPiece(text: string, columns: Column[]): PathPiece | undefined {
  if (!/[{}]/.test(text)) return text;
  const key = PLACEHOLDER.test(text) ? keyOf(text.replace(/[{}]/g, '')) : undefined;
  const column = columns.find(({ name }) => keyOf(name) === key)?.name;
  const mail = MAIL_VALUES.find((name) => name === key);
  return column ? { column } : mail && { mail };
}

export function readPath(
  typed: string | undefined,
  columns: Column[] = [],
): { path?: PathPiece[][]; mistake?: string } {
  if (typed === undefined) return {};
  const folders = typed
    .split(/[/\\](?![^{}]*\})/)
    .map((name) => name.trim())
    .filter(Boolean);
  const texts = folders.map((name) => name.split(PLACEHOLDER).filter(Boolean));
  const wrong = texts.flat().find((text) => toPiece(text, columns) === undefined);
  if (wrong !== undefined) {
    const known = [...columns.map(({ name }) => name), ...MAIL_VALUES].map((name) => `{${name}}`).join(', ');
    return { mistake: `"path" has "${wrong}", which cannot be filled in; use any of ${known}.` };
  }
  if (folders.some((name) => /^(\.+|~|https?:|[a-z]:)$/i.test(name)))
    return { mistake: '"path" names folders inside the agent\'s own; write it as in "{sender}/{year}".' };
  if (folders.length > DEEPEST_PATH || typed.length > LONGEST_PATH)
    return { mistake: `"path" has at most ${DEEPEST_PATH} folders and ${LONGEST_PATH} characters; shorten it.` };
  return { path: texts.map((pieces) => pieces.flatMap((text) => toPiece(text, columns) ?? [])) };
}
