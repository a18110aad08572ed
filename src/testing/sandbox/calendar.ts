import type { CalendarActions } from './types';

interface Period {
  start: number;
  end: number;
}

export class Calendar implements CalendarActions {
  private readonly busy: Period[] = [];
  private failure: string | undefined;

  addBusy(start: number, end: number): void {
    this.busy.push({ start, end });
  }

  fail(reason: string | undefined): void {
    this.failure = reason;
  }

  /** Busy times come merged, and clipped to the range. */
  freeBusy(range: Period): object {
    if (this.failure) return failed(this.failure);
    const merged: Period[] = [];
    for (const period of this.busy.toSorted((a, b) => a.start - b.start)) {
      const start = Math.max(period.start, range.start);
      const end = Math.min(period.end, range.end);
      const last = merged.at(-1);
      if (start >= end) continue;
      if (last && start <= last.end) last.end = Math.max(last.end, end);
      else merged.push({ start, end });
    }
    return { busy: merged.map(({ start, end }) => ({ start: timestamp(start), end: timestamp(end) })) };
  }
}

export const failed = (reason: string): object => ({ errors: [{ domain: 'global', reason }], busy: [] });

const timestamp = (time: number): string => new Date(time).toISOString().replace('.000Z', 'Z');
