// Turns a message of the Gmail API into the `Message` that agents read.

import { decodeWords } from 'postal-mime';
import { parseAddresses } from './addresses';
import { decodeBase64 } from './base64';
import { fromUtf8 } from './bytes';
import { renderHtml } from './html';
import { unique } from './lists';
import {
  type Address,
  type Attachment,
  CLIPPED,
  type GmailMessage,
  type GmailPart,
  type Link,
  MAX_BODY_BYTES,
  type Message,
} from './message';
import { emailsOf } from './parties';
import { allParts, isAttachment, isTextBody, type OnClip, type Part, parameter, partTree } from './parts';
import { tidy, unflow, visibleLine } from './plain-text';
import { isAnswering, stripHistory } from './quotes/history';
import { forwardedText } from './quotes/markers';
import { packedBodies, parseEntity, unpack, whySealed } from './sealed';
import { structuredDataIn } from './structured-data';
import { isForwardSubject } from './subject';
import { clip } from './text';

const RECEIVED_FOR = /\bfor\s+<?([^\s<>;@]+@[^\s<>;]+)/i;
const MAX_TRACE_CHARS = 2000;
export const ONLY_ATTACHMENTS = 'It has no text, and its attachments were not read.';

/** Takes the `full` or the `metadata` format; the latter has no text. */
export function readMessage(gmail: GmailMessage, labelNames: string[]): Message {
  const limitsMet = new Set<string>();
  const onClip = (limit: string): void => void limitsMet.add(limit);
  const root = unpackedTree(gmail, onClip);
  const { headers } = root;
  const parts = allParts(root);
  const subject = visibleLine(headers.subject ?? '');
  const state: ReadState = { bytesLeft: MAX_BODY_BYTES, onClip, pages: new Map() };
  const { text, enclosed } = bodyOf(root, state);
  const from = senderOf(headers);
  const newText = isForwardSubject(subject) ? text : stripHistory(text, isAnswering(subject, headers), from.name);
  const fullText = [text, ...enclosed].join('\n\n').trim();
  const attachments = parts.filter(isAttachment).map(attachmentOf);
  const pages = pagesOf(parts, state);
  const links = linksOf(pages, [newText, ...enclosed].join('\n'), newText !== text);
  const structuredData = pages.flatMap(({ html }) => structuredDataIn(html));
  const deliveredTo = deliveriesOf(gmail);
  const seal = whySealed(root, newText || fullText);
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
    // Every prompt and summary is made from the text, so the reason why it is unreadable goes there.
    text: seal ? `[${seal}]` : [newText, ...enclosed].join('\n\n').trim(),
    fullText,
    attachments,
    ...(links.length > 0 && { links }),
    ...(structuredData.length > 0 && { structuredData }),
    partTypes: parts.map(({ type }) => type),
    ...(limitsMet.size > 0 && { clipped: [...limitsMet].join(' ') }),
    ...(unread && { unread }),
    ...(deliveredTo.length > 0 && { deliveredTo }),
  };
}

/** A mail that was saved as a file, given as one character for each byte. Undefined when its text cannot be decoded. */
export function readSavedMail(bytes: string): Message | undefined {
  const payload = parseEntity(bytes);
  const headers = payload?.headers?.map(({ name, value = '' }) => ({ name, value: decodeWords(value) }));
  return payload && readMessage({ id: '', threadId: '', payload: { ...payload, headers } }, []);
}

function unpackedTree({ payload }: GmailMessage, onClip?: OnClip): Part {
  const root = partTree(payload, onClip);
  const packed = new Set(packedBodies(root).map(({ source }) => source));
  return packed.size === 0
    ? root
    : partTree(payload, onClip, (part) => (packed.has(part.source) ? unpack(part) : undefined));
}

/** The text parts that Gmail keeps behind an attachment id. Fill in their `body.data` before reading the message. */
export function missingBodies(gmail: GmailMessage): GmailPart[] {
  let bytesLeft = MAX_BODY_BYTES;
  const root = partTree(gmail.payload);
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
    if (/^(?:delivered-to|x-original-to)$/i.test(name)) return emailsOf(parseAddresses(start));
    return (/^received$/i.test(name) && RECEIVED_FOR.exec(start)?.[1]?.toLowerCase()) || [];
  });
  return unique(addresses);
}

