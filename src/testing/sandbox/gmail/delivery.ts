import { invalidArgument, NotModelled } from '../errors';
import {
  addressesOf,
  allParts,
  bodyOf,
  bodyText,
  composeMime,
  formatAddress,
  headerOf,
  type MimePart,
  messageIdsOf,
  parseMime,
  withHeaders,
} from '../mime';
import { continuesThread, type Label, type Mailbox, type Message } from './mailbox';
import type { Address, Delivery, DraftView, Mail, MessageView, OwnerActions, ThreadView, Writing } from './types';

function deliver(mailbox: Mailbox, received: Buffer, delivery: Delivery): Message {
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
function stamp(mailbox: Mailbox, written: Buffer, threadId: string | undefined): Outgoing {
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
  const { raw, threadId, ...rest } = (resource ?? {}) as { raw?: unknown; threadId?: string };
  if (Object.keys(rest).length > 0) throw new NotModelled(`a message with ${Object.keys(rest)}`);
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
    mailbox.arrivals.push(former);
    return Object.assign(former, { raw: outgoing.raw, mime: outgoing.mime });
  }
  const draftId = former?.draftId ?? newDraftId(mailbox);
  const draft = mailbox.add({ ...outgoing, labelIds: ['DRAFT'], date: mailbox.clock.now, draftId });
  if (mailbox.quirks.includes('late-search')) draft.searchableAt = draft.date + 90_000;
  if (mailbox.quirks.includes('blind-search')) draft.searchableAt = Number.POSITIVE_INFINITY;
  if (former) mailbox.remove(former);
  return draft;
}

function viewMessage(mailbox: Mailbox, message: Message): MessageView {
  const { id, threadId, date, source, raw, mime } = message;
  return {
    id,
    threadId,
    date,
    source,
    raw,
    labels: message.labelIds.flatMap((labelId) => mailbox.labels.withId(labelId)?.name ?? []),
    subject: headerOf(mime, 'subject'),
    // Most callers want only ids and labels, so addresses and bodies are read on demand.
    get from(): Address {
      return addressesOf(mime, 'from')[0] ?? { name: '', address: '' };
    },
    get to(): Address[] {
      return addressesOf(mime, 'to');
    },
    get cc(): Address[] {
      return addressesOf(mime, 'cc');
    },
    get bcc(): Address[] {
      return addressesOf(mime, 'bcc');
    },
    get text(): string {
      return bodyText(mime, 'text/plain');
    },
    get html(): string {
      return bodyText(mime, 'text/html');
    },
    attachments: allParts(mime).flatMap(({ filename }) => filename || []),
    headers: Object.fromEntries(mime.headers.map(({ name, value }) => [name.toLowerCase(), value]).reverse()),
  };
}

function viewDraft(mailbox: Mailbox, message: Message): DraftView {
  return Object.assign(viewMessage(mailbox, message), { draftId: message.draftId ?? '' });
}

function viewThread(mailbox: Mailbox, id: string): ThreadView {
  const messages = mailbox.thread(id).map((message) => viewMessage(mailbox, message));
  return { id, labels: [...new Set(messages.flatMap(({ labels }) => labels))], messages };
}

export function createMail(mailbox: Mailbox): Mail {
  return {
    deliver: (raw, delivery = {}) =>
      viewMessage(mailbox, deliver(mailbox, typeof raw === 'string' ? Buffer.from(raw) : raw, delivery)),
    message: (id) => viewMessage(mailbox, mailbox.message(id)),
    thread: (id) => viewThread(mailbox, id),
    threads: () => [...mailbox.threads.keys()].map((id) => viewThread(mailbox, id)),
    drafts: () => [...mailbox.drafts.values()].map((draft) => viewDraft(mailbox, draft)),
    sent: () => mailbox.sentByScript.map((message) => viewMessage(mailbox, message)),
    labels: () => mailbox.labels.all().flatMap(({ type, name }) => (type === 'user' ? [name] : [])),
    historyId: () => String(mailbox.history.latestId),
    expireHistory: () => mailbox.history.expire(),
  };
}

