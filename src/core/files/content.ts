// Tells what a file is from its bytes, since senders declare the wrong type, and reads it if the script can.

import { documentsOf, shortenEachSheet } from '../../mail/attachments';
import { bytesFrom, charactersOf } from '../../mail/bytes';
import { htmlToText } from '../../mail/html';
import { tidy } from '../../mail/plain-text';
import { forwardedText } from '../../mail/quotes/markers';
import { readSavedMail } from '../../mail/read';
import { clip } from '../../mail/text';
import { attempt } from '../errors';
import type { Convertible } from '../ports/platform';
import { type Archive, inflate, openArchive, pathOf } from './archive';
import { readSlides, readWord } from './documents';
import {
  DAMAGED,
  LOCKED,
  MAX_CONVERTED_BYTES,
  MAX_PAGES,
  MAX_UNPACKED_BYTES,
  NO_TEXT,
  overSize,
  UNKNOWN_ENCODING,
} from './limits';
import { decodeText, isBinary } from './text';
import { readWorkbook, type Sheet, sheetsAsText } from './workbook';

/** What a file says, or why that is not known. A calendar's wording depends on the owner's zone, so it comes raw. */
export type FileContent = { text: string; clipped?: string } | { calendar: string } | { unread: string };

/** A file that only Drive can read. */
export interface Conversion extends Omit<Convertible, 'key'> {
  /** What to tell the owner if Drive refuses it, or finds no text. */
  causes: { refused: string; empty: string };
  clipped?: string;
}

/** Google once documented this as its limit, and says nothing now. */
const PAGES_SURELY_READ = 10;
const IMAGES: [RegExp, string][] = [
  [/^\x89PNG/, 'image/png'],
  [/^\xff\xd8\xff/, 'image/jpeg'],
  [/^GIF8[79]a/, 'image/gif'],
  [/^RIFF.{4}WEBP/s, 'image/webp'],
  [/^BM.{4}\0{4}/s, 'image/bmp'],
];
const OLD_OFFICE: [stream: string, type: string, target: Convertible['target']][] = [
  ['WordDocument', 'application/msword', 'document'],
  ['PowerPoint Document', 'application/vnd.ms-powerpoint', 'presentation'],
  ['Workbook', 'application/vnd.ms-excel', 'spreadsheet'],
];
const OPEN_DOCUMENT = /mimetype(application\/vnd\.oasis\.opendocument\.(text|spreadsheet|presentation))/;
const NAMED_AS_BINARY = /\.(?:pdf|docx|xlsx|pptx|png|jpe?g)$/i;
const UNKNOWN_KIND = 'Mailroom cannot read this kind of file.';

function asContent(raw: string, maxChars: number, causeIfEmpty = NO_TEXT): FileContent {
  const text = tidy(raw.slice(0, 2 * maxChars));
  if (!/[\p{L}\p{N}]/u.test(text)) return { unread: causeIfEmpty };
  if (raw.length <= maxChars) return { text };
  const part = text.startsWith('## Sheet: ') ? 'the first rows of its long sheets' : `its first ${maxChars} characters`;
  return { text: shortenEachSheet(text, maxChars, clip), clipped: `Only ${part} were read.` };
}

function conversion(bytes: Uint8Array, type: string, target: Convertible['target'] = 'document'): Conversion {
  return { bytes, type, target, pages: 1, causes: { refused: 'Drive could not convert it.', empty: NO_TEXT } };
}

