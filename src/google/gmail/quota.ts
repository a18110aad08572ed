import { quotaReached } from '../../core/errors';
import { MINUTE } from '../../core/local-time';
import type { Quota } from '../../core/ports/mailbox';
import type { Clock, Slot } from '../../core/ports/platform';

/** Gmail allows 6,000; the rest is for the sidebar's reads, which are not recorded. */
const UNITS_PER_MINUTE = 5800;
/** A slice's last few calls may dip into that rest, rather than sleep for a minute. */
const OVERDRAFT = 100;
const TIME_TO_FINISH = 30_000;

export type Spending = [at: number, units: number][];

export interface Meter extends Quota {
  /** Slices are sized to fit the quota, so this sleeps only when one turns out dearer than expected. */
  makeRoom(units: number): void;
  record(units: number): void;
}

/** A sliding window, kept in the ledger because the quota outlasts an execution. */
export function createMeter(clock: Clock, slot: Slot<Spending>): Meter {
  const recent = (): Spending => (slot.get() ?? []).filter(([at]) => at > clock.now() - MINUTE);
  const unitsLeft = (): number => recent().reduce((left, [, units]) => left - units, UNITS_PER_MINUTE);

  const waitFor = (wanted: number): number => {
    let left = unitsLeft();
    let until = clock.now();
    for (const [at, units] of recent()) {
      if (left >= wanted) break;
      left += units;
      until = at + MINUTE;
    }
    return Math.max(0, until - clock.now());
  };

  return {
    unitsLeft,
    waitFor,
    makeRoom: (units) => {
      const wait = waitFor(units - OVERDRAFT);
      if (wait === 0) return;
      if (wait > clock.timeLeft() - TIME_TO_FINISH) throw quotaReached();
      clock.sleep(wait);
    },
    record: (units) => {
      // Rounding up to the second keeps the list short, and errs on the safe side.
      const second = Math.ceil(clock.now() / 1000) * 1000;
      const spending = new Map(recent());
      slot.set([...spending.set(second, (spending.get(second) ?? 0) + units)]);
    },
  };
}
