import type { Setting } from './settings/setting';
import { addDays, instantOf, localDate, localTime, MINUTE, parseClock, WEEKDAYS, weekdayOf } from './time';

/** Minutes after midnight. A night shift ends on the next day, so its end is beyond 24 hours. */
export interface WorkingHours {
  start: number;
  end: number;
}

/** Epoch milliseconds. */
export interface Period {
  start: number;
  end: number;
}

interface FreeTimeQuery {
  busy: Period[];
  from: number;
  until: number;
  hours: WorkingHours;
  /** Sunday is 0. */
  days: number[];
  timeZone: string;
}

const NOON = 12 * 60;
const MIDNIGHT = 24 * 60;
const SHORTEST_GAP = 30 * MINUTE;

/** Lower case, with every way of writing "from ... to" turned into one hyphen. */
function withPlainRanges(text: string): string {
  const spaced = text.normalize('NFKC').toLowerCase().replace(/\s+/g, ' ');
  return spaced.replace(/^from /, '').replace(/ ?(?:[-‐‑–—−~〜]+|\b(?:to|till|until|through|thru)\b) ?/g, '-');
}

function parseHours(text: string): WorkingHours | undefined {
  const [from = '', to = '', ...extra] = withPlainRanges(text).split('-');
  const start = parseClock(from);
  const end = parseClock(to);
  if (start === undefined || end === undefined || extra.length > 0 || start === end) return undefined;
  // "1-5pm" and "9-5" leave out a "pm" that any reader supplies.
  const lacksHalf = (clock: string): boolean => !/^0|[ap]/.test(clock);
  if (lacksHalf(from) && to.includes('p') && start + NOON < end) return { start: start + NOON, end };
  if (start < end) return { start, end };
  return { start, end: end + (lacksHalf(to) && start < end + NOON ? NOON : MIDNIGHT) };
}

function parseDayRange(range: string): number[] | undefined {
  const ends = range
    .split('-')
    .map((name) => WEEKDAYS.findIndex((day) => name.length > 1 && `${day.toLowerCase()}s`.startsWith(name)));
  const [first = -1, last = first] = ends;
  if (ends.includes(-1) || ends.length > 2) return undefined;
  return Array.from({ length: ((last - first + 7) % 7) + 1 }, (_, offset) => (first + offset) % 7);
}

function parseDays(text: string): number[] | undefined {
  const ranges = withPlainRanges(text.replace(/\./g, ''))
    .replace('weekdays', 'mon-fri')
    .split(/[ ,;/&+、]|\band\b/)
    .filter(Boolean)
    .map(parseDayRange);
  if (ranges.length === 0 || ranges.includes(undefined)) return undefined;
  return [0, 1, 2, 3, 4, 5, 6].filter((day) => ranges.some((range) => range?.includes(day)));
}

export const workingTimeSettings: { hours: Setting<WorkingHours>; days: Setting<number[]> } = {
  hours: {
    name: 'WORKING_HOURS',
    title: 'Working hours',
    help: 'The hours in which a draft may offer a meeting.',
    kind: 'text',
    fallback: { start: 9 * 60, end: 17 * 60 },
    fallbackText: '09:00-17:00',
    expects: 'a start and an end, such as 09:00-17:00 or 9am-5:30pm',
    parse: parseHours,
  },
  days: {
    name: 'WORKING_DAYS',
    title: 'Working days',
    help: 'The days you work. No other day is offered for a meeting or counted as a working day.',
    kind: 'text',
    fallback: [1, 2, 3, 4, 5],
    fallbackText: 'Mon-Fri',
    expects: 'English day names, such as Mon-Fri or Mon, Wed',
    parse: parseDays,
  },
};

/** The same time on the wall clock, that many working days later. `workingDays` must not be empty. */
export function afterWorkingDays(instant: number, count: number, workingDays: number[], timeZone: string): number {
  if (count === 0) return instant;
  const start = localTime(instant, timeZone);
  let date = start.date;
  for (let left = count; left > 0; ) {
    date = addDays(date, 1);
    if (workingDays.includes(weekdayOf(date))) left--;
  }
  const minuteOfDay = Number(start.time.slice(0, 2)) * 60 + Number(start.time.slice(3));
  return instantOf(date, minuteOfDay, timeZone) + (instant % MINUTE);
}

function gapsIn(shift: Period, busyInOrder: Period[]): Period[] {
  const gaps: Period[] = [];
  let start = shift.start;
  for (const period of busyInOrder) {
    if (period.start >= shift.end) break;
    gaps.push({ start, end: period.start });
    start = Math.max(start, period.end);
  }
  return [...gaps, { start, end: shift.end }].filter((gap) => gap.end - gap.start >= SHORTEST_GAP);
}

/** The gaps of half an hour or more inside working hours, in order. */
export function freeTimes({ busy, from, until, hours, days, timeZone }: FreeTimeQuery): Period[] {
  const busyInOrder = busy.filter(({ start, end }) => start < end).sort((a, b) => a.start - b.start);
  const lastDate = localDate(until, timeZone);
  const free: Period[] = [];
  // Yesterday's night shift may still be running.
  for (let date = addDays(localDate(from, timeZone), -1); date <= lastDate; date = addDays(date, 1)) {
    if (!days.includes(weekdayOf(date))) continue;
    const start = Math.max(from, instantOf(date, hours.start, timeZone));
    const end = Math.min(until, instantOf(date, hours.end, timeZone));
    free.push(...gapsIn({ start, end }, busyInOrder));
  }
  return free;
}
