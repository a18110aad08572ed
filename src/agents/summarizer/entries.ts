import { isAboutOneItem, type Result } from '../../core/errors';
import { zip } from '../../core/lists';
import type { MailReader } from '../../core/ports/mailbox';
import { isRealMail } from '../../core/thread';
import { threadLink } from '../../mail/links';
import type { Message } from '../../mail/message';
import { isMailroomMail } from '../../mail/own-mail';
import { nameOf } from './content';
import type { Summarize } from './summaries';
import type { Entry } from './themes';
import type { WaitingThread } from './waiting';

export interface Read {
  thread: WaitingThread;
  /** Undefined when it cannot be read; it is listed all the same. */
  message?: Message;
}

function ifItBelongs(thread: WaitingThread, result: Result<Message>, mail: MailReader): Read[] {
  if (result.ok) {
    const message = result.value;
    return isRealMail(message) && !isMailroomMail(message, mail.owner()) ? [{ thread, message }] : [];
  }
  if (isAboutOneItem(result.error)) return [{ thread }];
  if (result.error.code === 'not-found') return [];
  throw result.error;
}

/** The newest message of each thread that belongs in a digest. An outage is thrown. */
export function readNewest(threads: WaitingThread[], mail: MailReader): Read[] {
  const results = mail.messages(threads.map(({ messageIds }) => messageIds[0] ?? ''));
  return zip(threads, results).flatMap(([thread, result]) => ifItBelongs(thread, result, mail));
}

export function toEntries(read: Read[], summarize: Summarize, ownerEmail: string): Entry[] {
  const messages = read.flatMap(({ message }) => message ?? []);
  const summaries = new Map(zip(messages, summarize(messages)));
  return read.map(({ thread: { id, messageIds }, message }) => {
    const link = threadLink(ownerEmail, id);
    if (!message) return { item: { subject: 'A message that could not be read', byline: 'Open it in Gmail', link } };
    const byline = nameOf(message.from) + (messageIds.length > 1 ? ` · newest of ${messageIds.length} messages` : '');
    return { item: { subject: message.subject, byline, link }, summary: summaries.get(message) };
  });
}
