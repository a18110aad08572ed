import type { AgentLabel, Effect } from '../../sdk';

export const BUILT_IN_CATEGORIES = ['reply_needed', 'todo', 'review', 'summarize'] as const;

export const categoryLabels: AgentLabel[] = [
  { name: 'reply_needed', color: '#f691b3', pending: true, when: 'A person expects a written answer from you.' },
  { name: 'todo', color: '#fad165', pending: true, when: 'You have to do something other than reply.' },
  { name: 'review', color: '#a479e2', when: 'Worth your own eyes, but nothing is owed.' },
  { name: 'summarize', color: '#43d692', when: 'A line in the digest is enough.' },
];

export interface Category {
  label: string;
  when: string;
}

/** The categories that the owner's own agents add. */
export function ownersCategories(labels: AgentLabel[]): Category[] {
  return labels.flatMap(({ name, when }) =>
    when === undefined || categoryLabels.some((builtIn) => builtIn.name === name) ? [] : [{ label: name, when }],
  );
}

/** What must come off a thread for it to have this category alone. */
export function rivalsOf(category: string, labels: AgentLabel[]): string[] {
  return labels.flatMap(({ name, when, succeeds }) =>
    name !== category && (when ?? succeeds) !== undefined ? [name] : [],
  );
}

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
