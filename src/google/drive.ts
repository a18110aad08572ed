import { attempt, failure, hasCode, MailroomError, type Result, success, unwrap } from '../core/errors';
import { sheetsIn } from '../core/files/content';
import { type DocumentReader, MAX_DOCUMENT_READ } from '../core/files/drive-files';
import { chunkedBySize } from '../core/files/limits';
import { type DecodeAs, decodeText } from '../core/files/text';
import { sheetsAsText } from '../core/files/workbook';
import { unique, without, zip } from '../core/lists';
import type { Drive, DriveFile, HttpRequest, HttpResponse, NewFile } from '../core/ports/platform';
import { type GoogleApi, garbled, multipartUpload, parseJson, withQuery } from './api';
import { ALL_DRIVES, UPLOADS } from './drive-upload';

export const FILES = 'https://www.googleapis.com/drive/v3/files';
export const SHEETS = 'https://sheets.googleapis.com/v4/spreadsheets';
const TOO_LARGE = 'It is too large for Drive to export; split it.';
const FIELDS = 'id,name,mimeType,modifiedTime,version,size,trashed,shortcutDetails';

export const XLSX = 'application/vnd.openxmlformats-officedocument.spreadsheetml.sheet';
export const NATIVE = 'application/vnd.google-apps.';
const NATIVE_KINDS: Record<string, DriveFile['kind']> = {
  [`${NATIVE}folder`]: 'folder',
  [`${NATIVE}document`]: 'document',
  [`${NATIVE}spreadsheet`]: 'sheet',
  [`${NATIVE}presentation`]: 'slides',
  // A shortcut that is still one after following it leads nowhere.
  [`${NATIVE}shortcut`]: 'broken-shortcut',
};
const EXPORTS: Partial<Record<DriveFile['kind'], string>> = {
  document: 'text/markdown',
  sheet: 'text/csv',
  slides: 'text/plain',
};

const BINARY_NAME = /\.(pdf|(doc|xls|ppt)[xm]?|od[tsp]|rtf|ics|png|jpe?g|gif|webp|bmp)$/i;
const BINARY_TYPE =
  /pdf|rtf|calendar|msword|ms-(excel|powerpoint)|(office|open)document|^image\/(png|jpeg|gif|webp|bmp)/;
const BINARY_FILES_AT_ONCE = 8;

interface WireFile {
  id: string;
  name: string;
  mimeType: string;
  modifiedTime?: string;
  version?: string;
  size?: string;
  trashed?: boolean;
  shortcutDetails?: { targetId: string };
}

interface OpenSearch<File> {
  q: string;
  index: number;
  files: File[];
  pageToken?: string;
}

interface WirePage<File> {
  files?: File[];
  nextPageToken?: string;
  incompleteSearch?: boolean;
}

/** Without `readDocuments`, every file is taken for text. */
export function createDrive(api: GoogleApi, readDocuments?: DocumentReader, decodeAs?: DecodeAs): Drive {
  const create: Drive['create'] = (files) =>
    api
      .sendOnce(files.map(creation))
      .map((answer) => attempt(() => unwrap(parseJson<WireFile>(unwrap(answer).body)).id));
  const createOne = (file: NewFile): string => unwrap(create([file])[0] as Result<string>);

  return {
    describe: (ids) =>
      followShortcuts(
        api,
        getFiles(api, ids).map((file) => (file.ok ? success([file.value]) : file)),
      ).map((files) => (files.ok ? success(files.value[0] as DriveFile) : files)),
    list: (folderIds) => followShortcuts(api, searchFiles(api, folderIds.map(insideOf), FIELDS)),
    read: (files) => {
      if (!readDocuments) return readTexts(api, files, decodeAs);
      const binary = files.filter(({ kind }) => kind === 'binary');
      const others = without(files, binary);
      const groups = chunkedBySize(binary, BINARY_FILES_AT_ONCE, ({ size = 0 }) => size);
      const texts = new Map([
        ...zip(others, readTexts(api, others, decodeAs)),
        ...groups.flatMap((group) => zip(group, readBinary(api, group, readDocuments))),
      ]);
      return files.map((file) => texts.get(file) as Result<string>);
    },
    create,
    createFolder: (name, parentId) => createOne({ name, parentId, kind: 'folder' }),
    createFile: (name, text, parentId, kind) => createOne({ name, text, parentId, kind }),
    write: (file, text) => {
      api.write({
        method: 'patch',
        url: withQuery(`${UPLOADS}/${file.id}`, { uploadType: 'media', ...ALL_DRIVES }),
        contentType: 'text/plain; charset=UTF-8',
        body: text,
      });
    },
  };
}

