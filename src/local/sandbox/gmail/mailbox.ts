import type { Clock } from '../clock';
import { notFound } from '../errors';
import type { MimePart } from '../mime/parse';
import type { Quirk } from '../quirks';
import { firstIndex } from './first-index';
import { type ChangeType, History } from './history';
import { Labels } from './labels';
import { ThreadIndex } from './threading';
import type { SendAs } from './types';

export interface Message {
  id: string;
  threadId: string;
  labelIds: string[];
  date: number;
  historyId: number;
  raw: Buffer;
  mime: MimePart;
  searchableAt?: number;
  source?: string | undefined;
  draftId?: string;
  scheduled?: boolean;
}

export type Position = Pick<Message, 'date' | 'id'>;

type NewMessage = Omit<Message, 'id' | 'threadId' | 'historyId'> & { threadId: string | undefined };

export const chronologically = (a: Position, b: Position): number =>
  a.date - b.date || Number(a.id > b.id) - Number(a.id < b.id);

const SMALLEST_ID = 0x1000_0000_0000_0000n;

/** The stored mail and its indexes. Every change goes through here, and so reaches the history. */
export class Mailbox {
  readonly labels = new Labels();
  readonly history: History;
  readonly threadIndex: ThreadIndex;
  readonly messages = new Map<string, Message>();
  /** Here and in `timeline`, messages are in chronological order. */
  readonly threads = new Map<string, Message[]>();
  readonly timeline: Message[] = [];
  readonly drafts = new Map<string, Message>();
  readonly sentByScript: Message[] = [];
  private readonly byLabel = new Map<string, Set<Message>>();
  private lastId = SMALLEST_ID;

  constructor(
    readonly clock: Clock,
    readonly addresses: [SendAs, ...SendAs[]],
    readonly quirks: Quirk[] = [],
  ) {
    this.history = new History(clock, quirks);
    this.threadIndex = new ThreadIndex(
      (address) => this.isOwn(address),
      (threadId) => this.threads.has(threadId),
    );
  }

  isOwn(address: string): boolean {
    return this.addresses.some((own) => own.address.toLowerCase() === address.toLowerCase());
  }

  /** Like Gmail's: the time shifted by 20 bits, and too large for a JavaScript number. */
  newId(): string {
    const fromTime = BigInt(this.clock.now) << 20n;
    this.lastId = (fromTime > this.lastId ? fromTime : this.lastId) + 0x1_2345n;
    return this.lastId.toString(16);
  }

  message(id: string): Message {
    return found(this.messages.get(id));
  }

  thread(id: string): Message[] {
    return found(this.threads.get(id));
  }

  draft(id: string): Message {
    return found(this.drafts.get(id));
  }

  labelled(labelId: string): Set<Message> {
    const messages = this.byLabel.get(labelId) ?? new Set();
    this.byLabel.set(labelId, messages);
    return messages;
  }

  add(fields: NewMessage): Message {
    const id = this.newId();
    const threadId = fields.threadId ?? (this.quirks.includes('own-thread-ids') ? this.newId() : id);
    const message: Message = { ...fields, id, threadId, historyId: 0 };
    const thread = this.threads.get(message.threadId) ?? [];
    this.threads.set(message.threadId, thread);
    this.messages.set(id, message);
    for (const list of [thread, this.timeline]) list.splice(placeIn(list, message), 0, message);
    for (const labelId of message.labelIds) this.labelled(labelId).add(message);
    if (message.draftId) this.drafts.set(message.draftId, message);
    else this.threadIndex.add(message.mime, message.threadId);
    this.record('messageAdded', message);
    this.record(undefined, message);
    return message;
  }

  remove(message: Message): void {
    const thread = this.thread(message.threadId);
    for (const list of [thread, this.timeline]) list.splice(placeIn(list, message), 1);
    if (thread.length === 0) this.threads.delete(message.threadId);
    this.messages.delete(message.id);
    for (const labelId of message.labelIds) this.labelled(labelId).delete(message);
    if (message.draftId && this.drafts.get(message.draftId) === message) this.drafts.delete(message.draftId);
    this.record('messageDeleted', message);
  }

  /** Drafts take no labels. */
  relabel(messages: Iterable<Message>, add: string[], remove: string[]): void {
    for (const message of messages) {
      if (message.draftId) continue;
      const added = [...new Set(add)].filter((id) => !message.labelIds.includes(id));
      const removed = message.labelIds.filter((id) => remove.includes(id));
      message.labelIds = [...message.labelIds.filter((id) => !removed.includes(id)), ...added];
      for (const id of added) this.labelled(id).add(message);
      for (const id of removed) this.labelled(id).delete(message);
      if (removed.length > 0) this.record('labelRemoved', message, removed);
      if (added.length > 0) this.record('labelAdded', message, added);
    }
  }

  private record(type: ChangeType | undefined, message: Message, changedLabelIds?: string[]): void {
    const { id, threadId, labelIds } = message;
    message.historyId = this.history.record(type, { id, threadId, labelIds }, changedLabelIds);
  }
}

export function placeIn(messages: Message[], position: Position): number {
  return firstIndex(messages, (other) => chronologically(other, position) >= 0);
}

function found<T>(item: T | undefined): T {
  if (item === undefined) throw notFound();
  return item;
}
