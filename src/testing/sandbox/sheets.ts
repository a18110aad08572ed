/** The grid behind a spreadsheet in Drive, and what its owner can do to it. */
import { type Drive, type DriveFile, TYPES } from './drive/drive';
import { NotModelled } from './errors';
import { type Clock, DAY, MinuteQuota } from './limits';

export type CellValue = string | number | boolean;

export interface SheetCell {
  value?: CellValue;
  isFormula?: boolean;
  /** The number counts days from 30 December 1899. */
  isDate?: boolean;
}

export interface SheetTab {
  id: number;
  title: string;
  columnCount: number;
  rows: SheetCell[][];
}

export interface RowView {
  sheet: string;
  /** By the column's heading, as shown: dates are `YYYY-MM-DD`. */
  cells: Record<string, string>;
}

/** What the owner does in Sheets. */
export interface SheetActions {
  /** The live tabs of a spreadsheet in Drive. Change them as the owner would: sort, insert, edit or delete. */
  tabs(fileId: string): SheetTab[];
}

export const NEW_COLUMNS = 26;
const CALLS_PER_MINUTE = 60;
const DAY_ZERO = Date.UTC(1899, 11, 30);

const isEmpty = ({ value = '' }: SheetCell = {}): boolean => value === '';

export const shown = ({ value = '', isDate }: SheetCell = {}): CellValue =>
  isDate && typeof value === 'number' ? new Date(DAY_ZERO + value * DAY).toISOString().slice(0, 10) : value;

const withoutTrailing = <T>(list: T[], isBlank: (item: T) => boolean): T[] =>
  Array.from(list).slice(0, list.findLastIndex((item) => !isBlank(item)) + 1);

export const usedRows = ({ rows }: SheetTab): SheetCell[][] =>
  withoutTrailing(
    Array.from(rows, (row = []) => withoutTrailing(row, isEmpty)),
    (row) => row.length === 0,
  );

export class Sheets implements SheetActions {
  readonly quotas: Record<'read' | 'write', MinuteQuota>;
  private readonly grids = new WeakMap<DriveFile, SheetTab[]>();

  constructor(
    private readonly drive: Drive,
    clock: Clock,
  ) {
    this.quotas = { read: new MinuteQuota(clock, CALLS_PER_MINUTE), write: new MinuteQuota(clock, CALLS_PER_MINUTE) };
  }

  tabs(fileId: string): SheetTab[] {
    const file = this.drive.stored.get(fileId);
    if (file?.mimeType !== TYPES.sheet) throw new Error(`There is no spreadsheet ${fileId}.`);
    if (!this.grids.has(file) && file.content.length > 0) throw new NotModelled('the cells of an imported spreadsheet');
    const tabs = this.grids.get(file) ?? [{ id: 0, title: 'Sheet1', columnCount: NEW_COLUMNS, rows: [] }];
    this.grids.set(file, tabs);
    return tabs;
  }

  /** Every row below the headings, in the spreadsheets that the script has written to. */
  rows(): RowView[] {
    const files = [...this.drive.stored.values()].filter((file) => !this.drive.isTrashed(file));
    return files.flatMap((file) =>
      (this.grids.get(file) ?? []).flatMap((tab) => {
        const [headings = [], ...rows] = usedRows(tab).filter((row) => row.length > 0);
        return rows.map((row) => ({
          sheet: file.name,
          cells: Object.fromEntries(headings.map((heading, index) => [shown(heading), String(shown(row[index]))])),
        }));
      }),
    );
  }
}
