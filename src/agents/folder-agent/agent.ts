import {
  type Agent,
  type AgentContext,
  type AgentLabel,
  type AgentProfile,
  actsForOwner,
  agentSettings,
  arrivals,
  type Batch,
  batchOf,
  DONE,
  defineAgent,
  documentsOf,
  type Effect,
  holdsDraftBy,
  inOrderOfArrival,
  isMailroomMail,
  isOwnersLabelling,
  labelledBy,
  last,
  type Message,
  type OpenThread,
  readLists,
  replyDrafts,
  row,
  type Section,
  skip,
  speakerOf,
  success,
  type Thread,
  topicOf,
  unique,
  unreadNotice,
  unwrap,
} from '../../sdk';
import { CATEGORIES_TO_ADD, decisionSchema, effectsOf, fieldsFor, isOwnersWish } from './decision';
import { buildFolderAgentPrompt, cutNotice } from './prompt';
import { nameOf, scheduledReport } from './reports';
import { checkRows, filesKey, findRow, foldersFor, type Row, recordEffects } from './rows';
import { type Source, toSource } from './values';

const ANSWER_TOKENS = { decision: 600, rows: 4000 };
const MOST_MESSAGES = 10;
const OLDER_UNREAD = `Only the thread's ${MOST_MESSAGES} newest mails were read.`;
const NEEDS_A_MODEL = 'Following its instructions takes a model, and Mailroom is set to use none.';

interface Work {
  thread: Thread;
  /** Oldest first, and never empty. */
  messages: Message[];
  /** Whether there were older ones, beyond the most that are read. */
  hasOlder: boolean;
}

// Which mail it reads

/** An agent that records or files must miss no mail of a thread. Any other decides once, on the newest. */
const keepsEveryMail = ({ may }: AgentProfile): boolean => may.includes('record') || may.includes('file');

function isToHandle(profile: AgentProfile, thread: Thread): boolean {
  const { label = '' } = profile;
  const hasNewMail = thread.labels.includes(label) && arrivals(thread, 'INBOX').length > 0;
  return labelledBy(thread, label) !== undefined || (hasNewMail && keepsEveryMail(profile));
}

/** New mail in a thread that had the label already is read alone, so that a row that the owner deleted stays gone. */
function idsToRead(profile: AgentProfile, thread: Thread, ids: string[]): string[] {
  if (!keepsEveryMail(profile)) return ids.slice(-1);
  const arrived = isOwnersWish(profile, thread) ? [] : arrivals(thread, 'INBOX');
  return arrived.length > 0 ? ids.filter((id) => arrived.includes(id)) : ids;
}

/** Leaves out threads with no real mail, and Mailroom's own reports. */
function withMessages(profile: AgentProfile, threads: Thread[], { mail }: AgentContext): Batch<Work> {
  return batchOf(threads)
    .stepWith(
      (all) => mail.outlines(all.map(({ id }) => id)),
      (thread, outline) => {
        const ids = inOrderOfArrival(outline, thread).map(({ id }) => id);
        return { thread, ids: idsToRead(profile, thread, ids) };
      },
    )
    .stepWith(
      (all) =>
        readLists(
          all.map(({ ids }) => ids.slice(-MOST_MESSAGES)),
          mail,
        ),
      ({ thread, ids }, read) => {
        const messages = read.map(unwrap).filter((message) => !isMailroomMail(message, mail.owner()));
        return messages.length > 0 ? { thread, messages, hasOlder: ids.length > MOST_MESSAGES } : [];
      },
    );
}

function withAttachments(batch: Batch<Work>, { mail }: AgentContext): Batch<Work> {
  return batch.stepWith(
    (all) => {
      const read = mail.withAttachments(all.flatMap(({ messages }) => messages));
      return all.map(({ messages }) => success(read.splice(0, messages.length)));
    },
    (work, messages) => ({ ...work, messages }),
  );
}

/** The owner's own replies are no invoices, but what they sent or forwarded alone may be. */
function sourcesIn({ messages, hasOlder }: Work, { mail, timeZone }: AgentContext, cutIn?: typeof cutNotice): Source[] {
  const received = messages.filter((message) => speakerOf(message, mail.owner()) !== 'owner');
  return (received.length > 0 ? received : messages).map((message) => ({
    ...toSource(message, timeZone),
    unread: [cutIn?.(message), hasOlder && OLDER_UNREAD].filter(Boolean).join(' '),
  }));
}

