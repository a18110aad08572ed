import type { Tables, ThreadRecord } from './records';
import { entryBytes } from './shards';

/** In bytes. With the small tables they come to under half of the 500 KB that user properties hold. */
export const BUDGETS: Partial<Record<keyof Tables, number>> = {
  threads: 115_000,
  drafts: 30_000,
  undo: 30_000,
  journal: 20_000,
  tallies: 12_000,
};

/** Trimming goes a little further than it must, so that it is not needed at every save. */
const TRIM_TO = 0.92;
const SHARE_FOR_PRECIOUS = 0.6;

/** The first entries that fit. */
function fitting<T>(entries: [string, T][], bytes: number): [string, T][] {
  let room = bytes;
  return entries.filter((entry) => {
    room -= entryBytes(entry);
    return room >= 0;
  });
}

function keepOnly(table: Map<string, unknown>, kept: [string, unknown][]): void {
  const keys = new Set(kept.map(([key]) => key));
  for (const key of table.keys()) if (!keys.has(key)) table.delete(key);
}

/** Tables are in the order of writing, so the oldest entries go. */
export function trimOldest(table: Map<string, unknown>, budget: number): void {
  keepOnly(table, fitting([...table].reverse(), budget * TRIM_TO));
}

/** Records that say what Gmail cannot outlive the others, but never crowd out the newest. */
export function trimThreads(
  threads: Map<string, ThreadRecord>,
  budget: number,
  isPrecious: (record: ThreadRecord) => boolean,
): void {
  const newestFirst = [...threads].reverse();
  const precious = new Set(
    fitting(
      newestFirst.filter(([, record]) => isPrecious(record)),
      budget * SHARE_FOR_PRECIOUS,
    ),
  );
  keepOnly(threads, fitting([...precious, ...newestFirst.filter((entry) => !precious.has(entry))], budget * TRIM_TO));
}
