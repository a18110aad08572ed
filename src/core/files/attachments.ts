// Gives a message's attachments their text: from the cache, or else downloaded, and read here or converted by Drive.

import { hasInvitation, unreadNotice } from '../../mail/attachments';
import { decodeBase64 } from '../../mail/base64';
import type { Attachment, Message } from '../../mail/message';
import { ownSentences } from '../../mail/own-words';
import { tidy } from '../../mail/plain-text';
import { ONLY_ATTACHMENTS } from '../../mail/read';
import { clip } from '../../mail/text';
import { attempt, hasCode, isAboutOneItem, MailroomError, type Result, unwrap } from '../errors';
import { zip } from '../lists';
import type { FileRef, Mailbox, MailReader } from '../ports/mailbox';
import type { Cache, Calendar, Clock, Converter } from '../ports/platform';
import { HOUR } from '../time';
import { type BusyAround, describeCalendar } from './calendar';
import { type Conversion, converted, type FileContent, readFile } from './content';
import { chunkedBySize, MAX_ATTACHMENT_CHARS, MAX_FILE_BYTES, MAX_FILES_PER_MESSAGE, overSize } from './limits';
import { type DecodeAs, decodeText, decodeUtf8 } from './text';

export interface AttachmentServices {
  mailbox: Pick<Mailbox, 'fileRefs' | 'download'>;
  converter: Converter;
  calendar: Calendar;
  cache: Cache;
  clock: Clock;
  timeZone(): string;
  isOn(): boolean;
  decodeAs: DecodeAs;
  /** Whether a later run takes up what this execution leaves. A card that only reads has to answer now. */
  canWait: boolean;
}

const SWITCHED_OFF = 'Reading attachments is switched off (READ_ATTACHMENTS).';
const DOWNLOADS_AT_ONCE = 20;
/** A greeting, "see attached" and a name. */
const NEARLY_EMPTY_CHARS = 120;

const CACHE_SECONDS = (6 * HOUR) / 1000;
/** An item holds 100 kB, and a character takes up to three bytes. */
const ITEM_CHARS = 32_000;
const ITEMS_PER_FILE = 4;

const keyOf = ({ messageId, position }: FileRef): string => `${messageId}.${position}`;
const itemsOf = (file: FileRef): string[] =>
  Array.from({ length: ITEMS_PER_FILE }, (_, at) => `file:${keyOf(file)}:${at}`);

/** Each item starts with how many there are, so that one that the cache has dropped is noticed. */
function toItems(file: FileRef, content: FileContent): [string, string][] {
  const json = JSON.stringify(content);
  const count = Math.ceil(json.length / ITEM_CHARS);
  if (count > ITEMS_PER_FILE) return [];
  const piece = (at: number): string => `${count}${json.slice(at * ITEM_CHARS, (at + 1) * ITEM_CHARS)}`;
  return itemsOf(file).flatMap((key, at) => (at < count ? [[key, piece(at)]] : []));
}

function fromItems(file: FileRef, items: Record<string, string>): FileContent | undefined {
  const pieces = itemsOf(file).flatMap((key) => items[key] ?? []);
  if (pieces.length !== Number(pieces[0]?.charAt(0))) return undefined;
  const parsed = attempt((): FileContent => JSON.parse(pieces.map((piece) => piece.slice(1)).join('')));
  return parsed.ok ? parsed.value : undefined;
}

const isSameFile = (a: Attachment, b: Attachment): boolean =>
  a.filename === b.filename && a.size === b.size && a.mimeType === b.mimeType;

type Pair = [attachment: Attachment, file: FileRef | undefined];

/** An invitation often comes twice, as a part of the body and as a file. It is listed once. */
function pairsOf({ attachments, partTypes }: Message, refs: FileRef[]): Pair[] {
  const left = [...refs];
  const pairs = attachments.map((attachment): Pair => {
    const at = left.findIndex((ref) => !ref.isInBody && isSameFile(ref.attachment, attachment));
    return [attachment, at < 0 ? undefined : left.splice(at, 1)[0]];
  });
  const isListed = attachments.some(({ filename, mimeType }) => /\.ics$/i.test(filename) || /calendar/.test(mimeType));
  const invitation = left.find(({ isInBody }) => isInBody);
  const isWanted = invitation && !isListed && partTypes.includes('text/calendar');
  return isWanted ? [...pairs, [invitation.attachment, invitation]] : pairs;
}

/** A mail that says next to nothing is as unread as its files are. */
function withFiles(message: Message, attachments: Attachment[]): Message {
  const { unread: before, ...rest } = message;
  const read = { ...rest, attachments };
  if (before !== undefined && before !== ONLY_ATTACHMENTS) return { ...read, unread: before };
  const notice = unreadNotice(read);
  const saysLittle = notice !== undefined && ownSentences(message.text).join(' ').length <= NEARLY_EMPTY_CHARS;
  const unread = [!attachments.some(({ text }) => text) && before, saysLittle && notice].filter(Boolean).join(' ');
  return { ...read, ...(unread && { unread }) };
}

export function readAttachment(
  bytes: Uint8Array,
  file: Pick<FileRef, 'attachment' | 'charset'>,
  decodeAs: DecodeAs,
): FileContent | Conversion {
  const { attachment, charset } = file;
  const decode = (text: Uint8Array): string | undefined => {
    // The charset is as often wrong as the type, so it counts only when the bytes are not UTF-8.
    const isForeign = /^(?!utf|us-ascii|iso-8859-1$)./.test(charset) && (/2022/.test(charset) || !decodeUtf8(text));
    return (isForeign ? decodeAs(text, charset) : undefined) ?? decodeText(text, decodeAs);
  };
  return readFile(bytes, attachment.filename, MAX_ATTACHMENT_CHARS, { decode });
}

