import type { AgentContext } from '../../../core/agent';
import type { Effect } from '../../../core/effects';
import { chunked, unique, without } from '../../../core/lists';
import { localTime } from '../../../core/local-time';
import { datedLesson, lastThatFit } from '../../../knowledge/lessons';
import type { Correction } from './corrections';
import { markOf, type Rule, type Rulebook, readRulebook, readsBack, spellRule, WRITTEN_RULES } from './rules';

const MOST = { marks: 300, learntBytes: 6000, revisionsAtOnce: 30 };

/** A correction of a list or a machine that was just made, or just taken back. */
export interface Evidence {
  source: string;
  wanted: string;
  isWithdrawn: boolean;
}

/** The label that the last two corrections agree on. */
function agreedLabel(source: string, corrections: Correction[]): string | undefined {
  const [a, b] = corrections.filter((each) => each.source === source && each.byMachine && each.wanted).slice(-2);
  return a?.wanted === b?.wanted ? a?.wanted : undefined;
}

/** Ends the learnt rules that the evidence speaks against, and adds those that it now supports. */
export function reviseRules(
  evidence: Evidence[],
  corrections: Correction[],
  context: AgentContext,
): { rulebook: Rulebook; effects: Effect[] } {
  const { rules, notes } = readRulebook(context, true);
  const written = context.memory.recall<string[]>(WRITTEN_RULES) ?? [];
  const { date } = localTime(context.now, context.timeZone);
  const [owners, before] = [rules.filter(({ learnt }) => !learnt), rules.filter(({ learnt }) => learnt)];

  const isShaken = ({ source, label }: Rule): boolean =>
    evidence.some((each) => each.source === source && (each.wanted === label) === each.isWithdrawn);
  const standing = before.filter((rule) => !isShaken(rule) || agreedLabel(rule.source, corrections) === rule.label);
  const added = unique(evidence.map(({ source }) => source)).flatMap((source): Rule[] => {
    const label = agreedLabel(source, corrections);
    if (!label || [...owners, ...standing].some((rule) => rule.source === source)) return [];
    const rule = { source, label, learnt: datedLesson(date, spellRule({ source, label })).line };
    return readsBack(rule) && !written.includes(markOf(rule)) ? [rule] : [];
  });

  const fitting = lastThatFit(
    [...standing, ...added].map(({ learnt }) => learnt),
    MOST.learntBytes,
  );
  const after = [...standing, ...added].filter(({ learnt }) => fitting.includes(learnt));
  const rulebook = { rules: [...owners, ...after], notes };
  const revisions = [
    ...without(before, after).map(({ learnt }) => ({ from: learnt })),
    ...without(after, before).map(({ learnt }) => ({ to: learnt })),
  ];
  if (revisions.length === 0) return { rulebook, effects: [] };

  const marks = [...without(written, before.map(markOf)), ...after.map(markOf)].slice(-MOST.marks);
  return {
    rulebook,
    effects: [
      { kind: 'remember', key: WRITTEN_RULES, value: marks },
      ...chunked(revisions, MOST.revisionsAtOnce).map(
        (part): Effect => ({ kind: 'revise', revisions: part, reason: 'From the labels that you changed.' }),
      ),
    ],
  };
}
