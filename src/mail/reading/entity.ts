// Gmail takes MIME apart for us, except inside a signed file. postal-mime would do it, but only asynchronously.

import { atob, encode } from 'js-base64';
import { decodeWords } from 'postal-mime';
import { MAX_MIME_DEPTH, MAX_MIME_PARTS } from '../limits';
import type { GmailPart } from '../message';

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
