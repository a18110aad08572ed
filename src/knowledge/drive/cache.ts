// Keeps Drive's listings and texts in the Apps Script cache, so that an idle run makes no request to Drive.

import { failure, MailroomError, type Result, success } from '../../core/errors';
import { MAX_FILE_BYTES, overSize } from '../../core/files/limits';
import { chunked, unique, zip } from '../../core/lists';
import type { Cache, Clock, Drive, DriveFile } from '../../core/ports/platform';
import { DAY, HOUR, MINUTE } from '../../core/time';
import { tidyDocument } from '../front-matter';

// How entries are packed into cache items, which hold 100 kB each.

interface Entry {
  /** Entries with one key and one version hold the same text. */
  version: string;
  /** Epoch milliseconds. When space runs out, the oldest go first. */
  at: number;
  text: string;
}

type Piece = [key: string, version: string, at: number, index: number, count: number, text: string];

interface Page {
  pageCount: number;
  pieces: Piece[];
}

const CACHE_SECONDS = 21_600;
const PAGE_BYTES = 90_000;
/** Fits a page even if JSON escapes every character as six. */
const PIECE_CHARS = 12_000;
/** The cache holds 1,000 items, and has other users. */
const MAX_PAGES = 250;
const PAGES_ASKED_FIRST = 8;

function pageKeys(name: string, from: number, to: number): string[] {
  return Array.from({ length: to - from }, (_, index) => `${name}:${from + index}`);
}

function readPages(cache: Cache, keys: string[]): Page[] {
  return Object.values(cache.getAll(keys)).flatMap((json) => {
    try {
      const page: Page = JSON.parse(json);
      return Array.isArray(page.pieces) ? [page] : [];
    } catch {
      return [];
    }
  });
}

/** Each page stands alone, so one that is lost, or left from an earlier save, costs only the entries on it. */
function loadEntries(cache: Cache, name: string): Map<string, Entry> {
  const pages = readPages(cache, pageKeys(name, 0, PAGES_ASKED_FIRST));
  const pageCount = pages[0]?.pageCount ?? 0;
  if (pageCount > PAGES_ASKED_FIRST) pages.push(...readPages(cache, pageKeys(name, PAGES_ASKED_FIRST, pageCount)));

  const entries = new Map<string, Entry>();
  const gathered = new Map<string, Map<number, string>>();
  for (const [key, version, at, index, count, text] of pages.flatMap(({ pieces }) => pieces)) {
    const identity = `${key} ${version} ${at}`;
    const texts = (gathered.get(identity) ?? new Map<number, string>()).set(index, text);
    gathered.set(identity, texts);
    if (texts.size < count || (entries.get(key)?.at ?? -1) >= at) continue;
    entries.set(key, { version, at, text: Array.from({ length: count }, (_, each) => texts.get(each)).join('') });
  }
  return entries;
}

function piecesOf([key, { version, at, text }]: [string, Entry]): Piece[] {
  const count = Math.max(1, Math.ceil(text.length / PIECE_CHARS));
  const slice = (index: number): string => text.slice(index * PIECE_CHARS, (index + 1) * PIECE_CHARS);
  return Array.from({ length: count }, (_, index) => [key, version, at, index, count, slice(index)]);
}

/** At most three bytes of UTF-8 stand for one UTF-16 unit. */
function mostBytes(text: string): number {
  return text.length + 2 * text.replace(/[ -~]+/g, '').length;
}

/** Packs many entries to an item, since a folder may hold more documents than the cache has items. */
function saveEntries(cache: Cache, name: string, entries: [string, Entry][]): void {
  const pages: Piece[][] = [[]];
  let room = PAGE_BYTES;
  for (const piece of [...entries].sort(([, a], [, b]) => b.at - a.at).flatMap(piecesOf)) {
    const bytes = mostBytes(JSON.stringify(piece)) + 1;
    if (bytes > room) {
      if (pages.length === MAX_PAGES) break;
      pages.push([]);
      room = PAGE_BYTES;
    }
    pages[pages.length - 1]?.push(piece);
    room -= bytes;
  }
  const json = (pieces: Piece[]): string => JSON.stringify({ pageCount: pages.length, pieces } satisfies Page);
  cache.putAll(Object.fromEntries(pages.map((pieces, index) => [`${name}:${index}`, json(pieces)])), CACHE_SECONDS);
}

