import type { UndoStep } from '../ledger/records';
import { unique, without } from '../lists';
import type { Workbench } from './workbench';

/** The first change of an execution makes it the run that can be undone. */
export function rememberForUndo({ ledger, clock }: Workbench, threadId: string, step: UndoStep): void {
  if (step.added.length + step.removed.length === 0 && !step.drafted) return;
  if (ledger.head.undoableRun !== clock.startedAt) {
    ledger.head.undoableRun = clock.startedAt;
    ledger.undo.clear();
  }
  const earlier = ledger.undo.get(threadId) ?? { added: [], removed: [] };
  ledger.undo.set(threadId, {
    added: unique([...without(earlier.added, step.removed), ...without(step.added, earlier.removed)]),
    removed: unique([...without(earlier.removed, step.added), ...without(step.removed, earlier.added)]),
    drafted: earlier.drafted || step.drafted,
  });
}
