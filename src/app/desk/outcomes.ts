import { MailroomError } from '../../core/errors';
import type { RunReport } from '../../core/report';
import type { Outcome } from '../../sidebar/views';
import type { Parts } from '../assemble';
import { exclusively } from '../execution';

export const BUSY = 'Mailroom is in the middle of a run, so this was not done. Try again in a minute.';

export const done = (text: string): Outcome => ({ ok: true, text });

export const refused = (text: string): Outcome => ({ ok: false, text });

/** Does the work under the owner's lock and saves the ledger, or throws because a run holds the lock. */
export function locked<T>(work: (parts: Parts) => T): T {
  const result = exclusively('card', (parts) => {
    const value = work(parts);
    parts.ledger.save();
    return { value };
  });
  if (!result) throw new MailroomError('busy', BUSY);
  return result.value;
}

/** What kept a run from its work, if anything did. */
export function obstacleIn({ state, problems: [problem] }: RunReport): Outcome | undefined {
  if (state === 'busy') return refused(BUSY);
  if (state === 'paused') return refused('Mailroom is paused. Resume it first.');
  return problem && refused(problem.message);
}
