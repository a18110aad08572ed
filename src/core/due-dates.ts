// Finds the day by which a text wants something, and checks a model's answer against the days that the text names.
import { findFacts, readingsOf } from '../mail/facts';
import { dayOf, daysOfReading, MONTH_NAME, monthNumber } from '../mail/facts/dates';
import { languageOf } from '../mail/language';
import { splitForward } from '../mail/quotes/markers';
import { isForwardSubject } from '../mail/subject';
import { fold, sentencesOf, withoutLinks } from '../mail/text';
import { wordsForDay } from './mail-time';
import { addDays, DAY, weekdayOf } from './time';

/** A day that a sentence names. Days are YYYY-MM-DD. */
interface Mention {
  /** What it may mean, the likeliest first. */
  days: string[];
  start: number;
  end: number;
  /** It sets a limit without a word like "by": "within 14 days". */
  isLimit?: boolean;
}

const span = (from: string, count: number): string[] => Array.from({ length: count }, (_, at) => addDays(from, at));

/** Whether this is a real day, written as YYYY-MM-DD. */
export function isDay(text: string): boolean {
  const [, year, month, day] = (/^(\d{4})-(\d\d)-(\d\d)$/.exec(text) ?? []).map(Number);
  return year !== undefined && dayOf(year, month ?? 0, day ?? 0)[0] === text;
}

const nextWeekday = (from: string, weekday: number): string => addDays(from, (weekday - weekdayOf(from) + 7) % 7);
const nextMonday = (today: string): string => nextWeekday(addDays(today, 1), 1);

function endOfMonth(today: string, monthsAhead = 0): string {
  const [year = 0, month = 0] = today.split('-').map(Number);
  return new Date(Date.UTC(year, month + monthsAhead, 0)).toISOString().slice(0, 10);
}

function afterWeekdays(today: string, count: number): string {
  const weekdays = span(addDays(today, 1), 2 * count + 3).filter((day) => weekdayOf(day) % 6 !== 0);
  return weekdays[count - 1] ?? today;
}

/** A date without a year looks ahead, unless the day is only just past. `handicap` counts against days that have passed. */
function likeliestFirst(days: string[], today: string, handicap = 0): string[] {
  const distance = (day: string): number => {
    const ahead = (Date.parse(day) - Date.parse(today)) / DAY;
    return ahead < 0 ? handicap - 4 * ahead : ahead;
  };
  return [...days].sort((a, b) => distance(a) - distance(b));
}

/** Nobody sets a deadline in the past, so "04/03" is a coming day unless its sentence looks back. In days. */
const HANDICAP_OF_EITHER_ORDER = 90;
const LOOKS_BACK = /\b(?:was|were|since|dated|overdue|past due|unpaid|outstanding|expired|still|yet)\b/;

const NEXT_WEEK =
  /\b(?:next week|nachste[rn]? woche|kommende[rn]? woche|semaine prochaine|proxima semana|semana que viene|prossima settimana|volgende week)\b|来週|下周/;

/** What stands right beside a weekday, with "…" in the weekday's place, and puts it in another week. */
const LAST_WEEKDAY =
  /(?:\b(?:last|letzten|vergangenen|pasado|was due(?: on)?) |先週の?)…|… (?:(?:of )?last week|letzter woche|dernier|pasado)\b/;
const WEEKDAY_NEXT_WEEK = new RegExp(
  `(?:${NEXT_WEEK.source})(?:の|,? (?:(?:on|by|am|bis|el) )?)?…|…,? (?:\\w+ ){0,2}(?<!\\b(?:for|fur|pour|para) (?:\\w+ )?)(?:${NEXT_WEEK.source})`,
);
const WEEKDAY_IN_A_STORY =
  /(?:(?<!\bif )\b(?:i|we|you|s?he|they) (?:sent|wrote|spoke|met|talked|discussed|mentioned|ordered|received|called)(?: \w+){0,2} on|\bsince) …/;
const WEEKDAY_AS_LIMIT = /\b(?:by|before|bis|avant|antes del?) (?:this |zum )?…/;

