// Sorts a batch of threads: reads what is new in each, has it judged, and turns the verdict into effects.

import {
  type AgentContext,
  arrivals,
  asArrivals,
  asksOwner,
  attempt,
  batchOf,
  categoriesIn,
  DONE,
  type Effect,
  existing,
  haveSameAuthor,
  inOrderOfArrival,
  isAboutOneItem,
  isAnswered,
  isForged,
  isMailroomMail,
  isOwnersLabelling,
  isWrittenByOwner,
  last,
  lazy,
  type MailroomError,
  type Matter,
  type MatterUpdate,
  type Message,
  type Result,
  readWithInlineAnswers,
  setMatter,
  soleMessageOf,
  speakerOf,
  type Thread,
  unansweredMessages,
  unique,
  unreadNotice,
  unwrap,
  without,
  zip,
} from '../../sdk';
import { noteSorted, type ReplyTime, rememberReplyTimes, replyTimesIn } from './helping';
import { dueAfter, movedDay } from './importance';
import { judge, type MailToJudge } from './judge';
import type { Verdict } from './labels';
import {
  isBuiltIn,
  isOwed,
  labelsFor,
  labelsReplacedBy,
  ownersCategories,
  REPLY_NEEDED,
  type SortingNote,
  SUMMARIZE,
  saveNote,
  sortingLabels,
  TODO,
} from './labels';
import { learnFrom } from './learning';
import { endsRequest, owedIn, owedLabelOf, owesMore } from './owed';
import { rememberCorrespondents } from './senders';
import { categorizerSettings } from './settings';

interface Job {
  thread: Thread;
  /** The incoming messages that neither we nor the owner have decided about. */
  unsorted: string[];
}

/** Where in the thread's changes the owner last added or removed a category; -1 if they did not. */
function lastOwnerChangeIndex({ changes }: Thread, { labels }: AgentContext): number {
  const categories = categoriesIn(labels);
  return changes.map((change) => isOwnersLabelling(change) && categories.includes(change.label)).lastIndexOf(true);
}

const noteOn = ({ id }: Thread, { memory }: AgentContext): SortingNote => memory.note<SortingNote>(id) ?? { on: '' };

/** Empty for a thread of which the ledger knows nothing. */
const matterOf = ({ id }: Thread, context: AgentContext): Partial<Matter> => context.matter(id) ?? {};

function toJob(thread: Thread, context: AgentContext): Job {
  const since = arrivals({ changes: thread.changes.slice(lastOwnerChangeIndex(thread, context) + 1) }, 'INBOX');
  return { thread, unsorted: since.slice(since.indexOf(noteOn(thread, context).on) + 1) };
}

/** From this many new messages on, the whole thread is cheaper to read than they are. */
export const MESSAGES_READ = 3;

/** What is new in a thread. */
interface NewMail extends Omit<MailToJudge, 'message'> {
  /** Undefined when no incoming message is left to sort. */
  message?: Message;
  /** The owner archived it before it was sorted. It is sorted if it comes back. */
  archived: boolean;
  replyTimes: ReplyTime[];
}

function newIdsOf({ thread, unsorted }: Job): string[] {
  return unique([...unsorted, ...arrivals(thread, 'SENT').slice(-1)]);
}

function inOrder(messages: Message[], thread: Thread): Message[] {
  return inOrderOfArrival(
    [...messages].sort((a, b) => a.date - b.date),
    thread,
  );
}

/** `all` is what was read: the new messages, and perhaps the rest of the thread. */
function toNewMail(job: Job, all: Message[], { mail }: AgentContext): NewMail {
  const { thread, unsorted } = job;
  const owner = mail.owner();
  const read = all.filter(({ id }) => newIdsOf(job).includes(id));
  const [messages, conversation] = [inOrder(read, thread), inOrder(all, thread)];
  const incoming = messages.filter((message) => !isWrittenByOwner(message, owner) && !isMailroomMail(message, owner));
  const inInbox = incoming.filter(({ labels }) => labels.includes('INBOX'));
  // An absence notice or a thumbs-up must not hide the question that came just before it.
  const message = last(inInbox.filter((each) => speakerOf(each, owner))) ?? last(inInbox);
  const before = messages.slice(0, message ? messages.indexOf(message) : 0);
  const owedLabel = owedLabelOf(thread);
  const wroteLast = last(messages.flatMap((each) => speakerOf(each, owner) ?? [])) === 'owner';
  return {
    message,
    earlier: unansweredMessages(before, owner).filter((each) => inInbox.includes(each)),
    owed: owedLabel && message && owedIn(owedLabel, conversation, unsorted, owner),
    answered: wroteLast && isAnswered(conversation, owner),
    replyTimes: owedLabel === REPLY_NEEDED ? replyTimesIn(conversation, arrivals(thread, 'SENT'), owner) : [],
    archived: read.every(
      ({ labels }) => !labels.includes('INBOX') || labels.includes('TRASH') || labels.includes('SPAM'),
    ),
  };
}

