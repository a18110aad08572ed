import { ownSentences } from '../own-words';
import { type Cues, fold, hasCue, withLatinMarks, withoutLinks } from '../text';
import {
  COURTESIES,
  EMPTY_PHRASES,
  IDLE_IMPERATIVE,
  IMPERATIVES,
  NO_REPLY_WANTED,
  OWN_ANSWER,
  PROPOSALS,
  QUESTIONS,
  REPLY_EXPECTED,
  REQUESTS,
  WANTS_ACTION,
  WANTS_ANSWER,
} from './cues';

const DEADLINE: Cues = [
  /\b(?:by|before|until|till|due(?: on| by)?) (?:the |this |next )?(?:(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?:mon|tue|wed|thu|fri)\b|today|tonight|tomorrow|noon|midnight|eo[dwm]\b|cob\b|end of|close of business)/,
  /\b(?:by|before|until|till|due(?: on| by)?) (?:the )?(?:\d{1,2}(?:st|nd|rd|th|:\d\d| ?[ap]\.?m\b|\/\d)|\d{4}-\d\d|(?:\d{1,2} )?(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\b)/,
  /(?<!\bno )\b(?:deadline|due date)\b|\b(?:no later than|at the latest|asap|as soon as possible|overdue|expires? (?:on|in|today|tomorrow))\b|\b(?:within|due in) (?:the next )?\w+ (?:business |working )?(?:hours|days|weeks)\b/,
  /\bbis (?:zum |spatestens |nachsten |diesen )?(?:\d{1,2}(?:\.|:\d| uhr)|ende\b|heute|morgen (?:fruh|mittag|abend)|(?:mon|diens|donners|frei|sams|sonn)tag|mittwoch)|. bis morgen\b|\b(?:spatestens|\w{0,12}frist|fallig|innerhalb von \w+ (?:tagen|stunden|wochen))\b/,
  /\b(?:avant|d'ici) (?:le \d|la fin|demain|ce soir|midi|\d|(?:lun|mar|mercre|jeu|vendre|same)di|dimanche)|\b(?:au plus tard|date limite|echeance|des que possible|sous \d+ (?:jours|heures))\b/,
  /\b(?:antes del?|para el|hasta el) (?:dia |proximo |las )?(?:\d|manana|fin|lunes|martes|miercoles|jueves|viernes|sabado|domingo)|\b(?:a mas tardar|fecha limite|plazo|vence|vencimiento|lo antes posible|cuanto antes)\b/,
  /\bentro (?:il |le )?(?:\d|domani|oggi|fine|\w+di\b)|\bate (?:o )?(?:dia \d|\d|segunda|terca|quarta|quinta|sexta)|\b(?:scadenza|prazo|uiterlijk)\b/,
  /までに|期限|締め?切|〆切|期日|至急|(?:本日|今日|今週|今月|明日)中|截止|最迟|尽快|[日号天周][一二三四五]?之?前(?:回复|提交|完成|付|发|确认)/,
];

export function hasDeadline(text: string): boolean {
  return ownSentences(text).some((sentence) => hasCue(fold(sentence), DEADLINE));
}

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

export { sentencesOf } from '../text';
