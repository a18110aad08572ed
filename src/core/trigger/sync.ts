import { categoriesIn } from '../agent';
import { openBacklogs } from '../install';
import type { Ledger } from '../ledger/ledger';
import { groupBy, last, unique } from '../lists';
import type { Mailbox, MailEvent } from '../ports/mailbox';
import type { Clock } from '../ports/platform';
import type { Roster } from '../roster';
import { arrivals, type Change, isRealMail } from '../thread';
import { applyChanges, changesIn, dropDeletedLabels, noteAuthors } from './changes';
import { labelsOfForgotten, labelsShownBy, rebuildRecord } from './forgotten';
import { reconstructHistory } from './gap';
import { changedBy, dropForestalledSwap, giveWay } from './giving-way';
import { addMissedWork, trimQueue } from './overflow';
import { wakeAgents } from './queue';

const isReply = (event: MailEvent): boolean =>
  event.kind === 'added' && event.messageId !== event.threadId && isRealMail(event);

/** The search that stands in for the history finds only so much, so agents that take new mail look for the rest. */
function searchGap(ledger: Ledger, roster: Roster, since: number): void {
  ledger.head.blindSpot = { from: since, noticedAt: ledger.head.syncedAt };
  for (const agent of roster.agents) {
    if (agent.findWork && roster.watchedBy(agent).includes('INBOX')) addMissedWork(ledger, { agent: agent.id, since });
  }
}

/** A replay may come between these writes and the next sync, which would otherwise be the first to know them as ours. */
function noteWaitingLabels({ outbox, threads }: Ledger): void {
  for (const intent of outbox.values()) {
    if (intent.kind !== 'relabel') continue;
    const record = threads.get(intent.threadId);
    if (record) record.changedByUs = unique([...(record.changedByUs ?? []), ...changedBy(intent)]);
  }
}

/** Reads Gmail's history, queues the threads that changed, moves the cursor, and gives the changes by thread. */
export type Sync = () => Map<string, Change[]>;

export function createSync(ledger: Ledger, mailbox: Mailbox, roster: Roster, clock: Clock): Sync {
  const absorb = (threadId: string, events: MailEvent[], found: string[] | undefined): Change[] => {
    const isKnown = ledger.threads.has(threadId);
    dropForestalledSwap(ledger, threadId, events);
    dropDeletedLabels(events, ledger.threads.get(threadId));
    const changes = changesIn(events, ledger.threads.get(threadId), roster.managed);
    const newest = last(events.filter((event) => event.kind === 'added' && isRealMail(event)))?.messageId;
    const worthARecord = changes.some(({ kind }) => kind !== 'draft-changed' && kind !== 'binned');
    if (isKnown ? newest || changes.length > 0 : worthARecord) {
      rebuildRecord(ledger, threadId, found ?? labelsShownBy(events, roster));
      const record = ledger.touch(threadId);
      record.newest = newest ?? last(arrivals({ changes }, 'SENT')) ?? record.newest;
      if (newest) delete record.overruled;
      if (changes.some(({ kind }) => kind === 'arrived')) record.seenAt ??= ledger.head.syncedAt;
      applyChanges(record, changes, categoriesIn(roster.labels));
    }
    const kept = ledger.threads.get(threadId);
    if (kept) noteAuthors(kept, events, changes, roster.managed);
    giveWay(ledger, threadId, events, changes);
    if (changes.length > 0) wakeAgents(ledger, roster, { threadId, changes, at: ledger.head.syncedAt });
    return changes;
  };

  return () => {
    const { head } = ledger;
    openBacklogs(ledger, roster);
    const [previousSync, now] = [head.syncedAt, clock.now()];
    const history = mailbox.history(head.cursor);
    const { events, cursor } = history ?? reconstructHistory(ledger, mailbox, roster);
    const answeredThreads = events.filter(isReply).map(({ threadId }) => threadId);
    const found = labelsOfForgotten(answeredThreads, ledger, mailbox, roster);

    // Nothing below can fail, so the queue and the cursor move together.
    const changed = new Map<string, Change[]>();
    for (const [threadId, own] of groupBy(events, (event) => event.threadId)) {
      const changes = absorb(threadId, own, found.get(threadId));
      if (changes.length > 0) changed.set(threadId, changes);
    }
    Object.assign(head, { cursor, syncedAt: now });
    if (!history) searchGap(ledger, roster, previousSync);
    mailbox.forget([...changed.keys()]);
    noteWaitingLabels(ledger);
    trimQueue(ledger, roster);
    return changed;
  };
}
