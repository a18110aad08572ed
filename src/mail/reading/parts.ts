import { atob, encode } from 'js-base64';
import { decodeWords } from 'postal-mime';
import { CLIPPED, type GmailPart, MAX_HEADER_CHARS, MAX_MIME_DEPTH, MAX_MIME_PARTS } from '../message';

// Gmail takes MIME apart for us, except inside a signed file. postal-mime would do it, but only asynchronously.

const WESTERN = /^(?:windows-1252|cp1252|iso-8859-15?|latin1|(?:us-)?ascii)$/;

function parameterOf(header: string, name: string): string {
  const [, quoted, bare] = new RegExp(String.raw`; ?${name}\*?=(?:"([^"]*)"|([^;\s]*))`, 'i').exec(header) ?? [];
  return quoted ?? bare ?? '';
}

function decodeTransfer(body: string, encoding: string): string {
  if (/base64/i.test(encoding)) {
    const digits = body.replace(/[^A-Za-z\d+/]/g, '');
    return atob(digits.length % 4 === 1 ? digits.slice(0, -1) : digits);
  }
  if (!/quoted-printable/i.test(encoding)) return body;
  return body.replace(/=(?:([\da-f]{2})|\r?\n)/gi, (_, hex?: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '',
  );
}

/** Undefined for a character set that Apps Script has no decoder for. */
export function decodeCharset(bytes: string, charset: string): string | undefined {
  if (!/[\x80-\xff]/.test(bytes) && !/2022|utf-(?:7|16)/.test(charset)) return bytes;
  const label = /^(?:utf-?8)?$/.test(charset) ? 'utf-8' : WESTERN.test(charset) ? 'windows-1252' : undefined;
  return label && new TextDecoder(label).decode(Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)));
}

/** From one character for each byte to Gmail's form of a part. Undefined when some of its text cannot be decoded. */
export function parseEntity(bytes: string, depth = 0): GmailPart | undefined {
  const { 0: blankLine = '', index = bytes.length } = /(?:^|\r?\n)\r?\n/.exec(bytes) ?? {};
  const headers = [
    ...bytes
      .slice(0, index)
      .replace(/\r?\n[ \t]+/g, ' ')
      .matchAll(/^([!-9;-~]+):(.*)/gm),
  ].map(([, name = '', value = '']) => ({ name: name.toLowerCase(), value: value.trim() }));
  const header = (wanted: string): string => headers.find(({ name }) => name === wanted)?.value ?? '';
  const type = header('content-type');
  const mimeType = /^[^;\s]+/.exec(type)?.[0].toLowerCase() ?? 'text/plain';
  const filename = decodeWords(parameterOf(header('content-disposition'), 'filename') || parameterOf(type, 'name'));
  const body = decodeTransfer(bytes.slice(index + blankLine.length), header('content-transfer-encoding'));
  const part = { mimeType, filename, headers };

  const boundary = parameterOf(type, 'boundary');
  if (mimeType.startsWith('multipart/') && boundary) {
    if (depth >= MAX_MIME_DEPTH) return undefined;
    const pieces = `\n${body}`.split(`\n--${boundary}`).slice(1, MAX_MIME_PARTS);
    const parts = pieces
      .filter((piece) => !piece.startsWith('--'))
      .map((piece) => parseEntity(piece.slice(piece.indexOf('\n') + 1), depth + 1));
    return parts.every((each) => each !== undefined) ? { ...part, parts } : undefined;
  }
  if (filename || !mimeType.startsWith('text/')) return { ...part, body: { size: body.length } };
  const text = decodeCharset(body, parameterOf(type, 'charset').toLowerCase());
  return text === undefined ? undefined : { ...part, body: { size: body.length, data: encode(text, true) } };
}

/** A MIME part that lies within the limits. */
export interface Part {
  type: string;
  headers: Record<string, string>;
  children: Part[];
  source: GmailPart;
}

export type OnClip = (limit: string) => void;

const TEXT_TYPE = /^(?:text\/(?:plain|html|enriched|markdown)|message\/(?:global-)?delivery-status)$/;

/** `open` may give the content of a part that Gmail leaves closed, which then takes its place. */
export function partTree(payload: GmailPart, onClip: OnClip, open?: (part: Part) => GmailPart | undefined): Part {
  let count = 0;
  const visit = (source: GmailPart, depth: number): Part => {
    count++;
    const children: Part[] = [];
    for (const child of source.parts ?? []) {
      if (depth >= MAX_MIME_DEPTH) onClip(CLIPPED.mimeDepth);
      else if (count >= MAX_MIME_PARTS) onClip(CLIPPED.mimeParts);
      else children.push(visit(child, depth + 1));
    }
    const type = (source.mimeType || 'text/plain').trim().toLowerCase();
    const part = { type, headers: headersOf(source, onClip), children, source };
    const content = depth < MAX_MIME_DEPTH ? open?.(part) : undefined;
    if (!content) return part;
    const headers = { ...part.headers, 'content-disposition': 'inline' };
    return { type: 'multipart/mixed', headers, children: [visit(content, depth + 1)], source: {} };
  };
  return visit(payload, 0);
}

export function allParts(part: Part): Part[] {
  return [part, ...part.children.flatMap(allParts)];
}

export function isAttachment(part: Part): boolean {
  if (/^\s*attachment/i.test(part.headers['content-disposition'] ?? '')) return true;
  // Gmail makes up a file name for the body of an invitation.
  const isInvitation =
    part.type === 'text/calendar' && /^(?:request|reply|cancel|counter)$/.test(parameter(part, 'method'));
  return Boolean(part.source.filename) && !isInvitation;
}

export function isTextBody(part: Part): boolean {
  // A multipart without children has a broken boundary, and its text is all there is.
  const isText = TEXT_TYPE.test(part.type) || part.type.startsWith('multipart/');
  return isText && part.children.length === 0 && !isAttachment(part);
}

/** A one-word parameter of Content-Type, in lower case; empty when absent. */
export function parameter(part: Part, name: string): string {
  const parameters = (part.headers['content-type'] ?? '').toLowerCase().replace(/["\s]/g, '').split(';');
  return parameters.find((it) => it.startsWith(`${name}=`))?.slice(name.length + 1) ?? '';
}

function headersOf(part: GmailPart, onClip: OnClip): Record<string, string> {
  const headers = new Map<string, string>();
  for (const { name, value = '' } of part.headers ?? []) {
    if (value.length > MAX_HEADER_CHARS) onClip(CLIPPED.header);
    if (!headers.has(name.toLowerCase())) headers.set(name.toLowerCase(), value.slice(0, MAX_HEADER_CHARS));
  }
  return Object.fromEntries(headers);
}
