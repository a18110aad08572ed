import { attempt, type Result, success, unwrap } from '../../core/errors';
import { unique, zip } from '../../core/lists';
import type { Mailbox, MessageStub, Relabelling, WantedReply } from '../../core/ports/mailbox';
import { hasInvitation } from '../../mail/attachments';
import type { GmailMessage, GmailPart, Message } from '../../mail/message';
import { withAllInlineAnswers } from '../../mail/quotes/inline-answers';
import { attachedParts, type FilePart, fileParts, missingBodies, readMessage } from '../../mail/read';
import type { Account } from './account';
import type { Labels } from './labels';
import type { GmailCall, Transport } from './transport';

const STUB_FIELDS = 'id,threadId,labelIds,internalDate';
const MESSAGE_FIELDS = `${STUB_FIELDS},snippet,payload`;
/** Older messages of a longer thread are not parsed. */
const LONGEST_CONVERSATION = 100;

/** A message with Gmail's snippet of it. Unless it is whole, it has no text. */
export interface Preview {
  message: Message;
  snippet: string;
  isWhole: boolean;
}

interface Reader
  extends Pick<
    Mailbox,
    'messages' | 'headers' | 'outlines' | 'conversations' | 'files' | 'forget' | 'alreadyRead' | 'fileRefs' | 'download'
  > {
  previews(wanted: WantedReply[]): Result<Preview>[];
  /** Keeps what was read in step with our own changes. */
  relabelled(changes: Relabelling[]): void;
}

export function toStub({ id, threadId, labelIds, internalDate }: GmailMessage, labels: Labels): MessageStub {
  return { id, threadId, labels: labels.fromIds(labelIds), date: Number(internalDate) };
}

function getContent(messageId: string, attachmentId: string): GmailCall {
  return { path: `messages/${messageId}/attachments/${attachmentId}`, units: 20, expect: 'size' };
}

interface DraftPage {
  drafts?: { message: GmailMessage }[];
  nextPageToken?: string;
}

const LIST_DRAFTS: GmailCall = { path: 'drafts', query: { maxResults: 500 }, units: 5 };

const stubOf = ({ id, threadId, labels, date }: Message): MessageStub => ({ id, threadId, labels, date });

