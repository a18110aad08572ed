import { MailroomError } from '../errors';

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

/** Each shard is a JSON array of whole entries, so that it can be read without the others. */
export function toShards(table: Map<string, unknown>): { shards: string[]; bytes: number } {
  const groups: string[][] = [];
  let room = 0;
  let bytes = 0;
  for (const entry of table) {
    const json = JSON.stringify(entry);
    const size = byteLength(json) + 1;
    if (size > SHARD_BYTES) throw new MailroomError('stored-data', `The ledger entry "${entry[0]}" is over 8 KB.`);
    if (size > room) {
      groups.push([]);
      room = SHARD_BYTES;
    }
    groups[groups.length - 1]?.push(json);
    room -= size;
    bytes += size;
  }
  return { shards: groups.map((group) => `[${group.join(',')}]`), bytes };
}

/** Throws when a shard is missing or damaged. */
export function fromShards(shards: (string | undefined)[]): Map<string, unknown> {
  return new Map(shards.flatMap((shard) => JSON.parse(shard ?? '') as [string, unknown][]));
}
