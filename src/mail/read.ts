import { parseAddresses } from './addresses';
import {
  type Address,
  type Attachment,
  type GmailMessage,
  type GmailPart,
  MAX_BODY_BYTES,
  type Message,
} from './message';
import { isAnswering, stripHistory } from './quotes/history';
import { readBody } from './reading/body';
import { allParts, isAttachment, isTextBody, type OnClip, type Part, partTree } from './reading/parts';
import { visibleLine } from './reading/plain-text';
import { packedBodies, sealOn, unpack } from './reading/sealed';
import { isForwardSubject } from './subject';

const RECEIVED_FOR = /\bfor\s+<?([^\s<>;@]+@[^\s<>;]+)/i;
const MAX_TRACE_CHARS = 2000;
const ONLY_ATTACHMENTS = 'It has no text, and its attachments were not read.';

/** Takes the `full` or the `metadata` format; the latter has no text. */
export function readMessage(gmail: GmailMessage, labelNames: string[]): Message {
  const limitsMet = new Set<string>();
  const onClip = (limit: string): void => void limitsMet.add(limit);
  const root = unpackedTree(gmail.payload ?? {}, onClip);
  const { headers } = root;
  const parts = allParts(root);
  const subject = visibleLine(headers.subject ?? '');
  const { text, enclosed } = readBody(root, onClip);
  const from = senderOf(headers);
  const newText = isForwardSubject(subject) ? text : stripHistory(text, isAnswering(subject, headers), from.name);
  const fullText = [text, ...enclosed].join('\n\n').trim();
  const attachments = parts.filter(isAttachment).map(attachmentOf);
  const deliveredTo = deliveriesOf(gmail);
  const seal = sealOn(root, newText || fullText);
  const unread = seal ?? (fullText === '' && attachments.length > 0 ? ONLY_ATTACHMENTS : undefined);
  return {
    id: gmail.id,
    threadId: gmail.threadId,
    labels: labelNames,
    date: Number(gmail.internalDate) || Date.parse(headers.date ?? '') || 0,
    from,
    replyTo: parseAddresses(headers['reply-to']),
    to: parseAddresses(headers.to),
    cc: parseAddresses(headers.cc),
    subject,
    headers,
    // Every prompt and summary is made from the text, so this is where they all learn of a seal.
    text: seal ? `[${seal}]` : [newText, ...enclosed].join('\n\n').trim(),
    fullText,
    attachments,
    partTypes: parts.map(({ type }) => type),
    ...(limitsMet.size > 0 && { clipped: [...limitsMet].join(' ') }),
    ...(unread && { unread }),
    ...(deliveredTo.length > 0 && { deliveredTo }),
  };
}

function unpackedTree(payload: GmailPart, onClip: OnClip): Part {
  const root = partTree(payload, onClip);
  const packed = new Set(packedBodies(root).map(({ source }) => source));
  return packed.size === 0
    ? root
    : partTree(payload, onClip, (part) => (packed.has(part.source) ? unpack(part) : undefined));
}

/** The text parts that Gmail keeps behind an attachment id. Fill in their `body.data` before reading the message. */
export function missingBodies(gmail: GmailMessage): GmailPart[] {
  let bytesLeft = MAX_BODY_BYTES;
  const root = partTree(gmail.payload ?? {}, () => undefined);
  return [...allParts(root).filter(isTextBody), ...packedBodies(root)]
    .map(({ source }) => source)
    .filter(({ body: { attachmentId, data, size = 0 } = {} }) => {
      if (!attachmentId || data || size > bytesLeft) return false;
      bytesLeft -= size;
      return true;
    });
}

/** An address in brackets comes first, since a decoded display name may look like an address of its own. */
function senderOf(headers: Record<string, string>): Address {
  const written = headers.from ?? headers.sender ?? '';
  const authors = parseAddresses(written);
  const bracketed = new Set(written.toLowerCase().match(/<[^<>]+>/g));
  const sender = authors.find(({ email }) => bracketed.has(`<${email}>`)) ?? authors[0];
  return sender ?? { name: visibleLine(written.replace(/[<>"]/g, '')), email: '' };
}

/** Each server on the way adds its own headers, so every repeat counts. */
function deliveriesOf({ payload }: GmailMessage): string[] {
  const addresses = (payload?.headers ?? []).flatMap(({ name, value = '' }) => {
    const start = value.slice(0, MAX_TRACE_CHARS);
    if (/^(?:delivered-to|x-original-to)$/i.test(name)) return parseAddresses(start).map(({ email }) => email);
    return (/^received$/i.test(name) && RECEIVED_FOR.exec(start)?.[1]?.toLowerCase()) || [];
  });
  return [...new Set(addresses)];
}

/** The attachments that have content of their own. An attached message that Gmail has taken apart is in the text. */
export function attachedParts(gmail: GmailMessage): (Attachment & { part: GmailPart })[] {
  const parts = allParts(partTree(gmail.payload ?? {}, () => {})).filter(isAttachment);
  return parts
    .filter(({ source }) => source.body?.attachmentId || source.body?.data)
    .map((each) => ({ ...attachmentOf(each), part: each.source }));
}

function attachmentOf({ type, source }: Part): Attachment {
  return { filename: visibleLine(source.filename ?? ''), mimeType: type, size: source.body?.size ?? 0 };
}
