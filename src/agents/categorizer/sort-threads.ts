import { type AgentContext, categoriesIn } from '../../core/agent';
import { type Effect, retry } from '../../core/effects';
import { attempt, isAboutOneItem, type MailroomError } from '../../core/errors';
import { last, zip } from '../../core/lists';
import { arrivals, isOwnersLabelling, soleMessageOf, type Thread } from '../../core/thread';
import { automationOf } from '../../mail/automation';
import type { Message } from '../../mail/message';
import { judge, type Verdict } from './judge';
import { rivalsOf } from './labels';
import { learnFrom } from './learning/learn';
import { noting, type SortingNote } from './note';
import { MESSAGES_READ, type News, readNews } from './reading';
import { categorizerSettings } from './settings';

const UNITS = { perMessage: 60, forTheAgentsAfter: 25, forACorrection: 20 };

interface Job {
  thread: Thread;
  /** The incoming messages that neither we nor the owner have decided about. */
  unsorted: string[];
}

export function unitsToSort(thread: Thread): number {
  const messages =
    Math.min(arrivals(thread, 'INBOX').length, MESSAGES_READ) + Math.min(arrivals(thread, 'SENT').length, 1);
  const toLearn = thread.changes.some(isOwnersLabelling) ? UNITS.forACorrection : 0;
  return toLearn + (messages && messages * UNITS.perMessage + UNITS.forTheAgentsAfter);
}

/** Where in the thread's changes the owner last added or removed a category; -1 if they did not. */
function ownersLastWord({ changes }: Thread, { labels }: AgentContext): number {
  const categories = categoriesIn(labels);
  return changes.map((change) => isOwnersLabelling(change) && categories.includes(change.label)).lastIndexOf(true);
}

function toJob(thread: Thread, context: AgentContext): Job {
  const since = arrivals({ changes: thread.changes.slice(ownersLastWord(thread, context) + 1) }, 'INBOX');
  return { thread, unsorted: since.slice(since.indexOf(context.memory.note<SortingNote>(thread.id)?.on ?? '') + 1) };
}

/** The owner's choice stands, and stands alone. */
function yieldToOwner(thread: Thread, context: AgentContext): Effect[] {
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
  const label = context.settings.get(categorizerSettings.fallbackLabel);
  return sorted(job, { label, reason: `Fallback label, after three tries: ${error.message}` }, context);
}

function withCaveat({ label, reason }: Verdict, { clipped }: Message): Verdict {
  return { label, reason: clipped ? `${reason.replace(/\.$/, '')}. ${clipped}` : reason };
}

/** The owner answered and then put the label on, so they mean to write more. */
function isFlaggedSinceAnswer({ changes }: Thread): boolean {
  const since = changes.slice(changes.map(({ kind }) => kind).lastIndexOf('arrived') + 1);
  return since.filter(isOwnersLabelling).some(({ kind, label }) => kind === 'labelled' && label === 'reply_needed');
}

/** Deals with what needs no judgement; undefined if the message has to be sorted. */
function settle(
  { thread, unsorted }: Job,
  { message, answered, archived }: News,
  context: AgentContext,
): Effect[] | undefined {
  const { id: threadId, labels } = thread;
  const isStillOwed = labels.includes('reply_needed') || labels.includes('todo');
  if (message && !(isStillOwed && automationOf(message) === 'auto-reply')) return undefined;

  const previous = context.memory.note<SortingNote>(threadId);
  const on = archived ? undefined : last(unsorted);
  const of = previous?.as && (previous.of ?? previous.on);
  const noted = on && ownersLastWord(thread, context) < 0 ? [noting(threadId, { ...previous, on, of })] : [];
  if (!answered || !labels.includes('reply_needed') || isFlaggedSinceAnswer(thread))
    return [...yieldToOwner(thread, context), ...noted];
  const reason = 'You have answered.';
  return [
    ...yieldToOwner(thread, context),
    { kind: 'label', threadId, add: [], remove: ['reply_needed'], reason },
    // The label has served, so whichever the owner gives next corrects nothing.
    noting(threadId, { on: on ?? last(arrivals(thread, 'INBOX')) ?? previous?.on ?? '' }),
  ];
}

export function sortThreads(threads: Thread[], context: AgentContext): Effect[] {
  const { effects, postponed, ...experience } = learnFrom(threads, context);
  for (const [id, error] of postponed) effects.push(...retry({ id }, error));
  const jobs = threads.filter(({ id }) => !postponed.has(id)).map((thread) => toJob(thread, context));

  // While the model or the knowledge is unavailable no new mail is read, but the owner's own doings are still followed.
  const judging = jobs.some(({ unsorted }) => unsorted.length > 0)
    ? attempt(() => judge(context, experience))
    : undefined;
  const toRead = jobs.filter(({ thread, unsorted }) => {
    if (unsorted.length > 0 && judging?.ok === false) effects.push(...retry(thread, judging.error));
    else if (unsorted.length > 0 || (arrivals(thread, 'SENT').length > 0 && thread.labels.includes('reply_needed')))
      return true;
    else effects.push(...yieldToOwner(thread, context));
    return false;
  });

  const toJudge = zip(toRead, readNews(toRead, context)).flatMap(([job, news]) => {
    const settled = news.ok ? settle(job, news.value, context) : failedToSort(job, news.error, context);
    effects.push(...(settled ?? []));
    const stillUnanswered = job.thread.labels.includes('reply_needed');
    return news.ok && !settled
      ? [{ job, news: { ...(news.value as News & { message: Message }), stillUnanswered } }]
      : [];
  });

  const verdicts = judging?.ok ? judging.value(toJudge.map(({ news }) => news)) : [];
  for (const [{ job, news }, verdict] of zip(toJudge, verdicts)) {
    effects.push(
      ...(verdict.ok
        ? sorted(job, withCaveat(verdict.value, news.message), context)
        : failedToSort(job, verdict.error, context)),
    );
  }
  return effects;
}
