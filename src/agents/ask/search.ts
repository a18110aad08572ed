// Finds the mail that is worth reading. Gmail ranks by date alone, but a list of ids costs a twelfth of one message. So
// each clue is searched for by itself, a list's length tells how rare its clue is, and rare clues choose what is read.

import {
  existing,
  groupBy,
  isMailroomMail,
  isRealMail,
  type MailReader,
  type Message,
  type MessageRef,
  type Search,
  unwrap,
  without,
  zip,
} from '../../sdk';
import type { Query, Term } from './query';

/** In Gmail's quota units. */
export const COST = { search: 5, message: 60, thread: 120 };
/** One page, so that a larger mailbox costs no more. */
const LONGEST_LIST = 500;
/** Apps Script refuses an address of over 2 kB. */
const LONGEST_SEARCH = 1500;
const ANCHORS = 3;
/** The best threads are read whole, since a later message may take back what the matching one says. */
const WHOLE_THREADS = 2;
/** Mail that scores under this share of the best is not read. */
const WEAKEST_SHARE = 0.3;
const WEIGHT = { subject: 0.5, sender: 0.7, phrase: 0.5, period: 1.5, ownMail: 0.5 };

/** Digests and mailed answers repeat the words of real mail, and would crowd it out. */
const MAILROOMS_OWN: Search = { from: 'me', to: 'me', terms: [{ anyOf: ['mailroom'], field: 'subject' }] };

/** Something that the wanted message may have. */
interface Clue {
  search: Search;
  weight: number;
  /** Set for the clue that the term stands anywhere in the message. */
  term?: Term;
  /** It is about who wrote the message or when, which its text will not show. */
  isCircumstance?: boolean;
}

export interface Candidate extends MessageRef {
  score: number;
  /** The part of the score that comes from its sender and date. */
  circumstances: number;
}

export interface Survey {
  /** Best first. */
  candidates: Candidate[];
  /** How much it says that a text has each term. A term that no mail has is the rarest of all. */
  rarity: Map<Term, number>;
  unmatched: Term[];
  units: number;
}

function cluesIn({ terms, period, isAboutOwnMail }: Query): Clue[] {
  const clue = (weight: number, anyOf: string[], field?: 'from' | 'to' | 'subject'): Clue => ({
    search: { terms: [{ anyOf, field }] },
    weight,
  });
  const main = terms.filter(({ weight }) => weight > 0.5);
  const pairs = zip(main.slice(0, -1), main.slice(1));
  // Any word may be a name, and Gmail's own headers say which are.
  const person = isAboutOwnMail ? 'to' : 'from';
  return [
    ...terms.map((term) => ({ ...clue(term.weight, term.forms), term })),
    ...main.map(({ forms, weight }) => clue(weight * WEIGHT.subject, forms, 'subject')),
    ...main.map(({ word, weight }) => ({ ...clue(weight * WEIGHT.sender, [word], person), isCircumstance: true })),
    ...pairs.map(([first, second]) => clue(WEIGHT.phrase, [`${first.word} ${second.word}`])),
    ...(period ? [{ search: period, weight: WEIGHT.period, isCircumstance: true }] : []),
    ...(isAboutOwnMail ? [{ search: { from: 'me' }, weight: WEIGHT.ownMail, isCircumstance: true }] : []),
  ];
}

const allOf = (clues: Clue[]): Search =>
  Object.assign({}, ...clues.map(({ search }) => search), { terms: clues.flatMap(({ search }) => search.terms ?? []) });

/** A full list shows only the newest mail. Searching for clues together reaches the older mail that has several. */
function combinations(rarestFirst: Clue[], circumstances: Clue[]): Clue[][] {
  const all = [...rarestFirst, ...circumstances];
  const pairs = all.slice(0, ANCHORS).flatMap((anchor, index) => all.slice(index + 1).map((other) => [anchor, other]));
  return [...pairs, ...rarestFirst.slice(2).map((_, index) => rarestFirst.slice(0, index + 3))];
}

const fits = ({ terms = [] }: Search): boolean =>
  encodeURIComponent(terms.flatMap(({ anyOf }) => anyOf).join('  ')).length <= LONGEST_SEARCH;

