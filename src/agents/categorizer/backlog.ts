import type { AgentContext } from '../../core/agent';
import { byThread } from '../../core/conversations';
import type { Effect } from '../../core/effects';
import { unwrap } from '../../core/errors';
import { DAY, HOUR, MINUTE } from '../../core/local-time';
import type { MessageRef } from '../../core/ports/mailbox';
import type { Change } from '../../core/thread';
import { rivalsOf } from './labels';
import type { SortingNote } from './note';
import { MESSAGES_READ } from './reading';
import { categorizerSettings } from './settings';

const SEARCHED = 'searched-blind-spot';
/** Search lags behind arrival, so finding nothing counts only after a while. */
const INDEX_LAG = 4 * MINUTE;
const REFILL = { below: 150, by: 300 };
const SEARCH_DEPTHS = [500, 5000, 50_000];
const MOST_SENT = 5000;

/** Newest first, by thread. A thread that the owner cleared is unlabelled too, and stays so. */
function unsortedThreads(after: number, { mail, memory, labels }: AgentContext): [string, MessageRef[]][] {
  const queued = memory.queued();
  const isUnsorted = ([threadId, messages]: [string, MessageRef[]]): boolean => {
    const note = memory.note<SortingNote>(threadId);
    return !queued.has(threadId) && note?.on !== '' && !messages.some(({ id }) => id === note?.on);
  };
  for (const limit of SEARCH_DEPTHS) {
    const found = mail.search([{ label: 'INBOX', withoutLabels: rivalsOf('', labels), after }], limit).flatMap(unwrap);
    const threads = [...byThread(found)].filter(isUnsorted);
    if (threads.length > 0 || found.length < limit) return threads.slice(0, REFILL.by);
  }
  return [];
}

/** Queues the next part of the inbox mail that history never showed. */
export function findBacklog(context: AgentContext): Effect[] {
  const { memory, mail, settings, now } = context;
  const { from = Number.POSITIVE_INFINITY, noticedAt } = memory.blindSpot();
  if (memory.recall(SEARCHED) === noticedAt || memory.queued().size >= REFILL.below) return [];

  const after = Math.min(from - HOUR, noticedAt - settings.get(categorizerSettings.backlogDays) * DAY);
  const threads = unsortedThreads(after, context);
  if (threads.length === 0)
    return now - noticedAt < INDEX_LAG ? [] : [{ kind: 'remember', key: SEARCHED, value: noticedAt }];

  const sent = byThread(mail.search([{ label: 'SENT', after }], MOST_SENT).flatMap(unwrap));
  const arrived = (label: 'INBOX' | 'SENT', newestFirst: MessageRef[]): Change[] =>
    newestFirst.map(({ id }): Change => ({ kind: 'arrived', label, messageId: id })).reverse();
  return threads.reverse().map(([threadId, messages]) => ({
    kind: 'wake',
    threadId,
    changes: [
      ...arrived('SENT', sent.get(threadId)?.slice(0, 1) ?? []),
      ...arrived('INBOX', messages.slice(0, MESSAGES_READ)),
    ],
  }));
}
