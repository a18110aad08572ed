import type { Journal } from '../journal';
import type { Ledger } from '../ledger/ledger';
import type { MemoryFiles } from '../lessons';
import type { Pause } from '../pause';
import type { Mailbox } from '../ports/mailbox';
import type { Clock } from '../ports/platform';
import type { Roster } from '../roster';

/** What every kind of write needs. */
export interface Workbench {
  ledger: Ledger;
  mailbox: Mailbox;
  knowledge: MemoryFiles;
  journal: Journal;
  roster: Roster;
  clock: Clock;
  pause: Pause;
}