// Drive, seen through those entries.

/** Every run loads the outline: listings and the agents' own files. Only a run with work loads the documents. */
type Section = 'outline' | 'documents';

export interface CachedDrive extends Pick<Drive, 'describe' | 'list'> {
  /** Tidied text. A file is downloaded once for each version. */
  read(files: DriveFile[], section: Section): Result<string>[];
  /** Makes this execution ask Drive for listings again. */
  bypassCache(): void;
  /** The same, for every later execution too. */
  expire(): void;
  /** Writes what was fetched to the cache. */
  save(): void;
}

const PREFIX = 'knowledge:2';
/** Changed by `expire`. It has an item of its own, so that a run that saves older listings cannot undo it. */
const GENERATION = `${PREFIX}:edition`;
const RENEWAL = 'renewal';
const RENEW_AFTER = 2 * HOUR;
const KEEP_UNUSED = 7 * DAY;
const DOWNLOADS_AT_ONCE = 50;
const MAX_TEXT_BYTES = 5_000_000;
/** Starts the cached reason why a file is unusable. No tidied text holds it. */
const REFUSED = '\0';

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
  let usesCache = true;

  function open(section: Section): Map<string, Entry> {
    const entries = sections.get(section) ?? loadEntries(cache, `${PREFIX}:${section}`);
    sections.set(section, entries);
    return entries;
  }

  function keep(section: Section, key: string, version: string, text: string): void {
    open(section).set(key, { version, at: clock.now(), text });
    changed.add(section);
  }

  function currentGeneration(): string {
    generation ??= cache.getAll([GENERATION])[GENERATION] ?? '';
    return generation;
  }

  function isCurrent({ at, version }: Entry): boolean {
    return usesCache && clock.now() - at < cacheMinutes() * MINUTE && ['', version].includes(currentGeneration());
  }

  function metadata<T>(kind: string, ids: string[], fetch: (ids: string[]) => Result<T>[]): Result<T>[] {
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

  function knownText(file: DriveFile, section: Section): Result<string> | undefined {
    const reason = whyUnreadable(file);
    if (reason) return rejection(reason);
    const entry = open(section).get(file.id);
    if (entry?.version !== file.version) return failedDownloads.get(file.id);
    if (clock.now() - entry.at > RENEW_AFTER) keep(section, file.id, entry.version, entry.text);
    return entry.text.startsWith(REFUSED) ? rejection(entry.text.slice(1)) : success(entry.text);
  }

  function read(files: DriveFile[], section: Section): Result<string>[] {
    const missing = [...new Map(files.map((file) => [file.id, file])).values()].filter((f) => !knownText(f, section));
    for (const batch of chunked(missing, DOWNLOADS_AT_ONCE)) {
      for (const [{ id, version, kind }, answer] of zip(batch, drive.read(batch))) {
        if (answer.ok) keep(section, id, version, tidyDocument(answer.value, kind));
        else if (answer.error.code === 'rejected') keep(section, id, version, REFUSED + answer.error.message);
        else failedDownloads.set(id, answer);
      }
    }
    // Two listings of different ages may disagree about a file's version; the text just fetched serves both.
    return files.map((file) => knownText(file, section) ?? success(open(section).get(file.id)?.text ?? ''));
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
    describe: (ids) => metadata('file', ids, (missing) => drive.describe(missing)),
    list: (ids) => metadata('list', ids, (missing) => drive.list(missing)),
    read,
    bypassCache,
    expire() {
      bypassCache();
      generation = `${clock.now()}.${Math.random()}`;
      cache.putAll({ [GENERATION]: generation }, CACHE_SECONDS);
    },
    save() {
      if (changed.size > 0) renewDocuments();
      for (const section of changed) {
        const inUse = [...open(section)].filter(([, { at }]) => clock.now() - at < KEEP_UNUSED);
        saveEntries(cache, `${PREFIX}:${section}`, inUse);
      }
      changed.clear();
    },
  };
}
