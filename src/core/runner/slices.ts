import type { Agent } from '../agent';
import { isLastTry } from '../failures';
import type { Ledger } from '../ledger/ledger';
import type { Wake } from '../ledger/records';
import type { Thread } from '../thread';

const LARGEST_SLICE = 70;
/** Less than this is not worth a model call and a round of labelling, when more is waiting. */
const SMALLEST_SLICE = 10;
const UNITS_PER_THREAD = 200;
const UNITS_PER_SLICE = 250;

export function toThread(id: string, { changes, tries = 0 }: Wake, ledger: Ledger): Thread {
  const { labels = [], newest, draft } = ledger.threads.get(id) ?? {};
  return { id, labels, changes, newestMessageId: newest, draft, isLastTry: isLastTry(tries) };
}

/** New mail first, and what has failed before last. */
export function byPriority(wakes: [string, Wake][]): [string, Wake][] {
  const rank = ([, { tries = 0, backlog, killed }]: [string, Wake]): number => {
    // The first kill was shared with a whole slice, and says little about this thread.
    const killedAlone = killed ? killed.times - 1 : 0;
    return (tries + killedAlone) * 2 + Number(backlog === true);
  };
  return [...wakes].reverse().sort((a, b) => rank(a) - rank(b));
}

/** A thread that may be killing runs goes alone, and ends the slice before it. */
export function upToSuspect(wakes: [string, Wake][]): [string, Wake][] {
  const suspect = wakes.findIndex(([, { killed }]) => killed);
  return suspect === -1 ? wakes : wakes.slice(0, Math.max(suspect, 1));
}

export function unitsFor(agent: Agent, thread: Thread): number {
  return agent.unitsFor?.(thread) ?? UNITS_PER_THREAD;
}

/** The first threads that this minute's quota and the agent's allowance can pay for. */
export function cutSlice(
  agent: Agent,
  waiting: Thread[],
  room: { units: number; threads: number; isFirst: boolean },
): Thread[] {
  const slice: Thread[] = [];
  let units = room.units - UNITS_PER_SLICE;
  let threads = room.threads;
  for (const thread of waiting.slice(0, LARGEST_SLICE)) {
    // On its last try a thread goes alone, so that it can neither spoil others nor be blamed for them.
    if (thread.isLastTry && slice.length > 0) break;
    const cost = unitsFor(agent, thread);
    units -= cost;
    if (cost > 0 && threads-- <= 0) break;
    if (cost > 0 && units < 0) return room.isFirst || slice.length >= SMALLEST_SLICE ? slice : [];
    slice.push(thread);
    if (thread.isLastTry) break;
  }
  return slice;
}