/** `around` is the sentence, with "…" in the weekday's place. */
function daysOfWeekday(weekday: number, today: string, around: string): string[] {
  const past = nextWeekday(addDays(today, -7), weekday);
  // Said on a Friday, "by Friday" is more often a week off than today.
  const coming = nextWeekday(addDays(today, 1), weekday);
  const inNextWeek = nextWeekday(nextMonday(today), weekday);
  if (LAST_WEEKDAY.test(around)) return [past];
  if (WEEKDAY_NEXT_WEEK.test(around)) return [inNextWeek];
  if (WEEKDAY_IN_A_STORY.test(around)) return [past, coming];
  // "Can we meet next week, say on Friday?" is about that week, and "I'm away next week, so send it by Friday" is not.
  if (NEXT_WEEK.test(around) && !WEEKDAY_AS_LIMIT.test(around)) return [inNextWeek, coming];
  return [coming, weekdayOf(today) === weekday ? today : addDays(coming, 7)];
}

function endsOfMonth(month: number, year: string | undefined, today: string): string[] {
  const thisYear = Number(today.slice(0, 4));
  const years = year ? [year] : [thisYear - 1, thisYear, thisYear + 1];
  return likeliestFirst(
    years.map((each) => endOfMonth(`${each}-${month}`)),
    today,
  );
}

/** For "the end of March", with or without a year. */
const endOfNamedMonth = ([, name = '', year]: string[], today: string): string[] =>
  endsOfMonth(monthNumber(name), year, today);

/** The days of a numbered week, its Friday first. The first week of a year is the one that holds 4 January. */
function daysOfNumberedWeek([, week]: string[], today: string): string[] {
  const fridays = [0, 1].map((ahead) => {
    const firstMonday = nextWeekday(addDays(`${Number(today.slice(0, 4)) + ahead}-01-04`, -6), 1);
    return addDays(firstMonday, 7 * Number(week) - 3);
  });
  const [friday = today] = likeliestFirst(fridays, today);
  return [friday, ...span(addDays(friday, -4), 7)];
}

const NUMBERS = [
  'one|an?|eine[mrs]?|une?|una|een',
  'two|zwei|deux|dos',
  'three|drei|trois|tres',
  'four|vier|quatre|cuatro',
  'five|funf|cinq|cinco',
  'six|sechs|seis',
  'seven|sieben|sept|siete',
  'eight|acht|huit|ocho',
  'nine|neun|neuf|nueve',
  'ten|zehn|dix|diez',
];
const LARGER_NUMBERS: Record<string, number> = { fourteen: 14, vierzehn: 14, quinze: 15, quince: 15, thirty: 30 };
const COUNT = `\\d{1,3}|${[...NUMBERS, ...Object.keys(LARGER_NUMBERS)].join('|')}`;
const WORKING = 'business|working|werk|arbeits|ouvr|habiles|laborables|営業|工作';
const UNIT = `(?:(?:${WORKING}|calendar) ?)?(?:hours?|days?|weeks?|fortnight|months?|stunden|tagen?|wochen?|monat(?:en|s)?|heures|jours?|semaines?|mois|horas|dias?|semanas?|mes(?:es)?|giorni|dagen|時間|日|週間|天)(?: (?:ouvr\\w+|habiles|laborables))?`;

function afterPeriod([period = '', written = '']: string[], today: string): string[] {
  const word = NUMBERS.findIndex((names) => new RegExp(`^(?:${names})$`).test(written)) + 1;
  const count = Number(written) || word || LARGER_NUMBERS[written] || 1;
  if (/hour|stunde|heure|hora|時間/.test(period)) return span(addDays(today, Math.floor(count / 24)), 2);
  if (/fortnight/.test(period)) return [addDays(today, 14)];
  if (/week|woche|sema|週/.test(period)) return [addDays(today, 7 * count)];
  if (/month|monat|mois|\bmes/.test(period)) return span(addDays(today, 30 * count), 3);
  return [...(new RegExp(WORKING).test(period) ? [afterWeekdays(today, count)] : []), addDays(today, count)];
}

