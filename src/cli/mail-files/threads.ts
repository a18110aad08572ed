import type { Address } from '../../mail/message';
import { isReplySubject } from '../../mail/subject';
import type { Envelope } from './envelope';
import type { SavedMessage } from './open-mail';

export type DatedMessage = SavedMessage & { date: number };

/** Oldest message first. */
export type Conversation = DatedMessage[];

const MAX_SUBJECT_CHARS = 1000;
const LIST_TAG = /^\[[^\]]*\]/;
const SAME_SUBJECT_MS = 14 * 86_400_000;

/** A message without a date follows the one that it answers, or else the one before it in the file. */
function inDateOrder(messages: SavedMessage[], today: number): DatedMessage[] {
  const dates = new Map(messages.map(({ messageId, date }) => [messageId, date]));
  let previous = messages.find(({ date }) => date !== undefined)?.date ?? today;
  const dated = messages.map((message) => {
    const answered = dates.get(message.references.at(-1) ?? '');
    previous = message.date ?? (answered === undefined ? previous : answered + 1000);
    return { ...message, date: previous };
  });
  return dated.sort((a, b) => a.date - b.date || a.references.length - b.references.length);
}

function topicOf({ subject }: SavedMessage): string {
  let topic = subject.slice(0, MAX_SUBJECT_CHARS).trim();
  while (isReplySubject(topic)) topic = topic.replace(/^[^:：]*[:：]\s*/, '');
  return topic.replace(LIST_TAG, '').replace(/\s+/g, '').toLowerCase() || topic;
}

/** Some mail programs write no References, and leave only "Re:" to go by. */
function seemsToAnswer(message: DatedMessage, earlier: Conversation): boolean {
  const sender = message.from?.email;
  return (
    isReplySubject(message.subject) &&
    message.date - (earlier.at(-1)?.date ?? 0) <= SAME_SUBJECT_MS &&
    earlier.some(({ recipients }) => recipients.some(({ email }) => email === sender))
  );
}

/** Groups as Gmail does, by its own thread id or else by references. The latest conversation is last. */
export function conversationsOf(messages: SavedMessage[], today: number): Conversation[] {
  const byKey = new Map<string, Conversation>();
  const byTopic = new Map<string, Conversation>();
  const conversations = new Set<Conversation>();
  for (const message of inDateOrder(messages, today)) {
    const { gmailThread, messageId, references } = message;
    const topic = topicOf(message);
    const ids = messageId ? [...references, messageId] : references;
    // Some programs reuse a Message-ID, so a message's own id counts only together with its subject.
    const sought = gmailThread ? [gmailThread] : [...references, `${messageId} ${topic}`];
    const keys = gmailThread ? [gmailThread] : ids.flatMap((id) => [id, `${id} ${topic}`]);
    const namesake = topic && !gmailThread && references.length === 0 ? byTopic.get(topic) : undefined;
    const conversation =
      sought.map((key) => byKey.get(key)).find(Boolean) ??
      (namesake && seemsToAnswer(message, namesake) ? namesake : []);
    conversation.push(message);
    for (const key of keys) byKey.set(key, conversation);
    byTopic.set(topic, conversation);
    conversations.delete(conversation);
    conversations.add(conversation);
  }
  return [...conversations];
}

function byFrequency(values: string[]): string[] {
  const counts = new Map<string, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]).map(([value]) => value);
}

/** The senders of what Gmail filed as sent, or else the recipient who appears most. Empty when there is no recipient. */
export function inferOwner(messages: Envelope[]): string[] {
  const senders = byFrequency(messages.flatMap(({ place, from }) => (place === 'sent' && from ? [from.email] : [])));
  const received = messages.flatMap(({ deliveredTo, recipients }) => [
    ...(deliveredTo ? [deliveredTo] : []),
    ...recipients.map(({ email }) => email),
  ]);
  if (senders.length > 0) return byFrequency([...senders, ...received.filter((address) => senders.includes(address))]);
  const recipients = new Set(received);
  const wrote = messages.flatMap(({ from }) => (from && recipients.has(from.email) ? [from.email] : []));
  return byFrequency([...received, ...wrote]).slice(0, 1);
}

/** The name that an address signs with, or else the one that others give it. */
export function nameOf(address: string, messages: Envelope[]): string | undefined {
  const commonest = (people: (Address | undefined)[]): string | undefined =>
    byFrequency(people.flatMap((each) => (each?.email === address && /^[^@]+$/.test(each.name) ? [each.name] : [])))[0];
  return commonest(messages.map(({ from }) => from)) ?? commonest(messages.flatMap(({ recipients }) => recipients));
}