/** Who is owed what shows only in the whole thread. */
function needsWholeThread({ thread, unsorted }: Job): boolean {
  return unsorted.length >= MESSAGES_READ || (owedLabelOf(thread) !== undefined && !soleMessageOf(thread));
}

/** Reads only the new messages, unless something is owed. */
function readNewMail(jobs: Job[], context: AgentContext): Result<NewMail>[] {
  const { mail } = context;
  const whole = jobs.filter(needsWholeThread);
  const conversations = new Map(zip(whole, mail.conversations(whole.map(({ thread }) => thread.id))));
  const results = readWithInlineAnswers(jobs.filter((job) => !conversations.has(job)).flatMap(newIdsOf), mail);
  return jobs.map((job) => {
    const conversation = conversations.get(job);
    const own = conversation ? [] : results.splice(0, newIdsOf(job).length);
    return attempt(() => toNewMail(job, conversation ? unwrap(conversation) : existing(own), context));
  });
}

/** Keeps the category that the owner chose, and takes the others off. */
function acceptOwnersChoice(thread: Thread, context: AgentContext): Effect[] {
  if (lastOwnerChangeIndex(thread, context) < 0) return [];
  const { id: threadId, changes, labels } = thread;
  const added = changes
    .filter(isOwnersLabelling)
    .filter(({ kind, label }) => kind === 'labelled' && labels.includes(label));
  const categories = added.map(({ label }) => label).filter((label) => categoriesIn(context.labels).includes(label));
  const kind = last(categories.filter(isBuiltIn));
  const chosen = kind !== undefined && isOwed(kind) ? kind : last(categories);
  const takenOff = changes.filter(isOwnersLabelling).map(({ label }) => label);
  const previous = noteOn(thread, context);
  const on = last(arrivals(thread, 'INBOX')) ?? previous.on;
  const isAnswered = previous.as === REPLY_NEEDED && arrivals(thread, 'SENT').length > 0;
  const note = saveNote(threadId, on === previous.on && !isAnswered ? previous : { on });
  if (chosen === undefined) return [note];
  return [
    {
      kind: 'label',
      threadId,
      add: [],
      remove: labelsReplacedBy(chosen, [...labels, ...takenOff], context.labels),
      reason: `You chose ${context.labelName(chosen)}.`,
    },
    setMatter(threadId, { done: null, ...(isBuiltIn(chosen) && { wasOwed: isOwed(chosen) }) }),
    note,
  ];
}

/** The owner answered and then put the label on, so they mean to write more. */
function isFlaggedSinceAnswer({ changes }: Thread): boolean {
  const since = changes.slice(changes.map(({ kind }) => kind).lastIndexOf('arrived') + 1);
  return since.filter(isOwnersLabelling).some(({ kind, label }) => kind === 'labelled' && label === REPLY_NEEDED);
}

/** For a thread whose new mail needs no verdict. Its label stays, except `reply_needed` once the owner has answered. */
function keepLabel({ thread, unsorted }: Job, { answered, archived }: NewMail, context: AgentContext): Effect[] {
  const { id: threadId, labels } = thread;
  const accepted = acceptOwnersChoice(thread, context);
  const previous = noteOn(thread, context);
  const on = archived ? undefined : last(unsorted);

  if (answered && labels.includes(REPLY_NEEDED) && !isFlaggedSinceAnswer(thread)) {
    const { displacedTask: task, taskFacts, corrected = [] } = matterOf(thread, context);
    const restored = { ...taskFacts, ...(corrected.includes('due') && { due: undefined }) };
    return [
      ...accepted,
      {
        kind: 'label',
        threadId,
        add: task ? [TODO] : [],
        remove: [REPLY_NEEDED],
        reason: task ?? 'You have answered.',
      },
      ...(task ? [setMatter(threadId, { ...restored, displacedTask: null, taskFacts: null })] : []),
      // The note names no label, so the next one that the owner gives does not count as a correction.
      saveNote(threadId, { on: on || last(arrivals(thread, 'INBOX')) || previous.on }),
    ];
  }
  if (!on || lastOwnerChangeIndex(thread, context) >= 0) return accepted;
  return [saveNote(threadId, { ...previous, on, of: previous.as && (previous.of ?? previous.on) })];
}

