import type { AgentContext } from '../../../core/agent';
import type { Effect } from '../../../core/effects';
import { zip } from '../../../core/lists';
import type { MessageStub } from '../../../core/ports/mailbox';
import { arrivals, draftHolder, isRealMail, isUntouched, type Thread } from '../../../core/thread';
import type { Message } from '../../../mail/message';
import { speakerOf } from '../../../mail/turns';
import { holdsDraft } from '../triage';
import { bodyOf, isSameText } from './difference';
import { type Edit, keepEdits, pendingEdits } from './edits';
import { usable } from './usable';

/** A thread comes round again when it is retried or overtaken, so the drafts that were counted are remembered. */
const COUNTED = 'counted-drafts';
const MOST_COUNTED = 100;

export const DRAFT_COUNTERS = { unchanged: 'draft:unchanged', edited: 'draft:edited', discarded: 'draft:discarded' };

interface Fate {
  counter: string;
  edit?: Edit;
}

/** A thread in which our draft is no longer as we left it. */
interface Aftermath {
  thread: Thread;
  outline: MessageStub[];
  /** The messages that may have been sent, or scheduled, since the one that it answers. */
  sentIds: string[];
}

/** Gmail may show a scheduled message with no label at all. */
function mayBeOutgoing({ labels }: MessageStub): boolean {
  return labels.includes('SENT') || !labels.some((label) => ['INBOX', 'DRAFT', 'SPAM', 'TRASH'].includes(label));
}

function aftermathOf(thread: Thread, outline: MessageStub[]): Aftermath[] {
  const answered = outline.find(({ id }) => id === thread.draft?.answers);
  const isStillThere = outline.some(
    (message) => isUntouched(message, thread.draft) && !message.labels.includes('TRASH'),
  );
  if (!answered || isStillThere) return [];
  const isLater = ({ id, date }: MessageStub): boolean =>
    id !== answered.id && (date >= answered.date || arrivals(thread, 'SENT').includes(id));
  const sentIds = outline.filter((each) => mayBeOutgoing(each) && isLater(each)).map(({ id }) => id);
  // Binning the whole thread says nothing about the draft.
  return sentIds.length > 0 || isRealMail(answered) ? [{ thread, outline, sentIds }] : [];
}

/** Undefined while the owner is still writing, or when the ledger no longer has our text. */
function fateOf({ thread, outline, sentIds }: Aftermath, read: Message[], context: AgentContext): Fate | undefined {
  const owner = context.mail.owner();
  const sent = read.find((message) => sentIds.includes(message.id) && speakerOf(message, owner) === 'owner');
  if (!sent) return draftHolder(outline, thread.draft) === 'nobody' ? { counter: DRAFT_COUNTERS.discarded } : undefined;

  const draft = context.memory.draft(thread.id)?.text;
  if (draft === undefined) return undefined;
  return isSameText(bodyOf(draft, owner), bodyOf(sent.text, owner))
    ? { counter: DRAFT_COUNTERS.unchanged }
    : { counter: DRAFT_COUNTERS.edited, edit: { threadId: thread.id, sentId: sent.id, draft } };
}

/** Counts what the owner did with our drafts, and keeps the edited ones for the reflection. */
export function observeDrafts(threads: Thread[], context: AgentContext): Effect[] {
  const { mail, memory } = context;
  const counted = memory.recall<string[]>(COUNTED) ?? [];
  const stirred = threads.filter(
    (thread) =>
      holdsDraft(thread) &&
      !counted.includes(thread.draft?.messageId ?? '') &&
      (arrivals(thread, 'SENT').length > 0 || thread.changes.some(({ kind }) => kind === 'draft-changed')),
  );
  const aftermaths = zip(stirred, mail.outlines(stirred.map(({ id }) => id))).flatMap(([thread, outline]) =>
    aftermathOf(thread, usable([outline]).flat()),
  );
  const read = usable(mail.messages(aftermaths.flatMap(({ sentIds }) => sentIds)));
  const fates = aftermaths.flatMap((aftermath) => {
    const fate = fateOf(aftermath, read, context);
    return fate ? [{ ...fate, id: aftermath.thread.draft?.messageId }] : [];
  });
  if (fates.length === 0) return [];

  return [
    ...fates.map(({ counter }): Effect => ({ kind: 'count', counter })),
    { kind: 'remember', key: COUNTED, value: [...counted, ...fates.map(({ id }) => id)].slice(-MOST_COUNTED) },
    keepEdits([...pendingEdits(memory), ...fates.flatMap(({ edit }) => edit ?? [])]),
  ];
}
