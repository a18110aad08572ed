// The top of the digest: what the other agents have to say, such as the replies that the owner owes.

import {
  type AgentContext,
  counted,
  DAY,
  type DigestItem,
  existing,
  groupBy,
  isWrittenByOwner,
  type Message,
  newestOfEachThread,
  threadLink,
  unique,
  unwrap,
  zip,
} from '../../sdk';
import { type DigestSection, type Line, nameOf } from './layout';

const SHOWN = 4;
const MOST_COUNTED = 500;

/** "And 1 more" would take the room that the one needs. */
const shownOf = <T>(all: T[]): T[] => (all.length > SHOWN + 1 ? all.slice(0, SHOWN) : all);

type Listing = Omit<DigestSection, 'heading'>;

function threadLine(message: Message, { mail, now }: AgentContext): Line {
  const owner = mail.owner();
  const other = isWrittenByOwner(message, owner) ? (message.to[0] ?? message.from) : message.from;
  const days = Math.floor((now - message.date) / DAY);
  const byline = `${nameOf(other)} · ${days < 1 ? 'new' : counted(days, 'day')}`;
  return { subject: message.subject, byline, link: threadLink(owner.email, message.threadId) };
}

/** The newest threads under each label, all read together. */
function listThreads(labels: string[], context: AgentContext): Map<string, Listing> {
  const { mail, labelName } = context;
  const found = mail
    .search(
      labels.map((label) => ({ label })),
      MOST_COUNTED,
    )
    .map(unwrap)
    .map(newestOfEachThread);
  const messages = existing(mail.headers(found.flatMap((threads) => shownOf(threads).map(({ id }) => id))));
  return new Map(
    zip(labels, found).map(([label, threads]) => {
      const shown = shownOf(threads).flatMap(({ id }) => messages.find((message) => message.id === id) ?? []);
      const more = threads.length - shownOf(threads).length;
      const footnote = more > 0 ? `and ${more} more under ${labelName(label)}` : undefined;
      return [label, { items: shown.map((message) => threadLine(message, context)), footnote }];
    }),
  );
}

/** One section for each heading that the agents' `digest` hooks name, in the agents' order. */
export function openMatters(context: AgentContext): DigestSection[] {
  const items = context.digestItems();
  const byLabel = listThreads(unique(items.flatMap((item) => ('label' in item ? [item.label] : []))), context);
  const listingOf = (item: DigestItem): Listing => {
    if ('label' in item) return byLabel.get(item.label) ?? { items: [] };
    const link = item.threadId && threadLink(context.mail.owner().email, item.threadId);
    return { items: [{ subject: item.text, byline: item.detail, link }] };
  };
  return [...groupBy(items, ({ section }) => section)].flatMap(([heading, group]) => {
    const listings = group.map(listingOf);
    const lines = listings.flatMap((listing) => listing.items);
    const footnote = listings.flatMap((listing) => listing.footnote ?? []).join(', ');
    return lines.length > 0 ? [{ heading, items: lines, footnote }] : [];
  });
}
