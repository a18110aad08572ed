import type { AgentMemory } from './agent';
import type { Bookkeeping, ReviseEffect, Revision, WriteEffect } from './effects';
import { notAllowed } from './errors';
import type { Journal } from './journal';
import { entryBytes, type Ledger, type ListSlot, listSlot, valueBytes } from './ledger';
import { copyOf, firstThatFit, groupBy, sumOf, unique, withPrefix } from './lists';
import { updateMatter } from './matters';
import type { Knowledge } from './ports/knowledge';
import { queuedFor, queueMatterNews } from './queue';
import type { Registry } from './registry';

export type MemoryFiles = Pick<Knowledge, 'readMemory' | 'editMemory'>;

const STORED_BYTES = 7000;

/** Where lessons live when there is no folder that Mailroom may write to. */
const storedLessons = (agentId: string, ledger: Ledger): ListSlot<string> => listSlot(ledger, `lessons:${agentId}`);

const linesOf = (text: string): string[] => (text === '' ? [] : text.replace(/\n+$/, '').split('\n'));

export function lessonsOf(agentId: string, files: MemoryFiles, ledger: Ledger, fresh: boolean): string[] {
  const lines = [...linesOf(files.readMemory(agentId, fresh) ?? ''), ...storedLessons(agentId, ledger).get()];
  return unique(lines.map((line) => line.trim()).filter(Boolean));
}

/** Applying the same revisions twice changes nothing more. */
function revised(lines: string[], revisions: Revision[]): string[] {
  return revisions.reduce((current, { from, to }) => {
    const replacement = to === undefined || current.some((line) => line.trim() === to) ? [] : [to];
    if (from === undefined) return current.concat(replacement);
    return from === to ? current : current.flatMap((line) => (line.trim() === from ? replacement : [line]));
  }, lines);
}

function reviseLessonsOf(agentId: string, revisions: Revision[], files: MemoryFiles, ledger: Ledger): void {
  const isWritten = files.editMemory(agentId, (text) => {
    const [before, after] = [linesOf(text).join('\n'), revised(linesOf(text), revisions).join('\n')];
    return after === before ? text : `${after}\n`;
  });

  const slot = storedLessons(agentId, ledger);
  const stored = revised(slot.get(), isWritten ? revisions.filter(({ from }) => from !== undefined) : revisions);
  while (valueBytes(stored) > STORED_BYTES) stored.shift();
  slot.set(stored.length > 0 ? stored : undefined);
}

export function reviseLessons(agentId: string, revisions: Revision[], files: MemoryFiles, ledger: Ledger): void {
  for (const [id, own] of groupBy(revisions, ({ of = agentId }) => of)) reviseLessonsOf(id, own, files, ledger);
}

const LARGEST = { note: 600, matter: 600, remember: 8000, revise: 8000 };
/** In bytes, for what one agent remembers and for what all do together. */
const BUDGET = { agent: 48_000, all: 100_000 };
/** Reports that wait to share a mail are kept in their agent's memory under this prefix, with a budget of their own. */
export const HELD_REPORT = 'held-report:';

const slotKey = (agentId: string, key: string): string => `${agentId}/${key}`;

/** It gives copies, so that the ledger changes only through effects, which a dry run leaves out. */
export function memoryOf(agentId: string, ledger: Ledger): AgentMemory {
  return {
    recall: <T>(key: string) => copyOf(ledger.slot<T>(slotKey(agentId, key)).get()),
    recallAll: <T>(prefix: string) => {
      const found = [...withPrefix(ledger.slots, slotKey(agentId, prefix))];
      return new Map(found.map(([key, value]) => [key, copyOf(value) as T]));
    },
    note: <T>(threadId: string) => copyOf(ledger.threads.get(threadId)?.notes?.[agentId]) as T | undefined,
    draft: <Details>(threadId: string) =>
      copyOf(ledger.drafts.get(threadId)) as { text: string; details?: Details } | undefined,
    queued: () => new Set(queuedFor(agentId, ledger).keys()),
    blindSpot: () => ({ ...ledger.head.blindSpot }),
    ageWhenSeen: ({ threadId, date }) => (ledger.threads.get(threadId)?.seenAt ?? ledger.head.syncedAt) - date,
    installedAt: () => ledger.head.installedAt ?? ledger.head.blindSpot.noticedAt,
    forgotAt: () => ledger.head.forgotAt ?? 0,
  };
}

/** In bytes, for the lessons that an agent wrote itself, and for the values that it keeps under one prefix. */
const BOUND = { lessons: 6000, entries: 11_000 };

/** The newest items, which come last, for as long as they fit. One that could never fit takes no other with it. */
function newestWithin<T>(items: T[], bytes: number, sizeOf: (item: T) => number = valueBytes): T[] {
  const newestFirst = items.filter((item) => sizeOf(item) <= bytes).reverse();
  return firstThatFit(newestFirst, bytes, sizeOf).reverse();
}

