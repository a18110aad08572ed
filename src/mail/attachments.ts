// What agents do with a message's attachments, once `mail.withAttachments` has read them.

import { excerpt } from './excerpt';
import type { Attachment, Message } from './message';
import { clip, condense, fold } from './text';

/** An attachment as it stands in a prompt's email data. */
export interface AttachmentData {
  name: string;
  text?: string;
  unread?: string;
  clipped?: string;
}

const MOST_LISTED = 12;
const LONGEST_NAME = 120;
const LEAST_OF_SHEET = 50;
/** A workbook, or text whose first two lines are cells. */
const TABLE = /^## Sheet: |^.*(?:\t|[,;]\S).*\n.*(?:\t|[,;]\S)/;
/** A cover note of a few sentences, with its greeting and signature. */
const SHORT_TEXT = 600;
const BILL =
  /invoice|\bbill\b|receipt|statement|payment|overdue|amount due|rechnung|mahnung|quittung|zahlung|factu+r|fattura|fatura|faktur|recibo|boleto|请求|发票|账单|請求|領収|청구|сч[её]т/;
const POINTS_AT_FILE =
  /attach|enclos|anhang|anbei|beigefugt|anlage|ci-joint|piece jointe|adjunt|anexo|allegat|bijlage|bijgevoegd|添付|附件|첨부|вложени/;

/** The attachments that may say something: all but logos and signatures. */
export function documentsOf({ attachments }: Message): Attachment[] {
  return attachments.filter(({ isDecoration }) => !isDecoration);
}

export function hasInvitation({ partTypes, attachments }: Message): boolean {
  return partTypes.includes('text/calendar') || attachments.some(({ filename }) => /\.ics$/i.test(filename));
}

/** Whether sorting needs the files: a person's text says little beside them, or the mail is a bill or an invitation. */
export function dependsOnAttachments(message: Message, isFromPerson: boolean): boolean {
  if (hasInvitation(message)) return true;
  const names = documentsOf(message).map(({ filename }) => filename);
  if (names.length === 0) return false;
  const text = fold(message.text.slice(0, 4 * SHORT_TEXT));
  if (BILL.test(fold([message.subject, ...names].join(' '))) || BILL.test(text.slice(0, SHORT_TEXT))) return true;
  return isFromPerson && (message.text.length <= SHORT_TEXT || POINTS_AT_FILE.test(text));
}

/** The text of each file that was read. */
export function attachmentTexts({ attachments }: Message): string[] {
  return attachments.flatMap(({ text }) => text || []);
}

/** For the owner: a sentence on each file that could not be read. Undefined when there is none. */
export function unreadNotice({ attachments }: Message): string | undefined {
  const sentences = attachments.flatMap(({ filename, unread }) =>
    unread ? [`"${clip(filename, 60)}" was not read. ${unread}`] : [],
  );
  const more = sentences.length > 2 ? [`${sentences.length - 2} more files were not read.`] : [];
  return [...sentences.slice(0, 2), ...more].join(' ') || undefined;
}

/** The most that each text may have of `maxChars`. What a short one does not need goes to the longer ones. */
function shareOf(texts: string[], maxChars: number): number {
  const lengths = texts.map(({ length }) => length).sort((a, b) => a - b);
  let left = maxChars;
  let share = maxChars;
  for (const [at, length] of lengths.entries()) {
    share = Math.floor(left / (lengths.length - at));
    if (length > share) break;
    left -= length;
  }
  return share;
}

/** One long sheet must not crowd out the others. Any other text is shortened as a whole. */
export function shortenEachSheet(text: string, maxChars: number, shorten: typeof clip): string {
  const sheets = text.split(/\n\n(?=## Sheet: )/, Math.ceil(maxChars / LEAST_OF_SHEET));
  const share = shareOf(sheets, maxChars - 2 * (sheets.length - 1));
  return sheets.map((sheet) => shorten(sheet, share)).join('\n\n');
}

/** A table keeps its first and last rows. Prose keeps its requests, dates and amounts, wherever they stand. */
function fitted(text: string, maxChars: number): string {
  // Tabs would be condensed like spaces, and a row with an empty cell would lose a column.
  if (TABLE.test(text.slice(0, 500))) return shortenEachSheet(text.replace(/\t/g, '|'), maxChars, condense);
  const dense = condense(text, text.length);
  // A line is a paragraph of its own, unless it goes on with a sentence.
  return dense.length <= maxChars ? dense : excerpt(dense.replace(/\n(?!\p{Ll})/gu, '\n\n'), maxChars);
}

/** The files' texts share `maxChars`. */
export function attachmentData(message: Message, maxChars: number): AttachmentData[] | undefined {
  const all = documentsOf(message);
  const files = all.slice(0, MOST_LISTED);
  const share = shareOf(
    files.map(({ text = '' }) => text),
    maxChars,
  );
  const data = files.map(({ filename, text, unread, clipped }): AttachmentData => {
    const isCut = text !== undefined && text.length > share;
    const note = [clipped, isCut && `Shortened from ${text.length} characters.`].filter(Boolean).join(' ');
    return {
      name: clip(filename, LONGEST_NAME),
      ...(text && share > 0 && { text: fitted(text, share) }),
      ...(unread && { unread }),
      ...(note && { clipped: note }),
    };
  });
  if (all.length > files.length) data.push({ name: `${all.length - files.length} more files`, unread: 'Too many.' });
  return data.length > 0 ? data : undefined;
}
