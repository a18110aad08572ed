// What the readers of each kind of fact have in common.

import { remembering } from '../text';

export type FactKind = 'amount' | 'quantity' | 'date' | 'time' | 'link' | 'address';

/** What a stretch of text says, as keys that are equal whenever the values are. */
export interface Meaning {
  /** More than one where the writing is ambiguous, as in 3/4/2027. */
  values: string[];
  /** What follows from it: a full date gives its weekday. */
  implies?: string[];
  /** Vaguer statements that still back it: "3 March" backs "3 March 2027". */
  accepts?: string[];
  /** Statements that back it together: the two ends of "3-5 March". */
  parts?: string[];
}

export interface Reader {
  kind: FactKind;
  /** Global. It sees text without accents or full-width forms. */
  pattern: RegExp;
  /** Something that every match holds. A long pattern takes milliseconds to compile, which a text without this is spared. */
  needs?: RegExp;
  /** Undefined when the match proves to be no fact. */
  read(match: RegExpMatchArray): Meaning | undefined;
}

/** The lists of spellings are fixed, so all are kept. */
const wholeWord = remembering(Number.POSITIVE_INFINITY, (spellings) => new RegExp(`^(?:${spellings})$`, 'i'));

/** Whether a word is one of these spellings, such as "euros?|€", in either case. */
export function isSpelled(spellings: string, written: string): boolean {
  return wholeWord(spellings).test(written);
}
