// Apps Script has neither codec, and libraries construct both as they load, so the build injects these.
// Gmail hands over UTF-8; Windows-1252 is what postal-mime falls back on when a charset is refused.

import { charactersOf, decodeWindows1252 } from '../mail/bytes';

const REPLACEMENT = 0xfffd;
const UTF_8 = /^utf-?8$/i;
const WINDOWS_1252 = /^(?:windows-1252|cp1252|iso-8859-1|latin1|(?:us-)?ascii)$/i;

export class TextEncoder {
  encode(text = ''): Uint8Array {
    const bytes = new Uint8Array(text.length * 3);
    let size = 0;
    for (let at = 0; at < text.length; at++) {
      let point = text.codePointAt(at) ?? REPLACEMENT;
      if (point > 0xffff) at++;
      else if (point >= 0xd800 && point <= 0xdfff) point = REPLACEMENT;
      const following = point < 0x80 ? 0 : point < 0x800 ? 1 : point < 0x10000 ? 2 : 3;
      bytes[size++] = following === 0 ? point : (0xff80 >> following) | (point >> (6 * following));
      for (let left = following - 1; left >= 0; left--) bytes[size++] = 0x80 | ((point >> (6 * left)) & 0x3f);
    }
    return bytes.slice(0, size);
  }
}

export class TextDecoder {
  readonly encoding: 'utf-8' | 'windows-1252';

  constructor(
    label = 'utf-8',
    private readonly options: { ignoreBOM?: boolean } = {},
  ) {
    if (UTF_8.test(label)) this.encoding = 'utf-8';
    else if (WINDOWS_1252.test(label)) this.encoding = 'windows-1252';
    else throw new RangeError(`The "${label}" encoding is not supported`);
  }

  decode(input: Uint8Array | ArrayBuffer = new Uint8Array()): string {
    const bytes = ArrayBuffer.isView(input) ? input : new Uint8Array(input);
    const text = this.encoding === 'utf-8' ? charactersOf(utf8Units(bytes)) : decodeWindows1252(bytes);
    return this.options.ignoreBOM ? text : text.replace(/^\ufeff/, '');
  }
}

/** As the Encoding Standard has it: each broken sequence becomes one replacement character. */
function utf8Units(bytes: Uint8Array): Uint16Array {
  const units = new Uint16Array(bytes.length);
  let size = 0;
  for (let at = 0; at < bytes.length; ) {
    const lead = bytes[at++] ?? 0;
    if (lead < 0xc2 || lead > 0xf4) {
      units[size++] = lead < 0x80 ? lead : REPLACEMENT;
      continue;
    }
    let missing = lead < 0xe0 ? 1 : lead < 0xf0 ? 2 : 3;
    let point = lead & (0x3f >> missing);
    // The second byte's range rules out overlong forms, surrogates and points past U+10FFFF.
    let lowest = lead === 0xe0 ? 0xa0 : lead === 0xf0 ? 0x90 : 0x80;
    let highest = lead === 0xed ? 0x9f : lead === 0xf4 ? 0x8f : 0xbf;
    for (; missing > 0; missing--, at++, lowest = 0x80, highest = 0xbf) {
      const byte = bytes[at] ?? 0;
      if (byte < lowest || byte > highest) break;
      point = (point << 6) | (byte & 0x3f);
    }
    if (missing > 0) point = REPLACEMENT;
    if (point > 0xffff) units[size++] = 0xd7c0 + (point >> 10);
    units[size++] = point > 0xffff ? 0xdc00 | (point & 0x3ff) : point;
  }
  return units.subarray(0, size);
}
