// Outlook may pack a whole message into winmail.dat ([MS-OXTNEF]). Its text is a plain attribute, or a property that
// holds plain text or HTML. A body that is there only as compressed RTF is not read.

import { encode } from 'js-base64';
import type { GmailPart } from '../message';
import { decodeCharset } from './parts';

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

function textOf({ type, value }: Property, codePage: number): string | undefined {
  const text =
    type === TYPE.unicode
      ? value.replace(/[\s\S]{2}/g, (unit) => String.fromCharCode(littleEndian(unit)))
      : decodeCharset(value, codePage === 65001 ? 'utf-8' : codePage === 28591 ? 'latin1' : `windows-${codePage}`);
  return text?.split('\0', 1)[0];
}

/** The body as a part of Gmail's form. Undefined when there is none that can be read. */
export function winmailBody(bytes: string): GmailPart | undefined {
  if (!bytes.startsWith(SIGNATURE)) return undefined;
  const attributes = attributesOf(bytes);
  const properties = propertiesOf(attributes.get(ATTRIBUTE.properties));
  const codePage = littleEndian(attributes.get(ATTRIBUTE.codePage)?.slice(0, 4)) || 1252;
  const plain = properties.get(PROPERTY.body) ?? { type: 0, value: attributes.get(ATTRIBUTE.body) ?? '' };
  const html = properties.get(PROPERTY.html);
  const text = textOf(plain, codePage)?.trim();
  const source = text || (html && textOf(html, littleEndian(properties.get(PROPERTY.codePage)?.value) || codePage));
  return source ? { mimeType: text ? 'text/plain' : 'text/html', body: { data: encode(source, true) } } : undefined;
}
