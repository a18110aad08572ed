// Reads an amount or a date the way its mail means it, and tells whether the mail says it at all.

import {
  attachmentTexts,
  type Cell,
  dayWritten,
  displayAddress,
  type Fact,
  findFacts,
  fold,
  languageOf,
  localTime,
  type Message,
  readingsOf,
  relativeDaysIn,
  supportIn,
  unique,
  wordsOf,
} from '../../sdk';

/** One mail with its attachments, read once for all the values that are checked against it. */
export interface Source {
  message: Message;
  /** The subject, the body and the text of each attachment. */
  text: string;
  facts: Fact[];
  supports(fact: Fact): boolean;
  /** Whether all of these words occur, in the headers and the names of files too. */
  hasWords(text: string): boolean;
  /** The day of sending, then other days that it gives without writing a date. */
  days: [string, ...string[]];
  /** These two are undefined when nothing in the mail settles them. */
  decimalMark?: string;
  isDayFirst?: boolean;
  /** For the owner: what was left unread when its rows were made. */
  unread?: string;
}

export interface Value {
  cell: Cell;
  isSourced: boolean;
  currency?: string;
  /** It stays text because it can be read in two ways. */
  isAmbiguous?: boolean;
}

const LONGEST_SOURCE = 60_000;
const COMMA_LANGUAGES = ['de', 'fr', 'es', 'it', 'pt', 'nl'];
const DAY_FIRST_DOMAIN = /\.(uk|ie|au|nz|in|de|at|ch|fr|be|es|it|pt|br|nl)$/;
const US_ADDRESS = /[a-z], [A-Z]{2} \d{5}\b/;

/** The one answer that all the evidence gives. With no evidence, the fallback; with a conflict, none. */
function agreed<T>(evidence: T[], fallback: T | undefined): T | undefined {
  const answers = unique(evidence);
  return answers.length > 1 ? undefined : (answers[0] ?? fallback);
}

function decimalMarkIn(facts: Fact[], language: string | undefined): string | undefined {
  const marks = facts.flatMap(
    ({ kind, text }) => (kind === 'amount' && /\d([.,])\d\d?(?![\d.,])/.exec(text)?.[1]) || [],
  );
  return agreed(marks, language && (COMMA_LANGUAGES.includes(language) ? ',' : '.'));
}

/** English alone settles nothing: 04/05 is in April in Boston and in May in Bristol. */
function isDayFirstIn(text: string, sender: string, decimalMark: string | undefined): boolean | undefined {
  const orders = [...text.matchAll(/(?<![\d/-])(\d\d?)([/-])(\d\d?)\2(?:20)?\d\d(?![\d/-])/g)].flatMap(
    ([, first, , second]) => (Number(first) > 12 === Number(second) > 12 ? [] : [Number(first) > 12]),
  );
  const isFromDayFirst = DAY_FIRST_DOMAIN.test(sender);
  const hasDayFirstMoney = decimalMark === ',' || /£|\bGBP\b/.test(text);
  // Dollars settle nothing, since many countries have them, but pounds beside them may be only a conversion.
  const hasRivalMoney = hasDayFirstMoney && !isFromDayFirst && /(?<!R)\$|\bUSD\b/.test(text);
  const hints = [
    ...(hasDayFirstMoney || isFromDayFirst ? [true] : []),
    ...(hasRivalMoney || US_ADDRESS.test(text) || sender.endsWith('.us') ? [false] : []),
  ];
  return agreed(orders, agreed(hints, undefined));
}

/** `findFacts` takes square brackets for gaps in a draft, and would skip what they hold. */
export const factsIn = (text: string): Fact[] => findFacts(text.replace(/[[\]]/g, ' '));

/** Scripts without spaces have no words to compare, so their letters must occur in a row. */
export function wordTest(text: string): (words: string) => boolean {
  const folded = fold(text);
  const known = new Set(wordsOf(folded));
  const isKnown = (word: string): boolean => known.has(word) || (/[\u0e00-\ud7af]/.test(word) && folded.includes(word));
  return (words) => wordsOf(fold(words)).every(isKnown);
}

