import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';

/** A file that is read piece by piece, so that its size does not matter. */
export interface Bytes {
  size: number;
  read(start: number, end: number): Buffer;
}

const SNIFF_BYTES = 4096;

function onDisk(path: string, size: number): Bytes {
  const read = (start: number, end: number): Buffer => {
    const buffer = Buffer.allocUnsafe(Math.max(0, Math.min(end, size) - start));
    const file = openSync(path, 'r');
    try {
      return buffer.subarray(0, readSync(file, buffer, 0, buffer.length, start));
    } finally {
      closeSync(file);
    }
  };
  return { size, read };
}

function inMemory(buffer: Buffer): Bytes {
  return { size: buffer.length, read: (start, end) => buffer.subarray(start, end) };
}

function utf16Encoding(head: Buffer): string | undefined {
  const [first, second, third, fourth] = head;
  if ((first === 0xff && second === 0xfe) || (first && second === 0 && third && fourth === 0)) return 'utf-16le';
  if ((first === 0xfe && second === 0xff) || (first === 0 && second && third === 0 && fourth)) return 'utf-16be';
  return undefined;
}

/** Only editors save mail as UTF-16 or with bare carriage returns, so such files are small enough to convert whole. */
export function openBytes(path: string): Bytes {
  const stats = statSync(path);
  const bytes = stats.isFile() ? onDisk(path, stats.size) : inMemory(readFileSync(path));
  const head = bytes.read(0, SNIFF_BYTES);
  const encoding = utf16Encoding(head);
  if (encoding) return inMemory(Buffer.from(new TextDecoder(encoding).decode(bytes.read(0, bytes.size))));
  if (head.includes('\n') || !head.includes('\r')) return bytes;
  return inMemory(Buffer.from(bytes.read(0, bytes.size).toString('latin1').replace(/\r\n?/g, '\n'), 'latin1'));
}

/** Where the text starts, after a byte-order mark and blank lines. */
export function textStart(bytes: Bytes): number {
  return /^(?:\xEF\xBB\xBF|[ \t\r\n])*/.exec(bytes.read(0, SNIFF_BYTES).toString('latin1'))?.[0].length ?? 0;
}
