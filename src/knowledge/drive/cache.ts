// Keeps Drive's listings and texts in the Apps Script cache, with what is derived from them, so that most runs ask
// Drive nothing and read no document through.

import { failure, MailroomError, type Result, success } from '../../core/errors';
import { MAX_FILE_BYTES, overSize } from '../../core/files/limits';
import { hash } from '../../core/fingerprint';
import { chunked, unique, zip } from '../../core/lists';
import type { Cache, Clock, Drive, DriveFile } from '../../core/ports/platform';
import { DAY, HOUR, MINUTE } from '../../core/time';
import { tidyDocument } from '../front-matter';
import { type Entry, loadEntries, packEntries } from './cache-pages';

/** The outline is small: listings and the agents' own files. The documents are loaded only when they are needed. */
type Section = 'outline' | 'documents';

export interface CachedDrive extends Pick<Drive, 'describe' | 'list'> {
  /** Tidied text. A file is downloaded once for each version. */
  read(files: DriveFile[], section: Section): Result<string>[];
  /** A hash of the text that `read` last gave for this document. */
  digestOf(fileId: string): string;
  /** What `make` works out from documents. It is called again when `version` changes, and after a day. */
  derive(key: string, version: string, make: () => string): string;
  /** What a folder held when it was last listed, however long ago. Good only for guessing what to ask for. */
  lastListing(folderId: string): DriveFile[];
  /** Makes this execution ask Drive for listings again. */
  bypassCache(): void;
  /** The same, and once saved, for every later execution too. */
  expire(): void;
  /** Writes what has changed to the cache, in one round trip. */
  save(): void;
}

/** Raise the number when the form of anything cached changes, or the way in which files are read and cut up. */
const PREFIX = 'knowledge:4';
const CACHE_SECONDS = 21_600;
/** Changed by `expire`. It has an item of its own, so that a run that saves older listings cannot undo it. */
const GENERATION = `${PREFIX}:generation`;
const RENEWAL = 'renewal';
const RENEW_AFTER = 2 * HOUR;
const KEEP_UNUSED = 7 * DAY;
const DERIVED = 'derived:';
/** So that after an update of Mailroom, its new rules soon reach the documents that have not changed. */
const KEEP_DERIVED = DAY;
const DOWNLOADS_AT_ONCE = 50;
const MAX_TEXT_BYTES = 5_000_000;
/** In place of a digest, when the cached text is the reason why a file is unusable. */
const REFUSED = 'is refused';

const rejection = (reason: string): Result<string> => failure(new MailroomError('rejected', reason));

export function whyUnreadable({ kind, size = 0 }: DriveFile): string | undefined {
  if (kind === 'folder') return 'It is a folder, where a document is expected; use a document.';
  if (kind === 'broken-shortcut') return 'It is a shortcut to a file that is gone or not shared with you.';
  if (kind === 'unsupported') return 'Mailroom cannot read this kind of file; save it as a Google Doc or a PDF.';
  if (kind === 'binary' && size > MAX_FILE_BYTES) return `${overSize(MAX_FILE_BYTES)} Split it.`;
  return kind === 'text' && size > MAX_TEXT_BYTES ? 'It is over 5 MB; split it.' : undefined;
}

