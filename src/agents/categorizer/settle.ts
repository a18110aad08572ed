import { type AgentContext, categoriesIn } from '../../core/agent';
import type { Effect } from '../../core/effects';
import { last } from '../../core/lists';
import { arrivals, isOwnersLabelling, type Thread } from '../../core/thread';
import { type Job, ownersLastWord } from './job';
import { rivalsOf } from './labels';
import { noting, type SortingNote } from './note';
import type { News } from './reading';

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
