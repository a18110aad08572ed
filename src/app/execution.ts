import { attempt, MailroomError } from '../core/errors';
import type { Workbench } from '../core/executor/workbench';
import { MINUTE } from '../core/local-time';
import { createPause } from '../core/pause';
import type { Clock } from '../core/ports/platform';
import type { RunReport } from '../core/report';
import { createRunner, type Runner } from '../core/runner/runner';
import { createClock, userLock } from '../google/services';
import { NO_USAGE } from '../models/state';
import { contextFor } from './agent-context';
import { assemble, type Parts } from './assemble';
import { reportFailedSave } from './failed-save';
import { refreshFolderAgents } from './folder-agents';
import { isPaused } from './pause';

/** Well inside Google's six minutes for a script, and thirty seconds for a card. */
export const WORKING_TIME = { script: 5 * MINUTE, card: 20_000 };

/** Who started the execution: a card, the editor, or the trigger with this id. */
export type Caller = 'card' | 'script' | { triggerId: string };

const clockFor = (caller: Caller): Clock => createClock(WORKING_TIME[caller === 'card' ? 'card' : 'script']);

const BUSY: RunReport = { state: 'busy', actions: [], problems: [], waiting: 0, usage: NO_USAGE };

/** Gives undefined, having done nothing, when another execution holds the owner's lock. */
export function exclusively<T>(caller: Caller, work: (parts: Parts) => T): T | undefined {
  const clock = clockFor(caller);
  const lock = userLock();
  if (!lock.tryAcquire()) return undefined;
  try {
    return work(assemble(clock, 'locked'));
  } finally {
    // Google releases it anyway when the execution ends, so a failure here is no reason to lose the result.
    attempt(lock.release);
  }
}

export function readOnly(caller: Caller): Parts {
  return assemble(clockFor(caller), 'read-only');
}

export function workbenchOf({ ledger, mailbox, knowledge, journal, roster, clock, properties }: Parts): Workbench {
  return { ledger, mailbox, knowledge, journal, clock, roster: roster(), pause: createPause(properties.user, ledger) };
}

/** Takes the lock, lets `work` use the runner, and reports what was done. */
export function withRunner(caller: Caller, work: (runner: Runner, parts: Parts) => RunReport['state']): RunReport {
  const report = exclusively(caller, (parts): RunReport => {
    const { settings, quota, timeZone, journal, ledger, clock } = parts;
    const { syncedAt: storedSyncTime } = ledger.head;
    if (!isPaused(parts)) refreshFolderAgents(parts, clock.now(), 'if-stale');
    const runner = createRunner(workbenchOf(parts), {
      settings,
      quota,
      timeZone,
      triggerId: typeof caller === 'object' ? caller.triggerId : undefined,
      onFailedSave: (error) => {
        throw new MailroomError('stored-data', reportFailedSave(parts, storedSyncTime, error));
      },
      contextFor: (agent, unfinished) => contextFor(parts, agent, unfinished),
    });
    const state = work(runner, parts);
    return {
      state,
      actions: journal.actions,
      problems: journal.problems,
      waiting: ledger.queue.size,
      usage: parts.models.usageThisExecution(),
    };
  });
  return report ?? BUSY;
}
