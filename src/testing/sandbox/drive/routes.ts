import { createHash } from 'node:crypto';
import { ApiError, NotModelled } from '../errors';
import { bodyOf, parseMime } from '../mime';
import { type Call, Media, type Route, shape } from '../rest/route';
import { firstTabOf, imported, sheetAsWorkbook, XLSX } from './convert';
import { type Drive, type DriveFile, linkTo, NATIVE, parseDriveQuery, ROOT, TYPES } from './drive';

const READ_ALL = ['drive', 'drive.readonly'];
const WRITE = ['drive', 'drive.file'];
const FILE = shape(
  'kind id name mimeType parents trashed createdTime modifiedTime version size md5Checksum webViewLink',
  {
    shortcutDetails: shape('targetId targetMimeType targetResourceKey'),
    resourceKey: true,
    appProperties: { '*': true },
  },
);
const USUAL_FIELDS = 'kind,id,name,mimeType';
const LARGEST_EXPORT = 10 * 1024 * 1024;
const LARGEST_MULTIPART = 5 * 1024 * 1024;
const LONGEST_PROPERTY = 124;
/** Drive gives a size for a Doc, a Sheet or Slides too, which is not that of any export. */
const NATIVE_SIZE = '1024';
const EXPORT_TYPES: Record<string, string[]> = {
  [TYPES.doc]: ['text/markdown', 'text/plain'],
  [TYPES.sheet]: ['text/csv', XLSX],
  [TYPES.slides]: ['text/plain'],
};
const ORDERS: Record<string, (a: DriveFile, b: DriveFile) => number> = {
  folder: (a, b) => Number(b.mimeType === TYPES.folder) - Number(a.mimeType === TYPES.folder),
  name: (a, b) => a.name.localeCompare(b.name, 'en'),
  name_natural: (a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }),
  createdTime: (a, b) => a.createdAt - b.createdAt,
  modifiedTime: (a, b) => a.modifiedAt - b.modifiedAt,
};

const reading = { scopes: [...READ_ALL, ...WRITE], returns: FILE, defaultFields: USUAL_FIELDS };
const writing = { ...reading, scopes: WRITE, parameters: ['uploadType', 'supportsAllDrives'] };

export const driveRoutes: Route[] = [
  {
    ...reading,
    endpoint: 'GET /drive/v3/files',
    parameters: ['q', 'pageSize', 'pageToken', 'orderBy', 'supportsAllDrives', 'includeItemsFromAllDrives'],
    returns: shape('kind nextPageToken incompleteSearch', { files: FILE }),
    defaultFields: `kind,nextPageToken,incompleteSearch,files(${USUAL_FIELDS})`,
    answer: listFiles,
  },
  {
    scopes: WRITE,
    endpoint: 'GET /drive/v3/files/generateIds',
    parameters: ['count', 'space', 'type'],
    returns: shape('kind space ids'),
    answer: generateIds,
  },
  { ...reading, endpoint: 'GET /drive/v3/files/*', parameters: ['alt', 'supportsAllDrives'], answer: getFile },
  { ...reading, endpoint: 'GET /drive/v3/files/*/export', parameters: ['mimeType'], answer: exportFile },
  { ...writing, endpoint: 'POST /drive/v3/files', answer: (call) => createFile(call, call.json()) },
  { ...writing, endpoint: 'POST /upload/drive/v3/files', answer: uploadFile },
  {
    ...writing,
    endpoint: 'PUT /upload/drive/v3/files',
    parameters: [...writing.parameters, 'upload_id'],
    answer: finishUpload,
  },
  { ...writing, endpoint: 'PATCH /drive/v3/files/*', answer: updateFile },
  { ...writing, endpoint: 'PATCH /upload/drive/v3/files/*', answer: replaceContent },
  {
    scopes: WRITE,
    parameters: ['supportsAllDrives'],
    endpoint: 'DELETE /drive/v3/files/*',
    answer: (call) => void call.user.drive.remove(writable(call, call.id).id),
  },
];

function fileResource(drive: Drive, file: DriveFile): object {
  const { id, name, mimeType, content, targetId } = file;
  return {
    kind: 'drive#file',
    id,
    name,
    mimeType,
    parents: [file.parent],
    trashed: drive.isTrashed(file),
    createdTime: new Date(file.createdAt).toISOString(),
    modifiedTime: new Date(file.modifiedAt).toISOString(),
    version: String(file.version),
    webViewLink: linkTo(file),
    appProperties: file.appProperties,
    ...(mimeType in EXPORT_TYPES && { size: NATIVE_SIZE }),
    ...(!mimeType.startsWith(NATIVE) && {
      size: String(content.length),
      md5Checksum: createHash('md5').update(content).digest('hex'),
    }),
    ...(targetId && {
      shortcutDetails: { targetId, targetMimeType: drive.stored.get(targetId)?.mimeType ?? TYPES.doc },
    }),
  };
}