/** The attachments that have content of their own. An attached message that Gmail has taken apart is in the text. */
export function attachedParts(gmail: GmailMessage): (Attachment & { part: GmailPart })[] {
  const parts = allParts(partTree(gmail.payload)).filter(isAttachment);
  return parts
    .filter(({ source }) => source.body?.attachmentId || source.body?.data)
    .map((each) => ({ ...attachmentOf(each), part: each.source }));
}

export interface FilePart {
  attachment: Attachment;
  charset: string;
  isInBody: boolean;
  body: NonNullable<GmailPart['body']>;
}

/** The parts that can be read as files: those attachments, and an invitation that comes as a part of the body. */
export function fileParts(gmail: GmailMessage): FilePart[] {
  return allParts(unpackedTree(gmail)).flatMap((part) => {
    const { body = {} } = part.source;
    const isInBody = !isAttachment(part);
    if ((isInBody && part.type !== 'text/calendar') || part.children.length > 0) return [];
    const attachment = attachmentOf(part);
    if (isInBody) attachment.filename ||= 'invite.ics';
    return [{ attachment, charset: parameter(part, 'charset'), isInBody, body }];
  });
}

const DIGITAL_SIGNATURE = /^application\/(?:x-)?(?:pkcs7-signature|pgp-signature|pgp-keys|applefile)$/;
const PICTURE = /\.(?:png|jpe?g|gif|bmp|webp|svg|emz|wmz)$/i;
const NAMED_AS_DECORATION = /logo|signature|banner|icon|spacer|facebook|linkedin|twitter|instagram|^~WRD|^Outlook-/i;
/** A screenshot or a photo with something to read is larger than the first; a banner is smaller than the second. */
const LARGEST_DECORATION = { unnamed: 20_000, named: 200_000 };

function isDecoration({ type, headers }: Part, { filename, size }: Attachment): boolean {
  if (DIGITAL_SIGNATURE.test(type)) return true;
  if (!type.startsWith('image/') && !PICTURE.test(filename)) return false;
  if (NAMED_AS_DECORATION.test(filename)) return size < LARGEST_DECORATION.named;
  const disposition = headers['content-disposition'] ?? (headers['content-id'] ? 'inline' : '');
  // Outlook numbers the pictures of a body, and some clients turn those into attachments when they reply.
  const isInBody = /^\s*inline/i.test(disposition) || /^image\d{3}\./i.test(filename);
  return isInBody && size < LARGEST_DECORATION.unnamed;
}

function attachmentOf(part: Part): Attachment {
  const { type, source } = part;
  const attachment = { filename: visibleLine(source.filename ?? ''), mimeType: type, size: source.body?.size ?? 0 };
  return { ...attachment, ...(isDecoration(part, attachment) && { isDecoration: true }) };
}

interface Body {
  text: string;
  /** The messages attached to this one, as forwarded text. */
  enclosed: string[];
}

interface ReadState {
  bytesLeft: number;
  onClip: OnClip;
  /** The HTML parts that have been rendered. */
  pages: Map<Part, Page>;
}

interface Page {
  html: string;
  links: Link[];
}

const NOTHING: Body = { text: '', enclosed: [] };
const MAX_STUB_CHARS = 500;
const POINTS_ELSEWHERE =
  /html|browser|navigat|navega|plain[ -]?text|text version|online|web ?version|https?:|ブラウザ/i;
const IS_MARKUP = /^\s*<(?:!doctype html|html[\s>])/i;

function bodyOf(part: Part, state: ReadState): Body {
  if (isTextBody(part)) return { text: textOf(part, state), enclosed: [] };
  if (part.type === 'multipart/alternative') return bestAlternative(part.children, state);
  const bodies = part.children.map((child) => bodyOf(child, state));
  const text = bodies.flatMap((body) => body.text || []).join('\n\n');
  const enclosed = bodies.flatMap((body) => body.enclosed);
  const [inner] = part.children;
  if (part.type !== 'message/rfc822' || !inner) return { text, enclosed };
  const { from, date, subject, to } = { ...part.headers, ...inner.headers };
  const message = tidy(forwardedText({ From: from, Date: date, Subject: subject, To: to }, text));
  return { text: '', enclosed: [message, ...enclosed] };
}

