// What agents do with a message's attachments, once `mail.withAttachments` has read them.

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

/** The files' texts share `maxChars`, and what a short one does not need goes to the longer ones. */
export function attachmentData(message: Message, maxChars: number): AttachmentData[] | undefined {
  const all = documentsOf(message);
  const files = all.slice(0, MOST_LISTED);
  const lengths = files.map(({ text = '' }) => text.length).sort((a, b) => a - b);
  let left = maxChars;
  let share = maxChars;
  for (const [at, length] of lengths.entries()) {
    share = Math.floor(left / (lengths.length - at));
    if (length > share) break;
    left -= length;
  }
  const data = files.map(({ filename, text, unread, clipped }): AttachmentData => {
    const isCut = text !== undefined && text.length > share;
    const note = isCut ? `Shortened from ${text.length} characters.` : clipped;
    return {
      name: clip(filename, LONGEST_NAME),
      ...(text && share > 0 && { text: condense(text, share) }),
      ...(unread && { unread }),
      ...(note && { clipped: note }),
    };
  });
  if (all.length > files.length) data.push({ name: `${all.length - files.length} more files`, unread: 'Too many.' });
  return data.length > 0 ? data : undefined;
}