export function createOwner(mailbox: Mailbox): OwnerActions {
  const relabel = (threadId: string, add: string[], remove: string[]): void =>
    mailbox.relabel(mailbox.thread(threadId), add, remove);

  function existingLabel(name: string): Label {
    const label = mailbox.labels.named(name);
    if (!label) throw new Error(`There is no label "${name}".`);
    return label;
  }

  function sendNow(unsent: Message): Message {
    const sent = send(mailbox, stamp(mailbox, unsent.raw, unsent.threadId));
    mailbox.remove(unsent);
    if (unsent.draftId) mailbox.sentDrafts.set(unsent.draftId, sent);
    return sent;
  }

  return {
    label: (threadId, name) => relabel(threadId, [mailbox.labels.ensure(name).id], []),
    unlabel: (threadId, name) => relabel(threadId, [], [existingLabel(name).id]),
    archive: (threadId) => relabel(threadId, [], ['INBOX']),
    moveToInbox: (threadId) => relabel(threadId, ['INBOX'], ['TRASH', 'SPAM']),
    trash: (threadId) => relabel(threadId, ['TRASH'], ['INBOX']),
    spam: (threadId) => relabel(threadId, ['SPAM'], ['INBOX']),
    deleteForever(threadId) {
      for (const message of [...mailbox.thread(threadId)]) mailbox.remove(message);
    },
    createLabel: (name) => void mailbox.labels.create(name),
    renameLabel(name, newName) {
      const label = existingLabel(name);
      const oldName = label.name;
      const nested = mailbox.labels.all().filter((each) => each.name.startsWith(`${oldName}/`));
      for (const each of [label, ...nested]) mailbox.labels.rename(each, newName + each.name.slice(oldName.length));
    },
    deleteLabel(name) {
      const label = existingLabel(name);
      mailbox.relabel([...mailbox.labelled(label.id)], [], [label.id]);
      mailbox.labels.delete(label);
    },
    reply: (threadId, writing) => viewMessage(mailbox, send(mailbox, writeReply(mailbox, threadId, writing))),
    compose: (writing) => viewMessage(mailbox, send(mailbox, write(mailbox, writing))),
    beginDraft: (threadId, writing) => viewDraft(mailbox, saveDraft(mailbox, writeReply(mailbox, threadId, writing))),
    editDraft(draftId, changes) {
      const draft = mailbox.draft(draftId);
      return viewDraft(mailbox, saveDraft(mailbox, rewrite(mailbox, draft, changes), draft));
    },
    discardDraft: (draftId) => mailbox.remove(mailbox.draft(draftId)),
    sendDraft: (draftId) => viewMessage(mailbox, sendNow(mailbox.draft(draftId))),
    scheduleDraft(draftId, at) {
      const draft = mailbox.draft(draftId);
      const outgoing = stamp(mailbox, draft.raw, draft.threadId);
      const waiting = mailbox.add({ ...outgoing, labelIds: [], date: mailbox.clock.now, scheduled: true });
      mailbox.remove(draft);
      mailbox.clock.setAlarm(at, () => mailbox.messages.has(waiting.id) && sendNow(waiting));
      return viewMessage(mailbox, waiting);
    },
  };
}

interface Threading {
  threadId: string | undefined;
  inReplyTo: string;
  references: string;
}

function write(mailbox: Mailbox, { from, to, cc, subject, text }: Writing, threading?: Threading): Outgoing {
  const headers = {
    From: from,
    To: to,
    Cc: cc,
    Subject: subject,
    'In-Reply-To': threading?.inReplyTo,
    References: threading?.references,
  };
  return stamp(mailbox, composeMime({ headers, text }), threading?.threadId);
}

function addressList({ mime }: Message, header: string): string {
  return addressesOf(mime, header).map(formatAddress).join(', ');
}

function writeReply(mailbox: Mailbox, threadId: string, writing: Writing): Outgoing {
  const parent = mailbox.thread(threadId).findLast(({ draftId, scheduled }) => !draftId && !scheduled);
  if (!parent) throw new Error(`Thread ${threadId} has no message to reply to.`);
  const inReplyTo = headerOf(parent.mime, 'message-id');
  const references = `${headerOf(parent.mime, 'references')} ${inReplyTo}`.trim();
  const to = parent.labelIds.includes('SENT')
    ? addressList(parent, 'to')
    : addressList(parent, 'reply-to') || addressList(parent, 'from');
  const subject = `Re: ${headerOf(parent.mime, 'subject').replace(/^re:\s*/i, '')}`;
  return write(mailbox, { to, subject, ...writing }, { threadId, inReplyTo, references });
}

/** Gmail's composer keeps no custom header, and a new subject starts a new thread. */
function rewrite(mailbox: Mailbox, draft: Message, changes: Partial<Writing>): Outgoing {
  const before = {
    from: addressList(draft, 'from'),
    to: addressList(draft, 'to'),
    cc: addressList(draft, 'cc'),
    subject: headerOf(draft.mime, 'subject'),
    text: bodyText(draft.mime, 'text/plain'),
  };
  const after = { ...before, ...changes };
  return write(mailbox, after, {
    threadId: after.subject === before.subject ? draft.threadId : undefined,
    inReplyTo: headerOf(draft.mime, 'in-reply-to'),
    references: headerOf(draft.mime, 'references'),
  });
}
