import {
  type AgentContext,
  arrivals,
  asArrivals,
  attempt,
  byThread,
  DAY,
  defineAgent,
  type Effect,
  failure,
  hasCode,
  isAboutOneItem,
  lazy,
  type MailroomError,
  type Message,
  type MessageRef,
  type QueueItem,
  type Result,
  readConversations,
  retry,
  sift,
  skip,
  soleMessageOf,
  type Thread,
  unwrap,
  zip,
} from '../../sdk';
import { decide, endWait, isWaiting, type Matter, type News, needsModel, needsReading, newsOf } from './decide';
import {
  AWAITING,
  dropOldestWaits,
  dropWait,
  FOLLOW_UP,
  followUpSettings,
  isOverdue,
  keepWait,
  wakeOverdue,
} from './waits';
import { type Methods, methodsFor, type Nudge } from './writer';

const MOST_FOUND = 200;
const MOST_MISSED = 5000;
/** Gmail searches by whole seconds. */
const SECOND = 1000;

/** A time up to a day before the oldest mail that is not yet due. */
function windowStart(context: AgentContext): number {
  let start = context.now - DAY;
  while (!isOverdue(start, context.now, context)) start -= DAY;
  return start;
}

/**
 * Threads with mail since the start have come through the history. Our labels on any other mean that Mailroom was here
 * before and lost its ledger; a thread without `awaiting_reply` may then be one that the owner cleared.
 */
function neverSeen(sent: MessageRef[], startedAt: number, { mail, labels }: AgentContext): MessageRef[] {
  if (sent.length === 0) return [];
  const searches = [{ after: startedAt + SECOND }, ...labels.map(({ name }) => ({ label: name }))];
  const [since = [], ...labelled] = mail.search(searches, MOST_FOUND).map(unwrap);
  const isOld = ({ threadId }: MessageRef): boolean => !since.some((message) => message.threadId === threadId);
  return labelled.flat().some(isOld) ? [] : sent.filter(isOld);
}

function sentBeforeInstall(context: AgentContext): MessageRef[] {
  const search = { label: 'SENT', withoutLabels: [AWAITING], after: windowStart(context) };
  return neverSeen(context.mail.search([search], MOST_FOUND).flatMap(unwrap), context.memory.installedAt(), context);
}

/** What the owner sent since then, or just before the install, and is not yet known to be waiting for. */
export function findSent(context: AgentContext, since?: number): QueueItem[] {
  const sent =
    since === undefined
      ? sentBeforeInstall(context)
      : context.mail.search([{ label: 'SENT', withoutLabels: [AWAITING], after: since }], MOST_MISSED).flatMap(unwrap);
  const queued = context.memory.queued();
  return [...byThread(sent)]
    .filter(([threadId]) => !queued.has(threadId))
    .map(([threadId, messages]) => ({ threadId, changes: asArrivals('SENT', messages) }));
}

const UNITS = { sent: 130, due: 200, other: 150 };

export function unitsToFollow(thread: Thread): number {
  if (thread.changes.some(({ kind }) => kind === 'due')) return UNITS.due;
  if (thread.labels.includes(AWAITING)) return UNITS.other;
  return arrivals(thread, 'SENT').length > 0 ? UNITS.sent : 0;
}

/** A wait that outlived its thread, or its last try, would fall due again in every run. */
function failed(thread: Thread, error: MailroomError): Effect[] {
  const isFinal = error.code === 'not-found' || (thread.isLastTry && isAboutOneItem(error));
  return [...(isFinal ? [dropWait(thread.id)] : []), ...retry(thread, error)];
}

/** While the model or the knowledge is unavailable, only what may end a wait goes on to be read. */
function beforeReading(news: News, methods: () => Result<Methods>, context: AgentContext): News | Effect[] {
  const { thread, ownersWord, sent } = news;
  if (ownersWord === 'unlabelled') return endWait(thread, 'You took the label off.', sent);
  const needed = needsModel(news, context) ? methods() : undefined;
  if (needed?.ok === false) return retry(thread, needed.error);
  return needsReading(news) ? news : [];
}

