// Mailroom's stored data: tables in user properties, cut into shards that fit, and trimmed to their budgets.
import { attempt, MailroomError } from './errors';
import { firstThatFit, last, sumOf } from './lists';
import { type KeptMatter, valueOfFacts } from './matters';
import type { Properties, Slot } from './ports/platform';
import { FORMAT_VERSION, type Head, type Tables, type ThreadRecord } from './records';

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

export const valueBytes = (value: unknown): number => entryBytes(['', value]);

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
    last(groups)?.push(json);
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

/** In bytes. With the small tables they come to about three fifths of the 500 KB that user properties hold. */
const BUDGETS: Partial<Record<keyof Tables, number>> = {
  threads: 115_000,
  matters: 40_000,
  replies: 30_000,
  drafts: 30_000,
  undo: 30_000,
  journal: 20_000,
  tallies: 12_000,
};

/** Trimming goes a little further than it must, so that it is not needed at every save. */
const TRIM_TO = 0.92;
const SHARE_FOR_OPEN_THREADS = 0.6;

/** The first entries that fit. */
const fitting = <T>(entries: [string, T][], bytes: number): [string, T][] => firstThatFit(entries, bytes, entryBytes);

function keepOnly(table: Map<string, unknown>, kept: [string, unknown][]): void {
  const keys = new Set(kept.map(([key]) => key));
  for (const key of table.keys()) if (!keys.has(key)) table.delete(key);
}

/** Tables are in the order of writing, so the oldest entries go. */
function trimOldest(table: Map<string, unknown>, budget: number): void {
  keepOnly(table, fitting([...table].reverse(), budget * TRIM_TO));
}

/** The last run is the likeliest to be undone, so it is kept whole before anything of an earlier one. */
function trimUndo(table: Tables['undo'], budget: number, lastRun: number | undefined): void {
  const latest = [...table].filter(([, { run }]) => run === lastRun);
  if (fitting(latest, budget * TRIM_TO).length < latest.length) for (const [, step] of latest) delete step.earlier;
  trimOldest(table, budget);
}

