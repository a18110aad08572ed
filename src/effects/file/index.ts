/** Saving a message's attachments in Drive, below one folder of Mailroom's own. */

import { type AnyEffectType, defineEffect, type EffectServices } from '../../core/effect-type';
import { attempt } from '../../core/errors';
import { hash } from '../../core/fingerprint';
import type { FileEffect } from '../../core/outside-effects';
import type { Intent } from '../../core/records';
import { FILES } from '../../google/drive';
import { uploadFiles } from '../../google/drive-upload';
import { decodeBase64 } from '../../mail/base64';
import type { Attachment } from '../../mail/message';
import { visibleLine } from '../../mail/plain-text';
import { clip } from '../../mail/text';
import {
  createTagged,
  defineReversal,
  executionCache,
  fileUrl,
  findTagged,
  getJson,
  sendJson,
  type Tag,
  unlessGone,
  untilOutage,
} from '../shared';

/** Apart from the Mailroom folder, or every filed attachment would become knowledge for drafts. */
const TOP_FOLDER = 'Mailroom files';
const DEEPEST = 8;
const LONGEST_NAME = 100;
/** The ids of one message's files must fit in the outbox, and their marks in the record for undo. */
const MOST_FILES = 50;
const CONTENT_TAG = 'mailroomContent';

interface Filing {
  messageId: string;
  key?: string;
  folders: string[];
  name?: string;
  /** The logos and signatures, which are left out, by a hash of their names. */
  decorations: string[];
  /** Stored before the first upload. Drive takes an id only once, so no file is saved twice. */
  ids?: string[];
}

const FIELDS = 'id,name,parents,md5Checksum,trashed';

interface SavedFile {
  id: string;
  name?: string;
  parents?: string[];
  md5Checksum?: string;
  trashed?: boolean;
}

// Names

