import type { Fault, FaultHook, Operation } from '../../../src/local/sandbox';
import type { Account } from '../../support/account';
import { evictThreads, fillLedger, overflowQueue } from './full-tables';

/** Something that can go wrong at one operation of an execution. */
export interface Mishap {
  name: string;
  appliesTo(operation: Operation): boolean;
  hook(index: number, account: Account): FaultHook;
  /** What happens between that execution and the next. */
  afterwards?(account: Account): void;
}

const isRequest = ({ kind }: Operation) => kind === 'fetch' || kind === 'batch-part';
const isWrite = ({ write }: Operation) => write;
const always = () => true;

const describe = (fault: Fault) => (fault.kind === 'status' ? String(fault.status) : fault.kind);

const once = (fault: Fault, appliesTo: Mishap['appliesTo']): Mishap => ({
  name: describe(fault),
  appliesTo,
  hook: (index) => (operation) => (operation.index === index ? fault : undefined),
});

/** From that operation on, the fault strikes every one that is like it. */
const lasting = (fault: Fault, scope: string, isLike: (first: Operation, later: Operation) => boolean): Mishap => ({
  name: `${describe(fault)} ${scope}`,
  appliesTo: (operation) => (fault.kind === 'lose-answer' ? operation.write : isRequest(operation)),
  hook: (index) => {
    let first: Operation | undefined;
    return (operation) => {
      if (operation.index === index) first = operation;
      return first && isLike(first, operation) ? fault : undefined;
    };
  },
});

export const midway = (name: string, appliesTo: Mishap['appliesTo'], act: (account: Account) => unknown): Mishap => ({
  name,
  appliesTo,
  hook: (index, account) => (operation) => void (operation.index === index && act(account)),
});

const REFUSALS: Fault[] = [403, 429, 500, 503].map((status) => ({ kind: 'status', status }));
const LASTING: Fault[] = [...REFUSALS.slice(1, 2), { kind: 'garble' }, { kind: 'throw' }, { kind: 'lose-answer' }];

/** These leave it open whether a write happened. */
export const INTERRUPTIONS = (['kill-before', 'kill-after', 'lose-answer'] as const).map((kind) =>
  once({ kind }, isWrite),
);

export const MISHAPS: Mishap[] = [
  ...INTERRUPTIONS,
  ...REFUSALS.map((fault) => once(fault, isRequest)),
  once({ kind: 'garble' }, isRequest),
  once({ kind: 'throw' }, always),
  ...LASTING.map((fault) => lasting(fault, 'through the retries', (first, later) => first.name === later.name)),
  lasting({ kind: 'status', status: 503 }, 'for every later request', (_, later) => isRequest(later)),
  midway('a second execution', always, (account) => account.execute('run')),
  midway(
    'the cache emptied',
    ({ kind, index }) => kind === 'cache' || index === 0,
    ({ google }) => google.emptyCache(),
  ),
];

/** A table fills up before the run, or when the run has got as far as any of its writes. */
const filling = (name: string, fill: (account: Account) => void): Mishap[] => [
  midway(name, ({ index }) => index === 0, fill),
  { ...once({ kind: 'kill-after' }, isWrite), name: `${name} after a kill`, afterwards: fill },
];

export const FULL_TABLES: Mishap[] = [
  ...filling('the ledger has evicted', evictThreads),
  ...filling('the ledger evicts during the next run', fillLedger),
  ...filling('the queue overflows', overflowQueue),
];
