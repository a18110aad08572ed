/**
 * An agent's own Google Sheet. The owner may rearrange it at any time, so nothing is remembered by position: the sheet
 * is read before each write, columns are found by their headings, and rows by their keys.
 */
import type { EffectServices, ReadingServices } from '../../core/effect-type';
import { hash } from '../../core/fingerprint';
import type { Cell } from '../../core/outside-effects';
import type { Slot } from '../../core/ports/platform';
import { DAY } from '../../core/time';
import type { Query } from '../../google/api';
import { SHEETS } from '../../google/drive';
import { createTagged, fileUrl, findTagged, getJson, sendJson, type Tag, unlessGone } from '../shared';

export const KEY_COLUMN = 'Mailroom key';

export type Row = [column: string, value: Cell][];
export type Value = string | number | boolean;

/** Both ids survive moving and renaming. */
export interface SheetRef {
  fileId: string;
  /** Until the spreadsheet has been read, its first tab is meant. */
  tabId?: number;
}

export interface Sheet extends Required<SheetRef> {
  columnCount: number;
  /** Every row down to the last that has something in it, the headings included. */
  rows: Value[][];
}

interface Tab {
  sheetId?: number;
  title: string;
  gridProperties?: { columnCount?: number };
}

// Finding it

const slotOf = (agent: string, { slot }: ReadingServices): Slot<SheetRef | undefined> => slot(`sheet:${agent}`);

const tagOf = (agent: string): Tag => ['mailroomSheet', hash(agent)];

/** Undefined once the owner has deleted the spreadsheet. Sheets would go on writing to one in the trash. */
function tabsOf(fileId: string, services: ReadingServices): Tab[] | undefined {
  return unlessGone(() => {
    if (getJson<{ trashed?: boolean }>(services, fileUrl('trashed', fileId)).trashed) return;
    const fields = 'sheets/properties(sheetId,title,gridProperties/columnCount)';
    const { sheets } = getJson<{ sheets: { properties: Tab }[] }>(services, `${SHEETS}/${fileId}`, { fields });
    return sheets.map(({ properties }) => properties);
  });
}

function readTab(ref: SheetRef, tabs: Tab[], services: ReadingServices, query: Query = {}): Sheet | undefined {
  const tab = tabs.find(({ sheetId = 0 }) => sheetId === (ref.tabId ?? sheetId));
  if (!tab) return undefined;
  const range = encodeURIComponent(`'${tab.title.replace(/'/g, "''")}'`);
  const { values = [] } = getJson<{ values?: Value[][] }>(services, `${SHEETS}/${ref.fileId}/values/${range}`, {
    valueRenderOption: 'UNFORMATTED_VALUE',
    ...query,
  });
  return { ...ref, tabId: tab.sheetId ?? 0, columnCount: tab.gridProperties?.columnCount ?? 0, rows: values };
}

export function readSheet(ref: SheetRef | undefined, services: ReadingServices, query?: Query): Sheet | undefined {
  const tabs = ref && tabsOf(ref.fileId, services);
  return tabs && readTab(ref, tabs, services, query);
}

export const sheetOf = (agent: string, services: ReadingServices): SheetRef | undefined =>
  slotOf(agent, services).get();

/** The same, but found by its tag if Mailroom's stored data has been lost. */
export function searchedSheetOf(agent: string, services: ReadingServices): SheetRef | undefined {
  const known = sheetOf(agent, services);
  const [found] = known ? [] : findTagged(services, [tagOf(agent)]).flat();
  return found ? { fileId: found.id } : known;
}

export function updateSheet({ fileId }: SheetRef, requests: object[], services: ReadingServices): void {
  if (requests.length > 0) sendJson(services, 'post', `${SHEETS}/${fileId}:batchUpdate`, { requests });
}

/** The search finds a spreadsheet that a dead execution made, or that outlived Mailroom's stored data. */
function findOrCreate(agent: string, lostId: string | undefined, services: EffectServices): string {
  const [found = []] = findTagged(services, [tagOf(agent)]);
  const { name = agent } = services.engine.registry.agents.find(({ id }) => id === agent) ?? {};
  return (
    found.find(({ id }) => id !== lostId)?.id ??
    createTagged(services, tagOf(agent), { kind: 'spreadsheet', name: `Mailroom: ${name}` })
  );
}