/** While something stays owed, new mail moves its date or raises its importance, unless the owner set them. */
function factsOf(thread: Thread, verdict: Verdict, context: AgentContext): MatterUpdate {
  const { label, due, importance = 'normal', weight = 0, about, isByRule = false } = verdict;
  const known = matterOf(thread, context);
  const before: Partial<Matter> = isOwed(label) && known.owed ? known : {};
  const { corrected = [], importance: was = 'low', weight: weightBefore = 0, displacedTask = null } = before;
  const keepsImportance = corrected.includes('importance') || was === 'high' || importance === 'low';
  // The reading pile is most of the ledger, so it keeps no more than it must.
  const isListed = label !== SUMMARIZE || due || importance === 'high';
  const { id: messageId = null, date: at = null } = (isListed && about) || {};
  return {
    messageId,
    at,
    requestId: null,
    due: (corrected.includes('due') ? before.due : dueAfter(before.due, verdict)) || null,
    importance: keepsImportance ? was : importance,
    weight: Math.max(weight, weightBefore),
    corrected: corrected.length > 0 ? corrected : null,
    wasOwed: isOwed(label),
    displacedTask: label === REPLY_NEEDED ? displacedTask : null,
    isByRule,
    done: null,
  };
}

function applyVerdict({ thread, unsorted }: Job, verdict: Verdict, context: AgentContext): Effect[] {
  const { id: threadId, changes, labels } = thread;
  const { reason, archives } = verdict;
  const isOnlyMessage =
    changes.length === 1 && unsorted[0] === threadId && labels.length === 0 && !thread.newestMessageId;
  const messageIds = isOnlyMessage ? unsorted : soleMessageOf(thread);
  const add = labelsFor(verdict);
  const facts = factsOf(thread, verdict, context);
  const isWhyPrivate =
    facts.importance === 'high' && verdict.isByModel === true && context.briefing().withPrivate().isPrivate;
  // "Any news?" names no topic, but it is still about what the open request was about.
  const isStillOwed = isOwed(verdict.label) && owedLabelOf(thread) !== undefined;
  const staying = isStillOwed ? ownersCategories(context.labels).map(({ label }) => label) : [];
  return [
    {
      kind: 'label',
      threadId,
      add,
      remove: without(sortingLabels(context.labels), [...add, ...staying]),
      reason,
      messageIds,
    },
    ...(archives ? [{ kind: 'archive' as const, threadId, reason, messageIds }] : []),
    saveNote(threadId, { on: last(unsorted) ?? '', as: add[0] }),
    setMatter(threadId, { ...facts, isWhyPrivate }),
  ];
}

function withCaveat(verdict: Verdict, message: Message): Verdict {
  const { reason } = verdict;
  const forgery = isOwed(verdict.label) && isForged(message) ? 'Its sender may be forged.' : undefined;
  const caveats = [forgery, unreadNotice(message) ?? message.unread, message.clipped].filter(
    (caveat) => caveat && !reason.includes(caveat),
  );
  return { ...verdict, reason: caveats.length > 0 ? `${reason.replace(/\.$/, '')}. ${caveats.join(' ')}` : reason };
}

/** Whether all that is new is an absence notice, a reaction or the like, which must not displace what is still owed. */
function isAutoReplyOnOpenThread(message: Message, thread: Thread, { mail }: AgentContext): boolean {
  return owedLabelOf(thread) !== undefined && !speakerOf(message, mail.owner());
}

function isJustDone(thread: Thread, context: AgentContext): boolean {
  const at = thread.changes.findIndex((change) => change.kind === 'matter' && change.label === DONE);
  const isOwedStill = owedLabelOf(thread) !== undefined && lastOwnerChangeIndex(thread, context) < at;
  return isOwedStill && matterOf(thread, context).done === true;
}

