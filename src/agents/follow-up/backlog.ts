import type { AgentContext } from '../../core/agent';
import { byThread } from '../../core/conversations';
import type { Effect } from '../../core/effects';
import { unwrap } from '../../core/errors';
import { DAY } from '../../core/local-time';
import type { MessageRef } from '../../core/ports/mailbox';
import { AWAITING, isOverdue, lookAtSent } from './waits';

const SEARCHED = 'searched-blind-spot';
const MOST_FOUND = 200;
/** Gmail searches by whole seconds. */
const SECOND = 1000;

/** A time up to a day before the oldest mail that is not yet due. */
function windowStart(context: AgentContext): number {
  let start = context.now - DAY;
  while (!isOverdue(start, context.now, context)) start -= DAY;
  return start;
}

/**
 * Threads with mail since the start have come through the history. Our labels on any other mean that Mailroom was here
 * before and lost its ledger; a thread without `awaiting_reply` may then be one that the owner cleared.
 */
function neverSeen(sent: MessageRef[], startedAt: number, { mail, labels }: AgentContext): MessageRef[] {
  if (sent.length === 0) return [];
  const searches = [{ after: startedAt + SECOND }, ...labels.map(({ name }) => ({ label: name }))];
  const [since = [], ...labelled] = mail.search(searches, MOST_FOUND).map(unwrap);
  const isOld = ({ threadId }: MessageRef): boolean => !since.some((message) => message.threadId === threadId);
  return labelled.flat().some(isOld) ? [] : sent.filter(isOld);
}

/** Once, queues what the owner sent just before the install. The core finds sent mail in any later gap. */
export function findSentBeforeInstall(context: AgentContext): Effect[] {
  const { memory, mail } = context;
  if (memory.recall(SEARCHED)) return [];
  const search = { label: 'SENT', withoutLabels: [AWAITING], after: windowStart(context) };
  const sent = neverSeen(mail.search([search], MOST_FOUND).flatMap(unwrap), memory.blindSpot().noticedAt, context);

  const queued = memory.queued();
  const threads = [...byThread(sent.reverse())].filter(([id]) => !queued.has(id));
  return [
    ...threads.flatMap(([threadId, messages]) =>
      lookAtSent(
        threadId,
        messages.map(({ id }) => id),
      ),
    ),
    { kind: 'remember', key: SEARCHED, value: true },
  ];
}
