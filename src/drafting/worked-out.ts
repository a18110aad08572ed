// Facts that no source states, but that follow from ones that do: a total, a weekday, a time on the owner's clock.

import { sumOf } from '../core/lists';
import { clockDifference, dayWritten, relativeDaysIn } from '../core/mail-time';
import { addDays, formatDate, weekdayOf } from '../core/time';
import { daysMeant, type Fact, findFacts, numberIn, readingsOf, supportIn } from '../mail/facts';
import type { Message } from '../mail/message';
import type { Claim } from './statements';

// Sums

interface Amount {
  text: string;
  value: number;
  /** Currency codes, "%", or "any" for a bare number. */
  units: string[];
}

const MOST_OPERANDS = 30;
const HALF_A_CENT = 0.0051;

function amountOf(fact: Fact): Amount[] {
  const readings = fact.kind === 'amount' ? readingsOf(fact).map((reading) => reading.split(' ')) : [];
  const units = readings.map(([unit = '']) => unit);
  return readings.slice(0, 1).map(([, value]) => ({ text: fact.text, value: Number(value), units }));
}

/** Numbers that may say how many: not those in a price, a date or an address. */
function countsIn(text: string): Amount[] {
  const others = findFacts(text).filter(({ kind }) => kind !== 'quantity');
  const rest = others.reduce((left, fact) => left.split(fact.text).join(' '), text);
  const counts = (rest.match(/\b\d+(?:[.,]\d+)*/g) ?? []).map((each) => ({
    text: each,
    value: numberIn(each),
    units: [],
  }));
  return counts.filter(({ value }) => value > 0 && value !== 1).slice(0, MOST_OPERANDS);
}

export interface Operands {
  /** The draft's other amounts that have a source. */
  stated: Fact[];
  /** Amounts from the thread and the documents that the draft may have used without saying so. */
  prices: Fact[];
  /** Where the number of items may stand: the thread, and the owner's instructions. */
  texts: string[];
}

/** One step of arithmetic that gives the amount, such as "25p × 9,000". */
export function sumFor(claim: Claim, { stated, prices, texts }: Operands): string | undefined {
  const [total] = amountOf(claim);
  if (!total) return undefined;
  const isSameMoney = ({ units }: Amount): boolean =>
    !units.includes('%') &&
    [...units, ...total.units].some((unit) => unit === 'any' || (units.includes(unit) && total.units.includes(unit)));
  const known = stated.flatMap(amountOf).slice(-MOST_OPERANDS);
  const [money, rates] = [known.filter(isSameMoney), known.filter(({ units }) => units.includes('%'))];
  const unitPrices = [...money, ...prices.flatMap(amountOf).filter(isSameMoney).slice(0, MOST_OPERANDS)];
  const counts = texts.flatMap(countsIn);

  const steps: [string, number][] = [
    ...unitPrices.flatMap((a) => counts.map((n): [string, number] => [`${a.text} × ${n.text}`, a.value * n.value])),
    ...money.flatMap((a, at) => [
      ...money.slice(at + 1).map((b): [string, number] => [`${a.text} + ${b.text}`, a.value + b.value]),
      ...money.map((b): [string, number] => [`${a.text} − ${b.text}`, a.value - b.value]),
      ...rates.flatMap(({ text, value }): [string, number][] => [
        [`${a.text} + ${text}`, a.value * (1 + value / 100)],
        [`${a.text} − ${text}`, a.value * (1 - value / 100)],
        [`${text} of ${a.text}`, (a.value * value) / 100],
      ]),
    ]),
    [money.map(({ text }) => text).join(' + '), money.length > 2 ? sumOf(money, ({ value }) => value) : 0],
  ];
  return total.value > 0 ? steps.find(([, value]) => Math.abs(value - total.value) < HALF_A_CENT)?.[0] : undefined;
}

// Days and times

/** How far apart "Tuesday" and "15 December" may stand and still name one day, as in "Tuesday, the 15th". */
const BETWEEN = /^[ ,(]*(?:the|den|der|le|el)? ?$/;

const isWeekday = (fact: Fact): boolean => readingsOf(fact).some((reading) => reading.startsWith('weekday'));

/** For a weekday that stands beside a date: whether they agree, and which weekday that date is. */
export function checkWeekday(claim: Claim, today: string): { agrees: boolean; because: string } | undefined {
  const { sentence, text } = claim;
  if (!isWeekday(claim)) return undefined;
  const isBeside = (first: string, second: string): boolean =>
    sentence
      .split(first)
      .slice(1)
      .some((rest) => rest.includes(second) && BETWEEN.test(rest.slice(0, rest.indexOf(second))));
  const dates = findFacts(sentence).filter((fact) => daysMeant(fact, today).length > 0);
  const date =
    dates.find((each) => isBeside(text, each.text)) ??
    dates.find((each) => sentence.replace(/[ (（]/g, '').includes(each.text.replace(/ /g, '') + text));
  const days = date ? daysMeant(date, today) : [];
  const agreed = days.find((day) => readingsOf(claim).includes(`weekday ${weekdayOf(day)}`));
  const day = agreed ?? days[0];
  if (!day) return undefined;
  const [weekday, ...rest] = formatDate(Date.parse(day), 'UTC').split(' ');
  return { agrees: agreed !== undefined, because: `${rest.join(' ')} ${day.slice(0, 4)} is a ${weekday}` };
}

/** Whether the date is the one that a message calls "tomorrow" or "Tuesday", or the weekday that of its "tomorrow". */
export function isDayNamedIn(message: Message, claim: Claim, today: string, timeZone: string): boolean {
  const relative = relativeDaysIn(message, timeZone);
  if (isWeekday(claim)) return relative.some((day) => supportIn(day)(claim));
  const facts = findFacts(message.text);
  // "Tuesday 5 May" is not the coming Tuesday.
  const weekdays = facts.filter((fact) => isWeekday(fact) && !checkWeekday({ ...fact, sentence: message.text }, today));
  const week = [1, 2, 3, 4, 5, 6, 7].map((days) => addDays(dayWritten(message, timeZone), days));
  const named = [...relative, ...week.filter((day) => weekdays.some(supportIn(day)))];
  return daysMeant(claim, today).some((day) => named.includes(day));
}

/** The time in a message that is this time on the owner's clock. */
export function timeConvertedFrom(message: Message, claim: Claim, timeZone: string): string | undefined {
  const shift = clockDifference(message, timeZone);
  const shifted = (reading: string): string => {
    const [hour = 0, minute = 0] = reading.slice('time '.length).split(':').map(Number);
    const minutes = (hour * 60 + minute + shift + 2 * 24 * 60) % (24 * 60);
    return `time ${Math.floor(minutes / 60)}:${minutes % 60}`;
  };
  const times = findFacts(message.text).filter(({ kind }) => kind === 'time');
  return times.find((time) => readingsOf(time).some((each) => readingsOf(claim).includes(shifted(each))))?.text;
}
