// Ranks what was read, finds the best passage of each source, and finds a quotation in its source.

import { findFacts, fold, linesOf, type Message } from '../../sdk';
import type { Query, Term } from './query';

/** A stretch of a source that can be quoted. */
export interface Part {
  text: string;
  /** An attachment's name. */
  file?: string;
  /** Earlier mail that the message only repeats. */
  isHistory?: boolean;
}

/** A message, or a passage of the owner's knowledge. */
export interface Source {
  title: string;
  parts: Part[];
  message?: Message;
  /** What its sender, date or thread adds to its score. */
  bonus: number;
}

export interface Passage extends Part {
  score: number;
}

export interface Ranked extends Source {
  score: number;
  /** The share of the question's weight that it has words for. */
  coverage: number;
}

/** Text beyond this is not ranked, which keeps a question inside a card's time. */
const LONGEST_PART = 60_000;
const BM25 = { saturation: 1.2, lengthEffect: 0.6, usualWords: 150 };
const WEIGHT = { title: 2, history: 0.3, passage: 0.6, fact: 0.15, newest: 0.05, newestWhenAsked: 0.25 };
export const QUOTE_CHARS = 360;

/** Chinese and Japanese are compared letter by letter. */
const TOKEN = /[\u3040-\u30ff\p{sc=Han}]|(?:(?![\u3040-\u30ff\p{sc=Han}])[\p{L}\p{M}\p{N}])+/gu;
const SENTENCE = /.{1,200}?(?:[.!?] |[。！？]|$)|.{1,200} |.{1,200}/gu;

export const tokensOf = (text: string): string[] => fold(text).match(TOKEN) ?? [];

/** A quotation is one line, so each row of a Markdown table becomes a clause. */
function oneLine(text: string): string {
  return text
    .replace(/^\|(.*)\|$/gm, (_, cells: string) => (/^[-:| ]*$/.test(cells) ? '' : `${cells.trim()};`))
    .replace(/\s+/g, ' ')
    .trim();
}

export function partOf(text: string, about: Omit<Part, 'text'> = {}): Part[] {
  const line = oneLine(text.slice(0, LONGEST_PART));
  return line ? [{ ...about, text: line }] : [];
}

export function partsOf({ text, fullText }: Message): Part[] {
  const own = new Set(linesOf(text));
  const history = linesOf(fullText).flatMap((line) => (own.has(line) ? [] : line.replace(/^[> ]+/, '')));
  return [...partOf(text), ...partOf(history.join('\n'), { isHistory: true })];
}

export interface Ranker {
  /** Best first, without those that have nothing to do with the question. */
  rank(sources: Source[]): Ranked[];
  /** The best run of whole sentences in each part, best first. */
  passages(source: Source, chars: number): Passage[];
}

