// Mail whose text Gmail hands over as a file. A signed message is opened, without checking the signature, and so is
// Outlook's winmail.dat. For the rest there is no key, so all that can be done is to say so.

import { btoa, encode } from 'js-base64';
import { decodeWords } from 'postal-mime';
import { decodeBase64 } from './base64';
import { bytesFrom, charactersOf, decodeWindows1252, fromUtf8 } from './bytes';
import { type GmailPart, MAX_MIME_DEPTH, MAX_MIME_PARTS } from './message';
import { allParts, isTextBody, type Part, parameter } from './parts';
import { hasQuestionMark } from './text';

const CAUSES = {
  encrypted: 'It is encrypted, so its text could not be read.',
  protected: 'Its text is kept on a protected page, so it could not be read.',
  signed: 'Its text is inside a signed file (smime.p7m) that could not be read.',
  outlook: 'Its text is inside an Outlook file (winmail.dat) that could not be read.',
};

/** The object identifier of signed data (RFC 5652), as it is encoded. */
const SIGNED_DATA = '\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02';
/** Two empty lines. */
const BLANK_BYTES = 4;
const PGP_BLOCK = /^-----BEGIN PGP MESSAGE-----$[^-]*(?:-(?!----END)[^-]*){0,20}(?:^-----END PGP MESSAGE-----$)?/m;
/** Beside a sealed file, a text this short is a footer or a note from the mail program. */
const MAX_STUB_CHARS = 200;

const nameOf = ({ source }: Part): string => (source.filename ?? '').toLowerCase();

/** A signed document, such as invoice.pdf.p7m, has the same type, but is only an attachment. */
function isSmimeBody(part: Part): boolean {
  return nameOf(part) === 'smime.p7m' || (/pkcs7-mime$/.test(part.type) && nameOf(part) === '');
}

function isSignedBody(part: Part): boolean {
  return isSmimeBody(part) && !parameter(part, 'smime-type').includes('enveloped');
}

const bytesOf = ({ source }: Part): string => charactersOf(decodeBase64(source.body?.data ?? ''));

function isWinmail(part: Part): boolean {
  return /ms-tnef$/.test(part.type) || /^win(?:mail)?\.dat$/.test(nameOf(part));
}

/** The files that hold the message's text. Outlook mostly sends the text beside its file, which is then not needed. */
export function packedBodies(root: Part): Part[] {
  const parts = allParts(root);
  const hasText = parts.some((part) => isTextBody(part) && (part.source.body?.size ?? 0) > BLANK_BYTES);
  return parts.filter((part) => isSignedBody(part) || (!hasText && isWinmail(part)));
}

/** What such a file holds. Undefined when it is encrypted or broken. */
export function unpack(part: Part): GmailPart | undefined {
  if (isWinmail(part)) {
    const body = winmailBody(bytesOf(part));
    // The file stays an attachment, as it may hold others.
    return body && { mimeType: 'multipart/mixed', parts: [body, { ...part.source, headers: [] }] };
  }
  const content = signedContent(bytesOf(part));
  return content ? parseEntity(content) : undefined;
}

function causeIn(part: Part): string | undefined {
  if (part.type === 'multipart/encrypted' || part.type === 'application/pgp-encrypted') return CAUSES.encrypted;
  if (isSmimeBody(part)) {
    const isSigned =
      parameter(part, 'smime-type') === 'signed-data' || bytesOf(part).slice(0, 20).includes(SIGNED_DATA);
    return isSigned ? CAUSES.signed : CAUSES.encrypted;
  }
  return undefined;
}

/** Why the message's real text could not be read, if what was read is not it. */
export function whySealed(root: Part, text: string): string | undefined {
  const parts = allParts(root);
  // These come with a page of instructions in place of the text.
  if ('x-gm-locker' in root.headers) return CAUSES.protected;
  if (parts.some((part) => nameOf(part).endsWith('.rpmsg'))) return CAUSES.encrypted;
  const rest = text.replace(PGP_BLOCK, '').trim();
  if (rest.length > MAX_STUB_CHARS || hasQuestionMark(rest)) return undefined;
  if (rest !== text.trim()) return CAUSES.encrypted;
  const cause = parts.map(causeIn).find(Boolean);
  // Outlook mostly sends the text beside its file, and then even one word is the whole message.
  return cause ?? (rest === '' && parts.some(isWinmail) ? CAUSES.outlook : undefined);
}