export function toSource(message: Message, timeZone: string): Source {
  const { subject, from, replyTo, to, cc, attachments } = message;
  const text = [subject, message.text, ...attachmentTexts(message)]
    .map((part) => part.slice(0, LONGEST_SOURCE))
    .join('\n\n');
  const names = [...[from, ...replyTo, ...to, ...cc].map(displayAddress), ...attachments.map((file) => file.filename)];
  const whole = [text, ...names, ...(message.links ?? []).map(({ url }) => url)].join('\n');
  const facts = factsIn(text);
  const decimalMark = decimalMarkIn(facts, languageOf(`${message.text}\n${attachmentTexts(message).join('\n')}`));
  return {
    message,
    text,
    facts,
    supports: supportIn(whole),
    hasWords: wordTest(whole),
    days: [dayWritten(message, timeZone), localTime(message.date, timeZone).date, ...relativeDaysIn(message, timeZone)],
    decimalMark,
    isDayFirst: isDayFirstIn(text, from.email, decimalMark),
  };
}

/** Whether the facts are all that the text says. */
const fills = (text: string, facts: Fact[]): boolean =>
  !/[\p{L}\p{N}]/u.test(facts.reduce((rest, fact) => rest.replace(fact.text, ''), text));

// Amounts

const NUMBERS = /(?<![\d.,])\d+(?:[.,'\u00a0\u202f ]\d{3})*(?:[.,]\d+)?(?!\d)/g;
const NEGATIVE = /^\((.*)\)$|^(\D*?)[-−–] ?(?=\D*\d)/;

/** "$" and "¥" stand for several currencies, and stay as they are. */
export function moneyIn(fact: Fact): { number: number; currency: string } | undefined {
  const readings = fact.kind === 'amount' ? readingsOf(fact) : [];
  const [code = '%', number] = readings[0]?.split(' ') ?? [];
  if (code === '%') return undefined;
  return { number: Number(number), currency: readings.length === 1 ? code : code === 'USD' ? '$' : '¥' };
}

export const numberOf = (fact: Fact): number | undefined => moneyIn(fact)?.number;

/** Only a number with a currency is read as an amount, so a bare one is lent some. */
const asAmount = (number: string, currency = 'EUR'): Fact => ({ kind: 'amount', text: `${number} ${currency}` });

/** "1.250" is over a thousand only in a mail whose decimal mark is the comma. */
function isAmbiguous(number: string, { decimalMark, text }: Source): boolean {
  const mark = /^[1-9]\d{0,2}([.,])\d{3}$/.exec(number)?.[1];
  if (mark === undefined) return false;
  if (decimalMark) return mark === decimalMark;
  return !(mark === ',' && new RegExp(`[$£¥]\\s?${number}|${number}円`).test(text));
}

const UNIT = '(?:[A-Z]{0,2}\\p{Sc}|[A-Z]{3})';
const MINUS_BEFORE = new RegExp(`(?:(?<![\\p{L}\\d-])[-−–](?:${UNIT} ?)?|(?<!\\d ?)${UNIT} ?[-−–])$`, 'u');
const MINUS_AFTER = new RegExp(`^(?:[-−](?: ?${UNIT}(?! ?\\d)| *$)|(?: ?${UNIT})? ?CR\\b)`, 'u');
const IN_BRACKETS = new RegExp(`\\((?:${UNIT} ?)?\n(?: ?${UNIT})?\\)(?!,? ?\\p{Ll})`, 'u');
const SUM = /total|balance|amount|due|credit|betrag|summe|saldo|montant|solde/i;

/** The sign in each place that has the number. Brackets mean a minus after "Total", and else perhaps an aside: 0. */
function signsOf(spellings: string[], { text }: Source): { sign: number; isSum: boolean }[] {
  return [...text.matchAll(NUMBERS)].flatMap(({ 0: number, index }) => {
    if (!spellings.includes(number)) return [];
    const [before = ''] = /.*$/.exec(text.slice(Math.max(0, index - 30), index)) ?? [];
    const [after = ''] = /.*/.exec(text.slice(index + number.length, index + number.length + 12)) ?? [];
    const isSum = SUM.test(before);
    if (IN_BRACKETS.test(`${before}\n${after}`)) return { sign: isSum ? -1 : 0, isSum };
    return { sign: MINUS_BEFORE.test(before) || MINUS_AFTER.test(after) ? -1 : 1, isSum };
  });
}

/** A minus that was dropped is put back. Undefined when the mail leaves the sign in doubt. */
function signFor(typed: number, spellings: string[], source: Source): number | undefined {
  const places = signsOf(spellings, source);
  const sums = places.filter(({ isSum }) => isSum);
  if (places.length === 0) return typed;
  if (places.every(({ sign }) => sign < 0)) return -1;
  if (typed < 0) return places.some(({ sign }) => sign <= 0) ? -1 : undefined;
  return (sums.length > 0 ? sums : places).some(({ sign }) => sign > 0) ? 1 : undefined;
}

/** Undefined unless the text is one amount or number and no more. A count needs no sign of being a price. */
export function toAmount(typed: string, source: Source, isCount = false): Value | undefined {
  const unsigned = typed.replace(NEGATIVE, '$1$2');
  const isBare = /^\d[\d.,' ]*$/.test(unsigned);
  const [fact] = isBare ? [asAmount(unsigned)] : factsIn(unsigned);
  const money = fact && (isBare || fills(unsigned, [fact])) && moneyIn(fact);
  if (!fact || !money) return undefined;

  const digits = String(money.number).replace(/\D/g, '');
  const spellings = unique([...(source.text.match(NUMBERS) ?? [])]).filter(
    (number) => number.replace(/\D/g, '').startsWith(digits) && numberOf(asAmount(number)) === money.number,
  );
  const stated = source.facts.flatMap((each) => moneyIn(each) ?? []);
  const currencies = unique([...stated.map(({ currency }) => currency), 'EUR']);
  const claims = isBare ? currencies.map((currency) => asAmount(unsigned, currency)) : [fact];
  const isSourced = isCount ? spellings.length > 0 : claims.some(source.supports);
  const currency = isBare ? stated.find(({ number }) => number === money.number)?.currency : money.currency;

  const written = spellings.length > 0 ? spellings : (unsigned.match(NUMBERS) ?? []);
  if (written.every((number) => isAmbiguous(number, source)))
    return { cell: typed.replace(NUMBERS, written[0] ?? ''), isSourced, isAmbiguous: true };
  const typedSign = unsigned === typed ? 1 : -1;
  const sign = isCount ? typedSign : signFor(typedSign, spellings, source);
  if (!sign && typedSign > 0) return { cell: typed, isSourced, isAmbiguous: true };
  return {
    cell: (sign ?? typedSign) * money.number,
    isSourced: isSourced && sign !== undefined,
    currency: isCount ? undefined : currency,
  };
}

// Dates

const pad = (number: string): string => number.padStart(2, '0');

/** As YYYY-MM-DD, the day-first reading first. A date without a year gets the one that puts it nearest to the mail. */
export function daysOf(fact: Fact, { days: [sent] }: Source): string[] {
  const distance = (day: string): number => Math.abs(Date.parse(day) - Date.parse(sent));
  const exists = (day: string): boolean => new Date(day).getUTCDate() === Number(day.slice(8));
  const days = (fact.kind === 'date' ? readingsOf(fact) : []).flatMap((reading) => {
    const [, year, month, day] = /^date (?:(\d{4})-)?(\d+)-(\d+)$/.exec(reading) ?? [];
    if (!month || !day) return [];
    const years = year ? [year] : [0, 1, -1].map((offset) => Number(sent.slice(0, 4)) + offset);
    const candidates = years.map((each) => `${each}-${pad(month)}-${pad(day)}`).filter(exists);
    return candidates.sort((a, b) => distance(a) - distance(b)).slice(0, 1);
  });
  return unique(days);
}

export const isDay = (fact: Fact, source: Source): boolean => daysOf(fact, source).length > 0;

function dateCell(fact: Fact, source: Source, isSourced: boolean): Value {
  const [dayFirst = '', monthFirst] = daysOf(fact, source);
  if (monthFirst && source.isDayFirst === undefined) return { cell: fact.text, isSourced, isAmbiguous: true };
  return { cell: { date: monthFirst && !source.isDayFirst ? monthFirst : dayFirst }, isSourced };
}

/** Undefined unless the text is one day and no more. The mail's own spelling is read, since a model guesses at 04/05. */
export function toDate(typed: string, source: Source): Value | undefined {
  const facts = factsIn(typed).filter(({ kind }) => kind === 'date');
  const [fact, another] = facts.filter((each) => isDay(each, source));
  if (!fact || another || !fills(typed, facts)) return undefined;

  const meant = daysOf(fact, source);
  const matches = source.facts.filter((each) => daysOf(each, source).some((day) => meant.includes(day)));
  const match =
    matches.find(({ text }) => text === fact.text) ??
    matches.find((each) => daysOf(each, source).length === 1) ??
    matches[0];
  if (match) return dateCell(match, source, true);
  return dateCell(fact, source, source.supports(fact) || meant.some((day) => source.days.includes(day)));
}
