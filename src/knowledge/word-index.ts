// An index of words that is one string, so that it can be cached and then searched without being rebuilt.
//
// Its first line is the `Layout`, as JSON. Then comes one line for each word, in sorted order: the word, a space, and
// the fields that have it. Entry n has the fields 2n, its title, and 2n + 1, its text. A field is listed once for each
// time that it has the word, as its distance from the one before: "carafe 4,0,13" is twice in 4 and once in 17.

import { groupBy, unique } from '../core/lists';
import { searchWordsOf } from './words';

/** What a search finds: a passage, or a whole skill. */
export interface IndexEntry {
  title: string;
  text: string;
}

interface Layout {
  /** The number of each document's first entry, and last the number of all entries. */
  starts: number[];
  /** How many different words each field has. */
  lengths: number[];
}

/** Takes the entries of each document. */
export function buildIndex(documents: IndexEntry[][]): string {
  const layout: Layout = { starts: [0], lengths: [] };
  const words = new Map<string, { lastField: number; gaps: number[] }>();

  function addField(text: string): void {
    const field = layout.lengths.length;
    let length = 0;
    for (const word of searchWordsOf(text)) {
      const known = words.get(word);
      if (known?.lastField !== field) length++;
      if (known) {
        known.gaps.push(field - known.lastField);
        known.lastField = field;
      } else words.set(word, { lastField: field, gaps: [field] });
    }
    layout.lengths.push(length);
  }

  for (const entries of documents) {
    for (const { title, text } of entries) [title, text].forEach(addField);
    layout.starts.push(layout.lengths.length / 2);
  }
  const lines = [...words.keys()].sort().map((word) => `${word} ${words.get(word)?.gaps}\n`);
  return `${JSON.stringify(layout)}\n${lines.join('')}`;
}

export interface WordIndex extends Layout {
  lines: string;
}

export function openIndex(built: string): WordIndex {
  const end = built.indexOf('\n');
  return { ...(JSON.parse(built.slice(0, end)) as Layout), lines: built.slice(end + 1) };
}

/** The lines that start with `prefix`, found by bisection, each as its word and its gaps. */
function lookUp({ lines }: WordIndex, prefix: string): [string, number[]][] {
  let [low, high] = [0, lines.length];
  while (low < high) {
    const start = lines.lastIndexOf('\n', ((low + high) >> 1) - 1) + 1;
    if (lines.slice(start, start + prefix.length) < prefix) low = lines.indexOf('\n', start) + 1;
    else high = start;
  }
  const found: [string, number[]][] = [];
  while (lines.startsWith(prefix, low)) {
    const [space, end] = [lines.indexOf(' ', low), lines.indexOf('\n', low)];
    found.push([lines.slice(low, space), JSON.parse(`[${lines.slice(space, end)}]`)]);
    low = end + 1;
  }
  return found;
}

// Searching some of the documents of one or more indexes.

export interface Indexed {
  index(): WordIndex;
  /** Its place among the documents that the index was built from. */
  position: number;
}

/** A word of the query that an entry has. */
export interface Match {
  word: string;
  /** The word as the entry has it, which may be longer. */
  form: string;
  isInTitle: boolean;
  /** The share of all entries that have the word. */
  share: number;
}

export interface Hit<T> {
  document: T;
  /** Which of the document's entries it is. */
  entry: number;
  score: number;
  matches: Match[];
}

export interface Searcher<T> {
  entryCount: number;
  /** Best first. */
  search(query: string): Hit<T>[];
}

/** A query's commonest words take most of the time and say least, so they are left out beyond this many matches. */
const MATCHES_PER_QUERY = 2000;
const TITLE_WEIGHT = 2;
/** The usual parameters of BM25+. */
const [K, B, DELTA] = [1.2, 0.7, 0.5];

/** A long word also finds the words that start with it: "Versand" finds "Versandkosten". */
const isPrefix = (word: string): boolean => word.length >= 6 && !/\d/.test(word);

