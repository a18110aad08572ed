// Finds the amounts, quantities, dates, times, links and addresses in a text, and tells whether a source states the same values.

import { DAY } from '../durations';
import { lazy } from '../lists';
import { normalized, remembering } from '../text';
import { ADDRESS_READERS, numberedAddressReaders } from './addresses';
import { amountReaders, bareAmounts, barePriceReader, quantityReaders } from './amounts';
import { dateReaders, daysOfReading, timeReaders } from './dates';
import type { FactKind, Meaning, Reader } from './reader';

export { numberIn } from './amounts';

/** Something in a draft that would do harm if it were invented. Phone and account numbers count as addresses. */
export interface Fact {
  kind: FactKind;
  text: string;
}

interface FoundFact extends Fact, Meaning {
  index: number;
}

/** "[text](link)" is a link, not a gap. */
const GAP = /\[[^[\]]{0,300}\](?!\()/g;

/** Some facts are known only by the words around them ("at 3", "on 3/4", "Fri 9"), which their own text lacks. */
const CONTEXTS = [
  ['', ''],
  ['at ', ''],
  ['a ', ''],
  ['on ', ' 1'],
  ['am ', ''],
  ['the ', ''],
  ['(', ')'],
  ['costs ', ''],
];

const barePrice = lazy(barePriceReader);
const readers = lazy((): Reader[] => [
  ...ADDRESS_READERS,
  ...amountReaders(),
  ...dateReaders(),
  ...timeReaders(),
  ...quantityReaders(),
  ...numberedAddressReaders(),
  barePrice(),
]);

/** Drops accents and full-width forms, one character for one, so that positions hold. */
function simplified(text: string): string {
  return text.replace(/[\u00a0\u00c0-\u017f\u2009\u202f\u3000\uff01-\uff5e\uffe5]/g, (each) =>
    each.normalize('NFKD').charAt(0),
  );
}

const blank = (text: string): string => '\0'.repeat(text.length);

/** Each reader takes its facts out of the text, so that no later one reads the 2027 of a date as a price. */
function scan(text: string): { found: FoundFact[]; rest: string } {
  const found: FoundFact[] = [];
  let rest = simplified(text);
  for (const reader of readers()) {
    const { kind, pattern, needs, read } = reader;
    if (needs && !needs.test(rest)) continue;
    const pieces: string[] = [];
    let end = 0;
    for (const match of rest.matchAll(pattern)) {
      const { 0: written, index = 0 } = match;
      const meaning = read(match);
      if (!meaning) continue;
      pieces.push(rest.slice(end, index), blank(written));
      end = index + written.length;
      found.push({ kind, text: text.slice(index, end).replace(/ ?\n/g, ' '), index, ...meaning });
    }
    // A bare price stays in the text, where a source's headings may yet give it a currency.
    if (reader !== barePrice()) rest = pieces.join('') + rest.slice(end);
  }
  return { found, rest };
}

const SCANS_KEPT = 1000;

/** Checking a draft reads the same sentences once for each of its facts. */
const scanOnce: typeof scan = remembering(SCANS_KEPT, scan);

/** In order of appearance, each once. What stands in [square brackets] is a gap for the owner, and claims nothing. */
export function findFacts(text: string): Fact[] {
  const found = [...scanOnce(normalized(text, 'NFC').replace(GAP, blank)).found].sort((a, b) => a.index - b.index);
  return [...new Map(found.map(({ kind, text }) => [text, { kind, text }])).values()];
}

function meaningOf({ kind, text }: Fact): Meaning | undefined {
  for (const [before, after] of CONTEXTS) {
    const match = scanOnce(`${before}${text}${after}`).found.find((each) => each.kind === kind);
    if (match) return match;
  }
  return undefined;
}

/** What a fact may mean, the likeliest first: "date 2026-5-4", "date 12-22", "EUR 1250". */
export function readingsOf(fact: Fact): string[] {
  return meaningOf(fact)?.values ?? [];
}

/** A date without a year lies ahead, unless it is as recent as this. */
const RECENT_DAYS = 60;

/** The days, as YYYY-MM-DD, that a date may mean in a text written on `today`. None for a bare weekday or month. */
export function daysMeant(fact: Fact, today: string): string[] {
  const { values = [], parts = values } = (fact.kind === 'date' && meaningOf(fact)) || {};
  return parts.flatMap((reading) => {
    const days = daysOfReading(reading, today);
    return days.find((day) => Date.parse(day) >= Date.parse(today) - RECENT_DAYS * DAY) ?? days.slice(-1);
  });
}

/** Reads a source once, to check many facts against it. Values are compared, not spellings. */
export function supportIn(sourceText: string): (fact: Fact) => boolean {
  const { found, rest } = scanOnce(normalized(sourceText, 'NFC'));
  const stated = found.flatMap(({ values, implies = [] }) => [...values, ...implies]);
  const known = new Set([...stated, ...bareAmounts(rest)]);
  const isKnown = (value: string): boolean => known.has(value);
  return (fact) => {
    const { values = [], accepts = [], parts } = meaningOf(fact) ?? {};
    return parts ? parts.every(isKnown) : [...values, ...accepts].some(isKnown);
  };
}

export function isSupported(fact: Fact, sourceText: string): boolean {
  return supportIn(sourceText)(fact);
}