export function cachedDrive(drive: Drive, cache: Cache, clock: Clock, cacheMinutes: () => number): CachedDrive {
  const sections = new Map<Section, Map<string, Entry>>();
  const changed = new Set<Section>();
  const answers = new Map<string, Result<unknown>>();
  const failedDownloads = new Map<string, Result<string>>();
  let generation: string | undefined;
  let isGenerationSaved = true;
  let usesCache = true;

  function open(section: Section): Map<string, Entry> {
    const entries = sections.get(section) ?? loadEntries(cache, `${PREFIX}:${section}`);
    sections.set(section, entries);
    return entries;
  }

  function keep(section: Section, key: string, version: string, text: string, digest = ''): void {
    open(section).set(key, { version, at: clock.now(), text, digest });
    changed.add(section);
  }

  function currentGeneration(): string {
    generation ??= cache.getAll([GENERATION])[GENERATION] ?? '';
    return generation;
  }

  function isCurrent({ at, version }: Entry): boolean {
    return usesCache && clock.now() - at < cacheMinutes() * MINUTE && ['', version].includes(currentGeneration());
  }

  function cachedAnswers<T>(kind: string, ids: string[], fetch: (ids: string[]) => Result<T>[]): Result<T>[] {
    const keyOf = (id: string): string => `${kind}:${id}`;
    const missing = unique(ids).filter((id) => {
      if (answers.has(keyOf(id))) return false;
      const entry = open('outline').get(keyOf(id));
      if (!entry || !isCurrent(entry)) return true;
      answers.set(keyOf(id), success(JSON.parse(entry.text)));
      return false;
    });
    if (missing.length > 0) {
      const version = currentGeneration();
      for (const [key, answer] of zip(missing.map(keyOf), fetch(missing))) {
        answers.set(key, answer);
        if (answer.ok) keep('outline', key, version, JSON.stringify(answer.value));
        else if (open('outline').delete(key)) changed.add('outline');
      }
    }
    return ids.map((id) => answers.get(keyOf(id)) as Result<T>);
  }

  function download(files: DriveFile[], section: Section): void {
    for (const [{ id, version, kind }, answer] of zip(files, drive.read(files))) {
      if (answer.ok) {
        const text = tidyDocument(answer.value, kind);
        keep(section, id, version, text, hash(text));
      } else if (answer.error.code === 'rejected') keep(section, id, version, answer.error.message, REFUSED);
      else failedDownloads.set(id, answer);
    }
  }

  function cachedText(file: DriveFile, section: Section): Result<string> {
    const reason = whyUnreadable(file);
    if (reason) return rejection(reason);
    const entry = open(section).get(file.id);
    // Two listings of different ages may disagree about a file's version; the text just fetched serves both.
    const failed = entry?.version === file.version ? undefined : failedDownloads.get(file.id);
    if (failed || !entry) return failed ?? rejection('Drive gave no text.');
    if (clock.now() - entry.at > RENEW_AFTER) keep(section, file.id, entry.version, entry.text, entry.digest);
    return entry.digest === REFUSED ? rejection(entry.text) : success(entry.text);
  }

  function read(files: DriveFile[], section: Section): Result<string>[] {
    const isMissing = (file: DriveFile): boolean =>
      !whyUnreadable(file) && open(section).get(file.id)?.version !== file.version && !failedDownloads.has(file.id);
    const missing = new Map(files.filter(isMissing).map((file) => [file.id, file]));
    for (const batch of chunked([...missing.values()], DOWNLOADS_AT_ONCE)) download(batch, section);
    return files.map((file) => cachedText(file, section));
  }

  const isWorthKeeping = ([key, { at }]: [string, Entry]): boolean =>
    clock.now() - at < (key.startsWith(DERIVED) ? KEEP_DERIVED : KEEP_UNUSED);

  function derive(name: string, version: string, make: () => string): string {
    const key = DERIVED + name;
    const entry = open('documents').get(key);
    if (entry?.version === version && isWorthKeeping([key, entry])) return entry.text;
    const text = make();
    keep('documents', key, version, text);
    return text;
  }

  /** When space runs out, what is derived goes first, as it costs no download, and then the oldest. */
  function itemsOf(section: Section): [string, string][] {
    const isDerived = (key: string): number => Number(key.startsWith(DERIVED));
    const entries = [...open(section)]
      .filter(isWorthKeeping)
      .sort(([keyA, a], [keyB, b]) => isDerived(keyA) - isDerived(keyB) || b.at - a.at);
    return packEntries(`${PREFIX}:${section}`, entries);
  }

  /** Idle runs renew the documents too, or a quiet night would outlast the cache's six hours. */
  function renewDocuments(): void {
    if (clock.now() - (open('outline').get(RENEWAL)?.at ?? 0) < RENEW_AFTER) return;
    keep('outline', RENEWAL, '', '');
    if (open('documents').size > 0) changed.add('documents');
  }

  function bypassCache(): void {
    answers.clear();
    failedDownloads.clear();
    usesCache = false;
  }

  return {
    describe: (ids) => cachedAnswers('file', ids, (missing) => drive.describe(missing)),
    list: (ids) => cachedAnswers('list', ids, (missing) => drive.list(missing)),
    read,
    digestOf: (fileId) => open('documents').get(fileId)?.digest ?? '',
    derive,
    lastListing: (folderId) => JSON.parse(open('outline').get(`list:${folderId}`)?.text ?? '[]'),
    bypassCache,
    expire() {
      bypassCache();
      generation = `${clock.now()}.${Math.random()}`;
      isGenerationSaved = false;
    },
    save() {
      if (changed.size > 0) renewDocuments();
      const items = [...changed].flatMap(itemsOf);
      if (!isGenerationSaved) items.push([GENERATION, currentGeneration()]);
      if (items.length > 0) cache.putAll(Object.fromEntries(items), CACHE_SECONDS);
      changed.clear();
      isGenerationSaved = true;
    },
  };
}
