import { isAboutOneItem, type MailroomError } from '../errors';
import type { Journal } from '../journal';
import type { Ledger } from '../ledger/ledger';
import type { Wake } from '../ledger/records';
import { putBack } from './queue';

export const MOST_TRIES = 3;

export interface Setback {
  agent: string;
  threadId: string;
  wake: Wake;
  error: MailroomError;
}

/** A vanished thread is dropped, a bad one is given up after a few tries, and the rest wait for as long as it takes. */
export function sufferSetback(ledger: Ledger, journal: Journal, { agent, threadId, wake, error }: Setback): void {
  if (error.code === 'not-found') return;
  if (!isAboutOneItem(error)) {
    journal.fault(agent, error);
    putBack(ledger, agent, threadId, wake);
    return;
  }
  journal.problem(error, threadId);
  const tries = (wake.tries ?? 0) + 1;
  if (tries < MOST_TRIES) putBack(ledger, agent, threadId, { ...wake, tries });
  else journal.record({ agent, kind: 'skip', threadId, summary: 'gave up', reason: error.message });
}
