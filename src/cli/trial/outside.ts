// What a trial did beyond the mailbox: its rows, files, notices and tasks, none of which left the simulation.
import { groupBy } from '../../core/lists';
import type { Sandbox } from '../../testing/sandbox';
import { block, count, oneLine, paint } from '../terminal';

export interface OutsideResult {
  rows: { sheet: string; cells: Record<string, string> }[];
  files: { path: string; bytes: number }[];
  notices: { text: string }[];
  tasks: { title: string; due: string | null }[];
}

export function describeOutside(sandbox: Sandbox): OutsideResult {
  return {
    rows: sandbox.rows().map(({ sheet, cells }) => ({ sheet, cells })),
    files: sandbox.filed().map(({ path, bytes }) => ({ path, bytes })),
    notices: sandbox.notices().map(({ text }) => ({ text })),
    tasks: sandbox.tasks.all().map(({ title, due }) => ({ title, due })),
  };
}

export const KEY_COLUMN = 'Mailroom key';
export const LINK_COLUMN = 'Thread';
/** The key means nothing to a reader, and a link would lead to a thread that exists only in the simulation. */
const UNSHOWN_COLUMNS = [KEY_COLUMN, LINK_COLUMN];
const THREAD_LINK = /\s*https:\/\/mail\.google\.com\/\S*/g;

function rowLine({ cells }: OutsideResult['rows'][number]): string {
  const shown = Object.entries(cells).filter(([name, value]) => value !== '' && !UNSHOWN_COLUMNS.includes(name));
  return block(oneLine(shown.map(([name, value]) => `${name}: ${value}`).join(' · ')), '    ');
}

/** Each section's title and lines, for the printed report. */
export function outsideSections({ rows, files, notices, tasks }: OutsideResult): [title: string, lines: string[]][] {
  const sheets = [...groupBy(rows, ({ sheet }) => sheet)];
  return [
    ['Rows', sheets.flatMap(([sheet, own]) => [`  ${paint('bold', oneLine(sheet))}`, ...own.map(rowLine)])],
    ['Files', files.map(({ path, bytes }) => `  ${oneLine(path)}  ${paint('dim', count(bytes, 'byte'))}`)],
    ['Notices', notices.map(({ text }) => `${block(text.replace(THREAD_LINK, ''), '  ')}\n`)],
    ['Tasks', tasks.map(({ title, due }) => `  ${oneLine(title)}${due ? paint('dim', `  due ${due}`) : ''}`)],
  ];
}
