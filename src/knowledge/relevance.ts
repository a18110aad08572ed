// Decides which passages and skills a mail calls for, and in which order.

import { unique } from '../core/lists';
import type { Document } from '../core/ports/knowledge';
import { condense, hasQuestionMark, sentencesOf, withLatinMarks } from '../mail/text';
import type { Reference } from './references';
import { createSearcher, type Hit, type Searcher } from './word-index';
import { searchWordsOf } from './words';

const QUERY_CHARS = 6000;
/** As much of a mail as any prompt holds. */
const CHARS_SEARCHED_FOR_QUESTIONS = 20_000;
const QUESTIONS_PER_TEXT = 7;
const PASSAGES_PER_TEXT = 8;
const SKILLS_PER_TEXT = 2;
/** A match this much weaker than the best is noise. */
const WEAKEST_SHARE = 0.25;

function strongest<T>(hits: Hit<T>[]): Hit<T>[] {
  const floor = WEAKEST_SHARE * (hits[0]?.score ?? 0);
  return hits.filter(({ score }) => score >= floor);
}

/** The first of each ranking, then the second of each, without repeats. */
function interleave<T>(rankings: T[][], turns: number): T[] {
  const turn = (_: unknown, rank: number): T[] => rankings.flatMap((ranking) => ranking.slice(rank, rank + 1));
  return unique(Array.from({ length: turns }, turn).flat());
}

// Passages.

/** A match counts if fewer passages than this would match as well by chance. */
const CHANCE_MATCHES = 0.5;
/** How much less likely a word is to be in a heading by chance. */
const CHANCE_OF_HEADING = 0.05;
const RARE = { share: 0.1, passages: 3 };
const HITS_WEIGHED = 30;

/** Such as an article number, which no passage has by chance. */
const isCode = (word: string): boolean => /\d/.test(word) && /^\p{L}/u.test(word);

/** Whether a passage shares more with a sentence's words than chance would give it, among `count` passages. */
function beatsChance({ matches }: Hit<Reference>, words: string[], count: number, allowedByChance: number): boolean {
  const shared = words.flatMap((word) => matches.find((match) => match.word === word) ?? []);
  const rare = shared.filter(({ share }) => share <= Math.max(RARE.share, RARE.passages / count));
  if (rare.length === 0) return false;
  if (2 * shared.length >= words.length || rare.some(({ word }) => isCode(word))) return true;
  const byChance = rare.reduce((expected, { word, share }, at) => {
    const isInHeading = matches.some(({ form, isInTitle }) => isInTitle && form.startsWith(word));
    return (expected * share * (isInHeading ? CHANCE_OF_HEADING : 1) * (words.length - at)) / (at + 1);
  }, count);
  return byChance <= allowedByChance;
}

/** Words scattered over a long mail match any passage, so one sentence must make the match. */
function withoutChanceHits(hits: Hit<Reference>[], query: string, count: number): Hit<Reference>[] {
  // The first line is the subject, which is a sentence of its own.
  const sentences = sentencesOf(query.replace('\n', '\n\n')).map((sentence) => unique(searchWordsOf(sentence)));
  const allowedByChance = CHANCE_MATCHES / Math.sqrt(sentences.length);
  return hits
    .slice(0, HITS_WEIGHED)
    .filter((hit) => sentences.some((words) => beatsChance(hit, words, count, allowedByChance)));
}

/** Each question is also searched alone, so that the main subject of a mail cannot crowd out a second one. */
function queriesOf(text: string): string[] {
  const sentences = withLatinMarks(condense(text, CHARS_SEARCHED_FOR_QUESTIONS)).split(
    /(?<=[.!?])\s+|(?<=[。！？])|\n\s*\n/,
  );
  const questions = sentences.filter((each) => hasQuestionMark(each) || /か。\s*$/.test(each));
  return [text, ...questions.slice(0, QUESTIONS_PER_TEXT)].map((query) => condense(query, QUERY_CHARS));
}

export type Wanted = 'good-matches' | 'any-match';

/** The passages for these texts, best first, from the documents `among` those that the searcher has. */
export function relevantPassages(
  { search, entryCount }: Searcher<Reference>,
  among: Reference[],
  texts: string[],
  wanted: Wanted,
): Document[] {
  const allowed = new Set(among);
  const rank = (query: string): Document[] => {
    const hits = search(query).filter(({ document }) => allowed.has(document));
    return strongest(wanted === 'any-match' ? hits : withoutChanceHits(hits, query, entryCount))
      .slice(0, PASSAGES_PER_TEXT)
      .flatMap(({ document, entry }) => document.passages()[entry] ?? []);
  };
  const perText = texts.map((text) => interleave(queriesOf(text).map(rank), PASSAGES_PER_TEXT));
  return interleave(perText, PASSAGES_PER_TEXT);
}

// Skills.

/** Whether the mail has two words of the phrase, or all of a short one. A pair of Han characters is a whole word. */
function hasPhrase(phrase: string, matched: string[]): boolean {
  const words = unique(searchWordsOf(phrase));
  const shared = words.filter((word) => matched.includes(word));
  return (
    shared.length >= Math.min(2, Math.max(1, words.length)) || shared.some((word) => /^\p{sc=Han}{2}$/u.test(word))
  );
}

/** A skill applies when the mail has its name, or one of the cases in its `when`; lacking that, a fair share of its text. */
function applies({ document: { name, when = '', text }, matches }: Hit<Reference>): boolean {
  const matched = unique(matches.map(({ form }) => form));
  const cases = [name.replace(/^.*\/|\.\w+$/g, ''), when, ...when.split(/[,;、]| (?:or|oder|ou) /)];
  if (cases.some((phrase) => hasPhrase(phrase, matched))) return true;
  return !when && matched.length >= Math.max(2, Math.min(8, 0.15 * new Set(searchWordsOf(text())).size));
}

export function relevantSkills(skills: Reference[], texts: string[]): Reference[] {
  if (skills.length === 0 || texts.length === 0) return [];
  const { search } = createSearcher(skills);
  const rank = (text: string): Reference[] =>
    strongest(search(condense(text, QUERY_CHARS)).filter(applies)).map(({ document }) => document);
  return interleave(texts.map(rank), SKILLS_PER_TEXT);
}
