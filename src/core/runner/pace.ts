import type { Ledger } from '../ledger/ledger';
import { MINUTE } from '../local-time';
import type { Pause } from '../pause';
import type { Quota } from '../ports/mailbox';
import type { Clock } from '../ports/platform';
import { openTriggerTime, runInterval } from './trigger-time';

/** A free account gets 90 trigger minutes a day. Backlog stops early, so that new mail always has time left. */
const DAILY = { sleep: 20 * MINUTE, backlog: 55 * MINUTE, anyWork: 84 * MINUTE };
const UNITS_WORTH_WAITING_FOR = 5500;
const SHARE_OF_TIME_HELD_BACK = 0.1;
const LEAST_TIME_HELD_BACK = 3000;
/** In minutes. From this interval on, whatever a run leaves undone waits too long. */
const SLOW_INTERVAL = 30;

/** Keeps an execution inside its own time limit, and a day's executions inside theirs. */
export interface Pace {
  unitsLeft(): number;
  /** False once the owner has paused Mailroom, too. */
  hasTime(): boolean;
  allowsBacklog(): boolean;
  isDaySpent(): boolean;
  /** Whether the next run is so far off that this one should wait out a short limit, however little is left to do. */
  isNextRunFarOff: boolean;
  /** Times a piece of work, so that none like it is begun too late. */
  timed<T>(work: () => T): T;
  /** Sleeps until the next quota minute, if the budgets allow, and says whether it did. */
  waitForQuota(urgency: 'backlog' | 'owner-is-waiting'): boolean;
  /** Adds this execution to the day's account. */
  close(): void;
}

interface PaceOptions {
  quota: Quota;
  pause: Pause;
  /** The trigger that started this execution, if one did. */
  triggerId: string | undefined;
}

export function createPace(ledger: Ledger, clock: Clock, { quota, pause, triggerId }: PaceOptions): Pace {
  const { worked, sleptEarlier, close } = openTriggerTime(ledger, clock, triggerId);
  const interval = runInterval(ledger);
  const isNextRunFarOff = interval >= SLOW_INTERVAL;
  const sleepAllowed = isNextRunFarOff ? DAILY.backlog : DAILY.sleep;
  // One wait for every five minutes between runs clears a thousand threads within the hour.
  let waitsLeft = Math.ceil(interval / 5);
  let slept = 0;
  let margin = Math.max(clock.timeLeft() * SHARE_OF_TIME_HELD_BACK, LEAST_TIME_HELD_BACK);

  return {
    unitsLeft: quota.unitsLeft,
    hasTime: () => clock.timeLeft() > margin && worked() < DAILY.anyWork && !pause.isOn(),
    allowsBacklog: () => worked() < DAILY.backlog,
    isDaySpent: () => worked() >= DAILY.anyWork,
    isNextRunFarOff,
    timed: (work) => {
      const start = clock.now();
      try {
        return work();
      } finally {
        // A piece that took over a minute was waiting for a limit to lift, which it does only while there is time.
        margin = Math.max(margin, Math.min(clock.now() - start, MINUTE));
      }
    },
    waitForQuota: (urgency) => {
      const wait = quota.waitFor(UNITS_WORTH_WAITING_FOR);
      const inBudget = waitsLeft > 0 && sleptEarlier + slept + wait <= sleepAllowed && worked() + wait < DAILY.backlog;
      if (wait === 0 || clock.timeLeft() - wait <= margin || (urgency === 'backlog' && !inBudget)) return false;
      if (pause.isOn()) return false;
      waitsLeft--;
      slept += wait;
      clock.sleep(wait);
      return true;
    },
    close: () => close(slept),
  };
}
