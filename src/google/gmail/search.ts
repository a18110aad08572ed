// Lists messages and threads by Gmail's own search.
import { attempt, unwrap } from '../../core/errors';
import { zip } from '../../core/lists';
import type { Mailbox, MessageRef, Search } from '../../core/ports/mailbox';
import type { GmailLabel } from './account';
import type { Labels } from './labels';
import { allPages, type GmailCall, type Transport } from './transport';

const PAGE_SIZE = 500;

interface MessagePage {
  messages?: MessageRef[];
  nextPageToken?: string;
}

interface ThreadPage {
  threads?: { id: string; historyId?: string }[];
  nextPageToken?: string;
}

/** Gmail's search has no escape for a quotation mark, so one is dropped rather than allowed to end the term. */
function term(operator: string, value: string): string {
  return /^\w[\w.@+-]*$/.test(value) ? `${operator}:${value}` : `${operator}:"${value.replace(/["\\\r\n]/g, '')}"`;
}

/** Gmail's search finds a label by name alone, and how it treats quotation marks, brackets or emoji in one is not documented. */
const isSearchable = ({ name }: GmailLabel): boolean => /^[\p{L}\p{N}_ /-]+$/u.test(name);

/** In lower case, so that "OR" and "AROUND" are words, and quoted unless plain, so that nothing in it is an operator. */
function words(text: string, field?: string): string {
  const plain = text.toLowerCase().replace(/["\\\s]+/g, ' ');
  return `${field ? `${field}:` : ''}${/^[\p{L}\p{N}]+$/u.test(plain) ? plain : `"${plain}"`}`;
}

function toQuery(search: Search, excluded: GmailLabel[]): string | undefined {
  const { after, before, from, to, toAny = [], notTo, terms: wanted = [] } = search;
  const terms = [
    ...wanted.map(({ anyOf, field }) => `{${anyOf.map((each) => words(each, field)).join(' ')}}`),
    ...(before === undefined ? [] : [`before:${Math.max(1, Math.floor(before / 1000))}`]),
    ...(after !== undefined && after >= 1000 ? [`after:${Math.floor(after / 1000)}`] : []),
    ...(from ? [term('from', from)] : []),
    ...(to ? [term('to', to)] : []),
    ...(toAny.length > 0 ? [`{${toAny.map((address) => term('to', address)).join(' ')}}`] : []),
    ...(notTo ? [term('-to', notTo)] : []),
    ...excluded.filter(isSearchable).map(({ name }) => term('-label', name)),
  ];
  return terms.join(' ') || undefined;
}

/** The sorter, the screener and the drafter each ask what the owner has sent to someone. A longer list costs no more. */
const SENT_LISTED = 25;

const isSentTo = ({ label, to, ...others }: Search): boolean =>
  label === 'SENT' && to !== undefined && Object.keys(others).length === 0;

interface Searches extends Pick<Mailbox, 'search' | 'threadsWith'> {
  /** For when the mailbox has changed. */
  forgetSearches(): void;
}

export function createSearch(transport: Transport, labels: Labels): Searches {
  const sentTo = new Map<string | undefined, MessageRef[]>();
  const existing = (names: string[] = []): GmailLabel[] => names.flatMap((name) => labels.find(name) ?? []);

  const toCall = (search: Search, limit: number, alsoWith: GmailLabel[] = []): GmailCall => ({
    path: 'messages',
    query: {
      labelIds: [...existing(search.label ? [search.label] : []), ...alsoWith].map(({ id }) => id),
      q: toQuery(search, existing(search.withoutLabels)),
      maxResults: Math.min(limit, PAGE_SIZE),
      fields: 'messages(id,threadId),nextPageToken,resultSizeEstimate',
    },
    units: 5,
  });

  const messagesIn = (pages: MessagePage[]): MessageRef[] => pages.flatMap((page) => page.messages ?? []);

  /** The matches that the query could not exclude, listed by label id instead. */
  const unwantedIn = (search: Search): MessageRef[] =>
    existing(search.withoutLabels)
      .filter((label) => !isSearchable(label))
      .flatMap((label) => messagesIn(allPages(transport, toCall(search, PAGE_SIZE, [label]))));

  const readRemainingPages = (search: Search, limit: number, first: MessagePage): MessageRef[] => {
    const unwanted = new Set(first.messages?.length ? unwantedIn(search).map(({ id }) => id) : []);
    const found = (pages: MessagePage[]): MessageRef[] => messagesIn(pages).filter(({ id }) => !unwanted.has(id));
    const wantsMore = (pages: MessagePage[]): boolean => found(pages).length < limit;
    return found(allPages(transport, toCall(search, limit + unwanted.size), wantsMore, first)).slice(0, limit);
  };

  return {
    search: (searches, limit) => {
      const isShared = (search: Search): boolean => limit <= SENT_LISTED && isSentTo(search);
      const limitOf = (search: Search): number => (isShared(search) ? SENT_LISTED : limit);
      const wanted = searches
        .filter(({ label }) => label === undefined || labels.find(label))
        .filter((each) => !(isShared(each) && sentTo.has(each.to)));
      const firstPages = new Map(
        zip(wanted, transport.all<MessagePage>(wanted.map((each) => toCall(each, limitOf(each))))),
      );
      return searches.map((search) =>
        attempt(() => {
          const first = firstPages.get(search);
          const found = first ? readRemainingPages(search, limitOf(search), unwrap(first)) : [];
          if (!isShared(search)) return found;
          if (first) sentTo.set(search.to, found);
          return (sentTo.get(search.to) ?? []).slice(0, limit);
        }),
      );
    },
    forgetSearches: () => sentTo.clear(),
    threadsWith: (label, cursor, limit) => {
      const labelIds = labels.find(label)?.id;
      if (!labelIds) return [];
      const query = {
        labelIds,
        maxResults: PAGE_SIZE,
        fields: 'threads(id,historyId),nextPageToken,resultSizeEstimate',
      };
      const wantsMore = (pages: ThreadPage[]): boolean => pages.flatMap((page) => page.threads ?? []).length < limit;
      return allPages<ThreadPage>(transport, { path: 'threads', query, units: 10 }, wantsMore)
        .flatMap((page) => page.threads ?? [])
        .map(({ id, historyId }) => ({ id, changed: historyId === undefined || Number(historyId) > Number(cursor) }));
    },
  };
}
