// Mail whose text Gmail hands over as a file. A signed message is opened, without checking the signature, and so is
// Outlook's winmail.dat. For the rest there is no key, so all that can be done is to say so.

import { atob } from 'js-base64';
import type { GmailPart } from '../message';
import { hasQuestionMark } from '../text';
import { allParts, isTextBody, type Part, parameter, parseEntity } from './parts';
import { winmailBody } from './winmail';

const CAUSES = {
  encrypted: 'It is encrypted, so its text could not be read.',
  protected: 'Its text is kept on a protected page, so it could not be read.',
  signed: 'Its text is inside a signed file (smime.p7m) that could not be read.',
  outlook: 'Its text is inside an Outlook file (winmail.dat) that could not be read.',
};

/** The object identifier of signed data (RFC 5652), as it is encoded. */
const SIGNED_DATA = '\x2a\x86\x48\x86\xf7\x0d\x01\x07\x02';
const TAG = { octets: 0x04, octetsInPieces: 0x24, constructed: 0x20 };
const MAX_DEPTH = 16;
/** Two empty lines. */
const BLANK_BYTES = 4;
const PGP_BLOCK = /^-----BEGIN PGP MESSAGE-----$[^-]*(?:-(?!----END)[^-]*){0,20}(?:^-----END PGP MESSAGE-----$)?/m;
/** Beside a sealed file, a text this short is a footer or a note from the mail program. */
const MAX_STUB_CHARS = 200;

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

const nameOf = ({ source }: Part): string => (source.filename ?? '').toLowerCase();

/** A signed document, such as invoice.pdf.p7m, has the same type, but is only an attachment. */
function isSmimeBody(part: Part): boolean {
  return nameOf(part) === 'smime.p7m' || (/pkcs7-mime$/.test(part.type) && nameOf(part) === '');
}

function isSignedBody(part: Part): boolean {
  return isSmimeBody(part) && !parameter(part, 'smime-type').includes('enveloped');
}

function bytesOf({ source }: Part): string {
  const digits = (source.body?.data ?? '')
    .replace(/-/g, '+')
    .replace(/_/g, '/')
    .replace(/[^A-Za-z\d+/]/g, '');
  return digits.length % 4 === 1 ? '' : atob(digits.padEnd(Math.ceil(digits.length / 4) * 4, '='));
}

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
export function sealOn(root: Part, text: string): string | undefined {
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
