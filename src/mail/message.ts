// Each limit is far above real mail. Past one, the message is read that far and `clipped` says so.

/** Bytes of text and HTML decoded for one message. Attachments have limits of their own. */
export const MAX_BODY_BYTES = 2_000_000;
export const MAX_MIME_DEPTH = 30;
export const MAX_MIME_PARTS = 1_000;
export const MAX_HTML_DEPTH = 5_000;
export const MAX_HEADER_CHARS = 64_000;

export const CLIPPED = {
  size: `Only the first ${MAX_BODY_BYTES / 1e6} MB of its text can be read.`,
  mimeDepth: `Parts nested more than ${MAX_MIME_DEPTH} deep were not read.`,
  mimeParts: `Only its first ${MAX_MIME_PARTS} parts were read.`,
  htmlDepth: `Its HTML was read up to where it nests more than ${MAX_HTML_DEPTH} deep.`,
  header: `A header was cut at ${MAX_HEADER_CHARS} characters.`,
};

export interface Address {
  /** Empty when the header gives none. */
  name: string;
  /** Lower case. */
  email: string;
}

/** An address that the owner can send from: the account's own, or an alias. */
export interface Identity extends Address {
  signatureHtml: string;
  isDefault: boolean;
}

export interface Owner extends Address {
  identities: Identity[];
}

export interface Attachment {
  filename: string;
  mimeType: string;
  size: number;
  /** A logo, a picture in a signature or a digital signature. It is never read. */
  isDecoration?: boolean;
  /** What the file says. This and the next two are set by `mail.withAttachments`. */
  text?: string;
  /** Why it has no text, as a sentence: it is locked, damaged or over a limit. */
  unread?: string;
  /** Which limit cut its text short, if one did. */
  clipped?: string;
}

export interface Link {
  url: string;
  /** The words that the reader sees in its place; empty when they see the address. */
  text: string;
}

/** A message as agents read it. */
export interface Message {
  id: string;
  threadId: string;
  /** Names, not ids: `INBOX`, `SENT`, `todo`. */
  labels: string[];
  /** When Gmail received it, in epoch milliseconds. */
  date: number;
  from: Address;
  replyTo: Address[];
  to: Address[];
  cc: Address[];
  subject: string;
  /** Every header by its lower-case name; the first wins where one repeats. */
  headers: Record<string, string>;
  /** What the sender wrote this time: decoded, hidden text and quoted history removed. */
  text: string;
  /** The same with its history, for quoting in a reply. */
  fullText: string;
  attachments: Attachment[];
  /** The web links that a reader could see, in order, each once. Absent when there are none. */
  links?: Link[];
  /** The schema.org items in its HTML (orders, parcels, bookings), each with its `@type`. The sender's word alone. */
  structuredData?: Record<string, unknown>[];
  /** The lower-case MIME type of every part, containers included. */
  partTypes: string[];
  /** Which limit cut the message short, if one did. */
  clipped?: string;
  /** Why there is no text to go by, as a sentence: it is encrypted, say, or has only attachments. */
  unread?: string;
  /** Every address that a mail server says it delivered the message to, on the way here too. */
  deliveredTo?: string[];
  /** The owner has written to its sender before. Set by whoever looked that up. */
  isFromCorrespondent?: boolean;
  /** The owner asked for a reply to it, by label or by button. */
  isReplyWanted?: boolean;
}

/** A message in the Gmail API's `full` or `metadata` format. */
export interface GmailMessage {
  id: string;
  threadId: string;
  labelIds?: string[];
  internalDate?: string;
  snippet?: string;
  payload?: GmailPart;
}

export interface GmailPart {
  mimeType?: string;
  filename?: string;
  headers?: { name: string; value: string }[];
  body?: { size?: number; data?: string; attachmentId?: string };
  parts?: GmailPart[];
}
