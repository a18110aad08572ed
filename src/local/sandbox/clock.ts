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
