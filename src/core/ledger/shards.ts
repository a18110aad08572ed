/** A property holds 9 KB, key included. */
export const SHARD_BYTES = 8800;

export function byteLength(text: string): number {
  let bytes = text.length;
  for (const wide of text.match(/[\u0080-\uffff]/g) ?? []) bytes += wide < '\u0800' ? 1 : 2;
  return bytes;
}

export function entryBytes(entry: [string, unknown]): number {
  return byteLength(JSON.stringify(entry)) + 1;
}

/** In characters, which take up to three bytes each. */
const PIECE_LENGTH = 2800;

/** Some of the JSON of an entry that is too large for one shard. */
interface Piece {
  piece: string;
  isLast: boolean;
}

function inPieces(json: string): string[] {
  return Array.from({ length: Math.ceil(json.length / PIECE_LENGTH) }, (_, index) => {
    const end = (index + 1) * PIECE_LENGTH;
    return JSON.stringify({ piece: json.slice(end - PIECE_LENGTH, end), isLast: end >= json.length } satisfies Piece);
  });
}

/** Each shard is a JSON array of entries. One that no shard could hold is spread over several, in pieces. */
export function toShards(table: Map<string, unknown>): { shards: string[]; bytes: number } {
  const groups: string[][] = [];
  let room = 0;
  let bytes = 0;
  const add = (json: string, size: number): void => {
    if (size > room) {
      groups.push([]);
      room = SHARD_BYTES;
    }
    groups[groups.length - 1]?.push(json);
    room -= size;
    bytes += size;
  };
  for (const entry of table) {
    const json = JSON.stringify(entry);
    const size = byteLength(json) + 1;
    if (size <= SHARD_BYTES) add(json, size);
    else for (const piece of inPieces(json)) add(piece, byteLength(piece) + 1);
  }
  return { shards: groups.map((group) => `[${group.join(',')}]`), bytes };
}

/** Throws when a shard is missing or damaged. */
export function fromShards(shards: (string | undefined)[]): Map<string, unknown> {
  let json = '';
  const items = shards.flatMap((shard) => JSON.parse(shard ?? '') as ([string, unknown] | Piece)[]);
  return new Map(
    items.flatMap((item) => {
      if (Array.isArray(item)) return [item];
      json += item.piece;
      if (!item.isLast) return [];
      const entry = JSON.parse(json) as [string, unknown];
      json = '';
      return [entry];
    }),
  );
}
