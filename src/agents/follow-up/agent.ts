import {
  type AgentContext,
  asArrivals,
  attempt,
  batchOf,
  byThread,
  type CardContext,
  DAY,
  defineAgent,
  type Effect,
  formatDate,
  last,
  lazy,
  type Message,
  type MessageRef,
  type OpenThread,
  type Presets,
  type QueueItem,
  type Result,
  readConversations,
  skip,
  soleMessageOf,
  type Thread,
  type ThreadState,
  unwrap,
} from '../../sdk';
import { decide, endWait, isWaiting, needsModel, needsReading, type SentMail, type Update, updateOf } from './decide';
import { keepPromise, withPromises } from './promises';
import {
  AWAITING,
  dropOldestWaits,
  dropWait,
  FOLLOW_UP,
  followUpSettings,
  isOverdue,
  keepWait,
  nudgeDueAt,
  queueOverdue,
  waitIn,
} from './waits';
import { type Nudge, type Strategy, strategyFor, type Verdict } from './writer';

const presets: Presets = {
  founder: `- Worth chasing: an open deal, an unpaid invoice, a signature, an offer to a candidate, an investor who promised an answer.
- Not worth chasing: updates, thanks, introductions made for others, and anyone who said no.
- A nudge is two or three sentences: the one thing that is needed, and an easy way to answer. No guilt and no invented urgency.`,
  support: `- Worth chasing: a customer who was asked for details or to try a fix, and a colleague or supplier whose answer a customer is waiting for.
- Not worth chasing: a complete answer that merely ended with an offer of more help.
- A nudge asks whether the problem is still there and repeats exactly what is needed. It does not threaten to close the case.`,
  recruiter: `- Worth chasing: an open offer, interview times, overdue feedback from a hiring manager, and references.
- Cold outreach deserves one nudge at most. Never chase someone who declined or was turned down.
- A nudge names the role and the one thing that is needed, and makes it easy to say no. It invents no deadline or rival candidate.`,
};

// Finding sent mail that the history did not show

const MOST_FOUND = 200;
const MOST_MISSED = 5000;
/** Gmail searches by whole seconds. */
const SECOND = 1000;

/** Mail from before this time is overdue already. It errs early, by up to a day. */
function windowStart(context: AgentContext): number {
  let start = context.now - DAY;
  while (!isOverdue(start, context.now, context)) start -= DAY;
  return start;
}

/**
 * Leaves out threads with mail since the install, which came through the history. If an older thread has one of our
 * labels, Mailroom ran here before and lost its ledger. Then none is taken, as the owner may have ended those waits.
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

/** Mail that the owner sent after `since`, or else shortly before the install, in threads that are not yet waiting. */
function findSent(context: AgentContext, since?: number): QueueItem[] {
  const sent =
    since === undefined
      ? sentBeforeInstall(context)
      : context.mail.search([{ label: 'SENT', withoutLabels: [AWAITING], after: since }], MOST_MISSED).flatMap(unwrap);
  const queued = context.memory.queued();
  return [...byThread(sent)]
    .filter(([threadId]) => !queued.has(threadId))
    .map(([threadId, messages]) => ({ threadId, changes: asArrivals('SENT', messages) }));
}

// Following a thread

/** While the model or the knowledge is unavailable, only a thread whose wait may end is read. The others wait. */
function beforeReading(thread: Thread, strategy: () => Strategy, context: AgentContext): Update | Effect[] {
  const update = updateOf(thread, context);
  if (update.ownersChoice === 'unlabelled') return endWait(thread, 'You took the label off.', update.sent);
  if (needsModel(update, context)) strategy();
  return needsReading(update) ? update : [];
}

function read(all: Update[], { mail }: AgentContext): Result<Message[]>[] {
  const wanted = all.map((update) => ({
    threadId: update.thread.id,
    messageIds: isWaiting(update) ? undefined : soleMessageOf(update.thread),
  }));
  return readConversations(wanted, mail);
}

