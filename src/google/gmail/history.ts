import { hasCode } from '../../core/errors';
import { last } from '../../core/lists';
import type { Mailbox, MailEvent } from '../../core/ports/mailbox';
import type { GmailMessage } from '../../mail/message';
import type { Account } from './account';
import { allPages, type Transport } from './transport';

const KINDS = {
  messagesAdded: 'added',
  labelsRemoved: 'unlabelled',
  labelsAdded: 'labelled',
  messagesDeleted: 'deleted',
} as const;

type HistoryRecord = Partial<Record<keyof typeof KINDS, { message: GmailMessage; labelIds?: string[] }[]>>;

interface HistoryPage {
  history?: HistoryRecord[];
  historyId: string;
  nextPageToken?: string;
}

export function createHistory(transport: Transport, account: Account): Pick<Mailbox, 'currentCursor' | 'history'> {
  const eventsIn = (record: HistoryRecord): MailEvent[] =>
    (Object.keys(KINDS) as (keyof typeof KINDS)[]).flatMap((field) =>
      (record[field] ?? []).map(({ message, labelIds }) => ({
        kind: KINDS[field],
        threadId: message.threadId,
        messageId: message.id,
        labels: account.labelNames(message.labelIds),
        changed: account.labelNames(labelIds),
      })),
    );

  const pagesSince = (startHistoryId: string): HistoryPage[] | undefined => {
    const fields = `history(${Object.keys(KINDS).join(',')}),historyId,nextPageToken`;
    const query = { startHistoryId, maxResults: 500, fields };
    try {
      return allPages<HistoryPage>(transport, { path: 'history', query, units: 2, expect: 'historyId' });
    } catch (error) {
      if (hasCode(error, 'not-found', 'rejected')) return undefined;
      throw error;
    }
  };

  return {
    currentCursor: () =>
      transport.one<{ historyId: string }>({ path: 'profile', units: 1, expect: 'historyId' }).historyId,
    history: (cursor) => {
      const pages = pagesSince(cursor);
      return (
        pages && {
          events: pages.flatMap((page) => page.history ?? []).flatMap(eventsIn),
          cursor: last(pages)?.historyId ?? cursor,
        }
      );
    },
  };
}
