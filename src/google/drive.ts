import { attempt, failure, hasCode, MailroomError, type Result, success, unwrap } from '../core/errors';
import { unique, zip } from '../core/lists';
import type { Drive, DriveFile, HttpRequest, HttpResponse, NewFile } from '../core/ports/platform';
import { type GoogleApi, garbled, multipartUpload, parseJson, withQuery } from './api';
import { TextDecoder } from './text-codecs';

const FILES = 'https://www.googleapis.com/drive/v3/files';
const UPLOADS = 'https://www.googleapis.com/upload/drive/v3/files';
const FIELDS = 'id,name,mimeType,modifiedTime,version,size,trashed,shortcutDetails';

const NATIVE = 'application/vnd.google-apps.';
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

interface WirePage {
  files?: WireFile[];
  nextPageToken?: string;
  incompleteSearch?: boolean;
}

export function createDrive(api: GoogleApi): Drive {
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
    list: (folderIds) => followShortcuts(api, listFolders(api, folderIds)),
    read: (files) =>
      zip(files, api.read(files.map(download))).map(([file, answer]) => {
        if (!answer.ok) return readFailure(answer.error);
        return hasWrongSize(api, file, answer.value) ? failure(garbled()) : decode(answer.value);
      }),
    create,
    createFolder: (name, parentId) => createOne({ name, parentId, kind: 'folder' }),
    createFile: (name, text, parentId, kind) => createOne({ name, text, parentId, kind }),
    write: (file, text) => {
      api.write({
        method: 'patch',
        url: withQuery(`${UPLOADS}/${file.id}`, { uploadType: 'media', supportsAllDrives: true }),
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
    .readJson<WireFile>(ids.map((id) => get(`${FILES}/${id}`, { fields: FIELDS, supportsAllDrives: true })))
    .map((file) =>
      file.ok && file.value.trashed
        ? failure(new MailroomError('not-found', `"${file.value.name}" is in Drive's trash.`))
        : file,
    );
}

function listFolders(api: GoogleApi, ids: string[]): Result<WireFile[]>[] {
  const listings: Result<WireFile[]>[] = [];
  let open = ids.map((id, index) => ({ id, index, files: [] as WireFile[], pageToken: '' }));
  while (open.length > 0) {
    const pages = api.readJson<WirePage>(open.map(({ id, pageToken }) => pageRequest(id, pageToken)));
    open = open.flatMap((folder, position) => {
      const page = pages[position] as Result<WirePage>;
      if (!page.ok || page.value.incompleteSearch) {
        const partial = new MailroomError('unavailable', 'Drive listed only part of a folder; it will be asked again.');
        listings[folder.index] = page.ok ? failure(partial) : page;
        return [];
      }
      const files = [...folder.files, ...(page.value.files ?? [])];
      listings[folder.index] = success(files);
      return page.value.nextPageToken ? [{ ...folder, files, pageToken: page.value.nextPageToken }] : [];
    });
  }
  return listings;
}

function pageRequest(folderId: string, pageToken: string): HttpRequest {
  return get(FILES, {
    q: `'${folderId}' in parents and trashed = false`,
    fields: `nextPageToken,incompleteSearch,files(${FIELDS})`,
    pageSize: 1000,
    pageToken: pageToken || undefined,
    supportsAllDrives: true,
    includeItemsFromAllDrives: true,
  });
}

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
  const isText =
    /^text\/(?!rtf)|^application\/(json|(x-)?yaml)$/.test(file.mimeType) ||
    /\.(md|markdown|txt|csv|tsv|liquid)$/i.test(file.name);
  return {
    id: file.id,
    name,
    kind: NATIVE_KINDS[file.mimeType] ?? (isText && !file.mimeType.startsWith(NATIVE) ? 'text' : 'unsupported'),
    version: `${file.modifiedTime}/${file.version}`,
    size: file.size === undefined ? undefined : Number(file.size),
  };
}

function download({ id, kind }: DriveFile): HttpRequest {
  const mimeType = EXPORTS[kind];
  return mimeType
    ? get(`${FILES}/${id}/export`, { mimeType })
    : get(`${FILES}/${id}`, { alt: 'media', supportsAllDrives: true });
}

/** Half a file, or an error page, would be cached or written back as the file. An export has no size to compare with. */
function hasWrongSize(api: GoogleApi, { id, kind, size }: DriveFile, response: HttpResponse): boolean {
  if (kind !== 'text' || size === undefined || response.body.length === size) return false;
  const received = response.bytes().length;
  // The file may have been edited since it was listed.
  return received !== size && getFiles(api, [id]).some((now) => !now.ok || received !== Number(now.value.size));
}

/** Drive answers 403 for an export over 10 MB, though no permission would help. */
function readFailure(error: MailroomError): Result<string> {
  const tooLarge = /too large|exportSizeLimit/i.test(error.message);
  return failure(tooLarge ? new MailroomError('rejected', 'It is too large for Drive to export; split it.') : error);
}

function decode(response: HttpResponse): Result<string> {
  const { body } = response;
  const damaged = body.split('\uFFFD').length - 1;
  if (damaged === 0 && !body.includes('\0')) return success(body.replace(/^\uFEFF/, ''));
  const bytes = response.bytes();
  const mostlyUtf8 = body.replace(/[\p{ASCII}\uFFFD]/gu, '').length > 4 * damaged;
  const text = decodeUtf16(bytes) ?? (mostlyUtf8 ? body : decodeWindows1252(bytes));
  return text === undefined || text.includes('\0')
    ? failure(new MailroomError('rejected', 'It is not text in a known encoding; save it as UTF-8.'))
    : success(text.replace(/^\uFEFF/, ''));
}

/** Without a byte-order mark, the zero half of the first Latin letter gives the order away. */
function decodeUtf16(bytes: Uint8Array): string | undefined {
  const [first, second] = bytes;
  const littleEndian = (first === 0xff && second === 0xfe) || second === 0;
  if (!littleEndian && !((first === 0xfe && second === 0xff) || first === 0)) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  const unit = (_: unknown, index: number): string => String.fromCharCode(view.getUint16(2 * index, littleEndian));
  return Array.from({ length: bytes.length >> 1 }, unit).join('');
}

/** Western text has no long runs of accented letters; Shift JIS, GBK and Cyrillic read this way would be nonsense. */
function decodeWindows1252(bytes: Uint8Array): string | undefined {
  const text = new TextDecoder('windows-1252').decode(bytes);
  return /(?:(\P{ASCII})(?!\1)){6}/u.test(text) ? undefined : text;
}

function creation({ name, parentId, kind, text = '' }: NewFile): HttpRequest {
  const metadata = { name, mimeType: kind === 'text' ? 'text/plain' : NATIVE + kind, parents: parentId && [parentId] };
  const query = { supportsAllDrives: true, fields: 'id' };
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