/** One name, which is safe on any computer that Drive is synced to: it has no separator and is never `..`. */
function cleanName(text: string, fallback: string): string {
  const plain = visibleLine(text.replace(/[\p{Cc}\p{Bidi_Control}/\\:*?"<>|／＼∕⁄]|\.{2,}/gu, ' '));
  return clip(plain.replace(/^[. ]+|[. ]+$/g, ''), LONGEST_NAME) || fallback;
}

/** Files that would share a name are numbered. */
function namesFor(files: Pick<Attachment, 'filename'>[], wanted: string | undefined): string[] {
  const taken: string[] = [];
  return files.map(({ filename }) => {
    const [, stem = '', extension = ''] = /^(.*?)(\.[a-z\d]{1,8})?$/is.exec(filename.trim()) ?? [];
    const hasExtension = extension !== '' && wanted?.toLowerCase().endsWith(extension.toLowerCase());
    const base = cleanName((hasExtension ? wanted?.slice(0, -extension.length) : wanted) || stem, 'Attachment');
    const earlier = taken.filter((name) => name === base + extension).length;
    taken.push(base + extension);
    return earlier > 0 ? `${base} (${earlier + 1})${extension}` : base + extension;
  });
}

function prepareFiling({ original, folders, name, key }: FileEffect): Filing | undefined {
  const wanted = original.attachments.filter(({ isDecoration }) => !isDecoration).map(({ filename }) => filename);
  if (wanted.length === 0) return undefined;
  return {
    messageId: original.id,
    key,
    folders: folders.slice(0, DEEPEST).map((folder) => cleanName(folder, 'Unknown')),
    name: name && cleanName(name, ''),
    decorations: original.attachments.flatMap(({ filename }) => (wanted.includes(filename) ? [] : [hash(filename)])),
  };
}

// Folders

/** Drive's search may not yet show a folder that was made a moment ago. */
const knownFolders = executionCache<string>();

/** A folder is known by the path that it was made for, in any letter case, so the owner may move or rename it. */
function folderFor(path: string[], services: EffectServices): string {
  const known = knownFolders(services);
  const keys = path.map((name, depth) =>
    [path.slice(0, depth + 1).join('/'), name].map((text) => hash(text.normalize('NFC').toLowerCase())).join('-'),
  );
  const tagOf = (key: string): Tag => ['mailroomFolder', key];
  const unknown = keys.filter((key) => !known.has(key));
  for (const [index, [found]] of findTagged(services, unknown.map(tagOf)).entries())
    if (found) known.set(unknown[index] as string, found.id);

  const folderAt = (depth: number): string | undefined => {
    const [key, name] = [keys[depth], path[depth]];
    if (key === undefined || name === undefined) return undefined;
    const id =
      known.get(key) ?? createTagged(services, tagOf(key), { kind: 'folder', name, parentId: folderAt(depth - 1) });
    known.set(key, id);
    return id;
  };
  return folderAt(path.length - 1) as string;
}

// Saving

const savedFile = (id: string, services: EffectServices): SavedFile | undefined =>
  unlessGone(() => getJson<SavedFile>(services, fileUrl(FIELDS, id)));

function idsFor(intent: Intent<Filing>, count: number, services: EffectServices): string[] {
  if (!intent.ids) {
    intent.ids = getJson<{ ids: string[] }>(services, `${FILES}/generateIds`, { count }).ids;
    services.engine.ledger.save();
  }
  return intent.ids;
}

/** Gives the files that this write has saved, now or in an earlier try. */
function saveFiles(intent: Intent<Filing>, services: EffectServices): SavedFile[] {
  const { agent, threadId, messageId, folders, decorations } = intent;
  const [key, value]: Tag = ['mailroomAttachment', `${hash(agent)}-${intent.key ?? messageId}`];
  const isRetry = intent.ids !== undefined;
  if (!isRetry && findTagged(services, [[key, value]]).flat().length > 0) return [];

  const files = services.mail
    .files(messageId)
    .filter(({ filename }) => !decorations.includes(hash(filename)))
    .slice(0, MOST_FILES);
  // A reminder may bring the thread's earlier files again, beside a new one.
  const contents = files.map(({ base64url }) => `${hash(agent)}-${threadId}-${base64url.length}-${hash(base64url)}`);
  const copies =
    messageId === threadId
      ? []
      : findTagged(
          services,
          contents.map((each): Tag => [CONTENT_TAG, each]),
        );
  const isNew = (index: number): boolean => !copies[index]?.length;
  if (files.length === 0 || (!isRetry && !files.some((_, index) => isNew(index)))) return [];

  const parents = [folderFor([TOP_FOLDER, ...folders], services)];
  const [ids, names] = [idsFor(intent, files.length, services), namesFor(files, intent.name)];
  return files.flatMap(({ mimeType, base64url }, index) => {
    const id = ids[index] as string;
    const earlier = isRetry && savedFile(id, services);
    if (earlier) return [earlier];
    if (!isNew(index)) return [];
    // A sender could name one of Google's own types, and Drive would convert the file.
    const type = /^(?!application\/vnd\.google-apps)[\w.+-]+\/[\w.+-]+$/.test(mimeType)
      ? mimeType
      : 'application/octet-stream';
    const metadata = {
      id,
      name: names[index],
      parents,
      appProperties: { [key]: value, [CONTENT_TAG]: contents[index] },
    };
    const [result] = uploadFiles(services.google, [{ metadata, type, bytes: decodeBase64(base64url) }]);
    // 409 says that the id has been used: the file was saved, and the owner may have deleted it since.
    if (result?.ok === false && !result.error.message.includes('answered 409')) throw result.error;
    return savedFile(id, services) ?? [];
  });
}

// Undo

const markOf = ({ name, parents, md5Checksum }: SavedFile): string =>
  hash(JSON.stringify([name, parents, md5Checksum]));

/** A file that the owner has renamed, moved or replaced stays. The others go to the trash, where they can be restored. */
function trashUntouched(marks: Record<string, string>, services: EffectServices): boolean {
  const files = Object.keys(marks).flatMap((id) => savedFile(id, services) ?? []);
  const untouched = files.filter((file) => markOf(file) === marks[file.id]);
  for (const { id } of untouched) sendJson(services, 'patch', fileUrl('id', id), { trashed: true });
  return untouched.length === files.length;
}

const removal = defineReversal<Record<string, string>>(
  'file',
  { reverted: "moved its files to Drive's trash", kept: 'kept the files that you have changed' },
  (steps, services) => steps.map((marks) => attempt(() => trashUntouched(marks, services))),
);

const countOf = ({ length }: unknown[]): string =>
  length === 1 ? '1 attachment' : `${length < MOST_FILES ? '' : 'the first '}${length} attachments`;

const file = defineEffect<FileEffect, Filing, SavedFile[]>({
  kind: 'file',
  delivery: 'repeatable',
  describe: (effect) => (prepareFiling(effect) ? 'would file its attachments' : 'would find no attachment to file'),
  wouldCount: (effect) => (prepareFiling(effect) ? ['file'] : []),
  prepare: prepareFiling,
  // One message at a time, so that only its attachments are in memory.
  write: (intents, services) => untilOutage(intents, services, (intent) => saveFiles(intent, services)),
  afterWrite: (_intent, saved) =>
    saved.length > 0 ? { summary: `filed ${countOf(saved)}`, counters: ['file'] } : undefined,
  undo: (saved, { threadId }) => [
    removal.effect(threadId, Object.fromEntries(saved.map((each) => [each.id, markOf(each)]))),
  ],
});

export const fileEffects: AnyEffectType[] = [file, removal.type];
