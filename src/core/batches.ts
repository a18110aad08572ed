import { findAsks } from '../mail/asks';
import type { Message, Owner } from '../mail/message';
import { addressesOf } from '../mail/owner';
import { quotesOldMail } from '../mail/quotes/inline-answers';
import { type Effect, retry } from './effects';
import { attempt, failure, isItemBadOrGone, quotaReached, type Result, success, unwrap } from './errors';
import { groupBy, unique, zip } from './lists';
import type { MailReader, MessageRef } from './ports/mailbox';
import type { Thread } from './thread';

/**
 * Threads on their way through an agent's steps. At each step an item either ends with its effects, or goes on as
 * whatever else the step returns (anything but an array). If a step throws for one thread, that thread is tried again
 * in a later run and the others go on.
 */
export interface Batch<Item> {
  /** Those that are still going on. */
  items: Item[];
  /** Of those that have ended. */
  effects: Effect[];
  step<Next = never>(decide: (item: Item) => Next | Effect[]): Batch<Next>;
  /**
   * A step that first asks Gmail or the model about all items together, unless there are none. An item whose result
   * is a failure is tried again later, and all are when `fetch` meets an outage.
   */
  stepWith<Value, Next = never>(
    fetch: (items: Item[]) => Result<Value>[],
    decide: (item: Item, value: Value) => Next | Effect[],
  ): Batch<Next>;
}

/** Starts from threads, or from items that each belong to one. */
export function batchOf<Item extends Thread | { thread: Thread }>(items: Item[]): Batch<Item> {
  const threadOf = (item: Thread | { thread: Thread }): Thread => ('thread' in item ? item.thread : item);
  return toBatch(zip(items.map(threadOf), items), []);
}

function toBatch<Item>(entries: [Thread, Item][], effects: Effect[]): Batch<Item> {
  const items = entries.map(([, item]) => item);

  const step = <Next>(decide: (item: Item, index: number) => Next | Effect[]): Batch<Next> => {
    const goingOn: [Thread, Next][] = [];
    const ended = entries.flatMap(([thread, item], index) => {
      const decision = attempt(() => decide(item, index));
      if (!decision.ok) return retry(thread, decision.error);
      if (Array.isArray(decision.value)) return decision.value;
      goingOn.push([thread, decision.value]);
      return [];
    });
    return toBatch(goingOn, [...effects, ...ended]);
  };

  return {
    items,
    effects,
    step: (decide) => step((item) => decide(item)),
    stepWith: <Value, Next>(
      fetch: (items: Item[]) => Result<Value>[],
      decide: (item: Item, value: Value) => Next | Effect[],
    ) => {
      const fetched = attempt(() => (items.length > 0 ? fetch(items) : []));
      // One of the items may be the cause. The dispatcher finds it by halving the slice, and spares the others.
      if (!fetched.ok && isItemBadOrGone(fetched.error)) throw fetched.error;
      return step<Next>((item, index) => decide(item, unwrap(unwrap(fetched)[index] as Result<Value>)));
    },
  };
}

/**
 * Reads lists of messages in one round, as many lists as this minute's quota has room for, but `atLeast` so many.
 * The later lists fail with an error that makes their threads wait for the next run.
 */
export function readLists(lists: string[][], mail: MailReader, atLeast = 1): Result<Result<Message>[]>[] {
  const isTooMuch = (list: string[], index: number): boolean =>
    list.length > 0 && !mail.hasRoomFor(lists.slice(0, index + 1).flat().length);
  const firstTooMuch = lists.findIndex(isTooMuch);
  const taken = firstTooMuch < 0 ? lists.length : Math.max(atLeast, firstTooMuch);
  const ids = unique(lists.slice(0, taken).flat());
  const read = new Map(zip(ids, mail.messages(ids)));
  return lists.map((list, index) =>
    index < taken ? success(list.flatMap((id) => read.get(id) ?? [])) : failure(quotaReached()),
  );
}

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
  const names = addressesOf(owner)
    .flatMap(({ name, email }) => [name, email])
    .filter(Boolean);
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
