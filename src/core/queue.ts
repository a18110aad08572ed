// The threads that each agent has yet to deal with, and what happens when there are more than the ledger can hold.
import type { Agent, QueueItem } from './agent';
import { entryBytes, type Ledger } from './ledger';
import { groupBy, sumOf, unique, withPrefix } from './lists';
import type { QueueEntry } from './records';
import type { Registry } from './registry';
import { type Change, hasChange, holdsDraftBy, labelsIn } from './thread';
import { DAY } from './time';

const CHANGES_KEPT = 16;

export const queueKey = (agentId: string, threadId: string): string => `${agentId} ${threadId}`;

export function splitQueueKey(key: string): { agentId: string; threadId: string } {
  const space = key.lastIndexOf(' ');
  return { agentId: key.slice(0, space), threadId: key.slice(space + 1) };
}

/** By thread id, oldest first. */
export function queuedFor(agentId: string, { queue }: Ledger): Map<string, QueueEntry> {
  return withPrefix(queue, queueKey(agentId, ''));
}

/** Of two like changes, such as two saves of a draft, the later says it all. */
function joined(earlier: Change[], later: Change[]): Change[] {
  const latest = new Map<string, Change>();
  for (const change of [...earlier, ...later]) {
    const key = change.kind === 'requested' ? change.kind : JSON.stringify(change);
    latest.delete(key);
    latest.set(key, change);
  }
  return [...latest.values()].slice(-CHANGES_KEPT);
}

function startOf(earlier: QueueEntry | undefined, later: QueueEntry): Pick<QueueEntry, 'at' | 'cursor'> {
  return { at: Math.min(earlier?.at ?? later.at, later.at), cursor: earlier?.cursor ?? later.cursor };
}

/** A new change moves the thread to the newest end, and clears its count of tries. */
export function enqueue({ queue }: Ledger, agentId: string, threadId: string, entry: QueueEntry): void {
  const key = queueKey(agentId, threadId);
  const earlier = queue.get(key);
  queue.delete(key);
  queue.set(key, { ...entry, ...startOf(earlier, entry), changes: joined(earlier?.changes ?? [], entry.changes) });
}

/** Returns work that was taken and not finished, before any news that has come since. */
export function putBack({ queue }: Ledger, agentId: string, threadId: string, entry: QueueEntry): void {
  const key = queueKey(agentId, threadId);
  const newer = queue.get(key);
  queue.set(key, newer ? { ...newer, ...startOf(entry, newer), changes: joined(entry.changes, newer.changes) } : entry);
}

export function showsWatchedLabel(changes: Change[], watched: string[]): boolean {
  return changes.some((change) => 'label' in change && change.kind !== 'unlabelled' && watched.includes(change.label));
}

/** Whether these changes are any business of the agent's. `cause` is the agent that made them, if one did. */
export function concerns(
  agent: Agent,
  ledger: Ledger,
  registry: Registry,
  { threadId, changes, cause }: QueueItem & { cause?: string },
): boolean {
  const watched = registry.watchedBy(agent);
  if (showsWatchedLabel(changes, watched) || ledger.queue.has(queueKey(agent.id, threadId))) return true;
  const record = ledger.threads.get(threadId);
  const labels = [...(record?.labels ?? []), ...labelsIn(changes, 'unlabelled')];
  const isWatching = cause === undefined && labels.some((label) => watched.includes(label));
  return agent.followsThreads === true && (holdsDraftBy(agent.id, record ?? {}) || isWatching);
}

/** Queues a thread for every agent that these changes concern, except the one that made them. */
export function queueForAgents(
  ledger: Ledger,
  registry: Registry,
  news: QueueItem & { at: number; cause?: string },
): void {
  const { threadId, changes, at, cause } = news;
  for (const agent of registry.agents) {
    if (agent.id !== cause && concerns(agent, ledger, registry, news))
      enqueue(ledger, agent.id, threadId, { at, cursor: ledger.head.cursor, changes });
  }
}

/** Queues a thread for the agents that watch these changes to what is known about it. Nobody else need look again. */
export function queueMatterNews(
  ledger: Ledger,
  registry: Registry,
  threadId: string,
  names: string[],
  cause: string,
): void {
  const { syncedAt: at, cursor } = ledger.head;
  for (const agent of registry.agents) {
    const watched = names.filter((name) => registry.watchedBy(agent).includes(name));
    const changes = watched.map((label): Change => ({ kind: 'matter', label }));
    if (agent.id !== cause && changes.length > 0) enqueue(ledger, agent.id, threadId, { at, cursor, changes });
  }
}

/** In bytes. Backlog is queued up to `refill`; only an agent's own `wake` effects take it further. */
const BUDGET = { news: 75_000, backlog: 75_000, refill: 60_000 };
/** How long work waits for an agent that is switched off or gone. */
const LONGEST_WAIT = 7 * DAY;
const MOST_KEPT = 30;

type Entry = [key: string, entry: QueueEntry];

const bytesOf = (entries: Entry[]): number => sumOf(entries, entryBytes);
const agentOf = ([key]: Entry): string => splitQueueKey(key).agentId;
const isBacklog = ([, { backlog }]: Entry): boolean => backlog === true;

/** A change without what is particular to its thread. */
export function kindOf(change: Change): string {
  return `${change.kind} ${'label' in change ? change.label : ''}\n${'by' in change ? change.by : ''}`;
}

