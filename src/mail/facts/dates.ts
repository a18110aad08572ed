// Dates and times of day.

import { isSpelled, type Meaning, type Reader } from './reader';

const MONTHS = [
  'january|januar|janvier|enero|gennaio|janeiro|januari|janv|jan|ene',
  'february|februar|fevrier|febrero|febbraio|fevereiro|februari|fevr|feb',
  'march|marz|maerz|mars|marzo|marco|maart|mar',
  'april|avril|abril|aprile|apr|avr|abr',
  'may|mai|mayo|maggio|maio|mei',
  'june|juni|juin|junio|giugno|junho|jun',
  'july|juli|juillet|julio|luglio|julho|juil|jul',
  'august|aout|agosto|augustus|aug',
  'september|septembre|septiembre|settembre|setembro|sept|sep',
  'october|oktober|octobre|octubre|ottobre|outubro|oct|okt',
  'november|novembre|noviembre|novembro|nov',
  'december|dezember|decembre|diciembre|dicembre|dezembro|dec|dez|dic',
];

/** Sunday first. */
const WEEKDAYS = [
  'sundays?|sonntags?|dimanche|domingo|domenica|zondag|日曜日?|星期[日天]|周日',
  'mondays?|montags?|lundi|lunes|lunedi|segunda-feira|maandag|月曜日?|(?:星期|周)一',
  'tuesdays?|dienstags?|mardi|martes|martedi|terca-feira|dinsdag|火曜日?|(?:星期|周)二',
  'wednesdays?|mittwochs?|mercredi|miercoles|mercoledi|quarta-feira|woensdag|水曜日?|(?:星期|周)三',
  'thursdays?|donnerstags?|jeudi|jueves|giovedi|quinta-feira|donderdag|木曜日?|(?:星期|周)四',
  'fridays?|freitags?|vendredi|viernes|venerdi|sexta-feira|vrijdag|金曜日?|(?:星期|周)五',
  'saturdays?|samstags?|samedi|sabado|sabato|zaterdag|土曜日?|(?:星期|周)六',
];
const SHORT_WEEKDAYS = ['Sun', 'Mon', 'Tue', 'Wed', 'Thu', 'Fri', 'Sat'];

// The parts of a date or a time in digits, as named groups.
const DAY_DIGITS = '(?<day>\\d{1,2})';
const MONTH_DIGITS = '(?<month>\\d{1,2})';
const HOUR_DIGITS = '(?<hour>\\d{1,2})';
const MINUTE_DIGITS = '(?<minute>\\d\\d)';

function indexIn(names: string[], written: string): number {
  return names.findIndex((spellings) => isSpelled(spellings, written));
}

export const MONTH_NAME = MONTHS.join('|');

/** From 1 to 12 for a month's name, and 0 for anything else. */
export const monthNumber = (name: string): number => indexIn(MONTHS, name) + 1;

function dayMeaning(
  year: number | undefined,
  month: number,
  day: number,
): Required<Omit<Meaning, 'parts'>> | undefined {
  if (month < 1 || month > 12 || day < 1 || day > 31) return undefined;
  const inAnyYear = `date ${month}-${day}`;
  const yearless = `${inAnyYear} of no year`;
  if (year === undefined) return { values: [inAnyYear], implies: [yearless, `day ${day}`], accepts: [] };
  const weekday = new Date(Date.UTC(year, month - 1, day)).getUTCDay();
  return {
    values: [`date ${year}-${month}-${day}`],
    implies: [inAnyYear, `day ${day}`, `month ${year}-${month}`, `weekday ${weekday}`],
    accepts: [yearless],
  };
}

function readDate({ groups = {} }: RegExpMatchArray): Meaning | undefined {
  const { year, month: writtenMonth = '', day, lastDay, eitherOrder } = groups;
  const fullYear = year === undefined ? undefined : Number(year.padStart(4, '20'));
  const month = Number(writtenMonth) || monthNumber(writtenMonth);
  if (day === undefined) return { values: [`month ${fullYear}-${month}`] };
  const swapped = eitherOrder || month > 12 ? dayMeaning(fullYear, Number(day), month) : undefined;
  const readings = [dayMeaning(fullYear, month, Number(day)), swapped].flatMap((reading) => reading ?? []);
  if (readings.length === 0 || Number(lastDay) > 31 || Number(lastDay) < 1) return undefined;
  const all = (key: 'values' | 'implies' | 'accepts'): string[] => readings.flatMap((reading) => reading[key]);
  if (lastDay === undefined) return { values: all('values'), implies: all('implies'), accepts: all('accepts') };
  const parts = [day, lastDay].map((end) => `date ${month}-${Number(end)}`);
  const last = dayMeaning(fullYear, month, Number(lastDay));
  return {
    values: [],
    parts,
    implies: [...readings, last].flatMap((end) => (end ? [...end.values, ...end.implies] : [])),
  };
}