/** `position` counts the message's files, without its decorations. */
export function whyNotRead({ size }: Attachment, position: number, isOn: boolean): string | undefined {
  if (!isOn) return SWITCHED_OFF;
  if (position >= MAX_FILES_PER_MESSAGE) return `Only the first ${MAX_FILES_PER_MESSAGE} files of a mail are read.`;
  return size > MAX_FILE_BYTES ? overSize(MAX_FILE_BYTES) : undefined;
}

export function attachmentReader(services: AttachmentServices): MailReader['withAttachments'] {
  const { mailbox, converter, calendar, cache, clock } = services;
  /** What this execution has found. An error makes the file's mail wait for the next. */
  const known = new Map<string, FileContent | MailroomError>();

  function open(file: FileRef, base64url: Result<string>): FileContent | Conversion {
    if (!base64url.ok || (!base64url.value && file.attachment.size > 0))
      return { unread: 'Gmail did not hand it over.' };
    return readAttachment(decodeBase64(base64url.value), file, services.decodeAs);
  }

  function afterFailure(error: MailroomError): FileContent | MailroomError {
    if (!services.canWait || !hasCode(error, 'deadline', 'unavailable', 'quota')) return { unread: error.message };
    // As a fault of this one mail, it holds up no other. If it happens again, the converter gives the file up.
    const message = `An attachment could not be converted. ${error.message}`;
    return error.code === 'deadline' ? error : new MailroomError('rejected', message);
  }

  function fetchTogether(files: FileRef[]): void {
    const downloads = mailbox.download(files);
    for (const each of downloads)
      if (!each.ok && !isAboutOneItem(each.error) && each.error.code !== 'not-found') throw each.error;
    const lasting: [FileRef, FileContent][] = [];
    const conversions: [FileRef, Conversion][] = [];
    for (const [file, download] of zip(files, downloads)) {
      const content = open(file, download);
      if ('bytes' in content) conversions.push([file, content]);
      else if (download.ok) lasting.push([file, content]);
      else known.set(keyOf(file), content);
    }
    const texts = converter.toText(conversions.map(([file, conversion]) => ({ ...conversion, key: keyOf(file) })));
    for (const [[file, conversion], text] of zip(conversions, texts)) {
      if (!text.ok && text.error.code !== 'rejected') known.set(keyOf(file), afterFailure(text.error));
      else lasting.push([file, converted(conversion, text.ok ? text.value : undefined, MAX_ATTACHMENT_CHARS)]);
    }
    for (const [file, content] of lasting) known.set(keyOf(file), content);
    const items = lasting.flatMap(([file, content]) => toItems(file, content));
    if (items.length > 0) cache.putAll(Object.fromEntries(items), CACHE_SECONDS);
  }

  function fetchAll(files: FileRef[]): void {
    const unknown = (): FileRef[] =>
      [...new Map(files.map((file) => [keyOf(file), file])).values()].filter((file) => !known.has(keyOf(file)));
    if (unknown().length === 0) return;
    const items = cache.getAll(unknown().flatMap(itemsOf));
    for (const file of unknown()) {
      const content = fromItems(file, items);
      if (content) known.set(keyOf(file), content);
    }
    for (const group of chunkedBySize(unknown(), DOWNLOADS_AT_ONCE, ({ attachment }) => attachment.size)) {
      if (clock.timeLeft() > 0) fetchTogether(group);
      else
        for (const file of group)
          known.set(keyOf(file), afterFailure(new MailroomError('deadline', 'There was no time to read it.')));
    }
  }

  const busyTimes = new Map<string, ReturnType<BusyAround>>();
  /** An hour on either side shows whether a busy time is more than the event itself. */
  const busyAround: BusyAround = ({ start, end }) => {
    const key = `${start} ${end}`;
    if (!busyTimes.has(key)) {
      const busy = calendar.busy(start - HOUR, end + HOUR);
      busyTimes.set(key, busy.ok ? busy.value : undefined);
    }
    return busyTimes.get(key);
  };

  function contentOf(file: FileRef): Partial<Attachment> {
    const content = known.get(keyOf(file)) as FileContent | MailroomError;
    if (content instanceof MailroomError) throw content;
    if (!('calendar' in content)) return content;
    const context = { timeZone: services.timeZone(), now: clock.now(), busyAround };
    const words = describeCalendar(content.calendar, context);
    return words ? { text: clip(tidy(words), MAX_ATTACHMENT_CHARS) } : { unread: 'It has no event.' };
  }

  return (messages) => {
    const withAny = messages.filter((message) => message.attachments.length > 0 || hasInvitation(message));
    const refs = new Map(zip(withAny, mailbox.fileRefs(withAny.map(({ id }) => id))));
    const plans = messages.map((message) => {
      const found = refs.get(message);
      const isGone = !found || (!found.ok && found.error.code === 'not-found');
      const pairs = pairsOf(message, isGone ? [] : unwrap(found));
      const files = pairs.flatMap(([{ isDecoration }, file]) => (file && !isDecoration ? [file] : []));
      return {
        message,
        pairs,
        refusals: new Map(files.map((file, at) => [file, whyNotRead(file.attachment, at, services.isOn())])),
      };
    });
    fetchAll(plans.flatMap(({ refusals }) => [...refusals].flatMap(([file, refusal]) => (refusal ? [] : [file]))));
    return plans.map(({ message, pairs, refusals }) => {
      if (refusals.size === 0) return message;
      const attachments = pairs.map(([attachment, file]) => {
        if (!file || !refusals.has(file)) return attachment;
        const unread = refusals.get(file);
        return { ...attachment, ...(unread ? { unread } : contentOf(file)) };
      });
      return withFiles(message, attachments);
    });
  };
}