/** `isAlone` says whether Gmail's history has shown the message start a thread, and no other mail join it. */
export function createReader(
  transport: Transport,
  account: Account,
  labels: Labels,
  isAlone: (message: Message) => boolean,
): Reader {
  const bodies = new Map<string, Message>();
  const snippets = new Map<string, string>();
  const files = new Map<string, FilePart[]>();
  const outlines = new Map<string, MessageStub[]>();

  const get = (kind: string, id: string, format: string, fields: string, units: number): GmailCall => ({
    path: `${kind}/${encodeURIComponent(id)}`,
    query: { format, fields: kind === 'threads' ? `messages(${fields})` : fields },
    units,
    expect: kind === 'threads' ? 'messages' : 'id',
  });

  const getWhole = (id: string): GmailCall => get('messages', id, 'full', MESSAGE_FIELDS, 60);
  const getHeaders = (id: string): GmailCall => get('messages', id, 'metadata', MESSAGE_FIELDS, 20);

  const parse = (gmail: GmailMessage): Message => readMessage(gmail, labels.fromIds(gmail.labelIds));

  const contentOf = (messageId: string, { body: { attachmentId, data = '' } = {} }: GmailPart): string => {
    if (data || !attachmentId) return data;
    return transport.one<{ data?: string }>(getContent(messageId, attachmentId)).data ?? '';
  };

  const parseWithBody = (gmail: GmailMessage): Message => {
    for (const part of missingBodies(gmail)) part.body = { ...part.body, data: contentOf(gmail.id, part) };
    const message = parse(gmail);
    snippets.set(gmail.id, gmail.snippet ?? '');
    if (message.attachments.length > 0 || hasInvitation(message)) files.set(gmail.id, fileParts(gmail));
    return message;
  };

  const fetch = <Wire, T>(calls: GmailCall[], convert: (wire: Wire) => T): Result<T>[] =>
    account.alongWith<Wire>(calls).map((result) => attempt(() => convert(unwrap(result))));

  const cached = <T>(known: Map<string, T>, ids: string[], read: (ids: string[]) => Result<T>[]): Result<T>[] => {
    const wanted = unique(ids).filter((id) => !known.has(id));
    const fresh = new Map(zip(wanted, read(wanted)));
    for (const [id, result] of fresh) if (result.ok) known.set(id, result.value);
    return ids.map((id) => fresh.get(id) ?? success(known.get(id) as T));
  };

  /** Only a draft could stand beside a lone message, and one list of drafts costs an eighth of one outline. */
  const outlineLoneThreads = (threadIds: string[]): void => {
    const lone = threadIds.flatMap((id) => (!outlines.has(id) && bodies.get(id)) || []).filter(isAlone);
    const [page] = transport.all<DraftPage>(lone.length > 0 ? [LIST_DRAFTS] : []);
    if (!page?.ok || page.value.nextPageToken) return;
    const withDrafts = new Set(page.value.drafts?.map(({ message }) => message.threadId));
    for (const message of lone) if (!withDrafts.has(message.threadId)) outlines.set(message.id, [stubOf(message)]);
  };

  const fetchConversations = (threadIds: string[]): Result<Message[]>[] =>
    fetch(
      threadIds.map((id) => get('threads', id, 'full', MESSAGE_FIELDS, 120)),
      ({ messages }: { messages: GmailMessage[] }) => {
        const read = messages.slice(-LONGEST_CONVERSATION).map((gmail) => bodies.get(gmail.id) ?? parseWithBody(gmail));
        for (const message of read) bodies.set(message.id, message);
        const outline = messages.map((message) => toStub(message, labels));
        if (outline[0]) outlines.set(outline[0].threadId, outline);
        return read;
      },
    );

  /** The threads whose outline and bodies have all been read. */
  const conversationsInHand = (threadIds: string[]): Map<string, Message[]> =>
    new Map(
      threadIds.flatMap((threadId) => {
        const read = outlines
          .get(threadId)
          ?.slice(-LONGEST_CONVERSATION)
          .map(({ id }) => bodies.get(id));
        return read?.every(Boolean) ? [[threadId, read as Message[]]] : [];
      }),
    );

  return {
    messages: (ids) => cached(bodies, ids, (wanted) => fetch(wanted.map(getWhole), parseWithBody)),
    headers: (ids) => cached(new Map(bodies), ids, (wanted) => fetch(wanted.map(getHeaders), parse)),
    previews: (wanted) => {
      const ids = wanted.map(({ id }) => id);
      const wholeIds = wanted.flatMap(({ id, isWhole }) => (isWhole ? [id] : []));
      const inHand = (id: string): [string, Preview][] => {
        const message = bodies.get(id);
        return message ? [[id, { message, snippet: snippets.get(id) ?? '', isWhole: true }]] : [];
      };
      const toCall = (id: string): GmailCall => (wholeIds.includes(id) ? getWhole(id) : getHeaders(id));
      const toPreview = (gmail: GmailMessage): Preview => {
        const isWhole = wholeIds.includes(gmail.id);
        const message = isWhole ? parseWithBody(gmail) : parse(gmail);
        if (isWhole) bodies.set(gmail.id, message);
        return { message, snippet: gmail.snippet ?? '', isWhole };
      };
      return cached(new Map(ids.flatMap(inHand)), ids, (missing) => fetch(missing.map(toCall), toPreview));
    },
    outlines: (threadIds) => {
      outlineLoneThreads(threadIds);
      return cached(outlines, threadIds, (wanted) =>
        fetch(
          wanted.map((id) => get('threads', id, 'minimal', STUB_FIELDS, 40)),
          ({ messages }: { messages: GmailMessage[] }) => messages.map((message) => toStub(message, labels)),
        ),
      );
    },
    conversations: (threadIds) =>
      cached(conversationsInHand(threadIds), threadIds, fetchConversations).map((read) =>
        attempt(() => withAllInlineAnswers(unwrap(read))),
      ),
    files: (messageId) =>
      attachedParts(transport.one<GmailMessage>(getWhole(messageId))).map(({ filename, mimeType, part }) => ({
        filename,
        mimeType,
        base64url: contentOf(messageId, part),
      })),
    alreadyRead: (threadId) =>
      [...bodies.values()].filter((each) => each.threadId === threadId).sort((a, b) => a.date - b.date),
    fileRefs: (ids) =>
      zip(
        ids,
        cached(files, ids, (wanted) => fetch(wanted.map(getWhole), fileParts)),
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
