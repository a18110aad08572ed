import { unique } from '../../core/lists';
import type { Document } from '../../core/ports/knowledge';
import { condense } from '../../mail/clip';
import { hasQuestionMark, withLatinMarks } from '../../mail/punctuation';
import { miniSearch } from '../libraries';
import type { Reference } from '../references';
import { passagesOf } from './passages';
import { tokensOf, wordsOf } from './words';

const QUERY_CHARS = 6000;
/** As much as the drafter reads of a mail. */
const CHARS_SEARCHED_FOR_QUESTIONS = 20_000;
const QUESTIONS_PER_TEXT = 7;
const PASSAGES_PER_TEXT = 8;
const SKILLS_PER_TEXT = 2;
/** A match this much weaker than the best is noise. */
const WEAKEST_SHARE = 0.25;
/** A query's commonest words take most of the time and say least, so they are left out beyond this many matches. */
const MATCHES_PER_QUERY = 2000;

interface Hit {
  position: number;
  score: number;
  /** The fields in which each term was found. */
  match: Record<string, string[]>;
}

function rarestWords(query: string, frequency: Map<string, number>): string[] {
  const matchesOf = (word: string): number => frequency.get(word) ?? 0;
  let matches = 0;
  return unique(wordsOf(query))
    .sort((a, b) => matchesOf(a) - matchesOf(b))
    .filter((word) => {
      const isFirst = matches === 0;
      matches += matchesOf(word);
      return isFirst || matches <= MATCHES_PER_QUERY;
    });
}

function createIndex(entries: { title: string; text: string }[]): (query: string) => Hit[] {
  const frequency = new Map<string, number>();
  const index = new (miniSearch())({
    fields: ['title', 'text'],
    tokenize: (text) => {
      const words = wordsOf(text);
      for (const word of new Set(words)) frequency.set(word, (frequency.get(word) ?? 0) + 1);
      return words;
    },
    processTerm: (term) => term,
    autoVacuum: false,
    searchOptions: {
      boost: { title: 2 },
      // Finds "Versandkosten" from "Versand".
      prefix: (term) => term.length >= 6 && !/\d/.test(term),
      tokenize: (query) => rarestWords(query, frequency),
    },
  });
  index.addAll(entries.map((entry, id) => ({ id, ...entry })));
  // MiniSearch multiplies by the number of terms matched, so a long mail's small talk would outvote its one rare word.
  return (query) =>
    index
      .search(condense(query, QUERY_CHARS))
      .map(({ id, score, queryTerms, match }) => ({ position: id, score: score / queryTerms.length, match }))
      .sort((a, b) => b.score - a.score);
}

function strongest(hits: Hit[]): number[] {
  const floor = WEAKEST_SHARE * (hits[0]?.score ?? 0);
  return hits.filter(({ score }) => score >= floor).map(({ position }) => position);
}

/** Everyone's first choice, then everyone's second, without repeats. */
function takeTurns<T>(rankings: T[][], turns: number): T[] {
  const turn = (_: unknown, rank: number): T[] => rankings.flatMap((ranking) => ranking.slice(rank, rank + 1));
  return unique(Array.from({ length: turns }, turn).flat());
}

export function withinBudget<T extends Document>(documents: T[], tokens: number): T[] {
  let room = tokens;
  return documents.filter((document) => {
    const cost = tokensOf(document);
    if (cost > room) return false;
    room -= cost;
    return true;
  });
}

/** Each question is also searched alone, so that the main subject of a mail cannot crowd out a second one. */
function queriesOf(text: string): string[] {
  const sentences = withLatinMarks(condense(text, CHARS_SEARCHED_FOR_QUESTIONS)).split(
    /(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n/,
  );
  return [
    text,
    ...sentences.filter((each) => hasQuestionMark(each) || /か。\s*$/.test(each)).slice(0, QUESTIONS_PER_TEXT),
  ];
}

/** Passages for these texts, best first, from the documents that are allowed, by their positions. */
export type PassageSearch = (texts: string[], allowed: (position: number) => boolean) => Document[];

export function indexPassages(references: Reference[]): PassageSearch {
  const passages = references.flatMap((reference, from) => passagesOf(reference).map((passage) => ({ passage, from })));
  const search = createIndex(passages.map(({ passage }) => ({ title: passage.name, text: passage.text })));
  return (texts, allowed) => {
    const rank = (query: string): number[] =>
      strongest(search(query).filter(({ position }) => allowed(passages[position]?.from ?? -1)));
    const perText = texts.map((text) => takeTurns(queriesOf(text).map(rank), PASSAGES_PER_TEXT));
    return takeTurns(perText, PASSAGES_PER_TEXT).flatMap((position) => passages[position]?.passage ?? []);
  };
}

/** A skill applies when the mail has a word of its name or its `when`; lacking a `when`, a fair share of its text. */
export function relevantSkills(skills: Reference[], texts: string[]): Reference[] {
  if (skills.length === 0) return [];
  const search = createIndex(skills.map(({ name, when = '', text }) => ({ title: `${name} ${when}`, text })));
  const applies = ({ position, match }: Hit): boolean => {
    const { when, text } = skills[position] as Reference;
    const matched = Object.values(match);
    if (matched.some((fields) => fields.includes('title'))) return true;
    return !when && matched.length >= Math.max(2, Math.min(8, 0.15 * new Set(wordsOf(text)).size));
  };
  const perText = texts.map((text) => strongest(search(text).filter(applies)));
  return takeTurns(perText, SKILLS_PER_TEXT).flatMap((position) => skills[position] ?? []);
}
