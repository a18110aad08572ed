import { type Effect, retry } from '../../core/effects';
import { attempt } from '../../core/errors';
import type { Thread } from '../../core/thread';

/**
 * One step for many threads, each paired with what was fetched for it. A thread either ends here with its effects,
 * or goes on among the rest. One that throws is tried again later, and does not stop the others.
 */
export function sift<Item extends { thread: Thread }, Fetched, Next>(
  pairs: [Item, Fetched][],
  decide: (item: Item, fetched: Fetched) => Next | Effect[],
): { effects: Effect[]; rest: Next[] } {
  const effects: Effect[] = [];
  const rest: Next[] = [];
  for (const [item, fetched] of pairs) {
    const decision = attempt(() => decide(item, fetched));
    if (!decision.ok) effects.push(...retry(item.thread, decision.error));
    else if (Array.isArray(decision.value)) effects.push(...decision.value);
    else rest.push(decision.value);
  }
  return { effects, rest };
}
