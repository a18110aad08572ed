// Packs texts of any number and length into the Apps Script cache, which holds 1,000 items of 100 kB each.
//
// An item is a page: a line of JSON that lists its pieces, then their texts end to end. The texts stay outside the
// JSON, so that loading megabytes of them copies nothing.

import type { Cache } from '../../core/ports/platform';

export interface Entry {
  /** Entries with one key and one version hold the same text. */
  version: string;
  /** When it was written or last renewed, in epoch milliseconds. */
  at: number;
  text: string;
  /** A hash of the text, where something is derived from it. */
  digest: string;
}

/** Part of an entry's text, which has `total` characters in all. */
type Piece = [key: string, version: string, at: number, digest: string, total: number, start: number, length: number];

interface Page {
  pageCount: number;
  pieces: Piece[];
  texts: string;
}

const PAGE_BYTES = 90_000;
const PIECE_CHARS = 12_000;
/** The cache has other users too. */
const MAX_PAGES = 250;
const PAGES_ASKED_FIRST = 8;

/** Undefined for a page that is garbled or cut short. */
function parsePage(item: string): Page | undefined {
  try {
    const end = item.indexOf('\n');
    const [pageCount, length, pieces]: [number, number, Piece[]] = JSON.parse(item.slice(0, end));
    const texts = item.slice(end + 1);
    return texts.length === length ? { pageCount, pieces, texts } : undefined;
  } catch {
    return undefined;
  }
}

function readPages(cache: Cache, name: string, from: number, to: number): Page[] {
  const keys = Array.from({ length: to - from }, (_, index) => `${name}:${from + index}`);
  const items = cache.getAll(keys);
  return keys.flatMap((key) => (items[key] && parsePage(items[key])) || []);
}

/** Each page stands alone, so one that is lost, or left from an earlier save, costs only the entries on it. */
export function loadEntries(cache: Cache, name: string): Map<string, Entry> {
  const pages = readPages(cache, name, 0, PAGES_ASKED_FIRST);
  const pageCount = pages[0]?.pageCount ?? 0;
  if (pageCount > PAGES_ASKED_FIRST) pages.push(...readPages(cache, name, PAGES_ASKED_FIRST, pageCount));

  const entries = new Map<string, Entry>();
  const unfinished = new Map<string, Entry>();
  for (const { pieces, texts } of pages) {
    let offset = 0;
    for (const [key, version, at, digest, total, start, length] of pieces) {
      const text = texts.slice(offset, offset + length);
      offset += length;
      const entry = start === 0 ? { version, at, digest, text: '' } : unfinished.get(key);
      if (entry?.text.length !== start || entry.version !== version || entry.at !== at) continue;
      entry.text += text;
      if (entry.text.length < total) unfinished.set(key, entry);
      else if (at > (entries.get(key)?.at ?? -1)) entries.set(key, entry);
    }
  }
  return entries;
}

function piecesOf([key, { version, at, digest, text }]: [string, Entry]): [Piece, string][] {
  const pieces: [Piece, string][] = [];
  let start = 0;
  do {
    // Half of a surrogate pair would not survive being stored as UTF-8.
    const splitsPair = (text.codePointAt(start + PIECE_CHARS - 1) ?? 0) > 0xffff;
    const part = text.slice(start, start + PIECE_CHARS + Number(splitsPair));
    pieces.push([[key, version, at, digest, text.length, start, part.length], part]);
    start += part.length;
  } while (start < text.length);
  return pieces;
}

/** At most three bytes of UTF-8 stand for one UTF-16 unit. */
function mostBytes(text: string): number {
  return text.length + 2 * text.replace(/[\n -~]+/g, '').length;
}

/** The cache items that hold these entries. When space runs out, the last entries are left out. */
export function packEntries(name: string, entries: [string, Entry][]): [key: string, value: string][] {
  let page: Omit<Page, 'pageCount'> = { pieces: [], texts: '' };
  const pages = [page];
  let room = PAGE_BYTES;
  for (const [piece, text] of entries.flatMap(piecesOf)) {
    const bytes = mostBytes(JSON.stringify(piece)) + 1 + mostBytes(text);
    // Only a key of absurd length makes a piece that no page holds.
    if (bytes > PAGE_BYTES) continue;
    if (bytes > room) {
      if (pages.length === MAX_PAGES) break;
      page = { pieces: [], texts: '' };
      pages.push(page);
      room = PAGE_BYTES;
    }
    page.pieces.push(piece);
    page.texts += text;
    room -= bytes;
  }
  return pages.map(({ pieces, texts }, index) => [
    `${name}:${index}`,
    `${JSON.stringify([pages.length, texts.length, pieces])}\n${texts}`,
  ]);
}
