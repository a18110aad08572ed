import type { AgentLabel } from '../../core/agent';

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
