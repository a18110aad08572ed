import { DAY, HOUR, MINUTE } from '../mail/durations';
import { remembering } from '../mail/text';
import { orElse } from './errors';

export { DAY, HOUR, MINUTE };

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

/** A date and time in some time zone. */
export interface LocalTime {
  /** 2026-12-25 */
  date: string;
  /** 07:05 */
  time: string;
  /** Sunday is 0. */
  weekday: number;
}

const ZONES_KEPT = 1000;

const formatFor = remembering(
  ZONES_KEPT,
  (timeZone) =>
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      hour12: false,
      year: 'numeric',
      month: 'numeric',
      day: 'numeric',
      hour: 'numeric',
      minute: 'numeric',
    }),
);

/** The zone's official spelling, or undefined when there is no such zone. */
export function canonicalTimeZone(name: string): string | undefined {
  return orElse(undefined, () => formatFor(name).resolvedOptions().timeZone);
}

/** `Intl` is slow, and a run asks about the same few minutes again and again. */
const wallClocks = new Map<string, number>();

/** The wall clock at an instant, to the minute, written as if it were UTC. */
function wallClock(instant: number, timeZone: string): number {
  const key = `${Math.floor(instant / MINUTE)} ${timeZone}`;
  const known = wallClocks.get(key);
  if (known !== undefined) return known;
  const parts = formatFor(timeZone).formatToParts(instant);
  const part = (type: string): number => Number(parts.find((each) => each.type === type)?.value);
  // Some engines call midnight 24.
  const wall = Date.UTC(part('year'), part('month') - 1, part('day'), part('hour') % 24, part('minute'));
  wallClocks.set(key, wall);
  return wall;
}

export function localTime(instant: number, timeZone: string): LocalTime {
  const wall = new Date(wallClock(instant, timeZone));
  const iso = wall.toISOString();
  return { date: iso.slice(0, 10), time: iso.slice(11, 16), weekday: wall.getUTCDay() };
}

/** As YYYY-MM-DD. */
export const localDate = (instant: number, timeZone: string): string => localTime(instant, timeZone).date;

/** When the wall clock first shows this time. A time that a clock change skips falls that much later. */
export function instantOf(date: string, minuteOfDay: number, timeZone: string): number {
  const wall = Date.parse(`${date}T00:00:00Z`) + minuteOfDay * MINUTE;
  const withOffsetAt = (instant: number): number => wall - (wallClock(instant, timeZone) - instant);
  const candidates = [withOffsetAt(wall - DAY), withOffsetAt(wall + DAY)];
  return candidates.find((instant) => wallClock(instant, timeZone) === wall) ?? Math.max(...candidates);
}

export function addDays(date: string, days: number): string {
  return new Date(Date.parse(date) + days * DAY).toISOString().slice(0, 10);
}

export function weekdayOf(date: string): number {
  return new Date(date).getUTCDay();
}

/** "Friday 2026-12-25", which no reader can mistake. */
export function formatDay(instant: number, timeZone: string): string {
  const { date, weekday } = localTime(instant, timeZone);
  return `${WEEKDAYS[weekday]} ${date}`;
}

/** "Friday 25 December", for people. */
export function formatDate(instant: number, timeZone: string): string {
  return new Intl.DateTimeFormat('en-GB', { timeZone, weekday: 'long', day: 'numeric', month: 'long' })
    .format(instant)
    .replace(',', '');
}

/** "Friday 2026-12-25 at 07:05" */
export function formatMoment(instant: number, timeZone: string): string {
  return `${formatDay(instant, timeZone)} at ${localTime(instant, timeZone).time}`;
}

const CLOCK = /^(\d{1,2})(?:[:.h]?([0-5]\d)(?::00)?)?\s*(?:([ap])\.?(?:m\.?)?|h|uhr)?$/;

/** A time as people type it in a setting ("7", "07:30", "7.30 pm", "19 Uhr"), in minutes after midnight, up to 24:00. */
export function parseClock(typed: string): number | undefined {
  const [, hour, minute = 0, half] = CLOCK.exec(typed.normalize('NFKC').trim().toLowerCase()) ?? [];
  if (hour === undefined || (half && Number(hour) > 12)) return undefined;
  const hours = half ? (Number(hour) % 12) + (half === 'p' ? 12 : 0) : Number(hour);
  const minutes = hours * 60 + Number(minute);
  return minutes <= 24 * 60 ? minutes : undefined;
}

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
  for (let day = localDate(now, timeZone); day !== last.day; day = addDays(day, -1)) {
    const instant = instantOf(day, schedule.hour * 60 + schedule.minute, timeZone);
    if (instant <= last.at) break;
    if (instant <= now && fallsOn(schedule, day)) return day;
  }
  return undefined;
}
