// Office files are zip archives of XML. This opens one, within limits that a zip bomb cannot lie its way around.

import { htmlParser } from '../../mail/html';
import { MailroomError } from '../errors';
import { DAMAGED, LOCKED, MAX_UNPACKED_BYTES } from './limits';
import { decodeText, joinBytes } from './text';

// The package builds its tables as it loads, and esbuild loads it only at the first require().
declare function require(name: './inflate'): typeof import('./inflate');

export type Attributes = Record<string, string | undefined>;

/** Names come without their namespace prefix, which each program chooses for itself. */
export interface XmlVisitor {
  open?(tag: string, attributes: Attributes): void;
  text?(text: string, tag: string): void;
  close?(tag: string): void;
  /** Stops the walk early. */
  isDone?(): boolean;
}

export interface Archive {
  has(path: string): boolean;
  /** Does nothing if there is no such entry. */
  walk(path: string, visitor: XmlVisitor): void;
  /** The entries that this one refers to. The empty path gives those of the archive itself. */
  relations(path: string): Relation[];
}

interface Relation {
  id: string;
  type: string;
  path: string;
}

/** Empty if there is no entry of that kind. */
export const pathOf = (relations: Relation[], kind: string): string =>
  relations.find(({ type }) => type === kind)?.path ?? '';

interface Entry {
  flags: number;
  isStored: boolean;
  packedSize: number;
  headerAt: number;
}

const END_OF_DIRECTORY = 0x06054b50;
const DIRECTORY_ENTRY = 0x02014b50;
/** Stands for a number that is in the Zip64 fields, which some programs use for files of any size. */
const IN_ZIP64 = 0xffffffff;
/** Opening an entry takes time however small it is, so the limit on size is also one on their number. */
const LEAST_BYTES_COUNTED = 5000;
const MAX_XML_DEPTH = 200;
/** Deflate expands at most a thousandfold, so the limit is checked every 16 MB or sooner. */
const PACKED_STEP = 16_384;

export const refusal = (cause: string): MailroomError => new MailroomError('rejected', cause);

const tooLarge = (): MailroomError => refusal(`It unpacks to more than ${MAX_UNPACKED_BYTES / 1e6} MB.`);

/** Goes by what comes out, since the size that an archive declares may be false. */
export function inflate(packed: Uint8Array, maxBytes: number): Uint8Array {
  const pieces: Uint8Array[] = [];
  let size = 0;
  const stream = new (require('./inflate').Inflate)((piece) => {
    size += piece.length;
    if (size > maxBytes) throw tooLarge();
    pieces.push(piece);
  });
  for (let at = 0; at < packed.length; at += PACKED_STEP) {
    stream.push(packed.subarray(at, at + PACKED_STEP), at + PACKED_STEP >= packed.length);
  }
  return joinBytes(pieces);
}

/** By lower-case path. A number that points outside the file throws a RangeError. */
function entriesOf(bytes: Uint8Array, view: DataView): Map<string, Entry> {
  const short = (at: number): number => view.getUint16(at, true);
  const long = (at: number): number => view.getUint32(at, true);
  let end = bytes.length - 22;
  while (long(end) !== END_OF_DIRECTORY) end--;

  const entries = new Map<string, Entry>();
  let at = long(end + 16) === IN_ZIP64 ? long(long(end - 12) + 48) : long(end + 16);
  while (long(at) === DIRECTORY_ENTRY) {
    const extraAt = at + 46 + short(at + 28);
    const extraEnd = extraAt + short(at + 30);
    let zip64 = extraAt;
    while (zip64 < extraEnd && short(zip64) !== 1) zip64 += 4 + short(zip64 + 2);
    let taken = 0;
    const [, packedSize = 0, headerAt = 0] = [24, 20, 42].map((field) =>
      long(at + field) === IN_ZIP64 ? long(zip64 + 4 + 8 * taken++) : long(at + field),
    );
    const path = (decodeText(bytes.subarray(at + 46, extraAt)) ?? '').replace(/\\/g, '/').toLowerCase();
    entries.set(path, { flags: short(at + 8), isStored: short(at + 10) === 0, packedSize, headerAt });
    at = extraEnd + short(at + 32);
  }
  return entries;
}

const localName = (name: string): string => name.slice(name.indexOf(':') + 1);

function walkXml(xml: string, visitor: XmlVisitor): void {
  const open: string[] = [];
  const parser = htmlParser(
    {
      onopentag(name: string, written: Attributes): void {
        if (open.push(localName(name)) > MAX_XML_DEPTH) throw refusal(DAMAGED);
        const attributes: Attributes = {};
        // A slide has both an `id` and an `r:id`, and only the second is of use.
        for (const key in written)
          if (key.includes(':') || !(key in attributes)) attributes[localName(key)] = written[key];
        visitor.open?.(localName(name), attributes);
      },
      ontext: (text: string): void => visitor.text?.(text, open[open.length - 1] ?? ''),
      onclosetag(): void {
        const tag = open.pop() ?? '';
        visitor.close?.(tag);
        if (visitor.isDone?.()) parser.pause();
      },
    },
    { xmlMode: true },
  );
  parser.end(xml);
}

function resolve(folder: string, target: string): string {
  const names: string[] = [];
  for (const name of (target.startsWith('/') ? target : folder + target).split('/')) {
    if (name === '..') names.pop();
    else if (name && name !== '.') names.push(name);
  }
  return names.join('/');
}

export function openArchive(bytes: Uint8Array): Archive {
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.length);
  const entries = entriesOf(bytes, view);
  let bytesLeft = MAX_UNPACKED_BYTES;

  function walk(path: string, visitor: XmlVisitor): void {
    const entry = entries.get(path.toLowerCase());
    if (!entry) return;
    const { flags, isStored, packedSize, headerAt } = entry;
    if (flags & 1) throw refusal(LOCKED);
    const start = headerAt + 30 + view.getUint16(headerAt + 26, true) + view.getUint16(headerAt + 28, true);
    const packed = bytes.subarray(start, start + packedSize);
    const content = isStored ? packed : inflate(packed, bytesLeft);
    bytesLeft -= Math.max(content.length, packed.length, LEAST_BYTES_COUNTED);
    if (bytesLeft < 0) throw tooLarge();
    const xml = decodeText(content);
    if (!xml?.includes('<')) throw refusal(DAMAGED);
    walkXml(xml, visitor);
  }

  return {
    has: (path) => entries.has(path.toLowerCase()),
    walk,
    relations(path) {
      const folder = path.slice(0, path.lastIndexOf('/') + 1);
      const found: Relation[] = [];
      walk(`${folder}_rels/${path.slice(folder.length)}.rels`, {
        open(_, { Id: id, Type: type = '', Target: target = '' }) {
          if (id) found.push({ id, type: type.slice(type.lastIndexOf('/') + 1), path: resolve(folder, target) });
        },
      });
      return found;
    },
  };
}