/** The agent's sheet. If the owner has deleted the spreadsheet, or our tab in it, a new one takes its place. */
export function openSheet(agent: string, services: EffectServices): Sheet {
  const slot = slotOf(agent, services);
  let ref = slot.get();
  let tabs = ref && tabsOf(ref.fileId, services);
  if (!ref || !tabs) {
    ref = { fileId: findOrCreate(agent, ref?.fileId, services) };
    slot.set(ref);
    tabs = tabsOf(ref.fileId, services) ?? [];
  }
  const sheet = readTab(ref, tabs, services);
  if (sheet && ref.tabId === undefined) slot.set({ ...ref, tabId: sheet.tabId });
  if (sheet) return sheet;

  // The id is stored first, so that a tab whose answer was lost is found again.
  const tabId = Math.floor(services.now / 1000) % 1e9;
  slot.set({ ...ref, tabId });
  updateSheet(ref, [{ addSheet: { properties: { sheetId: tabId, title: `Mailroom ${tabId}` } } }], services);
  return { ...ref, tabId, columnCount: 0, rows: [] };
}

// What is in it

const plainHeading = (heading: Value): string => String(heading).trim().replace(/\s+/g, ' ').toLowerCase();

export const isSameHeading = (a: Value, b: Value): boolean => plainHeading(a) === plainHeading(b);

/** The owner may have put a title or totals above the headings, or deleted some of them. -1 if there are none. */
export function headingRowOf({ rows }: Sheet, columns: string[]): number {
  const withKey = rows.findIndex((row) => row.some((cell) => isSameHeading(cell, KEY_COLUMN)));
  const isKnown = (cell: Value): boolean => columns.some((column) => isSameHeading(cell, column));
  return withKey >= 0 ? withKey : rows.findIndex((row) => row.filter(isKnown).length > 1);
}

/** Looks in every column, so that a key is still found after its heading was changed. */
export const rowWithKey = ({ rows }: Sheet, key: string): number => rows.findIndex((row) => row.includes(key));

// Writing

/** Sheets counts days from here. */
const DAY_ZERO = Date.UTC(1899, 11, 30);

export const storedValueOf = (cell: Cell): Value =>
  typeof cell === 'object' ? (Date.parse(cell.date) - DAY_ZERO) / DAY : cell;

/** Each cell is given its type, so Sheets never reads text as a formula, a number or a date. */
function cellData(cell: Cell | undefined = ''): object {
  if (cell === '') return {};
  if (typeof cell === 'string') return { userEnteredValue: { stringValue: cell } };
  const asDate = typeof cell === 'object' && {
    userEnteredFormat: { numberFormat: { type: 'DATE', pattern: 'yyyy-mm-dd' } },
  };
  return { userEnteredValue: { numberValue: storedValueOf(cell) }, ...asDate };
}

/** One request, which Sheets applies whole or not at all. Missing columns go to the right of everything else. */
export function appendRows(sheet: Sheet, rows: Row[], services: EffectServices): void {
  if (rows.length === 0) return;
  const { tabId: sheetId, columnCount } = sheet;
  const columns = rows.flatMap((row) => row.map(([column]) => column));
  const rowIndex = headingRowOf(sheet, columns);
  const width = rowIndex < 0 ? 0 : sheet.rows.reduce((widest, { length }) => Math.max(widest, length), 0);
  const headings = Array.from({ length: width }, (_, index) => sheet.rows[rowIndex]?.[index] ?? '');
  for (const column of columns) if (!headings.some((each) => isSameHeading(each, column))) headings.push(column);

  const added = { values: headings.slice(width).map((heading) => cellData(String(heading))) };
  const cellsOf = (row: Row): object => {
    const cells: (Cell | undefined)[] = headings.map(() => undefined);
    for (const [column, value] of row) cells[headings.findIndex((each) => isSameHeading(each, column))] = value;
    return { values: cells.map(cellData) };
  };
  const requests = [
    headings.length > columnCount && {
      appendDimension: { sheetId, dimension: 'COLUMNS', length: headings.length - columnCount },
    },
    sheet.rows.length === 0 && {
      updateSheetProperties: {
        properties: { sheetId, gridProperties: { frozenRowCount: 1 } },
        fields: 'gridProperties.frozenRowCount',
      },
    },
    rowIndex >= 0 &&
      headings.length > width && {
        updateCells: { start: { sheetId, rowIndex, columnIndex: width }, rows: [added], fields: 'userEnteredValue' },
      },
    {
      appendCells: {
        sheetId,
        rows: [...(rowIndex < 0 ? [added] : []), ...rows.map(cellsOf)],
        fields: 'userEnteredValue,userEnteredFormat.numberFormat',
      },
    },
  ];
  updateSheet(
    sheet,
    requests.filter((request) => request !== false),
    services,
  );
}
