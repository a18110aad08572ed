import { sheetsIn } from '../../../core/files/content';
import { sheetAsWorkbook } from '../drive/convert';
import { type DriveFile, TYPES } from '../drive/drive';
import { ApiError, invalidArgument, NotModelled, notFound } from '../errors';
import { type CellValue, NEW_COLUMNS, type SheetCell, type SheetTab, shown, usedRows } from '../sheets';
import { type Call, type Route, shape } from './route';

const NEW_ROWS = 1000;
const LONGEST_CELL = 50_000;
const SCOPES = ['spreadsheets', 'drive', 'drive.file'];
const READ_SCOPES = [...SCOPES, 'spreadsheets.readonly', 'drive.readonly'];
const PROPERTIES = shape('sheetId title index hidden', { gridProperties: shape('rowCount columnCount') });

export const sheetRoutes: Route[] = [
  {
    endpoint: 'GET /v4/spreadsheets/*',
    scopes: READ_SCOPES,
    returns: shape('spreadsheetId', { sheets: { properties: PROPERTIES } }),
    answer: (call) => ({
      spreadsheetId: call.id,
      sheets: propertiesOfTabs(call).map((properties) => ({ properties })),
    }),
  },
  {
    endpoint: 'GET /v4/spreadsheets/*/values/*',
    scopes: READ_SCOPES,
    parameters: ['valueRenderOption', 'dateTimeRenderOption'],
    returns: shape('range majorDimension values'),
    answer: getValues,
  },
  { endpoint: 'POST /v4/spreadsheets/*:batchUpdate', scopes: SCOPES, body: ['requests'], answer: batchUpdate },
];

/** A spreadsheet in the trash can still be read and written; only Drive says where it is. */
function fileOf({ user, id }: Call, access: 'read' | 'write'): DriveFile {
  if (!user.sheets.quotas[access].take(1))
    throw new ApiError(429, 'rateLimitExceeded', `Quota exceeded for limit '${access} requests per minute per user'.`);
  const file = user.drive.stored.get(id);
  if (!file || file.deniedWith === 404) throw notFound();
  const wideScopes = (access === 'read' ? READ_SCOPES : SCOPES).filter((scope) => scope !== 'drive.file');
  if (file.deniedWith || !(file.createdByScript || user.grant.hasAny(wideScopes)))
    throw new ApiError(403, 'forbidden', 'The caller does not have permission');
  if (file.mimeType !== TYPES.sheet) throw invalidArgument('This operation is not supported for this document');
  return file;
}

const open = (call: Call, access: 'read' | 'write'): SheetTab[] => call.user.sheets.tabs(fileOf(call, access).id);

/** Of a spreadsheet that was imported, only the names of the tabs are modelled, and which are hidden. */
function propertiesOfTabs(call: Call): object[] {
  const { id, content } = fileOf(call, 'read');
  if (content.length > 0) {
    if (!/^sheets\/properties\((title|hidden|,)+\)$/.test(call.parameters.get('fields') ?? ''))
      throw new NotModelled('the grid of an imported spreadsheet');
    return sheetsIn(sheetAsWorkbook(content), 1).map(({ name, isHidden }) => ({
      title: name,
      hidden: isHidden || undefined,
    }));
  }
  return call.user.sheets.tabs(id).map(({ id: sheetId, title, columnCount, rows }, index) => ({
    sheetId,
    title,
    index,
    gridProperties: { rowCount: Math.max(NEW_ROWS, rows.length), columnCount },
  }));
}

function getValues(call: Call): object {
  const { secondId: range, parameters } = call;
  const title = /^'((?:[^']|'')+)'$/.exec(range)?.[1]?.replaceAll("''", "'");
  if (title === undefined) throw new NotModelled(`the range ${range}, which is not a whole tab in quotes`);
  const tab = open(call, 'read').find((each) => each.title === title);
  if (!tab) throw invalidArgument(`Unable to parse range: ${range}`);

  const render = (cell: SheetCell = {}): CellValue => {
    if (parameters.get('valueRenderOption') !== 'UNFORMATTED_VALUE') return String(shown(cell));
    return parameters.get('dateTimeRenderOption') === 'FORMATTED_STRING' ? shown(cell) : (cell.value ?? '');
  };
  const values = usedRows(tab).map((row) => row.map(render));
  return { range, majorDimension: 'ROWS', values: values.length > 0 ? values : undefined };
}

interface CellData {
  userEnteredValue?: { stringValue?: string; numberValue?: number; boolValue?: boolean; formulaValue?: string };
  userEnteredFormat?: { numberFormat?: { type: string } };
}

