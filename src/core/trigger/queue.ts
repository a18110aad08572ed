import type { Agent, QueueItem } from '../agent';
import type { Ledger } from '../ledger/ledger';
import type { Wake } from '../ledger/records';
import { holdsDraftBy } from '../own-draft';
import type { Roster } from '../roster';
import type { Change } from '../thread';

const CHANGES_KEPT = 16;

export const wakeKey = (agentId: string, threadId: string): string => `${agentId} ${threadId}`;

export function splitWakeKey(key: string): { agentId: string; threadId: string } {
  const space = key.lastIndexOf(' ');
  return { agentId: key.slice(0, space), threadId: key.slice(space + 1) };
}

/** By thread id, oldest first. */
export function wakesOf(agentId: string, { queue }: Ledger): Map<string, Wake> {
  const prefix = wakeKey(agentId, '');
  const own = [...queue].filter(([key]) => key.startsWith(prefix));
  return new Map(own.map(([key, wake]) => [key.slice(prefix.length), wake]));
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

function startOf(earlier: Wake | undefined, later: Wake): Pick<Wake, 'at' | 'cursor'> {
  return { at: Math.min(earlier?.at ?? later.at, later.at), cursor: earlier?.cursor ?? later.cursor };
}

/** News makes a thread the newest work, with a clean slate. */
export function enqueue({ queue }: Ledger, agentId: string, threadId: string, wake: Wake): void {
  const key = wakeKey(agentId, threadId);
  const earlier = queue.get(key);
  queue.delete(key);
  queue.set(key, { ...wake, ...startOf(earlier, wake), changes: joined(earlier?.changes ?? [], wake.changes) });
}

/** Returns work that was taken and not finished, before any news that has come since. */
export function putBack({ queue }: Ledger, agentId: string, threadId: string, wake: Wake): void {
  const key = wakeKey(agentId, threadId);
  const newer = queue.get(key);
  queue.set(key, newer ? { ...newer, ...startOf(wake, newer), changes: joined(wake.changes, newer.changes) } : wake);
}

export function showsWatchedLabel(changes: Change[], watched: string[]): boolean {
  return changes.some(
    (change) => (change.kind === 'arrived' || change.kind === 'labelled') && watched.includes(change.label),
  );
}

/** Whether these changes are any business of the agent's. `cause` is the agent that made them, if one did. */
export function concerns(
  agent: Agent,
  ledger: Ledger,
  roster: Roster,
  { threadId, changes, cause }: QueueItem & { cause?: string },
): boolean {
  const watched = roster.watchedBy(agent);
  if (showsWatchedLabel(changes, watched) || ledger.queue.has(wakeKey(agent.id, threadId))) return true;
  const record = ledger.threads.get(threadId);
  const justRemoved = changes.flatMap((change) => (change.kind === 'unlabelled' ? [change.label] : []));
  const labels = [...(record?.labels ?? []), ...justRemoved];
  const isWatching = cause === undefined && labels.some((label) => watched.includes(label));
  return agent.followsThreads === true && (holdsDraftBy(agent.id, record ?? {}) || isWatching);
}

/** Queues a thread for every agent that these changes concern, except the one that made them. */
export function wakeAgents(ledger: Ledger, roster: Roster, news: QueueItem & { at: number; cause?: string }): void {
  const { threadId, changes, at, cause } = news;
  for (const agent of roster.agents) {
    if (agent.id !== cause && concerns(agent, ledger, roster, news))
      enqueue(ledger, agent.id, threadId, { at, cursor: ledger.head.cursor, changes });
  }
}