function get(url: string, query: Parameters<typeof withQuery>[1]): HttpRequest {
  return { method: 'get', url: withQuery(url, query) };
}

function getFiles(api: GoogleApi, ids: string[]): Result<WireFile>[] {
  if (ids.length === 0) return [];
  return api
    .readJson<WireFile>(ids.map((id) => get(`${FILES}/${id}`, { fields: FIELDS, ...ALL_DRIVES })))
    .map((file) =>
      file.ok && file.value.trashed
        ? failure(new MailroomError('not-found', `"${file.value.name}" is in Drive's trash.`))
        : file,
    );
}

/** Every match of each search. A page may be short, or even empty, without being the last. */
export function searchFiles<File = { id: string }>(
  api: Pick<GoogleApi, 'readJson'>,
  searches: string[],
  fields = 'id',
  orderBy?: string,
): Result<File[]>[] {
  const request = (q: string, pageToken: string | undefined): HttpRequest =>
    get(FILES, {
      q,
      fields: `nextPageToken,incompleteSearch,files(${fields})`,
      orderBy,
      pageSize: 1000,
      pageToken,
      ...ALL_DRIVES,
      includeItemsFromAllDrives: true,
    });
  const listings: Result<File[]>[] = [];
  let open = searches.map((q, index): OpenSearch<File> => ({ q, index, files: [] }));
  while (open.length > 0) {
    const pages = api.readJson<WirePage<File>>(open.map(({ q, pageToken }) => request(q, pageToken)));
    open = open.flatMap((search, position) => {
      const page = pages[position] as Result<WirePage<File>>;
      if (!page.ok || page.value.incompleteSearch) {
        const partial = new MailroomError('unavailable', 'Drive listed only part of a folder; it will be asked again.');
        listings[search.index] = page.ok ? failure(partial) : page;
        return [];
      }
      const files = [...search.files, ...(page.value.files ?? [])];
      listings[search.index] = success(files);
      return page.value.nextPageToken ? [{ ...search, files, pageToken: page.value.nextPageToken }] : [];
    });
  }
  return listings;
}

const insideOf = (folderId: string): string => `'${folderId}' in parents and trashed = false`;

/** An outage fails the whole group, so that a target that is unreachable for now is not taken for deleted. */
function followShortcuts(api: GoogleApi, groups: Result<WireFile[]>[]): Result<DriveFile[]>[] {
  const all = groups.flatMap((group) => (group.ok ? group.value : []));
  const ids = unique(all.flatMap((file) => file.shortcutDetails?.targetId ?? []));
  const targets = new Map(getFiles(api, ids).map((target, index) => [ids[index], target]));
  return groups.map((group) => {
    if (!group.ok) return group;
    const files: DriveFile[] = [];
    for (const file of group.value) {
      const target = targets.get(file.shortcutDetails?.targetId);
      if (target && !target.ok && !hasCode(target.error, 'not-found', 'permission')) return target;
      files.push(toDriveFile(target?.ok ? target.value : file, file.name));
    }
    return success(files);
  });
}

function toDriveFile(file: WireFile, name: string): DriveFile {
  // Uploads get their type from the browser, which calls Markdown "octet-stream" and CSV "ms-excel".
  const isText = /^text\/(?!rtf)|^application\/(json|(x-)?yaml)$/.test(file.mimeType);
  const isNamedAsText = /\.(md|markdown|txt|csv|tsv|liquid)$/i.test(file.name);
  const isBinary = !isNamedAsText && (BINARY_NAME.test(file.name) || BINARY_TYPE.test(file.mimeType));
  const uploadKind = isBinary ? 'binary' : isNamedAsText || isText ? 'text' : 'unsupported';
  return {
    id: file.id,
    name,
    kind: NATIVE_KINDS[file.mimeType] ?? (file.mimeType.startsWith(NATIVE) ? 'unsupported' : uploadKind),
    version: `${file.modifiedTime}/${file.version}`,
    size: file.size === undefined ? undefined : Number(file.size),
  };
}

function download({ id, kind }: DriveFile): HttpRequest {
  const mimeType = EXPORTS[kind];
  return mimeType ? get(`${FILES}/${id}/export`, { mimeType }) : get(`${FILES}/${id}`, { alt: 'media', ...ALL_DRIVES });
}

/** Half a file, or an error page, would be cached or written back as the file. An export has no size to compare with. */
function hasWrongSize(api: GoogleApi, { id, kind, size }: DriveFile, response: HttpResponse): boolean {
  if (kind in EXPORTS || size === undefined || (kind === 'text' && response.body.length === size)) return false;
  const received = response.bytes().length;
  // The file may have been edited since it was listed.
  return received !== size && getFiles(api, [id]).some((now) => !now.ok || received !== Number(now.value.size));
}

