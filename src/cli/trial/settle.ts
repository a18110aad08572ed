// Stands in for the trigger: runs the bundle, and moves the simulated clock on, until there is no more to do.
import { MailroomError } from '../../core/errors';
import type { Ledger } from '../../core/ledger';
import type { Action, Problem, RunReport } from '../../core/records';
import { NO_USAGE } from '../../models/state';
import type { Sandbox } from '../../testing/sandbox';
import { storedLedger } from './result';

/** Several executions of one function, taken together. */
export interface Outcome {
  finished: boolean;
  actions: Action[];
  problems: Problem[];
}

const MINUTE_MS = 61_000;
const DAY_MINUTES = 1440;
const LONG_WORK_MS = 30 * MINUTE_MS;
/** Minutes to wait after each execution in a row that got nowhere. The last outlasts every daily quota. */
const IDLE_WAITS = { more: [1, 1, 1, 2, 5, 15, 60, 360, DAY_MINUTES], stuck: [2, 20, 120, DAY_MINUTES] };

/** Runs one of the bundle's functions, and throws what it throws. */
export function call<T>(sandbox: Sandbox, functionName: string): T {
  const { value, error } = sandbox.execute(functionName);
  if (error) throw new MailroomError('rejected', error.message);
  return value as T;
}

/** Stands for the report of an execution that threw. */
export function failedRun(message: string): RunReport {
  return { state: 'stuck', actions: [], problems: [{ message }], waiting: 0, usage: NO_USAGE };
}

/** A dry run reports the same actions every time, so only one with a new key counts as progress. */
export const keyOfAction = (action: Action): string => JSON.stringify({ ...action, at: 0 });

function execute(sandbox: Sandbox, functionName: string): RunReport {
  const { value, error } = sandbox.execute(functionName);
  return error ? failedRun(error.message) : (value as RunReport);
}

/** Waiting a simulated day would lift DAILY_MODEL_CALLS, which guards real money when someone has set it. */
function spentModelBudget(sandbox: Sandbox): boolean {
  return sandbox.totals().modelCalls >= Number.parseInt(sandbox.scriptProperties.all().DAILY_MODEL_CALLS ?? '', 10);
}

/** A wrong setting or document stays wrong, and waiting days on it would only bring each daily mail again. */
function waitsOnlyForOwner({ faults, queue, outbox }: Ledger, { problems }: RunReport): boolean {
  const mistakes = [...faults.values()].filter(({ code }) => code === 'setting' || code === 'knowledge');
  const hasRetries = outbox.size > 0 || [...queue.values()].some(({ tries }) => tries);
  return !hasRetries && problems.every(({ message }) => mistakes.some((fault) => message.startsWith(fault.message)));
}

/** An effect that its agent may not have is dropped for good, so a later run that goes well has not made up for it. */
function refusedEffects({ faults }: Ledger): Problem[] {
  return [...faults.values()].flatMap(({ code, message }) => (code === 'not-allowed' ? [{ message }] : []));
}

/** Minutes until the next execution, or undefined to stop. `idle` counts those in a row that got nowhere. */
function nextWait(
  sandbox: Sandbox,
  ledger: Ledger,
  functionName: string,
  report: RunReport,
  idle: number,
): number | undefined {
  const { state, actions } = report;
  // A notice may be waiting for working hours.
  if (state === 'more' || (state === 'done' && ledger.outbox.size > 0)) return IDLE_WAITS.more[idle];
  if (state === 'busy' || (state === 'stuck' && !waitsOnlyForOwner(ledger, report)))
    return spentModelBudget(sandbox) ? undefined : IDLE_WAITS.stuck[idle];
  if (state === 'paused' || functionName !== 'run') return undefined;
  // A run may leave backlog for the next one, or after long work for the next day, and still be done.
  if (idle === 0 && actions.length > 0) return 1;
  return idle === 1 && sandbox.totals().ms > LONG_WORK_MS ? DAY_MINUTES : undefined;
}

/**
 * Calls the function, then `run` again and again as the trigger would, until the work is done or stops getting anywhere.
 * The function is not repeated, because each call of `runSchedules` asks for every report anew.
 */
export function settle(sandbox: Sandbox, functionName: string, onReport?: (report: RunReport) => void): Outcome {
  const actions = new Map<string, Action>();
  const problems: Problem[] = [];
  const refusals: Problem[] = [];
  let leastWaiting = Number.POSITIVE_INFINITY;
  for (let idle = 0, next = functionName; ; idle++, next = 'run') {
    const report = execute(sandbox, next);
    const known = actions.size;
    for (const action of report.actions) actions.set(keyOfAction(action), action);
    onReport?.(report);
    if (actions.size > known || report.waiting < leastWaiting) idle = 0;
    leastWaiting = Math.min(leastWaiting, report.waiting);

    const ledger = storedLedger(sandbox);
    const wait = nextWait(sandbox, ledger, functionName, report, idle);
    // What held up an execution that a later one got past is no longer a problem.
    if (!wait || report.state !== 'stuck') problems.push(...report.problems);
    refusals.push(...refusedEffects(ledger));
    if (!wait) {
      const finished = ['done', 'paused'].includes(report.state) && refusals.length === 0;
      return { finished, actions: [...actions.values()], problems: [...problems, ...refusals] };
    }
    sandbox.advance(wait * MINUTE_MS);
  }
}