/** That day as YYYY-MM-DD, or none if the month has no such day. */
export function dayOf(year: number, month: number, day: number): string[] {
  const date = new Date(Date.UTC(year, month - 1, day));
  return date.getUTCDate() === day ? [date.toISOString().slice(0, 10)] : [];
}

/** The days that one reading of a date, such as "date 12-22", may stand for around `today`, the earliest first. */
export function daysOfReading(reading: string, today: string): string[] {
  const [kind, value = '', , monthsAhead] = reading.split(' ');
  const [a = 0, b = 0, c] = value.split('-').map(Number);
  const [year = 0, month = 0] = today.split('-').map(Number);
  if (kind === 'date') return c ? dayOf(a, b, c) : [-1, 0, 1].flatMap((ahead) => dayOf(year + ahead, a, b));
  if (kind !== 'day') return [];
  if (monthsAhead) return dayOf(year, month + Number(monthsAhead), a);
  return [0, 1, 2].flatMap((ahead) => dayOf(year, month + ahead, a)).filter((day) => day >= today);
}

function readWeekday([written]: RegExpMatchArray): Meaning {
  const short = SHORT_WEEKDAYS.indexOf(written.slice(0, 3));
  return { values: [`weekday ${short >= 0 ? short : indexIn(WEEKDAYS, written)}`] };
}

export function dateReaders(): Reader[] {
  const month = `(?<month>${MONTH_NAME})\\b`;
  const ordinal = '(?:st|nd|rd|th|er|º)?';
  const days = `${DAY_DIGITS}${ordinal}(?:\\.? ?[-–] ?(?<lastDay>\\d{1,2})${ordinal}\\b)?`;
  // Mail is wrapped wherever a line is full, but a line that starts "2. " is an item of a list.
  const space = '(?: ?\\n(?!\\d{1,2}[.)] )| )';
  const year = `(?:\\.?,?${space}(?:del? )?(?<year>(?:19|20)\\d\\d)\\b)`;
  const inDigits = [
    `(?<![\\d.-])(?<year>\\d{4})[-/.]${MONTH_DIGITS}[-/.]${DAY_DIGITS}(?!\\d)`,
    `(?:(?<year>\\d{4})年)?${MONTH_DIGITS}月 ?${DAY_DIGITS}[日号]`,
    `(?<![\\d.])${DAY_DIGITS}\\.${MONTH_DIGITS}\\.(?<year>(?:19|20)\\d\\d|(?<=\\d\\d\\.\\d\\d\\.)\\d\\d)(?!\\.?\\d)`,
    `(?<![\\d/-])${DAY_DIGITS}(?<eitherOrder>[/-])${MONTH_DIGITS}\\k<eitherOrder>(?<year>(?:19|20)?\\d\\d)(?![/-]?\\d)`,
    `(?<=\\b(?:am|bis|zum|vom|ab|den|\\w{2,7}tag,?|mittwoch,?) )${DAY_DIGITS}\\.${MONTH_DIGITS}\\.(?!\\d)`,
    // "Up by 2.5." ends in a number.
    `(?<=\\b(?:by|until|before|due|le|del|el) )(?<!\\b(?:up|down|off|rose|fell|grew|(?:increas|decreas|reduc|multipl|divid)\\w+)(?: \\w+){0,2} \\w+ )${DAY_DIGITS}\\.${MONTH_DIGITS}\\.(?!\\d)`,
    `(?<=\\b(?:on|by|until|before|due|le|el|\\w{3,6}day,?) )${DAY_DIGITS}(?<eitherOrder>/)${MONTH_DIGITS}(?![/\\d])`,
    `(?<![\\d/])${MONTH_DIGITS}/${DAY_DIGITS}(?=\\([月火水木金土日]|まで|に)`,
  ];
  const withMonthName = [
    `(?<![\\w:.,])${days}\\.?(?:${space}|-)?(?:(?:of|de)${space})?${month}(?! (?:be|have|not)\\b)(?!(?<=\\nmay) (?:i|we)\\b)${year}?`,
    `\\b${month}\\.?${space}(?:the )?${days}\\b(?![:.,]\\d)${year}?`,
    `\\b${month}${year}`,
  ];
  const reader = (pattern: RegExp, read: Reader['read'], needs?: RegExp): Reader => ({
    kind: 'date',
    pattern,
    needs,
    read,
  });
  return [
    ...inDigits.map((source) => reader(new RegExp(source, 'gi'), readDate)),
    ...withMonthName.map((source) => reader(new RegExp(source, 'gi'), readDate, new RegExp(month, 'i'))),
    reader(
      /\b(\d{1,2})(?:st|nd|rd|th|er|\.)? (?:(of this month|dieses monats|de ce mois|de este mes)|of next month|(?:des )?nachsten monats|du mois prochain|del (?:mes que viene|proximo mes))/gi,
      ([, day, isThisMonth]) => ({ values: [`day ${Number(day)} month ${isThisMonth ? 0 : 1}`] }),
    ),
    reader(
      /(?<=\bthe )(\d{1,2})(?:st|nd|rd|th)\b(?! (?!(?:at|or|and|to|is|works|if|would|so|as|but|because|when|then|please|otherwise|latest)\b)\w)/gi,
      ([, day]) => ({
        values: [`day ${Number(day)}`],
      }),
    ),
    reader(new RegExp(`(?<![a-z](?=[a-z]))(?:${WEEKDAYS.join('|')})(?!(?<=[a-z])[a-z])`, 'gi'), readWeekday),
    // Only after a word like "by", or before a number or a date that has been read, since "Sun" and "Mon" are also words.
    reader(
      /(?<=\b(?:[Bb]y|before|until|next|this) )(?:Sun|Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat)\b(?! [A-Z][a-z])/g,
      readWeekday,
    ),
    reader(/\b(?:Sun|Mon|Tues?|Wed|Thu(?:rs?)?|Fri|Sat)\b(?=\.?,? [\d\0])/g, readWeekday),
    reader(/\b(?:Tues|Weds|Thurs|Fri)\b(?! [A-Z][a-z])/g, readWeekday),
    reader(/(?<=\()[日月火水木金土](?=\))/g, ([day]) => ({ values: [`weekday ${indexIn(WEEKDAYS, `${day}曜`)}`] })),
  ];
}

