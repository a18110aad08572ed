import libmime from 'libmime';
import { decodeText, mentionedCharset } from './charset';
import { type Header, headerOf, parseHeaders } from './headers';

export interface MimePart {
  headers: Header[];
  mimeType: string;
  charset: string | undefined;
  filename: string;
  /** Still in its transfer encoding, and a view on the raw message, so that a large mailbox is held only once. */
  encodedBody: Buffer;
  parts: MimePart[];
}

const MAX_DEPTH = 100;
const LF = 0x0a;
const CR = 0x0d;

/** Never throws: whatever cannot be read as MIME is read as plain text. */
export function parseMime(raw: Buffer, { guessHeaderCharset = true } = {}): MimePart {
  const decodeHeader = (bytes: Buffer): string =>
    guessHeaderCharset ? decodeText(bytes, mentionedCharset(raw)) : bytes.toString('latin1');

  function parsePart(bytes: Buffer, depth: number, defaultType: string): MimePart {
    const { head, body } = splitHead(bytes);
    const headers = parseHeaders(head, decodeHeader);
    const type = libmime.parseHeaderValue(headerOf({ headers }, 'content-type'));
    const disposition = libmime.parseHeaderValue(headerOf({ headers }, 'content-disposition'));
    const part: MimePart = {
      headers,
      mimeType: /^[\w.+-]+\/[\w.+-]+/.exec(String(type.value))?.[0].toLowerCase() ?? defaultType,
      charset: type.params.charset,
      filename: disposition.params.filename ?? type.params.name ?? '',
      encodedBody: body,
      parts: [],
    };
    if (depth >= MAX_DEPTH) return part;
    if (part.mimeType === 'message/rfc822') part.parts = [parsePart(bodyOf(part), depth + 1, 'text/plain')];
    if (part.mimeType.startsWith('multipart/')) {
      const childType = part.mimeType === 'multipart/digest' ? 'message/rfc822' : 'text/plain';
      const declared = splitMultipart(body, type.params.boundary);
      const pieces = declared.length > 0 ? declared : splitMultipart(body, apparentBoundary(body));
      part.parts = pieces.map((piece) => parsePart(piece, depth + 1, childType));
      if (pieces.length === 0) part.mimeType = 'text/plain';
    }
    return part;
  }

  return parsePart(raw, 0, 'text/plain');
}

/** The head holds one character per byte. Text that starts with no header is all body. */
export function splitHead(bytes: Buffer): { head: string; body: Buffer } {
  if (!/^(\r?\n|[!-9;-~]+[ \t]*:)/.test(bytes.toString('latin1', 0, 200))) return { head: '', body: bytes };
  for (let start = 0; start < bytes.length; ) {
    const end = bytes.indexOf(LF, start);
    if (end < 0) break;
    if (end === start || (end === start + 1 && bytes[start] === CR)) {
      return { head: bytes.toString('latin1', 0, start), body: bytes.subarray(end + 1) };
    }
    start = end + 1;
  }
  return { head: bytes.toString('latin1'), body: Buffer.alloc(0) };
}

export function splitMultipart(body: Buffer, boundary: string | undefined): Buffer[] {
  if (!boundary) return [];
  const delimiter = `--${boundary}`;
  const pieces: Buffer[] = [];
  let start: number | undefined;
  for (let at = body.indexOf(delimiter); at >= 0; at = body.indexOf(delimiter, at + 1)) {
    if (at > 0 && body[at - 1] !== LF) continue;
    const lineEnd = body.indexOf(LF, at) + 1 || body.length;
    const rest = body.toString('latin1', at + Buffer.byteLength(delimiter), lineEnd).trim();
    if (rest !== '' && rest !== '--') continue;
    if (start !== undefined) pieces.push(body.subarray(start, Math.max(start, at - (body[at - 2] === CR ? 2 : 1))));
    if (rest === '--') return pieces;
    start = lineEnd;
  }
  return start === undefined || start === body.length ? pieces : [...pieces, body.subarray(start)];
}

function apparentBoundary(body: Buffer): string | undefined {
  return /^--(\S.{0,200}?)[ \t]*\r?\ncontent-/im.exec(body.toString('latin1', 0, 8192))?.[1];
}

export function bodyOf(part: MimePart): Buffer {
  const encoding = headerOf(part, 'content-transfer-encoding').toLowerCase();
  if (encoding.includes('base64')) return decodeBase64(part.encodedBody.toString('latin1'));
  if (encoding.includes('quoted-printable')) return decodeQuotedPrintable(part.encodedBody.toString('latin1'));
  return part.encodedBody;
}

/** Some senders pad every line, and mailing lists append a footer that is not encoded at all. */
function decodeBase64(text: string): Buffer {
  const footer = text.search(/\n(-- ?\r?\n|[-_]{10})/);
  const runs = (footer < 0 ? text : text.slice(0, footer)).split(/=+/);
  return Buffer.concat(runs.map((run) => Buffer.from(run, 'base64')));
}

function decodeQuotedPrintable(text: string): Buffer {
  const bytes = text.replace(/=(?:([0-9a-f]{2})|[ \t]*(?:\r?\n|$))/gi, (_, hex: string | undefined) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '',
  );
  return Buffer.from(bytes, 'latin1');
}

export function textOf(part: MimePart): string {
  const bytes = bodyOf(part);
  return decodeText(bytes, part.charset ?? (part.mimeType === 'text/html' ? mentionedCharset(bytes) : undefined));
}

export const allParts = (part: MimePart): MimePart[] => [part, ...part.parts.flatMap(allParts)];

export function bodyText(root: MimePart, mimeType: 'text/plain' | 'text/html'): string {
  return allParts(root)
    .filter((part) => part.mimeType === mimeType && !part.filename)
    .map(textOf)
    .join('\n')
    .replaceAll('\r\n', '\n');
}