function closeThread({ id: threadId }: Thread): Effect[] {
  return [{ kind: 'label', threadId, add: [], remove: [REPLY_NEEDED, TODO], reason: 'You marked it as done.' }];
}

/** Without new mail, a thread is read only to see whether the owner's mail has answered it. */
function needsReading({ thread, unsorted }: Job): boolean {
  return unsorted.length > 0 || (arrivals(thread, 'SENT').length > 0 && thread.labels.includes(REPLY_NEEDED));
}

type ReadJob = Job & NewMail & MailToJudge;

function afterReading(job: Job, newMail: NewMail, context: AgentContext): ReadJob | Effect[] {
  const { message } = newMail;
  // A form's mail counts as sent too, so it is read even when a filter has already labelled it.
  const isDecided = job.unsorted.length === 0;
  if (!message || isDecided || isAutoReplyOnOpenThread(message, job.thread, context))
    return keepLabel(job, newMail, context);
  return { ...job, ...newMail, message };
}

/** What was owed stays, and the new mail may add a topic, a date or weight to it. */
function keepLabelAndAdd(job: ReadJob, verdict: Verdict, context: AgentContext): Effect[] {
  const { id: threadId, labels } = job.thread;
  const add = without(verdict.topics ?? [], labels);
  const { due, importance, weight } = factsOf(job.thread, { ...verdict, label: TODO }, context);
  const { why: reason = verdict.reason } = matterOf(job.thread, context);
  return [
    ...keepLabel(job, job, context),
    ...(add.length > 0 ? [{ kind: 'label' as const, threadId, add, remove: [], reason }] : []),
    setMatter(threadId, { due, importance, weight }),
  ];
}

/** The effects that keep what was owed before, or undefined if the verdict on the new mail takes its place. */
function keepOwed(job: ReadJob, verdict: Verdict, context: AgentContext): Effect[] | undefined {
  const { label, isByModel = false } = verdict;
  const { owed, message, earlier } = job;
  if (!owed || owesMore(label, owed.label)) return undefined;
  const owner = context.mail.owner();
  const later = [...earlier, message];
  const asks = later.some((each) => asksOwner(each, owner));
  const addsToIt = asks || later.some((each) => owed.requests.some((request) => haveSameAuthor(each, request, owner)));
  // Putting `todo` on again would forward a bystander's remark as a new task.
  if (label === owed.label) return label === TODO && !addsToIt ? keepLabelAndAdd(job, verdict, context) : undefined;
  if (owed.requests.every((request) => endsRequest(later, request, { ...owed, owner, isByModel }))) return undefined;
  if (owed.label !== REPLY_NEEDED || !addsToIt) return keepLabelAndAdd(job, verdict, context);
  // The label is put on again so that the draft takes in what was added.
  const reason = 'What was asked earlier is still unanswered.';
  return [
    ...applyVerdict(job, { ...verdict, label: owed.label, reason, archives: false }, context),
    setMatter(job.thread.id, { requestId: asks ? null : last(owed.requests)?.id }),
  ];
}

/** A thread shows one thing owed, and a question comes first. Unless the task was withdrawn, it returns after the reply. */
function displaceTask({ thread, owed, earlier, message }: ReadJob, verdict: Verdict, context: AgentContext): Effect[] {
  if (owed?.label !== TODO || verdict.label !== REPLY_NEEDED) return [];
  const options = { ...owed, owner: context.mail.owner(), isByModel: false };
  if (owed.requests.every((request) => endsRequest([...earlier, message], request, options))) return [];
  const { why = 'An earlier task is still to do.', due, corrected = [] } = matterOf(thread, context);
  return [
    setMatter(thread.id, {
      displacedTask: why,
      due: corrected.includes('due') ? undefined : dueAfter(due, verdict, true),
      taskFacts: { due: movedDay(message, context.timeZone) || due || null, requestId: last(owed.requests)?.id },
    }),
  ];
}

function afterJudging(job: ReadJob, verdict: Verdict, context: AgentContext): Effect[] {
  return (
    keepOwed(job, verdict, context) ?? [
      ...applyVerdict(job, withCaveat(verdict, verdict.about ?? job.message), context),
      ...displaceTask(job, verdict, context),
    ]
  );
}

