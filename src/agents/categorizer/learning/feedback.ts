import { type AgentContext, categoriesIn } from '../../../core/agent';
import { last } from '../../../core/lists';
import { arrivals, type Change, isOwnersLabelling, type Thread } from '../../../core/thread';
import type { SortingNote } from '../note';
import type { Correction } from './corrections';

/** What the owner has just said about a label of ours. If `wanted` is `given`, they have nothing against it. */
export type Feedback = Pick<Correction, 'threadId' | 'on' | 'given' | 'wanted'>;

/** What is done after the next mail has come, by a filter too, is not about the label that we gave. */
function whileOurLabelStood({ changes }: Thread, { on }: SortingNote): Change[] {
  const incoming = (each: Change): string | undefined => arrivals({ changes: [each] }, 'INBOX')[0];
  const since = changes.slice(changes.map(incoming).lastIndexOf(on) + 1);
  const next = since.findIndex(incoming);
  return next < 0 ? since : since.slice(0, next);
}

function feedbackOn(
  thread: Thread,
  note: SortingNote,
  given: string,
  known: Correction | undefined,
  categories: string[],
): Feedback | undefined {
  const changes = whileOurLabelStood(thread, note);
  const feedback = { threadId: thread.id, on: note.of ?? note.on, given };
  const earlier = known?.on === feedback.on ? known : undefined;
  // Whatever follows an answer is the matter moving on, even if the label came off just before it.
  if (given === 'reply_needed' && arrivals({ changes }, 'SENT').length > 0)
    return earlier && !earlier.wanted ? { ...feedback, wanted: given } : undefined;

  const relabelled = changes.filter(isOwnersLabelling).filter(({ label }) => categories.includes(label));
  const isFinal = (change: (typeof relabelled)[number]): boolean =>
    change === last(relabelled.filter(({ label }) => label === change.label));
  const wanted = last(relabelled.filter((change) => change.kind === 'labelled' && isFinal(change)))?.label;
  if (wanted) return wanted === (earlier ? earlier.wanted : given) ? undefined : { ...feedback, wanted };

  const isTakenOff = relabelled.some(({ label }) => label === given);
  return isTakenOff && !earlier && given !== 'todo' ? feedback : undefined;
}

/** The note leaves the ledger with its thread. A category that the owner then replaces is taken to have been ours. */
function noteOn({ id, labels, changes }: Thread, context: AgentContext): SortingNote | undefined {
  const note = context.memory.note<SortingNote>(id);
  if (note || context.memory.forgotAt() === 0 || changes.some(({ kind }) => kind === 'arrived')) return note;
  const categories = categoriesIn(context.labels);
  const relabelled = changes.filter(isOwnersLabelling).filter(({ label }) => categories.includes(label));
  const added = relabelled.filter(({ kind }) => kind === 'labelled').map(({ label }) => label);
  const replaced = [...relabelled.map(({ label }) => label), ...labels].find(
    (label) => categories.includes(label) && !added.includes(label),
  );
  // A thread's id is that of its first message.
  return replaced && added.length > 0 ? { on: id, as: replaced } : undefined;
}

/** Only what is news against the known corrections, so a thread that comes round twice counts once. */
export function feedbackIn(threads: Thread[], known: Correction[], context: AgentContext): Feedback[] {
  return threads.flatMap((thread) => {
    const note = noteOn(thread, context);
    const earlier = known.find(({ threadId }) => threadId === thread.id);
    return (note?.as && feedbackOn(thread, note, note.as, earlier, categoriesIn(context.labels))) || [];
  });
}