const withUnread = (reason: string, sources: Source[]): string =>
  [reason, ...unique(sources.flatMap(({ unread }) => unread || [])).slice(0, 2)].join(' ');

// What it does

/** Filing takes no decision: every attachment of a labelled thread is saved. */
function recordAndFile(profile: AgentProfile, sources: Source[], rows: Row[], reason: string): Effect[] {
  const { may, columns = [], path = [[nameOf(profile)], [{ mail: 'year' }]] } = profile;
  const toFile = may.includes('file') ? sources.filter(({ message }) => documentsOf(message).length > 0) : [];
  const keys = toFile.map(filesKey);
  return [
    ...(may.includes('record') ? recordEffects(rows, columns, reason) : []),
    ...toFile.flatMap((source, at): Effect | [] => {
      const key = filesKey(source);
      if (keys.indexOf(key) < at) return [];
      const original = source.message;
      const folders = foldersFor(path, source, rows, columns);
      return { kind: 'file', threadId: original.threadId, original, folders, key, reason };
    }),
  ];
}

/** A mail gets a row if rules find something in it. Failing all, the first mail of a newly labelled thread does. */
function byRules(profile: AgentProfile, work: Work, context: AgentContext): Effect[] {
  const { thread } = work;
  const { columns = [], label = '' } = profile;
  const sources = sourcesIn(work, context);
  const found = sources.map((source) => findRow(columns, source));
  const telling = found.filter(({ isTelling }) => isTelling);
  const isNewThread = arrivals(thread, 'INBOX').length === 0 || sources[0]?.message.id === thread.id;
  const rows = (telling.length === 0 && isNewThread ? found.slice(0, 1) : telling).map(({ row }) => row);
  return recordAndFile(profile, sources, rows, withUnread(`It has the label ${context.labelName(label)}.`, sources));
}

function withoutModel(profile: AgentProfile, threads: Thread[], context: AgentContext): Effect[] {
  if (!keepsEveryMail(profile)) return threads.flatMap((thread) => skip(thread, NEEDS_A_MODEL));
  const batch = withMessages(profile, threads, context);
  return (profile.columns ? withAttachments(batch, context) : batch).step((work) => {
    const effects = byRules(profile, work, context);
    const unread = unreadNotice(last(work.messages) as Message);
    return effects.length > 0
      ? effects
      : skip(work.thread, unread ?? `Rules found nothing to record or file.${work.hasOlder ? ` ${OLDER_UNREAD}` : ''}`);
  }).effects;
}

/** One call for each thread, so that nothing of one correspondent's mail can reach another's row or notice. */
function decideAbout(profile: AgentProfile, threads: Thread[], context: AgentContext): Effect[] {
  const { mail, now, timeZone } = context;
  if (threads.length === 0 || context.may.length === 0) return [];
  const fields = fieldsFor(profile, context);
  const model = fields.length > 0 || !keepsEveryMail(profile) ? context.model() : undefined;
  if (!model) return withoutModel(profile, threads, context);
  if (fields.length === 0) return [];
  // A notice may go to a channel that others read.
  const briefing = fields.includes('notice') ? context.briefing() : context.briefing().withPrivate();
  const { columns = [] } = profile;
  const shared = { fields, columns, owner: mail.owner(), now, timeZone, memory: context.lessons() };
  const schema = decisionSchema(profile, fields);
  const answerTokens = fields.includes('rows') ? ANSWER_TOKENS.rows : ANSWER_TOKENS.decision;

  return withAttachments(withMessages(profile, threads, context), context)
    .step((work) => {
      const emails = work.messages.map((message, at) => ({ id: `m${at + 1}`, message, labels: work.thread.labels }));
      const own = briefing.about(topicOf(work.messages, shared.owner));
      return { ...work, prompt: buildFolderAgentPrompt({ ...shared, emails }, own, briefing.global) };
    })
    .stepWith(
      (all) => model.ask(all.map(({ prompt }) => ({ prompt, schema, answerTokens }))),
      (work, decision) => {
        const { thread, messages } = work;
        const { effects, reason } = effectsOf(profile, thread, last(messages) as Message, decision, context);
        const sources = keepsEveryMail(profile)
          ? sourcesIn(work, context, fields.includes('rows') ? cutNotice : undefined)
          : [];
        const fullReason = withUnread(reason, sources);
        const rows = checkRows(decision.rows ?? [], columns, sources);
        const all = [...recordAndFile(profile, sources, rows, fullReason), ...effects];
        return all.length > 0 ? all : skip(thread, fullReason);
      },
    ).effects;
}

