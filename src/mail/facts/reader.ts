// What the readers of each kind of fact have in common.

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
  /** Undefined when the match proves to be no fact. */
  read(match: RegExpMatchArray): Meaning | undefined;
}
