import type { AgentMemory } from './agent';
import type { Bookkeeping, ReviseEffect } from './effects';
import { MailroomError } from './errors';
import type { Journal } from './journal';
import type { Ledger } from './ledger/ledger';
import { entryBytes } from './ledger/shards';
import { wakesOf } from './trigger/queue';

const LARGEST = { note: 600, remember: 8000, revise: 8000 };

const slotKey = (agentId: string, key: string): string => `${agentId}/${key}`;

export function memoryOf(agentId: string, ledger: Ledger): AgentMemory {
  return {
    recall: <T>(key: string) => ledger.slot<T>(slotKey(agentId, key)).get(),
    recallAll: <T>(prefix: string) => {
      const start = slotKey(agentId, prefix);
      const found = [...ledger.slots].filter(([key]) => key.startsWith(start));
      return new Map(found.map(([key, value]) => [key.slice(start.length), value as T]));
    },
    note: <T>(threadId: string) => ledger.threads.get(threadId)?.notes?.[agentId] as T | undefined,
    draft: <Details>(threadId: string) =>
      ledger.drafts.get(threadId) as { text: string; details?: Details } | undefined,
    queued: () => new Set(wakesOf(agentId, ledger).keys()),
    blindSpot: () => ledger.head.blindSpot,
  };
}

/** One oversized value would otherwise keep the whole ledger from being saved. */
export function checkSize(agentId: string, entry: Exclude<Bookkeeping, { kind: 'count' }> | ReviseEffect): void {
  if (entryBytes(['', entry.kind === 'revise' ? entry : entry.value]) <= LARGEST[entry.kind]) return;
  throw new MailroomError(
    'not-allowed',
    `${agentId} tried to ${entry.kind} over ${LARGEST[entry.kind]} bytes; keep it smaller.`,
  );
}

export function keep(agentId: string, entry: Bookkeeping, ledger: Ledger, journal: Journal): void {
  if (entry.kind === 'count') journal.count(entry.counter);
  else if (entry.kind === 'remember') ledger.slot(slotKey(agentId, entry.key)).set(entry.value);
  else {
    const record = ledger.touch(entry.threadId);
    record.notes = { ...record.notes, [agentId]: entry.value };
  }
}
