import { invalidArgument } from '../errors';
import { formatAddress, withHeaders } from '../mime/compose';
import { addressesOf } from '../mime/headers';
import { bodyOf, type MimePart, parseMime } from '../mime/parse';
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