/** The number of searches depends on the question alone. */
export function survey(query: Query, mail: MailReader): Survey {
  let units = 0;
  const list = (searches: Search[]): MessageRef[][] => {
    units += COST.search * searches.length;
    return mail.search(searches, LONGEST_LIST).map(unwrap);
  };
  const clues = cluesIn(query);
  const [own = [], ...lists] = list([MAILROOMS_OWN, ...clues.map(({ search }) => search)]);
  const found = new Map(zip(clues, lists));
  const countOf = (clue: Clue): number => found.get(clue)?.length ?? 0;

  const rarestFirst = (among: Clue[]): Clue[] =>
    among.sort((a, b) => (countOf(a) || LONGEST_LIST + 1) - (countOf(b) || LONGEST_LIST + 1));
  const ofTerms = rarestFirst(clues.filter(({ term }) => term));
  const aboutCircumstances = clues.filter(({ isCircumstance }) => isCircumstance);
  const circumstances = aboutCircumstances.filter(({ search }) => !search.terms);
  const senders = rarestFirst(without(aboutCircumstances, circumstances)).slice(0, 1);
  const combined = combinations(ofTerms, [...circumstances, ...senders]).filter((each) => fits(allOf(each)));

  const matches = new Map<string, MessageRef & { clues: Set<Clue> }>();
  const singles = clues.map((clue) => [clue]);
  for (const [shown, refs] of [...zip(singles, lists), ...zip(combined, list(combined.map(allOf)))]) {
    for (const ref of refs) {
      const match = matches.get(ref.id) ?? { ...ref, clues: new Set() };
      for (const clue of shown) match.clues.add(clue);
      matches.set(ref.id, match);
    }
  }
  for (const { id } of own) matches.delete(id);

  // The mailbox's size is not known. This is a guess from the mail that the searches met.
  const size = Math.max(2 * matches.size, LONGEST_LIST);
  const rarityOf = (clue: Clue): number =>
    clue.weight * Math.log(1 + size / (countOf(clue) < LONGEST_LIST ? countOf(clue) + 1 : 2 * LONGEST_LIST));
  const total = (some: Clue[]): number => some.reduce((sum, clue) => sum + rarityOf(clue), 0);
  const candidates = [...matches.values()].map(({ id, threadId, clues: has }) => ({
    id,
    threadId,
    score: total([...has]),
    circumstances: total([...has].filter(({ isCircumstance }) => isCircumstance)),
  }));
  return {
    candidates: candidates.sort((a, b) => b.score - a.score),
    rarity: new Map(ofTerms.map((clue) => [clue.term as Term, rarityOf(clue)])),
    unmatched: ofTerms.flatMap((clue) => (countOf(clue) === 0 && clue.term ? [clue.term] : [])),
    units,
  };
}

/** Drafts were never said, and Mailroom's own mail is no evidence. */
export function readable(messages: Message[], mail: MailReader): Message[] {
  return messages.filter((message) => isRealMail(message) && !isMailroomMail(message, mail.owner()));
}

/** Reads the best candidates that are not yet `known`, for at most so many units. Two of one thread bring all of it. */
export function readBest(
  candidates: Candidate[],
  known: Map<string, Message>,
  budget: number,
  mail: MailReader,
): { messages: Message[]; units: number } {
  const floor = WEAKEST_SHARE * (candidates[0]?.score ?? 0);
  const worthwhile = candidates.filter(({ id, score }) => score >= floor && !known.has(id));
  const leading = [...groupBy(worthwhile, ({ threadId }) => threadId).keys()].slice(0, WHOLE_THREADS);
  const [threads, singles] = [new Set<string>(), new Map<string, string>()];
  const units = (): number => COST.thread * threads.size + COST.message * singles.size;
  for (const { id, threadId } of worthwhile) {
    if (threads.has(threadId)) continue;
    if (units() + COST.message > budget) break;
    const isWhole = singles.delete(threadId) || (leading.includes(threadId) && units() + COST.thread <= budget);
    if (isWhole) threads.add(threadId);
    else singles.set(threadId, id);
  }
  const messages = [
    ...existing(mail.conversations([...threads])).flat(),
    ...existing(mail.messages([...singles.values()])),
  ];
  return { messages: readable(messages, mail), units: units() };
}
