import type { Bytes } from './bytes';

export interface Span {
  /** The `From ` line before the message, which ends with the time of delivery. */
  separator: string;
  start: number;
  end: number;
}

const CHUNK_BYTES = 4 * 1024 * 1024;
const LOOKAHEAD_BYTES = 1024;
const MARK = 'From ';

/** Some programs leave "From " in a body unescaped, so a separator also needs a time, or a lone sender above a header. */
const SEPARATOR =
  /^(?:\xEF\xBB\xBF)?(From (?:.*\b[A-Z][a-z]{2},? +(?:[A-Z][a-z]{2} +\d\d?|\d\d? [A-Z][a-z]{2} \d{4}) +\d\d?:\d\d[\w :+-]*(?=\r?\n)|(?:\S*|.*\d:\d\d.*) *(?=\r?\n[\w-]+:)))\r?\n/;

function* separators(bytes: Bytes, first: number): Generator<{ at: number; line: string; length: number }> {
  for (let offset = first; offset < bytes.size; offset += CHUNK_BYTES) {
    // The bytes before the chunk tell whether a mark at its very start begins a line.
    const from = Math.max(first, offset - 4);
    const chunk = bytes.read(from, offset + CHUNK_BYTES + LOOKAHEAD_BYTES);
    const end = offset - from + CHUNK_BYTES;
    for (let i = chunk.indexOf(MARK, offset - from); i >= 0 && i < end; i = chunk.indexOf(MARK, i + 1)) {
      // Files that were joined end to end keep their byte-order marks.
      const lineStart = chunk.toString('latin1', i - 3, i) === '\xEF\xBB\xBF' ? i - 3 : i;
      if (from + lineStart > first && chunk[lineStart - 1] !== 0x0a) continue;
      const match = SEPARATOR.exec(chunk.toString('latin1', lineStart, i + LOOKAHEAD_BYTES));
      if (match) yield { at: from + lineStart, line: match[1] ?? '', length: match[0].length };
    }
  }
}

/** Where each message lies. Empty when the file does not start with a separator. */
export function splitMbox(bytes: Bytes, first: number): Span[] {
  const spans: Span[] = [];
  for (const { at, line, length } of separators(bytes, first)) {
    const previous = spans.at(-1);
    if (previous) previous.end = at;
    else if (at !== first) break;
    spans.push({ separator: line, start: at + length, end: bytes.size });
  }
  return spans;
}

/** Takes off the blank line before the next separator, and the ">" that mboxo and mboxrd put before "From ". */
export function unescapeMessage(stored: Buffer): Buffer {
  const blankLine = /\n(\r?\n)$/.exec(stored.toString('latin1', Math.max(0, stored.length - 3)))?.[1] ?? '';
  const message = stored.subarray(0, stored.length - blankLine.length);
  if (!message.includes('>From ')) return message;
  return Buffer.from(message.toString('latin1').replace(/\n>(>*From )/g, '\n$1'), 'latin1');
}
