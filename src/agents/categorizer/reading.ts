import {
  type AgentContext,
  arrivals,
  attempt,
  categoriesIn,
  existing,
  inOrderOfArrival,
  isAnswered,
  isMailroomMail,
  isOwnersLabelling,
  isWrittenByOwner,
  last,
  type Message,
  type Result,
  readWithInlineAnswers,
  soleMessageOf,
  speakerOf,
  type Thread,
  unansweredMessages,
  unique,
  unwrap,
  zip,
} from '../../sdk';
import type { SortingNote } from './labels';
import { type Owed, owedIn, owedLabelOf } from './owed';

export interface Job {
  thread: Thread;
  /** The incoming messages that neither we nor the owner have decided about. */
  unsorted: string[];
}

/** Where in the thread's changes the owner last added or removed a category; -1 if they did not. */
export function ownersLastWord({ changes }: Thread, { labels }: AgentContext): number {
  const categories = categoriesIn(labels);
  return changes.map((change) => isOwnersLabelling(change) && categories.includes(change.label)).lastIndexOf(true);
}

export function toJob(thread: Thread, context: AgentContext): Job {
  const since = arrivals({ changes: thread.changes.slice(ownersLastWord(thread, context) + 1) }, 'INBOX');
  return { thread, unsorted: since.slice(since.indexOf(context.memory.note<SortingNote>(thread.id)?.on ?? '') + 1) };
}

/** From this many new messages on, the whole thread is cheaper to read than they are. */
export const MESSAGES_READ = 3;

/** What is new in a thread. */
export interface News {
  /** The newest incoming message, unless none is left to sort. */
  message?: Message;
  /** Those that came just before it and were neither sorted nor answered, oldest first. */
  earlier: Message[];
  owed?: Owed;
  /** Whether the owner has the last word, and has left nobody waiting. */
  answered: boolean;
  /** The owner archived it before it was sorted. It is sorted if it comes back. */
  archived: boolean;
}

function newIdsOf({ thread, unsorted }: Job): string[] {
  return unique([...unsorted, ...arrivals(thread, 'SENT').slice(-1)]);
}

function inOrder(messages: Message[], thread: Thread): Message[] {
  return inOrderOfArrival(
    [...messages].sort((a, b) => a.date - b.date),
    thread,
  );
}

/** `all` is what was read: the new messages, and perhaps the rest of the thread. */
function toNews(job: Job, all: Message[], { mail }: AgentContext): News {
  const { thread, unsorted } = job;
  const owner = mail.owner();
  const read = all.filter(({ id }) => newIdsOf(job).includes(id));
  const [messages, conversation] = [inOrder(read, thread), inOrder(all, thread)];
  const incoming = messages.filter((message) => !isWrittenByOwner(message, owner) && !isMailroomMail(message, owner));
  const inInbox = incoming.filter(({ labels }) => labels.includes('INBOX'));
  // An absence notice or a thumbs-up must not hide the question that came just before it.
  const message = last(inInbox.filter((each) => speakerOf(each, owner))) ?? last(inInbox);
  const before = messages.slice(0, message ? messages.indexOf(message) : 0);
  const owedLabel = owedLabelOf(thread);
  const wroteLast = last(messages.flatMap((each) => speakerOf(each, owner) ?? [])) === 'owner';
  return {
    message,
    earlier: unansweredMessages(before, owner).filter((each) => inInbox.includes(each)),
    owed: owedLabel && message && owedIn(owedLabel, conversation, unsorted, owner),
    answered: wroteLast && isAnswered(conversation, owner),
    archived: read.every(
      ({ labels }) => !labels.includes('INBOX') || labels.includes('TRASH') || labels.includes('SPAM'),
    ),
  };
}

/** Who is owed what shows only in the whole thread. */
function needsWholeThread({ thread, unsorted }: Job): boolean {
  return unsorted.length >= MESSAGES_READ || (owedLabelOf(thread) !== undefined && !soleMessageOf(thread));
}

/** Reads only the new messages, unless something is owed. */
export function readNews(jobs: Job[], context: AgentContext): Result<News>[] {
  const { mail } = context;
  const whole = jobs.filter(needsWholeThread);
  const conversations = new Map(zip(whole, mail.conversations(whole.map(({ thread }) => thread.id))));
  const results = readWithInlineAnswers(jobs.filter((job) => !conversations.has(job)).flatMap(newIdsOf), mail);
  return jobs.map((job) => {
    const conversation = conversations.get(job);
    const own = conversation ? [] : results.splice(0, newIdsOf(job).length);
    return attempt(() => toNews(job, conversation ? unwrap(conversation) : existing(own), context));
  });
}
