import { ApiError, invalidArgument, notFound } from '../errors';
import { type Clock, DAY, MINUTE } from '../limits';
import { addressesOf, headerOf, type MimePart, messageIdsOf } from '../mime';
import type { Quirk } from '../types';
import type { SendAs } from './types';

/** Binary search in a list where `holds` is false up to some point and true from there on. */
function firstIndex<T>(items: readonly T[], holds: (item: T) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(items[middle] as T)) high = middle;
    else low = middle + 1;
  }
  return low;
}

export type ChangeType = 'messageAdded' | 'messageDeleted' | 'labelAdded' | 'labelRemoved';

export interface Change {
  id: number;
  at: number;
  /** Gmail also lists records that say nothing but which message they concern. */
  type: ChangeType | undefined;
  /** With its labels at that moment. */
  message: { id: string; threadId: string; labelIds: string[] };
  changedLabelIds: string[];
}

const KEPT_MS = 7 * DAY;

export class History {
  latestId = 1000;
  private oldestCursor = this.latestId;
  private readonly changes: Change[] = [];

  constructor(
    private readonly clock: Clock,
    private readonly quirks: Quirk[],
  ) {}

  record(type: Change['type'], message: Change['message'], changedLabelIds: string[] = []): number {
    // Ids rise with gaps.
    this.latestId += 2 + (this.latestId % 7);
    this.changes.push({ id: this.latestId, at: this.clock.now, type, message, changedLabelIds });
    return this.latestId;
  }

  *since(cursor: number): Generator<Change> {
    const expired = firstIndex(this.changes, ({ at }) => at >= this.clock.now - KEPT_MS);
    this.oldestCursor = this.changes.splice(0, expired).at(-1)?.id ?? this.oldestCursor;
    if (cursor < this.oldestCursor || cursor > this.latestId) throw notFound();
    for (let index = firstIndex(this.changes, ({ id }) => id > cursor); index < this.changes.length; index++) {
      const change = this.changes[index] as Change;
      if (this.quirks.includes('late-history') && change.at > this.clock.now - MINUTE) return;
      yield this.quirks.includes('history-without-labels')
        ? { ...change, message: { ...change.message, labelIds: [] } }
        : change;
    }
  }

  expire(): void {
    this.changes.length = 0;
    this.oldestCursor = ++this.latestId;
  }
}

export interface Label {
  id: string;
  name: string;
  type: 'system' | 'user';
  labelListVisibility?: string;
  messageListVisibility?: string;
  color?: { textColor?: string; backgroundColor?: string };
}

const CATEGORIES = ['PERSONAL', 'SOCIAL', 'PROMOTIONS', 'UPDATES', 'FORUMS'].map((name) => `CATEGORY_${name}`);
const SYSTEM_IDS = ['CHAT', 'SENT', 'INBOX', 'IMPORTANT', 'TRASH', 'DRAFT', 'SPAM', 'STARRED', 'UNREAD', ...CATEGORIES];
const RESERVED_NAMES = /^(inbox|spam|trash|sent|drafts?|starred|important|unread|chats?)$/i;
const MAX_NAME_LENGTH = 225;

/** Gmail tells names apart neither by case nor by slash, hyphen and space. */
const keyOf = (name: string): string =>
  name
    .trim()
    .toLowerCase()
    .replace(/[/\s-]/g, '-');

class Labels {
  private readonly byId = new Map<string, Label>(SYSTEM_IDS.map((id) => [id, { id, name: id, type: 'system' }]));
  private readonly byKey = new Map([...this.byId.values()].map((label) => [keyOf(label.name), label]));
  private created = 0;

  all(): Label[] {
    return [...this.byId.values()];
  }

  withId(id: string): Label | undefined {
    return this.byId.get(id);
  }

  named(name: string): Label | undefined {
    return this.byKey.get(keyOf(name));
  }

  create(name: string, looks: Omit<Label, 'id' | 'name' | 'type'> = {}): Label {
    this.checkName(name);
    const label: Label = { ...looks, id: `Label_${++this.created}`, name: name.trim(), type: 'user' };
    this.byId.set(label.id, label);
    this.byKey.set(keyOf(name), label);
    return label;
  }

  ensure(name: string): Label {
    return this.named(name) ?? this.create(name);
  }

  /** Only this label: those nested under it keep their names. */
  rename(label: Label, name: string): void {
    this.checkName(name, label);
    this.byKey.delete(keyOf(label.name));
    label.name = name.trim();
    this.byKey.set(keyOf(name), label);
  }