const isInScope = ({ user }: Call, file: DriveFile): boolean => file.createdByScript || user.grant.hasAny(READ_ALL);

/** `flags` are the parameters that a request needs in order to see a file in a shared drive. */
function isInReach({ user, parameters }: Call, file: DriveFile, flags: string[]): boolean {
  return !user.drive.isInSharedDrive(file) || flags.every((flag) => parameters.get(flag) === 'true');
}

function readable(call: Call, id: string, flags = ['supportsAllDrives']): DriveFile {
  const file = call.user.drive.stored.get(id);
  if (!file || file.deniedWith === 404 || !isInScope(call, file) || !isInReach(call, file, flags)) {
    throw new ApiError(404, 'notFound', `File not found: ${id}.`);
  }
  if (file.deniedWith) {
    throw new ApiError(
      403,
      'insufficientFilePermissions',
      'The user does not have sufficient permissions for this file.',
    );
  }
  return file;
}

function writable(call: Call, id: string): DriveFile {
  const file = readable(call, id);
  if (file.createdByScript || call.user.grant.hasAny(['drive'])) return file;
  throw new ApiError(403, 'appNotAuthorizedToFile', `The user has not granted the app write access to the file ${id}.`);
}

function listFiles(call: Call): object {
  const { parameters, user } = call;
  const size = Number(parameters.get('pageSize') ?? 100);
  const start = Number(parameters.get('pageToken') ?? 0);
  if (!(size >= 1 && size <= 1000 && start >= 0)) throw new ApiError(400, 'invalid', 'Invalid Value');
  const matches = parseDriveQuery(user.drive, parameters.get('q') ?? '');
  // Without `orderBy` Drive promises no order, so the files are not given in the order they were made.
  const files = [...user.drive.stored.values()]
    .filter((file) => !file.deniedWith && isInScope(call, file) && matches(file))
    .filter((file) => isInReach(call, file, ['supportsAllDrives', 'includeItemsFromAllDrives']))
    .reverse();
  for (const key of parameters.get('orderBy')?.split(',').reverse() ?? []) {
    const [field = '', direction] = key.trim().split(' ');
    const order = ORDERS[field];
    if (!order) throw new NotModelled(`ordering Drive files by ${field}`);
    files.sort((a, b) => (direction === 'desc' ? order(b, a) : order(a, b)));
  }
  const isEmpty = !parameters.has('pageToken') && user.deployment.options.quirks?.includes('empty-pages');
  const end = start + (isEmpty ? 0 : Math.min(size, user.drive.largestPage));
  return {
    kind: 'drive#fileList',
    nextPageToken: end < files.length ? String(end) : undefined,
    incompleteSearch: false,
    files: files.slice(start, end).map((file) => fileResource(user.drive, file)),
  };
}

function getFile(call: Call): object {
  const file = readable(call, call.id);
  if (call.parameters.get('alt') !== 'media') return fileResource(call.user.drive, file);
  if (!file.mimeType.startsWith(NATIVE)) return new Media(file.mimeType, file.content);
  throw new ApiError(403, 'fileNotDownloadable', 'Only files with binary content can be downloaded.');
}

function exportFile(call: Call): Media {
  const { mimeType, content } = readable(call, call.id, []);
  const wanted = call.parameters.get('mimeType') ?? '';
  const offered = EXPORT_TYPES[mimeType];
  if (!offered) throw new ApiError(403, 'fileNotExportable', 'Export only supports Docs Editors files.');
  if (!offered.includes(wanted)) throw new ApiError(400, 'badRequest', 'The requested conversion is not supported.');
  if (content.length > LARGEST_EXPORT) {
    throw new ApiError(403, 'exportSizeLimitExceeded', 'This file is too large to be exported.');
  }
  if (mimeType === TYPES.sheet) return new Media(wanted, (wanted === XLSX ? sheetAsWorkbook : firstTabOf)(content));
  // Drive's plain text starts with a byte-order mark and ends its lines with CRLF.
  const plain = (): Buffer => Buffer.from(`\ufeff${content.toString().replace(/\r?\n/g, '\r\n')}`);
  const bytes = wanted === 'text/plain' ? plain() : content;
  return new Media(wanted, bytes, { 'Content-Length': String(bytes.length) });
}

function generateIds({ parameters, user: { drive } }: Call): object {
  const count = Number(parameters.get('count') ?? 10);
  if (!(count >= 1 && count <= 1000)) throw new ApiError(400, 'invalid', 'Invalid Value');
  const ids = Array.from({ length: count }, () => drive.newId());
  for (const id of ids) drive.generatedIds.set(id, false);
  return { kind: 'drive#generatedIds', space: 'drive', ids };
}

