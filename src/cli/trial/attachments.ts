// What Mailroom's readers find in the files that sorting depends on, for the report of `try`.

import { attempt } from '../../core/errors';
import { describeCalendar } from '../../core/files/calendar';
import { converted, type FileContent, readFile } from '../../core/files/content';
import { MAX_ATTACHMENT_CHARS } from '../../core/files/limits';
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

interface File {
  subject: string;
  name: string;
  bytes: Buffer;
}

function filesOf(view: MessageView): File[] {
  if (!view.source || view.labels.some((label) => /^(?:SENT|DRAFT|SPAM|TRASH)$/.test(label))) return [];
  if (view.attachments.length === 0 && !view.raw.includes('text/calendar')) return [];
  const stored = { ...view, mime: parseMime(view.raw), labelIds: [], historyId: 0 };
  const gmail = messageResource(stored, new URLSearchParams('format=full')) as GmailMessage;
  const message = readMessage(gmail, view.labels);
  if (!dependsOnAttachments(message, isFromPerson(message))) return [];
  return fileParts(gmail).flatMap(({ attachment, body }) => {
    const { data = '' } = body.attachmentId ? (attachmentResource(stored, body.attachmentId) as typeof body) : body;
    const file = { subject: view.subject, name: attachment.filename, bytes: Buffer.from(data, 'base64url') };
    return attachment.isDecoration ? [] : [file];
  });
}

function textOf({ name, bytes }: File, timeZone: string): string {
  const read = readFile(bytes, name, MAX_ATTACHMENT_CHARS);
  const content: FileContent =
    'bytes' in read ? converted(read, convertedText(bytes, read.type), MAX_ATTACHMENT_CHARS) : read;
  if ('unread' in content) return `Not read. ${content.unread}`;
  return 'text' in content ? content.text : describeCalendar(content.calendar, { timeZone });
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
  const all = messages.toSorted((a, b) => a.date - b.date).flatMap(filesOf);
  const files = all
    .slice(-most)
    .map((file) => ({ name: file.name, subject: file.subject, lines: textOf(file, timeZone).split(/\n+/) }));
  return { files, older: all.length - files.length };
}