/** Newer PDFs pack their objects into compressed streams, so those are searched too. */
function pagesOf(bytes: Uint8Array, source: string): number {
  const countIn = (objects: string): number => objects.match(/\/Type\s{0,9}\/Page\b/g)?.length ?? 0;
  const declaredIn = (objects: string): number[] =>
    [...objects.matchAll(/<<[^<>]{0,20000}>>/g)].flatMap(([fields]) =>
      /\/Type\s{0,9}\/Pages\b/.test(fields) ? Number(/\/Count\s{1,9}(\d{1,9})/.exec(fields)?.[1] ?? 0) : [],
    );
  const texts = [source];
  let bytesLeft = MAX_UNPACKED_BYTES / 10;
  for (const { index, 0: head } of source.matchAll(/\/ObjStm[^>]{0,200}>>\s{0,9}stream\r?\n/g)) {
    // The two bytes after the head are zlib's own.
    const packed = bytes.subarray(index + head.length + 2, source.indexOf('endstream', index));
    const objects = attempt(() => inflate(packed, bytesLeft));
    if (!objects.ok) break;
    bytesLeft -= Math.max(objects.value.length, packed.length);
    if (bytesLeft < 0) break;
    texts.push(charactersOf(objects.value));
  }
  const all = texts.join('\n');
  // A file that was edited keeps its old pages, so counting them is the last resort.
  return declaredIn(all).reduce((most, count) => Math.max(most, count), 0) || countIn(all) || 1;
}

function readPdf(bytes: Uint8Array): FileContent | Conversion {
  if (bytes.length > MAX_CONVERTED_BYTES) return { unread: overSize(MAX_CONVERTED_BYTES) };
  const source = charactersOf(bytes);
  const pages = pagesOf(bytes, source);
  if (pages > MAX_PAGES) return { unread: `It has more than ${MAX_PAGES} pages.` };
  // Many encrypted PDFs only forbid printing and open without a password, so Drive gets its try.
  const causes = /\/Encrypt\b/.test(source)
    ? { refused: LOCKED, empty: LOCKED }
    : { refused: 'Drive could not convert it; it may be damaged.', empty: `${NO_TEXT} It may be a scan.` };
  const clipped = `It has ${pages} pages, and Drive may have read only the first ${PAGES_SURELY_READ}.`;
  return { ...conversion(bytes, 'application/pdf'), pages, causes, ...(pages > PAGES_SURELY_READ && { clipped }) };
}

/** The container of Office before 2007, which later versions still use for a file with a password. */
function readCompoundFile(bytes: Uint8Array): FileContent | Conversion {
  const source = charactersOf(bytes);
  const hasStream = (name: string): boolean => source.includes([...name].join('\0'));
  if (hasStream('EncryptedPackage')) return { unread: LOCKED };
  const [, type, target] = OLD_OFFICE.find(([stream]) => hasStream(stream)) ?? [];
  return type ? conversion(bytes, type, target) : { unread: UNKNOWN_KIND };
}

function mainPartOf(archive: Archive): string {
  const named = pathOf(archive.relations(''), 'officeDocument');
  return [named, 'word/document.xml', 'xl/workbook.xml', 'ppt/presentation.xml'].find(archive.has) ?? '';
}

/** Throws if the bytes are not a workbook. */
export function sheetsIn(bytes: Uint8Array, maxChars: number): Sheet[] {
  const archive = openArchive(bytes);
  return readWorkbook(archive, mainPartOf(archive), maxChars);
}

function readOffice(bytes: Uint8Array, maxChars: number, onlyVisible?: boolean): FileContent {
  const archive = openArchive(bytes);
  const main = mainPartOf(archive);
  if (!/\.xml$/i.test(main)) return { unread: main ? UNKNOWN_KIND : 'It is an archive, and those are not opened.' };
  if (/workbook/i.test(main))
    return asContent(sheetsAsText(readWorkbook(archive, main, maxChars), onlyVisible), maxChars);
  return asContent((/presentation/i.test(main) ? readSlides : readWord)(archive, main, maxChars), maxChars);
}

function readText(text: string | undefined, name: string, maxChars: number): FileContent {
  if (text === undefined || isBinary(text)) {
    if (/\.(?:txt|[ct]sv|md|ics)$/i.test(name)) return { unread: UNKNOWN_ENCODING };
    return { unread: NAMED_AS_BINARY.test(name) ? DAMAGED : UNKNOWN_KIND };
  }
  const start = text.slice(0, 1000).trimStart();
  if ((/\.(?:ics|vcs)$/i.test(name) ? /^BEGIN:V(?:CALENDAR|EVENT|TODO)/im : /^BEGIN:VCALENDAR/i).test(start))
    return { calendar: text };
  // What a failed download or a virus scanner leaves of a document is one short line.
  if (NAMED_AS_BINARY.test(name) && /^.{0,100}$/.test(start.trimEnd())) return { unread: DAMAGED };
  const isHtml = /^(?:<\?xml[^>]*>\s*)?<(?:!doctype html|html|head|body|table|meta)\b/i.test(start);
  return asContent(isHtml || /\.html?$/i.test(name) ? htmlToText(text.slice(0, 20 * maxChars)) : text, maxChars);
}

