import { closeSync, existsSync, openSync, readdirSync, readFileSync, readSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MailroomError, messageOf } from '../../core/errors';
import { type Envelope, readEnvelope } from './envelope';

const KEEP_WHOLE_BYTES = 32 * 1024;
const KEPT_BYTES = 1024;

function isEncodedFile(headers: string): boolean {
  if (!/^content-transfer-encoding:\s*base64/im.test(headers)) return false;
  if (/^content-type:\s*(multipart|message)\//im.test(headers)) return false;
  // The text of the message may be inside these files.
  if (/ms-tnef|winmail\.dat|smime\.p7m|smime-type="?signed-data/i.test(headers)) return false;
  return /^content-disposition:\s*attachment/im.test(headers) || /^content-type:\s*(?!text\/)\w/im.test(headers);
}

function shorten(part: Buffer): Buffer[] {
  const head = part.toString('latin1', 0, 16 * KEPT_BYTES);
  const bodyStart = head.search(/\n\r?\n/);
  if (bodyStart < 0 || !isEncodedFile(head.slice(0, bodyStart))) return [part];
  const cut = part.indexOf('\n', bodyStart + KEPT_BYTES);
  return cut < 0 ? [part] : [part.subarray(0, cut + 1)];
}

/** In a large message, each attachment keeps only its name and first lines. */
export function shortenAttachments(raw: Buffer): Buffer {
  if (raw.length <= KEEP_WHOLE_BYTES) return raw;
  const pieces: Buffer[] = [];
  for (let start = 0; start < raw.length; ) {
    // Base64 has no hyphen, so such a line always ends an encoded file.
    const end = raw.indexOf('\n--', start) + 1 || raw.length;
    pieces.push(...shorten(raw.subarray(start, end)));
    start = end;
  }
  return Buffer.concat(pieces);
}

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
function normalized(bytes: Bytes): Bytes {
  const head = bytes.read(0, SNIFF_BYTES);
  const encoding = utf16Encoding(head);
  if (encoding) return inMemory(Buffer.from(new TextDecoder(encoding).decode(bytes.read(0, bytes.size))));
  if (head.includes('\n') || !head.includes('\r')) return bytes;
  return inMemory(Buffer.from(bytes.read(0, bytes.size).toString('latin1').replace(/\r\n?/g, '\n'), 'latin1'));
}

/** Where the text starts, after a byte-order mark and blank lines. */
function textStart(bytes: Bytes): number {
  return /^(?:\xEF\xBB\xBF|[ \t\r\n])*/.exec(bytes.read(0, SNIFF_BYTES).toString('latin1'))?.[0].length ?? 0;
}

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
function splitMbox(bytes: Bytes, first: number): Span[] {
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
function unescapeMessage(stored: Buffer): Buffer {
  const blankLine = /\n(\r?\n)$/.exec(stored.toString('latin1', Math.max(0, stored.length - 3)))?.[1] ?? '';
  const message = stored.subarray(0, stored.length - blankLine.length);
  if (!message.includes('>From ')) return message;
  return Buffer.from(message.toString('latin1').replace(/\n>(>*From )/g, '\n$1'), 'latin1');
}

/** A message that stays in its file until it is read. */
export interface SavedMessage extends Envelope {
  /** The file's name, or `name.mbox#12`. */
  source: string;
  /** In bytes, if it comes from a file. */
  size?: number;
  read(): Buffer;
}

export interface Problem {
  source: string;
  message: string;
}

export interface SavedMail {
  messages: SavedMessage[];
  problems: Problem[];
}

const BYTES_KEPT_WHOLE = 200_000_000;

/** The simulated mailbox is held in memory, so only the newest large messages keep their attachments. */
export function tooOldForAttachments(oldestFirst: SavedMessage[], room = BYTES_KEPT_WHOLE): SavedMail {
  let left = room;
  const messages = oldestFirst.toReversed().filter(({ size = 0 }) => {
    if (size > KEEP_WHOLE_BYTES) left -= size;
    return size > KEEP_WHOLE_BYTES && left < 0;
  });
  const message = 'From this message back, large attachments were cut to save memory, and may count as damaged.';
  return { messages, problems: messages.slice(0, 1).map(({ source }) => ({ source, message })) };
}

const MAX_HEADER_BYTES = 256 * 1024;
/** Gmail accepts 50 MB of attachments, which base64 makes a third longer. */
const MAX_MESSAGE_BYTES = 70 * 1024 * 1024;
/** Apple Mail exports a folder that holds a file named "mbox". */
const MAIL_FILE = /\.(eml|mbox|mbx)$|^mbox$/i;
const WANTED = 'give an mbox file, an .eml file or a folder of them';

const UNKNOWN_LABELS =
  "None of its labels is known as one of Gmail's own, so binned mail and drafts may be taken for real mail. " +
  'If it holds any, set Gmail to English and export it again.';

const OTHER_FORMATS: [signature: string, cure: string][] = [
  ['PK\x03\x04', 'is a zip archive; unpack it, and give the .mbox file inside'],
  ['PK\x05\x06', 'is an empty zip archive; export the mail again'],
  ['\x1f\x8b', 'is a gzip archive; unpack it, and give the .mbox file inside'],
  ['!BDN', 'is an Outlook data file; export the mail as mbox or .eml'],
  ['\xd0\xcf\x11\xe0', 'is an Outlook or Office file; save the message as .eml'],
];

function refuse(name: string, causeAndCure: string): never {
  throw new MailroomError('rejected', `${name} ${causeAndCure}.`);
}

function readMbox(bytes: Bytes, name: string, first: number): SavedMail {
  const mail: SavedMail = { messages: [], problems: [] };
  const spans = splitMbox(bytes, first);
  for (const [index, { separator, start, end }] of spans.entries()) {
    const source = spans.length === 1 && /\.eml$/i.test(name) ? name : `${name}#${index + 1}`;
    const envelope = readEnvelope(bytes.read(start, Math.min(end, start + MAX_HEADER_BYTES)), separator);
    if (!envelope) mail.problems.push({ source, message: 'It has no mail headers, so it was skipped.' });
    else if (end - start > MAX_MESSAGE_BYTES)
      mail.problems.push({ source, message: 'It is larger than Gmail accepts, so it was skipped.' });
    else
      mail.messages.push({
        ...envelope,
        source,
        size: end - start,
        read: () => unescapeMessage(bytes.read(start, end)),
      });
  }
  const languagesKnown = mail.messages.map(({ isLanguageKnown }) => isLanguageKnown);
  if (languagesKnown.includes(false) && !languagesKnown.includes(true) && spans.length > 1)
    mail.problems.push({ source: name, message: UNKNOWN_LABELS });
  return mail;
}

/** The content decides how a file is read, whatever its name says. */
function readBytes(saved: Bytes, name: string): SavedMail {
  const bytes = normalized(saved);
  const first = textStart(bytes);
  if (first === bytes.size) refuse(name, `is empty; ${WANTED}`);
  const head = bytes.read(first, first + MAX_HEADER_BYTES);
  const other = OTHER_FORMATS.find(([signature]) => head.toString('latin1', 0, signature.length) === signature);
  if (other) refuse(name, other[1]);
  if (head.toString('latin1', 0, 5) === 'From ') {
    const mail = readMbox(bytes, name, first);
    if (mail.messages.length + mail.problems.length > 0) return mail;
  }
  const envelope = readEnvelope(head) ?? refuse(name, `has no mail headers; ${WANTED}`);
  if (bytes.size > MAX_MESSAGE_BYTES) refuse(name, `is one message, and larger than Gmail accepts; ${WANTED}`);
  return {
    messages: [{ ...envelope, source: name, size: bytes.size, read: () => bytes.read(first, bytes.size) }],
    problems: [],
  };
}

function readFile(path: string, name: string): SavedMail {
  const stats = statSync(path);
  return readBytes(stats.isFile() ? onDisk(path, stats.size) : inMemory(readFileSync(path)), name);
}

/** For a file that is already in memory. Throws if it is not mail. */
export const readMail = (content: Buffer, name: string): SavedMail => readBytes(inMemory(content), name);

/** Hidden files are left out: macOS puts a "._" twin beside every file that it copies. */
function mailFilesIn(root: string, folder = ''): string[] {
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => !name.startsWith('.'))
    .sort((a, b) => a.name.localeCompare(b.name, 'en', { numeric: true }))
    .flatMap((entry) => {
      if (entry.isDirectory()) return mailFilesIn(root, `${folder}${entry.name}/`);
      return MAIL_FILE.test(entry.name) ? [folder + entry.name] : [];
    });
}

function readFolder(root: string): SavedMail {
  const files = mailFilesIn(root).map((name): SavedMail => {
    try {
      return readFile(join(root, name), name);
    } catch (error) {
      return { messages: [], problems: [{ source: name, message: messageOf(error) }] };
    }
  });
  if (files.length === 0) refuse(root, `holds no .eml or .mbox file; ${WANTED}`);
  return { messages: files.flatMap((file) => file.messages), problems: files.flatMap((file) => file.problems) };
}

/** Throws when there is no message at all; anything less is reported in `problems`. */
export function openMail(path: string): SavedMail {
  if (!existsSync(path)) refuse(path, `does not exist; ${WANTED}`);
  const mail = statSync(path).isDirectory() ? readFolder(path) : readFile(path, basename(path));
  const [problem] = mail.problems;
  if (mail.messages.length === 0 && problem)
    throw new MailroomError('rejected', `${path} holds no readable message. ${problem.source}: ${problem.message}`);
  return mail;
}