const HALF = '(?<half>[ap])(?:m\\b|\\.m\\b\\.?)';
const START = `(?<![\\d:.,])${HOUR_DIGITS}`;
const UNTIL = ' ?(?:-|–|to|and|or|bis|und) ?';

const TIMES = [
  // The start of "2-3pm" or "9 bis 17 Uhr" borrows its meaning from the end.
  `${START}(?=${UNTIL}\\d{1,2}(?:[:.]\\d\\d)? ?(?:[ap]\\.?m|uhr)\\b)`,
  `${START}(?:[:.]${MINUTE_DIGITS}(?::\\d\\d)?)? ?${HALF}(?! \\d{1,2}\\.)`,
  `${START}(?:[:.]${MINUTE_DIGITS})? ?(?<exact>uhr|uur)\\b`,
  `(?<half>午前|午後|上午|下午|晚上)?(?<!\\d)${HOUR_DIGITS}[時点](?!間)(?:(?<minute>\\d{1,2})分|(?<halfPast>半))?`,
  `(?<half>午前|午後|上午|下午|晚上)?(?<![\\d:]|:\\d\\d\\+)${HOUR_DIGITS}:${MINUTE_DIGITS}(?::\\d\\d)?(?!\\d)`,
  `${START} ?(?<exact>h) ?${MINUTE_DIGITS}\\b`,
  `(?<=\\b(?:a|de|vers|des|avant|apres|et|ou|as) )${HOUR_DIGITS} ?(?<exact>h|heures)\\b`,
  `(?<=\\b(?:at|a las?|alle) )${HOUR_DIGITS}(?:\\.${MINUTE_DIGITS})?(?=[.,?!]?(?:\\s*$|\\s(?:on|in the|tomorrow|today|or|de la|horas)\\b)|[.?!] )`,
  `${START} o'clock`,
];

function readTime({ groups = {} }: RegExpMatchArray): Meaning | undefined {
  const { hour: written = '', half, exact, halfPast } = groups;
  const hour = Number(written);
  const minute = halfPast ? 30 : Number(groups.minute ?? 0);
  if (hour > 24 || minute > 59) return undefined;
  const at = (...hours: number[]): Meaning => ({ values: hours.map((each) => `time ${each % 24}:${minute}`) });
  if (half && hour <= 12) return at((hour % 12) + (/p|後|下|晚/i.test(half) ? 12 : 0));
  // "2:30" and "at 10" may be either half of the day; "02:30" and "10:00" are as written.
  return exact || hour > 12 || (written.length > 1 && groups.minute) ? at(hour) : at(hour, hour + 12);
}

export function timeReaders(): Reader[] {
  return [
    ...TIMES.map((source): Reader => ({ kind: 'time', pattern: new RegExp(source, 'gim'), read: readTime })),
    { kind: 'time', pattern: /\b(?:12 )?(?:noon|midday|mediodia)\b|正午/gi, read: () => ({ values: ['time 12:0'] }) },
  ];
}
