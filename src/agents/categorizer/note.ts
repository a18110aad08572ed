import type { Effect } from '../../core/effects';

/** What the categorizer last did about a thread. */
export interface SortingNote {
  /** The newest incoming message that it has dealt with. Empty when the owner decided first. */
  on: string;
  /** The category that it gave, for as long as the owner's changing it would be a correction. */
  as?: string;
  /** The message that it gave the category for, if that is not `on`. */
  of?: string;
}

export function noting(threadId: string, value: SortingNote): Effect {
  return { kind: 'note', threadId, value };
}
