import { categoriesIn } from '../agent';
import { MailroomError, unwrap } from '../errors';
import type { Journal } from '../journal';
import type { Ledger } from '../ledger/ledger';
import { groupBy, last, unique, zip } from '../lists';
import type { Mailbox, MailEvent } from '../ports/mailbox';
import type { Clock } from '../ports/platform';
import type { Roster } from '../roster';
import { arrivals, type Change, isRealMail } from '../thread';
import { applyChanges, changesIn, dropDeletedLabels } from './changes';
import { reconstructHistory } from './gap';
import { dropForestalledSwap, giveWay } from './giving-way';
import { shed, wakeAgents } from './queue';

const MOST_PENDING_MESSAGES = 2000;

/** Reads Gmail's history, queues the threads that changed, moves the cursor, and gives the changes by thread. */
export type Sync = () => Map<string, Change[]>;

export function createSync(ledger: Ledger, mailbox: Mailbox, roster: Roster, journal: Journal, clock: Clock): Sync {
  /** The ledger is bounded, so a reply may come in a thread that is still open and long forgotten. */
  const pendingLabelsOf = (events: MailEvent[]): Map<string, string[]> => {
    const isForgottenReply = (event: MailEvent): boolean =>
      event.kind === 'added' &&
      event.messageId !== event.threadId &&
      isRealMail(event) &&
      !ledger.threads.has(event.threadId);
    if (!events.some(isForgottenReply)) return new Map();
    const labels = roster.labels.flatMap(({ name, pending }) => (pending ? [name] : []));
    const found = mailbox.search(
      labels.map((label) => ({ label })),
      MOST_PENDING_MESSAGES,
    );
    const pairs = zip(labels, found).flatMap(([label, messages]) =>
      unwrap(messages).map(({ threadId }) => ({ threadId, label })),
    );
    return new Map(
      [...groupBy(pairs, ({ threadId }) => threadId)].map(([id, own]) => [id, unique(own.map(({ label }) => label))]),
    );
  };

  const absorb = (threadId: string, events: MailEvent[], pendingLabels: string[]): Change[] => {
    const isKnown = ledger.threads.has(threadId);
    dropForestalledSwap(ledger, threadId, events);
    dropDeletedLabels(events, ledger.threads.get(threadId));
    const changes = changesIn(events, ledger.threads.get(threadId), roster.managed);
    const newest = last(events.filter((event) => event.kind === 'added' && isRealMail(event)))?.messageId;
    const worthARecord = changes.some(({ kind }) => kind !== 'draft-changed' && kind !== 'binned');
    if (isKnown ? newest || changes.length > 0 : worthARecord) {
      const record = ledger.touch(threadId);
      if (!isKnown) record.labels = pendingLabels;
      record.newest = newest ?? last(arrivals({ changes }, 'SENT')) ?? record.newest;
      if (newest) delete record.overruled;
      if (changes.some(({ kind }) => kind === 'arrived')) record.seenAt = ledger.head.syncedAt;
      applyChanges(record, changes, categoriesIn(roster.labels));
    }
    giveWay(ledger, threadId, events, changes);
    if (changes.length > 0) wakeAgents(ledger, roster, { threadId, changes, at: clock.now() });
    return changes;
  };

  const isIdle = (agentId: string): boolean =>
    !roster.agents.some((agent) => agent.id === agentId && roster.switchOf(agent) !== false);

  return () => {
    const { head } = ledger;
    const [previousSync, now] = [head.syncedAt, clock.now()];
    const history = mailbox.history(head.cursor);
    const { events, cursor } = history ?? reconstructHistory(ledger, mailbox, roster);
    const pending = pendingLabelsOf(events);

    // Nothing below can fail, so the queue and the cursor move together.
    const changed = new Map<string, Change[]>();
    for (const [threadId, own] of groupBy(events, (event) => event.threadId)) {
      const changes = absorb(threadId, own, pending.get(threadId) ?? []);
      if (changes.length > 0) changed.set(threadId, changes);
    }
    Object.assign(head, { cursor, syncedAt: now });
    if (!history) head.blindSpot = { from: previousSync, noticedAt: now };
    mailbox.forget([...changed.keys()]);

    const lost = shed(ledger, isIdle, previousSync, now);
    if (lost > 0) {
      journal.problem(
        new MailroomError(
          'rejected',
          `Too many threads changed at once, and ${lost} were passed over. Label them again, a few hundred at a time.`,
        ),
      );
    }
    return changed;
  };
}
