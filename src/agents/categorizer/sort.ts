import {
  type AgentContext,
  arrivals,
  asksOwner,
  attempt,
  categoriesIn,
  type Effect,
  haveSameAuthor,
  isAboutOneItem,
  isOwnersLabelling,
  last,
  type MailroomError,
  type Message,
  type Result,
  retry,
  sift,
  soleMessageOf,
  speakerOf,
  type Thread,
  zip,
} from '../../sdk';
import { judge, type Unjudged, type Verdict } from './judge';
import { noting, rivalsOf, type SortingNote } from './labels';
import { learnFrom } from './learn';
import { ends, owedLabelOf, owesMore } from './owed';
import { type Job, MESSAGES_READ, type News, ownersLastWord, readNews, toJob } from './reading';
import { categorizerSettings } from './settings';

/** The owner's choice stands, and stands alone. */
export function yieldToOwner(thread: Thread, context: AgentContext): Effect[] {
  if (ownersLastWord(thread, context) < 0) return [];
  const { id: threadId, changes, labels } = thread;
  const added = changes
    .filter(isOwnersLabelling)
    .filter(({ kind, label }) => kind === 'labelled' && labels.includes(label));
  const chosen = last(added.filter(({ label }) => categoriesIn(context.labels).includes(label)))?.label;
  const previous = context.memory.note<SortingNote>(threadId) ?? { on: '' };
  const on = last(arrivals(thread, 'INBOX')) ?? previous.on;
  const isAnswered = previous.as === 'reply_needed' && arrivals(thread, 'SENT').length > 0;
  const note = noting(threadId, on === previous.on && !isAnswered ? previous : { on });
  if (chosen === undefined) return [note];
  return [
    { kind: 'label', threadId, add: [], remove: rivalsOf(chosen, context.labels), reason: `You chose ${chosen}.` },
    note,
  ];
}

/** The owner answered and then put the label on, so they mean to write more. */
function isFlaggedSinceAnswer({ changes }: Thread): boolean {
  const since = changes.slice(changes.map(({ kind }) => kind).lastIndexOf('arrived') + 1);
  return since.filter(isOwnersLabelling).some(({ kind, label }) => kind === 'labelled' && label === 'reply_needed');
}

/** For a thread whose news needs no judgement. It keeps its label, unless that asked for the answer just given. */
export function settle({ thread, unsorted }: Job, { answered, archived }: News, context: AgentContext): Effect[] {
  const { id: threadId, labels } = thread;
  const yielded = yieldToOwner(thread, context);
  const previous = context.memory.note<SortingNote>(threadId);
  const on = archived ? undefined : last(unsorted);

  if (answered && labels.includes('reply_needed') && !isFlaggedSinceAnswer(thread)) {
    return [
      ...yielded,
      { kind: 'label', threadId, add: [], remove: ['reply_needed'], reason: 'You have answered.' },
      // The label has served, so whichever the owner gives next corrects nothing.
      noting(threadId, { on: on ?? last(arrivals(thread, 'INBOX')) ?? previous?.on ?? '' }),
    ];
  }
  if (!on || ownersLastWord(thread, context) >= 0) return yielded;
  return [noting(threadId, { ...previous, on, of: previous?.as && (previous.of ?? previous.on) })];
}

const UNITS = { perMessage: 60, wholeThread: 120, forTheAgentsAfter: 25, forACorrection: 20 };

export function unitsToSort(thread: Thread): number {
  const messages =
    Math.min(arrivals(thread, 'INBOX').length, MESSAGES_READ) + Math.min(arrivals(thread, 'SENT').length, 1);
  const toLearn = thread.changes.some(isOwnersLabelling) ? UNITS.forACorrection : 0;
  const toRead = Math.max(messages * UNITS.perMessage, owedLabelOf(thread) ? UNITS.wholeThread : 0);
  return toLearn + (messages && toRead + UNITS.forTheAgentsAfter);
}

function sorted({ thread, unsorted }: Job, { label, reason }: Verdict, context: AgentContext): Effect[] {
  const { id: threadId, changes } = thread;
  const isAllThereIs =
    changes.length === 1 && unsorted[0] === threadId && thread.labels.length === 0 && !thread.newestMessageId;
  const messageIds = isAllThereIs ? unsorted : soleMessageOf(thread);
  return [
    { kind: 'label', threadId, add: [label], remove: rivalsOf(label, context.labels), reason, messageIds },
    noting(threadId, { on: last(unsorted) ?? '', as: label }),
  ];
}