function startWait(
  { thread: { id: threadId }, message, isForPromiseOnly }: SentMail,
  { awaitsAnswer }: Verdict,
): Effect[] {
  if (!awaitsAnswer || isForPromiseOnly) return [];
  return [
    { kind: 'label', threadId, add: [AWAITING], remove: [], reason: 'Your mail asks for something.' },
    keepWait(threadId, { about: message.id, since: message.date }),
  ];
}

function draftNudge({ thread, message }: SentMail, { body, note }: Nudge): Effect[] {
  const done = dropWait(thread.id);
  if (body.trim() === '') return [done, ...skip(thread, note || 'The model saw no reason for a nudge.')];
  const reason = 'Your mail has had no answer.';
  return [
    { kind: 'draft', threadId: thread.id, original: message, body: body.trim(), reason, afterwards: [done] },
    // If Gmail turns the draft down once more, the engine gives the thread up without calling `onGiveUp`.
    ...(thread.isLastTry ? [done] : []),
  ];
}

function followThreads(threads: Thread[], context: AgentContext): Effect[] {
  const chosen = lazy(() => attempt(() => strategyFor(context)));
  const strategy = (): Strategy => unwrap(chosen());
  const decided = batchOf(threads)
    .step((thread) => beforeReading(thread, strategy, context))
    .stepWith(
      (updates) => read(updates, context),
      (update, conversation) => withPromises(decide(update, conversation, context), update, conversation, context),
    );
  const toJudge = batchOf(decided.items.flatMap((decision) => decision.toJudge ?? []));
  const toNudge = batchOf(decided.items.flatMap((decision) => decision.toNudge ?? []));
  return [
    ...decided.effects,
    ...decided.items.flatMap(({ effects }) => effects),
    ...toJudge.stepWith(
      (mails) => strategy().judge(mails),
      (sent, verdict) => [...startWait(sent, verdict), ...keepPromise(verdict.promised, sent.message, context)],
    ).effects,
    ...toNudge.stepWith((mails) => strategy().writeNudges(mails), draftNudge).effects,
  ];
}

// What the owner sees

function nudgeStatus(thread: OpenThread, context: CardContext): string {
  if (thread.draft?.agent === FOLLOW_UP) return 'A nudge has been drafted.';
  const wait = waitIn(thread, context);
  if (!wait || context.mode === 'off') return '';
  return `If none comes, a nudge is due on ${formatDate(nudgeDueAt(wait.since, context), context.timeZone)}.`;
}

function waitingState(thread: OpenThread, context: CardContext): ThreadState | undefined {
  if (!thread.labels.includes(AWAITING)) return undefined;
  const newest = last(thread.messages);
  const isIncoming = newest && (newest.labels.includes('INBOX') || !newest.labels.includes('SENT'));
  const why =
    isIncoming && newest.date > context.syncedAt
      ? 'A message has come. The next run sees whether it is the answer.'
      : `You are waiting for an answer to your mail. ${nudgeStatus(thread, context)}`;
  return { label: AWAITING, why: why.trim() };
}

export const followUp = defineAgent({
  id: FOLLOW_UP,
  name: 'Follow-ups',
  settings: followUpSettings,
  labels: [{ name: AWAITING, color: '#4a86e8', pending: true }],
  watches: ['SENT', AWAITING],
  followsThreads: true,
  may: ['label', 'draft'],
  onLabel: (threads, context) => [...dropOldestWaits(context), ...followThreads(threads, context)],
  postLabel: (context) => [
    ...dropOldestWaits(context),
    ...(context.unfinished().length > 0 ? followThreads(context.unfinished(), context) : queueOverdue(context)),
  ],
  // A wait that was left behind would fall due again in every run.
  onGiveUp: (thread) => [dropWait(thread.id)],
  findWork: findSent,
  cards: { state: waitingState },
  presets,
});
