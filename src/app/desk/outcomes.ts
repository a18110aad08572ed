import { MailroomError } from '../../core/errors';
import { endRests } from '../../core/failures';
import type { RunReport } from '../../core/records';
import type { Outcome } from '../../sidebar/views';
import type { App } from '../assemble';
import { exclusively } from '../execution';

export const BUSY =
  'Mailroom is in the middle of a run or of your last click, so this click did nothing. If you still need it, try again in a minute.';

export const done = (text: string): Outcome => ({ ok: true, text });

export const refused = (text: string): Outcome => ({ ok: false, text });

/** Does the work under the owner's lock and saves the ledger, or throws because a run holds the lock. */
export function locked<T>(work: (parts: App) => T): T {
  const result = exclusively('card', (parts) => {
    const value = work(parts);
    parts.ledger.save();
    return { value };
  });
  if (!result) throw new MailroomError('busy', BUSY);
  return result.value;
}

/** An owner who presses a button may just have cured a fault, so whatever is waiting one out is tried at once. */
export function endWaiting({ models, ledger }: App): void {
  models.endPauses();
  endRests(ledger);
  delete ledger.head.restUntil;
}

/** What kept a run from its work, if anything did. */
export function obstacleIn({ state, problems: [problem] }: RunReport): Outcome | undefined {
  if (state === 'busy') return refused(BUSY);
  if (state === 'paused') return refused('Mailroom is paused. Resume it first.');
  return problem && refused(problem.message);
}
