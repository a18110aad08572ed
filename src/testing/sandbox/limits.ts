export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export class Clock {
  private alarms: { at: number; ring: () => void }[] = [];

  constructor(public now: number) {}

  advance(ms: number): void {
    const end = this.now + Math.max(0, Math.round(ms));
    for (let alarm = this.alarms[0]; alarm && alarm.at <= end; alarm = this.alarms[0]) {
      this.alarms.shift();
      this.now = Math.max(this.now, alarm.at);
      alarm.ring();
    }
    this.now = end;
  }

  setAlarm(at: number, ring: () => void): void {
    this.alarms = [...this.alarms, { at, ring }].sort((a, b) => a.at - b.at);
  }
}

/** What a free Google account gets. Set one to `Infinity` to lift it. */
export const FREE_QUOTAS = {
  executionMs: 6 * 60_000,
  addOnCallbackMs: 30_000,
  gmailUnitsPerMinute: 6_000,
  /** Every request of a `fetchAll`, and every part of a batch, counts as one. */
  gmailCallsAtOnce: 25,
  /** Per user, for a script whose manifest makes it an add-on. */
  addOnTriggers: 1,
  fetchesPerDay: 20_000,
  triggerMsPerDay: 90 * 60_000,
  propertyCallsPerDay: 50_000,
  recipientsPerDay: 100,
};

export type Quotas = typeof FREE_QUOTAS;

/** Starts afresh 24 hours after its first use. */
export class DailyQuota {
  private used = 0;
  private resetsAt = Number.NEGATIVE_INFINITY;

  constructor(
    private readonly clock: Clock,
    private readonly limit: number,
  ) {}

  allows(amount: number): boolean {
    return (this.clock.now < this.resetsAt ? this.used : 0) + amount <= this.limit;
  }

  use(amount: number): void {
    if (this.clock.now >= this.resetsAt) {
      this.used = 0;
      this.resetsAt = this.clock.now + DAY;
    }
    this.used += amount;
  }

  take(amount: number): boolean {
    if (!this.allows(amount)) return false;
    this.use(amount);
    return true;
  }
}

/** A sliding window, which is never more generous than a fixed minute. */
export class MinuteQuota {
  private readonly uses: { at: number; amount: number }[] = [];
  private used = 0;

  constructor(
    private readonly clock: Clock,
    private readonly limit: number,
  ) {}

  take(amount: number): boolean {
    for (let oldest = this.uses[0]; oldest && oldest.at <= this.clock.now - MINUTE; oldest = this.uses[0]) {
      this.used -= oldest.amount;
      this.uses.shift();
    }
    if (this.used + amount > this.limit) return false;
    this.uses.push({ at: this.clock.now, amount });
    this.used += amount;
    return true;
  }
}
