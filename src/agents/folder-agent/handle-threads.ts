import * as v from 'valibot';
import type { AgentContext } from '../../core/agent';
import { type Effect, retry, skip } from '../../core/effects';
import { attempt, type Result, unwrap } from '../../core/errors';
import { last, without, zip } from '../../core/lists';
import { DAY } from '../../core/local-time';
import type { AgentProfile } from '../../core/ports/knowledge';
import { inOrderOfArrival, labelledBy, type Thread } from '../../core/thread';
import { topicOf } from '../../knowledge/topic';
import type { Message } from '../../mail/message';
import { isMailroomMail } from '../../mail/own-mail';
import { speakerOf } from '../../mail/turns';
import { buildFolderAgentPrompt } from './prompt';
import { reportMail } from './report';

const ANSWER_TOKENS = 900;
/** Sorting an old backlog must not bring a flood of drafts and reports. */
const MAX_AGE_DAYS = 7;
const TOO_OLD = `The mail is more than ${MAX_AGE_DAYS} days old, so it gets no draft and no report.`;
const NEEDS_A_MODEL = 'Following its instructions takes a model, and Mailroom is set to use none.';
const CATEGORIES_TO_ADD = ['reply_needed', 'todo', 'review', 'summarize'];

interface Decision {
  reason: string;
  labels?: string[];
  archive?: boolean;
  body?: string;
  askedToReportNow?: boolean;
  report?: string;
}

export const unitsToHandle = ({ may }: AgentProfile): number => (may.includes('report') ? 220 : 120);

/** The model is offered only what the agent may do. The executor checks again. */
function decisionSchema({ labels, schedule }: AgentProfile, { may }: AgentContext): v.GenericSchema<unknown, Decision> {
  return v.object({
    reason: v.string(),
    ...(may.includes('label') && { labels: v.array(v.picklist([...labels, ...CATEGORIES_TO_ADD])) }),
    ...(may.includes('archive') && { archive: v.boolean() }),
    ...(may.includes('draft') && { body: v.string() }),
    // A model likes to fill every field, and an agent with a schedule has its own time to report.
    ...(may.includes('report') && schedule && { askedToReportNow: v.boolean() }),
    ...(may.includes('report') && { report: v.string() }),
  }) as v.GenericSchema<unknown, Decision>;
}

function newestMessages(threads: Thread[], { mail }: AgentContext): Result<Message | undefined>[] {
  const newest = zip(threads, mail.outlines(threads.map(({ id }) => id))).map(([thread, outline]) =>
    attempt(() => last(inOrderOfArrival(unwrap(outline), thread))?.id),
  );
  const ids = newest.flatMap((id) => (id.ok && id.value ? [id.value] : []));
  const read = new Map(zip(ids, mail.messages(ids)));
  return newest.map((id) =>
    attempt(() => {
      const message = read.get(unwrap(id) ?? '');
      return message && unwrap(message);
    }),
  );
}

function carryOut(
  profile: AgentProfile,
  thread: Thread,
  message: Message,
  decision: Decision,
  context: AgentContext,
): Effect[] {
  const { reason, labels = [], archive, body = '', askedToReportNow = true, report = '' } = decision;
  const threadId = thread.id;
  const owner = context.mail.owner();
  const byOwner = labelledBy(thread, profile.label ?? '') === 'owner';
  const isRecent = byOwner || context.now - message.date <= MAX_AGE_DAYS * DAY;
  const effects: Effect[] = [];

  const category = labels.filter((label) => CATEGORIES_TO_ADD.includes(label)).slice(0, 1);
  const add = [...labels.filter((label) => profile.labels.includes(label)), ...category];
  const remove = category.length > 0 ? without(CATEGORIES_TO_ADD, category) : [];
  if (add.length > 0) effects.push({ kind: 'label', threadId, add, remove, reason });
  if (archive && message.labels.includes('INBOX')) effects.push({ kind: 'archive', threadId, reason });

  const mayDraft = speakerOf(message, owner) === 'other' && (byOwner || thread.draft?.answers !== message.id);
  if (isRecent && mayDraft && body.trim())
    effects.push({ kind: 'draft', threadId, original: message, body: body.trim(), reason });

  if (isRecent && askedToReportNow && report.trim() && context.memory.note(threadId) !== message.id) {
    const mail = reportMail(
      profile.name ?? profile.id,
      { text: report, threads: [{ message, line: '' }] },
      owner.email,
    );
    effects.push({ ...mail, threadId, reason, afterwards: [{ kind: 'note', threadId, value: message.id }] });
  }
  if (!isRecent && (body + report).trim()) effects.push(...skip(thread, TOO_OLD));
  return effects.length > 0 ? effects : skip(thread, reason);
}

/** One call for each thread, so that nothing of one correspondent's mail can reach another's draft. */
export function handleThreads(profile: AgentProfile, woken: Thread[], context: AgentContext): Effect[] {
  const { mail, now, timeZone } = context;
  const threads = woken.filter((thread) => labelledBy(thread, profile.label ?? ''));
  if (threads.length === 0 || context.may.length === 0) return [];
  const model = context.model();
  if (!model) return threads.flatMap((thread) => skip(thread, NEEDS_A_MODEL));
  const briefing = context.briefing();
  const memory = context.lessons();
  const owner = mail.owner();

  const read = zip(threads, newestMessages(threads, context));
  const unread = read.flatMap(([thread, result]) => (result.ok ? [] : retry(thread, result.error)));
  const cases = read.flatMap(([thread, result]) =>
    result.ok && result.value && !isMailroomMail(result.value, owner) ? [{ thread, message: result.value }] : [],
  );
  const questions = cases.map(({ thread, message }) => {
    const data = { emails: [{ id: 'm1', message, labels: thread.labels }], owner, now, timeZone, memory };
    const prompt = buildFolderAgentPrompt(data, briefing.about(topicOf([message], owner)), briefing.global);
    return { prompt, schema: decisionSchema(profile, context), answerTokens: ANSWER_TOKENS };
  });
  const decided = zip(cases, model.ask(questions)).flatMap(([{ thread, message }, answer]) =>
    answer.ok ? carryOut(profile, thread, message, answer.value, context) : retry(thread, answer.error),
  );
  return [...unread, ...decided];
}
