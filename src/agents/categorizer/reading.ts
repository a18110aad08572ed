import type { AgentContext } from '../../core/agent';
import { attempt, existing, type Result } from '../../core/errors';
import { last, unique } from '../../core/lists';
import { arrivals, inOrderOfArrival, type Thread } from '../../core/thread';
import type { Message } from '../../mail/message';
import { isMailroomMail } from '../../mail/own-mail';
import { isWrittenByOwner } from '../../mail/owner';
import { speakerOf } from '../../mail/turns';
import type { Job } from './job';

/** Of the messages that came since a thread was last sorted. */
export const MESSAGES_READ = 3;

/** What is new in a thread. */
export interface News {
  /** The newest incoming message, unless none is left to sort. */
  message?: Message;
  /** Those that came just before it and were neither sorted nor answered, oldest first. */
  earlier: Message[];
  /** Whether the owner has the last word. */
  answered: boolean;
  /** The owner archived it before it was sorted. It is sorted if it comes back. */
  archived: boolean;
}

function toNews(thread: Thread, read: Message[], { mail }: AgentContext): News {
  const owner = mail.owner();
  const messages = inOrderOfArrival(
    [...read].sort((a, b) => a.date - b.date),
    thread,
  );
  const incoming = messages.filter((message) => !isWrittenByOwner(message, owner) && !isMailroomMail(message, owner));
  const inInbox = incoming.filter(({ labels }) => labels.includes('INBOX'));
  // An absence notice must not hide the question that came just before it.
  const message = last(inInbox.filter((each) => speakerOf(each, owner))) ?? last(inInbox);
  const before = messages.slice(0, message ? messages.indexOf(message) : 0);
  return {
    message,
    earlier: before
      .slice(before.map((each) => speakerOf(each, owner)).lastIndexOf('owner') + 1)
      .filter((each) => inInbox.includes(each)),
    answered: last(messages.flatMap((each) => speakerOf(each, owner) ?? [])) === 'owner',
    archived: read.every(
      ({ labels }) => !labels.includes('INBOX') || labels.includes('TRASH') || labels.includes('SPAM'),
    ),
  };
}

/** Reads only the new messages, never the whole thread. */
export function readNews(jobs: Job[], context: AgentContext): Result<News>[] {
  const wanted = jobs.map(({ thread, unsorted }) =>
    unique([...unsorted.slice(-MESSAGES_READ), ...arrivals(thread, 'SENT').slice(-1)]),
  );
  const results = context.mail.messages(wanted.flat());
  return jobs.map(({ thread }, index) => {
    const own = results.splice(0, wanted[index]?.length);
    return attempt(() => toNews(thread, existing(own), context));
  });
}
