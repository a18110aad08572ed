import type { Effect } from './effects';
import type { Thread } from './thread';

/** Whether the ledger still follows a draft that this agent made in the thread. */
export function holdsDraftBy(agent: string, { draft }: Pick<Thread, 'draft'>): boolean {
  return draft?.agent === agent && draft.draftId !== undefined;
}

export function withdrawDraftBy(agent: string, thread: Thread, reason: string): Effect[] {
  return holdsDraftBy(agent, thread) ? [{ kind: 'discard', threadId: thread.id, reason }] : [];
}
