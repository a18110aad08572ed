import { isUtf8 } from 'node:buffer';

/** Spreadsheets save UTF-8, UTF-16 with a byte-order mark, or Windows' Western encoding. */
export function decodeText(bytes: Buffer): string {
  const marked = { fffe: 'utf-16le', feff: 'utf-16be' }[bytes.toString('hex', 0, 2)];
  return new TextDecoder(marked ?? (isUtf8(bytes) ? 'utf-8' : 'windows-1252')).decode(bytes);
}
