import {
  type AgentContext,
  type AgentMemory,
  arrivals,
  type Bookkeeping,
  type Change,
  categoriesIn,
  clip,
  isInDomain,
  isOwnersLabelling,
  last,
  lastThatFit,
  type MailReader,
  type Message,
  organisationOf,
  type Thread,
  unique,
} from '../../sdk';
import type { SortingNote } from './labels';
import type { Example } from './prompt';
import { sourceOf } from './rules';

const PREFIX = 'correction/';
const KEPT_BYTES = 11_000;

export const CORRECTED = 'corrected';

/** Counted on any day, against the corrections of the day that it names. */
export const withdrawnFrom = (day: string): string => `uncorrected:${day}`;

/** What the owner did to a label of ours. A thread has at most one. */
export interface Correction {
  threadId: string;
  /** The message that was sorted. */
  on: string;
  /** Its list, or else its sender. */
  source: string;
  byMachine?: true;
  given: string;
  /** Undefined when the label was only taken off. */
  wanted?: string;
  at: number;
  /** The label that the last rehearsal gave. */
  rehearsed?: string;
}

type Stored = Omit<Correction, 'threadId'>;

/** Oldest first. */
export function correctionsIn(memory: AgentMemory): Correction[] {
  const stored = [...memory.recallAll<Stored>(PREFIX)];
  return stored.map(([threadId, rest]) => ({ ...rest, threadId })).sort((a, b) => a.at - b.at);
}

/** Writes what differs between the two lists. The oldest corrections make room. */
export function storeCorrections(before: Correction[], after: Correction[]): Bookkeeping[] {
  const kept = lastThatFit(after, KEPT_BYTES);
  const dropped = before.filter(({ threadId }) => !kept.some((each) => each.threadId === threadId));
  const changed = kept.filter((correction) => !before.includes(correction));
  return [
    ...dropped.map(({ threadId }): Bookkeeping => ({ kind: 'remember', key: PREFIX + threadId, value: undefined })),
    ...changed.map(({ threadId, ...value }): Bookkeeping => ({ kind: 'remember', key: PREFIX + threadId, value })),
  ];
}

const MOST = { examplesPerMail: 3, examples: 8, notes: 20, noteChars: 300 };
const MENTION = /[\w.+-]*@[\w-]+(?:\.[\w-]+)+/g;

/** The newest from the same sender or list, then from the same organisation. */
function closestTo(message: Message, newestFirst: Correction[]): Correction[] {
  const domain = organisationOf(message.from.email);
  const sameSource = newestFirst.filter(({ source }) => source === sourceOf(message));
  const sameDomain = newestFirst.filter(({ source }) => domain && source.endsWith(`@${domain}`));
  return unique([...sameSource, ...sameDomain]).slice(0, MOST.examplesPerMail);
}

/** The corrections of other mail that bear on these. One whose mail cannot be read is done without. */
export function examplesFor(messages: Message[], corrections: Correction[], mail: MailReader): Example[] {
  const others = corrections.filter(({ on }) => !messages.some(({ id }) => id === on)).reverse();
  const closest = messages.map((message) => closestTo(message, others));
  const chosen = unique([...closest.flatMap((each) => each.slice(0, 1)), ...closest.flat()]).slice(0, MOST.examples);
  const read = mail.headers(chosen.map(({ on }) => on));
  return chosen.flatMap(({ given, wanted }, index) => {
    const result = read[index];
    return result?.ok ? [{ message: result.value, given, wanted }] : [];
  });
}

/** A note that names addresses or domains is only for mail from them. */
export function notesFor(messages: Message[], notes: string[]): string[] {
  const hasWritten = (name: string): boolean =>
    messages.some(({ from }) => (name.startsWith('@') ? isInDomain(from.email, name.slice(1)) : from.email === name));
  return notes
    .filter((note) => note.toLowerCase().match(MENTION)?.some(hasWritten) ?? true)
    .slice(-MOST.notes)
    .map((note) => clip(note, MOST.noteChars));
}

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
