import { withHeaders } from '../mime/compose';
import { addressesOf, messageIdsOf } from '../mime/headers';
import { type MimePart, parseMime } from '../mime/parse';
import type { Mailbox, Message } from './mailbox';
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

export const newDraftId = (mailbox: Mailbox): string => `r-${BigInt(`0x${mailbox.newId()}`)}`;

/** Self-addressed mail is one message, both sent and in the inbox. */
export function sentLabels(mailbox: Mailbox, mime: MimePart): string[] {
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