interface CellWrite {
  rows: { values?: CellData[] }[];
  fields?: string;
}

const VALUE_TYPES: Record<string, string> = {
  stringValue: 'string',
  numberValue: 'number',
  boolValue: 'boolean',
  formulaValue: 'string',
};

function toCell({ userEnteredValue = {}, userEnteredFormat }: CellData, fields: string): SheetCell {
  const [[kind, value] = [], ...others] = Object.entries(userEnteredValue);
  if (others.length > 0 || (kind && typeof value !== VALUE_TYPES[kind]))
    throw invalidArgument("Invalid value at 'user_entered_value'.");
  if (String(value).length > LONGEST_CELL)
    throw invalidArgument(`Your input contains more than the maximum of ${LONGEST_CELL} characters in a single cell.`);
  return {
    ...(/\*|userEnteredValue/.test(fields) && { value }),
    ...(kind === 'formulaValue' && { isFormula: true }),
    ...(/\*|userEnteredFormat/.test(fields) && userEnteredFormat?.numberFormat?.type === 'DATE' && { isDate: true }),
  };
}

function writeCells(tab: SheetTab, top: number, left: number, { rows, fields }: CellWrite): void {
  if (!fields)
    throw invalidArgument("At least one field must be listed in 'fields'. (Use '*' to indicate all fields.)");
  rows.forEach(({ values = [] }, down) => {
    if (left + values.length > tab.columnCount)
      throw invalidArgument(`Attempting to write beyond the last column of the grid: ${tab.columnCount}.`);
    const row = tab.rows[top + down] ?? [];
    for (const [across, data] of values.entries()) row[left + across] = toCell(data, fields);
    tab.rows[top + down] = row;
  });
}

interface Update {
  addSheet?: { properties: { sheetId?: number; title: string } };
  appendCells?: CellWrite & { sheetId: number };
  updateCells?: CellWrite & { start: { sheetId: number; rowIndex?: number; columnIndex?: number } };
  appendDimension?: { sheetId: number; dimension: string; length: number };
  deleteDimension?: { range: { sheetId: number; dimension: string; startIndex: number; endIndex: number } };
  updateSheetProperties?: { properties: { sheetId: number }; fields: string };
}

function apply(tabs: SheetTab[], update: Update): void {
  const { addSheet, appendCells, updateCells, appendDimension, deleteDimension, updateSheetProperties } = update;
  const tabOf = ({ sheetId = 0 }: { sheetId?: number }): SheetTab => {
    const tab = tabs.find(({ id }) => id === sheetId);
    if (!tab) throw invalidArgument(`No grid with id: ${sheetId}`);
    return tab;
  };
  if (Object.keys(update).length !== 1) throw invalidArgument('A request must be of exactly one kind.');

  if (addSheet) {
    const { sheetId: id = Math.max(...tabs.map((tab) => tab.id)) + 1, title } = addSheet.properties;
    if (tabs.some((tab) => tab.id === id || tab.title.toLowerCase() === title.toLowerCase()))
      throw invalidArgument(`A sheet with the name "${title}", or with its id, already exists.`);
    tabs.push({ id, title, columnCount: NEW_COLUMNS, rows: [] });
  } else if (appendCells) writeCells(tabOf(appendCells), usedRows(tabOf(appendCells)).length, 0, appendCells);
  else if (updateCells) {
    const { start } = updateCells;
    writeCells(tabOf(start), start.rowIndex ?? 0, start.columnIndex ?? 0, updateCells);
  } else if (appendDimension?.dimension === 'COLUMNS' && appendDimension.length > 0) {
    tabOf(appendDimension).columnCount += appendDimension.length;
  } else if (deleteDimension?.range.dimension === 'ROWS') {
    const { range } = deleteDimension;
    tabOf(range).rows.splice(range.startIndex, range.endIndex - range.startIndex);
  } else if (updateSheetProperties?.fields === 'gridProperties.frozenRowCount') tabOf(updateSheetProperties.properties);
  else throw new NotModelled(`the Sheets request ${JSON.stringify(update)}`);
}

/** All or nothing: the requests are tried on a copy first. */
function batchUpdate(call: Call): object {
  const tabs = open(call, 'write');
  const { requests = [] } = call.json() as { requests?: Update[] };
  if (requests.length === 0) throw invalidArgument('Must specify at least one request.');
  for (const target of [structuredClone(tabs), tabs]) for (const update of requests) apply(target, update);
  return { spreadsheetId: call.id, replies: requests.map(() => ({})) };
}
