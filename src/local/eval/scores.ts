import type { CaseOutcome, Cost, Evaluation, Writing } from './outcomes';
import { LABELS, type Label } from './sets/case';
import { type Share, shareOf } from './share';

/** A category of the owner's own, or no label at all. */
export const OTHER = 'other';

export interface SortingScores {
  missedReplies: Share;
  correct: Share;
  fallbacks: Share;
  labels: { label: Label; precision: Share; recall: Share; sortedAs: Record<string, number> }[];
}

export interface WritingScores {
  /** Of the texts whose language can be told. */
  rightLanguage: Share;
  withUnsupportedFacts: Share;
  words: { median: number; longest: number };
}

export interface Scores {
  sorting: SortingScores | undefined;
  drafts: (WritingScores & Record<'drafted' | 'answered' | 'leftOpen' | 'missed', Share>) | undefined;
  digest: (WritingScores & Record<'summarised' | 'listed' | 'missing', Share>) | undefined;
  per100Mails: Omit<Cost, 'mails'>[];
}

function scoreSorting(cases: CaseOutcome[]): SortingScores | undefined {
  const sorted = cases.flatMap(({ label: truth, sorting }) =>
    sorting
      ? [{ truth, given: LABELS.find((each) => each === sorting.label) ?? OTHER, fallback: sorting.fallback }]
      : [],
  );
  if (sorted.length === 0) return undefined;
  const truly = (label: Label): typeof sorted => sorted.filter(({ truth }) => truth === label);
  const isRight = ({ truth, given }: (typeof sorted)[number]): boolean => truth === given;
  return {
    missedReplies: shareOf(truly('reply_needed'), (each) => !isRight(each)),
    correct: shareOf(sorted, isRight),
    fallbacks: shareOf(sorted, ({ fallback }) => fallback),
    labels: LABELS.map((label) => ({
      label,
      precision: shareOf(
        sorted.filter(({ given }) => given === label),
        isRight,
      ),
      recall: shareOf(truly(label), isRight),
      sortedAs: Object.fromEntries(
        [...LABELS, OTHER].map((column) => [column, truly(label).filter(({ given }) => given === column).length]),
      ),
    })),
  };
}

function scoreWriting(writings: Writing[]): WritingScores {
  const written = writings.filter(({ text }) => text !== '');
  const lengths = written.map(({ words }) => words).sort((a, b) => a - b);
  const middle = (round: (place: number) => number): number => lengths[round((lengths.length - 1) / 2)] ?? 0;
  const told = written.filter(({ rightLanguage }) => rightLanguage !== null);
  return {
    rightLanguage: shareOf(told, ({ rightLanguage }) => rightLanguage === true),
    withUnsupportedFacts: shareOf(written, ({ unsupportedFacts }) => unsupportedFacts.length > 0),
    words: { median: (middle(Math.floor) + middle(Math.ceil)) / 2, longest: lengths.at(-1) ?? 0 },
  };
}

function scoreDrafts(cases: CaseOutcome[]): Scores['drafts'] {
  const drafts = cases.flatMap(({ draft }) => draft ?? []);
  if (drafts.length === 0) return undefined;
  const questions = drafts.flatMap((draft) => draft.questions);
  return {
    drafted: shareOf(drafts, ({ text }) => text !== ''),
    answered: shareOf(questions, (each) => each === 'answered'),
    leftOpen: shareOf(questions, (each) => each === 'left open'),
    missed: shareOf(questions, (each) => each === 'missed'),
    ...scoreWriting(drafts),
  };
}

function scoreDigest(cases: CaseOutcome[]): Scores['digest'] {
  const items = cases.flatMap(({ digest }) => digest ?? []);
  if (items.length === 0) return undefined;
  return {
    summarised: shareOf(items, ({ coverage }) => coverage === 'summarised'),
    listed: shareOf(items, ({ coverage }) => coverage === 'listed'),
    missing: shareOf(items, ({ coverage }) => coverage === 'missing'),
    ...scoreWriting(items),
  };
}

function per100({ stage, mails, modelCalls, inputTokens, outputTokens, seconds }: Cost): Omit<Cost, 'mails'> {
  const scaled = (total: number): number => Math.round((total * 100) / mails);
  return {
    stage,
    modelCalls: scaled(modelCalls),
    inputTokens: scaled(inputTokens),
    outputTokens: scaled(outputTokens),
    seconds: scaled(seconds * 10) / 10,
  };
}

export function scoresOf({ cases, costs }: Pick<Evaluation, 'cases' | 'costs'>): Scores {
  return {
    sorting: scoreSorting(cases),
    drafts: scoreDrafts(cases),
    digest: scoreDigest(cases),
    per100Mails: costs.map(per100),
  };
}
