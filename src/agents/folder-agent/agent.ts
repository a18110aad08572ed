import * as v from 'valibot';
import {
  type Agent,
  type AgentContext,
  type AgentLabel,
  type AgentProfile,
  agentSettings,
  arrivals,
  type Batch,
  batchOf,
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
  skip,
  speakerOf,
  type Thread,
  topicOf,
  unlinked,
  withdrawDraftBy,
  without,
  withSourcedLinks,
} from '../../sdk';
import { buildFolderAgentPrompt } from './prompt';
import { reportMail, scheduledReport } from './reports';

// What the model may decide, and the effects of its decision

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

function effectsOf(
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

// Withdrawing drafts

/** The owner must have written to the person that the draft is for. A side note to a colleague is no answer. */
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

function whyObsolete(thread: Thread, outline: MessageStub[], label: string, mail: MailReader): string | undefined {
  if (draftHolder(outline, thread.draft) === 'nobody') return 'It was sent or discarded.';
  if (thread.draft?.refined) return undefined;
  if (hasAnswered(thread, mail)) return 'You have answered.';
  const wasTakenOff = thread.changes.some((change) => isOwnersLabelling(change) && change.label === label);
  return wasTakenOff && !thread.labels.includes(label) ? 'You took the label off.' : undefined;
}

/** Withdraws the agent's untouched drafts that have lost their purpose. This needs no model. */
function withdrawObsoleteDrafts({ id, label = '' }: AgentProfile, threads: Thread[], { mail }: AgentContext): Effect[] {
  return batchOf(threads.filter((thread) => holdsDraftBy(id, thread))).stepWith(
    (holding) => mail.outlines(holding.map((thread) => thread.id)),
    (thread, outline) => {
      const reason = whyObsolete(thread, outline, label, mail);
      return reason ? withdrawDraftBy(id, thread, reason) : [];
    },
  ).effects;
}

// Handling a labelled thread

const ANSWER_TOKENS = 900;
const NEEDS_A_MODEL = 'Following its instructions takes a model, and Mailroom is set to use none.';

const isToHandle = ({ label = '' }: AgentProfile, thread: Thread): boolean => labelledBy(thread, label) !== undefined;

/** Leaves out threads with no real mail, and Mailroom's own reports. */
function withNewestMessage(threads: Thread[], { mail }: AgentContext): Batch<{ thread: Thread; message: Message }> {
  return batchOf(threads)
    .stepWith(
      (all) => mail.outlines(all.map(({ id }) => id)),
      (thread, outline) => {
        const newest = last(inOrderOfArrival(outline, thread));
        return newest ? { thread, messageId: newest.id } : [];
      },
    )
    .stepWith(
      (all) => mail.messages(all.map(({ messageId }) => messageId)),
      ({ thread }, message) => (isMailroomMail(message, mail.owner()) ? [] : { thread, message }),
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
  const schema = decisionSchema(profile, context);

  return withNewestMessage(threads, context)
    .step(({ thread, message }) => {
      const data = { emails: [{ id: 'm1', message, labels: thread.labels }], owner, now, timeZone, memory };
      const prompt = buildFolderAgentPrompt(data, briefing.about(topicOf([message], owner)), briefing.global);
      return { thread, message, prompt };
    })
    .stepWith(
      (all) => model.ask(all.map(({ prompt }) => ({ prompt, schema, answerTokens: ANSWER_TOKENS }))),
      ({ thread, message, prompt }, decision) => {
        const body = withSourcedLinks(decision.body ?? '', [promptText(prompt)]);
        const reason = unlinked(decision.reason, [message]);
        return effectsOf(profile, thread, message, { ...decision, body, reason }, context);
      },
    ).effects;
}

function handleThreads(profile: AgentProfile, threads: Thread[], context: AgentContext): Effect[] {
  const labelled = threads.filter((thread) => isToHandle(profile, thread));
  const decided = decideAbout(profile, labelled, context);
  const redrafted = decided.flatMap((effect) => (effect.kind === 'draft' ? [effect.threadId] : []));
  const others = threads.filter(({ id }) => !redrafted.includes(id));
  return [...withdrawObsoleteDrafts(profile, others, context), ...decided];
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
    uses: CATEGORIES_TO_ADD,
    watches: label ? [label] : [],
    followsThreads: true,
    may: profile.may,
    model: profile.model,
    onLabel: (threads, context) => handleThreads(profile, threads, context),
    postLabel: (context) => handleThreads(profile, context.unfinished(), context),
    schedule: schedule && {
      at: () => schedule,
      run: (context, occasion) => scheduledReport(profile, context, occasion),
    },
  });
}
