import type { AgentContext } from '../../core/agent';
import type { Effect } from '../../core/effects';
import { unwrap } from '../../core/errors';
import { lazy, zip } from '../../core/lists';
import type { AgentKnowledge, Document } from '../../core/ports/knowledge';
import type { Model, Question } from '../../core/ports/model';
import { siftOrRetry } from '../../core/sift';
import { workingTimeSettings } from '../../core/working-time';
import { topicOf } from '../../knowledge/topic';
import { isTooLong, unansweredIn } from './conversation';
import type { DraftDetails, Receipt } from './details';
import { type Inquiry, lookUp, type Shelves } from './evidence';
import { readAvailability } from './free-times';
import { relevantLessons } from './learning';
import { outcomeOf, type Reply } from './outcome';
import { buildReplyDrafterPrompt, lastReplySchema, type ReplyData, replySchema } from './prompt';
import { type Assignment, instructionsFor } from './triage';
import { findVoice } from './voice';

const ANSWER_TOKENS = 800;
const ROUNDS_OF_LOOK_UPS = 2;
const SEEN_IN_PART = 'The mail is very long, so the model saw only its start and its end.';

type Answer = Reply & Partial<Pick<Inquiry, 'lookUps' | 'query'>>;

/** A reply on its way through the rounds. */
interface Job extends Assignment {
  data: ReplyData;
  knowledge: AgentKnowledge;
  /** Those of the draft being refined. */
  receipts: Receipt[];
}

function begin(assignment: Assignment, voice: Partial<ReplyData>, { briefing }: Shelves, context: AgentContext): Job {
  const { thread, message, earlier, audience, hasDraft } = assignment;
  const { mail, memory, now, timeZone } = context;
  const owner = mail.owner();
  const instructions = instructionsFor(thread);
  const refined = hasDraft && instructions.length > 0 ? memory.draft<DraftDetails>(thread.id) : undefined;
  const turns = [...(refined?.details?.turns ?? []), ...instructions];
  const lessons = relevantLessons(message, audience, context);
  const topic = topicOf([message], owner);
  return {
    ...assignment,
    data: { ...voice, message, earlier, owner, now, timeZone, lessons, turns, draft: refined?.text },
    knowledge: briefing.about({ ...topic, texts: [...topic.texts, ...instructions, ...unansweredIn(earlier, owner)] }),
    receipts: refined?.details?.receipts ?? [],
  };
}

function questionFor({ data, knowledge }: Job, isLastRound: boolean, { briefing }: Shelves): Question<Answer> {
  const prompt = buildReplyDrafterPrompt({ ...data, isLastRound }, knowledge, briefing.global);
  return { prompt, schema: isLastRound ? lastReplySchema : replySchema, answerTokens: ANSWER_TOKENS };
}

function finish(job: Job, reply: Reply, { briefing }: Shelves): Effect[] {
  const { data, knowledge, receipts } = job;
  const { documents: own, passages, skills, instructions, soul } = knowledge;
  const documents = [...own, ...passages, ...briefing.global.documents, ...skills, instructions, soul];
  const grounds = { data, documents: documents.filter((each): each is Document => each !== undefined), receipts };
  const note = isTooLong(job.message) ? `${SEEN_IN_PART} ${reply.note}` : reply.note;
  return outcomeOf(
    job,
    { ...reply, note },
    grounds,
    data.turns?.length ? 'Written as you asked.' : 'The mail needs a reply.',
  );
}

/** Asks about all the jobs together. A body is final; those that ask for look-ups instead go on to another round. */
function write(jobs: Job[], roundsLeft: number, model: Model, shelves: Shelves): Effect[] {
  if (jobs.length === 0) return [];
  const answers = model.ask(jobs.map((job) => questionFor(job, roundsLeft === 0, shelves)));
  const answered = siftOrRetry(zip(jobs, answers), (job, answer) => {
    const { lookUps = [], query = '', ...reply } = unwrap(answer);
    const isFinal = reply.body.trim() !== '' || lookUps.length === 0;
    return isFinal ? finish(job, reply, shelves) : { ...job, lookUps, query, evidence: job.data.evidence };
  });
  const informed = siftOrRetry(zip(answered.rest, lookUp(answered.rest, shelves)), (job, evidence) => ({
    ...job,
    data: { ...job.data, evidence: unwrap(evidence) },
  }));
  return [...answered.effects, ...informed.effects, ...write(informed.rest, roundsLeft - 1, model, shelves)];
}

export function modelWriter(model: Model, context: AgentContext): (assignments: Assignment[]) => Effect[] {
  const { mail, settings } = context;
  const working = { hours: settings.get(workingTimeSettings.hours), days: settings.get(workingTimeSettings.days) };
  const shelves = { briefing: context.briefing(), mail, availability: lazy(() => readAvailability(working, context)) };
  return (assignments) => {
    const { style, samples, effects } = findVoice(assignments, context);
    const begun = siftOrRetry(samples, (assignment, own) =>
      begin(assignment, { style, samples: own }, shelves, context),
    );
    return [...effects, ...begun.effects, ...write(begun.rest, ROUNDS_OF_LOOK_UPS, model, shelves)];
  };
}
