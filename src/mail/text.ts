// Plain text in any script: shortening it, splitting it into sentences, and folding it to match patterns.

import { last } from './lists';

const GAP = '\n[…]\n';
const SHARE_OF_START = 0.7;
const LONG_URL_CHARS = 60;
const TEXTS_REMEMBERED = 200;
/** Most text has no such letter, and can skip the slow steps that are meant for other scripts. */
const BEYOND_ASCII = /[\u0080-\uffff]/;

/** At most `maxChars` long, the closing … included. */
export function clip(text: string, maxChars: number): string {
  if (text.length <= maxChars) return text;
  return maxChars < 1 ? '' : `${startOf(text, maxChars - 1)}…`;
}

/** Fits text into a prompt. What must be cut comes out of the middle, because asks often come last. */
export function condense(text: string, maxChars: number): string {
  const dense = text
    .replace(/https?:\/\/[^\s<>"()[\]]+/gi, shortenUrl)
    .replace(/[-=_*~#+•·─━═—]{4,}/g, '---')
    .replace(/[^\S\n]+/g, ' ')
    .replace(/ ?\n ?/g, '\n')
    .replace(/^---$/gm, '')
    .replace(/\n{3,}/g, '\n\n')
    .trim();
  if (dense.length <= maxChars) return dense;
  const room = maxChars - GAP.length;
  if (room < 4 * GAP.length) return clip(dense, maxChars);
  const start = startOf(dense, Math.floor(room * SHARE_OF_START));
  return start.trimEnd() + GAP + endOf(dense, room - start.length).trimStart();
}

function shortenUrl(url: string): string {
  if (url.length <= LONG_URL_CHARS) return url;
  const authority = url.split(/[/?#]/, 3)[2] ?? '';
  return `[link: ${clip(authority.slice(authority.lastIndexOf('@') + 1), LONG_URL_CHARS)}]`;
}

function startOf(text: string, chars: number): string {
  return text.slice(0, chars).replace(/[\ud800-\udbff]$/, '');
}

function endOf(text: string, chars: number): string {
  return text.slice(-chars).replace(/^[\udc00-\udfff]/, '');
}

// Sentences.

/** Arabic, Ethiopic, Limbu, Coptic, Vai, Bamum, Chakma and Adlam, then the doubled, small and emoji forms. */
const QUESTION_MARKS = /[؟፧᥅⳺⳻꘏꛷\u{11143}\u{1e95f}\u037e⸮‽⁇⁈⁉︖﹖❓❔]\ufe0f?/gu;
/** Urdu, Devanagari, Armenian, Ethiopic, Burmese and Khmer. */
const FULL_STOPS = /[۔।॥։።။។]/g;
/** Greek asks with a semicolon. Two words in a row tell Greek from a formula. */
const GREEK = /[\u0386-\u03ce]{2} [\u0386-\u03ce]{2}|[\u0386-\u03ce]{3}/;
/** Armenian puts its mark inside the word that is asked about. */
const ARMENIAN_QUESTION = /՞/;

/** The same text, of the same length, with `?` and `.` in place of other scripts' marks. */
export function withLatinMarks(text: string): string {
  if (!BEYOND_ASCII.test(text)) return text;
  const marked = text.replace(QUESTION_MARKS, (mark) => '?'.repeat(mark.length)).replace(FULL_STOPS, '.');
  return GREEK.test(text) ? marked.replace(/;(?![-\w)])/g, '?') : marked;
}

/** In any script. The `?` in a link does not count. */
export function hasQuestionMark(text: string): boolean {
  return ARMENIAN_QUESTION.test(text) || /\?(?![\w=])|？/.test(withLatinMarks(text));
}

const LIST_MARKER = /^(?:[-*•–·] |[・●■◆①-⑳] ?|\(?(?:\d{1,2}|[a-z])\) |\d{1,2}\. )/;
const CJK_END = /[\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef]$/;
const JAPANESE_PAUSE = /[、，をにはがのでともてへばら]$/;
const SENTENCE_END = /(?<![.!?])[.!?]+(?:["'”’)\]]| ?»)* |[。！？]+[」』）]*|(?<=[\u3040-\u9fff])[?!]+/g;
const ABBREVIATION =
  /(?:^|[ (.])(?:\p{Lu}|\p{L}\.\p{L}|z|mrs?|ms|dr|prof|st|vs|cf|approx|incl|nr|ca|bzw|ggf|inkl|evtl|hr|fr|mme|sra?|uds?|ej)$/u;
const ORDINAL_BEFORE_MONTH = /(?:^|\D)\d{1,2}\. (?:Jan|Feb|Mär|Apr|Mai|Ju[nl]i|Aug|Sep|Okt|Nov|Dez|bis |und )/;

/** Mail programs wrap somewhere between these widths; a break elsewhere was the writer's choice. */
const WRAP_WIDTH = { min: 55, max: 100 };

function continues(previous: string, line: string): boolean {
  if (LIST_MARKER.test(line) && !ORDINAL_BEFORE_MONTH.test(line.slice(0, 8))) return false;
  if (CJK_END.test(previous)) return JAPANESE_PAUSE.test(previous) || previous.length >= WRAP_WIDTH.min / 2;
  if (previous.length >= WRAP_WIDTH.min && previous.length <= WRAP_WIDTH.max) return true;
  const isGreeting = /[,:]$/.test(previous) && previous.length < 35;
  return /^\p{Ll}/u.test(line) && !isGreeting;
}

function unwrap(paragraph: string): string[] {
  const runs: string[][] = [];
  let previous = '';
  for (const line of paragraph.split('\n').filter(Boolean)) {
    const run = last(runs);
    if (run && continues(previous, line)) run.push(CJK_END.test(previous) ? line : ` ${line}`);
    else runs.push([line.replace(LIST_MARKER, '')]);
    previous = line;
  }
  return runs.map((run) => run.join(''));
}

function endsSentence(line: string, at: number, mark: string): boolean {
  if (mark !== '. ') return true;
  const before = line.slice(Math.max(0, at - 8), at);
  const after = line.slice(at + 2, at + 8);
  if (/\b(?:[ap]\.m|etc|Inc|Ltd|Corp|Co)$/.test(before)) return /^\p{Lu}/u.test(after);
  if (/\b(?:[Nn]o|Jan|Feb|Mar|Apr|Aug|Sept?|Oct|Nov|Dec|ext|pp?)$/.test(before)) return !/^\d/.test(after);
  if (ORDINAL_BEFORE_MONTH.test(`${before.slice(-3)}. ${after}`)) return false;
  return !ABBREVIATION.test(before) && !ABBREVIATION.test(before.toLowerCase());
}

function split(line: string): string[] {
  const sentences: string[] = [];
  let start = 0;
  for (const { 0: mark, index = 0 } of withLatinMarks(line).matchAll(SENTENCE_END)) {
    if (!endsSentence(line, index, mark)) continue;
    sentences.push(line.slice(start, index + mark.length));
    start = index + mark.length;
  }
  return [...sentences, line.slice(start)].map((sentence) => sentence.trim()).filter(Boolean);
}

/** Matching `\s+` would be several times slower, because it also replaces every single space. */
export function singleSpaced(text: string): string {
  return text.replace(/\s\s+|[^\S ]/g, ' ').trim();
}

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).map(singleSpaced);
}

/** The sentences of each paragraph. */
export function paragraphsOf(text: string): string[][] {
  const paragraphs = linesOf(text).join('\n').split('\n\n');
  return paragraphs.map((paragraph) => unwrap(paragraph).flatMap(split));
}

/** Hard-wrapped lines are joined; each list item stands alone, without its marker. */
export function sentencesOf(text: string): string[] {
  return paragraphsOf(text).flat();
}

// Matching.

/** Patterns for folded text, so they are written in lower case and without accents. */
export type Cues = readonly RegExp[];

/** Normalising takes quadratic time on a pile of accents, which no language has a use for. */
export function normalized(text: string, form: 'NFC' | 'NFKD'): string {
  const mayHavePile = /[\u0300-\uffff]{8}/.test(text);
  return (mayHavePile ? text.replace(/[\p{M}\uff9e\uff9f]{8,}/gu, '') : text).normalize(form);
}

/** Lower case, single spaces, plain apostrophes and no accents: `\b` then works in every Latin-script language. */
export function fold(text: string): string {
  const plain = BEYOND_ASCII.test(text) ? withoutAccents(text).toLowerCase().replace(/ß/g, 'ss') : text.toLowerCase();
  return singleSpaced(plain.replace(/[‘’`]/g, "'"));
}

function withoutAccents(text: string): string {
  return normalized(text, 'NFKD')
    .replace(/[\u0300-\u036f]/g, '')
    .normalize('NFC');
}

/** Keeps what `read` found in the latest texts, since one text is looked at by many rules. Callers must not change it. */
export function remembering<T>(textsKept: number, read: (text: string) => T): (text: string) => T {
  const found = new Map<string, T>();
  return (text) => {
    const result = found.get(text) ?? read(text);
    if (found.size >= textsKept) found.clear();
    found.set(text, result);
    return result;
  };
}

/** The same for a list that agents get, so each caller has a copy. */
export function rememberingList<T>(read: (text: string) => T[]): (text: string) => T[] {
  const remembered = remembering(TEXTS_REMEMBERED, read);
  return (text) => [...remembered(text)];
}

export function hasCue(folded: string, cues: Cues): boolean {
  return cues.some((cue) => cue.test(folded));
}

export function countCues(folded: string, cues: Cues): number {
  return cues.filter((cue) => cue.test(folded)).length;
}

export function capitalized(text: string): string {
  return text.charAt(0).toUpperCase() + text.slice(1);
}

export function wordsOf(text: string): string[] {
  return text.match(/[\p{L}\p{N}]+/gu) ?? [];
}

/** A link's site, its page and the whole of it, each in a form that is the same for every spelling. */
export function linkTargets(link: string): [site: string, page: string, whole: string] {
  const [, host = '', path = '', query = ''] = /^(?:https?:\/\/)?(?:www\.)?([^/?#]*)([^?#]*)(.*)/i.exec(link) ?? [];
  const site = host.toLowerCase();
  const page = site + path.replace(/\/$/, '');
  return [site, page, page + query];
}

/** Punctuation that ends the sentence rather than the link stays. */
export function withoutLinks(text: string): string {
  return text.replace(/[<[(]?(?:https?:\/\/|www\.|mailto:)[!-~]{0,2000}[\w/=#%&-][>\])]?/gi, '');
}
