import { type Effect, retry } from '../../src/core/effects';
import { attempt } from '../../src/core/errors';
import type { Thread } from '../../src/core/thread';

export interface Sifted<Next> {
  effects: Effect[];
  rest: Next[];
}

/** One step for many threads. Each either ends here with its effects, or goes on among the rest. */
export function sift<Item, Next>(items: Item[], decide: (item: Item) => Next | Effect[]): Sifted<Next> {
  const sifted: Sifted<Next> = { effects: [], rest: [] };
  for (const item of items) {
    const decision = decide(item);
    if (Array.isArray(decision)) sifted.effects.push(...decision);
    else sifted.rest.push(decision);
  }
  return sifted;
}

/** Each thread comes with what was fetched for it. One that throws is tried again later, and stops no other. */
export function siftOrRetry<Item extends { thread: Thread }, Fetched, Next>(
  pairs: [Item, Fetched][],
  decide: (item: Item, fetched: Fetched) => Next | Effect[],
): Sifted<Next> {
  return sift<[Item, Fetched], Next>(pairs, ([item, fetched]) => {
    const decision = attempt(() => decide(item, fetched));
    return decision.ok ? decision.value : retry(item.thread, decision.error);
  });
}
