import { addressesOf, headerOf } from '../mime/headers';
import { allParts, bodyText } from '../mime/parse';
import { deliver } from './incoming';
import type { Mailbox, Message } from './mailbox';
import type { DraftView, Mail, MessageView, ThreadView } from './types';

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