/** Remembers a list, oldest first, and drops its oldest items when it outgrows one key. An empty list is deleted. */
export function rememberList(key: string, items: unknown[]): Bookkeeping {
  const kept = newestWithin(items, LARGEST.remember - valueBytes([]));
  return { kind: 'remember', key, value: kept.length > 0 ? kept : undefined };
}

/**
 * Makes these entries, oldest first, all that `recallAll(prefix)` gives. The oldest are dropped when they outgrow their
 * share of the agent's memory. Only what differs is written.
 */
export function rememberAll(
  prefix: string,
  entries: [key: string, value: unknown][],
  memory: AgentMemory,
): Bookkeeping[] {
  const before = memory.recallAll(prefix);
  const kept = new Map(newestWithin(entries, BOUND.entries, entryBytes));
  const isChanged = (key: string): boolean => JSON.stringify(before.get(key)) !== JSON.stringify(kept.get(key));
  const dropped = [...before.keys()].filter((key) => !kept.has(key));
  return [...dropped, ...[...kept.keys()].filter(isChanged)].map((key) => ({
    kind: 'remember',
    key: prefix + key,
    value: kept.get(key),
  }));
}

/** Of the lessons that an agent wrote, least valuable first, those that there is room for. */
export function lessonsThatFit(lines: string[]): string[] {
  return newestWithin(lines, BOUND.lessons);
}

/** Takes the last item off the longest list in the details. Undefined once there is none to take. */
function withShorterList(details: unknown): unknown {
  const lists = Object.entries(details ?? {}).filter(([, value]) => Array.isArray(value) && value.length > 0);
  const [longest] = lists.sort((a, b) => entryBytes(b) - entryBytes(a));
  return longest && { ...(details as object), [longest[0]]: (longest[1] as unknown[]).slice(0, -1) };
}

/** Shortens a draft's details until they fit. Undefined if they never do. */
export function fitDetails(
  details: unknown,
  fits: (details: unknown) => boolean,
  shorten: (details: never) => unknown = withShorterList,
): unknown {
  if (details === undefined || fits(details)) return details;
  const shorter = shorten(details as never);
  const isShorter = shorter !== undefined && valueBytes(shorter) < valueBytes(details);
  return isShorter ? fitDetails(shorter, fits, shorten) : undefined;
}

/** Refuses one oversized value. `checkBudget` looks at them all together. */
export function checkSize(agentId: string, entry: Exclude<Bookkeeping, { kind: 'count' }> | ReviseEffect): void {
  if (valueBytes(entry.kind === 'revise' ? entry : entry.value) <= LARGEST[entry.kind]) return;
  throw notAllowed(`${agentId} tried to ${entry.kind} over ${LARGEST[entry.kind]} bytes; keep it smaller.`);
}

function rememberedIn(entries: WriteEffect[]): Extract<Bookkeeping, { kind: 'remember' }>[] {
  return entries.flatMap((entry) => {
    if ('afterwards' in entry) return rememberedIn(entry.afterwards ?? []);
    return entry.kind === 'remember' ? [entry] : [];
  });
}

/** Refuses an effect that would take the agent's memory over its budget. Deleting and shrinking are always allowed. */
export function checkBudget(agentId: string, effect: WriteEffect, ledger: Ledger): void {
  const sizeOf = (key: string, value: unknown): number => (value === undefined ? 0 : entryBytes([key, value]));
  const growth = sumOf(rememberedIn([effect]), ({ key, value }) => {
    const slot = slotKey(agentId, key);
    return sizeOf(slot, value) - sizeOf(slot, ledger.slots.get(slot));
  });
  if (growth <= 0) return;

  const used = { agent: growth, all: growth };
  for (const [key, value] of ledger.slots) {
    if (!key.includes('/') || key.includes(`/${HELD_REPORT}`)) continue;
    const bytes = sizeOf(key, value);
    used.all += bytes;
    if (key.startsWith(slotKey(agentId, ''))) used.agent += bytes;
  }
  if (used.agent <= BUDGET.agent && used.all <= BUDGET.all) return;
  const limit = used.agent > BUDGET.agent ? `its ${BUDGET.agent}` : `all agents' ${BUDGET.all}`;
  throw notAllowed(
    `${agentId} tried to remember more than ${limit} bytes. It must delete old keys, or use notes, which expire.`,
  );
}

export function keep(agentId: string, entry: Bookkeeping, ledger: Ledger, journal: Journal, registry?: Registry): void {
  if (entry.kind === 'count') journal.count(entry.counter);
  else if (entry.kind === 'remember') ledger.slot(slotKey(agentId, entry.key)).set(entry.value);
  else if (entry.kind === 'matter') {
    const news = updateMatter(ledger.touch(entry.threadId), entry.value);
    if (registry) queueMatterNews(ledger, registry, entry.threadId, news, agentId);
  } else {
    const record = ledger.touch(entry.threadId);
    record.notes = { ...record.notes, [agentId]: entry.value };
  }
}
