import type { AgentContext } from '../../../core/agent';
import type { Effect } from '../../../core/effects';
import { attempt, existing, type MailroomError } from '../../../core/errors';
import { localTime } from '../../../core/local-time';
import type { Thread } from '../../../core/thread';
import { clip } from '../../../mail/clip';
import { CORRECTED, type Correction, correctionsIn, storeCorrections, withdrawnFrom } from './corrections';
import { type Feedback, feedbackIn } from './feedback';
import { type Evidence, reviseRules } from './learnt-rules';
import { isFromMachine, type Rulebook, sourceOf } from './rules';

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
