import { readFileSync } from 'node:fs';
import * as v from 'valibot';
import { MailroomError, messageOf } from '../../core/errors';
import { COVERAGES } from './checks/digest-items';
import { TREATMENTS } from './checks/questions';
import { LABELS } from './sets/case';
import { decodeText } from './sets/decode-text';

export const STAGES = ['sorting', 'drafts', 'digest'] as const;

export type Stage = (typeof STAGES)[number];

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
  sorting: v.optional(v.object({ label: v.nullable(v.string()), reason: v.string(), fallback: v.boolean() })),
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
