import type { Problem, SavedMessage } from '../mail-files/open-mail';

export const LABELS = ['reply_needed', 'todo', 'review', 'summarize'] as const;

export type Label = (typeof LABELS)[number];

/** One thread, and what should become of it. */
export interface Case {
  id: string;
  label: Label;
  /** Oldest first. */
  messages: SavedMessage[];
  split?: 'dev' | 'test';
  language?: string | undefined;
  tags?: string[];
  /** For each question, words of which a draft that takes it up will use at least one. */
  questions?: string[][];
}

export interface CaseSet {
  cases: Case[];
  /** The account's address, then its aliases, as far as the set tells. */
  owners: string[];
  problems: Problem[];
}

/** Reads a label as people type it: "Reply needed", "To-do". A digest moves `summarize` on to `summarized`. */
export function labelFrom(text: string): Label | undefined {
  const letters = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');
  const typed = letters(text).replace(/^summari[sz]ed?$/, 'summarize');
  return LABELS.find((label) => letters(label) === typed);
}
