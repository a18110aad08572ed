import { isAscii, isUtf8 } from 'node:buffer';
import { analyse } from 'chardet';
import iconv from 'iconv-lite';
import libmime from 'libmime';
import { addressParser } from 'postal-mime';
import type { Address } from './gmail/types';

/** Mail that names one of these is usually written in its larger successor. */
const SUPERSETS: [RegExp, string][] = [
  [/^(iso-?8859-?1|latin-?1)$/, 'windows-1252'],
  [/^iso-?8859-?9$/, 'windows-1254'],
  [/^(gb[-_]?2312|gbk|euc-cn)/, 'gb18030'],
  [/^(ks_c_5601|euc-kr)/, 'cp949'],
  [/^iso-8859-8-i$/, 'iso-8859-8'],
  [/utf-7$/, 'utf-7'],
];
const REPLACEMENT = '\ufffd';
const ISO_2022_JP_SHIFTS = ['\x1b$B', '\x1b$@'];

/** Believes the label only as far as the bytes bear it out. */
function decodeText(bytes: Buffer, label = ''): string {
  const charset = canonical(label);
  if (/^utf-?(7|16|32)/.test(charset) && iconv.encodingExists(charset)) return iconv.decode(bytes, charset);
  if (isAscii(bytes) && ISO_2022_JP_SHIFTS.some((shift) => bytes.includes(shift))) {
    return new TextDecoder('iso-2022-jp').decode(bytes);
  }
  if (isUtf8(bytes)) return bytes.toString('utf8');

  if (!/ascii/.test(charset) && iconv.encodingExists(charset)) {
    const text = iconv.decode(bytes, charset);
    if (isMostlyIntact(text)) return text;
  }
  return iconv.decode(bytes, guessCharset(bytes));
}

