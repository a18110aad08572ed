import {
  type AgentContext,
  DAY,
  existing,
  isWrittenByOwner,
  newestOfEachThread,
  threadLink,
  unwrap,
  zip,
} from '../../sdk';
import { type DigestItem, nameOf, type Section } from './layout';

const OPEN_MATTERS = [
  { label: 'reply_needed', heading: 'You owe a reply' },
  { label: 'todo', heading: 'You have to do' },
  { label: 'awaiting_reply', heading: 'You are waiting for' },
];
const SHOWN = 4;
const MOST_COUNTED = 500;

/** What is shown here costs as much of Gmail's quota as this many bodies. */
export const OWED_WEIGHT = (OPEN_MATTERS.length * (SHOWN + 1)) / 3;

/** "And 1 more" would take the room that the one needs. */
const shownOf = <T>(all: T[]): T[] => (all.length > SHOWN + 1 ? all.slice(0, SHOWN) : all);

function age(days: number): string {
  return days < 1 ? 'new' : `${days} ${days === 1 ? 'day' : 'days'}`;
}

/** What the owner owes, and who owes them. */
export function openMatters({ mail, now }: AgentContext): Section[] {
  const owner = mail.owner();
  const found = mail
    .search(
      OPEN_MATTERS.map(({ label }) => ({ label })),
      MOST_COUNTED,
    )
    .map(unwrap);
  const newestOfEach = found.map(newestOfEachThread);
  const messages = existing(mail.headers(newestOfEach.flatMap((refs) => shownOf(refs).map(({ id }) => id))));

  return zip(OPEN_MATTERS, newestOfEach).flatMap(([{ label, heading }, refs]) => {
    const items = shownOf(refs).flatMap(({ id }): DigestItem[] => {
      const message = messages.find((each) => each.id === id);
      if (!message) return [];
      const other = isWrittenByOwner(message, owner) ? (message.to[0] ?? message.from) : message.from;
      const byline = `${nameOf(other)} · ${age(Math.floor((now - message.date) / DAY))}`;
      return [{ subject: message.subject, byline, link: threadLink(owner.email, message.threadId) }];
    });
    const more = refs.length - shownOf(refs).length;
    return items.length > 0
      ? [{ heading, items, footnote: more > 0 ? `and ${more} more under ${label}` : undefined }]
      : [];
  });
}
