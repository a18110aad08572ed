import { normalized } from '../text';
import { ADDRESS_READERS, numberedAddressReaders } from './addresses';
import { amountReaders, bareAmounts } from './amounts';
import { dateReaders, timeReaders } from './dates';
import type { FactKind, Meaning, Reader } from './reading';

/** Something in a draft that would do harm if it were invented. Phone and account numbers count as addresses. */
export interface Fact {
  kind: FactKind;
  text: string;
}

interface Finding extends Fact, Meaning {
  index: number;
}

/** "[text](link)" is a link, not a gap. */
const GAP = /\[[^[\]]{0,300}\](?!\()/g;

/** Some facts are known only by the words around them ("at 3", "on 3/4", "Fri 9"), which their own text lacks. */
const SURROUNDINGS = [
  ['', ''],
  ['at ', ''],
  ['a ', ''],
  ['on ', ' 1'],
  ['am ', ''],
  ['the ', ''],
  ['(', ')'],
];

let readers: Reader[] | undefined;

/** Drops accents and full-width forms, one character for one, so that positions hold. */
function simplified(text: string): string {
  return text.replace(/[\u00a0\u00c0-\u017f\u2009\u202f\u3000\uff01-\uff5e\uffe5]/g, (each) =>
    each.normalize('NFKD').charAt(0),
  );
}

const blank = (text: string): string => '\0'.repeat(text.length);

/** Each reader takes its facts out of the text, so that no later one reads the 2027 of a date as a price. */
function scan(text: string): { findings: Finding[]; rest: string } {
  readers ??= [...ADDRESS_READERS, ...amountReaders(), ...dateReaders(), ...timeReaders(), ...numberedAddressReaders()];
  const findings: Finding[] = [];
  let rest = simplified(text);
  for (const { kind, pattern, read } of readers) {
    const pieces: string[] = [];
    let end = 0;
    for (const match of rest.matchAll(pattern)) {
      const { 0: written, index = 0 } = match;
      const meaning = read(match);
      if (!meaning) continue;
      pieces.push(rest.slice(end, index), blank(written));
      end = index + written.length;
      findings.push({ kind, text: text.slice(index, end).replace(/ ?\n/g, ' '), index, ...meaning });
    }
    rest = pieces.join('') + rest.slice(end);
  }
  return { findings, rest };
}

/** In order of appearance, each once. What stands in [square brackets] is a gap for the owner, and claims nothing. */
export function findFacts(text: string): Fact[] {
  const findings = scan(normalized(text, 'NFC').replace(GAP, blank)).findings.sort((a, b) => a.index - b.index);
  return [...new Map(findings.map(({ kind, text }) => [text, { kind, text }])).values()];
}

function meaningOf({ kind, text }: Fact): Meaning | undefined {
  for (const [before, after] of SURROUNDINGS) {
    const finding = scan(`${before}${text}${after}`).findings.find((each) => each.kind === kind);
    if (finding) return finding;
  }
  return undefined;
}

/** Reads a source once, to check many facts against it. Values are compared, not spellings. */
export function supportIn(sourceText: string): (fact: Fact) => boolean {
  const { findings, rest } = scan(normalized(sourceText, 'NFC'));
  const stated = findings.flatMap(({ values, implies = [] }) => [...values, ...implies]);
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