/** Its matter closes when the owner presses Done, or takes its label off. */
function completeTasks({ label = '' }: AgentProfile, threads: Thread[], { may }: AgentContext): Effect[] {
  const isClosed = ({ changes, labels }: Thread): boolean =>
    labels.includes(label)
      ? changes.some((change) => change.kind === 'matter' && change.label === DONE)
      : changes.some((change) => isOwnersLabelling(change) && change.label === label);
  const closed = may.includes('task') ? threads.filter(isClosed) : [];
  return closed.map(({ id }) => ({ kind: 'task', threadId: id, done: true, reason: 'The matter is closed.' }));
}

// Its part of a thread's card

/** The card shows a label and a draft by themselves. */
const SHOWN_ELSEWHERE = ['label', 'draft', 'discard'];

/** What the agent did with this thread, for as long as the journal has it. */
function workSection({ actions }: OpenThread, { id, name = id }: AgentProfile): Section {
  const lines = actions
    .filter(({ agent, kind }) => agent === id && !SHOWN_ELSEWHERE.includes(kind))
    .map(({ kind, summary, reason }) =>
      kind === 'skip' ? reason : summary.charAt(0).toUpperCase() + summary.slice(1),
    );
  return { place: 'label', widgets: [row(unique(lines), { above: name })] };
}

/** The agent that an `agents/<id>/agent.md` defines, on the same contract as the built-in ones. */
export function folderAgent(profile: AgentProfile): Agent {
  const { id, label, when, schedule, may } = profile;
  const own: AgentLabel[] = label ? [{ name: label, when, color: '#4a86e8' }] : [];
  const drafts = replyDrafts({ agent: id, label });

  function handle(threads: Thread[], context: AgentContext): Effect[] {
    const decided = decideAbout(
      profile,
      threads.filter((thread) => isToHandle(profile, thread)),
      context,
    );
    const failed = decided.flatMap((effect) => (effect.kind === 'retry' ? [effect.threadId] : []));
    const others = threads.filter((thread) => !failed.includes(thread.id));
    const drafted = drafts.handle(
      others.filter((thread) => may.includes('draft') || holdsDraftBy(id, thread)),
      context,
    );
    const isExplained = (effect: Effect): boolean =>
      effect.kind === 'skip' && drafted.some((each) => 'threadId' in each && each.threadId === effect.threadId);
    return [
      ...drafted,
      ...decided.filter((effect) => !isExplained(effect)),
      ...completeTasks(profile, others, context),
    ];
  }

  return defineAgent({
    id,
    name: nameOf(profile),
    settings: agentSettings(`AGENT_${id.toUpperCase().replace(/[^\p{L}\p{N}]+/gu, '_')}`),
    labels: [...own, ...profile.labels.map((name) => ({ name }))],
    uses: CATEGORIES_TO_ADD,
    watches: label ? [label, ...(may.includes('task') ? [DONE] : [])] : [],
    followsThreads: true,
    may,
    model: profile.model,
    onLabel: handle,
    postLabel: (context) => handle(context.unfinished(), context),
    // A mail that the model will not answer about is still filed, and recorded by rules.
    onGiveUp: (thread, _, context) =>
      isToHandle(profile, thread) ? withoutModel(profile, [thread], context).filter(actsForOwner) : [],
    schedule: schedule && {
      at: () => schedule,
      run: (context, occasion) => scheduledReport(profile, context, occasion),
    },
    cards: {
      thread: (thread, context) => [
        workSection(thread, profile),
        ...(may.includes('draft') ? drafts.sections(thread, context) : []),
      ],
    },
    ...(may.includes('draft') && { actions: drafts.actions }),
  });
}
