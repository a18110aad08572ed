export const MINUTE = 60_000;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const WEEKDAYS = ['Sunday', 'Monday', 'Tuesday', 'Wednesday', 'Thursday', 'Friday', 'Saturday'];

/** A reading of the calendar and clock on someone's wall. */
export interface LocalTime {
  /** 2026-12-25 */
  date: string;
  /** 07:05 */
  time: string;
  /** Sunday is 0. */
  weekday: number;
}

const formats = new Map<string, Intl.DateTimeFormat>();

function formatFor(timeZone: string): Intl.DateTimeFormat {
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat('en-US', {
      timeZone,
      hour12: false,
      year: 'numeric',
      month: 'numeric',
      day: 'numeric',
      hour: 'numeric',
      minute: 'numeric',
    });
  formats.set(timeZone, format);
  return format;
}

/** The zone's official spelling, or undefined when there is no such zone. */
export function canonicalTimeZone(name: string): string | undefined {
  try {
    return formatFor(name).resolvedOptions().timeZone;
  } catch {
    return undefined;
  }
}

/** The wall clock at an instant, to the minute, written as if it were UTC. */
function wallClock(instant: number, timeZone: string): number {
  const parts = formatFor(timeZone).formatToParts(instant);
  const part = (type: string): number => Number(parts.find((each) => each.type === type)?.value);
  // Some engines call midnight 24.
  return Date.UTC(part('year'), part('month') - 1, part('day'), part('hour') % 24, part('minute'));
}

export function localTime(instant: number, timeZone: string): LocalTime {
  const wall = new Date(wallClock(instant, timeZone));
  const iso = wall.toISOString();
  return { date: iso.slice(0, 10), time: iso.slice(11, 16), weekday: wall.getUTCDay() };
}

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
export function spellDay(instant: number, timeZone: string): string {
  const { date, weekday } = localTime(instant, timeZone);
  return `${WEEKDAYS[weekday]} ${date}`;
}

/** "Friday 25 December", for people. */
export function spellDate(instant: number, timeZone: string): string {
  return new Intl.DateTimeFormat('en-GB', { timeZone, weekday: 'long', day: 'numeric', month: 'long' })
    .format(instant)
    .replace(',', '');
}

/** "Friday 2026-12-25 at 07:05" */
export function spellMoment(instant: number, timeZone: string): string {
  return `${spellDay(instant, timeZone)} at ${localTime(instant, timeZone).time}`;
}
