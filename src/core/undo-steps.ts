import type { Ledger } from './ledger';
import { groupBy, last, unique, without } from './lists';
import type { UndoStep } from './records';
import type { Services } from './services';

const RUNS_KEPT = 5;

/** What one run did to one thread. A run is known by the time at which it began. */
export type RunStep = Pick<UndoStep, 'added' | 'removed' | 'drafted'> & { run: number };

/** What undoing a run would take back. */
export interface UndoableRun {
  run: number;
  threads: number;
  /** Threads by label. Removing `INBOX` is archiving. */
  added: Record<string, number>;
  removed: Record<string, number>;
  drafts: number;
}

/** Oldest first. */
export function stepsOf({ undo, head }: Ledger, threadId: string): RunStep[] {
  const stored = undo.get(threadId);
  return (stored ? [...(stored.earlier ?? []), stored] : []).map(({ added, removed, drafted, run }) => ({
    added,
    removed,
    drafted,
    run: run ?? head.undoableRun ?? 0,
  }));
}

export function setSteps({ undo }: Ledger, threadId: string, steps: RunStep[]): void {
  const newest = last(steps);
  if (newest) undo.set(threadId, { ...newest, earlier: steps.length > 1 ? steps.slice(0, -1) : undefined });
  else undo.delete(threadId);
}

/** The one step that has the effect of both. */
export function combined(first: RunStep, second: RunStep): RunStep {
  return {
    run: first.run,
    added: unique([...without(first.added, second.removed), ...without(second.added, first.removed)]),
    removed: unique([...without(first.removed, second.added), ...without(second.removed, first.added)]),
    drafted: first.drafted || second.drafted,
  };
}

function countsOf(labels: string[]): Record<string, number> {
  return Object.fromEntries([...groupBy(labels, (label) => label)].map(([label, all]) => [label, all.length]));
}

/** Newest first. Threads that the owner has touched since are no longer counted. */
export function undoableRuns(ledger: Ledger): UndoableRun[] {
  const steps = [...ledger.undo.keys()].flatMap((threadId) => stepsOf(ledger, threadId));
  return [...groupBy(steps, ({ run }) => String(run))]
    .map(([run, own]) => ({
      run: Number(run),
      threads: own.length,
      added: countsOf(own.flatMap(({ added }) => added)),
      removed: countsOf(own.flatMap(({ removed }) => removed)),
      drafts: own.filter(({ drafted }) => drafted).length,
    }))
    .sort((a, b) => b.run - a.run);
}

function beginRun(ledger: Ledger, run: number): void {
  const kept = undoableRuns(ledger).slice(0, RUNS_KEPT - 1);
  const isKept = (step: RunStep): boolean => kept.some((each) => each.run === step.run);
  for (const threadId of [...ledger.undo.keys()]) setSteps(ledger, threadId, stepsOf(ledger, threadId).filter(isKept));
  ledger.head.undoableRun = run;
}

export function rememberForUndo({ ledger, clock }: Services, threadId: string, change: Omit<RunStep, 'run'>): void {
  if (change.added.length + change.removed.length === 0 && !change.drafted) return;
  const step = { ...change, run: clock.startedAt };
  if (ledger.head.undoableRun !== step.run) beginRun(ledger, step.run);
  const steps = stepsOf(ledger, threadId);
  const sameRun = steps.find(({ run }) => run === step.run);
  // The table drops its oldest entries first, so a changed one moves to the end.
  ledger.undo.delete(threadId);
  setSteps(ledger, threadId, [...steps.filter((each) => each !== sameRun), sameRun ? combined(sameRun, step) : step]);
}
