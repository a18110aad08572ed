import { type AnyEffectType, defineEffect } from '../../core/effect-type';
import type { ReviseEffect } from '../../core/effects';
import { attempt } from '../../core/errors';
import { checkSize, reviseLessons } from '../../core/memory';

/** Changes an agent's `memory.md`. Its lessons are its own, so it needs no permission. */
const revise = defineEffect<ReviseEffect, Pick<ReviseEffect, 'revisions' | 'undoable'>>({
  kind: 'revise',
  delivery: 'repeatable',
  allowedBy: () => [],
  check: (effect, _services, agent) => checkSize(agent, effect),
  describe: () => 'would revise its lessons',
  wouldCount: () => [],
  prepare: ({ revisions, undoable }) => ({ revisions, undoable }),
  write: (intents, { engine: { knowledge, ledger } }) =>
    intents.map(({ agent, revisions }) => attempt(() => reviseLessons(agent, revisions, knowledge, ledger))),
  afterWrite: ({ undoable }) => ({ summary: undoable ? 'changed your rules' : 'revised its lessons' }),
  undo: (_receipt, { agent, revisions, undoable }) => {
    const reversed = revisions.map(({ from, to, of = agent }) => ({ from: to, to: from, of })).reverse();
    return undoable && reversed.length > 0 ? [{ kind: 'revise', revisions: reversed, reason: 'You undid it.' }] : [];
  },
});

export const lessonEffects: AnyEffectType[] = [revise];
