import { unique } from '../../core/lists';
import { WEEKDAYS } from '../../core/local-time';
import type { Schedule } from '../../core/schedule';

const DEFAULT_TIME = { hour: 7, minute: 0 };
const FILLER = /^(every|each|on|at|and|the|of|in|day|days|daily|everyday|morning|o'clock)$/;
const DAY_OF_MONTH = /\b(?:(\d{1,2})(?:st|nd|rd|th)|(?<!every )day (\d{1,2})(?![:.\d])|(first)|(last))\b/;
/** "every 2 days" and "on the 15" hold a number that would pass for a date or an hour. */
const INTERVAL_OR_BARE_DATE = /\b(every|each) \d+\w* (day|week|month)|\b(the|on) \d+\b/;
const TIME = /(?<![\d:.])(\d{1,2})(?:[:.h](\d{2}))? ?(am|pm|h)?(?![\w:])/;

function weekdayOf(word: string): number {
  const start = word.replace(/s$/, '');
  return start.length < 3 ? -1 : WEEKDAYS.findIndex((day) => day.toLowerCase().startsWith(start));
}

/** "friday", "mon-fri", "weekends". */
function daysOf(word: string): number[] | undefined {
  if (/^(week|work)days?$/.test(word)) return [1, 2, 3, 4, 5];
  if (/^weekends?$/.test(word)) return [0, 6];
  const [from = -1, to = from, extra] = word.split('-').map(weekdayOf);
  if (from < 0 || to < 0 || extra !== undefined) return undefined;
  return Array.from({ length: ((to - from + 7) % 7) + 1 }, (_, offset) => (from + offset) % 7);
}

function timeOf([, hours, minutes = '0', half]: RegExpExecArray): Schedule | undefined {
  const [hour, minute] = [Number(hours), Number(minutes)];
  if (minute > 59) return undefined;
  if (half !== 'am' && half !== 'pm') return hour < 24 ? { hour, minute } : undefined;
  return hour >= 1 && hour <= 12 ? { hour: (hour % 12) + (half === 'pm' ? 12 : 0), minute } : undefined;
}

/** Undefined unless every word is understood: "every other Friday" must not pass for "every Friday". */
export function parseSchedule(typed: string): Schedule | undefined {
  const text = typed
    .normalize('NFKC')
    .toLowerCase()
    .replace(/’/g, "'")
    .replace(/([ap])\.m\.?/g, '$1m')
    .replace(/\bnoon\b/, '12:00')
    .replace(/\bmidnight\b/, '0:00')
    .replace(/ *[–—-] *| (?:to|through) /g, '-');
  if (INTERVAL_OR_BARE_DATE.test(text)) return undefined;
  const monthDay = DAY_OF_MONTH.exec(text);
  const withoutDay = text.replace(DAY_OF_MONTH, ' ');
  const clock = TIME.exec(withoutDay);
  const time = clock ? timeOf(clock) : DEFAULT_TIME;
  const words = withoutDay
    .replace(TIME, ' ')
    .split(/[\s,.&/+@]+/)
    .filter((word) => word !== '' && !FILLER.test(word));
  const isMonthly = monthDay !== null || words.some((word) => /^month(ly)?$/.test(word));
  const days = words.filter((word) => !/^(month|week)(ly)?$/.test(word)).map(daysOf);
  const weekdays = unique(days.flatMap((each) => each ?? [])).sort();
  if (!time || days.includes(undefined)) return undefined;

  if (weekdays.length > 0) return isMonthly ? undefined : { ...time, weekdays };
  if (words.some((word) => word.startsWith('week'))) return undefined;
  if (!isMonthly) return clock || /da(y|ily)|morning/.test(text) ? { ...time } : undefined;
  const dayOfMonth = monthDay?.[4] ? 31 : Number(monthDay?.[1] ?? monthDay?.[2] ?? 1);
  return dayOfMonth >= 1 && dayOfMonth <= 31 ? { ...time, dayOfMonth } : undefined;
}
