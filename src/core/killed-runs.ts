// Finds what kills runs. A killed run cannot say what it was doing, so it has to say so beforehand. That
// costs a save, which is made only after a sign of trouble.
import { areRunsMissing, killedInARow } from './budget';
import { MailroomError } from './errors';
import { restOfDestination } from './failures';
import type { Ledger } from './ledger';
import type { Slot } from './ports/platform';
import { queuedFor, queueKey } from './queue';
import type { QueueEntry } from './records';
import type { Services } from './services';
import { HOUR, MINUTE } from './time';

/** From here on, a run avoids or guards what may have been the cause. */
export const KILLS_TO_SUSPECT = 2;
/** Fewer may be chance. */
const KILLS_TO_REPORT = 3;
const KILLS_TO_BLAME = 4;
/** A try may cost six minutes of the day's trigger time. */
const REST_AFTER_KILLS = { first: 15 * MINUTE, longest: 6 * HOUR };

const restAfter = (earlierRests: number): number =>
  Math.min(REST_AFTER_KILLS.first * 2 ** earlierRests, REST_AFTER_KILLS.longest);

const WRITE_KILLS_RUNS = 'Apps Script killed the run during a write outside Gmail. Mailroom will try it again.';
const THREAD_KILLS_RUNS =
  'Apps Script killed every run that worked on this thread, probably for lack of memory or time.';
const RUNS_ARE_KILLED =
  'Apps Script has killed several runs, probably for lack of memory or time. If one thread is the cause, Mailroom gives it up, leaves it to you and goes on with the rest. Otherwise, Executions in the script editor shows the cause.';

/** The slice that an agent was given, in the run that began at that time. */
interface SliceInHand {
  agent: string;
  threadIds: string[];
  at: number;
}

/**
 * Each of these threads goes alone from now on. One is given up only if it keeps killing runs although the agent has
 * got through others, since whatever kills every run is not the fault of a thread.
 */
function recordKill({ ledger, journal }: Services, { agent, threadIds, at }: SliceInHand): void {
  for (const threadId of threadIds) {
    const entry = ledger.queue.get(queueKey(agent, threadId));
    if (!entry) continue;
    entry.killed = { ...entry.killed, times: (entry.killed?.times ?? 0) + 1, at };
    if (entry.killed.times < KILLS_TO_BLAME || !entry.killed.othersWereServed) continue;
    ledger.queue.delete(queueKey(agent, threadId));
    journal.problem(new MailroomError('rejected', THREAD_KILLS_RUNS), threadId);
    journal.record({ agent, kind: 'skip', threadId, summary: 'gave up', reason: THREAD_KILLS_RUNS });
  }
}

/** The run survived these threads, which clears them. Finishing one also shows that not every run is killed. */
function recordSurvival(ledger: Ledger, agent: string, threadIds: string[], didWork: boolean): void {
  const entries = queuedFor(agent, ledger);
  const served = didWork && threadIds.some((id) => !entries.has(id));
  for (const [id, entry] of entries) {
    if (threadIds.includes(id)) delete entry.killed;
    else if (entry.killed && served) entry.killed.othersWereServed = true;
  }
}

/** A thread that cannot be blamed yet is tried ever more rarely, so that the runs between can finish. */
export function isRestingAfterKills({ killed }: QueueEntry, now: number): boolean {
  if (!killed || killed.times < KILLS_TO_BLAME) return false;
  return now < killed.at + restAfter(killed.times - KILLS_TO_BLAME);
}

/** What to tell the owner, once the kills are too many for chance. */
function faultOfKills({ queue }: Ledger, killedInARow: number): MailroomError | undefined {
  const counts = [killedInARow, ...[...queue.values()].map(({ killed }) => killed?.times ?? 0)];
  return counts.some((count) => count >= KILLS_TO_REPORT)
    ? new MailroomError('unexpected', RUNS_ARE_KILLED)
    : undefined;
}

/** How many runs in a row have begun to read the history and not finished, the present one included. */
const unfinishedSyncsIn = ({ slot }: Pick<Ledger, 'slot'>): Slot<number | undefined> => slot('unfinished-syncs');

/** A history that keeps killing runs counts as expired, so that search finds its mail and the cursor moves past it. */
export function doesHistoryKillRuns(ledger: Pick<Ledger, 'slot'>): boolean {
  return (unfinishedSyncsIn(ledger).get() ?? 0) > KILLS_TO_REPORT;
}

/**
 * Waiting writes go before the queue, so one that kills runs would stop all mail. Once runs are being killed, its
 * destination is saved as resting beforehand, which stays so only if this run dies too.
 */
export function restingIfKilled<T>({ ledger, clock }: Services, kind: string, write: () => T): T {
  const rest = restOfDestination(kind, ledger);
  const before = rest.get();
  if (killedInARow(ledger) < KILLS_TO_SUSPECT && before?.message !== WRITE_KILLS_RUNS) return write();
  const failuresInARow = (before?.failuresInARow ?? 0) + 1;
  const until = clock.now() + restAfter(failuresInARow - 1);
  rest.set({ code: 'unavailable', message: WRITE_KILLS_RUNS, failuresInARow, until });
  ledger.save();
  try {
    return write();
  } finally {
    rest.set(before);
  }
}

export interface KillWatch {
  /** If the last run was killed, counts that against the threads that it was working on. */
  review(): { mayBeKilled: boolean; fault: MailroomError | undefined };
  during<T>(slice: { agent: string; threadIds: string[]; readsMail: boolean }, work: () => T): T;
  duringSync<T>(work: () => T): T;
}

/** Only trigger runs are watched: a card has so little time that its death says nothing about a thread. */
export function createKillWatch(services: Services, isTriggerRun: boolean): KillWatch {
  const { ledger, clock } = services;
  const inHand = ledger.slot<SliceInHand | undefined>('slice-in-hand');
  let mustLeaveATrace = areRunsMissing(ledger, clock.startedAt);

  return {
    review: () => {
      const slice = inHand.get();
      inHand.set(undefined);
      const faultBefore = faultOfKills(ledger, killedInARow(ledger));
      if (slice) recordKill(services, slice);
      // Asked twice, as a thread may have been given up just now, or have just reached the count.
      const fault = faultBefore ?? faultOfKills(ledger, 0);
      return { mayBeKilled: killedInARow(ledger) > 0 || (isTriggerRun && mustLeaveATrace), fault };
    },
    duringSync: (work) => {
      if (!isTriggerRun || killedInARow(ledger) === 0) return work();
      const unfinished = unfinishedSyncsIn(ledger);
      unfinished.set((unfinished.get() ?? 0) + 1);
      ledger.save();
      try {
        return work();
      } finally {
        // Saved at once, or a later kill would be counted against the history.
        unfinished.set(undefined);
        ledger.save();
      }
    },
    during: ({ agent, threadIds, readsMail }, work) => {
      if (threadIds.length === 0) return work();
      const hasSuspect = threadIds.some((id) => ledger.queue.get(queueKey(agent, id))?.killed);
      const isWatched = isTriggerRun && (hasSuspect || killedInARow(ledger) > 0);
      if (isWatched || (isTriggerRun && mustLeaveATrace)) {
        inHand.set({ agent, threadIds, at: clock.startedAt });
        ledger.save();
        mustLeaveATrace = false;
      }
      let outcome: ReturnType<typeof work>;
      try {
        outcome = work();
      } finally {
        if (isTriggerRun) inHand.set(undefined);
      }
      recordSurvival(ledger, agent, threadIds, readsMail);
      // Otherwise a later kill would be counted against this slice.
      if (isWatched) ledger.save();
      return outcome;
    },
  };
}
