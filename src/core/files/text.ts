// Bytes to text, for files that do not say how they are encoded.

/** Apps Script has none, so the build injects one. */
declare const TextDecoder: new () => { decode(bytes: Uint8Array): string };

const CHUNK = 8192;
/** Where Windows-1252 differs from Latin-1. Node 20's decoder overlooks this, and the command runs there. */
const FROM_0X80 = '€\x81‚ƒ„…†‡ˆ‰Š‹Œ\x8dŽ\x8f\x90‘’“”•–—˜™š›œ\x9džŸ';

export function joinBytes(pieces: Uint8Array[]): Uint8Array {
  const bytes = new Uint8Array(pieces.reduce((size, { length }) => size + length, 0));
  let at = 0;
  for (const piece of pieces) {
    bytes.set(piece, at);
    at += piece.length;
  }
  return bytes;
}

/** One character for each number. For bytes, that lets a pattern search a binary file. */
export function charactersOf(units: Uint8Array | Uint16Array): string {
  let text = '';
  for (let at = 0; at < units.length; at += CHUNK) {
    text += Reflect.apply(String.fromCharCode, undefined, units.subarray(at, at + CHUNK));
  }
  return text;
}

/** UTF-8, UTF-16 or Windows-1252, without its byte-order mark. Undefined for anything else. */
export function decodeText(bytes: Uint8Array): string | undefined {
  const text = decodeUtf16(bytes) ?? decodeUtf8(bytes) ?? decodeWindows1252(bytes);
  return text?.includes('\0') ? undefined : text?.replace(/^\uFEFF/, '');
}

/** A stray byte or two does not make it another encoding. */
export function decodeUtf8(bytes: Uint8Array): string | undefined {
  const text = new TextDecoder().decode(bytes);
  if (!text.includes('\uFFFD')) return text;
  const intact = text.replace(/[\p{ASCII}\uFFFD]+/gu, '').length;
  return intact > 4 * text.replace(/[^\uFFFD]+/g, '').length ? text : undefined;
}

/** Without a byte-order mark, the zero half of the first Latin letter gives the order away. */
function decodeUtf16(bytes: Uint8Array): string | undefined {
  const [first, second] = bytes;
  const littleEndian = (first === 0xff && second === 0xfe) || second === 0;
  if (!littleEndian && !((first === 0xfe && second === 0xff) || first === 0)) return undefined;
  const view = new DataView(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  return charactersOf(new Uint16Array(bytes.length >> 1).map((_, at) => view.getUint16(2 * at, littleEndian)));
}

/** Western text has no long runs of accented letters; Shift JIS, GBK and Cyrillic read this way would be nonsense. */
function decodeWindows1252(bytes: Uint8Array): string | undefined {
  const text = charactersOf(Uint16Array.from(bytes, (byte) => FROM_0X80.charCodeAt(byte - 0x80) || byte));
  return /(?:(\P{ASCII})(?!\1)){6}/u.test(text) ? undefined : text;
}
