import { attempt, type Result, success, unwrap } from '../../core/errors';
import { unique, zip } from '../../core/lists';
import type { Mailbox, MessageStub, Relabelling } from '../../core/ports/mailbox';
import { hasInvitation } from '../../mail/attachments';
import type { GmailMessage, GmailPart, Message } from '../../mail/message';
import { withAllInlineAnswers } from '../../mail/quotes/inline-answers';
import { attachedParts, type FilePart, fileParts, missingBodies, readMessage } from '../../mail/read';
import type { Labels } from './labels';
import type { GmailCall, Transport } from './transport';

const STUB_FIELDS = 'id,threadId,labelIds,internalDate';
const MESSAGE_FIELDS = `${STUB_FIELDS},payload`;
/** Older messages of a longer thread are not parsed. */
const LONGEST_CONVERSATION = 100;

interface Reader
  extends Pick<
    Mailbox,
    'messages' | 'headers' | 'outlines' | 'conversations' | 'files' | 'forget' | 'alreadyRead' | 'fileRefs' | 'download'
  > {
  /** Keeps what was read in step with our own changes. */
  relabelled(changes: Relabelling[]): void;
}

export function toStub({ id, threadId, labelIds, internalDate }: GmailMessage, labels: Labels): MessageStub {
  return { id, threadId, labels: labels.fromIds(labelIds), date: Number(internalDate) };
}

function getContent(messageId: string, attachmentId: string): GmailCall {
  return { path: `messages/${messageId}/attachments/${attachmentId}`, units: 20, expect: 'size' };
}

export function createReader(transport: Transport, labels: Labels): Reader {
  const bodies = new Map<string, Message>();
  const files = new Map<string, FilePart[]>();
  const outlines = new Map<string, MessageStub[]>();

  const get = (kind: string, id: string, format: string, fields: string, units: number): GmailCall => ({
    path: `${kind}/${encodeURIComponent(id)}`,
    query: { format, fields: kind === 'threads' ? `messages(${fields})` : fields },
    units,
    expect: kind === 'threads' ? 'messages' : 'id',
  });

  const parse = (gmail: GmailMessage): Message => readMessage(gmail, labels.fromIds(gmail.labelIds));

  const contentOf = (messageId: string, { body: { attachmentId, data = '' } = {} }: GmailPart): string => {
    if (data || !attachmentId) return data;
    return transport.one<{ data?: string }>(getContent(messageId, attachmentId)).data ?? '';
  };

  const parseWithBody = (gmail: GmailMessage): Message => {
    for (const part of missingBodies(gmail)) part.body = { ...part.body, data: contentOf(gmail.id, part) };
    const message = parse(gmail);
    if (message.attachments.length > 0 || hasInvitation(message)) files.set(gmail.id, fileParts(gmail));
    return message;
  };

  const fetch = <Wire, T>(calls: GmailCall[], convert: (wire: Wire) => T): Result<T>[] =>
    transport.all<Wire>(calls).map((result) => attempt(() => convert(unwrap(result))));

  const cached = <T>(known: Map<string, T>, ids: string[], read: (ids: string[]) => Result<T>[]): Result<T>[] => {
    const wanted = unique(ids).filter((id) => !known.has(id));
    const fresh = new Map(zip(wanted, read(wanted)));
    for (const [id, result] of fresh) if (result.ok) known.set(id, result.value);
    return ids.map((id) => fresh.get(id) ?? success(known.get(id) as T));
  };

  return {
    messages: (ids) =>
      cached(bodies, ids, (wanted) =>
        fetch(
          wanted.map((id) => get('messages', id, 'full', MESSAGE_FIELDS, 60)),
          parseWithBody,
        ),
      ),
    headers: (ids) =>
      cached(new Map(bodies), ids, (wanted) =>
        fetch(
          wanted.map((id) => get('messages', id, 'metadata', MESSAGE_FIELDS, 20)),
          parse,
        ),
      ),
    outlines: (threadIds) =>
      cached(outlines, threadIds, (wanted) =>
        fetch(
          wanted.map((id) => get('threads', id, 'minimal', STUB_FIELDS, 40)),
          ({ messages }: { messages: GmailMessage[] }) => messages.map((message) => toStub(message, labels)),
        ),
      ),
    conversations: (threadIds) =>
      fetch(
        threadIds.map((id) => get('threads', id, 'full', MESSAGE_FIELDS, 120)),
        ({ messages }: { messages: GmailMessage[] }) =>
          withAllInlineAnswers(
            messages.slice(-LONGEST_CONVERSATION).map((gmail) => {
              const message = bodies.get(gmail.id) ?? parseWithBody(gmail);
              bodies.set(gmail.id, message);
              return message;
            }),
          ),
      ),
    files: (messageId) =>
      attachedParts(transport.one<GmailMessage>(get('messages', messageId, 'full', MESSAGE_FIELDS, 60))).map(
        ({ filename, mimeType, part }) => ({ filename, mimeType, base64url: contentOf(messageId, part) }),
      ),
    alreadyRead: (threadId) =>
      [...bodies.values()].filter((each) => each.threadId === threadId).sort((a, b) => a.date - b.date),
    fileRefs: (ids) =>
      zip(
        ids,
        cached(files, ids, (wanted) =>
          fetch(
            wanted.map((id) => get('messages', id, 'full', MESSAGE_FIELDS, 60)),
            fileParts,
          ),
        ),
      ).map(([messageId, parts]) =>
        attempt(() => unwrap(parts).map(({ body: _, ...part }, position) => ({ ...part, messageId, position }))),
      ),
    download: (refs) => {
      const wanted = refs.map(({ messageId, position }) => {
        const { data = '', attachmentId } = files.get(messageId)?.[position]?.body ?? {};
        return { data, call: !data && attachmentId ? getContent(messageId, attachmentId) : undefined };
      });
      const calls = wanted.flatMap(({ call }) => call ?? []);
      const answers = fetch(calls, ({ data = '' }: { data?: string }) => data);
      return wanted.map(({ data, call }) => (call && answers.shift()) || success(data));
    },
    forget: (threadIds) => {
      const changed = new Set(threadIds);
      for (const id of changed) outlines.delete(id);
      for (const { id, threadId } of bodies.values()) if (changed.has(threadId)) bodies.delete(id);
    },
    relabelled: (changes) => {
      const byThread = new Map(changes.map((change) => [change.threadId, change]));
      for (const message of [...bodies.values(), ...[...outlines.values()].flat()]) {
        const change = byThread.get(message.threadId);
        if (!change || message.labels.includes('DRAFT')) continue;
        message.labels = unique([...message.labels.filter((label) => !change.remove.includes(label)), ...change.add]);
      }
    },
  };
}
