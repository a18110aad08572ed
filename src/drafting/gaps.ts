// The gaps in a draft: finding them, carrying the owner's answers in an instruction, and filling them without a model.

import { last } from '../core/lists';
import type { Language } from '../mail/language';
import { clip, sentencesOf, singleSpaced } from '../mail/text';

/** What an outline has under each question. */
export const ANSWER_GAP: Record<Language, string> = {
  en: '[Your answer]',
  de: '[Antwort einfügen]',
  fr: '[Votre réponse]',
  es: '[Tu respuesta]',
  it: '[La tua risposta]',
  pt: '[Sua resposta]',
  nl: '[Uw antwoord]',
  ja: '[回答を記入]',
  zh: '[请填写回复]',
};

/** "[text](link)" is a link, not a gap. */
const GAP = /\[([^[\]]{1,300})\](?!\()/g;
const CHARS = { name: 80, option: 30, context: 140 };
const MOST_OPTIONS = 4;
/** "[date / time]" asks for both, and "[dd/mm]" shows a form. */
const NAMES_A_VALUE =
  /^(?:dates?|times?|day|name|number|price|amount|link|address|phone|e-?mail|dd|mm|datum|uhrzeit)$/i;
const NUMBERED = / #\d+$/;
const ANSWER_LINE = /^For \[([^[\]\n]*)\]: (.*)$/gm;

export interface Gap {
  /** Without the square brackets. Where like gaps need separate answers, the later ones end in " #2" and so on. */
  name: string;
  /** The sentence that it stands in or, for one that stands alone, the sentence before. */
  context: string;
}

export function isAnswerGap(name: string): boolean {
  return Object.values(ANSWER_GAP).includes(`[${name.replace(NUMBERED, '')}]`);
}

/** The options of a gap such as "yes / no". None if it is no choice. */
export function optionsOf(name: string): string[] {
  const listed = name.replace(NUMBERED, '').replace(/^[^/]*[:?] /, '');
  const options = listed
    .split(/ [/|] /.test(listed) ? / [/|] / : /(?<=^\p{L}+)[/／](?=\p{L}+$)/u)
    .map((each) => each.trim());
  const isOption = (each: string): boolean => each !== '' && each.length <= CHARS.option && !NAMES_A_VALUE.test(each);
  return options.length > 1 && options.length <= MOST_OPTIONS && options.every(isOption) ? options : [];
}

/** Two "[delivery date]" are one gap, but each "[yes / no]" answers a question of its own. */
function replaceGaps(body: string, replace: (name: string, at: number) => string | undefined): string {
  const seen = new Map<string, number>();
  return body.replace(GAP, (whole, written: string, at: number) => {
    const name = clip(singleSpaced(written), CHARS.name);
    if (!/\p{L}/u.test(name) && optionsOf(name).length === 0) return whole;
    const isSeparate = optionsOf(name).length > 0 || isAnswerGap(name);
    const count = isSeparate ? (seen.get(name) ?? 0) + 1 : 1;
    seen.set(name, count);
    return replace(count > 1 ? `${name} #${count}` : name, at) ?? whole;
  });
}

export function gapsIn(body: string): Gap[] {
  const gaps = new Map<string, Gap>();
  replaceGaps(body, (name, at) => {
    const end = body.indexOf(']', at) + 1;
    const before = (last(sentencesOf(body.slice(Math.max(0, at - 1000), at))) ?? '').replace(/^> /, '');
    const after = /^[^.!?\n]*[.!?]?/.exec(body.slice(end))?.[0] ?? '';
    const opensSentence = /(?:^|[\n.!?]) *$/.test(body.slice(Math.max(0, at - 3), at));
    const own = `${opensSentence ? '' : before} …${after}`.trim();
    const context = /\p{L}/u.test(own) ? own : before;
    if (!gaps.has(name)) gaps.set(name, { name, context: clip(context, CHARS.context) });
    return undefined;
  });
  return [...gaps.values()];
}

/** The line of an instruction that carries the owner's answer to a gap. */
export const answerLine = (name: string, answer: string): string => `For [${name}]: ${answer.replace(/\s+/g, ' ')}`;

/** What the owner typed. A gap's name is the model's words, so a price in it is not the owner's. */
export const ownersWords = (instruction: string): string => instruction.replace(ANSWER_LINE, '$2');

export const withoutAnswers = (instruction: string): string => instruction.replace(ANSWER_LINE, '').trim();

export function fillGaps(body: string, instruction: string): string {
  const answers = new Map([...instruction.matchAll(ANSWER_LINE)].map(([, name, answer]) => [name, answer]));
  return replaceGaps(body, (name) => answers.get(name));
}
