import { attempt, type Result, success, unwrap } from '../../core/errors';
import { zip } from '../../core/lists';
import type { Mailbox, MessageRef, Search } from '../../core/ports/mailbox';
import type { Account } from './account';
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

function toQuery({ withoutLabels = [], after, from, to, toAny = [], notTo }: Search): string | undefined {
  const terms = [
    ...(after !== undefined && after >= 1000 ? [`after:${Math.floor(after / 1000)}`] : []),
    ...(from ? [term('from', from)] : []),
    ...(to ? [term('to', to)] : []),
    ...(toAny.length > 0 ? [`{${toAny.map((address) => term('to', address)).join(' ')}}`] : []),
    ...(notTo ? [term('-to', notTo)] : []),
    ...withoutLabels.map((label) => term('-label', label)),
  ];
  return terms.join(' ') || undefined;
}

export function createSearch(transport: Transport, account: Account): Pick<Mailbox, 'search' | 'threadsWith'> {
  const toCall = (search: Search, limit: number): GmailCall => ({
    path: 'messages',
    query: {
      labelIds: search.label && account.labelId(search.label),
      q: toQuery(search),
      maxResults: Math.min(limit, PAGE_SIZE),
      fields: 'messages(id,threadId),nextPageToken,resultSizeEstimate',
    },
    units: 5,
  });

  const readOn = (search: Search, limit: number, first: Result<MessagePage>): MessageRef[] => {
    const found = (pages: MessagePage[]): MessageRef[] => pages.flatMap((page) => page.messages ?? []);
    const wantsMore = (pages: MessagePage[]): boolean => found(pages).length < limit;
    return found(allPages(transport, toCall(search, limit), wantsMore, unwrap(first))).slice(0, limit);
  };

  return {
    search: (searches, limit) => {
      const possible = searches.filter(({ label }) => label === undefined || account.labelId(label));
      const firstPages = new Map(
        zip(possible, transport.all<MessagePage>(possible.map((each) => toCall(each, limit)))),
      );
      return searches.map((search) => {
        const first = firstPages.get(search);
        return first ? attempt(() => readOn(search, limit, first)) : success([]);
      });
    },
    threadsWith: (label, cursor, limit) => {
      const labelIds = account.labelId(label);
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
