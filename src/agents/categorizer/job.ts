import { type AgentContext, categoriesIn } from '../../core/agent';
import { arrivals, isOwnersLabelling, type Thread } from '../../core/thread';
import type { SortingNote } from './note';

export interface Job {
  thread: Thread;
  /** The incoming messages that neither we nor the owner have decided about. */
  unsorted: string[];
}

/** Where in the thread's changes the owner last added or removed a category; -1 if they did not. */
export function ownersLastWord({ changes }: Thread, { labels }: AgentContext): number {
  const categories = categoriesIn(labels);
  return changes.map((change) => isOwnersLabelling(change) && categories.includes(change.label)).lastIndexOf(true);
}

export function toJob(thread: Thread, context: AgentContext): Job {
  const since = arrivals({ changes: thread.changes.slice(ownersLastWord(thread, context) + 1) }, 'INBOX');
  return { thread, unsorted: since.slice(since.indexOf(context.memory.note<SortingNote>(thread.id)?.on ?? '') + 1) };
}