function bestAlternative(alternatives: Part[], state: ReadState): Body {
  const hasHtml = (part: Part): boolean => allParts(part).some(({ type }) => type === 'text/html');
  let best = NOTHING;
  for (const part of [...alternatives.filter((it) => !hasHtml(it)), ...alternatives.filter(hasHtml)]) {
    if (best.text.length > MAX_STUB_CHARS) break;
    const body = bodyOf(part, state);
    if (isStub(best.text, body.text)) best = body;
  }
  return best;
}

/** "View this mail in your browser", or a teaser, beside a version that says much more. */
function isStub(plain: string, rich: string): boolean {
  if (!/[\p{L}\p{N}\p{So}]/u.test(plain)) return rich !== '';
  if (rich.length > 3 * plain.length + 200) return true;
  return POINTS_ELSEWHERE.test(plain) && sharedWords(plain, rich) < 0.5 && rich !== '';
}

/** The share of the plain version's words, links aside, that the rich one has too. */
function sharedWords(plain: string, rich: string): number {
  const words =
    plain
      .toLowerCase()
      .replace(/https?:\S+/g, '')
      .match(/\p{L}+/gu) ?? [];
  const known = new Set(rich.toLowerCase().match(/\p{L}+/gu));
  return words.length === 0 ? 0 : words.filter((word) => known.has(word)).length / words.length;
}

function textOf(part: Part, state: ReadState): string {
  const source = decoded(part, state);
  if (part.type === 'text/html' || IS_MARKUP.test(source)) {
    const { text, links, isTooDeep } = renderHtml(source);
    state.pages.set(part, { html: source, links });
    if (isTooDeep) state.onClip(CLIPPED.htmlDepth);
    return text;
  }
  return tidy(parameter(part, 'format') === 'flowed' ? unflow(source, parameter(part, 'delsp') === 'yes') : source);
}

/** The HTML has the links and the data even where the plain version gave the text. */
function pagesOf(parts: Part[], { bytesLeft, pages }: ReadState): Page[] {
  const state: ReadState = { bytesLeft, pages, onClip: () => {} };
  return parts.flatMap((part) => {
    if (pages.has(part) || part.type !== 'text/html' || !isTextBody(part)) return pages.get(part) ?? [];
    const html = decoded(part, state);
    return { html, links: /href/i.test(html) ? renderHtml(html).links : [] };
  });
}

const MAX_LINKS = 100;
const MAX_LINK_WORDS = 200;
const WEB_LINK = /^https?:\/\/[^\s<>"]{1,2000}$/i;
const TYPED_LINK = /https?:\/\/[^\s<>"\u3000-\u303f\uff00-\uffef]{1,2000}/gi;

/** Without the punctuation of the sentence around it. A bracket that the link itself opened stays. */
function typedLinksIn(text: string): Link[] {
  return (text.match(TYPED_LINK) ?? []).slice(0, MAX_LINKS).map((typed) => {
    let end = typed.length;
    while (`.,;:!?'*]${typed.includes('(') ? '' : ')'}`.includes(typed.charAt(end - 1))) end--;
    return { url: typed.slice(0, end), text: '' };
  });
}

/** Where history was removed from the text, its links go too. */
function linksOf(pages: Page[], text: string, hasHistory: boolean): Link[] {
  const oneLine = hasHistory ? visibleLine(text) : '';
  const candidates = [...pages.flatMap(({ links }) => links).slice(0, 10 * MAX_LINKS), ...typedLinksIn(text)];
  const links = new Map<string, Link>();
  for (const { url, text: written } of candidates) {
    const words = visibleLine(written);
    const isNew = !hasHistory || oneLine.includes(words || url);
    if (!isNew || !WEB_LINK.test(url) || links.get(url)?.text) continue;
    links.set(url, { url, text: words === url ? '' : clip(words, MAX_LINK_WORDS) });
  }
  return [...links.values()].slice(0, MAX_LINKS);
}

/** Gmail has already converted the bytes to UTF-8, whatever charset the part still declares. */
function decoded({ source: { body } }: Part, state: ReadState): string {
  if (!body?.data) {
    if (body?.attachmentId && (body.size ?? 0) > state.bytesLeft) state.onClip(CLIPPED.size);
    return '';
  }
  const allBytes = decodeBase64(body.data);
  const bytes = allBytes.subarray(0, state.bytesLeft);
  if (bytes.length < allBytes.length) state.onClip(CLIPPED.size);
  state.bytesLeft -= bytes.length;
  return fromUtf8(bytes);
}
