/** What the last few runs did to each thread, and the effects that take a run back. */
import type { WriteEffect } from './effects';
import type { Ledger } from './ledger';
import { groupBy, last, unique, without } from './lists';
import { keep } from './memory';
import { splitQueueKey } from './queue';
import type { UndoStep } from './records';
import type { Services } from './services';

/** The actor of the effects that undo a run. */
export const UNDO = 'undo';
const REASON = 'You undid the run.';
const RUNS_KEPT = 5;
/** Stands for the thread of a write that is about none. */
const NO_THREAD = '';

/** What one run did to one thread. A run is known by the time at which it began. */
type RunStep = Omit<UndoStep, 'run' | 'earlier'> & { run: number };

/** What undoing a run would take back. */
export interface UndoableRun {
  run: number;
  threads: number;
  /** Threads by label. Removing `INBOX` is archiving. */
  added: Record<string, number>;
  removed: Record<string, number>;
  drafts: number;
  /** Other writes, by kind. */
  others: Record<string, number>;
}

/** Oldest first. */
function stepsOf({ undo, head }: Ledger, threadId: string): RunStep[] {
  const stored = undo.get(threadId);
  return (stored ? [...(stored.earlier ?? []), stored] : []).map(({ earlier, run, ...step }) => ({
    ...step,
    run: run ?? head.undoableRun ?? 0,
  }));
}

function setSteps({ undo }: Ledger, threadId: string, steps: RunStep[]): void {
  const newest = last(steps);
  if (newest) undo.set(threadId, { ...newest, earlier: steps.length > 1 ? steps.slice(0, -1) : undefined });
  else undo.delete(threadId);
}

const changesLabels = ({ added, removed }: RunStep): boolean => added.length + removed.length > 0;

/** The one step that has the effect of both. */
function combined(first: RunStep, second: RunStep): RunStep {
  const others = [...(first.others ?? []), ...(second.others ?? [])];
  return {
    run: first.run,
    added: unique([...without(first.added, second.removed), ...without(second.added, first.removed)]),
    removed: unique([...without(first.removed, second.added), ...without(second.removed, first.added)]),
    drafted: first.drafted || second.drafted,
    others: others.length > 0 ? others : undefined,
  };
}

function countsOf(names: string[]): Record<string, number> {
  return Object.fromEntries([...groupBy(names, (name) => name)].map(([name, all]) => [name, all.length]));
}

/** Newest first. Threads that the owner has touched since are no longer counted. */
export function undoableRuns(ledger: Ledger): UndoableRun[] {
  const steps = [...ledger.undo.keys()].flatMap((threadId) =>
    stepsOf(ledger, threadId).map((step) => ({ ...step, threadId })),
  );
  return [...groupBy(steps, ({ run }) => String(run))]
    .map(([run, own]) => ({
      run: Number(run),
      threads: own.filter(({ threadId }) => threadId !== NO_THREAD).length,
      added: countsOf(own.flatMap(({ added }) => added)),
      removed: countsOf(own.flatMap(({ removed }) => removed)),
      drafts: own.filter(({ drafted }) => drafted).length,
      others: countsOf(own.flatMap(({ others = [] }) => others.map(({ kind }) => kind))),
    }))
    .sort((a, b) => b.run - a.run);
}

function beginRun(ledger: Ledger, run: number): void {
  const kept = undoableRuns(ledger).slice(0, RUNS_KEPT - 1);
  const isKept = (step: RunStep): boolean => kept.some((each) => each.run === step.run);
  for (const threadId of [...ledger.undo.keys()]) setSteps(ledger, threadId, stepsOf(ledger, threadId).filter(isKept));
  ledger.head.undoableRun = run;
}

/** Labels and drafts are kept as changes and not as effects, so that a later change can cancel an earlier one. */
export function rememberForUndo(
  { ledger, clock }: Services,
  thread: string | undefined,
  change: Partial<Omit<RunStep, 'run'>>,
): void {
  const threadId = thread ?? NO_THREAD;
  const step: RunStep = { added: [], removed: [], ...change, run: clock.startedAt };
  if (!changesLabels(step) && !step.drafted && !step.others) return;
  if (ledger.head.undoableRun !== step.run) beginRun(ledger, step.run);
  const steps = stepsOf(ledger, threadId);
  const sameRun = steps.find(({ run }) => run === step.run);
  // The table drops its oldest entries first, so a changed one moves to the end.
  ledger.undo.delete(threadId);
  setSteps(ledger, threadId, [...steps.filter((each) => each !== sameRun), sameRun ? combined(sameRun, step) : step]);
}

function uncount({ journal }: Services, { added, drafted, others = [], run }: RunStep): void {
  const counters = [
    ...added.map((label) => `label:${label}`),
    ...(drafted ? ['draft'] : []),
    ...others.flatMap((other) => other.counters),
  ];
  for (const counter of counters) journal.uncount(counter, run);
}

/** A label such as `summarized` says that an agent has finished with the thread. Without it, the work is owed again. */
function reopen({ ledger, journal, registry }: Services, threadId: string, takenOff: string[]): void {
  for (const { id, labels = [] } of registry.agents) {
    const wasFinished = labels.some(({ name, succeeds }) => succeeds !== undefined && takenOff.includes(name));
    if (wasFinished) keep(id, { kind: 'note', threadId, value: undefined }, ledger, journal);
  }
}

function reversalOf(threadId: string, step: RunStep): WriteEffect[] {
  const { added, removed, drafted, others = [] } = step;
  const effects = [...others].reverse().flatMap((other) => other.effects);
  if (drafted) effects.push({ kind: 'discard', threadId, reason: REASON });
  if (changesLabels(step)) effects.push({ kind: 'label', threadId, add: removed, remove: added, reason: REASON });
  return effects;
}

/**
 * The effects that revert a run, and what later runs did to the same threads, since that followed from it. Work that
 * still waits on those threads is cancelled. The sorter's notes stay, so the threads are not sorted again.
 */
export function undoRun(services: Services, run: number | undefined): WriteEffect[] {
  const { ledger } = services;
  const undone = new Set<string>();
  const effects = [...ledger.undo.keys()].flatMap((threadId) => {
    const steps = stepsOf(ledger, threadId);
    const first = steps.findIndex((step) => step.run === run);
    if (first < 0) return [];
    // Writes that are about no thread do not follow from each other.
    const reverted = steps.splice(first, threadId === NO_THREAD ? 1 : steps.length);
    for (const step of reverted) uncount(services, step);
    setSteps(ledger, threadId, steps);
    undone.add(threadId);

    const step = reverted.reduce(combined);
    if (changesLabels(step)) ledger.touch(threadId).overruled = true;
    reopen(services, threadId, step.added);
    return reversalOf(threadId, step);
  });
  for (const key of ledger.queue.keys()) if (undone.has(splitQueueKey(key).threadId)) ledger.queue.delete(key);
  for (const intent of ledger.outbox.values()) {
    if ('threadId' in intent && intent.threadId && undone.has(intent.threadId) && intent.agent !== UNDO)
      intent.overruled = true;
  }
  return effects;
}