/** The threads that an agent has queued, or that a write is waiting for. */
function threadsInProgress({ queue, outbox }: Tables): Set<string> {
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
function trimThreads(tables: Tables, budget: number, isOpen: (record: ThreadRecord) => boolean): void {
  const inProgress = threadsInProgress(tables);
  const newestFirst = [...tables.threads].reverse();
  const rank = ([, { draft, overruled }]: [string, ThreadRecord]): number => (draft?.draftId ? 0 : overruled ? 2 : 1);
  const open = newestFirst.filter(([, record]) => isOpen(record)).sort((a, b) => rank(a) - rank(b));
  const byPriority = new Set([
    ...newestFirst.filter(([id]) => inProgress.has(id)),
    ...fitting(open, budget * SHARE_FOR_OPEN_THREADS),
    ...newestFirst,
  ]);
  keepOnly(tables.threads, fitting([...byPriority], budget * TRIM_TO));
}

/** Keeps the facts whose loss would cost the most, and of equals the newest. */
function trimMatters(table: Tables['matters'], budget: number, valueIn: (kept: KeptMatter) => number): void {
  const valued = [...table].reverse().filter(([, kept]) => valueIn(kept) > 0);
  valued.sort(([, a], [, b]) => valueIn(b) - valueIn(a));
  keepOnly(table, fitting(valued, budget * TRIM_TO));
}

/** Every user property of Mailroom's own starts with this; the rest are settings. */
export const STORAGE_PREFIX = 'mailroom.';
const HEAD_KEY = `${STORAGE_PREFIX}head`;
/** User properties hold 500 KB, keys and settings included. */
const STORE_BYTES = 495_000;
/** When they are nearly full, the bounded tables give way, so that work in progress is always saved. */
const SHARES_OF_BUDGET = [1, 0.75, 0.5, 0.25, 0.1];
/** The head is one property, so the list in it that can grow is stored as a slot. */
const MISSED_SLOT = 'missed-work';
const TABLE_NAMES = [
  'threads',
  'matters',
  'undo',
  'drafts',
  'replies',
  'queue',
  'outbox',
  'journal',
  'tallies',
  'schedules',
  'faults',
  'slots',
] as const;

type TableName = (typeof TABLE_NAMES)[number];

interface StoredHead extends Omit<Head, 'missed'> {
  /** Only in what earlier versions stored. */
  missed?: Head['missed'];
  version: number;
  shards: Partial<Record<TableName, number>>;
}

/** What Mailroom knows that labels cannot say. Changes stay in memory until `save`. */
export interface Ledger extends Tables {
  head: Head;
  /** The thread's record, made if need be and marked as just used. */
  touch(threadId: string): ThreadRecord;
  slot<T>(key: string): Slot<T>;
  nextKey(): string;
  /** Writes everything that changed, in one call. */
  save(): void;
}

/** A slot that holds a list, which is empty until it is set. */
export interface ListSlot<T> {
  get(): T[];
  set(items: T[] | undefined): void;
}

export function listSlot<T>(ledger: Ledger, key: string): ListSlot<T> {
  const { get, set } = ledger.slot<T[] | undefined>(key);
  return { get: () => get() ?? [], set };
}

/** False before the install, and when the stored data is lost. */
export const isStarted = ({ head }: Ledger): boolean => head.cursor !== '';

const shardKey = (table: TableName, index: number): string => `${STORAGE_PREFIX}${table}.${index}`;

const bytesOf = (properties: Record<string, string>): number =>
  sumOf(Object.entries(properties), ([key, value]) => key.length + byteLength(value));

function readTables(stored: Record<string, string>, counts: StoredHead['shards']): Tables {
  const read = (table: TableName): Map<string, unknown> =>
    fromShards(Array.from({ length: counts[table] ?? 0 }, (_, index) => stored[shardKey(table, index)]));
  return Object.fromEntries(TABLE_NAMES.map((table) => [table, read(table)])) as unknown as Tables;
}

/** A ledger that is damaged counts as lost, and gives the same blank one as a new install. */
function read(stored: Record<string, string>): { head: Head; tables: Tables } {
  const parsed = attempt(() => {
    const { version, shards, ...head } = JSON.parse(stored[HEAD_KEY] ?? '') as StoredHead;
    if (version > FORMAT_VERSION) {
      throw new MailroomError(
        'stored-data',
        `Mailroom's stored data has format ${version}, but this code knows only format ${FORMAT_VERSION}. Nothing was changed; deploy the newer Mailroom again.`,
      );
    }
    const tables = readTables(stored, shards);
    const missed = (tables.slots.get(MISSED_SLOT) ?? []) as Head['missed'];
    return { head: { missed, ...head }, tables };
  });
  if (parsed.ok) return parsed.value;
  if (parsed.error.code === 'stored-data') throw parsed.error;
  return {
    head: { cursor: '', syncedAt: 0, blindSpot: { noticedAt: 0 }, serial: 0, missed: [] },
    tables: readTables({}, {}),
  };
}

export function openLedger(properties: Properties, isOpen: (record: ThreadRecord) => boolean): Ledger {
  const { head, tables } = read(properties.getAll());

  // The first release did not note its evictions, but a table this full has had some.
  const isFull = (): boolean => toShards(tables.threads).bytes > (BUDGETS.threads ?? 0) * TRIM_TO * TRIM_TO;
  if (head.installedAt === undefined && isFull()) head.forgotAt ??= head.syncedAt;

  const valueIn = (kept: KeptMatter): number => valueOfFacts(kept, isOpen({ labels: kept.labels }), head.syncedAt);

  const evictThreads = (budget: number): void => {
    const before = [...tables.threads];
    trimThreads(tables, budget, isOpen);
    head.forgotAt = head.syncedAt;
    for (const [id, { labels, why, matter }] of before) {
      if (!tables.threads.has(id)) tables.matters.set(id, { labels, why, matter });
    }
    for (const [id, kept] of tables.matters) if (valueIn(kept) === 0) tables.matters.delete(id);
  };

  const shardsWithinBudget = (table: TableName, share: number): string[] => {
    const { shards, bytes } = toShards(tables[table]);
    const budget = (BUDGETS[table] ?? Number.POSITIVE_INFINITY) * share;
    if (bytes <= budget) return shards;
    if (table === 'threads') evictThreads(budget);
    else if (table === 'matters') trimMatters(tables.matters, budget, valueIn);
    else if (table === 'undo') trimUndo(tables.undo, budget, head.undoableRun);
    else trimOldest(tables[table], budget);
    return toShards(tables[table]).shards;
  };

  /** The ledger as properties, with each bounded table held to this share of its budget. */
  const toProperties = (stored: Record<string, string>, share: number): Record<string, string> => {
    const values: Record<string, string> = {};
    const counts: StoredHead['shards'] = {};
    for (const table of TABLE_NAMES) {
      const shards = shardsWithinBudget(table, share);
      counts[table] = shards.length;
      // Spare shards are emptied rather than deleted, which would take further calls.
      for (let index = 0; index < shards.length || shardKey(table, index) in stored; index++) {
        values[shardKey(table, index)] = shards[index] ?? '[]';
      }
    }
    const storedHead: StoredHead = { version: FORMAT_VERSION, shards: counts, ...head, missed: undefined };
    return { ...values, [HEAD_KEY]: JSON.stringify(storedHead) };
  };

  const save = (): void => {
    const inProgress = threadsInProgress(tables);
    const mayReplay = head.missed.some(({ dropped }) => dropped);
    for (const [id, record] of tables.threads) {
      if (inProgress.has(id)) continue;
      delete record.seenAt;
      if (!mayReplay) delete record.changedByUs;
    }
    if (head.missed.length > 0) tables.slots.set(MISSED_SLOT, head.missed);
    else tables.slots.delete(MISSED_SLOT);
    const stored = properties.getAll();
    const fits = (values: Record<string, string>): boolean => bytesOf({ ...stored, ...values }) <= STORE_BYTES;
    for (const share of SHARES_OF_BUDGET) {
      let values = toProperties(stored, share);
      // A cache must never take the room of a record.
      if (tables.replies.size > 0 && !fits(values)) {
        tables.replies.clear();
        values = toProperties(stored, share);
      }
      if (!fits(values)) continue;
      const changed = Object.entries(values).filter(([key, value]) => stored[key] !== value);
      if (changed.length > 0) properties.setAll(Object.fromEntries(changed));
      return;
    }
    throw new MailroomError(
      'stored-data',
      'Your user properties are full, mostly with values that are not Mailroom’s records.',
    );
  };

  return {
    ...tables,
    head,
    save,
    nextKey: () => String(++head.serial),
    slot: <T>(key: string) => ({
      get: () => tables.slots.get(key) as T | undefined,
      set: (value: T) => (value === undefined ? tables.slots.delete(key) : tables.slots.set(key, value)),
    }),
    touch: (threadId) => {
      const record = tables.threads.get(threadId) ?? tables.matters.get(threadId) ?? { labels: [] };
      tables.matters.delete(threadId);
      tables.threads.delete(threadId);
      tables.threads.set(threadId, record);
      return record;
    },
  };
}
