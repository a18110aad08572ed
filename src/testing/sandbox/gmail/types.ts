export interface Address {
  name: string;
  address: string;
}

export interface SendAs {
  address: string;
  name?: string;
  /** HTML, as Gmail stores it. */
  signature?: string;
}

/** A message as the owner sees it at the moment of asking. Labels are names: `INBOX`, `reply_needed`. */
export interface MessageView {
  id: string;
  threadId: string;
  labels: string[];
  /** When Gmail received it, in epoch milliseconds. */
  date: number;
  source: string | undefined;
  from: Address;
  to: Address[];
  cc: Address[];
  bcc: Address[];
  subject: string;
  /** The plain text parts, or '' if there are none. Line ends are `\n`. */
  text: string;
  /** The HTML parts, or '' if there are none. */
  html: string;
  attachments: string[];
  /** Decoded values by lower-case name; the first of each name. */
  headers: Record<string, string>;
  raw: Buffer;
}

export interface ThreadView {
  id: string;
  /** Every label on any of its messages, system labels included. */
  labels: string[];
  /** Oldest first, drafts included. */
  messages: MessageView[];
}

export interface DraftView extends MessageView {
  draftId: string;
}

export interface Delivery {
  /** Names, created if need be. The default is `INBOX` and `UNREAD`, or `SENT` for mail from the owner. */
  labels?: string[];
  /** Added to the default labels, as a filter would. */
  addLabels?: string[];
  /** When Gmail received it. The default is now. */
  date?: number;
  /** How long searches miss it. */
  searchLagMs?: number;
  /** Puts it in this thread, whatever its headers say. */
  threadId?: string;
  source?: string;
}

export interface Mail {
  /** Deliver oldest first: a thread's id is the id of the first message delivered to it. */
  deliver(raw: Buffer | string, delivery?: Delivery): MessageView;
  message(id: string): MessageView;
  thread(id: string): ThreadView;
  /** In order of creation. */
  threads(): ThreadView[];
  drafts(): DraftView[];
  /** What the script sent, not what the owner did. */
  sent(): MessageView[];
  /** The names of the owner's labels, without the system's. */
  labels(): string[];
  /** The cursor that stands for all that has happened so far. */
  historyId(): string;
  /** Makes every history cursor handed out so far stale. */
  expireHistory(): void;
}

export interface Writing {
  text: string;
  from?: string;
  to?: string;
  cc?: string;
  subject?: string;
}

/** What the owner does in Gmail. Threads and drafts are given by id, labels by name. */
export interface OwnerActions {
  label(threadId: string, name: string): void;
  unlabel(threadId: string, name: string): void;
  archive(threadId: string): void;
  moveToInbox(threadId: string): void;
  trash(threadId: string): void;
  spam(threadId: string): void;
  deleteForever(threadId: string): void;
  createLabel(name: string): void;
  /** As in Gmail's settings, where the labels nested under it move along. */
  renameLabel(name: string, newName: string): void;
  deleteLabel(name: string): void;
  reply(threadId: string, writing: Writing): MessageView;
  compose(writing: Writing): MessageView;
  beginDraft(threadId: string, writing: Writing): DraftView;
  editDraft(draftId: string, changes: Partial<Writing>): DraftView;
  discardDraft(draftId: string): void;
  sendDraft(draftId: string): MessageView;
  /** The draft leaves the drafts and waits in its thread; it is sent when the clock reaches `at`. */
  scheduleDraft(draftId: string, at: number): MessageView;
}
