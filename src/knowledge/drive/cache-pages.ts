// Packs texts of any number and length into the Apps Script cache, which holds 1,000 items of 100 kB each.

import type { Cache } from '../../core/ports/platform';

export interface Entry {
  /** Entries with one key and one version hold the same text. */
  version: string;
  /** When it was written or last renewed, in epoch milliseconds. */
  at: number;
  text: string;
  /** A hash of the text, where something is derived from it. */
  digest?: string;
}

type Piece = [key: string, version: string, at: number, index: number, count: number, text: string, digest: string];

interface Page {
  pageCount: number;
  pieces: Piece[];
}

const PAGE_BYTES = 90_000;
/** Fits a page even if JSON escapes every character as six. */
const PIECE_CHARS = 12_000;
/** The cache has other users too. */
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
  for (const [key, version, at, index, count, text, digest] of pages.flatMap(({ pieces }) => pieces)) {
    const identity = `${key} ${version} ${at}`;
    const texts = (gathered.get(identity) ?? new Map<number, string>()).set(index, text);
    gathered.set(identity, texts);
    if (texts.size < count || (entries.get(key)?.at ?? -1) >= at) continue;
    const whole = Array.from({ length: count }, (_, each) => texts.get(each)).join('');
    entries.set(key, { version, at, digest, text: whole });
  }
  return entries;
}

function piecesOf([key, { version, at, text, digest = '' }]: [string, Entry]): Piece[] {
  const count = Math.max(1, Math.ceil(text.length / PIECE_CHARS));
  const slice = (index: number): string => text.slice(index * PIECE_CHARS, (index + 1) * PIECE_CHARS);
  return Array.from({ length: count }, (_, index) => [key, version, at, index, count, slice(index), digest]);
}

/** At most three bytes of UTF-8 stand for one UTF-16 unit. */
function mostBytes(text: string): number {
  return text.length + 2 * text.replace(/[ -~]+/g, '').length;
}

/** The cache items that hold these entries. When space runs out, the last entries are left out. */
export function packEntries(name: string, entries: [string, Entry][]): [key: string, value: string][] {
  const pages: Piece[][] = [[]];
  let room = PAGE_BYTES;
  for (const piece of entries.flatMap(piecesOf)) {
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
  return pages.map((pieces, index) => [`${name}:${index}`, json(pieces)]);
}
