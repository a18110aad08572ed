import type { Ledger } from '../ledger/ledger';
import { HOUR, MINUTE } from '../local-time';
import type { Quota } from '../ports/mailbox';
import type { Clock } from '../ports/platform';

/** A free account gets 90 trigger minutes a day. Backlog stops early, so that new mail always has time left. */
const DAILY = { sleep: 20 * MINUTE, backlog: 55 * MINUTE, anyWork: 84 * MINUTE };
const START_UP = 1000;
const UNITS_WORTH_WAITING_FOR = 5500;
const SHARE_OF_TIME_HELD_BACK = 0.15;

type Usage = [hour: number, worked: number, slept: number][];

/** Keeps an execution inside its own time limit, and a day's executions inside theirs. */
export interface Pace {
  unitsLeft(): number;
  hasTime(): boolean;
  allowsBacklog(): boolean;
  isDaySpent(): boolean;
  /** Times a piece of work, so that none like it is begun too late. */
  timed<T>(work: () => T): T;
  /** Sleeps until the next quota minute, if the budgets allow, and says whether it did. */
  waitForQuota(urgency: 'backlog' | 'owner-is-waiting'): boolean;
  /** Adds this execution to the day's account. */
  close(): void;
}

export function createPace(ledger: Ledger, quota: Quota, clock: Clock): Pace {
  const slot = ledger.slot<Usage>('pace');
  const thisHour = Math.floor(clock.startedAt / HOUR);
  // Google's day starts at first use, so any 24 hours must fit.
  const usage = (slot.get() ?? []).filter(([hour]) => hour >= thisHour - 24);
  const total = (column: 1 | 2): number => usage.reduce((sum, row) => sum + row[column], 0);
  const elapsed = (): number => clock.now() - clock.startedAt + START_UP;
  const worked = (): number => total(1) + elapsed();

  // One wait for every five minutes between runs clears a thousand threads within the hour.
  let waitsLeft = Math.ceil((ledger.head.trigger?.granted ?? 5) / 5);
  let slept = 0;
  let margin = clock.timeLeft() * SHARE_OF_TIME_HELD_BACK;

  return {
    unitsLeft: quota.unitsLeft,
    hasTime: () => clock.timeLeft() > margin && worked() < DAILY.anyWork,
    allowsBacklog: () => worked() < DAILY.backlog,
    isDaySpent: () => worked() >= DAILY.anyWork,
    timed: (work) => {
      const start = clock.now();
      try {
        return work();
      } finally {
        margin = Math.max(margin, clock.now() - start);
      }
    },
    waitForQuota: (urgency) => {
      const wait = quota.waitFor(UNITS_WORTH_WAITING_FOR);
      const inBudget = waitsLeft > 0 && total(2) + slept + wait <= DAILY.sleep && worked() + wait < DAILY.backlog;
      if (wait === 0 || clock.timeLeft() - wait <= margin || (urgency === 'backlog' && !inBudget)) return false;
      waitsLeft--;
      slept += wait;
      clock.sleep(wait);
      return true;
    },
    close: () => {
      const [, workedBefore = 0, sleptBefore = 0] = usage.find(([hour]) => hour === thisHour) ?? [];
      const earlier = usage.filter(([hour]) => hour !== thisHour);
      slot.set([...earlier, [thisHour, workedBefore + elapsed(), sleptBefore + slept]]);
    },
  };
}
