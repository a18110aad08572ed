import type { AgentContext } from '../../core/agent';
import { groupBy } from '../../core/lists';
import { DAY, HOUR, localTime, MINUTE, spellDay } from '../../core/local-time';
import { freeTimes, type Period, type WorkingHours } from '../../core/working-time';

const DAYS_AHEAD = 21;
const NOTICE = HOUR;
const QUARTER_HOUR = 15 * MINUTE;

/** What Calendar says about the coming days. */
export interface Availability {
  timeZone: string;
  until: number;
  /** Undefined when Calendar could not be read, which says nothing about when the owner is free. */
  free?: Period[];
}

export interface WorkingTime {
  hours: WorkingHours;
  days: number[];
}

export function readAvailability(working: WorkingTime, { calendar, now, timeZone }: AgentContext): Availability {
  const from = Math.ceil((now + NOTICE) / QUARTER_HOUR) * QUARTER_HOUR;
  const until = from + DAYS_AHEAD * DAY;
  const busy = calendar.busy(from, until);
  const free = busy.ok ? freeTimes({ ...working, busy: busy.value, from, until, timeZone }) : undefined;
  return { timeZone, until, free };
}

/** "UTC+2", so that a time can be converted on either side of a clock change. */
function spellOffset(instant: number, timeZone: string): string {
  const { date, time } = localTime(instant, timeZone);
  const minutes = Math.ceil((Date.parse(`${date}T${time}:00Z`) - instant) / MINUTE);
  const hours = Math.floor(Math.abs(minutes) / 60);
  return `UTC${minutes < 0 ? '-' : '+'}${hours}${minutes % 60 === 0 ? '' : `:${Math.abs(minutes) % 60}`}`;
}

function byDay({ free = [], timeZone }: Availability): [string, Period[]][] {
  return [...groupBy(free, ({ start }) => `${spellDay(start, timeZone)} (${spellOffset(start, timeZone)})`)];
}

export function describeAvailability(availability: Availability): string {
  const { free, until, timeZone } = availability;
  if (!free) return 'The calendar could not be read. No times are known; offer none, and accept none.';
  const spell = ({ start, end }: Period): string => {
    const [first, last] = [localTime(start, timeZone), localTime(end, timeZone)];
    return `${first.time}-${last.time}${first.date === last.date ? '' : ' the next day'}`;
  };
  const days = byDay(availability).map(([day, periods]) => `${day}: ${periods.map(spell).join(', ')}`);
  const span = `until ${spellDay(until, timeZone)}; nothing is known of later days`;
  if (days.length === 0) return `The owner has no free time ${span}.`;
  return [`The owner is free only at these times, in ${timeZone}, ${span}. Offer three at most.`, ...days].join('\n');
}

/** Each free day with every quarter hour in it, against which a draft's times are checked. */
export function freeQuarterHours(availability: Availability): { day: string; times: string[] }[] {
  const timesIn = ({ start, end }: Period): string[] => {
    const instants = [start, end];
    for (let at = Math.ceil(start / QUARTER_HOUR) * QUARTER_HOUR; at < end; at += QUARTER_HOUR) instants.push(at);
    return instants.map((instant) => localTime(instant, availability.timeZone).time);
  };
  return byDay(availability).map(([day, periods]) => ({ day, times: periods.flatMap(timesIn) }));
}
