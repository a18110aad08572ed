import { last } from './lists';
import type { DraftRef, MessageStub } from './ports/mailbox';

/** Something that happened to a thread. A Gmail filter counts as the owner. */
export type Change =
  | { kind: 'arrived'; label: 'INBOX' | 'SENT'; messageId: string }
  | { kind: 'labelled' | 'unlabelled'; label: string; by: 'owner' | 'agent' }
  /** The owner saved, sent or discarded a draft. */
  | { kind: 'draft-changed' }
  /** Moved to spam or trash. */
  | { kind: 'binned' }
  /** The owner pressed a button in the sidebar. */
  | { kind: 'requested'; instruction: string }
  /** What is known about it changed. `label` is `IMPORTANT_MAIL`, `PROMISE` or `DONE`. */
  | { kind: 'matter'; label: string }
  /** The agent asked to see the thread again. */
  | { kind: 'due' };

/** A thread for an agent to deal with, and what has happened to it. */
export interface QueueItem {
  threadId: string;
  changes: Change[];
}

/** A time that Gmail's history does not cover: before the install, or after a gap or an overflow. */
export interface BlindSpot {
  from?: number;
  noticedAt: number;
}

/** The last draft that Mailroom made in a thread. The ids are dropped once it is sent, discarded or given up. */
export interface OurDraft extends Partial<DraftRef> {
  agent: string;
  /** The message that it responds to. */
  answers: string;
  /** Written to the owner's instruction, and so theirs to keep or discard. */
  refined?: boolean;
}

/** A thread as the ledger knows it. Its mail is read through `context.mail`. */
export interface Thread {
  id: string;
  /** Those of Mailroom's labels that it carries. */
  labels: string[];
  /** What has happened since this agent last dealt with it, oldest first. */
  changes: Change[];
  newestMessageId?: string;
  draft?: OurDraft;
  /** It has failed before, and is given up if it fails again. */
  isLastTry: boolean;
}

const NOT_MAIL = ['DRAFT', 'SPAM', 'TRASH', 'CHAT', 'SCHEDULED'];

/** Drafts, spam, trash, chats and scheduled mail are left alone. */
export function isRealMail({ labels }: { labels: string[] }): boolean {
  return !labels.some((label) => NOT_MAIL.includes(label));
}

/** The real messages, oldest first. Dates can lie, so the one that came last is put last. */
export function inOrderOfArrival<M extends MessageStub>(messages: M[], { newestMessageId }: Thread): M[] {
  const real = messages.filter(isRealMail);
  return [...real.filter(({ id }) => id !== newestMessageId), ...real.filter(({ id }) => id === newestMessageId)];
}

export function hasChange(changes: Change[], ...kinds: Change['kind'][]): boolean {
  return changes.some(({ kind }) => kinds.includes(kind));
}

/** The labels that were put on, or those that were taken off. */
export function labelsIn(changes: Change[], kind: 'labelled' | 'unlabelled'): string[] {
  return changes.flatMap((change) => (change.kind === kind ? [change.label] : []));
}

export function arrivals({ changes }: Pick<Thread, 'changes'>, label: 'INBOX' | 'SENT'): string[] {
  return changes.flatMap((change) => (change.kind === 'arrived' && change.label === label ? [change.messageId] : []));
}

/** What a search found, which comes newest first, as changes to its thread. */
export function asArrivals(label: 'INBOX' | 'SENT', newestFirst: { id: string }[]): Change[] {
  return newestFirst.map(({ id }): Change => ({ kind: 'arrived', label, messageId: id })).reverse();
}

/** Who has just put the label on, if it is still there. */
export function labelledBy(thread: Thread, label: string): 'owner' | 'agent' | undefined {
  const authors = thread.changes.flatMap((change) =>
    change.kind === 'labelled' && change.label === label ? [change.by] : [],
  );
  return thread.labels.includes(label) ? last(authors) : undefined;
}

export function isOwnersLabelling(change: Change): change is Change & { kind: 'labelled' | 'unlabelled' } {
  return (change.kind === 'labelled' || change.kind === 'unlabelled') && change.by === 'owner';
}

/** Every save gives a draft a new message id, so an unchanged id means an untouched draft. In doubt, it is the owner's. */
export function isUntouched(message: MessageStub, ours: Partial<DraftRef> | undefined): boolean {
  return message.id === ours?.messageId && message.labels.includes('DRAFT') && !message.labels.includes('SENT');
}

/** Whose unsent words a thread holds. A scheduled message counts as the owner's. */
export function draftHolder(outline: MessageStub[], ours: OurDraft | undefined): 'nobody' | 'mailroom' | 'owner' {
  const unsent = outline.filter(
    ({ labels }) => (labels.includes('DRAFT') || labels.includes('SCHEDULED')) && !labels.includes('TRASH'),
  );
  if (unsent.length === 0) return 'nobody';
  return unsent.every((message) => isUntouched(message, ours)) ? 'mailroom' : 'owner';
}

/** Whether a decision about the thread's labels, made before these changes, is now out of date. */
export function supersedes(changes: Change[]): boolean {
  return (
    arrivals({ changes }, 'INBOX').length > 0 ||
    changes.some((change) => change.kind === 'binned' || isOwnersLabelling(change))
  );
}

/** Gmail names a thread after its first message, so this is known without reading the thread. */
export function soleMessageOf({ id, newestMessageId }: Thread): string[] | undefined {
  return newestMessageId === id ? [id] : undefined;
}

/** Whether the ledger still follows a draft that this agent made in the thread. */
export function holdsDraftBy(agent: string, { draft }: Pick<Thread, 'draft'>): boolean {
  return draft?.agent === agent && draft.draftId !== undefined;
}
