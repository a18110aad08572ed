import { splitWakeKey } from '../trigger/queue';
import { intendDiscard } from './discards';
import type { Executor } from './executor';
import { intendRelabelling } from './labels';
import type { Workbench } from './workbench';

const AGENT = 'undo';
const REASON = 'You undid the last run.';

/**
 * Reverts the last run that changed anything. Call it just after a sync, which drops the threads that the owner has
 * touched since. The agents' notes stay, so the work is not done again.
 */
export function undoLastRun(bench: Workbench, executor: Executor): void {
  const { ledger } = bench;
  for (const [threadId, { added, removed, drafted }] of ledger.undo) {
    if (drafted) intendDiscard(bench, AGENT, { threadId, reason: REASON });
    if (added.length + removed.length === 0) continue;
    intendRelabelling(bench, {
      kind: 'relabel',
      agent: AGENT,
      threadId,
      add: removed,
      remove: added,
      reason: REASON,
      manner: 'undoing',
    });
    ledger.touch(threadId).overruled = true;
  }
  for (const key of ledger.queue.keys()) {
    if (ledger.undo.has(splitWakeKey(key).threadId)) ledger.queue.delete(key);
  }
  ledger.undo.clear();
  executor.flush();
}
