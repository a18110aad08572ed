/** Adding a row to an agent's own sheet, reading the rows back, and taking one away again. */

import { isDay } from '../../core/due-dates';
import { type AnyEffectType, defineEffect, type EffectServices, type ReadingServices } from '../../core/effect-type';
import { hash } from '../../core/fingerprint';
import { byteLength } from '../../core/ledger';
import type { Cell, RecordEffect, SheetContent } from '../../core/outside-effects';
import type { Intent } from '../../core/records';
import { localTime } from '../../core/time';
import { displayAddress } from '../../mail/addresses';
import { threadLink } from '../../mail/owner';
import { visibleLine } from '../../mail/plain-text';
import { clip } from '../../mail/text';
import { defineReversal, executionCache, inGroups } from '../shared';
import {
  appendRows,
  headingRowOf,
  isSameHeading,
  KEY_COLUMN,
  openSheet,
  type Row,
  readSheet,
  rowWithKey,
  type Sheet,
  type SheetRef,
  searchedSheetOf,
  sheetOf,
  storedValueOf,
  updateSheet,
  type Value,
} from './sheet';

interface NewRow {
  key: string;
  row: Row;
}

/** Where the row went. Without `sheet`, it was there already. */
interface RowReceipt {
  sheet?: SheetRef;
}

// The row

/** A row waits in the outbox, which takes 8 KB for one write. */
const ROW_BYTES = 7000;
const LONGEST_TEXT = 2000;
const SHORTEST_TEXT = 16;
const OUR_COLUMNS = ['Received', 'From', 'Thread'];

