import { addDays, instantOf, localTime, weekdayOf } from './local-time';

/** A time of day in the owner's zone: every day, unless narrowed. */
export interface Schedule {
  hour: number;
  minute: number;
  /** Sunday is 0. */
  weekdays?: number[];
  /** In a shorter month, its last day. */
  dayOfMonth?: number;
}

function fallsOn({ weekdays, dayOfMonth }: Schedule, date: string): boolean {
  if (weekdays && !weekdays.includes(weekdayOf(date))) return false;
  if (dayOfMonth === undefined) return true;
  const day = Number(date.slice(8));
  return day === dayOfMonth || (day < dayOfMonth && addDays(date, 1).endsWith('-01'));
}

/**
 * The day of the latest occurrence since the schedule last ran, if there is one. Missed ones collapse into it, and a
 * day that has had its turn gets no second, even if the hour is moved.
 */
export function dueDay(
  schedule: Schedule,
  now: number,
  timeZone: string,
  last: { at: number; day?: string },
): string | undefined {
  for (let day = localTime(now, timeZone).date; day !== last.day; day = addDays(day, -1)) {
    const instant = instantOf(day, schedule.hour * 60 + schedule.minute, timeZone);
    if (instant <= last.at) break;
    if (instant <= now && fallsOn(schedule, day)) return day;
  }
  return undefined;
}
