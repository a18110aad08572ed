import { withLatinMarks } from './punctuation';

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
    const run = runs[runs.length - 1];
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

export function linesOf(text: string): string[] {
  return text.split(/\r\n?|\n/).map((line) => line.replace(/\s+/g, ' ').trim());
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
