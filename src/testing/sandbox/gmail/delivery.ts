import { invalidArgument } from '../errors';
import { formatAddress, withHeaders } from '../mime/compose';
import { addressesOf, bodyOf, type MimePart, messageIdsOf, parseMime } from '../mime/parse';
import { continuesThread, type Mailbox, type Message } from './mailbox';
import type { Delivery } from './types';

export function deliver(mailbox: Mailbox, received: Buffer, delivery: Delivery): Message {
  const { raw, mime } = withMessageId(mailbox, withoutPreamble(received));
  const names = [...(delivery.labels ?? usualLabels(mailbox, mime)), ...(delivery.addLabels ?? [])];
  const labelIds = [...new Set(names.map((name) => mailbox.labels.ensure(name).id))];
  if (delivery.threadId) mailbox.thread(delivery.threadId);
  return mailbox.add({
    raw,
    mime,
    labelIds,
    threadId: delivery.threadId ?? mailbox.threadIndex.find(mime),
    date: Math.round(delivery.date ?? mailbox.clock.now),
    searchableAt: mailbox.clock.now + (delivery.searchLagMs ?? 0),
    source: delivery.source,
    ...(labelIds.includes('DRAFT') && { draftId: newDraftId(mailbox) }),
  });
}

const newDraftId = (mailbox: Mailbox): string => `r-${BigInt(`0x${mailbox.newId()}`)}`;

/** Self-addressed mail is one message, both sent and in the inbox. */
function sentLabels(mailbox: Mailbox, mime: MimePart): string[] {
  const toSelf = addressesOf(mime, 'to', 'cc', 'bcc').some(({ address }) => mailbox.isOwn(address));
  return toSelf ? ['UNREAD', 'SENT', 'INBOX'] : ['SENT'];
}

function usualLabels(mailbox: Mailbox, mime: MimePart): string[] {
  const fromOwner = addressesOf(mime, 'from').some(({ address }) => mailbox.isOwn(address));
  return fromOwner ? sentLabels(mailbox, mime) : ['UNREAD', 'INBOX'];
}

/** Saved mail may start with a byte-order mark, blank lines or an mbox separator. */
function withoutPreamble(raw: Buffer): Buffer {
  const preamble = /^(?:\xef\xbb\xbf)?[ \t\r\n]*(?:>?From (?! *:).*\r?\n)?/.exec(raw.toString('latin1', 0, 1000));
  return raw.subarray(preamble?.[0].length);
}

/** Gmail's servers give a Message-ID to mail that arrives without a usable one. */
function withMessageId(mailbox: Mailbox, received: Buffer): Pick<Message, 'raw' | 'mime'> {
  const mime = parseMime(received);
  if (messageIdsOf(mime, 'message-id').length > 0) return { raw: received, mime };
  const raw = withHeaders(received, { 'Message-ID': `<${mailbox.newId()}SMTPIN_ADDED_MISSING@mx.google.com>` });
  return { raw, mime: parseMime(raw) };
}

export interface Outgoing extends Pick<Message, 'raw' | 'mime'> {
  threadId: string | undefined;
}

/** Gmail sets the Message-ID and the date itself, and sends only from the account's own addresses. */
export function stamp(mailbox: Mailbox, written: Buffer, threadId: string | undefined): Outgoing {
  const [sender] = addressesOf(parseMime(written), 'from');
  const raw = withHeaders(written, {
    'Message-ID': `<CA+${mailbox.newId()}@mail.gmail.com>`,
    Date: new Date(mailbox.clock.now).toUTCString(),
    ...(!mailbox.isOwn(sender?.address ?? '') && { From: formatAddress(mailbox.addresses[0]) }),
  });
  // Header text that the writer failed to encode comes out garbled.
  return { raw, mime: leftUndecoded(mailbox, parseMime(raw, { guessHeaderCharset: false }), raw), threadId };
}

function leftUndecoded({ quirks }: Mailbox, mime: MimePart, raw: Buffer): MimePart {
  if (quirks.includes('undecoded-bodies')) {
    const headers = mime.headers.filter(({ name }) => !/^content-transfer-encoding$/i.test(name));
    return { ...mime, headers, charset: 'utf-8', encodedBody: Buffer.from(bodyOf(mime).toString('utf8')) };
  }
  if (!quirks.includes('undecoded-headers')) return mime;
  const subject = /^Subject: (.*)/im.exec(raw.toString('latin1'))?.[1] ?? '';
  return {
    ...mime,
    headers: mime.headers.map((each) => (each.name === 'Subject' ? { ...each, value: subject } : each)),
  };
}

/** Reads the `{raw, threadId}` of an API request. */
export function acceptOutgoing(mailbox: Mailbox, resource: unknown): Outgoing {
  const { raw, threadId } = (resource ?? {}) as { raw?: unknown; threadId?: string };
  if (typeof raw !== 'string' || !raw) throw invalidArgument("'raw' RFC822 payload message string required");
  if (/[^\w+/=-]|^=|=[^=]|===/.test(raw))
    throw invalidArgument("Invalid value at 'raw' (TYPE_BYTES), Base64 decoding failed");
  const thread = threadId ? mailbox.thread(threadId).map(({ mime }) => mime) : [];
  const outgoing = stamp(mailbox, Buffer.from(raw, 'base64url'), threadId);
  for (const header of ['To', 'Cc', 'Bcc']) {
    const recipients = addressesOf(outgoing.mime, header.toLowerCase());
    if (recipients.some(({ address }) => !/^("[^"]+"|[^\s@]+)@[^\s@]+$/.test(address))) {
      throw invalidArgument(`Invalid ${header} header`);
    }
  }
  const joins = continuesThread(outgoing.mime, thread) && !mailbox.quirks.includes('replies-start-threads');
  return joins ? outgoing : { ...outgoing, threadId: undefined };
}

export function send(mailbox: Mailbox, outgoing: Outgoing): Message {
  return mailbox.add({ ...outgoing, labelIds: sentLabels(mailbox, outgoing.mime), date: mailbox.clock.now });
}

/** Every save makes a new message under the same draft id. */
export function saveDraft(mailbox: Mailbox, outgoing: Outgoing, former?: Message): Message {
  if (former && mailbox.quirks.includes('draft-keeps-message-id')) {
    return Object.assign(former, { raw: outgoing.raw, mime: outgoing.mime });
  }
  const draftId = former?.draftId ?? newDraftId(mailbox);
  const draft = mailbox.add({ ...outgoing, labelIds: ['DRAFT'], date: mailbox.clock.now, draftId });
  if (mailbox.quirks.includes('late-search')) draft.searchableAt = draft.date + 90_000;
  if (mailbox.quirks.includes('blind-search')) draft.searchableAt = Number.POSITIVE_INFINITY;
  if (former) mailbox.remove(former);
  return draft;
}
