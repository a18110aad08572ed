import type { Cache } from '../../core/ports/platform';

export interface Entry {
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

export const CACHE_SECONDS = 21_600;
const PAGE_BYTES = 90_000;
/** Fits a page even if JSON spells every character with six. */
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
export function loadEntries(cache: Cache, name: string): Map<string, Entry> {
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
export function saveEntries(cache: Cache, name: string, entries: [string, Entry][]): void {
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
