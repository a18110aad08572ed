import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import { MailroomError, messageOf } from '../../core/errors';
import { type Envelope, readEnvelope } from './envelope';
import { type Bytes, openBytes, splitMbox, textStart, unescapeMessage } from './mbox';

/** A message that stays in its file until it is read. */
export interface SavedMessage extends Envelope {
  /** The file's name, or `name.mbox#12`. */
  source: string;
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
    else mail.messages.push({ ...envelope, source, read: () => unescapeMessage(bytes.read(start, end)) });
  }
  const languagesKnown = mail.messages.map(({ isLanguageKnown }) => isLanguageKnown);
  if (languagesKnown.includes(false) && !languagesKnown.includes(true) && spans.length > 1)
    mail.problems.push({ source: name, message: UNKNOWN_LABELS });
  return mail;
}

/** The content decides how a file is read, whatever its name says. */
function readFile(path: string, name: string): SavedMail {
  const bytes = openBytes(path);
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
  return { messages: [{ ...envelope, source: name, read: () => bytes.read(first, bytes.size) }], problems: [] };
}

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
