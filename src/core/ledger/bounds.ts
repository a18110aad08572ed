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
export const TRIM_TO = 0.92;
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

/** The threads that an agent has queued, or that a write is waiting for. */
export function threadsInProgress({ queue, outbox }: Tables): Set<string> {
  const queued = [...queue.keys()].map((key) => key.slice(key.lastIndexOf(' ') + 1));
  return new Set([
    ...queued,
    ...[...outbox.values()].flatMap((intent) => ('threadId' in intent && intent.threadId) || []),
  ]);
}

/**
 * Evicts records that can be rebuilt from Gmail's labels first. Threads in progress stay. Then come those with a
 * draft, those where something is owed and those that the owner cleared, which together never crowd out the newest.
 */
export function trimThreads(tables: Tables, budget: number, isPrecious: (record: ThreadRecord) => boolean): void {
  const inProgress = threadsInProgress(tables);
  const newestFirst = [...tables.threads].reverse();
  const rank = ([, { draft, overruled }]: [string, ThreadRecord]): number => (draft?.draftId ? 0 : overruled ? 2 : 1);
  const precious = newestFirst.filter(([, record]) => isPrecious(record)).sort((a, b) => rank(a) - rank(b));
  const byWorth = new Set([
    ...newestFirst.filter(([id]) => inProgress.has(id)),
    ...fitting(precious, budget * SHARE_FOR_PRECIOUS),
    ...newestFirst,
  ]);
  keepOnly(tables.threads, fitting([...byWorth], budget * TRIM_TO));
}
