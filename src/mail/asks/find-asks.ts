import { ownSentences } from '../own-words';
import { withLatinMarks } from '../punctuation';
import { fold, hasCue, withoutLinks } from '../wording';
import { COURTESIES, EMPTY_PHRASES, NO_REPLY_WANTED, OWN_ANSWER, REPLY_EXPECTED } from './courtesies';
import { IDLE_IMPERATIVE, IMPERATIVES, PROPOSALS, QUESTIONS, REQUESTS, WANTS_ACTION, WANTS_ANSWER } from './cues';

export interface Ask {
  sentence: string;
  kind: 'question' | 'request' | 'proposal';
  /** Words in reply, or something done. */
  wants: 'answer' | 'action';
}

/** Nobody asks at greater length, and the bound keeps every pattern quick. */
const SENTENCE_CHARS = 1000;
const QUOTATION = /"[^"]{1,300}"|“[^”]{1,300}”|「[^」]{1,300}」/g;
const NEXT_STATEMENT = /,? (?:and|but|und|et|y) (?=if |let |please |do(?: not|n't) |bei fragen|n'hesite|no dude)/;
const LEAD_IN =
  /^(?:(?:if|when|once|after|before|as soon as|in the) [^,]{1,150}|[^ ,]+(?: [^ ,]+){0,2}), |^….{0,100}? and /;
const FILLER = /^\W*(?:(?:and|but|so|also|then|just|now|or|ok|otherwise|maybe) )*/;

/** Each place where a main clause may begin: "Ben, send it", "If so, send it", "It is late; send it". */
function mainClauses(folded: string): string[] {
  const clauses = folded.split(/[;:] | -+ |--|[–—]|, (?:so|but) /);
  return clauses.flatMap((clause) => [clause, clause.replace(LEAD_IN, '')]).map((clause) => clause.replace(FILLER, ''));
}

function kindOf(folded: string): Ask['kind'] | undefined {
  const clauses = mainClauses(folded);
  const isOrder = clauses.some((clause) => hasCue(clause, IMPERATIVES) && !IDLE_IMPERATIVE.test(clause));
  if (hasCue(folded, REQUESTS)) return 'request';
  if (hasCue(folded, PROPOSALS)) return 'proposal';
  if ([folded, ...clauses].some((clause) => hasCue(clause, QUESTIONS))) return 'question';
  return isOrder ? 'request' : undefined;
}

function wantsOf(kind: Ask['kind'], folded: string): Ask['wants'] {
  if (kind !== 'request' || hasCue(folded, WANTS_ANSWER)) return 'answer';
  return hasCue(folded, QUESTIONS) && !hasCue(folded, WANTS_ACTION) ? 'answer' : 'action';
}

function askIn(sentence: string): Ask[] {
  const spoken = fold(withLatinMarks(withoutLinks(sentence)).slice(-SENTENCE_CHARS).replace(QUOTATION, 'it'));
  const meant = spoken.split(NEXT_STATEMENT).filter((statement) => !hasCue(statement, COURTESIES));
  const folded = EMPTY_PHRASES.reduce((rest, phrase) => rest.replace(phrase, '…'), meant.join('; '));
  const kind = /\p{L}/u.test(folded) && kindOf(folded);
  return kind ? [{ sentence, kind, wants: wantsOf(kind, folded) }] : [];
}

/** "Is it perfect? Of course not." */
function isAnsweredAtOnce(sentence: string, next: string): boolean {
  return sentence.endsWith('?') && !/\byour?\b/i.test(sentence) && OWN_ANSWER.test(fold(next));
}

/** What the writer asks of the reader, in order. */
export function findAsks(text: string): Ask[] {
  const sentences = ownSentences(text);
  const open = sentences.filter((sentence, at) => !isAnsweredAtOnce(sentence, sentences[at + 1] ?? ''));
  const asks = [...new Set(open)].flatMap(askIn);
  if (sentences.some((sentence) => hasCue(fold(sentence), NO_REPLY_WANTED))) {
    return asks.map((ask) => (ask.kind === 'request' ? { ...ask, wants: 'action' } : ask));
  }
  const closing = sentences.find((sentence) => hasCue(fold(sentence), REPLY_EXPECTED));
  if (!closing || asks.some(({ wants }) => wants === 'answer')) return asks;
  if (asks.length === 0) return [{ sentence: closing, kind: 'request', wants: 'answer' }];
  return asks.map((ask) => ({ ...ask, wants: 'answer' }));
}