/** An id serves once, and never for a Doc, a Sheet or Slides. */
function useId(drive: Drive, id: string, type: string): void {
  if (type.startsWith(NATIVE) && type !== TYPES.folder) {
    throw new ApiError(403, 'fileIdNotUsable', 'Generated IDs are not supported for Docs Editors formats.');
  }
  const isUsed = drive.generatedIds.get(id);
  if (isUsed === undefined) throw new ApiError(400, 'fileIdNotUsable', 'The provided file ID is not usable.');
  if (isUsed) throw new ApiError(409, 'fileIdInUse', 'A file already exists with the provided ID.');
  drive.generatedIds.set(id, true);
}

interface Metadata {
  id?: string;
  name?: string;
  mimeType?: string;
  parents?: string[];
  appProperties?: Record<string, string>;
}

function createFile(call: Call, metadata: Metadata, media?: Media): object {
  const { id, name = 'Untitled', mimeType, parents = [], appProperties, ...rest } = metadata;
  const [parent = ROOT, ...others] = parents;
  if (Object.keys(rest).length > 0) throw new NotModelled(`creating a Drive file with ${Object.keys(rest)}`);
  if (Object.entries(appProperties ?? {}).some((pair) => Buffer.byteLength(pair.join('')) > LONGEST_PROPERTY)) {
    throw new ApiError(403, 'propertyLengthLimitExceeded', 'Properties are limited to 124 bytes, key and value.');
  }
  if (others.length > 0) throw new ApiError(403, 'cannotAddParent', 'Increasing the number of parents is not allowed.');
  if (parent !== ROOT && writable(call, parent).mimeType !== TYPES.folder)
    throw new ApiError(403, 'parentNotAFolder', 'The specified parent is not a folder.');
  const type = mimeType ?? media?.contentType ?? 'application/octet-stream';
  const { drive } = call.user;
  const content = media && type.startsWith(NATIVE) ? imported(media.bytes, media.contentType, type) : media?.bytes;
  if (id) useId(drive, id, type);
  const extra = { createdByScript: true, ...(id && { id }), ...(appProperties && { appProperties }) };
  return fileResource(drive, drive.create({ name, parent, type, content }, extra));
}

const payloadOf = ({ request }: Call): Buffer => request.bytes ?? Buffer.from(request.body);

/** The first request of a resumable upload carries the metadata, and is told where to send the bytes. */
function beginUpload(call: Call): Media {
  const { uploads } = call.user.drive;
  const contentType = call.request.headers['x-upload-content-type'] ?? 'application/octet-stream';
  const location = `${call.request.url}&upload_id=${uploads.push({ metadata: call.json(), contentType }) - 1}`;
  return new Media('text/plain', Buffer.alloc(0), { Location: location });
}

function finishUpload(call: Call): object {
  const upload = call.user.drive.uploads[Number(call.parameters.get('upload_id') ?? NaN)];
  if (!upload) throw new ApiError(404, 'notFound', 'Not Found');
  if (call.request.headers['content-range']) throw new NotModelled('an upload in several pieces');
  return createFile(call, upload.metadata, new Media(upload.contentType, payloadOf(call)));
}

function updateFile(call: Call): object {
  const file = writable(call, call.id);
  const { trashed = file.trashed, ...rest } = call.json();
  if (Object.keys(rest).length > 0) throw new NotModelled(`changing a Drive file's ${Object.keys(rest)}`);
  file.trashed = Boolean(trashed);
  return fileResource(call.user.drive, file);
}

function uploadFile(call: Call): object {
  if (call.parameters.get('uploadType') === 'resumable') return beginUpload(call);
  if (call.parameters.get('uploadType') !== 'multipart') throw new NotModelled('creating a file without multipart');
  const head = Buffer.from(`Content-Type: ${call.request.headers['content-type']}\r\n\r\n`);
  const upload = parseMime(Buffer.concat([head, payloadOf(call)]));
  const [metadata, media] = upload.parts;
  if (upload.mimeType !== 'multipart/related' || metadata?.mimeType !== 'application/json' || !media) {
    throw new ApiError(400, 'badContent', 'Malformed multipart body.');
  }
  const content = new Media(media.mimeType, bodyOf(media));
  if (content.bytes.length > LARGEST_MULTIPART) throw new ApiError(413, 'uploadTooLarge', 'Request Too Large');
  return createFile(call, JSON.parse(bodyOf(metadata).toString()), content);
}

function replaceContent(call: Call): object {
  if (call.parameters.get('uploadType') !== 'media') throw new NotModelled('updating a file without uploadType=media');
  const file = writable(call, call.id);
  call.user.drive.edit(file.id, payloadOf(call));
  return fileResource(call.user.drive, file);
}
