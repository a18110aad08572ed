import type { AgentMemory } from '../../../core/agent';
import type { Effect } from '../../../core/effects';
import { lastThatFit } from '../../../knowledge/lessons';

const KEY = 'edits';
const MOST = { edits: 15, bytes: 7900 };

/** A draft that the owner changed and sent, until the next reflection. What they sent is read again then. */
export interface Edit {
  threadId: string;
  sentId: string;
  draft: string;
}

export function pendingEdits(memory: AgentMemory): Edit[] {
  return memory.recall<Edit[]>(KEY) ?? [];
}

export function keepEdits(edits: Edit[]): Effect {
  const kept = lastThatFit(edits.slice(-MOST.edits), MOST.bytes);
  return { kind: 'remember', key: KEY, value: kept.length > 0 ? kept : undefined };
}
