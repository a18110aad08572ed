import type { GmailMessage, GmailPart, Message } from '../../mail/message';
import { missingBodies, readMessage } from '../../mail/read';
import type { MessageView } from '../sandbox';
import { attachmentResource, messageResource } from '../sandbox/gmail/resources';
import { parseMime } from '../sandbox/mime/parse';

/** The same two steps as in a run, without spending quota: Gmail's `full` format, then our reader. */
export function asAgentsRead({ id, threadId, date, raw, labels }: MessageView): Message {
  const stored = { id, threadId, date, raw, mime: parseMime(raw), labelIds: [], historyId: 0 };
  const gmail = messageResource(stored, new URLSearchParams({ format: 'full' })) as GmailMessage;
  for (const part of missingBodies(gmail))
    part.body = attachmentResource(stored, part.body?.attachmentId ?? '') as GmailPart['body'];
  return readMessage(gmail, labels);
}
