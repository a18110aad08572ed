// Bytes to text, for files that do not say how they are encoded.

import { charactersOf, decodeWindows1252, fromUtf8 } from '../../mail/bytes';

export function joinBytes(pieces: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(pieces.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

/** Text may have a stray control character, or be padded with a run of zeros, but no more. */
export function isBinary(text: string): boolean {
  const start = text.slice(0, 4000);
  return (start.match(/\0+|[^\P{Cc}\s]/gu)?.length ?? 0) > Math.max(2, start.replace(/\0/g, '').length / 50);
}

/** UTF-8, UTF-16 or Windows-1252, without its byte-order mark or stray zeros. Undefined for anything else. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = (decodeUtf16(bytes) ?? decodeUtf8(bytes) ?? decodeWestern(bytes))?.replace(/^\uFEFF/, '');
  if (!text?.includes('\0')) return text;
  return isBinary(text) ? undefined : text.replace(/\0/g, '') || undefined;
}

/** A stray byte or two does not make it another encoding. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  const text = fromUtf8(bytes);
  if (!text.includes('\uFFFD')) return text;
  const intact = text.replace(/[\p{ASCII}\uFFFD]+/gu, '').length;
  return intact > 4 * text.replace(/[^\uFFFD]+/g, '').length ? text : undefined;
}

/** Without a byte-order mark, the zero half of the first two Latin letters gives the order away. */
function decodeUtf16(bytes: Uint8Array): string | undefined {
  const [first, second, third, fourth] = bytes;
  const littleEndian = (first === 0xff && second === 0xfe) || (second === 0 && !fourth);
  if (!littleEndian && !((first === 0xfe && second === 0xff) || (first === 0 && !third))) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return charactersOf(new Uint16Array(bytes.length >> 1).map((_, at) => view.getUint16(2 * at, littleEndian)));
}

/** Other scripts read this way give long runs of accented letters or, for Shift JIS, pairs that open with a rare sign. */
function decodeWestern(bytes: Uint8Array): string | undefined {
  const foreign = /(?:([\x80-\xff])(?!\1)){6}|[\x81-\x83\x88-\x90][@-\xfc][\x81-\x99][@-\xfc]/;
  return foreign.test(charactersOf(bytes)) ? undefined : decodeWindows1252(bytes);
}