// A signed file is ASN.1, with the message deep inside it.

const TAG = { octets: 0x04, octetsInPieces: 0x24, constructed: 0x20 };
const MAX_DEPTH = 16;

/** An ASN.1 value. Positions are in a string with one character for each byte. */
interface Value {
  tag: number;
  start: number;
  end: number;
  /** Where the next value starts. */
  next: number;
  children: Value[];
}

/** Reads BER, in which a length may be left open and two zero bytes end the value. Undefined when it is broken. */
function valueAt(bytes: string, at: number, depth: number): Value | undefined {
  const tag = bytes.charCodeAt(at);
  const lead = bytes.charCodeAt(at + 1);
  const isOpen = lead === 0x80;
  const start = at + 2 + (lead > 0x80 ? lead - 0x80 : 0);
  const long = [...bytes.slice(at + 2, start)].reduce((sum, byte) => sum * 256 + byte.charCodeAt(0), 0);
  const length = lead < 0x80 ? lead : long;
  if (depth > MAX_DEPTH || !(start + length <= bytes.length)) return undefined;
  const children: Value[] = [];
  let end = tag & TAG.constructed ? start : start + length;
  while (isOpen ? !bytes.startsWith('\0\0', end) : end < start + length) {
    const child = valueAt(bytes, end, depth + 1);
    if (!child) return undefined;
    children.push(child);
    end = child.next;
  }
  return { tag, start, end, next: isOpen ? end + 2 : end, children };
}

function octetsOf(bytes: string, { tag, start, end, children }: Value): string {
  if (tag === TAG.octets) return bytes.slice(start, end);
  return tag === TAG.octetsInPieces ? children.map((child) => octetsOf(bytes, child)).join('') : '';
}

/** ContentInfo holds SignedData, whose third field holds what was signed. */
function signedContent(bytes: string): string | undefined {
  const [type, wrapper] = valueAt(bytes, 0, 0)?.children ?? [];
  if (!type || bytes.slice(type.start, type.end) !== SIGNED_DATA) return undefined;
  const content = wrapper?.children[0]?.children[2]?.children[1]?.children[0];
  return content && octetsOf(bytes, content);
}

// Gmail takes MIME apart for us, except inside a signed file or a saved mail. postal-mime would do it, but only asynchronously.

const WESTERN = /^(?:windows-1252|cp1252|iso-8859-15?|latin1|(?:us-)?ascii)$/;

function parameterOf(header: string, name: string): string {
  const [, quoted, bare] = new RegExp(String.raw`; ?${name}\*?=(?:"([^"]*)"|([^;\s]*))`, 'i').exec(header) ?? [];
  return quoted ?? bare ?? '';
}

function decodeTransfer(body: string, encoding: string): string {
  if (/base64/i.test(encoding)) return charactersOf(decodeBase64(body));
  if (!/quoted-printable/i.test(encoding)) return body;
  return body.replace(/=(?:([\da-f]{2})|\r?\n)/gi, (_, hex?: string) =>
    hex ? String.fromCharCode(Number.parseInt(hex, 16)) : '',
  );
}

/** Undefined for a character set that Apps Script has no decoder for. */
function decodeCharset(bytes: string, charset: string): string | undefined {
  if (!/[\x80-\xff]/.test(bytes) && !/2022|utf-(?:7|16)/.test(charset)) return bytes;
  if (WESTERN.test(charset)) return decodeWindows1252(bytesFrom(bytes));
  return /^(?:utf-?8)?$/.test(charset) ? fromUtf8(bytesFrom(bytes)) : undefined;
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
  if (filename || !mimeType.startsWith('text/')) return { ...part, body: { size: body.length, data: btoa(body) } };
  const text = decodeCharset(body, parameterOf(type, 'charset').toLowerCase());
  return text === undefined ? undefined : { ...part, body: { size: body.length, data: encode(text, true) } };
}

// Outlook may pack a whole message into winmail.dat ([MS-OXTNEF]). Its text is a plain attribute, or a property that
// holds plain text or HTML. A body that is there only as compressed RTF is not read.

