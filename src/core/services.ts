import type { Journal } from './journal';
import type { Ledger } from './ledger';
import type { MemoryFiles } from './memory';
import type { Pause } from './pause';
import type { Mailbox } from './ports/mailbox';
import type { Clock } from './ports/platform';
import type { Registry } from './registry';

/** What every kind of write needs. */
export interface Services {
  ledger: Ledger;
  mailbox: Mailbox;
  knowledge: MemoryFiles;
  journal: Journal;
  registry: Registry;
  clock: Clock;
  pause: Pause;
}