/** The first charset named anywhere near the start, be it in a MIME header or in an HTML `meta` tag. */
function mentionedCharset(bytes: Buffer): string | undefined {
  return /charset\s*=\s*["']?([\w.:-]+)/i.exec(bytes.toString('latin1', 0, 32_768))?.[1];
}

function canonical(label: string): string {
  const name = label.trim().toLowerCase().replace(/^x-/, '');
  return SUPERSETS.find(([pattern]) => pattern.test(name))?.[1] ?? name;
}

function isMostlyIntact(text: string): boolean {
  const broken = text.split(REPLACEMENT).length - 1;
  const beyondAscii = text.replace(/\p{ASCII}+/gu, '').length;
  return broken * 4 <= beyondAscii;
}

/** Scattered accents are too little for a detector to go on; other scripts come in runs of high bytes. */
function guessCharset(bytes: Buffer): string {
  const lines = bytes.toString('latin1', 0, 32_768).split('\n');
  // The detector is slow, and lines of plain ASCII tell it nothing.
  const sample = lines.filter((line) => /[\x80-\xff]/.test(line)).join('\n');
  if (!/[\x80-\xff]{4}/.test(sample)) return 'windows-1252';
  const names = analyse(Buffer.from(sample, 'latin1')).map(({ name }) => canonical(name));
  return names.find((name) => !name.startsWith('utf') && iconv.encodingExists(name)) ?? 'windows-1252';
}

export interface Header {
  name: string;
  /** Unfolded and decoded. */
  value: string;
}

const ADDRESS_HEADER = /^(from|to|cc|bcc|reply-to|sender)$/i;
const ENCODED_WORD = String.raw`=\?[^?\s]+\?[bq]\?[^?]*\?=`;
const QUOTED_OR_ENCODED = new RegExp(String.raw`"(?:[^"\\]|\\.)*"|${ENCODED_WORD}(?:\s*${ENCODED_WORD})*`, 'gi');

/** `block` holds one character per byte; `decodeBytes` reads values that are not ASCII. */
export function parseHeaders(block: string, decodeBytes: (bytes: Buffer) => string): Header[] {
  return block.split(/\r?\n(?![ \t])/).flatMap((line) => {
    const [, name, folded = ''] = /^([!-9;-~]+)[ \t]*:(.*)$/s.exec(line) ?? [];
    if (!name) return [];
    const bytes = folded.replace(/\r?\n/g, '');
    const value = (/[^\t -~]/.test(bytes) ? decodeBytes(Buffer.from(bytes, 'latin1')) : bytes).trim();
    if (!value.includes('=?')) return [{ name, value }];
    return [{ name, value: ADDRESS_HEADER.test(name) ? decodeNames(value) : libmime.decodeWords(value) }];
  });
}

/** A decoded name may hold a comma or a bracket, which must not turn into the list's own syntax. */
function decodeNames(list: string): string {
  return list.replace(QUOTED_OR_ENCODED, (phrase) => {
    if (!phrase.includes('=?')) return phrase;
    const quoted = phrase.startsWith('"');
    const name = libmime.decodeWords(quoted ? phrase.slice(1, -1).replace(/\\(.)/g, '$1') : phrase);
    return quoted || /[,;:<>()"\\]/.test(name) ? `"${name.replace(/["\\]/g, '\\$&')}"` : name;
  });
}

export function headerOf({ headers }: { headers: Header[] }, lowerCaseName: string): string {
  return headers.find(({ name }) => name.toLowerCase() === lowerCaseName)?.value ?? '';
}

export function addressesOf(part: { headers: Header[] }, ...lowerCaseNames: string[]): Address[] {
  return lowerCaseNames
    .flatMap((name) => addressParser(headerOf(part, name)))
    .flatMap((entry) => entry.group ?? [entry])
    .map(({ name, address }) => ({ name, address: address ?? '' }));
}

export function messageIdsOf(part: { headers: Header[] }, ...lowerCaseNames: string[]): string[] {
  return lowerCaseNames.flatMap((name) => headerOf(part, name).match(/<[^<>\s]+>/g) ?? []);
}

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

export interface Attachment {
  filename: string;
  mimeType?: string;
  content: string | Buffer;
}

interface Composition {
  /** Those that are empty are left out. */
  headers: Record<string, string | undefined>;
  text?: string | undefined;
  html?: string | undefined;
  attachments?: Attachment[] | undefined;
}

export function composeMime({ headers, text, html, attachments = [] }: Composition): Buffer {
  const bodies = [
    ...(text !== undefined || html === undefined ? [leaf('text/plain; charset=UTF-8', text ?? '')] : []),
    ...(html === undefined ? [] : [leaf('text/html; charset=UTF-8', html)]),
  ];
  const files = attachments.map(({ filename, mimeType = 'application/octet-stream', content }) => {
    const disposition = libmime.buildHeaderValue({ value: 'attachment', params: { filename } });
    return `Content-Disposition: ${disposition}\r\n${leaf(mimeType, content)}`;
  });
  const entity = multipart('mixed', [multipart('alternative', bodies), ...files]);
  return Buffer.from(`${headerLines(headers)}MIME-Version: 1.0\r\n${entity}`);
}

/** Replaces these headers and leaves every other byte as it is. */
export function withHeaders(raw: Buffer, headers: Record<string, string>): Buffer {
  const { head, body } = splitHead(raw);
  const replaced = Object.keys(headers).map((name) => `${name.toLowerCase()}:`);
  const kept = head
    .split(/(?<=\n)(?![ \t])/)
    .filter((line) => !replaced.some((name) => line.toLowerCase().startsWith(name)));
  return Buffer.concat([Buffer.from(`${headerLines(headers)}${kept.join('')}\r\n`, 'latin1'), body]);
}

export function formatAddress({ name, address }: { name?: string; address?: string | undefined }): string {
  return name ? `"${name.replace(/["\\]/g, '\\$&')}" <${address}>` : (address ?? '');
}

function headerLines(headers: Composition['headers']): string {
  return Object.entries(headers)
    .flatMap(([name, value]) => (value ? [`${name}: ${encodeHeader(name, value)}\r\n`] : []))
    .join('');
}

function encodeHeader(name: string, value: string): string {
  if (/^[ -~]*$/.test(value)) return value;
  if (!/^(from|to|cc|bcc|reply-to|sender)$/i.test(name)) return libmime.encodeWord(value, 'B', 60);
  return addressParser(value)
    .flatMap((entry) => entry.group ?? [entry])
    .map(({ name, address }) => (name ? `${libmime.encodeWord(name, 'B', 60)} <${address}>` : address))
    .join(', ');
}

function leaf(contentType: string, content: string | Buffer): string {
  const bytes = typeof content === 'string' ? Buffer.from(content.replace(/\r?\n/g, '\r\n')) : content;
  const lines = bytes.toString('base64').replace(/.{76}/g, '$&\r\n');
  return `Content-Type: ${contentType}\r\nContent-Transfer-Encoding: base64\r\n\r\n${lines}`;
}

function multipart(subtype: string, entities: string[]): string {
  if (entities.length === 1) return entities.join('');
  const boundary = `=_${subtype}`;
  const parts = entities.map((entity) => `--${boundary}\r\n${entity}\r\n`).join('');
  return `Content-Type: multipart/${subtype}; boundary="${boundary}"\r\n\r\n${parts}--${boundary}--\r\n`;
}