type Phrase = [pattern: string, days: (match: string[], today: string) => string[], isLimit?: boolean];

/** Days that are named by their distance from the day of writing. Of two that overlap, the first counts. */
const allPhrases = (): Phrase[] => [
  [`(${COUNT}) ${UNIT} from (?:today|now)`, afterPeriod],
  [fold(wordsForDay(2)), (_, today) => [addDays(today, 2)]],
  [
    // "Morgen" is also the German for "morning".
    `(?!(?<=guten |heute |am |jeden )morgen|^morgen(?! \\w))(?:${fold(wordsForDay(1))})`,
    (_, today) => [addDays(today, 1)],
  ],
  [
    '(?:eod|cob|end of (?:the )?(?:day|play)|close of business)(?! (?:on|this|next) )|(?:本日|今日)中',
    (_, today) => [today],
    true,
  ],
  [`${fold(wordsForDay(0))}|this (?:morning|afternoon|evening)|ce soir|esta (?:tarde|noche)`, (_, today) => [today]],
  ['end of next month|ende nachsten monats|fin du mois prochain|来月末', (_, today) => [endOfMonth(today, 1)], true],
  [
    'eom|end of (?:the |this )?month|month[- ]end|monatsende|ende des monats|fin du mois|fin(?:al|ales)? del? mes|fine mese|今?月末|今月中|月底',
    (_, today) => [endOfMonth(today)],
    true,
  ],
  [`(?:end of|ende|fin(?:al|ales)?(?: de)?|fine) (${MONTH_NAME})(?: (20\\d\\d))?`, endOfNamedMonth],
  [
    `(?:mid|middle of|mitte|mi|mediados de)[- ](${MONTH_NAME})(?: (20\\d\\d))?`,
    (match, today) => endOfNamedMonth(match, today).map((day) => `${day.slice(0, 8)}15`),
  ],
  [
    '(?:end of|ende) q([1-4])(?: (20\\d\\d))?',
    ([, quarter, year], today) => endsOfMonth(3 * Number(quarter), year, today),
  ],
  [
    'end of (?:the |this )?quarter|quarter[- ]end|quartalsende|ende des quartals|fin(?:al)? d(?:u|el) trimestre',
    (_, today) => [endOfMonth(today, (12 - Number(today.slice(5, 7))) % 3)],
  ],
  [
    "end of (?:the |this )?year|year[- ]end|jahresende|fin de l'annee|fin de ano|年内",
    (_, today) => [`${today.slice(0, 4)}-12-31`],
  ],
  ['end of next week|ende nachster woche|来週中', (_, today) => span(addDays(nextMonday(today), 4), 3), true],
  [
    "eow|(?:end of (?:the |this )?|this )week(?!'s)|ende der woche|diese woche|fin de la semaine|cette semaine|esta semana|今週中|本周",
    (_, today) => span(nextWeekday(today, 5), 3),
  ],
  [
    'this weekend|(?<=by |over )the weekend|(?<=am |zum )wochenende|ce week-end|este fin de semana|今週末',
    (_, today) => span(addDays(nextWeekday(today, 0), -1), 2).filter((day) => day >= today),
  ],
  // After a number, "kW" is kilowatts.
  [
    '(?:(?:end of|ende(?: der)?) )?(?:(?<!\\d ?)kw|kalenderwoche|calendar week)\\.? ?([0-4]?\\d|5[0-3])(?!\\d)',
    daysOfNumberedWeek,
  ],
  [NEXT_WEEK.source, (_, today) => [addDays(nextMonday(today), 4), ...span(nextMonday(today), 7)]],
  [
    `(?:within(?: the next)?|you have|innerhalb(?: von| der nachsten)?|binnen|sous|d'ici|delai de|plazo de|dentro de|en los proximos|entro) (${COUNT})(?: \\(\\d+\\))? ${UNIT}`,
    afterPeriod,
    true,
  ],
  [`(\\d{1,3}) ?${UNIT}(?:以内|内)`, afterPeriod, true],
  ['net ?(\\d\\d)(?![.,]?\\d)', afterPeriod, true],
  [`(?:in|dans|en|terms:?) (${COUNT}) ${UNIT}`, afterPeriod],
];