export function isKind(text: string, kind: Change['kind'], label: string): boolean {
  return text.startsWith(`${kind} ${label}\n`);
}

const kindsIn = (entries: Entry[]): string[] =>
  unique(entries.flatMap(([, { changes }]) => changes.map(kindOf))).sort();

export function backlogRoom({ queue }: Ledger): number {
  return BUDGET.refill - bytesOf([...queue].filter(isBacklog));
}

const earlierCursor = (a: string, b: string): string => (Number(a) <= Number(b) ? a : b);

/** Adds work that is to be found later. It joins an earlier search of the same agent that has not yet begun. */
export function addMissedWork(
  { head }: Ledger,
  work: { agent: string; since: number; dropped?: { kinds: string[]; cursor: string; kept?: QueueItem[] } },
): void {
  const open = head.missed.find(
    ({ agent, since, dropped, reached, notBefore }) =>
      agent === work.agent && since !== undefined && !dropped === !work.dropped && !reached && !notBefore,
  );
  const { kinds = [], cursor, kept = [] } = open?.dropped ?? {};
  const dropped = work.dropped && {
    kinds: unique([...kinds, ...work.dropped.kinds]),
    cursor: earlierCursor(cursor ?? work.dropped.cursor, work.dropped.cursor),
    until: head.cursor,
    kept: [...kept, ...(work.dropped.kept ?? [])].slice(-MOST_KEPT),
  };
  const since = Math.min(open?.since ?? work.since, work.since);
  head.missed = [{ agent: work.agent, since, dropped }, ...head.missed.filter((each) => each !== open)];
}

/** A search goes by labels and notes, so it can take new mail for dealt with in a thread that the agent has met before. */
function hardToFind({ threads }: Ledger, entries: Entry[]): QueueItem[] {
  return entries.flatMap(([key, { changes }]) => {
    const { agentId, threadId } = splitQueueKey(key);
    const isMetBefore = threads.get(threadId)?.notes?.[agentId] !== undefined;
    return isMetBefore && hasChange(changes, 'arrived') ? [{ threadId, changes }] : [];
  });
}

/** For a thread whose news outranks the mail that was dropped. */
export function releaseKeptMail({ head }: Ledger, threadId: string): void {
  for (const { dropped } of head.missed) {
    if (dropped?.kept) dropped.kept = dropped.kept.filter((item) => item.threadId !== threadId);
  }
}

function drop(ledger: Ledger, registry: Registry, entries: Entry[], isIdle: (agentId: string) => boolean): void {
  const { head, queue, threads } = ledger;
  for (const [agentId, own] of groupBy(entries, agentOf)) {
    for (const [key] of own) queue.delete(key);
    // An agent that was switched off is not owed what happened meanwhile, but unsorted mail is always sorted.
    if (isIdle(agentId) && !registry.agentWith(agentId)?.essential) continue;
    const since = own.reduce(
      (first, [key, { at }]) => Math.min(first, at, threads.get(splitQueueKey(key).threadId)?.seenAt ?? at),
      head.syncedAt,
    );
    const cursor = own.reduce((first, [, entry]) => earlierCursor(first, entry.cursor ?? first), head.cursor);
    addMissedWork(ledger, {
      agent: agentId,
      since,
      dropped: { kinds: kindsIn(own), cursor, kept: hardToFind(ledger, own) },
    });
    head.blindSpot = { from: since, noticedAt: head.syncedAt };
  }
}

/**
 * Keeps the queue within its budget, and notes where to find what it drops. The largest group of like changes goes
 * first, and goes whole. So a bulk action makes way for the few other things that came with it, and a replay of the
 * history can tell what was dropped from what was done. What the owner asked for in the sidebar always stays.
 */
export function trimQueue(ledger: Ledger, registry: Registry): void {
  const working = registry.agents.filter((agent) => registry.switchOf(agent) !== false).map(({ id }) => id);
  const isIdle = (agentId: string): boolean => !working.includes(agentId);
  const isExpired = (entry: Entry): boolean =>
    isIdle(agentOf(entry)) && entry[1].at < ledger.head.syncedAt - LONGEST_WAIT;
  drop(ledger, registry, [...ledger.queue].filter(isExpired), isIdle);

  const backlog = [...ledger.queue].filter(isBacklog);
  const news = [...ledger.queue].filter((entry) => !isBacklog(entry));
  for (const [entries, budget] of [
    [news, BUDGET.news],
    [backlog, BUDGET.backlog],
  ] as const) {
    let excess = bytesOf(entries) - budget;
    if (excess <= 0) continue;
    const findable = entries.filter(([, { changes }]) => !hasChange(changes, 'requested'));
    const groups = [...groupBy(findable, (entry) => [agentOf(entry), ...kindsIn([entry])].join()).values()]
      .map((group) => ({ group, bytes: bytesOf(group), idle: group.some((entry) => isIdle(agentOf(entry))) }))
      .sort((a, b) => Number(b.idle) - Number(a.idle) || b.bytes - a.bytes);
    for (const { group, bytes } of groups) {
      if (excess <= 0) break;
      drop(ledger, registry, group, isIdle);
      excess -= bytes;
    }
  }
  ledger.head.missed = ledger.head.missed.filter(({ agent }) => registry.agentWith(agent));
}
