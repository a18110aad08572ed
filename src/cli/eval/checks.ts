import { readFileSync } from 'node:fs';
import { DomUtils, parseDocument } from 'htmlparser2';
import * as v from 'valibot';
import { MailroomError, messageOf } from '../../core/errors';
import { findFacts, supportIn } from '../../mail/facts';
import { languageOf } from '../../mail/language';
import { decodeText, LABELS } from './sets';

export const COVERAGES = ['missing', 'listed', 'summarised'] as const;

export type Coverage = (typeof COVERAGES)[number];

/** What a digest says under each of its links. An item is a link, a line that names the sender, then the summary. */
export function summariesByLink(html: string): Map<string, string> {
  const links = DomUtils.getElementsByTagName('a', parseDocument(html));
  return new Map(
    links.map((link) => {
      const [, ...summary] = DomUtils.getElementsByTagName('p', DomUtils.getSiblings(link), false);
      return [link.attribs.href ?? '', DomUtils.textContent(summary).trim()];
    }),
  );
}

export function coverageOf(summary: string | undefined, subject: string): Coverage {
  if (summary === undefined) return 'missing';
  const beyondSubject = summary.toLowerCase().replace(subject.toLowerCase(), '');
  return /[\p{L}\p{N}]/u.test(beyondSubject) ? 'summarised' : 'listed';
}

export const TREATMENTS = ['missed', 'left open', 'answered'] as const;

export type Treatment = (typeof TREATMENTS)[number];

const GAP = /\[[^\]]*\]|［[^］]*］/g;
/** A quoted line, or a sentence; a gap is never split. */
const STATEMENT = /^>.*|(?:\[[^\]]*\]|[^.!?。\n]|\.(?=\S))+[.!?。]*/gm;

const plain = (text: string): string => text.normalize('NFKC').toLowerCase();
const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]/gu, '');
const hasGap = (text: string): boolean => text.search(GAP) >= 0;
const isOnlyGap = (text: string): boolean => hasGap(text) && lettersOf(text.replace(GAP, '')) === '';

/**
 * How a draft treats a question, going by the sentences that use one of its key words. Saying the sender's words back
 * is no answer, and one gap outweighs any other mention, so that an outline cannot score as answering.
 */
export function treatmentOf(keyWords: string[], draft: string, mail: string): Treatment {
  const sendersWords = lettersOf(plain(mail));
  const isEcho = (text: string): boolean => /^>|\?$/.test(text) || sendersWords.includes(lettersOf(text));
  const paragraphs = plain(draft)
    .split(/\n\s*\n/)
    .map((paragraph) => (paragraph.match(STATEMENT) ?? []).map((text) => text.trim()).filter(Boolean));
  const mentions = paragraphs.flatMap((statements, at) =>
    statements.flatMap((text, index): Treatment[] => {
      if (!keyWords.some((word) => text.includes(plain(word)))) return [];
      const next = statements[index + 1];
      if (hasGap(text) || isOnlyGap(next ?? paragraphs[at + 1]?.[0] ?? '')) return ['left open'];
      if (!isEcho(text)) return ['answered'];
      if (next === undefined || isEcho(next)) return [];
      return [hasGap(next) ? 'left open' : 'answered'];
    }),
  );
  return mentions.includes('left open') ? 'left open' : (mentions[0] ?? 'missed');
}

export const STAGES = ['sorting', 'drafts', 'digest'] as const;

export type Stage = (typeof STAGES)[number];

/** Absent when the case does not say what is right. */
const fact = v.optional(v.object({ wanted: v.nullable(v.string()), given: v.nullable(v.string()) }));

const writing = {
  /** Empty when nothing was written. */
  text: v.string(),
  words: v.number(),
  /** Null when the text is too short to tell. */
  rightLanguage: v.nullable(v.boolean()),
  unsupportedFacts: v.array(v.string()),
};

const caseOutcome = v.object({
  id: v.string(),
  label: v.picklist(LABELS),
  subject: v.string(),
  language: v.optional(v.string()),
  tags: v.optional(v.array(v.string())),
  sorting: v.optional(
    v.object({ label: v.nullable(v.string()), reason: v.string(), fallback: v.boolean(), due: fact, importance: fact }),
  ),
  draft: v.optional(
    v.object({ ...writing, questions: v.array(v.picklist(TREATMENTS)), declined: v.optional(v.string()) }),
  ),
  digest: v.optional(v.object({ ...writing, coverage: v.picklist(COVERAGES) })),
});

const cost = v.object({
  stage: v.picklist(STAGES),
  mails: v.number(),
  modelCalls: v.number(),
  inputTokens: v.number(),
  outputTokens: v.number(),
  /** Real time, the sandbox's own included. */
  seconds: v.number(),
});

const evaluation = v.object({
  /** Which set, split and model. It never holds a key. */
  title: v.string(),
  /** False when an agent was still held up by a problem, so that the figures understate the model. */
  finished: v.boolean(),
  costs: v.array(cost),
  problems: v.array(v.object({ source: v.string(), message: v.string() })),
  cases: v.array(caseOutcome),
  digests: v.array(v.object({ subject: v.string(), text: v.string() })),
});

export type CaseOutcome = v.InferOutput<typeof caseOutcome>;
export type Writing = Pick<NonNullable<CaseOutcome['draft']>, keyof typeof writing>;
export type Cost = v.InferOutput<typeof cost>;
export type Evaluation = v.InferOutput<typeof evaluation>;

export function readEvaluation(path: string): Evaluation {
  try {
    return v.parse(evaluation, JSON.parse(decodeText(readFileSync(path))));
  } catch (error) {
    throw new MailroomError('rejected', `${path} is not a saved run (${messageOf(error)}); give a file from --save.`);
  }
}

/** It finds the words of Japanese and Chinese too, which have no spaces. */
function countWords(text: string): number {
  const segments = new Intl.Segmenter('en', { granularity: 'word' }).segment(text);
  return [...segments].filter(({ isWordLike }) => isWordLike).length;
}

/** `languages` are those that would be right, and `source` is everything that the writer could have known. */
export function checkWriting(text: string, languages: (string | undefined)[], source: string): Writing {
  // Quoted questions are the sender's words, and gaps are notes to the owner.
  const language = languageOf(text.replace(/^>.*$/gm, '').replace(GAP, ''));
  // Mail programs wrap lines in the middle of a date.
  const isSupported = supportIn(`${source}\n\n${source.replace(/(?<=\S) *\n(?=\S)/g, ' ')}`);
  return {
    text,
    words: countWords(text),
    rightLanguage: language && languages.some(Boolean) ? languages.includes(language) : null,
    unsupportedFacts: findFacts(text).flatMap((fact) => (isSupported(fact) ? [] : [fact.text])),
  };
}

/** A draft without the original that is quoted at its end. */
export function withoutQuotedOriginal(draft: string): string {
  return draft.replace(/\n.* wrote:(?:\n>.*)*\s*$/, '').trim();
}