let phrases: [RegExp, Phrase][] | undefined;

function namedByDistance(folded: string, today: string): Mention[] {
  phrases ??= allPhrases().map((phrase) => [
    new RegExp(`(?<![a-z\\d](?=[a-z\\d]))(?:${phrase[0]})(?![a-z])`, 'g'),
    phrase,
  ]);
  return phrases.flatMap(([pattern, [, days, isLimit]]) =>
    [...folded.matchAll(pattern)].map((match) => {
      const start = match.index ?? 0;
      return { days: days(match, today), start, end: start + match[0].length, isLimit };
    }),
  );
}

function namedByCalendar(sentence: string, folded: string, today: string): Mention[] {
  const dates = findFacts(sentence).filter(({ kind }) => kind === 'date');
  const found = dates.flatMap((fact) => {
    const readings = readingsOf(fact);
    const [kind, weekday] = readings[0]?.split(' ') ?? [];
    const isWeekday = kind === 'weekday';
    const start = folded.indexOf(fold(fact.text));
    const around = folded.replace(/…/g, '').replace(fold(fact.text), '…');
    const handicap = readings.length > 1 && !LOOKS_BACK.test(folded) ? HANDICAP_OF_EITHER_ORDER : 0;
    const days = isWeekday
      ? daysOfWeekday(Number(weekday), today, around)
      : likeliestFirst(
          readings.flatMap((reading) => daysOfReading(reading, today)),
          today,
          handicap,
        );
    return days.length > 0 ? [{ start, end: start + fact.text.length, isWeekday, days }] : [];
  });
  // In "Friday 20 March", the weekday is no day of its own.
  return found.flatMap((each) => {
    const isBeside = ({ start, end, isWeekday }: typeof each): boolean =>
      isWeekday !== each.isWeekday && start - each.end <= 8 && each.start - end <= 8;
    const other = found.find(isBeside);
    if (!other) return [each];
    return each.isWeekday
      ? []
      : [{ ...each, start: Math.min(each.start, other.start), end: Math.max(each.end, other.end) }];
  });
}

function mentionsIn(sentence: string, today: string): Mention[] {
  const folded = fold(sentence);
  const all = [...namedByCalendar(sentence, folded, today), ...namedByDistance(folded, today)];
  const isApart = (each: Mention, at: number): boolean =>
    all.slice(0, at).every(({ start, end }) => end + 1 < each.start || each.end + 1 < start);
  return all.filter(isApart);
}

const CLOCK =
  '(?:(?:\\d{1,2}(?:[:.h]\\d\\d)? ?(?:[ap]\\.?m\\.?|uhr|h)?|noon|midday|midnight|close of business|eod|cob|end of (?:the )?day)(?: [a-z]{2,4}t| utc)?,? )?';
const ARTICLES =
  '(?:(?:on|the|this|next|coming|zum|am|den|diesen|nachsten|kommenden|spatestens|le|ce|la|au|el|este|proximo|dia|il|o) )*';
const LIMIT_BEFORE = new RegExp(
  `\\b(?:by|before|until|till|later than|bis|vor dem|avant|d'ici|jusqu'au?|antes del?|para|hasta|entro|ate|uiterlijk) ${CLOCK}${ARTICLES}$|` +
    '(?:\\b(?:due|deadline|expir\\w+|lapses?|closes?|ends|terminate[sd]?|payable|cut-?off|last day|at the latest|spatestens|\\w*frist|fallig\\w*|zahlungsziel|lauft|endet|au plus tard|date limite|echeance|a mas tardar|fecha limite|plazo|vence|vencimiento|caduca|scadenza|prazo)\\b|期限|締め?切|〆切|期日|截止)[^.;\\d]{0,45}$',
);
const LIMIT_AFTER =
  /^[^a-z。、]{0,12}(?:まで|迄|必着|締め?切|が期限|之?前)|^,? (?:at the latest|latest|deadline|is the (?:deadline|last day)|fallig|au plus tard|a mas tardar)/;
