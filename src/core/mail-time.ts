// When a message was written by its sender's clock, which is what its "tomorrow" and "8am my time" count from.

import type { Message } from '../mail/message';
import { lazy } from './lists';
import { addDays, DAY, formatDay, localDate, localTime, MINUTE, WEEKDAYS } from './time';

/** For the base instructions of a prompt whose answer is stored, or read on a later day. */
export const WRITE_DATES =
  'Words such as "tomorrow" count from when that email was "sent". Write the date itself, never "today" or "tomorrow".';

type Dated = Pick<Message, 'date' | 'headers'>;

const NAMED_ZONES: Record<string, number> = {
  UT: 0,
  UTC: 0,
  GMT: 0,
  EDT: -4,
  EST: -5,
  CDT: -5,
  CST: -6,
  MDT: -6,
  MST: -7,
  PDT: -7,
  PST: -8,
};
/** Mail can be held up for days. A Date header further off than this comes from a wrong clock. */
const LONGEST_DELAY = 5 * DAY;

/** In minutes east of Greenwich. */
function offsetAt(instant: number, timeZone: string): number {
  const { date, time } = localTime(instant, timeZone);
  return Math.ceil((Date.parse(`${date}T${time}:00Z`) - instant) / MINUTE);
}

function offsetIn(header: string): number | undefined {
  const [, sign, hours, minutes, name = ''] =
    /:\d\d\s+(?:(?:GMT)?([+-])([01]\d):?([0-5]\d)|([A-Z]+))/.exec(header) ?? [];
  if (!sign) return name in NAMED_ZONES ? 60 * (NAMED_ZONES[name] ?? 0) : undefined;
  const size = Number(hours) * 60 + Number(minutes);
  // "-0000" says that the sender's zone is not known.
  if (sign === '-') return size === 0 ? undefined : -size;
  return size;
}

function formatMinutes(offset: number): string {
  const size = Math.abs(offset);
  return `UTC${offset < 0 ? '-' : '+'}${Math.floor(size / 60)}${size % 60 === 0 ? '' : `:${size % 60}`}`;
}

/** "UTC+2", so that a time can be converted on either side of a clock change. */
export function formatOffset(instant: number, timeZone: string): string {
  return formatMinutes(offsetAt(instant, timeZone));
}

function sendersClock({ date, headers }: Dated, timeZone: string): { instant: number; offset: number } {
  const header = headers.date ?? '';
  const delay = date - Date.parse(header);
  const instant = delay >= 0 && delay <= LONGEST_DELAY ? date - delay : date;
  const stamped = offsetIn(header);
  // Exchange stamps all mail in UTC, wherever its writer is.
  const isUnknown = stamped === undefined || (stamped === 0 && 'x-ms-has-attach' in headers);
  return { instant, offset: isUnknown ? offsetAt(instant, timeZone) : stamped };
}

function formatClock(instant: number, offset: number): string {
  const { date, time, weekday } = localTime(instant + offset * MINUTE, 'UTC');
  return `${WEEKDAYS[weekday]} ${date} ${time} ${formatMinutes(offset)}`;
}

/** "Thursday 2026-12-10 17:30 UTC-8", by the sender's clock. Where the mail does not show that, by the owner's. */
export function formatSent(message: Dated, timeZone: string): string {
  const { instant, offset } = sendersClock(message, timeZone);
  return formatClock(instant, offset);
}

/** The sender's "today", as YYYY-MM-DD. */
export function dayWritten(message: Dated, timeZone: string): string {
  const { instant, offset } = sendersClock(message, timeZone);
  return localDate(instant + offset * MINUTE, 'UTC');
}

/** By how many minutes the owner's clock is ahead of the sender's. */
export function clockDifference(message: Dated, timeZone: string): number {
  const { instant, offset } = sendersClock(message, timeZone);
  return offsetAt(instant, timeZone) - offset;
}

