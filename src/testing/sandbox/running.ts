import { COST_MS, noCost } from './cost-model';
import { NotModelled, ServiceException } from './errors';
import type { ExecuteOptions, Execution, Fault, Operation } from './types';
import type { User } from './user';

type ServiceKind = Exclude<Operation['kind'], 'fetch' | 'batch-part'>;

/** Properties that JavaScript itself looks for on any object. */
const PROBED = new Set(['then', 'toJSON']);

/**
 * One execution in progress. JavaScript has no uncatchable error, so once it has ended every service throws and
 * changes nothing: whatever the script does after catching cannot be seen.
 */
export class Running {
  readonly startedAt: number;
  readonly cost = noCost();
  readonly logs: Execution['logs'] = [];
  readonly requests: Execution['requests'] = [];
  readonly operations: Operation[] = [];
  /** The Gmail calls of the `fetch` or `fetchAll` that is under way. */
  gmailCallsInFlight = 0;
  ended: { by: 'kill' | 'time' | 'sandbox'; error: unknown } | undefined;
  /** Makes an error that is an `Error` in the script's own context. */
  scriptError: (message: string) => Error = (message) => new Error(message);
  private readonly deadline: number;

  constructor(
    readonly user: User,
    readonly options: ExecuteOptions,
  ) {
    this.startedAt = user.deployment.clock.now;
    this.deadline = this.startedAt + (options.as === 'add-on' ? user.quotas.addOnCallbackMs : user.quotas.executionMs);
  }

  now(): number {
    this.checkAlive();
    return this.user.deployment.clock.now;
  }

  spend(ms: number): void {
    const left = Math.max(0, this.deadline - this.now());
    const spent = Math.min(Math.round(ms), left);
    this.cost.ms += spent;
    this.user.deployment.clock.advance(spent);
    if (ms > left) this.end('time', new Error('Exceeded maximum execution time'));
  }

  /** Numbers an operation and asks the fault hook about it. */
  begin(kind: Operation['kind'], name: string, write: boolean, body?: string): Fault | undefined {
    const operation = { index: this.operations.length, kind, name, write };
    this.operations.push(operation);
    const fault = (this.options.faults ?? this.user.faults)?.({ ...operation, body });
    if (fault?.kind === 'kill-before') this.kill();
    return fault;
  }

  kill(): never {
    return this.end('kill', new Error('The execution was killed.'));
  }

  /** One round trip to a service other than UrlFetchApp. */
  call<T>(kind: ServiceKind, name: string, access: 'read' | 'write', perform: () => T): T {
    const fault = this.begin(kind, name, access === 'write');
    this.cost.roundTrips++;
    this.spend(COST_MS[kind]);
    if (fault?.kind === 'throw' || fault?.kind === 'status') throw serviceFailure(fault.message);
    const result = perform();
    if (fault?.kind === 'kill-after') this.kill();
    if (fault) throw serviceFailure();
    return result;
  }

  /** Hands an object to the script, such that any member it lacks ends the execution. */
  expose<T extends object>(name: string, members: T): T {
    return new Proxy(members, {
      get: (target, key) => {
        if (typeof key === 'string' && !(key in target) && !PROBED.has(key)) this.unmodelled(`${name}.${key}`);
        const member: unknown = Reflect.get(target, key);
        if (typeof member !== 'function' || !Object.hasOwn(target, key)) return member;
        return (...values: unknown[]) => this.guarded(() => member(...values));
      },
    });
  }

  unmodelled(what: string): never {
    return this.end('sandbox', new NotModelled(what));
  }

  /** Only what Google would throw reaches the script. Anything else is a fault in the sandbox, or in a test's hook. */
  private guarded(work: () => unknown): unknown {
    this.checkAlive();
    try {
      return work();
    } catch (error) {
      if (error instanceof ServiceException) throw this.scriptError(error.message);
      return this.end('sandbox', error);
    }
  }

  private checkAlive(): void {
    if (this.ended) throw this.ended.error;
  }

  private end(by: 'kill' | 'time' | 'sandbox', error: unknown): never {
    this.ended ??= { by, error };
    throw this.ended.error;
  }
}

function serviceFailure(message = "We're sorry, a server error occurred. Please wait a bit and try again."): Error {
  return new ServiceException(message);
}

/** An Apps Script enum; each member is its own name. */
export function enumeration(running: Running, name: string, members: string): object {
  return running.expose(name, Object.fromEntries(members.split(' ').map((member) => [member, member])));
}