const OTHER_KIND_OF_DUE =
  /\bdue to\b[^.;]*$|\b(?:no|without a) deadline\b[^.;]*$|\b(?:away|out|off|ill|sick|office|leave|holiday|vacation|closed|urlaub|absente?) until $/;

function isDeadline({ start, end, isLimit }: Mention, folded: string): boolean {
  const before = folded.slice(Math.max(0, start - 80), Math.max(0, start));
  return (
    isLimit || (LIMIT_BEFORE.test(before) && !OTHER_KIND_OF_DUE.test(before)) || LIMIT_AFTER.test(folded.slice(end))
  );
}

/** Far above what a deadline takes, and it keeps a hostile mail cheap. */
const MOST = { chars: 20_000, sentenceChars: 600, daysPast: 120, daysAhead: 730 };

const SLASHED_DATE = /(?<![\d/])(\d\d?)\/(\d\d?)\/(?:20)?(\d\d)(?![/\d])/g;

/** Rewrites "04/03/2026" as YYYY-MM-DD where the text shows the order: by another date, by pounds or by its language. */
function withOrderedDates(text: string): string {
  const dates = [...text.matchAll(SLASHED_DATE)];
  if (dates.length === 0) return text;
  const [isDayFirst, isMonthFirst] = [1, 2].map((part) => dates.some((date) => Number(date[part]) > 12));
  if (isMonthFirst) return isDayFirst ? text : text.replace(SLASHED_DATE, '20$3-$1-$2');
  const isEuropean = text.includes('£') || !['en', 'ja', 'zh'].includes(languageOf(text) ?? 'en');
  return isDayFirst || isEuropean ? text.replace(SLASHED_DATE, '20$3-$2-$1') : text;
}

function sentencesIn(text: string): string[] {
  // A bill's table puts the date on the line under its heading, and German dates end in a full stop.
  const joined = withOrderedDates(withoutLinks(text.slice(0, MOST.chars)))
    .replace(/(:|\bdue(?: date)?)\s*\n\s*/gi, '$1 ')
    .replace(/(?<=\b\d{1,2})\. (?=\p{Lu}\p{Ll}{2})(?=Jan|Feb|Mär|Apr|Mai|Ju[nl]|Aug|Sep|Okt|Nov|Dez)/gu, ' ');
  return sentencesOf(joined).map((sentence) => sentence.slice(0, MOST.sentenceChars));
}

const isPlausible = (day: string, writtenOn: string): boolean =>
  day >= addDays(writtenOn, -MOST.daysPast) && day <= addDays(writtenOn, MOST.daysAhead);

/** The first day still to come. Failing that, the last that has passed, as in a reminder of an unpaid bill. */
function mostPressing(mentions: Mention[], writtenOn: string): string | undefined {
  const days = mentions.flatMap(({ days }) => days.slice(0, 1)).filter((day) => isPlausible(day, writtenOn));
  return days.sort().find((day) => day >= writtenOn) ?? days.pop();
}

/** A text with its writer's today. */
export interface DatedText {
  text: string;
  writtenOn: string;
}

/** The day in a forwarded message's date line. Where day and month may be either way round, the more recent. */
function dayInHeader(line: string, forwardedOn: string): string | undefined {
  return findFacts(line)
    .flatMap(readingsOf)
    .filter((reading) => /^date \d{4}-/.test(reading))
    .flatMap((reading) => daysOfReading(reading, forwardedOn))
    .filter((day) => day <= forwardedOn && isPlausible(day, forwardedOn))
    .sort()
    .pop();
}

