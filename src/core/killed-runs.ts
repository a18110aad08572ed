import type { Agent } from './agent';
import { areRunsMissing, killedInARow } from './budget';
import { unitsFor } from './dispatch';
import type { MailroomError } from './errors';
import { faultOfKills, recordKill, recordSurvival, type SliceInHand } from './failures';
import { queueKey } from './queue';
import type { Services } from './services';
import type { Thread } from './thread';

/**
 * Finds the thread that kills runs. A killed run cannot say what it was doing, so it has to say so beforehand. That
 * costs a save, which is made only after a sign of trouble.
 */
export interface KillWatch {
  /** Holds the last run's death, if it died, against the threads that it had in hand. */
  review(): { wasKilled: boolean; fault: MailroomError | undefined };
  during<T>(agent: Agent, slice: Thread[], work: () => T): T;
}

/** Only trigger runs are watched: a card has so little time that its death says nothing about a thread. */
export function createKillWatch({ ledger, journal, clock }: Services, isTriggerRun: boolean): KillWatch {
  const inHand = ledger.slot<SliceInHand | undefined>('slice-in-hand');
  let mustLeaveATrace = areRunsMissing(ledger, clock.startedAt);

  return {
    review: () => {
      const slice = inHand.get();
      inHand.set(undefined);
      const faultBefore = faultOfKills(ledger, killedInARow(ledger));
      if (slice) recordKill({ ledger, journal }, slice);
      // Asked twice, as a thread may have been given up just now, or have just reached the count.
      return { wasKilled: killedInARow(ledger) > 0, fault: faultBefore ?? faultOfKills(ledger, 0) };
    },
    during: (agent, slice, work) => {
      if (slice.length === 0) return work();
      const threadIds = slice.map(({ id }) => id);
      const hasSuspect = threadIds.some((id) => ledger.queue.get(queueKey(agent.id, id))?.killed);
      const isWatched = isTriggerRun && (hasSuspect || killedInARow(ledger) > 0);
      if (isWatched || (isTriggerRun && mustLeaveATrace)) {
        inHand.set({ agent: agent.id, threadIds, at: clock.startedAt });
        ledger.save();
        mustLeaveATrace = false;
      }
      const isCostly = slice.some((thread) => unitsFor(agent, thread) > 0);
      let outcome: ReturnType<typeof work>;
      try {
        outcome = work();
      } finally {
        if (isTriggerRun) inHand.set(undefined);
      }
      recordSurvival(ledger, agent.id, threadIds, isCostly);
      // Or a later death would be held against this slice.
      if (isWatched) ledger.save();
      return outcome;
    },
  };
}