function failedToSort(job: Job, error: MailroomError, context: AgentContext): Effect[] {
  if (!job.thread.isLastTry || !isAboutOneItem(error) || job.unsorted.length === 0) return retry(job.thread, error);
  const label = owedLabelOf(job.thread) ?? context.settings.get(categorizerSettings.fallbackLabel);
  return sorted(job, { label, reason: `Fallback label, after three tries: ${error.message}` }, context);
}

function withCaveat({ label, reason }: Verdict, { clipped, unread }: Message): Verdict {
  const caveats = [unread, clipped].filter((caveat) => caveat && !reason.includes(caveat));
  return { label, reason: caveats.length > 0 ? `${reason.replace(/\.$/, '')}. ${caveats.join(' ')}` : reason };
}

/** Whether all that is new is an absence notice, a reaction or the like, which must not displace what is still owed. */
function isBesideThePoint(message: Message, thread: Thread, { mail }: AgentContext): boolean {
  return owedLabelOf(thread) !== undefined && !speakerOf(message, mail.owner());
}

/** While the model or the knowledge is unavailable no new mail is read, but the owner's own doings are still followed. */
function beforeReading(job: Job, outage: MailroomError | undefined, context: AgentContext): Job | Effect[] {
  const { thread, unsorted } = job;
  if (unsorted.length > 0) return outage ? retry(thread, outage) : job;
  const mayBeAnswered = arrivals(thread, 'SENT').length > 0 && thread.labels.includes('reply_needed');
  return mayBeAnswered ? job : yieldToOwner(thread, context);
}

type Read = Job & News & Unjudged;

function afterReading(job: Job, news: Result<News>, context: AgentContext): Read | Effect[] {
  if (!news.ok) return failedToSort(job, news.error, context);
  const { message } = news.value;
  // A form's mail counts as sent too, so it is read even when a filter has already labelled it.
  const isDecided = job.unsorted.length === 0;
  if (!message || isDecided || isBesideThePoint(message, job.thread, context)) return settle(job, news.value, context);
  return { ...job, ...news.value, message };
}

/** The effects that keep what was owed before, or undefined if the verdict on the new mail takes its place. */
function keepOwed(job: Read, { label, isByModel = false }: Verdict, context: AgentContext): Effect[] | undefined {
  const { owed, message, earlier } = job;
  if (!owed || owesMore(label, owed.label)) return undefined;
  const owner = context.mail.owner();
  const later = [...earlier, message];
  const addsToIt = later.some(
    (each) => asksOwner(each, owner) || owed.requests.some((request) => haveSameAuthor(each, request, owner)),
  );
  // Putting `todo` on again would forward a bystander's remark as a new task.
  if (label === owed.label) return label === 'todo' && !addsToIt ? settle(job, job, context) : undefined;
  if (owed.requests.every((request) => ends(later, request, { ...owed, owner, isByModel }))) return undefined;
  // The label is put on again so that the draft takes in what was added.
  const needsNewDraft = owed.label === 'reply_needed' && addsToIt;
  return needsNewDraft
    ? sorted(job, { label: owed.label, reason: 'What was asked earlier is still unanswered.' }, context)
    : settle(job, job, context);
}

function afterJudging(job: Read, verdict: Result<Verdict>, context: AgentContext): Effect[] {
  if (!verdict.ok) return failedToSort(job, verdict.error, context);
  return keepOwed(job, verdict.value, context) ?? sorted(job, withCaveat(verdict.value, job.message), context);
}

/** Learns from the owner, reads what is new, and has it judged. A thread leaves at the first step that settles it. */
export function sortThreads(threads: Thread[], context: AgentContext): Effect[] {
  const { effects: learnt, postponed, ...experience } = learnFrom(threads, context);
  const jobs = threads.filter(({ id }) => !postponed.has(id)).map((thread) => toJob(thread, context));
  const hasNewMail = jobs.some(({ unsorted }) => unsorted.length > 0);
  const judging = hasNewMail ? attempt(() => judge(context, experience)) : undefined;
  const outage = judging?.ok === false ? judging.error : undefined;

  const unread = sift(jobs, (job) => beforeReading(job, outage, context));
  const read = sift(zip(unread.rest, readNews(unread.rest, context)), ([job, news]) =>
    afterReading(job, news, context),
  );
  const verdicts = judging?.ok ? judging.value(read.rest) : [];
  return [
    ...learnt,
    ...[...postponed].flatMap(([id, error]) => retry({ id }, error)),
    ...unread.effects,
    ...read.effects,
    ...zip(read.rest, verdicts).flatMap(([job, verdict]) => afterJudging(job, verdict, context)),
  ];
}