/** A forwarded "within 14 days" counts from the day in its own header, so a forward is two texts, the note first. */
export function byDayWritten(subject: string, body: string, writtenOn: string): DatedText[] {
  const forward = splitForward(body.slice(0, MOST.chars));
  const firstSentOn = forward && dayInHeader(forward.sent, writtenOn);
  if (!forward || !firstSentOn) return [{ text: `${subject}\n\n${body}`, writtenOn }];
  const isOwnSubject = !isForwardSubject(subject);
  return [
    { text: isOwnSubject ? `${subject}\n\n${forward.note}` : forward.note, writtenOn },
    { text: isOwnSubject ? forward.text : `${subject}\n\n${forward.text}`, writtenOn: firstSentOn },
  ];
}

/** The deadline that a text sets in so many words: "by Friday", "due 3 March". `writtenOn` is its writer's today. */
export function dueDateIn(text: string, writtenOn: string): string | undefined {
  const deadlines = sentencesIn(text).flatMap((sentence) =>
    mentionsIn(sentence, writtenOn).filter((mention) => isDeadline(mention, fold(sentence))),
  );
  return mostPressing(deadlines, writtenOn);
}

/** The first coming day that it names at all. For a sentence that is known to ask or promise: "I'll send it on Friday". */
export function firstDayIn(text: string, writtenOn: string): string | undefined {
  const mentions = sentencesIn(text).flatMap((sentence) => mentionsIn(sentence, writtenOn));
  const day = mostPressing(mentions, writtenOn);
  return day !== undefined && day >= writtenOn ? day : undefined;
}

/** The day that the owner typed into a field, however briefly: "fri", "20.3", "20", "3 days". It may have passed. */
export function typedDay(typed: string, today: string): string | undefined {
  const text = typed.normalize('NFKC').trim();
  if (isDay(text)) return text;
  // Short forms count as dates only as they would stand in a sentence.
  const words = text
    .replace(/^(\d\d?)(?:st|nd|rd|th|\.)?$/, 'the $1th')
    .replace(/^\d\d?\.\d\d?$/, '$&.')
    .replace(/^[a-z]/, (initial) => initial.toUpperCase());
  return firstDayIn(`by ${words}`, today) ?? dueDateIn(`by ${words}`, today) ?? dueDateIn(`within ${text}`, today);
}

const AT_ONCE =
  /\b(?:asap|now|immediately|urgent\w*|right away|sofort|umgehend|dringend|immediatement|inmediat\w+)\b|至急|立即/;

/** In "do 20 marca", the month is a word that we cannot read, but the number still bears out a coming day. */
function isInOtherLanguage(day: string, text: string, writtenOn: string): boolean {
  const numberAndWord = new RegExp(`(?<![\\d.,:])0?${Number(day.slice(8))}\\.? ?\\p{L}`, 'u');
  return day >= writtenOn && day <= addDays(writtenOn, 90) && numberAndWord.test(text) && !languageOf(text);
}

/**
 * A model's due date, if the text names that day or the one after it, as in "before the 5th". Any other is a slip or
 * an invention, and gives way to what the text itself sets.
 */
export function checkedDue(day: string | undefined, text: string, writtenOn: string): string | undefined {
  if (!day) return undefined;
  const mentions = sentencesIn(text).flatMap((sentence) => mentionsIn(sentence, writtenOn));
  const named = mentions.flatMap(({ days }) => days);
  const isWrongYear = mentions.some(({ days }) => days.indexOf(day) > 0 && days[0]?.slice(4) === day.slice(4));
  if (isDay(day) && isPlausible(day, writtenOn) && !isWrongYear) {
    const isEve = named.includes(addDays(day, 1)) && /\b(?:before|vor|avant|antes)\b/i.test(text);
    const isAtOnce = day === writtenOn && AT_ONCE.test(fold(text.slice(0, MOST.chars)));
    if (named.includes(day) || isEve || isAtOnce || isInOtherLanguage(day, text, writtenOn)) return day;
  }
  const inAnotherYear = named.find((each) => each.slice(4) === day.slice(4) && isPlausible(each, writtenOn));
  return inAnotherYear ?? dueDateIn(text, writtenOn);
}