/** A longer form counts for less, and the longer the less. */
function formWeight(word: string, form: string): number {
  return form === word ? 1 : (0.375 * form.length) / (form.length + 0.3 * (form.length - word.length));
}

/** For each form of a word, how often each field has it. */
type Occurrences = Map<string, Map<number, number>>;

/** Ranks by BM25+. The other documents of an index, such as private ones, have no part in any score. */
export function createSearcher<T extends Indexed>(documents: T[]): Searcher<T> {
  const entries: Pick<Hit<T>, 'document' | 'entry'>[] = [];
  const lengths: number[] = [];
  /** For each index, the number here of each of its fields, or -1. */
  const numbering = new Map<WordIndex, Int32Array>();
  for (const document of documents) {
    const index = document.index();
    const numbers = numbering.get(index) ?? new Int32Array(index.lengths.length).fill(-1);
    numbering.set(index, numbers);
    const [first = 0, end = 0] = index.starts.slice(document.position, document.position + 2);
    for (let entry = 0; entry < end - first; entry++) entries.push({ document, entry });
    for (let field = 2 * first; field < 2 * end; field++) {
      numbers[field] = lengths.length;
      lengths.push(index.lengths[field] ?? 0);
    }
  }
  const meanLengths = [0, 1].map(
    (kind) => lengths.reduce((sum, length, field) => (field % 2 === kind ? sum + length : sum), 0) / entries.length,
  );

  const lookedUp = new Map<string, Occurrences>();
  function occurrencesOf(word: string): Occurrences {
    const known = lookedUp.get(word);
    if (known) return known;
    const forms: Occurrences = new Map();
    for (const [index, numbers] of numbering) {
      for (const [form, gaps] of lookUp(index, isPrefix(word) ? word : `${word} `)) {
        const counts = forms.get(form) ?? new Map<number, number>();
        forms.set(form, counts);
        let stored = 0;
        for (const gap of gaps) {
          stored += gap;
          const field = numbers[stored] ?? -1;
          if (field >= 0) counts.set(field, (counts.get(field) ?? 0) + 1);
        }
      }
    }
    lookedUp.set(word, forms);
    return forms;
  }

  const frequencyOf = (word: string): number => occurrencesOf(word).get(word)?.size ?? 0;

  function rarestWords(query: string): string[] {
    let matches = 0;
    return unique(searchWordsOf(query))
      .sort((a, b) => frequencyOf(a) - frequencyOf(b))
      .filter((word) => {
        const isFirst = matches === 0;
        matches += frequencyOf(word);
        return isFirst || matches <= MATCHES_PER_QUERY;
      });
  }

  function bm25(field: number, count: number, fieldsWithWord: number): number {
    const rarity = Math.log(1 + (entries.length - fieldsWithWord + 0.5) / (fieldsWithWord + 0.5));
    const relativeLength = (lengths[field] ?? 0) / (meanLengths[field % 2] ?? 1);
    return rarity * (DELTA + (count * (K + 1)) / (count + K * (1 - B + B * relativeLength)));
  }

  function search(query: string): Hit<T>[] {
    const hits = new Map<number, Hit<T>>();
    for (const word of rarestWords(query)) {
      const share = Math.max(1, frequencyOf(word)) / entries.length;
      for (const [form, counts] of occurrencesOf(word)) {
        for (const [kind, fields] of groupBy([...counts.keys()], (field) => (field % 2 === 0 ? 'title' : 'text'))) {
          const match = { word, form, share, isInTitle: kind === 'title' };
          const weight = formWeight(word, form) * (match.isInTitle ? TITLE_WEIGHT : 1);
          for (const field of fields) {
            const number = field >> 1;
            const { document, entry } = entries[number] as Hit<T>;
            const hit = hits.get(number) ?? { document, entry, score: 0, matches: [] };
            hits.set(number, hit);
            hit.score += weight * bm25(field, counts.get(field) ?? 0, fields.length);
            hit.matches.push(match);
          }
        }
      }
    }
    return [...hits.values()].sort((a, b) => b.score - a.score);
  }

  return { entryCount: entries.length, search };
}
