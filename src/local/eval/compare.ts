import { MailroomError } from '../../core/errors';
import { COVERAGES } from './checks/digest-items';
import { TREATMENTS } from './checks/questions';
import type { CaseOutcome, Evaluation, Writing } from './outcomes';

export interface Change {
  id: string;
  subject: string;
  check: string;
  before: string;
  after: string;
}

export interface Comparison {
  before: string;
  after: string;
  /** Cases that are in both runs, and in only one. */
  shared: number;
  unshared: number;
  better: Change[];
  worse: Change[];
}

/** What one check found. A higher rank is better. */
type Mark = [check: string, finding: string, rank: number];

function writingMarks(part: string, { text, rightLanguage, unsupportedFacts }: Writing): Mark[] {
  if (text === '') return [];
  const facts: Mark = [`${part}, unsupported facts`, unsupportedFacts.join(', ') || 'none', -unsupportedFacts.length];
  if (rightLanguage === null) return [facts];
  return [facts, [`${part}, language`, rightLanguage ? 'right' : 'wrong', Number(rightLanguage)]];
}

function marksOf({ label, sorting, draft, digest }: CaseOutcome): Mark[] {
  const marks: Mark[] = [];
  if (sorting) marks.push(['label', sorting.label ?? 'none', Number(sorting.label === label)]);
  if (draft) {
    marks.push(['draft', draft.text ? 'written' : 'none', Number(draft.text !== '')], ...writingMarks('draft', draft));
    for (const [index, treatment] of draft.questions.entries())
      marks.push([`question ${index + 1}`, treatment, TREATMENTS.indexOf(treatment)]);
  }
  if (digest)
    marks.push(['digest', digest.coverage, COVERAGES.indexOf(digest.coverage)], ...writingMarks('digest', digest));
  return marks;
}

/** Only checks that both runs made, on cases that both had with the same true label, are compared. */
export function compare(before: Evaluation, after: Evaluation): Comparison {
  const keyOf = ({ id, label, subject }: CaseOutcome): string => JSON.stringify([id, label, subject]);
  const earlier = new Map(before.cases.map((each) => [keyOf(each), marksOf(each)]));
  const shared = after.cases.filter((each) => earlier.has(keyOf(each)));
  const better: Change[] = [];
  const worse: Change[] = [];
  let compared = 0;
  for (const outcome of shared) {
    for (const [check, finding, rank] of marksOf(outcome)) {
      const old = earlier.get(keyOf(outcome))?.find(([name]) => name === check);
      if (!old) continue;
      compared++;
      const change = { id: outcome.id, subject: outcome.subject, check, before: old[1], after: finding };
      if (rank !== old[2]) (rank > old[2] ? better : worse).push(change);
    }
  }
  if (compared === 0)
    throw new MailroomError('rejected', 'The two runs have nothing in common; use the same set, --split and --only.');
  const unshared = before.cases.length + after.cases.length - 2 * shared.length;
  return { before: before.title, after: after.title, shared: shared.length, unshared, better, worse };
}
