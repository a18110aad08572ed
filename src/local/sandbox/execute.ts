import { MINUTE } from './clock';
import { createGlobals } from './context';
import { COST_MS } from './cost-model';
import { Running } from './running';
import { releaseLock } from './services/lock';
import type { Cost, ExecuteOptions, Execution } from './types';
import type { User } from './user';

export function execute(user: User, functionName: string, options: ExecuteOptions = {}): Execution {
  const running = new Running(user, options);
  let value: unknown;
  let error: Execution['error'];
  try {
    value = plain(callFunction(running, functionName));
  } catch (thrown) {
    error = describe(thrown);
  }
  releaseLock(running);

  const { startedAt, cost, logs, requests, operations, ended } = running;
  if (options.as === 'trigger') user.daily.triggerMs.use(cost.ms);
  user.totals.executions++;
  for (const key of Object.keys(cost) as (keyof Cost)[]) user.totals[key] += cost[key];
  if (ended?.by === 'sandbox') throw ended.error;
  const outcome = ended ? { value: undefined, error: describe(ended.error) } : { value, error };
  return { functionName, startedAt, ...outcome, killed: ended?.by === 'kill', logs, cost, requests, operations };
}

function callFunction(running: Running, functionName: string): unknown {
  const { user, options } = running;
  if (options.as === 'trigger' && !user.daily.triggerMs.allows(COST_MS.startUp)) {
    throw new Error('Service using too much computer time for one day.');
  }
  running.spend(COST_MS.startUp);
  const globals = createGlobals(running);
  user.deployment.script.runInContext(globals);
  const entry = globals[functionName];
  if (typeof entry !== 'function') throw new Error(`Script function not found: ${functionName}`);
  const event = { triggerUid: user.triggers[0]?.id ?? '1', authMode: 'FULL' };
  return entry(plain(options.argument ?? (options.as === 'trigger' ? event : undefined)));
}

/** Only data crosses into or out of an execution. */
function plain(value: unknown): unknown {
  const json = JSON.stringify(value);
  return json === undefined ? undefined : JSON.parse(json);
}

function describe(thrown: unknown): Execution['error'] {
  const { name = 'Error', message = String(thrown), stack } = Object(thrown) as Partial<Error>;
  return { name, message, stack };
}

/** Stops when the time is up, but lets an execution that has begun finish. */
export function runTriggers(user: User, ms: number): Execution[] {
  const { clock } = user.deployment;
  const end = clock.now + ms;
  const executions: Execution[] = [];
  for (;;) {
    const [next] = user.triggers.toSorted((a, b) => a.dueAt - b.dueAt);
    if (!next || Math.max(next.dueAt, clock.now) > end) break;
    clock.advance(next.dueAt - clock.now);
    if (next.everyMinutes) {
      const interval = next.everyMinutes * MINUTE;
      next.dueAt += (Math.floor((clock.now - next.dueAt) / interval) + 1) * interval;
    } else {
      // A trigger that has fired stays in the list, and counts against the limit, until it is deleted.
      next.dueAt = Number.POSITIVE_INFINITY;
    }
    const argument = { triggerUid: next.id, authMode: 'FULL' };
    executions.push(execute(user, next.functionName, { as: 'trigger', argument }));
  }
  clock.advance(end - clock.now);
  return executions;
}
