import { findAsks } from '../mail/asks';
import type { Message, Owner } from '../mail/message';
import { quotesOldMail } from '../mail/quotes/inline-answers';
import { type Effect, retry } from './effects';
import { attempt, type Result, unwrap } from './errors';
import { groupBy, unique, zip } from './lists';
import type { MailReader, MessageRef } from './ports/mailbox';
import type { Thread } from './thread';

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

/** Reading the thread costs quota, and changes nothing when the note above the quote already asks for a reply. */
function mayHideAnswers(message: Message, owner: Owner): boolean {
  const { id, threadId, labels, text, fullText } = message;
  if (id === threadId || labels.includes('SENT') || !quotesOldMail(message)) return false;
  const names = [owner, ...owner.identities].flatMap(({ name, email }) => [name, email]).filter(Boolean);
  // Outlook may give a colleague's name alone, with the surname first.
  const isNamed = (name: string): boolean => name.split(' ').every((word) => fullText.toLowerCase().includes(word));
  return names.some((name) => isNamed(name.toLowerCase())) && !findAsks(text).some(({ wants }) => wants === 'answer');
}

/** Like `mail.messages`, but a reply that quotes the owner comes with any answers that were typed into the quote. */
export function readWithInlineAnswers(ids: string[], mail: MailReader): Result<Message>[] {
  const results = mail.messages(ids);
  const threadIds = unique(
    results.flatMap((read) => (read.ok && mayHideAnswers(read.value, mail.owner()) ? [read.value.threadId] : [])),
  );
  const threads = new Map(zip(threadIds, mail.conversations(threadIds)));
  return results.map((read) => {
    const thread = read.ok ? threads.get(read.value.threadId) : undefined;
    if (!read.ok || !thread) return read;
    return attempt(() => unwrap(thread).find(({ id }) => id === read.value.id) ?? read.value);
  });
}

/** Threads and their messages keep the order in which they were found. */
export function byThread(found: MessageRef[]): Map<string, MessageRef[]> {
  return groupBy(found, ({ threadId }) => threadId);
}

/** Of what a search found, which comes newest first. */
export function newestOfEachThread(found: MessageRef[]): MessageRef[] {
  return [...byThread(found).values()].flatMap((messages) => messages.slice(0, 1));
}

/** Whether the ledger still follows a draft that this agent made in the thread. */
export function holdsDraftBy(agent: string, { draft }: Pick<Thread, 'draft'>): boolean {
  return draft?.agent === agent && draft.draftId !== undefined;
}

export function withdrawDraftBy(agent: string, thread: Thread, reason: string): Effect[] {
  return holdsDraftBy(agent, thread) ? [{ kind: 'discard', threadId: thread.id, reason }] : [];
}

export interface Sifted<Next> {
  effects: Effect[];
  rest: Next[];
}

/** One step for many threads. Each either ends here with its effects, or goes on among the rest. */
export function sift<Item, Next>(items: Item[], decide: (item: Item) => Next | Effect[]): Sifted<Next> {
  const sifted: Sifted<Next> = { effects: [], rest: [] };
  for (const item of items) {
    const decision = decide(item);
    if (Array.isArray(decision)) sifted.effects.push(...decision);
    else sifted.rest.push(decision);
  }
  return sifted;
}

/** Each thread comes with what was fetched for it. One that throws is tried again later, and stops no other. */
export function siftOrRetry<Item extends { thread: Thread }, Fetched, Next>(
  pairs: [Item, Fetched][],
  decide: (item: Item, fetched: Fetched) => Next | Effect[],
): Sifted<Next> {
  return sift<[Item, Fetched], Next>(pairs, ([item, fetched]) => {
    const decision = attempt(() => decide(item, fetched));
    return decision.ok ? decision.value : retry(item.thread, decision.error);
  });
}
