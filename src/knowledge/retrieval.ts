// Chooses the knowledge for a prompt: whole documents while they fit, then the passages and skills that match the mail.

import { unique } from '../core/lists';
import type { AgentKnowledge, Document, Topic } from '../core/ports/knowledge';
import { estimateTokens } from '../core/prompt';
import { condense, hasQuestionMark, sentencesOf, withLatinMarks } from '../mail/text';
import { appliesTo } from './aliases';
import { type Report, warning } from './errors';
import type { Reference } from './references';

// esbuild evaluates a module on its first require(), so a run that searches nothing does not pay for the library.
declare function require(name: 'minisearch'): typeof import('minisearch').default;

/** In tokens. */
const BUDGET = {
  /** Whole documents, passages and skills together. */
  total: 9000,
  whole: 6000,
  /** When not everything fits, only short documents go in whole, which leaves room for passages. */
  wholeBesidePassages: 2000,
  /** Knowledge and mail together, which leaves room under 15,000 for the role, instructions and headers. */
  withMail: 12_000,
  /** What is left to passages however long the mail is. */
  leastForPassages: 2000,
  skills: 2000,
  search: 2500,
};

export interface Collection {
  /** `user.md`, which has the first claim on the budget. */
  user: Reference[];
  global: Reference[];
  own: Reference[];
  skills: Reference[];
}

export interface Selection {
  global: Document[];
  about(topic: Topic): Pick<AgentKnowledge, 'documents' | 'passages' | 'skills'>;
  search(topic: Topic): Document[];
}

const total = (documents: Document[]): number => documents.reduce((sum, document) => sum + tokensOf(document), 0);

const shortestFirst = (references: Reference[]): Reference[] =>
  references
    .map((reference) => ({ reference, tokens: tokensOf(reference) }))
    .sort((a, b) => a.tokens - b.tokens)
    .map(({ reference }) => reference);

const plain = ({ name, source, text }: Document): Document => ({ name, source, text });

/** A file that two sources hold counts once, and keeps a limit to an alias that either of them sets. */
function withoutRepeats(references: Reference[]): Reference[] {
  const limited = new Set(references.filter(({ aliases }) => aliases.length > 0).map(({ fileId }) => fileId));
  const seen = new Set<string>();
  return references.filter(({ fileId, aliases }) => {
    const key = `${fileId} ${aliases}`;
    if (seen.has(key) || (aliases.length === 0 && limited.has(fileId))) return false;
    seen.add(key);
    return true;
  });
}

function chooseWhole(user: Reference[], others: Reference[]): Reference[] {
  const first = withinBudget(user, BUDGET.whole);
  const fits = total(first) + total(others) <= BUDGET.whole;
  return [
    ...first,
    ...(fits ? others : withinBudget(shortestFirst(others), BUDGET.wholeBesidePassages - total(first))),
  ];
}

function roomForPassages(used: number, { texts }: Topic): number {
  const besideMail = BUDGET.withMail - used - tokensOf({ name: '', text: texts.join('\n') });
  return Math.min(BUDGET.total - used, Math.max(BUDGET.leastForPassages, besideMail));
}

/** Decides once what goes in whole, so that prompts start alike, and searches the rest for each topic. */
export function selectFrom(
  collection: Collection,
  indexOf: (references: Reference[]) => PassageSearch,
  report: Report,
): Selection {
  const { user, global, own, skills } = collection;
  const all = withoutRepeats([...user, ...global, ...own]);
  const forAllMail = all.filter((reference) => reference.aliases.length === 0 && !user.includes(reference));
  const whole = new Set(chooseWhole(user, forAllMail));
  const wholeTokens = total([...whole]);
  const inGlobalLayer = new Set([...user, ...global].filter((reference) => whole.has(reference)));
  for (const skill of skills.filter((each) => tokensOf(each) > BUDGET.skills)) {
    report(warning(skill.source, 'Skipped. A skill may be about 8,000 characters long; split or shorten it.'));
  }

  function find(texts: string[], among: Reference[], tokens: number, hasFloor: boolean): Document[] {
    if (among.length === 0 || texts.length === 0) return [];
    const allowed = new Set<Reference | undefined>(among);
    const ranked = indexOf(all)(texts, (position) => allowed.has(all[position]), hasFloor);
    return withinBudget(ranked, tokens);
  }

  const visible = (references: Reference[], topic: Topic): Reference[] =>
    references.filter(({ aliases }) => appliesTo(aliases, topic.aliases));

  return {
    global: [...inGlobalLayer].map(plain),
    about(topic) {
      const candidates = visible(all, topic);
      const forAlias = shortestFirst(candidates.filter(({ aliases }) => aliases.length > 0));
      const added = withinBudget(forAlias, BUDGET.whole - wholeTokens);
      const documents = [...candidates.filter((each) => whole.has(each) && !inGlobalLayer.has(each)), ...added];
      const chosenSkills = withinBudget(relevantSkills(visible(skills, topic), topic.texts), BUDGET.skills);
      const rest = candidates.filter((each) => !whole.has(each) && !added.includes(each));
      return {
        documents: documents.map(plain),
        passages: find(
          topic.texts,
          rest,
          roomForPassages(wholeTokens + total(added) + total(chosenSkills), topic),
          true,
        ),
        skills: chosenSkills.map(plain),
      };
    },
    // Whoever searches wants the best match, however weak.
    search: (topic) => find(topic.texts, visible(all, topic), BUDGET.search, false),
  };
}

