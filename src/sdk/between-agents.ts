// What one built-in agent must know of another. No agent may import another, and the engine knows none of them.

import type { ReviseEffect } from '../core/effects';
import { formatRule, isWritable, type TypedRule } from '../core/rules';
import { flag, titled } from '../core/settings/kinds';

/** The summarizer's setting. The categorizer reads it too, since it makes `summarize` take mail out of sight at once. */
export const archiveOnLabel = titled(
  'Archive at once',
  flag('SUMMARIZER_ARCHIVE_ON_LABEL', false, 'Archive a thread as soon as it is labelled summarize.'),
);

/** The agent in whose `memory.md` the rules stand. */
export const RULE_KEEPER = 'categorizer';

/**
 * Adds rules that the owner has agreed to, and removes others, in the sorter's lessons. They count as the owner's own,
 * and the Lessons card can forget them. One that is not `isWritable` is left out.
 */
export function changeRules(change: { add?: TypedRule[]; remove?: TypedRule[] }, reason: string): ReviseEffect {
  const lines = (rules: TypedRule[] = []): string[] => rules.filter(isWritable).map((rule) => `- ${formatRule(rule)}`);
  const revisions = [
    ...lines(change.remove).map((from) => ({ from, of: RULE_KEEPER })),
    ...lines(change.add).map((to) => ({ to, of: RULE_KEEPER })),
  ];
  return { kind: 'revise', revisions, reason };
}
