import type { AgentContext, QueueItem } from '../../core/agent';
import { byThread } from '../../core/conversations';
import { unwrap } from '../../core/errors';
import { DAY } from '../../core/local-time';
import type { MessageRef } from '../../core/ports/mailbox';
import { asArrivals } from '../../core/thread';
import { AWAITING, isOverdue } from './waits';

const MOST_FOUND = 200;
const MOST_MISSED = 5000;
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

function sentBeforeInstall(context: AgentContext): MessageRef[] {
  const search = { label: 'SENT', withoutLabels: [AWAITING], after: windowStart(context) };
  return neverSeen(context.mail.search([search], MOST_FOUND).flatMap(unwrap), context.memory.installedAt(), context);
}

/** What the owner sent since then, or just before the install, and is not yet known to be waiting for. */
export function findSent(context: AgentContext, since?: number): QueueItem[] {
  const sent =
    since === undefined
      ? sentBeforeInstall(context)
      : context.mail.search([{ label: 'SENT', withoutLabels: [AWAITING], after: since }], MOST_MISSED).flatMap(unwrap);
  const queued = context.memory.queued();
  return [...byThread(sent)]
    .filter(([threadId]) => !queued.has(threadId))
    .map(([threadId, messages]) => ({ threadId, changes: asArrivals('SENT', messages) }));
}
