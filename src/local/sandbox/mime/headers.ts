import libmime from 'libmime';
import { addressParser } from 'postal-mime';
import type { Address } from '../gmail/types';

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
