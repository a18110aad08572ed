// Writes MIME headers and bodies. Values come from mail, so none may break out of its header.

import { encode } from 'js-base64';
import { toASCII } from 'punycode.js';
import type { Address } from './message';
import { clip } from './text';

const LINE_CHARS = 76;
/** 39 bytes make an encoded word of 64 characters, which fits behind any header name used here. */
const WORD_BYTES = 39;
const MAX_NAME_CHARS = 200;
const MAX_EMAIL_CHARS = 254;
const MAX_REFERENCES = 20;
const WRITABLE = /^(?:[\w!#$%&'*+/=?^`{|}~.-]+|"[ !#-[\]-~]+")@(?:[\w.-]+|\[[\w.:]+\])$/;
const MESSAGE_ID = /<[!-;=?-~]{1,900}>/g;

/** False for an address that no ASCII header can carry. */
export function isWritable(email: string): boolean {
  return email.length <= MAX_EMAIL_CHARS && email.split('@').length === 2 && WRITABLE.test(toASCII(email));
}

export function textHeader(name: string, value: string): string {
  const text = oneLine(value);
  return fold(name, isPlain(text) ? text.split(' ') : encodedWords(text));
}

/** No header at all when there is nobody to name. */
export function addressHeader(name: string, addresses: Address[]): string {
  const words = addresses.flatMap((address, at) => mailboxWords(address, at < addresses.length - 1 ? ',' : ''));
  return words.length > 0 ? fold(name, words) : '';
}

/** In-Reply-To and References for an answer to the message with these headers. */
export function threadingHeaders(original: Record<string, string>): string {
  const [parent] = messageIds(original['message-id']);
  const listed = messageIds(original.references);
  const ancestors = listed.length > 0 ? listed : messageIds(original['in-reply-to']).slice(0, 1);
  const chain = [...new Set(ancestors)].filter((id) => id !== parent).concat(parent ?? []);
  // The root and the nearest ancestors are what mail programs thread by.
  if (chain.length > MAX_REFERENCES) chain.splice(1, chain.length - MAX_REFERENCES);
  return (parent ? fold('In-Reply-To', [parent]) : '') + (chain.length > 0 ? fold('References', chain) : '');
}

function attachmentHeader(filename: string): string {
  const name = clip(oneLine(filename), MAX_NAME_CHARS) || 'attachment';
  if (isPlain(name) && !/["\\]/.test(name)) return fold('Content-Disposition', ['attachment;', `filename="${name}"`]);
  const sections = chunks(name, 18).map(
    (chunk, at) => `;\r\n filename*${at}*=${at === 0 ? "UTF-8''" : ''}${percentEncoded(chunk)}`,
  );
  return `Content-Disposition: attachment${sections.join('')}\r\n`;
}

function mailboxWords({ name, email }: Address, separator: string): string[] {
  if (!isWritable(email)) throw new RangeError(`${JSON.stringify(email)} is not an email address that mail can go to.`);
  const text = clip(oneLine(name), MAX_NAME_CHARS);
  if (!text) return [toASCII(email) + separator];
  const phrase = isPlain(text) ? [`"${text.replace(/["\\]/g, '\\$&')}"`] : encodedWords(text);
  return [...phrase, `<${toASCII(email)}>${separator}`];
}

function messageIds(header = ''): string[] {
  return header.match(MESSAGE_ID) ?? `<${header.trim()}>`.match(MESSAGE_ID)?.filter((id) => id.includes('@')) ?? [];
}

/** A line break in a value would start a header of the sender's choosing. */
function oneLine(text: string): string {
  return text
    .replace(/[\p{Cc}\u2028\u2029]+/gu, ' ')
    .replace(/\p{Cs}/gu, '\ufffd')
    .trim();
}

/** Text that looks encoded must be encoded, or the reader would decode it. */
function isPlain(text: string): boolean {
  return !/[^ -~]|=\?| {2}|[!-~]{67}/.test(text);
}

function encodedWords(text: string): string[] {
  return chunks(text, WORD_BYTES).map((chunk) => `=?UTF-8?B?${encode(chunk)}?=`);
}

function percentEncoded(text: string): string {
  return encodeURIComponent(text).replace(/['()*]/g, (char) => `%${char.charCodeAt(0).toString(16).toUpperCase()}`);
}

/** Splits between characters, since each piece is decoded alone. */
function chunks(text: string, maxBytes: number): string[] {
  const pieces: string[] = [];
  let room = 0;
  for (const char of text) {
    const bytes = char.length > 1 ? 4 : char < '\x80' ? 1 : char < '\u0800' ? 2 : 3;
    if (bytes > room) {
      pieces.push('');
      room = maxBytes;
    }
    pieces[pieces.length - 1] += char;
    room -= bytes;
  }
  return pieces;
}

function fold(name: string, [first = '', ...rest]: string[]): string {
  let folded = '';
  let line = `${name}: ${first}`;
  for (const word of rest) {
    if (line.length + 1 + word.length > LINE_CHARS) {
      folded += `${line}\r\n`;
      line = '';
    }
    line += ` ${word}`;
  }
  return `${folded}${line}\r\n`;
}

// Bodies.

export interface AttachedFile {
  filename: string;
  mimeType: string;
  base64url: string;
}

/** Containers may not be base64-encoded, so they travel as plain files. */
const LEAF_TYPE = /^(?!message\/|multipart\/)[\w.+-]{1,100}\/[\w.+-]{1,100}$/i;

export function mimeMessage(headers: string[], body: string): string {
  return `${headers.join('')}MIME-Version: 1.0\r\n${body}`;
}

export function textBody(text: string, html?: string): string {
  const plain = textPart('plain', text);
  return html === undefined ? plain : multipart('alternative', [plain, textPart('html', html)]);
}

export function withFiles(body: string, files: AttachedFile[]): string {
  return files.length === 0 ? body : multipart('mixed', [body, ...files.map(filePart)]);
}

function textPart(subtype: string, text: string): string {
  const base64 = encode(text.replace(/\r\n?|\n/g, '\r\n'));
  return base64Part(`Content-Type: text/${subtype}; charset=UTF-8\r\n`, base64);
}

function filePart({ filename, mimeType, base64url }: AttachedFile): string {
  const type = LEAF_TYPE.test(mimeType) ? mimeType : 'application/octet-stream';
  const digits = base64url
    .replace(/-/g, '+')
    .replace(/_/g, '/')
    .replace(/[^A-Za-z\d+/]/g, '');
  const padded = digits.padEnd(Math.ceil(digits.length / 4) * 4, '=');
  return base64Part(`Content-Type: ${type}\r\n${attachmentHeader(filename)}`, padded);
}

function base64Part(headers: string, base64: string): string {
  return `${headers}Content-Transfer-Encoding: base64\r\n\r\n${base64.replace(/.{1,76}/g, '$&\r\n')}`;
}

/** No line of base64 starts with a hyphen, so a fixed boundary is safe. */
function multipart(subtype: string, parts: string[]): string {
  const boundary = `=_mailroom_${subtype}`;
  const body = parts.map((part) => `--${boundary}\r\n${part}\r\n`).join('');
  return `Content-Type: multipart/${subtype}; boundary="${boundary}"\r\n\r\n${body}--${boundary}--\r\n`;
}
