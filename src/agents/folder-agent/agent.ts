import * as v from 'valibot';
import {
  type Agent,
  type AgentContext,
  type AgentLabel,
  type AgentProfile,
  agentSettings,
  arrivals,
  attempt,
  DAY,
  defineAgent,
  draftHolder,
  type Effect,
  emailsOf,
  existing,
  holdsDraftBy,
  inOrderOfArrival,
  isMailroomMail,
  isOwnAddress,
  isOwnersLabelling,
  labelledBy,
  last,
  type MailReader,
  type Message,
  type MessageStub,
  promptText,
  type Result,
  retry,
  siftOrRetry,
  skip,
  speakerOf,
  type Thread,
  topicOf,
  unlinked,
  unwrap,
  withdrawDraftBy,
  without,
  withSourcedLinks,
  zip,
} from '../../sdk';
import { buildFolderAgentPrompt } from './prompt';
import { beat, reportMail } from './reports';

/** Sorting an old backlog must not bring a flood of drafts and reports. */
const MAX_AGE_DAYS = 7;
const TOO_OLD = `The mail is more than ${MAX_AGE_DAYS} days old, so it gets no draft and no report.`;
const CATEGORIES_TO_ADD = ['reply_needed', 'todo', 'review', 'summarize'];

interface Decision {
  reason: string;
  labels?: string[];
  archive?: boolean;
  body?: string;
  askedToReportNow?: boolean;
  report?: string;
}

