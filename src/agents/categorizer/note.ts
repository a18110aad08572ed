import type { Effect } from '../../core/effects';

/** What the categorizer last did about a thread. */
export interface SortingNote {
  /** The newest incoming message that it has dealt with. Empty when the owner decided first. */
  on: string;
  /** The category that it gave, until the owner changes it. */
  as?: string;
}

export function noting(threadId: string, value: SortingNote): Effect {
  return { kind: 'note', threadId, value };
}