// Cutting documents into passages.

const PASSAGE_CHARS = 1200;
const HEADING_CHARS = 120;

interface Section {
  headings: string[];
  lines: string[];
}

/** People who do not use heading styles put a bold line over a section. */
function headingOf(line: string): { level: number; title: string } | undefined {
  const [, marks, marked, bold] = /^(?:(#{1,6})\s+(.+)|\*\*([^*]{1,80})\*\*\s*)$/.exec(line) ?? [];
  const title = (marked ?? bold)?.replace(/\{#[^{}]*\}|\*\*/g, '').trim();
  return title && title.length <= HEADING_CHARS ? { level: marks?.length ?? 7, title } : undefined;
}

function sectionsOf(text: string): Section[] {
  const sections: Section[] = [{ headings: [], lines: [] }];
  let trail: { level: number; title: string }[] = [];
  for (const line of text.split('\n')) {
    const heading = headingOf(line);
    if (heading) {
      trail = [...trail.filter(({ level }) => level < heading.level), heading];
      sections.push({ headings: trail.map(({ title }) => title), lines: [] });
    } else sections[sections.length - 1]?.lines.push(line);
  }
  // A heading with nothing under it may be the fact itself.
  return sections.map(({ headings, lines }, index) => {
    const isLeaf = (sections[index + 1]?.headings.length ?? 0) <= headings.length;
    return { headings, lines: isLeaf && lines.join('').trim() === '' ? headings.slice(-1) : lines };
  });
}

/** Cuts at the last paragraph, line, sentence or word that ends in the second half of the allowance. */
function cut(text: string): string[] {
  const parts: string[] = [];
  let start = 0;
  while (text.length - start > PASSAGE_CHARS) {
    const window = text.slice(start, start + PASSAGE_CHARS);
    const ends = ['\n\n', '\n', '. ', '。', ' '].map((mark) => window.lastIndexOf(mark) + mark.length);
    const length = ends.find((end) => end > PASSAGE_CHARS / 2) ?? window.replace(/[\uD800-\uDBFF]$/, '').length;
    parts.push(window.slice(0, length));
    start += length;
  }
  return [...parts, text.slice(start)].map((part) => part.trim()).filter((part) => part !== '');
}

/** Rows mean nothing without the names of their columns, so each part of a table repeats them. */
function partsOf(lines: string[], isTable = false): string[] {
  const rule = lines.findIndex((line) => /^\|[\s:|-]+\|\s*$/.test(line));
  const header = ((isTable ? lines[0] : lines[rule - 1]) ?? '').slice(0, PASSAGE_CHARS / 2);
  return cut(lines.join('\n')).map((part, index) =>
    index > 0 && header && (isTable || part.startsWith('|')) && !part.includes(header) ? `${header}\n${part}` : part,
  );
}

/** Each tab of a Sheet has its own first row. */
function tabsOf(text: string): Section[] {
  return text.split(/^(?=## Sheet: )/m).map((tab) => {
    const lines = tab.trim().split('\n');
    const [, name] = /^## Sheet: (.*)/.exec(tab) ?? [];
    return name === undefined ? { headings: [], lines } : { headings: [name], lines: lines.slice(1) };
  });
}

function passagesOf({ name, source, text, isTable }: Reference): Document[] {
  const sections = isTable ? tabsOf(text) : sectionsOf(text);
  return sections.flatMap(({ headings, lines }) =>
    partsOf(lines, isTable).map((part) => ({ name: [name, ...headings].join(' › '), source, text: part })),
  );
}

// Searching passages and skills.

const QUERY_CHARS = 6000;
/** As much of a mail as any prompt holds. */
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
  /** The words of the query that were found, each with the share of all entries that have it. */
  found: { word: string; share: number }[];
}

function rarestWords(query: string, frequency: Map<string, number>): string[] {
  const matchesOf = (word: string): number => frequency.get(word) ?? 0;
  let matches = 0;
  return unique(searchWordsOf(query))
    .sort((a, b) => matchesOf(a) - matchesOf(b))
    .filter((word) => {
      const isFirst = matches === 0;
      matches += matchesOf(word);
      return isFirst || matches <= MATCHES_PER_QUERY;
    });
}

function createIndex(entries: { title: string; text: string }[]): (query: string) => Hit[] {
  const frequency = new Map<string, number>();
  const index = new (require('minisearch'))({
    fields: ['title', 'text'],
    tokenize: (text) => {
      const words = searchWordsOf(text);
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
      .map(({ id, score, queryTerms, match }) => ({
        position: id,
        score: score / queryTerms.length,
        match,
        found: queryTerms.map((word) => ({ word, share: (frequency.get(word) ?? 1) / entries.length })),
      }))
      .sort((a, b) => b.score - a.score);
}

function strongest(hits: Hit[]): number[] {
  const floor = WEAKEST_SHARE * (hits[0]?.score ?? 0);
  return hits.filter(({ score }) => score >= floor).map(({ position }) => position);
}

/** A match counts if fewer passages than this would match as well by chance. */
const CHANCE_MATCHES = 0.5;
/** How much less likely a word is to be in a heading by chance. */
const CHANCE_OF_HEADING = 0.05;
const RARE = { share: 0.1, passages: 3 };
const HITS_WEIGHED = 30;

/** Whether a passage shares more with a sentence than chance would give it, among `count` passages. */
function isAboveFloor({ found, match }: Hit, words: string[], count: number, allowedByChance: number): boolean {
  const shared = found.filter(({ word }) => words.includes(word));
  const rare = shared.filter(({ share }) => share <= Math.max(RARE.share, RARE.passages / count));
  if (rare.length === 0) return false;
  const isCode = ({ word }: { word: string }): boolean => /\d/.test(word) && /^\p{L}/u.test(word);
  if (2 * shared.length >= words.length || rare.some(isCode)) return true;
  const byChance = rare.reduce((expected, { word, share }, at) => {
    const isInHeading = Object.entries(match).some(
      ([term, fields]) => term.startsWith(word) && fields.includes('title'),
    );
    return (expected * share * (isInHeading ? CHANCE_OF_HEADING : 1) * (words.length - at)) / (at + 1);
  }, count);
  return byChance <= allowedByChance;
}

/** Words scattered over a long mail match any passage, so one sentence must make the match. */
function aboveFloor(hits: Hit[], query: string, count: number): Hit[] {
  const sentences = sentencesOf(condense(query, QUERY_CHARS).replace('\n', '\n\n'));
  const words = sentences.map((sentence) => unique(searchWordsOf(sentence)));
  return hits
    .slice(0, HITS_WEIGHED)
    .filter((hit) => words.some((each) => isAboveFloor(hit, each, count, CHANCE_MATCHES / Math.sqrt(words.length))));
}

/** Everyone's first choice, then everyone's second, without repeats. */
function interleave<T>(rankings: T[][], turns: number): T[] {
  const turn = (_: unknown, rank: number): T[] => rankings.flatMap((ranking) => ranking.slice(rank, rank + 1));
  return unique(Array.from({ length: turns }, turn).flat());
}

function withinBudget<T extends Document>(documents: T[], tokens: number): T[] {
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
export type PassageSearch = (texts: string[], allowed: (position: number) => boolean, hasFloor: boolean) => Document[];

export function indexPassages(references: Reference[]): PassageSearch {
  const passages = references.flatMap((reference, from) => passagesOf(reference).map((passage) => ({ passage, from })));
  const search = createIndex(passages.map(({ passage }) => ({ title: passage.name, text: passage.text })));
  return (texts, allowed, hasFloor) => {
    const rank = (query: string): number[] => {
      const hits = search(query).filter(({ position }) => allowed(passages[position]?.from ?? -1));
      return strongest(hasFloor ? aboveFloor(hits, query, passages.length) : hits);
    };
    const perText = texts.map((text) => interleave(queriesOf(text).map(rank), PASSAGES_PER_TEXT));
    return interleave(perText, PASSAGES_PER_TEXT).flatMap((position) => passages[position]?.passage ?? []);
  };
}

/** Whether the mail has two words of the phrase, or all of a short one. A pair of Han characters is a whole word. */
function hasPhrase(phrase: string, matched: string[]): boolean {
  const words = unique(searchWordsOf(phrase));
  const shared = words.filter((word) => matched.includes(word));
  return (
    shared.length >= Math.min(2, Math.max(1, words.length)) || shared.some((word) => /^\p{sc=Han}{2}$/u.test(word))
  );
}

/** A skill applies when the mail has its name, or one of the cases in its `when`; lacking that, a fair share of its text. */
function relevantSkills(skills: Reference[], texts: string[]): Reference[] {
  if (skills.length === 0) return [];
  const search = createIndex(skills.map(({ name, when = '', text }) => ({ title: `${name} ${when}`, text })));
  const applies = ({ position, match }: Hit): boolean => {
    const { name, when, text } = skills[position] as Reference;
    const matched = Object.keys(match);
    const cases = [name.replace(/^.*\/|\.\w+$/g, ''), when ?? '', ...(when ?? '').split(/[,;、]| (?:or|oder|ou) /)];
    if (cases.some((phrase) => hasPhrase(phrase, matched))) return true;
    return !when && matched.length >= Math.max(2, Math.min(8, 0.15 * new Set(searchWordsOf(text)).size));
  };
  const perText = texts.map((text) => strongest(search(text).filter(applies)));
  return interleave(perText, SKILLS_PER_TEXT).flatMap((position) => skills[position] ?? []);
}

// The words that the index is built from.

/** Scripts that put no spaces between words. A change of script is the only boundary to be seen. */
const UNSPACED_RUN = /\p{sc=Han}+|[\p{sc=Katakana}ー]+|\p{sc=Hiragana}+|\p{sc=Hangul}+|\p{sc=Thai}+/gu;

/** Grammar and courtesies in English, German, Japanese and Chinese, and words that describe any mail. */
const COMMON = `a about after all also am an and any are as at be been before but by can could did do does for from get had has have
  how i if in into is it its just let like may me more much my need no not of on or our out please should so some than
  that the their them then there these they this to up us use was we were what when where which who why will with would
  you your s t d m ll re ve fw fwd hi hello dear thank thanks best regards ask asks asking asked want wants someone
  somebody anyone customer customers sender mail email message skill md txt
  aber als auch auf aus bei bitte danke das dass dem den der des die du ein eine einen einer es fur haben hallo hat ich
  ihr ihre im ist kann konnen mit nach nicht oder sich sie sind und uns von wenn wie wir zu zum zur
  です ます ませ せん まし した して しま すか でし ょう しょ くだ ださ さい いた たし いて につ つい から ので こと され いま
  てい おり りま ござ ざい あり する いる ある ない たい とき 場合 世話 願 您好 你好 谢谢 请问 我们 你们 可以 什么 客户`;
let stopWords: Set<string> | undefined;

/** Enough to make "shipping" meet "ships", "policies" meet "policy" and "priced" meet "price". */
function stem(word: string): string {
  if (word.length < 4 || /\d/.test(word)) return word;
  return word
    .replace(/ie[sd]$/, 'y')
    .replace(/(?<!s)s$/, '')
    .replace(/(?<=.{3})(ing|ed|e)$/, '')
    .replace(/(?<=.{2})(.)\1$/, '$1');
}

function pairsOf(run: string): string[] {
  const letters = [...run];
  if (letters.length === 1) return /\p{sc=Hiragana}/u.test(run) ? [] : letters;
  return letters.slice(1).map((letter, index) => letters[index] + letter);
}

/** The terms by which a text is indexed and searched. */
export function searchWordsOf(text: string): string[] {
  stopWords ??= new Set(COMMON.split(/\s+/));
  const folded = text
    .normalize('NFKD')
    .replace(/[\u0300-\u036F]/g, '')
    .normalize('NFC')
    .toLowerCase()
    .replace(/ß/g, 'ss');
  const spaced = folded.replace(UNSPACED_RUN, ' ').match(/[\p{L}\p{N}][\p{L}\p{M}\p{N}]*/gu) ?? [];
  const pairs = folded.match(UNSPACED_RUN)?.flatMap(pairsOf) ?? [];
  const isSearchable = (word: string): boolean => !stopWords?.has(word);
  return [...spaced.filter(isSearchable).map(stem), ...pairs.filter(isSearchable)];
}

/** What a document takes of a prompt. A Chinese or Japanese character is about a token, four times a Latin one. */
export function tokensOf({ name, text }: { name: string; text: string }): number {
  const whole = `--- ${name} ---\n${text}\n\n`;
  const dense = whole.length - whole.replace(/[\u2E80-\uD7FF]+/g, '').length;
  return estimateTokens(whole) + Math.ceil(0.75 * dense);
}
