import { composeMime, formatAddress } from '../mime/compose';
import { addressesOf, allParts, bodyText, headerOf } from '../mime/parse';
import { deliver, type Outgoing, saveDraft, send, stamp } from './delivery';
import type { Label, Mailbox, Message } from './mailbox';
import type { DraftView, Mail, MessageView, OwnerActions, ThreadView, Writing } from './types';

export function viewMessage(mailbox: Mailbox, message: Message): MessageView {
  const { id, threadId, date, source, raw, mime } = message;
  return {
    id,
    threadId,
    date,
    source,
    raw,
    labels: message.labelIds.flatMap((labelId) => mailbox.labels.withId(labelId)?.name ?? []),
    from: addressesOf(mime, 'from')[0] ?? { name: '', address: '' },
    to: addressesOf(mime, 'to'),
    cc: addressesOf(mime, 'cc'),
    bcc: addressesOf(mime, 'bcc'),
    subject: headerOf(mime, 'subject'),
    // Most callers want only ids and labels, so bodies are decoded on demand.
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

export function viewDraft(mailbox: Mailbox, message: Message): DraftView {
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
