import type { QueueItem } from '../agent';
import type { Ledger } from '../ledger/ledger';
import type { Wake } from '../ledger/records';
import { entryBytes } from '../ledger/shards';
import { groupBy, unique, without } from '../lists';
import { DAY } from '../local-time';
import type { Roster } from '../roster';
import type { Change } from '../thread';
import { splitWakeKey } from './queue';

/** In bytes. Backlog is queued up to `refill`; only an agent's own `wake` effects take it further. */
const BUDGET = { news: 75_000, backlog: 75_000, refill: 60_000 };
/** How long work waits for an agent that is switched off or gone. */
const PATIENCE = 7 * DAY;
const MOST_KEPT = 30;

type Entry = [key: string, wake: Wake];

const bytesOf = (entries: Entry[]): number => entries.reduce((bytes, entry) => bytes + entryBytes(entry), 0);
const agentOf = ([key]: Entry): string => splitWakeKey(key).agentId;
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
  const all = head.missed ?? [];
  const open = all.find(
    ({ agent, since, dropped, reached, notBefore }) =>
      agent === work.agent && since !== undefined && !dropped === !work.dropped && !reached && !notBefore,
  );
  const dropped = work.dropped && {
    kinds: unique([...(open?.dropped?.kinds ?? []), ...work.dropped.kinds]),
    cursor: earlierCursor(open?.dropped?.cursor ?? work.dropped.cursor, work.dropped.cursor),
    until: head.cursor,
    kept: [...(open?.dropped?.kept ?? []), ...(work.dropped.kept ?? [])].slice(-MOST_KEPT),
  };
  const since = Math.min(open?.since ?? work.since, work.since);
  head.missed = [{ agent: work.agent, since, dropped }, ...without(all, open ? [open] : [])];
}

/** A search goes by labels and notes, so it can take new mail for dealt with in a thread that the agent has met before. */
function hardToFind({ threads }: Ledger, entries: Entry[]): QueueItem[] {
  return entries.flatMap(([key, { changes }]) => {
    const { agentId, threadId } = splitWakeKey(key);
    const isMetBefore = threads.get(threadId)?.notes?.[agentId] !== undefined;
    return isMetBefore && changes.some(({ kind }) => kind === 'arrived') ? [{ threadId, changes }] : [];
  });
}

/** For a thread whose news outranks the mail that was dropped. */
export function releaseKeptMail({ head }: Ledger, threadId: string): void {
  for (const { dropped } of head.missed ?? []) {
    if (dropped?.kept) dropped.kept = dropped.kept.filter((item) => item.threadId !== threadId);
  }
}

function drop(ledger: Ledger, roster: Roster, entries: Entry[], isIdle: (agentId: string) => boolean): void {
  const { head, queue, threads } = ledger;
  for (const [agentId, own] of groupBy(entries, agentOf)) {
    for (const [key] of own) queue.delete(key);
    // An agent that was switched off is not owed what happened meanwhile, but unsorted mail is always sorted.
    if (isIdle(agentId) && !roster.agents.some(({ id, essential }) => id === agentId && essential)) continue;
    const since = own.reduce(
      (first, [key, { at }]) => Math.min(first, at, threads.get(splitWakeKey(key).threadId)?.seenAt ?? at),
      head.syncedAt,
    );
    const cursor = own.reduce((first, [, wake]) => earlierCursor(first, wake.cursor ?? first), head.cursor);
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
export function trimQueue(ledger: Ledger, roster: Roster): void {
  const working = roster.agents.filter((agent) => roster.switchOf(agent) !== false).map(({ id }) => id);
  const isIdle = (agentId: string): boolean => !working.includes(agentId);
  const isExpired = (entry: Entry): boolean => isIdle(agentOf(entry)) && entry[1].at < ledger.head.syncedAt - PATIENCE;
  drop(ledger, roster, [...ledger.queue].filter(isExpired), isIdle);

  const backlog = [...ledger.queue].filter(isBacklog);
  const news = [...ledger.queue].filter((entry) => !isBacklog(entry));
  for (const [entries, budget] of [
    [news, BUDGET.news],
    [backlog, BUDGET.backlog],
  ] as const) {
    let excess = bytesOf(entries) - budget;
    if (excess <= 0) continue;
    const findable = entries.filter(([, { changes }]) => !changes.some(({ kind }) => kind === 'requested'));
    const groups = [...groupBy(findable, (entry) => [agentOf(entry), ...kindsIn([entry])].join()).values()]
      .map((group) => ({ group, bytes: bytesOf(group), idle: group.some((entry) => isIdle(agentOf(entry))) }))
      .sort((a, b) => Number(b.idle) - Number(a.idle) || b.bytes - a.bytes);
    for (const { group, bytes } of groups) {
      if (excess <= 0) break;
      drop(ledger, roster, group, isIdle);
      excess -= bytes;
    }
  }
  const known = roster.agents.map(({ id }) => id);
  ledger.head.missed &&= ledger.head.missed.filter(({ agent }) => known.includes(agent));
}