const SIGNATURE = '\x78\x9f\x3e\x22';
const ATTRIBUTE = { body: 0x800c, properties: 0x9003, codePage: 0x9007 };
const PROPERTY = { body: 0x1000, html: 0x1013, codePage: 0x3fde };
const TYPE = { unicode: 0x1f, isList: 0x1000 };
/** The bytes that a value takes, by its type. Strings, binaries and objects state their own. */
const FIXED_BYTES: Record<number, number> = { 2: 4, 3: 4, 4: 4, 5: 8, 6: 8, 7: 8, 10: 4, 11: 4, 20: 8, 64: 8, 72: 16 };
const FIRST_NAMED_PROPERTY = 0x8000;
const GUID_BYTES = 16;

interface Property {
  type: number;
  value: string;
}

/** Goes through a string with one character for each byte. Past its end, everything is empty or zero. */
interface Cursor {
  isDone(): boolean;
  take(count: number): string;
  number(size: number): number;
  /** A length, then so many bytes, padded to a multiple of four. */
  counted(): string;
}

const littleEndian = (bytes = ''): number => [...bytes].reduceRight((sum, byte) => sum * 256 + byte.charCodeAt(0), 0);

function cursorOn(bytes: string): Cursor {
  let at = 0;
  const take = (count: number): string => {
    at += count;
    return bytes.slice(at - count, at);
  };
  const number = (size: number): number => littleEndian(take(size));
  const counted = (): string => {
    const length = number(4);
    return take(Math.ceil(length / 4) * 4).slice(0, length);
  };
  return { isDone: () => at >= bytes.length, take, number, counted };
}

/** The message's own attributes. Those of its attachments have another level. */
function attributesOf(bytes: string): Map<number, string> {
  const attributes = new Map<number, string>();
  const cursor = cursorOn(bytes.slice(SIGNATURE.length + 2));
  while (!cursor.isDone()) {
    const [level, id] = [cursor.number(1), cursor.number(4) % 0x10000];
    const value = cursor.take(cursor.number(4));
    // The checksum follows, so a value without one was cut short.
    if (cursor.take(2).length === 2 && level === 1) attributes.set(id, value);
  }
  return attributes;
}

function propertiesOf(bytes = ''): Map<number, Property> {
  const properties = new Map<number, Property>();
  const cursor = cursorOn(bytes.slice(4));
  while (!cursor.isDone()) {
    const [type, id] = [cursor.number(2), cursor.number(2)];
    if (id >= FIRST_NAMED_PROPERTY) {
      cursor.take(GUID_BYTES);
      if (cursor.number(4) === 0) cursor.take(4);
      else cursor.counted();
    }
    const size = FIXED_BYTES[type & ~TYPE.isList];
    for (let left = size && !(type & TYPE.isList) ? 1 : cursor.number(4); left > 0 && !cursor.isDone(); left--) {
      properties.set(id, { type, value: size ? cursor.take(size) : cursor.counted() });
    }
  }
  return properties;
}

function propertyText({ type, value }: Property, codePage: number): string | undefined {
  const text =
    type === TYPE.unicode
      ? value.replace(/[\s\S]{2}/g, (unit) => String.fromCharCode(littleEndian(unit)))
      : decodeCharset(value, codePage === 65001 ? 'utf-8' : codePage === 28591 ? 'latin1' : `windows-${codePage}`);
  return text?.split('\0', 1)[0];
}

/** The body as a part of Gmail's form. Undefined when there is none that can be read. */
function winmailBody(bytes: string): GmailPart | undefined {
  if (!bytes.startsWith(SIGNATURE)) return undefined;
  const attributes = attributesOf(bytes);
  const properties = propertiesOf(attributes.get(ATTRIBUTE.properties));
  const codePage = littleEndian(attributes.get(ATTRIBUTE.codePage)?.slice(0, 4)) || 1252;
  const plain = properties.get(PROPERTY.body) ?? { type: 0, value: attributes.get(ATTRIBUTE.body) ?? '' };
  const html = properties.get(PROPERTY.html);
  const text = propertyText(plain, codePage)?.trim();
  const source =
    text || (html && propertyText(html, littleEndian(properties.get(PROPERTY.codePage)?.value) || codePage));
  return source ? { mimeType: text ? 'text/plain' : 'text/html', body: { data: encode(source, true) } } : undefined;
}
