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
import { clip } from '../../mail/text';
import type { MessageView, Sandbox } from '../../testing/sandbox';
import { convertedText } from '../../testing/sandbox/drive/convert';
import { attachmentResource, messageResource } from '../../testing/sandbox/gmail/resources';
import { parseMime } from '../../testing/sandbox/mime';
import { block, oneLine, paint } from '../terminal';

const MOST_FILES = 10;
const MOST_LINES = 4;
const LONGEST_LINE = 110;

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

/** The first lines of each file, for the newest few. */
export function attachmentLines({ mail, scriptProperties }: Sandbox): string[] {
  const settings = settingsFrom({}, scriptProperties.all());
  const options = attempt(
    () => [settings.get(coreSettings.readAttachments), settings.get(coreSettings.timeZone)] as const,
  );
  const [isOn, timeZone = 'UTC'] = options.ok ? options.value : [];
  if (!isOn) return [];
  const messages = mail.threads().flatMap((thread) => thread.messages);
  const files = messages.toSorted((a, b) => a.date - b.date).flatMap(filesOf);
  const shown = files.slice(-MOST_FILES).flatMap((file) => {
    const lines = textOf(file, timeZone).split(/\n+/);
    const start = lines.slice(0, MOST_LINES).map((line) => clip(line, LONGEST_LINE));
    return [
      `  ${paint('bold', oneLine(file.name))}  ${paint('dim', oneLine(file.subject))}`,
      block([...start, ...(lines.length > MOST_LINES ? ['…'] : [])].join('\n'), '    '),
    ];
  });
  return files.length > MOST_FILES ? [...shown, `  And ${files.length - MOST_FILES} older files.`] : shown;
}