/** The date and the owner's time, as sentences for the context of a prompt. */
export function describeNow(now: number, timeZone: string): string {
  const { time } = localTime(now, timeZone);
  return `Today is ${formatDay(now, timeZone)}. The owner's clock shows ${time} ${formatOffset(now, timeZone)}.`;
}

/** By language, the words for yesterday, today, tomorrow and the day after. */
const RELATIVE_DAYS: Record<string, string[]> = {
  'en-GB': ['[Yy]esterday', '[Tt]oday|[Tt]onight', '[Tt]omorrow', '(?:[Tt]he )?day after tomorrow'],
  de: ['[Gg]estern', '[Hh]eute', 'morgen', '[Üü]bermorgen'],
  fr: ['(?<!de )hier(?=[.,]|$| soir| matin)', "[Aa]ujourd['’]hui", '[Dd]emain', '[Aa]près-demain'],
  es: ['[Aa]yer', '[Hh]oy', '(?<!la |esta )mañana', '[Pp]asado mañana'],
  it: ['[Ii]eri', '[Oo]ggi', '[Dd]omani', '[Dd]opodomani'],
  pt: ['[Oo]ntem', '[Hh]oje', '[Aa]manhã', '[Dd]epois de amanhã'],
  nl: ['[Gg]isteren', '[Vv]andaag', 'morgen', '[Oo]vermorgen'],
  ja: ['昨日', '今日|本日', '明日', '明後日'],
  zh: ['昨天', '今天', '明天', '后天'],
};

/** A pattern for the day that lies so many days ahead, from -1 to 2, in all those languages. */
export const wordsForDay = (ahead: number): string =>
  Object.values(RELATIVE_DAYS)
    .map((words) => words[ahead + 1])
    .join('|');

/** "USA Today" is a name. */
const START_OF_WORD = String.raw`(?<![a-zA-Zà-ÿ/-])(?!(?<=\p{Lu}\p{L}{0,20} )[TYHG])`;

interface RelativeDay {
  pattern: RegExp;
  locale: string;
  days: number;
}

/** The day after tomorrow comes first, as its name holds tomorrow's. */
const allRelativeDays = lazy((): RelativeDay[] =>
  Object.entries(RELATIVE_DAYS)
    .flatMap(([locale, words]) =>
      words.map((word, at) => ({
        pattern: new RegExp(`${START_OF_WORD}(?:${word})(?![a-zA-Zà-ÿ-])`, 'gu'),
        locale,
        days: at - 1,
      })),
    )
    .sort((a, b) => b.days - a.days),
);

/** The days that a message calls "today", "tomorrow" and the like, as YYYY-MM-DD. */
export function relativeDaysIn(message: Dated & Pick<Message, 'text'>, timeZone: string): string[] {
  const days: string[] = [];
  replaceRelativeDays(message.text, (word) => {
    days.push(addDays(dayWritten(message, timeZone), word.days));
    return '';
  });
  return days;
}

function replaceRelativeDays(text: string, replace: (word: RelativeDay) => string): string {
  return allRelativeDays().reduce((rest, word) => rest.replace(word.pattern, () => replace(word)), text);
}

/**
 * Puts dates in place of "today" and "tomorrow" in words about a message, so that they stay true. A day that the
 * message itself names so counts from when it was written, and any other from `now`.
 */
export function withDates(
  text: string,
  message: Dated & Pick<Message, 'subject' | 'text'>,
  { now, timeZone }: { now: number; timeZone: string },
): string {
  return replaceRelativeDays(text, ({ locale, days }) => {
    const named = relativeDaysIn({ ...message, text: `${message.subject}\n${message.text}` }, timeZone);
    const forSender = addDays(dayWritten(message, timeZone), days);
    const day = named.includes(forSender) ? forSender : addDays(localDate(now, timeZone), days);
    return new Intl.DateTimeFormat(locale, { timeZone: 'UTC', day: 'numeric', month: 'long' }).format(Date.parse(day));
  });
}