/** Drive answers 403 for an export over 10 MB, though no permission would help. */
function readFailure(error: MailroomError): MailroomError {
  const tooLarge = /too large|exportSizeLimit/i.test(error.message);
  return tooLarge ? new MailroomError('rejected', TOO_LARGE) : error;
}

function decode(response: HttpResponse, decodeAs?: DecodeAs): Result<string> {
  const text = /[\uFFFD\0]/.test(response.body)
    ? decodeText(response.bytes(), decodeAs)
    : response.body.replace(/^\uFEFF/, '');
  return text === undefined
    ? failure(new MailroomError('rejected', 'It is not text in a known encoding; save it as UTF-8.'))
    : success(text);
}

function checked(api: GoogleApi, file: DriveFile, answer: Result<HttpResponse>): HttpResponse {
  if (!answer.ok) throw readFailure(answer.error);
  if (hasWrongSize(api, file, answer.value)) throw garbled();
  return answer.value;
}

/** For a Sheet that is too large for the Excel export. If Sheets will not say, the tab counts as hidden. */
function isFirstTabShown(api: GoogleApi, id: string): boolean {
  const [tabs] = api.readJson<{ sheets?: { properties: { hidden?: boolean } }[] }>([
    get(`${SHEETS}/${id}`, { fields: 'sheets/properties(title,hidden)' }),
  ]);
  if (tabs?.ok === false && hasCode(tabs.error, 'unavailable', 'quota')) throw tabs.error;
  const first = tabs?.ok ? tabs.value.sheets?.[0] : undefined;
  return first !== undefined && !first.properties.hidden;
}

/**
 * CSV has the first tab just as it is shown, and only the Excel export has the others and says which are hidden. Those
 * are left out, as are comments.
 */
function withOtherTabs(api: GoogleApi, id: string, csv: string, workbook: Result<HttpResponse>): string {
  const bytes = workbook.ok || workbook.error.code !== 'rejected' ? unwrap(workbook).bytes() : undefined;
  const read = attempt(() => (bytes ? sheetsIn(bytes, MAX_DOCUMENT_READ) : []));
  if (!read.ok && read.error.code !== 'rejected') throw garbled();
  const [first, ...others] = read.ok ? read.value : [];
  if (!first && !isFirstTabShown(api, id)) throw new MailroomError('rejected', TOO_LARGE);
  const shown = others.filter((tab) => !tab.isHidden && tab.csv);
  if (!first || (shown.length === 0 && !first.isHidden)) return csv;
  return sheetsAsText(
    [{ ...first, csv }, ...shown].map((tab) => ({ ...tab, notes: [] })),
    true,
  );
}

function readTexts(api: GoogleApi, files: DriveFile[], decodeAs?: DecodeAs): Result<string>[] {
  const sheets = files.filter(({ kind }) => kind === 'sheet');
  const answers = api.read([
    ...files.map(download),
    ...sheets.map(({ id }) => get(`${FILES}/${id}/export`, { mimeType: XLSX })),
  ]);
  const workbooks = new Map(zip(sheets, answers.slice(files.length)));
  return zip(files, answers).map(([file, answer]) =>
    attempt(() => {
      const text = unwrap(decode(checked(api, file, answer), decodeAs));
      const workbook = workbooks.get(file);
      return workbook ? withOtherTabs(api, file.id, text, workbook) : text;
    }),
  );
}

function readBinary(api: GoogleApi, files: DriveFile[], readDocuments: DocumentReader): Result<string>[] {
  const downloads = zip(files, api.read(files.map(download))).map(([file, answer]) =>
    attempt(() => ({ key: `${file.id}.${file.version}`, name: file.name, bytes: checked(api, file, answer).bytes() })),
  );
  const texts = readDocuments(downloads.flatMap((each) => (each.ok ? [each.value] : [])));
  return downloads.map((each) => (each.ok ? (texts.shift() as Result<string>) : each));
}

function creation({ name, parentId, kind, text = '' }: NewFile): HttpRequest {
  const metadata = { name, mimeType: kind === 'text' ? 'text/plain' : NATIVE + kind, parents: parentId && [parentId] };
  const query = { ...ALL_DRIVES, fields: 'id' };
  if (kind === 'folder') {
    return {
      method: 'post',
      url: withQuery(FILES, query),
      contentType: 'application/json',
      body: JSON.stringify(metadata),
    };
  }
  const url = withQuery(UPLOADS, { uploadType: 'multipart', ...query });
  return { method: 'post', url, ...multipartUpload(metadata, 'text/plain; charset=UTF-8', text) };
}
