import type { Attachment, Message, Owner } from '../../mail/message';
import type { AttachedFile } from '../../mail/mime';
import type { Result } from '../errors';

export interface MessageRef {
  id: string;
  threadId: string;
}

/** A message without its content. */
export interface MessageStub extends MessageRef {
  labels: string[];
  date: number;
}

/** Every condition applies to one message, not to its thread. Spam and trash are never found. */
export interface Search {
  /** A system label such as `INBOX`, the key of one of ours, or the name of one of the owner's. */
  label?: string;
  withoutLabels?: string[];
  after?: number;
  before?: number;
  /** Whole words or phrases. The message has one of each list: in the header that `field` names, or else anywhere. */
  terms?: { anyOf: string[]; field?: 'from' | 'to' | 'subject' }[];
  from?: string;
  to?: string;
  /** To at least one of these addresses. */
  toAny?: string[];
  notTo?: string;
}

/** One of the owner's mails, as a sample of their voice. A text is empty if it makes no good sample. */
export interface OwnReply {
  to: string[];
  cc: string[];
  /** Its first sentences. */
  opening: string;
  /** All of it, without what it quotes. It may be missing unless the whole was asked for. */
  text?: string;
}

export interface WantedReply {
  id: string;
  /** The opening alone costs a third. */
  isWhole: boolean;
}

/** What agents see of Gmail. Lists are read together and answered in order; no body is fetched twice in one execution. */
export interface MailReader {
  owner(): Owner;
  messages(ids: string[]): Result<Message>[];
  /** Messages without their text, at a third of the cost. */
  headers(ids: string[]): Result<Message>[];
  /** Each thread's messages, oldest first, drafts and trash included. */
  outlines(threadIds: string[]): Result<MessageStub[]>[];
  /** The same in full, at the price of two messages however long the thread is. */
  conversations(threadIds: string[]): Result<Message[]>[];
  /** Newest first, and at most `limit` for each search. */
  search(searches: Search[], limit: number): Result<MessageRef[]>[];
  /**
   * The same messages, each attachment with its `text`, or with `unread` and the cause. A bad file never fails its
   * message; an outage is thrown. It makes no request for a message without attachments, or a file read before.
   */
  withAttachments(messages: Message[]): Message[];
  /** The thread's messages that this execution has already read, oldest first. It makes no request. */
  alreadyRead?(threadId: string): Message[];
  /** Sent mail, which is kept between executions. Those for which the quota has no room fail with `deadline`. */
  ownReplies?(wanted: WantedReply[]): Result<OwnReply>[];
  /** Whether this minute's quota has room for so many bodies, and for acting on them. Reading more means sleeping. */
  hasRoomFor(messages: number): boolean;
}

/** Where a file is in a message. Gmail's own ids for attachments change from one read to the next. */
export interface FileRef {
  messageId: string;
  position: number;
  attachment: Attachment;
  /** As the sender declared it, in lower case; often empty. */
  charset: string;
  /** An invitation that is a part of the body, and so not among the message's attachments. */
  isInBody: boolean;
}

export interface MailEvent {
  kind: 'added' | 'deleted' | 'labelled' | 'unlabelled';
  threadId: string;
  messageId: string;
  /** All the message's labels at that moment. */
  labels: string[];
  /** For `labelled` and `unlabelled`, the ones that changed. */
  changed: string[];
}

export interface LabelSpec {
  /** The label's key: its name in all code and records, and in Gmail until the owner renames it. */
  name: string;
  /** A background from Gmail's palette. */
  color?: string;
  /** It is created when it is first put on a thread, so that an agent that is off leaves no empty label. */
  onDemand?: boolean;
}

export interface Relabelling {
  threadId: string;
  /** Only these messages, which lets many threads share a request. Otherwise the whole thread. */
  messageIds?: string[];
  add: string[];
  remove: string[];
}

export interface DraftRef {
  draftId: string;
  /** Changes with every save. */
  messageId: string;
}

export interface Mailbox extends Required<MailReader> {
  currentCursor(): string;
  /** Undefined when Gmail no longer remembers that far back. */
  history(cursor: string): { events: MailEvent[]; cursor: string } | undefined;
  /** The newest threads with a label, and whether each has changed since the cursor. */
  threadsWith(label: string, cursor: string, limit: number): { id: string; changed: boolean }[];
  /** Drops what was read about threads that have since changed. */
  forget(threadIds: string[]): void;

  /**
   * What the owner sees in Gmail for the label with this key, for text that they read. It makes no request, so it
   * gives the name as last seen. Any other text comes back as it is.
   */
  labelName(key: string): string;
  missingLabels(): string[];
  /** Makes those that do not exist. */
  createLabels(keys: string[]): void;
  /**
   * Applies `LABEL_PARENT` and `LABEL_NAMES` as far as they are right, and gives what is wrong with them. It makes no
   * request unless they have changed.
   */
  renameLabels(): string[];
  /** The same problems, each with its cure, without renaming anything. */
  labelNameProblems(): string[];
  relabel(changes: Relabelling[]): Result<unknown>[];

  /** The content of a message's attachments. */
  files(messageId: string): AttachedFile[];

  /** It makes no request for a message that has been read in full. */
  fileRefs(messageIds: string[]): Result<FileRef[]>[];
  /** Each file's content in base64url, after `fileRefs`. */
  download(files: FileRef[]): Result<string>[];

  drafts(): DraftRef[];
  /** The message that each draft holds now. */
  draftMessages(draftIds: string[]): Result<MessageStub>[];
  /** Sent once. With a `draftId`, it replaces that draft. */
  saveDrafts(drafts: { threadId?: string; mime: string; draftId?: string }[]): Result<DraftRef>[];
  deleteDrafts(draftIds: string[]): Result<unknown>[];
  /** Sent once. */
  send(mime: string): Result<MessageRef>;
}

/** Gmail's quota of units per minute. */
export interface Quota {
  unitsLeft(): number;
  /** By this execution. */
  unitsSpent(): number;
  /** How long until that many are left. */
  waitFor(units: number): number;
}
