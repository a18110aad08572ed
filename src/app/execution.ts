import type { Agent } from '../core/agent';
import type { WriteEffect } from '../core/effects';
import { attempt, MailroomError } from '../core/errors';
import { createPause } from '../core/pause';
import type { Clock } from '../core/ports/platform';
import type { RunReport } from '../core/records';
import { createRunner, type Runner } from '../core/run';
import type { Services } from '../core/services';
import { HOUR, MINUTE } from '../core/time';
import { createClock, userCache, userLock } from '../google/platform';
import { composeMail } from '../mail/compose';
import { NO_USAGE } from '../models/state';
import { contextFor } from './agent-context';
import { type App, assemble } from './assemble';
import { refreshFolderAgents } from './folder-agents';
import { effects } from './installed';

/** The ledger cannot hold the news that it cannot be saved, so that goes in the cache. */
const KEY = 'failed-save';
const KEPT_SECONDS = (6 * HOUR) / 1000;
const PATIENCE = 10 * MINUTE;

interface FailedSave {
  message: string;
  since: number;
  at: number;
  told: boolean;
}

/** Every run syncs and then saves, so a stored ledger that synced after the failure shows that saving works again. */
function openFailure(storedSyncTime: number): FailedSave | undefined {
  const stored = userCache().getAll([KEY])[KEY];
  const failure = stored ? (JSON.parse(stored) as FailedSave) : undefined;
  return failure && storedSyncTime <= failure.at ? failure : undefined;
}

/** Why the last run could not save its work, if it could not. */
export function failedSave({ ledger }: App): string | undefined {
  return openFailure(ledger.head.syncedAt)?.message;
}

/** Notes the failure for the health check, mails the owner once if it lasts, and gives the message. */
function reportFailedSave({ mailbox, clock }: App, storedSyncTime: number, cause: MailroomError): string {
  const now = clock.now();
  const message = `Mailroom cannot save its records, so it has stopped handling mail. Nothing is lost. If its storage is full, shorten your longest settings. (${cause.message})`;
  const { since = now, told = false } = openFailure(storedSyncTime) ?? {};
  const isTimeToTell = !told && now - since >= PATIENCE;
  const failure: FailedSave = { message, since, at: now, told: told || isTimeToTell };
  userCache().putAll({ [KEY]: JSON.stringify(failure) }, KEPT_SECONDS);
  if (isTimeToTell) {
    // The executor sends nothing that it has not saved first, so this one mail goes around it.
    attempt(() => {
      const { email } = mailbox.owner();
      const [from, to] = [{ name: 'Mailroom', email }, [{ name: '', email }]];
      const subject = 'Mailroom: Something needs your attention';
      mailbox.send(composeMail({ from, to, subject, text: message, marker: String(now) }));
    });
  }
  return message;
}

export const isPaused = ({ properties, ledger }: App): boolean => createPause(properties.user, ledger).isOn();

export const setPaused = ({ properties, ledger }: App, paused: boolean): void =>
  createPause(properties.user, ledger).set(paused);

/** Well inside Google's six minutes for a script, and thirty seconds for a card. */
const WORKING_TIME = { script: 5 * MINUTE, card: 20_000 };

/** Who started the execution: a card, the editor, or the trigger with this id. */
export type Caller = 'card' | 'script' | { triggerId: string };

const clockFor = (caller: Caller): Clock => createClock(WORKING_TIME[caller === 'card' ? 'card' : 'script']);

const BUSY: RunReport = { state: 'busy', actions: [], problems: [], waiting: 0, usage: NO_USAGE };

/** Gives undefined, having done nothing, when another execution holds the owner's lock. */
export function exclusively<T>(caller: Caller, work: (app: App) => T): T | undefined {
  const clock = clockFor(caller);
  const lock = userLock();
  if (!lock.tryAcquire()) return undefined;
  try {
    return work(assemble(clock, 'locked'));
  } finally {
    // Google releases the lock when the execution ends, which a trigger's does now. So a failure here does no harm.
    if (typeof caller !== 'object') attempt(lock.release);
  }
}

export function readOnly(caller: Caller): App {
  return assemble(clockFor(caller), 'read-only');
}

export function servicesOf({ ledger, mailbox, knowledge, journal, registry, clock, properties }: App): Services {
  return {
    ledger,
    mailbox,
    knowledge,
    journal,
    clock,
    registry: registry(),
    pause: createPause(properties.user, ledger),
  };
}

/** Takes the lock, lets `work` use the runner, and reports what was done. */
export function withRunner(
  caller: Caller,
  work: (runner: Runner, app: App) => RunReport['state'],
  beforeWork?: (app: App, perform: (agent: Agent, effects: WriteEffect[]) => void) => void,
): RunReport {
  const report = exclusively(caller, (app): RunReport => {
    const { connections, quota, journal, ledger } = app;
    const { syncedAt: storedSyncTime } = ledger.head;
    if (!isPaused(app)) refreshFolderAgents(app, 'if-stale');
    const runner = createRunner(servicesOf(app), {
      effects,
      connections,
      quota,
      triggerId: typeof caller === 'object' ? caller.triggerId : undefined,
      onFailedSave: (error) => {
        throw new MailroomError('stored-data', reportFailedSave(app, storedSyncTime, error));
      },
      contextFor: (agent, unfinished) => contextFor(app, agent, unfinished),
      beforeWork: (perform) => beforeWork?.(app, perform),
    });
    const state = work(runner, app);
    // What fails here is tried again in the next run.
    if (caller !== 'card') attempt(app.converter.removeLeftovers);
    return {
      state,
      actions: journal.actions,
      problems: journal.problems,
      waiting: ledger.queue.size,
      usage: app.models.usageThisExecution(),
    };
  });
  return report ?? BUSY;
}