const isSavedMail = (head: string, name: string): boolean =>
  /^[\w-]+: /.test(head) && (/\.eml$/i.test(name) || /^MIME-Version: /im.test(head));

/** Gmail opens an attached mail only if it has the type of one. As plain text, its body would often be base64. */
function readMail(bytes: Uint8Array, maxChars: number): FileContent {
  const mail = readSavedMail(charactersOf(bytes));
  if (!mail || mail.unread) return { unread: mail?.unread ?? UNKNOWN_ENCODING };
  const { from: From, date: sent, to: To } = mail.headers;
  const content = asContent(forwardedText({ From, Date: sent, Subject: mail.subject, To }, mail.fullText), maxChars);
  return documentsOf(mail).length > 0 ? { clipped: 'Its own attachments were not read.', ...content } : content;
}

interface ReadOptions {
  /** By default, only what needs no other decoder than the script's own is text. */
  decode?(bytes: Uint8Array): string | undefined;
  /** Leaves out a workbook's hidden sheets. */
  onlyVisible?: boolean;
}

function identify(
  bytes: Uint8Array,
  name: string,
  maxChars: number,
  { decode = decodeText, onlyVisible }: ReadOptions,
): FileContent | Conversion {
  if (bytes.length === 0) return { unread: 'It is empty.' };
  const head = charactersOf(bytes.subarray(0, 1024));
  const [, openType, openKind] = OPEN_DOCUMENT.exec(head) ?? [];
  if (head.startsWith('PK\x03\x04')) {
    if (!openType) return readOffice(bytes, maxChars, onlyVisible);
    return conversion(
      bytes,
      openType,
      openKind === 'spreadsheet' || openKind === 'presentation' ? openKind : 'document',
    );
  }
  if (/%PDF-\d\.\d\s*[%\d]|^%PDF-/.test(head)) return readPdf(bytes);
  if (head.startsWith('\xd0\xcf\x11\xe0')) return readCompoundFile(bytes);
  if (head.startsWith('{\\rtf')) return conversion(bytes, 'application/rtf');
  if (isSavedMail(head, name)) return readMail(bytes, maxChars);
  const [, imageType] = IMAGES.find(([signature]) => signature.test(head)) ?? [];
  if (imageType) return conversion(bytes, imageType);
  // A calendar's lines are folded by bytes, which some programs do in the middle of a letter.
  const whole = /^BEGIN:VCAL/.test(head)
    ? bytesFrom(charactersOf(bytes).replace(/(?<=[\x80-\xff])\r?\n[ \t]/g, ''))
    : bytes;
  return readText(decode(whole), name, maxChars);
}

/** Never throws. */
export function readFile(
  bytes: Uint8Array,
  name: string,
  maxChars: number,
  options: ReadOptions = {},
): FileContent | Conversion {
  const read = attempt(() => identify(bytes, name, maxChars, options));
  if (!read.ok) return { unread: read.error.code === 'rejected' ? read.error.message : DAMAGED };
  const isTooLarge = 'bytes' in read.value && bytes.length > MAX_CONVERTED_BYTES;
  return isTooLarge ? { unread: overSize(MAX_CONVERTED_BYTES) } : read.value;
}

/** What came of a conversion. Without a text, Drive refused it. */
export function converted({ causes, clipped }: Conversion, text: string | undefined, maxChars: number): FileContent {
  if (text === undefined) return { unread: causes.refused };
  // Drive draws a rule between a picture and the text that it found there.
  const content = asContent(text.replace(/^\uFEFF?_{16}\s*$/gm, ''), maxChars, causes.empty);
  return 'text' in content && clipped ? { clipped, ...content } : content;
}