/** The model is offered only what the agent may do. The executor checks again. */
export function decisionSchema(
  { labels, schedule }: AgentProfile,
  { may }: AgentContext,
): v.GenericSchema<unknown, Decision> {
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

export function carryOut(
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
  const isRecent = byOwner || context.memory.ageWhenSeen(message) <= MAX_AGE_DAYS * DAY;
  const effects: Effect[] = [];

  const category = labels.filter((label) => CATEGORIES_TO_ADD.includes(label)).slice(0, 1);
  const add = [...labels.filter((label) => profile.labels.includes(label)), ...category];
  const remove = category.length > 0 ? without(CATEGORIES_TO_ADD, category) : [];
  if (add.length > 0) effects.push({ kind: 'label', threadId, add, remove, reason });
  if (archive && message.labels.includes('INBOX')) effects.push({ kind: 'archive', threadId, reason });

  const mayDraft = speakerOf(message, owner) === 'other' && (byOwner || thread.draft?.answers !== message.id);
  if (isRecent && mayDraft && body.trim())
    effects.push({
      kind: 'draft',
      threadId,
      original: { ...message, isReplyWanted: byOwner },
      body: body.trim(),
      reason,
    });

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

/** A word aside to a colleague is no answer: the owner must have written to whom the draft is for. */
function hasAnswered(thread: Thread, mail: MailReader): boolean {
  const sent = arrivals(thread, 'SENT');
  if (sent.length === 0 || !thread.draft) return false;
  const owner = mail.owner();
  const [original] = existing(mail.headers([thread.draft.answers]));
  const askers =
    original && emailsOf([original.from, ...original.replyTo]).filter((each) => !isOwnAddress(each, owner));
  return existing(mail.messages(sent)).some(
    (message) =>
      speakerOf(message, owner) === 'owner' &&
      (!askers || emailsOf([...message.to, ...message.cc]).some((email) => askers.includes(email))),
  );
}

function whyItIsSpent(thread: Thread, outline: MessageStub[], label: string, mail: MailReader): string | undefined {
  if (draftHolder(outline, thread.draft) === 'nobody') return 'It was sent or discarded.';
  if (thread.draft?.refined) return undefined;
  if (hasAnswered(thread, mail)) return 'You have answered.';
  const wasTakenOff = thread.changes.some((change) => isOwnersLabelling(change) && change.label === label);
  return wasTakenOff && !thread.labels.includes(label) ? 'You took the label off.' : undefined;
}

/** Withdraws the agent's untouched drafts that have lost their purpose. This needs no model. */
export function withdrawSpentDrafts(
  { id, label = '' }: AgentProfile,
  woken: Thread[],
  { mail }: AgentContext,
): Effect[] {
  const threads = woken.filter((thread) => holdsDraftBy(id, thread));
  return zip(threads, mail.outlines(threads.map((thread) => thread.id))).flatMap(([thread, outline]) => {
    const reason = attempt(() => whyItIsSpent(thread, unwrap(outline), label, mail));
    if (!reason.ok) return retry(thread, reason.error);
    return reason.value ? withdrawDraftBy(id, thread, reason.value) : [];
  });
}

const ANSWER_TOKENS = 900;
const NEEDS_A_MODEL = 'Following its instructions takes a model, and Mailroom is set to use none.';

const UNITS = { handling: 120, reporting: 220, tidying: 100 };

const isToHandle = ({ label = '' }: AgentProfile, thread: Thread): boolean => labelledBy(thread, label) !== undefined;

export function unitsToHandle(profile: AgentProfile, thread: Thread): number {
  const tidying = holdsDraftBy(profile.id, thread) ? UNITS.tidying : 0;
  if (!isToHandle(profile, thread)) return tidying;
  return tidying + (profile.may.includes('report') ? UNITS.reporting : UNITS.handling);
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

/** One call for each thread, so that nothing of one correspondent's mail can reach another's draft. */
function decideAbout(profile: AgentProfile, threads: Thread[], context: AgentContext): Effect[] {
  const { mail, now, timeZone } = context;
  if (threads.length === 0 || context.may.length === 0) return [];
  const model = context.model();
  if (!model) return threads.flatMap((thread) => skip(thread, NEEDS_A_MODEL));
  const briefing = context.briefing();
  const memory = context.lessons();
  const owner = mail.owner();

  const newest = zip(
    threads.map((thread) => ({ thread })),
    newestMessages(threads, context),
  );
  const { effects: unread, rest: cases } = siftOrRetry(newest, ({ thread }, result) => {
    const message = unwrap(result);
    return message && !isMailroomMail(message, owner) ? { thread, message } : [];
  });
  const questions = cases.map(({ thread, message }) => {
    const data = { emails: [{ id: 'm1', message, labels: thread.labels }], owner, now, timeZone, memory };
    const prompt = buildFolderAgentPrompt(data, briefing.about(topicOf([message], owner)), briefing.global);
    return { prompt, schema: decisionSchema(profile, context), answerTokens: ANSWER_TOKENS };
  });
  const decided = zip(zip(cases, questions), model.ask(questions)).flatMap(([[{ thread, message }, asked], answer]) => {
    if (!answer.ok) return retry(thread, answer.error);
    const body = withSourcedLinks(answer.value.body ?? '', [promptText(asked.prompt)]);
    const reason = unlinked(answer.value.reason, [message]);
    return carryOut(profile, thread, message, { ...answer.value, body, reason }, context);
  });
  return [...unread, ...decided];
}

export function handleThreads(profile: AgentProfile, woken: Thread[], context: AgentContext): Effect[] {
  const labelled = woken.filter((thread) => isToHandle(profile, thread));
  const decided = decideAbout(profile, labelled, context);
  const redrafted = decided.flatMap((effect) => (effect.kind === 'draft' ? [effect.threadId] : []));
  const others = woken.filter(({ id }) => !redrafted.includes(id));
  return [...withdrawSpentDrafts(profile, others, context), ...decided];
}

/** The agent that an `agents/<id>/agent.md` defines, on the same contract as the built-in ones. */
export function folderAgent(profile: AgentProfile): Agent {
  const { id, label, when, schedule } = profile;
  const own: AgentLabel[] = label ? [{ name: label, when, color: '#4a86e8' }] : [];
  return defineAgent({
    id,
    name: profile.name ?? id,
    settings: agentSettings(`AGENT_${id.toUpperCase().replace(/[^\p{L}\p{N}]+/gu, '_')}`),
    labels: [...own, ...profile.labels.map((name) => ({ name }))],
    watches: label ? [label] : [],
    followsThreads: true,
    may: profile.may,
    model: profile.model,
    unitsFor: (thread) => unitsToHandle(profile, thread),
    onLabel: (threads, context) => handleThreads(profile, threads, context),
    postLabel: (context) => handleThreads(profile, context.unfinished(), context),
    schedule: schedule && { at: () => schedule, run: (context, occasion) => beat(profile, context, occasion) },
  });
}
