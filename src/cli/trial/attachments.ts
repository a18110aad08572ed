// What Mailroom's readers find in a message's files, for the preview and the report of `try`.

import { attempt } from '../../core/errors';
import { readAttachment } from '../../core/files/attachments';
import { describeCalendar } from '../../core/files/calendar';
import { converted, type FileContent } from '../../core/files/content';
import { MAX_ATTACHMENT_CHARS } from '../../core/files/limits';
import type { FileRef } from '../../core/ports/mailbox';
import { coreSettings } from '../../core/settings/core-settings';
import { settingsFrom } from '../../core/settings/setting';
import { dependsOnAttachments } from '../../mail/attachments';
import { isFromPerson } from '../../mail/automation';
import type { GmailMessage } from '../../mail/message';
import { fileParts, readMessage } from '../../mail/read';
import type { MessageView, Sandbox } from '../../testing/sandbox';
import { convertedText } from '../../testing/sandbox/drive/convert';
import { attachmentResource, messageResource } from '../../testing/sandbox/gmail/resources';
import { parseMime } from '../../testing/sandbox/mime';

export interface AttachedFile extends Pick<FileRef, 'attachment' | 'charset'> {
  bytes: Buffer;
}

/** A file's text, or why there is none. */
export type Reading = Exclude<FileContent, { calendar: string }>;

function openMessage(view: MessageView): { gmail: GmailMessage; files: AttachedFile[] } {
  const stored = { ...view, mime: parseMime(view.raw), labelIds: [], historyId: 0 };
  const gmail = messageResource(stored, new URLSearchParams('format=full')) as GmailMessage;
  const files = fileParts(gmail).map(({ attachment, charset, body }) => {
    const { data = '' } = body.attachmentId ? (attachmentResource(stored, body.attachmentId) as typeof body) : body;
    return { attachment, charset, bytes: Buffer.from(data, 'base64url') };
  });
  return { gmail, files };
}

const mayHaveFiles = ({ attachments, raw }: MessageView): boolean =>
  attachments.length > 0 || raw.includes('text/calendar');

export const filesIn = (view: MessageView): AttachedFile[] => (mayHaveFiles(view) ? openMessage(view).files : []);

function filesForSorting(view: MessageView): (AttachedFile & { subject: string })[] {
  if (!view.source || view.labels.some((label) => /^(?:SENT|DRAFT|SPAM|TRASH)$/.test(label))) return [];
  if (!mayHaveFiles(view)) return [];
  const { gmail, files } = openMessage(view);
  const message = readMessage(gmail, view.labels);
  if (!dependsOnAttachments(message, isFromPerson(message))) return [];
  return files.flatMap((file) => (file.attachment.isDecoration ? [] : [{ ...file, subject: view.subject }]));
}

function decodeAs(bytes: Uint8Array, charset: string): string | undefined {
  const decoded = attempt(() => new TextDecoder(charset).decode(bytes));
  return decoded.ok ? decoded.value : undefined;
}

export function readingOf(file: AttachedFile, timeZone: string): Reading {
  const read = readAttachment(file.bytes, file, decodeAs);
  const content = 'bytes' in read ? converted(read, convertedText(file.bytes, read.type), MAX_ATTACHMENT_CHARS) : read;
  if (!('calendar' in content)) return content;
  const text = describeCalendar(content.calendar, { timeZone });
  return text ? { text } : { unread: 'It has no event.' };
}

export interface ReadAttachment {
  name: string;
  subject: string;
  lines: string[];
}

/** Only the newest few are read, and the rest are counted. */
export function newestAttachments(
  { mail, scriptProperties }: Sandbox,
  most: number,
): { files: ReadAttachment[]; older: number } {
  const settings = settingsFrom({}, scriptProperties.all());
  const options = attempt(
    () => [settings.get(coreSettings.readAttachments), settings.get(coreSettings.timeZone)] as const,
  );
  const [isOn, timeZone = 'UTC'] = options.ok ? options.value : [];
  const messages = isOn ? mail.threads().flatMap((thread) => thread.messages) : [];
  const all = messages.toSorted((a, b) => a.date - b.date).flatMap(filesForSorting);
  const files = all.slice(-most).map((file) => {
    const reading = readingOf(file, timeZone);
    const text = 'text' in reading ? reading.text : `Not read. ${reading.unread}`;
    return { name: file.attachment.filename, subject: file.subject, lines: text.split(/\n+/) };
  });
  return { files, older: all.length - files.length };
}