/** Learns from the owner, reads what is new, and has it judged. A thread leaves at the first step that settles it. */
export function sortThreads(threads: Thread[], context: AgentContext): Effect[] {
  const learning = learnFrom(threads, context);
  const judging = lazy(() => attempt(() => judge(context, learning)));
  const correspondents: string[] = [];
  const replyTimes: ReplyTime[] = [];
  let hasModelAnswered = false;
  const sorting = batchOf(threads)
    .stepWith(
      () => learning.results,
      (thread) => toJob(thread, context),
    )
    .step((job) => {
      // This throws while the model or the knowledge is unavailable, so that new mail waits unread.
      if (job.unsorted.length > 0) unwrap(judging());
      if (job.unsorted.length === 0 && isJustDone(job.thread, context)) return closeThread(job.thread);
      return needsReading(job) ? job : acceptOwnersChoice(job.thread, context);
    })
    .stepWith(
      (jobs) => readNewMail(jobs, context),
      (job, newMail) => {
        replyTimes.push(...newMail.replyTimes);
        return afterReading(job, newMail, context);
      },
    )
    .stepWith(
      (jobs) => unwrap(judging())(jobs),
      (job, verdict) => {
        if (verdict.about?.isFromCorrespondent) correspondents.push(verdict.about.from.email);
        hasModelAnswered ||= verdict.isByModel === true;
        return [...afterJudging(job, verdict, context), ...noteSorted(job.thread.id, job.owed, context)];
      },
    );
  return [
    ...learning.effects,
    ...sorting.effects,
    ...rememberCorrespondents(correspondents, context),
    ...rememberReplyTimes(replyTimes, context),
    ...(hasModelAnswered ? retryFallbacks(context) : []),
  ];
}

/** With a thread's id, the key of a message that got the fallback label because the model gave no usable answer. */
const UNANSWERED = 'unanswered:';
const FALLBACK_REASON = 'Fallback label, after three tries';

const hasFallbackLabel = ({ why = '' }: Partial<Matter>): boolean => why.startsWith(FALLBACK_REASON);

/**
 * A broken model is recognised only after several mails, and the first of them have the fallback label by then. So once
 * the model answers, they are sorted once more, unless anything has happened in their thread.
 */
function retryFallbacks({ memory, mail, matter }: AgentContext): Effect[] {
  const waiting = [...memory.recallAll<string>(UNANSWERED)];
  if (waiting.length === 0) return [];
  const outlines = attempt(() => mail.outlines(waiting.map(([threadId]) => threadId)));
  return zip(waiting, outlines.ok ? outlines.value : []).flatMap(([[threadId, messageId], outline]): Effect[] => {
    if (!outline || (!outline.ok && outline.error.code !== 'not-found')) return [];
    const forget: Effect = { kind: 'remember', key: UNANSWERED + threadId, value: undefined };
    const newest = outline.ok ? last(outline.value) : undefined;
    const known = matter(threadId);
    const isUntouched = newest?.id === messageId && newest.labels.includes('INBOX');
    if (!isUntouched || !known || !hasFallbackLabel(known) || known.done) return [forget];
    return [
      forget,
      { kind: 'note', threadId, value: undefined },
      { kind: 'wake', threadId, changes: asArrivals('INBOX', [newest]) },
    ];
  });
}

/** Mail that cannot be sorted still gets a label, so that the owner sees it. */
export function giveFallbackLabel(thread: Thread, error: MailroomError, context: AgentContext): Effect[] {
  const job = toJob(thread, context);
  if (!isAboutOneItem(error) || job.unsorted.length === 0) return [];
  const label = owedLabelOf(thread) ?? context.settings.get(categorizerSettings.fallbackLabel);
  const isFirstTime = !hasFallbackLabel(matterOf(thread, context));
  const mayBeTheModel = error.code === 'unanswered' && isFirstTime && owedLabelOf(thread) === undefined;
  return [
    ...applyVerdict(job, { label, reason: `${FALLBACK_REASON}: ${error.message}` }, context),
    ...(mayBeTheModel ? [{ kind: 'remember' as const, key: UNANSWERED + thread.id, value: last(job.unsorted) }] : []),
  ];
}
