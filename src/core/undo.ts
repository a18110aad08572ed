import { intendDiscard } from './executor/discards';
import { intendRelabelling } from './executor/labels';
import { keep } from './memory';
import { splitQueueKey } from './queue';
import type { Services } from './services';
import { combined, type RunStep, setSteps, stepsOf } from './undo-steps';

export const UNDO = 'undo';
const REASON = 'You undid the run.';

function uncount({ journal }: Services, { added, drafted, run }: RunStep): void {
  for (const label of added) journal.uncount(`label:${label}`, run);
  if (drafted) journal.uncount('draft', run);
}

/** A label such as `summarized` says that an agent has finished with the thread. Without it, the work is owed again. */
function reopen({ ledger, journal, registry }: Services, threadId: string, takenOff: string[]): void {
  for (const { id, labels = [] } of registry.agents) {
    const wasFinished = labels.some(({ name, succeeds }) => succeeds !== undefined && takenOff.includes(name));
    if (wasFinished) keep(id, { kind: 'note', threadId, value: undefined }, ledger, journal);
  }
}

function revert(services: Services, threadId: string, { added, removed, drafted }: RunStep): void {
  if (drafted) intendDiscard(services, UNDO, { threadId, reason: REASON });
  if (added.length + removed.length === 0) return;
  const change = { threadId, add: removed, remove: added };
  intendRelabelling(services, { ...change, kind: 'relabel', agent: UNDO, reason: REASON, manner: 'undoing' });
  services.ledger.touch(threadId).overruled = true;
  reopen(services, threadId, added);
}

/**
 * Puts in the outbox what reverts a run, and what later runs did to the same threads, since that followed from it.
 * Call it just after a sync, which drops the threads that the owner has touched since. The sorter's notes stay, so the
 * threads are not sorted again.
 */
export function undoRun(services: Services, run: number | undefined): void {
  const { ledger } = services;
  const undone = new Set<string>();
  for (const threadId of [...ledger.undo.keys()]) {
    const steps = stepsOf(ledger, threadId);
    const first = steps.findIndex((step) => step.run === run);
    if (first < 0) continue;
    const reverted = steps.splice(first);
    for (const step of reverted) uncount(services, step);
    revert(services, threadId, reverted.reduce(combined));
    setSteps(ledger, threadId, steps);
    undone.add(threadId);
  }
  for (const key of ledger.queue.keys()) if (undone.has(splitQueueKey(key).threadId)) ledger.queue.delete(key);
}
