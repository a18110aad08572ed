import type { Message } from '../mail/message';
import { attempt, type Result, unwrap } from './errors';
import { groupBy } from './lists';
import type { MailReader, MessageRef } from './ports/mailbox';

export interface ThreadToRead {
  threadId: string;
  /** The messages that matter, if they are known. */
  messageIds?: string[];
}

/** A lone message is read by itself, at half the price, and for nothing if another agent has just read it. */
export function readConversations(threads: ThreadToRead[], mail: MailReader): Result<Message[]>[] {
  const isLone = ({ messageIds }: ThreadToRead): boolean => messageIds?.length === 1;
  const loneIds = threads.filter(isLone).flatMap(({ messageIds = [] }) => messageIds);
  const lone = mail.messages(loneIds).map((result) => attempt(() => [unwrap(result)]));
  const longer = mail.conversations(threads.filter((each) => !isLone(each)).map(({ threadId }) => threadId));
  return threads.flatMap((each) => (isLone(each) ? lone : longer).splice(0, 1));
}

/** Threads and their messages keep the order in which they were found. */
export function byThread(found: MessageRef[]): Map<string, MessageRef[]> {
  return groupBy(found, ({ threadId }) => threadId);
}

/** Of what a search found, which comes newest first. */
export function newestOfEachThread(found: MessageRef[]): MessageRef[] {
  return [...byThread(found).values()].flatMap((messages) => messages.slice(0, 1));
}