function read(all: News[], { mail }: AgentContext): Result<Message[]>[] {
  const wanted = all.map((news) => ({
    threadId: news.thread.id,
    messageIds: isWaiting(news) ? undefined : soleMessageOf(news.thread),
  }));
  return readConversations(wanted, mail);
}

function startWait({ thread: { id: threadId }, message }: Matter, awaitsAnswer: boolean): Effect[] {
  if (!awaitsAnswer) return [];
  return [
    { kind: 'label', threadId, add: [AWAITING], remove: [], reason: 'Your mail asks for something.' },
    keepWait(threadId, { about: message.id, since: message.date }),
  ];
}

function draftNudge({ thread, message }: Matter, { body, note }: Nudge): Effect[] {
  const done = dropWait(thread.id);
  if (body.trim() === '') return [done, ...skip(thread, note || 'The model saw no reason for a nudge.')];
  const reason = 'Your mail has had no answer.';
  return [
    { kind: 'draft', threadId: thread.id, original: message, body: body.trim(), reason, afterwards: [done] },
    // If Gmail turns the draft down once more, the core gives the thread up, and so must we.
    ...(thread.isLastTry ? [done] : []),
  ];
}

export function followThreads(threads: Thread[], context: AgentContext): Effect[] {
  const methods = lazy(() => attempt(() => methodsFor(context)));
  const { effects, rest: toRead } = sift(threads, (thread) => beforeReading(newsOf(thread, context), methods, context));

  const decisions = zip(toRead, read(toRead, context)).map(([news, conversation]) => {
    const decision = attempt(() => decide(news, unwrap(conversation), context));
    return decision.ok ? decision.value : { effects: failed(news.thread, decision.error) };
  });

  const settle = <T>(
    matters: Matter[],
    ask: (usable: Methods, matters: Matter[]) => Result<T>[],
    act: (matter: Matter, answer: T) => Effect[],
  ): Effect[] => {
    if (matters.length === 0) return [];
    const usable = methods();
    const answers: Result<T>[] = usable.ok ? ask(usable.value, matters) : matters.map(() => failure(usable.error));
    return zip(matters, answers).flatMap(([matter, answer]) =>
      answer.ok ? act(matter, answer.value) : failed(matter.thread, answer.error),
    );
  };
  const toJudge = decisions.flatMap((decision) => decision.toJudge ?? []);
  const toNudge = decisions.flatMap((decision) => decision.toNudge ?? []);
  return [
    ...effects,
    ...decisions.flatMap((decision) => decision.effects),
    ...settle(toJudge, (usable, matters) => usable.awaitAnswers(matters), startWait),
    ...settle(toNudge, (usable, matters) => usable.writeNudges(matters), draftNudge),
  ];
}

/**
 * A retry in an outage stops the agent for this run, before `postLabel` has seen the answers that came in. So sent
 * mail that must wait is queued behind them, and reports the outage from there.
 */
function followNews(threads: Thread[], context: AgentContext): Effect[] {
  return followThreads(threads, context).map((effect) => {
    if (effect.kind !== 'retry' || isAboutOneItem(effect.error) || hasCode(effect.error, 'deadline', 'not-found'))
      return effect;
    const changes = threads.find(({ id }) => id === effect.threadId)?.changes ?? [];
    return { kind: 'wake', threadId: effect.threadId, changes };
  });
}

export const followUp = defineAgent({
  id: FOLLOW_UP,
  name: 'Follow-ups',
  settings: followUpSettings,
  labels: [{ name: AWAITING, color: '#4a86e8', pending: true }],
  watches: ['SENT', AWAITING],
  followsThreads: true,
  may: ['label', 'draft'],
  unitsFor: unitsToFollow,
  onLabel: (threads, context) => [...dropOldestWaits(context), ...followNews(threads, context)],
  postLabel: (context) => [
    ...dropOldestWaits(context),
    ...(context.unfinished().length > 0 ? followThreads(context.unfinished(), context) : wakeOverdue(context)),
  ],
  findWork: findSent,
});
