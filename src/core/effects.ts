import type { Message } from '../mail/message';
import type { MailroomError } from './errors';
import type { MatterUpdate } from './matters';
import type { Setting } from './settings/setting';
import { type Change, holdsDraftBy, type Thread } from './thread';

/**
 * The effects that an agent can return, by kind. A module adds its own by declaration merging:
 * `declare module 'mailroom' { interface EffectKinds { parcel: ParcelEffect } }`.
 */
export interface EffectKinds {
  label: LabelEffect;
  archive: ArchiveEffect;
  draft: DraftEffect;
  discard: DiscardEffect;
  send: SendEffect;
  forward: ForwardEffect;
  revise: ReviseEffect;
  unsubscribe: UnsubscribeEffect;
}

/**
 * An entry of an agent's `may`, which is usually an effect's kind. `report` is mail to the owner; `send` also reaches,
 * and forwards to, an address that the owner typed into a setting.
 */
export type Permission = Exclude<keyof EffectKinds, 'discard' | 'forward' | 'revise'> | 'report';

export interface LabelEffect {
  kind: 'label';
  threadId: string;
  add: string[];
  remove: string[];
  reason: string;
  /** Given when these are all the messages that matter, so that many threads can be labelled in one request. */
  messageIds?: string[];
}

export interface ArchiveEffect {
  kind: 'archive';
  threadId: string;
  reason: string;
  messageIds?: string[];
}

/** A reply to `original`, or a follow-up when the owner wrote it. The executor works out the recipients. */
export interface DraftEffect {
  kind: 'draft';
  threadId: string;
  original: Message;
  body: string;
  reason: string;
  /** JSON kept beside the draft's text for the sidebar, while there is room. */
  details?: unknown;
  /** The details with one thing less, for when they do not fit. By default the longest list loses its last item. */
  shorten?(details: never): unknown;
  afterwards?: AfterSuccess[];
}

/** Deletes the agent's own draft if it is still untouched, and in any case stops tracking it. */
export interface DiscardEffect {
  kind: 'discard';
  threadId: string;
  reason: string;
}

/** Drafts the mail that the original's List-Unsubscribe header asks for. The executor reads the recipient there. */
export interface UnsubscribeEffect {
  kind: 'unsubscribe';
  original: Message;
  reason: string;
  afterwards?: AfterSuccess[];
}

export interface SendEffect {
  kind: 'send';
  /** A setting and never an address, so that no text can choose a recipient. Unset means the owner. */
  to?: Setting<string | undefined>;
  /** The executor puts "Mailroom: " before it. */
  subject: string;
  text: string;
  html?: string;
  reason: string;
  /** The thread that it is about, which is tried again if the mail does not go out. */
  threadId?: string;
  afterwards?: AfterSuccess[];
}

/** Sends one message on, with its attachments. Without an address in the setting, it is refused. */
export interface ForwardEffect {
  kind: 'forward';
  threadId: string;
  original: Message;
  to: Setting<string | undefined>;
  /** Stands above the forwarded text. */
  note: string;
  reason: string;
  afterwards?: AfterSuccess[];
}

/** Adds a line (`to` alone), drops one (`from` alone) or replaces one. */
export interface Revision {
  from?: string;
  to?: string;
  /** The agent whose lessons it is, if not the reviser's own. For what the owner has agreed to. */
  of?: string;
}

/** Changes the agent's lessons. A revision of a line that the owner has since changed or deleted is dropped. */
export interface ReviseEffect {
  kind: 'revise';
  revisions: Revision[];
  /** The owner asked for it, so Undo takes it back. */
  undoable?: boolean;
  reason: string;
}

/** Changes to the ledger, and except for `matter` to the agent's own part. Values are small JSON without mail in it; undefined deletes. */
export type Bookkeeping =
  | { kind: 'note'; threadId: string; value: unknown }
  | { kind: 'remember'; key: string; value: unknown }
  | { kind: 'matter'; threadId: string; value: MatterUpdate }
  | { kind: 'count'; counter: string };

/** What may wait for another effect, and happens only once that has certainly been written. */
export type AfterSuccess = LabelEffect | ArchiveEffect | Bookkeeping;

/** A thread for which a hook returns no `retry` has been dealt with. */
export type QueueEffect =
  | { kind: 'retry'; threadId: string; error: MailroomError }
  /** Queues a thread for this agent, behind all new work. */
  | { kind: 'wake'; threadId: string; changes: Change[] };

/** Tells the owner why nothing was done. */
export interface SkipEffect {
  kind: 'skip';
  threadId: string;
  reason: string;
}

/** What the executor is given. */
export type WriteEffect = EffectKinds[keyof EffectKinds] | Bookkeeping | SkipEffect;

export type Effect = WriteEffect | QueueEffect;

export function retry({ id }: { id: string }, error: MailroomError): Effect[] {
  return [{ kind: 'retry', threadId: id, error }];
}

export function skip({ id }: { id: string }, reason: string): Effect[] {
  return [{ kind: 'skip', threadId: id, reason }];
}

/** Changes what all agents know about a thread: its due date, a promise, a reminder, or that it is done. */
export function setMatter(threadId: string, value: MatterUpdate): Bookkeeping {
  return { kind: 'matter', threadId, value };
}

export function threadIdOf(effect: WriteEffect): string | undefined {
  return 'threadId' in effect ? effect.threadId : undefined;
}

export function afterwardsOf(effect: WriteEffect): AfterSuccess[] {
  return ('afterwards' in effect && effect.afterwards) || [];
}

export function isBookkeeping(effect: Effect): effect is Bookkeeping {
  return ['note', 'remember', 'matter', 'count'].includes(effect.kind);
}

/** Whether it does more than keep the agent's own records. A pause, or a change by the owner, stops these. */
export function actsForOwner(effect: Effect): boolean {
  return !isBookkeeping(effect) && !['revise', 'skip', 'retry', 'wake'].includes(effect.kind);
}

// The first release's names.
export type Deed = WriteEffect;
export type Sequel = AfterSuccess;

export function withdrawDraftBy(agent: string, thread: Thread, reason: string): Effect[] {
  return holdsDraftBy(agent, thread) ? [{ kind: 'discard', threadId: thread.id, reason }] : [];
}
