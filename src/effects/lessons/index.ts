import { type AnyEffectType, defineEffect } from '../../core/effect-type';
import type { ReviseEffect } from '../../core/effects';
import { attempt } from '../../core/errors';
import { checkSize, reviseLessons } from '../../core/memory';

/** Changes an agent's `memory.md`. Its lessons are its own, so it needs no permission. */
const revise = defineEffect<ReviseEffect, Pick<ReviseEffect, 'revisions'>>({
  kind: 'revise',
  delivery: 'repeatable',
  allowedBy: () => [],
  check: (effect, _services, agent) => checkSize(agent, effect),
  describe: () => 'would revise its lessons',
  wouldCount: () => [],
  prepare: ({ revisions }) => ({ revisions }),
  write: (intents, { engine: { knowledge, ledger } }) =>
    intents.map(({ agent, revisions }) => attempt(() => reviseLessons(agent, revisions, knowledge, ledger))),
  afterWrite: () => ({ summary: 'revised its lessons' }),
});

export const lessonEffects: AnyEffectType[] = [revise];
