import type { AgentLabel, Effect, Importance, Message } from '../../sdk';

export const AGENT_ID = 'categorizer';

// These are keys. The owner may have renamed the labels, so text for the owner takes `context.labelName(key)`.
export const REPLY_NEEDED = 'reply_needed';
export const TODO = 'todo';
export const REVIEW = 'review';
export const SUMMARIZE = 'summarize';

export const BUILT_IN_CATEGORIES = [REPLY_NEEDED, TODO, REVIEW, SUMMARIZE] as const;

export const categoryLabels: AgentLabel[] = [
  {
    name: REPLY_NEEDED,
    color: '#f691b3',
    pending: true,
    owed: 'reply',
    when: 'A person expects a written answer from you.',
  },
  { name: TODO, color: '#fad165', pending: true, owed: 'task', when: 'You have to do something other than reply.' },
  { name: REVIEW, color: '#a479e2', when: 'Worth your own eyes, but nothing is owed.' },
  { name: SUMMARIZE, color: '#43d692', when: 'A line in the digest is enough.' },
];

export interface Category {
  label: string;
  when: string;
}

export const isOwed = (label: string): boolean => label === REPLY_NEEDED || label === TODO;

export const isBuiltIn = (label: string): boolean => BUILT_IN_CATEGORIES.some((each) => each === label);

/** The topics: the labels that the owner's own agents add. */
export function ownersCategories(labels: AgentLabel[]): Category[] {
  return labels.flatMap(({ name, when }) =>
    when === undefined || categoryLabels.some((builtIn) => builtIn.name === name) ? [] : [{ label: name, when }],
  );
}

/** "Tasks", for a label that is nested as "Mailroom/Tasks". */
export const shortName = (name: string): string => name.slice(name.lastIndexOf('/') + 1);

/** The labels that show that a thread has been sorted: the categories, and those that take over from one. */
export function sortingLabels(labels: AgentLabel[]): string[] {
  return labels.flatMap(({ name, when, succeeds }) => ((when ?? succeeds) === undefined ? [] : [name]));
}

/** What was decided about a mail. */
export interface Verdict {
  /** One of the four. */
  label: string;
  reason: string;
  topics?: string[];
  due?: string;
  /** Until `withFacts` has seen the verdict, only a model's has one. */
  importance?: Importance;
  weight?: number;
  /** The message that it is about, which may be a request that came just before the newest. */
  about?: Message;
  /** Gmail has been searched for the owner's mail to its sender. */
  isLookedUp?: boolean;
  isByRule?: boolean;
  archives?: boolean;
  /** A model read the mail with what came before it. */
  isByModel?: boolean;
}

/** The labels that show a verdict. Topics stand beside what is owed, and in place of a label that owes nothing. */
export function labelsFor({ label, topics = [] }: { label: string; topics?: string[] }): string[] {
  return topics.length === 0 || isOwed(label) ? [label, ...topics] : topics;
}

/** What must come off a thread that has the labels `carried`, when the owner chooses this one. */
export function labelsReplacedBy(chosen: string, carried: string[], labels: AgentLabel[]): string[] {
  const topics = ownersCategories(labels).map(({ label }) => label);
  const others = sortingLabels(labels).filter((label) => label !== chosen);
  if (topics.includes(chosen)) return others.filter((label) => !topics.includes(label) && !isOwed(label));
  // While something is owed, the choice is about that and not about the topics.
  return [chosen, ...carried].some(isOwed) ? others.filter((label) => !topics.includes(label)) : others;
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

export function saveNote(threadId: string, value: SortingNote): Effect {
  return { kind: 'note', threadId, value };
}
