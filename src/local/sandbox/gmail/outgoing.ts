import { invalidArgument } from '../errors';
import { formatAddress, withHeaders } from '../mime/compose';
import { addressesOf } from '../mime/headers';
import { parseMime } from '../mime/parse';
import { newDraftId, sentLabels } from './incoming';
import type { Mailbox, Message } from './mailbox';
import { continuesThread } from './threading';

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
  return { raw, mime: parseMime(raw, { guessHeaderCharset: false }), threadId };
}

/** Reads the `{raw, threadId}` of an API request. */
export function acceptOutgoing(mailbox: Mailbox, resource: unknown): Outgoing {
  const { raw, threadId } = (resource ?? {}) as { raw?: unknown; threadId?: string };
  if (typeof raw !== 'string' || !raw) throw invalidArgument("'raw' RFC822 payload message string required");
  if (!/^[\w+/-]+={0,2}$/.test(raw))
    throw invalidArgument("Invalid value at 'raw' (TYPE_BYTES), Base64 decoding failed");
  const thread = threadId ? mailbox.thread(threadId).map(({ mime }) => mime) : [];
  const outgoing = stamp(mailbox, Buffer.from(raw, 'base64url'), threadId);
  for (const header of ['To', 'Cc', 'Bcc']) {
    const recipients = addressesOf(outgoing.mime, header.toLowerCase());
    if (recipients.some(({ address }) => !/^("[^"]+"|[^\s@]+)@[^\s@]+$/.test(address))) {
      throw invalidArgument(`Invalid ${header} header`);
    }
  }
  return continuesThread(outgoing.mime, thread) ? outgoing : { ...outgoing, threadId: undefined };
}

export function send(mailbox: Mailbox, outgoing: Outgoing): Message {
  return mailbox.add({ ...outgoing, labelIds: sentLabels(mailbox, outgoing.mime), date: mailbox.clock.now });
}

/** Every save makes a new message under the same draft id. */
export function saveDraft(mailbox: Mailbox, outgoing: Outgoing, former?: Message): Message {
  const draftId = former?.draftId ?? newDraftId(mailbox);
  const draft = mailbox.add({ ...outgoing, labelIds: ['DRAFT'], date: mailbox.clock.now, draftId });
  if (former) mailbox.remove(former);
  return draft;
}