/** Sheets keeps this as text, but a program that opens an export of it would run it. `+49 30 1234` is left alone. */
const FORMULA = /^(=|[+@-].*(\w\(|[|!]\S))/;

function safeCell(cell: Cell, longest: number): Cell {
  if (typeof cell === 'number') return Number.isFinite(cell) ? cell : '';
  if (typeof cell === 'object' && isDay(cell.date)) return { date: cell.date };
  const text = visibleLine(typeof cell === 'object' ? cell.date : cell);
  return clip(FORMULA.test(text) ? `'${text}` : text, longest);
}

function prepareRow({ threadId, original, cells, key: given }: RecordEffect, services: EffectServices): NewRow {
  // The prefix keeps a key such as an invoice number from being found in the column for invoice numbers.
  const key = `id:${given ?? original.id}`;
  const isTaken = (name: string): boolean => cells.some(([column]) => isSameHeading(column, name));
  const [received = '', from = '', thread = ''] = OUR_COLUMNS.map((name) =>
    isTaken(name) ? `Mailroom ${name}` : name,
  );
  const rowOf = (longest: number): Row => [
    ...cells.map(([column, cell]): Row[number] => [column.trim(), safeCell(cell, longest)]),
    [received, { date: localTime(original.date, services.timeZone()).date }],
    [from, safeCell(displayAddress(original.from), longest)],
    [thread, threadLink(services.mail.owner().email, threadId)],
    [KEY_COLUMN, key],
  ];
  let longest = LONGEST_TEXT;
  while (longest > SHORTEST_TEXT && byteLength(JSON.stringify(rowOf(longest))) > ROW_BYTES) longest >>= 1;
  return { key, row: rowOf(longest) };
}

// Writing it once

const refOf = ({ fileId, tabId }: Sheet): SheetRef => ({ fileId, tabId });

function addRows(intents: Intent<NewRow>[], agent: string, services: EffectServices): RowReceipt[] {
  const sheet = openSheet(agent, services);
  const fresh = intents.filter(
    ({ key }, index) => rowWithKey(sheet, key) < 0 && intents.findIndex((each) => each.key === key) === index,
  );
  const rows = fresh.map(({ row }) => row);
  appendRows(sheet, rows, services);
  return intents.map((intent) => (fresh.includes(intent) ? { sheet: refOf(sheet) } : {}));
}

/** All doubts are settled before an execution's first write, so one reading of each sheet serves them all. */
const sheetsAtStart = executionCache<Sheet | undefined>();

function findRow({ agent, key }: Intent<NewRow>, services: EffectServices): RowReceipt | undefined {
  const sheets = sheetsAtStart(services);
  if (!sheets.has(agent)) sheets.set(agent, readSheet(sheetOf(agent, services), services));
  const sheet = sheets.get(agent);
  return sheet && rowWithKey(sheet, key) >= 0 ? { sheet: refOf(sheet) } : undefined;
}

// Reading back

function contentOf(agent: string, services: ReadingServices): SheetContent | undefined {
  const sheet = readSheet(searchedSheetOf(agent, services), services, { dateTimeRenderOption: 'FORMATTED_STRING' });
  if (!sheet) return undefined;
  const [headings = [], ...rows] = sheet.rows.slice(Math.max(0, headingRowOf(sheet, OUR_COLUMNS)));
  const width = rows.reduce((widest, { length }) => Math.max(widest, length), headings.length);
  const columns = Array.from({ length: width }, (_, index) => {
    const heading = headings[index] ?? '';
    const isUsable = heading !== '' && headings.indexOf(heading) === index;
    return isUsable ? String(heading) : `${heading || 'Column'} ${index + 1}`;
  });
  const entriesOf = (row: Value[]): [string, Value][] =>
    row.flatMap((value, index) => (value === '' ? [] : [[columns[index] ?? '', value]]));
  return {
    url: `https://docs.google.com/spreadsheets/d/${sheet.fileId}/edit#gid=${sheet.tabId}`,
    columns,
    rows: rows.map(entriesOf).flatMap((entries) => (entries.length > 0 ? [Object.fromEntries(entries)] : [])),
  };
}

// Undo

interface AddedRow extends SheetRef {
  key: string;
  mark: string;
}

/** The same while no value is changed or added, in whatever order the columns stand. */
const markOf = (values: Value[]): string => hash(JSON.stringify(values.filter((value) => value !== '').sort()));

function removeRows(added: AddedRow[], services: EffectServices): boolean[] {
  const sheet = readSheet(added[0], services);
  if (!sheet) return added.map(() => true);
  const positions = added.map(({ key }) => rowWithKey(sheet, key));
  const isUntouched = (position: number, index: number): boolean =>
    position < 0 || markOf(sheet.rows[position] ?? []) === added[index]?.mark;
  // From the bottom up, so that deleting one row does not move the next.
  const deletions = [...new Set(positions.filter(isUntouched))]
    .filter((position) => position >= 0)
    .sort((a, b) => b - a)
    .map((startIndex) => ({
      deleteDimension: { range: { sheetId: sheet.tabId, dimension: 'ROWS', startIndex, endIndex: startIndex + 1 } },
    }));
  updateSheet(sheet, deletions, services);
  return positions.map(isUntouched);
}

const removal = defineReversal<AddedRow>(
  'record',
  { reverted: 'removed its row', kept: 'kept its row, which you have changed' },
  (added, services) =>
    inGroups(
      added,
      ({ fileId, tabId }) => `${fileId} ${tabId}`,
      (group) => removeRows(group, services),
    ),
);

const record = defineEffect<RecordEffect, NewRow, RowReceipt>({
  kind: 'record',
  needs: {
    hosts: ['sheets.googleapis.com'],
    links: ['docs.google.com'],
    services: [{ userSymbol: 'Sheets', serviceId: 'sheets', version: 'v4' }],
  },
  delivery: 'look-before-retry',
  describe: () => 'would add a row',
  prepare: prepareRow,
  write: (intents, services) =>
    inGroups(
      intents,
      ({ agent }) => agent,
      (group, agent) => addRows(group, agent, services),
    ),
  find: findRow,
  afterWrite: (_intent, { sheet }) => sheet && { summary: 'added a row', counters: ['record'] },
  undo: ({ sheet }, { threadId, key, row }) => {
    const mark = markOf(row.map(([, cell]) => storedValueOf(cell)));
    return sheet ? [removal.effect(threadId, { ...sheet, key, mark })] : [];
  },
  readBack: contentOf,
});

export const recordEffects: AnyEffectType[] = [record, removal.type];
