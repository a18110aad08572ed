import { fromShards, toShards } from '../../../src/core/ledger';
import { type Mishap, midway, once } from '../../../src/testing/sweep';
import type { Account } from '../../support/account';

// Filling a table with real mail takes a thousand threads. A few large entries fill it as well, and the bundle then
// makes room by its own rules.

type Table = Map<string, object>;

const HEAD = 'mailroom.head';
const FILLER = 'x'.repeat(8000);
/** Enough entries of that size to exceed each table's budget. */
const FILLERS = { threads: 16, queue: 11 };
/** More would not fit in the user's properties. */
const MOST_FLOODS = 3;
const NEW_MAIL = { kind: 'arrived', label: 'INBOX', messageId: 'f111000000000000' };

const madeUpIds = (count: number, series = 0) =>
  Array.from({ length: count }, (_, number) => `f11${series}${number.toString(16).padStart(12, '0')}`);

function edit({ google }: Account, name: string, change: (table: Table) => void): void {
  const stored = google.userProperties.all();
  if (!stored[HEAD]) return;
  const head = JSON.parse(stored[HEAD]);
  const key = (index: number) => `mailroom.${name}.${index}`;
  const table = fromShards(Array.from({ length: head.shards[name] ?? 0 }, (_, index) => stored[key(index)])) as Table;
  change(table);
  const { shards } = toShards(table);
  google.userProperties.set({
    ...Object.fromEntries(shards.map((shard, index) => [key(index), shard])),
    [HEAD]: JSON.stringify({ ...head, shards: { ...head.shards, [name]: shards.length } }),
  });
}

/** As after a busy week: at the next save, newer threads push out every record that the ledger does not hold on to. */
function fillLedger(account: Account): void {
  edit(account, 'threads', (threads) => {
    for (const id of madeUpIds(FILLERS.threads)) {
      threads.delete(id);
      threads.set(id, { labels: [], filler: FILLER });
    }
  });
}

/** The same, but the records are gone before the next run begins. */
export function evictThreads(account: Account): void {
  if (!JSON.parse(account.google.userProperties.all()[HEAD] ?? '{}').shards?.threads) return;
  fillLedger(account);
  // Eviction happens on saving, and `setup` saves without looking at any mail. Under a wrong setting it refuses,
  // and the next run evicts.
  if (account.execute('setup').error) return;
  // They have done their work, and would only slow every later run.
  edit(account, 'threads', (threads) => {
    for (const id of madeUpIds(FILLERS.threads)) threads.delete(id);
  });
}

/** Queued work, and new mail, each come with a flood of the same kind, so that the queue drops them with the flood. */
export function overflowQueue(account: Account): void {
  edit(account, 'queue', (queue) => {
    const real = [...queue].filter(([, wake]) => !('filler' in wake));
    const newMail = ['categorizer ', { at: account.google.now(), changes: [NEW_MAIL] }] as const;
    const oneForEachAgent = new Map([newMail, ...real].map(([key, wake]) => [key.split(' ')[0], wake]));
    for (const [series, [agent, wake]] of [...oneForEachAgent].slice(-MOST_FLOODS).entries()) {
      for (const id of madeUpIds(FILLERS.queue, series)) queue.set(`${agent} ${id}`, { ...wake, filler: FILLER });
    }
    const floods = [...queue.keys()].filter((key) => 'filler' in queue.get(key));
    for (const key of floods.slice(0, -MOST_FLOODS * FILLERS.queue)) queue.delete(key);
  });
}

/** A table fills up before the run, or when the run has got as far as any of its writes. */
const filling = (name: string, fill: (account: Account) => void): Mishap[] => [
  midway(name, ({ index }) => index === 0, fill),
  { ...once({ kind: 'kill-after' }, ({ write }) => write), name: `${name} after a kill`, afterwards: fill },
];

export const FULL_TABLES: Mishap[] = [
  ...filling('the ledger has evicted', evictThreads),
  ...filling('the ledger evicts during the next run', fillLedger),
  ...filling('the queue overflows', overflowQueue),
];