  private checkName(name: string, self?: Label): void {
    if (!name.trim() || name.length > MAX_NAME_LENGTH || RESERVED_NAMES.test(name.trim())) {
      throw invalidArgument('Invalid label name');
    }
    const holder = this.named(name);
    if (holder && holder !== self) throw new ApiError(409, 'aborted', 'Label name exists or conflicts');
  }

  delete(label: Label): void {
    this.byId.delete(label.id);
    this.byKey.delete(keyOf(label.name));
  }
}

const PREFIXES = /^(?:(?:re|aw|sv|antw|odp|res|fwd?|wg|回复|回覆|答复|返信)\s*(?:\[\d+\]\s*)?[:：]\s*)+/i;
const FORWARD = /^(fwd?|wg)\s*:/i;
const RECENT_PER_SUBJECT = 30;

function bareSubject(mime: MimePart): string {
  return headerOf(mime, 'subject').trim().replace(PREFIXES, '').replace(/\s+/g, ' ');
}

/** Mail written through the API joins a thread only if both reply headers and the subject agree with it. */
export function continuesThread(mime: MimePart, thread: MimePart[]): boolean {
  const known = new Set(thread.flatMap((other) => messageIdsOf(other, 'message-id')));
  const subject = bareSubject(mime);
  return (
    ['in-reply-to', 'references'].every((header) => messageIdsOf(mime, header).some((id) => known.has(id))) &&
    thread.some((other) => bareSubject(other) === subject)
  );
}

/** Finds the thread that arriving mail belongs to. */
export class ThreadIndex {
  private readonly byTakeoutId = new Map<string, string>();
  private readonly byMessageId = new Map<string, string>();
  /** Joins replies whose common parent is missing, or comes later. */
  private readonly byReference = new Map<string, string>();
  private readonly bySubject = new Map<string, { threadId: string; mime: MimePart }[]>();

  constructor(
    private readonly isOwn: (address: string) => boolean,
    private readonly exists: (threadId: string) => boolean,
  ) {}

  add(mime: MimePart, threadId: string): void {
    this.byTakeoutId.set(headerOf(mime, 'x-gm-thrid'), threadId);
    for (const id of messageIdsOf(mime, 'message-id')) this.byMessageId.set(id, threadId);
    for (const id of messageIdsOf(mime, 'references', 'in-reply-to')) this.byReference.set(id, threadId);
    const subject = bareSubject(mime).toLowerCase();
    const earlier = this.bySubject.get(subject) ?? [];
    if (subject) this.bySubject.set(subject, [{ threadId, mime }, ...earlier.slice(0, RECENT_PER_SUBJECT)]);
  }

  find(mime: MimePart): string | undefined {
    return this.candidates(mime).find((threadId) => threadId !== undefined && this.exists(threadId));
  }

  private candidates(mime: MimePart): (string | undefined)[] {
    const takeoutId = headerOf(mime, 'x-gm-thrid');
    if (takeoutId) return [this.byTakeoutId.get(takeoutId)];
    const references = messageIdsOf(mime, 'references', 'in-reply-to').reverse();
    return [
      ...references.map((id) => this.byMessageId.get(id)),
      ...[...references, ...messageIdsOf(mime, 'message-id')].map((id) => this.byReference.get(id)),
      references.length === 0 ? this.withSameSubjectAndPeople(mime) : undefined,
    ];
  }

  private withSameSubjectAndPeople(mime: MimePart): string | undefined {
    const subject = headerOf(mime, 'subject');
    if (!PREFIXES.test(subject) || FORWARD.test(subject)) return undefined;
    const people = new Set(this.othersIn(mime));
    return this.bySubject
      .get(bareSubject(mime).toLowerCase())
      ?.find((earlier) => this.othersIn(earlier.mime).some((address) => people.has(address)))?.threadId;
  }

  private othersIn(mime: MimePart): string[] {
    return addressesOf(mime, 'from', 'to', 'cc')
      .map(({ address }) => address.toLowerCase())
      .filter((address) => address && !this.isOwn(address));
  }
}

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
  /** Every message in the order in which it was stored or rewritten, so that an index can catch up. */
  readonly arrivals: Message[] = [];
  readonly drafts = new Map<string, Message>();
  /** By draft id, the message that the owner sent it as. */
  readonly sentDrafts = new Map<string, Message>();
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
    this.arrivals.push(message);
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
