import {
  type AgentContext,
  attempt,
  chunked,
  clip,
  datedLesson,
  type Effect,
  existing,
  lastThatFit,
  localTime,
  type MailroomError,
  type Thread,
  unique,
  without,
} from '../../sdk';
import {
  CORRECTED,
  type Correction,
  correctionsIn,
  type Feedback,
  feedbackIn,
  storeCorrections,
  withdrawnFrom,
} from './corrections';
import {
  isFromMachine,
  markOf,
  type Rule,
  type Rulebook,
  readRulebook,
  readsBack,
  sourceOf,
  spellRule,
  WRITTEN_RULES,
} from './rules';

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

const SOURCE_CHARS = 160;

/** What is known after this turn's feedback, so that mail in the same turn already gains by it. */
export interface Experience {
  corrections: Correction[];
  /** Given when the feedback may have changed it. */
  rulebook?: Rulebook;
}

export interface Learning extends Experience {
  effects: Effect[];
  /** The threads whose feedback could not be taken in, and why. */
  postponed: Map<string, MailroomError>;
}

function evidenceFrom(correction: Correction | undefined, isWithdrawn: boolean): Evidence[] {
  return correction?.byMachine && correction.wanted
    ? [{ source: correction.source, wanted: correction.wanted, isWithdrawn }]
    : [];
}

function takeIn(feedback: Feedback[], before: Correction[], context: AgentContext): Omit<Learning, 'postponed'> {
  const { mail, now, timeZone } = context;
  const earlierOf = ({ on }: Feedback): Correction | undefined => before.find((each) => each.on === on);
  const messages = existing(mail.headers(feedback.filter((each) => !earlierOf(each)).map(({ on }) => on)));

  const counters: string[] = [];
  const evidence: Evidence[] = [];
  let corrections = before;
  for (const each of feedback) {
    const earlier = earlierOf(each);
    const message = messages.find(({ id }) => id === each.on);
    const about =
      earlier ??
      (message && {
        source: clip(sourceOf(message), SOURCE_CHARS),
        byMachine: isFromMachine(message) || undefined,
      });
    if (!about) continue;
    const correction = each.wanted === each.given ? undefined : { ...about, ...each, at: now };
    corrections = corrections.filter(({ threadId }) => threadId !== each.threadId).concat(correction ?? []);
    if (earlier) counters.push(withdrawnFrom(localTime(earlier.at, timeZone).date));
    if (correction) counters.push(CORRECTED);
    evidence.push(...evidenceFrom(earlier, true), ...evidenceFrom(correction, false));
  }

  const revised = evidence.length > 0 ? reviseRules(evidence, corrections, context) : undefined;
  const counts = counters.map((counter): Effect => ({ kind: 'count', counter }));
  return {
    corrections,
    rulebook: revised?.rulebook,
    effects: [...counts, ...storeCorrections(before, corrections), ...(revised?.effects ?? [])],
  };
}

/** Takes in what the owner did to our labels. Without such news it makes no request. */
export function learnFrom(threads: Thread[], context: AgentContext): Learning {
  const corrections = correctionsIn(context.memory);
  const feedback = feedbackIn(threads, corrections, context);
  const learnt = feedback.length > 0 ? attempt(() => takeIn(feedback, corrections, context)) : undefined;
  if (learnt?.ok) return { ...learnt.value, postponed: new Map() };
  return {
    corrections,
    effects: [],
    postponed: new Map(learnt && feedback.map(({ threadId }) => [threadId, learnt.error])),
  };
}
