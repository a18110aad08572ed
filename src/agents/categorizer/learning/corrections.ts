import type { AgentMemory } from '../../../core/agent';
import type { Bookkeeping } from '../../../core/effects';
import { lastThatFit } from '../../../knowledge/lessons';

const PREFIX = 'correction/';
const KEPT_BYTES = 11_000;

export const CORRECTED = 'corrected';

/** Counted on any day, against the corrections of the day that it names. */
export const withdrawnFrom = (day: string): string => `uncorrected:${day}`;

/** What the owner did to a label of ours. A thread has at most one. */
export interface Correction {
  threadId: string;
  /** The message that was sorted. */
  on: string;
  /** Its list, or else its sender. */
  source: string;
  byMachine?: true;
  given: string;
  /** Undefined when the label was only taken off. */
  wanted?: string;
  at: number;
  /** The label that the last rehearsal gave. */
  rehearsed?: string;
}

type Stored = Omit<Correction, 'threadId'>;

/** Oldest first. */
export function correctionsIn(memory: AgentMemory): Correction[] {
  const stored = [...memory.recallAll<Stored>(PREFIX)];
  return stored.map(([threadId, rest]) => ({ ...rest, threadId })).sort((a, b) => a.at - b.at);
}

/** Writes what differs between the two lists. The oldest corrections make room. */
export function storeCorrections(before: Correction[], after: Correction[]): Bookkeeping[] {
  const kept = lastThatFit(after, KEPT_BYTES);
  const dropped = before.filter(({ threadId }) => !kept.some((each) => each.threadId === threadId));
  const changed = kept.filter((correction) => !before.includes(correction));
  return [
    ...dropped.map(({ threadId }): Bookkeeping => ({ kind: 'remember', key: PREFIX + threadId, value: undefined })),
    ...changed.map(({ threadId, ...value }): Bookkeeping => ({ kind: 'remember', key: PREFIX + threadId, value })),
  ];
}