export function rankerFor(query: Query, rarity: Map<Term, number>): Ranker {
  const terms = [...rarity].map(([{ forms }, weight]) => ({
    weight,
    pattern: new RegExp(` (?:${forms.map((form) => tokensOf(form).join(' ')).join('|')})(?= )`, 'g'),
  }));
  const sumOver = (share: (index: number) => number): number =>
    terms.reduce((sum, { weight }, index) => sum + weight * share(index), 0);
  const whole = sumOver(() => 1) || 1;

  /** How often the text has each term. */
  const countsIn = (text: string): number[] => {
    const spaced = ` ${tokensOf(text).join(' ')} `;
    return terms.map(({ pattern }) => spaced.match(pattern)?.length ?? 0);
  };

  function bestIn(part: Part, chars: number): Passage {
    const sentences = (part.text.match(SENTENCE) ?? []).map((text) => ({ text, counts: countsIn(text) }));
    const runs = sentences.flatMap(({ counts }, start) => {
      if (start > 0 && !counts.some(Boolean)) return [];
      let length = 0;
      const run = sentences.slice(start, start + 40).filter(({ text }, index) => {
        length += text.length;
        return index === 0 || length <= chars;
      });
      const text = run.map((each) => each.text).join('');
      return [{ text: text.trim(), score: sumOver((index) => Number(run.some((each) => each.counts[index]))) }];
    });
    const hasWantedFact = (text: string): boolean =>
      query.wants.length > 0 && findFacts(text).some(({ kind }) => query.wants.includes(kind));
    // Looking for facts is slow, so only the best few runs get the chance.
    const [best = { text: '', score: 0 }] = byScore(
      byScore(runs)
        .slice(0, 4)
        .map(({ text, score }) => ({ text, score: score + (hasWantedFact(text) ? WEIGHT.fact * whole : 0) })),
    );
    return { ...part, text: best.text, score: best.score * (part.isHistory ? WEIGHT.history : 1) };
  }

  const passages = ({ parts }: Source, chars: number): Passage[] =>
    byScore(
      parts.map((part) =>
        part.text.length <= chars && chars > QUOTE_CHARS
          ? { ...bestIn(part, chars), text: part.text }
          : bestIn(part, chars),
      ),
    );

  /** BM25, with Gmail's word for how rare a term is, and a reward for terms that stand close together. */
  function score(source: Source): Ranked {
    const { title, parts, message } = source;
    const people = message ? [message.from, ...message.to].map(({ name, email }) => `${name} ${email}`).join(' ') : '';
    const fields = [
      { text: title, weight: WEIGHT.title },
      { text: people, weight: WEIGHT.history },
      ...parts.map(({ text, file = '', isHistory }) => ({
        text: `${file} ${text}`,
        weight: isHistory ? WEIGHT.history : 1,
      })),
    ].map(({ text, weight }) => ({ weight, counts: countsIn(text), words: (weight * text.length) / 6 }));
    const words = fields.reduce((sum, field) => sum + field.words, 0);
    const damping = BM25.saturation * (1 - BM25.lengthEffect + (BM25.lengthEffect * words) / BM25.usualWords);
    const countOf = (index: number): number =>
      fields.reduce((sum, { weight, counts }) => sum + weight * (counts[index] ?? 0), 0);
    const matched = sumOver((index) => (countOf(index) * (1 + BM25.saturation)) / (countOf(index) + damping));
    return {
      ...source,
      score: matched + source.bonus + WEIGHT.passage * (passages(source, QUOTE_CHARS)[0]?.score ?? 0),
      coverage: terms.length === 0 ? 1 : sumOver((index) => Number(countOf(index) > 0)) / whole,
    };
  }

  function rank(sources: Source[]): Ranked[] {
    const scored = sources.map(score).filter((each) => each.coverage > 0 || each.bonus > 0);
    const dates = scored.flatMap(({ message }) => message?.date ?? []).sort((a, b) => a - b);
    const lift = query.wantsLatest ? WEIGHT.newestWhenAsked : WEIGHT.newest;
    const newness = ({ message }: Source): number => (message ? dates.indexOf(message.date) / dates.length : 1);
    return byScore(scored.map((each) => ({ ...each, score: each.score * (1 + lift * newness(each)) })));
  }

  return { rank, passages };
}

function byScore<T extends { score: number }>(items: T[]): T[] {
  return items.sort((a, b) => b.score - a.score);
}

/** A word or two can be found in any mail, and prove nothing. */
const SHORTEST_QUOTE = { tokens: 3, withNumber: 2 };

const SENTENCE_END = /[.!?]["”’)]? (?![\p{Ll}\d])|[。！？]/gu;
const MOST_WIDENING = 200;

/** A stretch with the rest of its sentences, since "agree to it" may follow "We do not". */
function widened(text: string, from: number, until: number): string {
  const ends = [...text.matchAll(SENTENCE_END)].map((end) => end.index + end[0].length);
  const before = text.slice(ends.filter((end) => end <= from).pop() ?? 0, from);
  const after = text.slice(
    until,
    ends.find((end) => end >= until),
  );
  return [
    before.length > MOST_WIDENING ? before.slice(-MOST_WIDENING).replace(/^[!-~]*/, '…') : before,
    text.slice(from, until),
    after.length > MOST_WIDENING ? after.slice(0, MOST_WIDENING).replace(/[!-~]*$/, '…') : after,
  ]
    .join('')
    .trim();
}

/**
 * The source's own sentence around a quotation, if it has those words in that order. Case, accents, spacing and
 * punctuation may differ, since models tidy them.
 */
export function findQuotation(quotation: string, { title, parts }: Source): Part | undefined {
  const wanted = tokensOf(quotation);
  const shortest = /\d/.test(quotation) ? SHORTEST_QUOTE.withNumber : SHORTEST_QUOTE.tokens;
  for (const part of [...parts, ...partOf(title)]) {
    const tokens = [...part.text.matchAll(TOKEN)];
    const folded = tokens.map(([token]) => fold(token));
    if (wanted.length === 0 || wanted.length < Math.min(shortest, tokens.length)) continue;
    const start = folded.findIndex((_, at) => wanted.every((token, index) => folded[at + index] === token));
    const [first, last] = [tokens[start], tokens[start + wanted.length - 1]];
    if (!first || !last) continue;
    return { ...part, text: widened(part.text, first.index, last.index + last[0].length) };
  }
  return undefined;
}
