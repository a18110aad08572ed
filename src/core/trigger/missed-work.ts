import type { Agent, AgentContext, QueueItem } from '../agent';
import { attempt, unwrap } from '../errors';
import type { Workbench } from '../executor/workbench';
import type { MissedWork } from '../ledger/records';
import { entryBytes } from '../ledger/shards';
import { groupBy, unique, without, zip } from '../lists';
import { MINUTE } from '../local-time';
import type { MailEvent } from '../ports/mailbox';
import type { Change } from '../thread';
import { changesIn } from './changes';
import { labelsOfForgotten, rebuildRecord } from './forgotten';
import { backlogRoom, kindOf } from './overflow';
import { concerns, enqueue, putBack, wakeKey, wakesOf } from './queue';

/** Gmail's search lags behind arrival, so what it has not found by then is looked for once more. */
const INDEX_LAG = 4 * MINUTE;
const REFILL = { below: 150, by: 300, atLeast: 20 };
const MOST_FOUND = 20_000;

type Dropped = NonNullable<MissedWork['dropped']>;

/** Gmail's thread ids are hexadecimal numbers that rise with time. */
const compareIds = (a: string, b: string): number => a.length - b.length || Number(a > b) - Number(a < b);

/** Stands in for a history that has expired: the mail since then, and the labels of the threads that have changed. */
function eventsBySearch({ ledger, mailbox, roster }: Workbench, { kinds, cursor }: Dropped, since = 0): MailEvent[] {
  const lost = (kind: string) => (label: string) => kinds.some((each) => each.startsWith(`${kind} ${label}\n`));
  const boxes = ['SENT', 'INBOX'].filter(lost('arrived'));
  const searches = boxes.map((label) => ({ label, after: since }));
  const mail = zip(boxes, mailbox.search(searches, MOST_FOUND)).flatMap(([label, found]) =>
    unwrap(found)
      .reverse()
      .map(({ id, threadId }): MailEvent => ({ kind: 'added', threadId, messageId: id, labels: [label], changed: [] })),
  );
  const event = (kind: MailEvent['kind'], threadId: string, label: string): MailEvent[] => [
    { kind, threadId, messageId: '', labels: [], changed: [label] },
  ];
  const labelled = roster.managed
    .filter(lost('labelled'))
    .flatMap((label) =>
      mailbox
        .threadsWith(label, cursor, MOST_FOUND)
        .flatMap(({ id, changed }) => (changed ? event('labelled', id, label) : [])),
    );
  const unlabelled = roster.managed
    .filter(lost('unlabelled'))
    .flatMap((label) =>
      [...ledger.threads].flatMap(([id, { labels, draft }]) =>
        draft?.draftId && !labels.includes(label) ? event('unlabelled', id, label) : [],
      ),
    );
  return [...mail, ...unlabelled, ...labelled];
}

/** Reads the history again, and picks out the changes of the kinds that were dropped. */
function replay(bench: Workbench, agent: Agent, dropped: Dropped, since?: number): QueueItem[] {
  const { ledger, mailbox, roster } = bench;
  const isSearchedByAgent = (label: string): boolean =>
    agent.findWork !== undefined && roster.watchedBy(agent).includes(label);
  const searched = (['INBOX', 'SENT'] as const).filter(isSearchedByAgent);
  const kinds = without(
    dropped.kinds,
    searched.map((label) => kindOf({ kind: 'arrived', label, messageId: '' })),
  );
  if (kinds.length === 0) return [];

  /** History does not say who changed a label. Where both did, a thread that has our reason for it was ours. */
  const asDropped = (threadId: string, change: Change): Change[] => {
    const record = ledger.threads.get(threadId);
    if (change.kind === 'arrived' && change.messageId === record?.own) return [];
    const authors = record?.why ? (['agent', 'owner'] as const) : (['owner', 'agent'] as const);
    const readings = 'by' in change ? authors.map((by) => ({ ...change, by })) : [change];
    return readings.filter((reading) => kinds.includes(kindOf(reading))).slice(0, 1);
  };
  const events = mailbox.history(dropped.cursor)?.events ?? eventsBySearch(bench, { ...dropped, kinds }, since);
  return [...groupBy(events, ({ threadId }) => threadId)].reverse().flatMap(([threadId, own]) => {
    const changes = changesIn(own, undefined, roster.managed).flatMap((change) => asDropped(threadId, change));
    return changes.length > 0 ? [{ threadId, changes }] : [];
  });
}

/** One item for each thread, newest first. Mail in a thread that the owner has cleared since is not new. */
function merged({ ledger }: Workbench, replayed: QueueItem[], searched: QueueItem[]): QueueItem[] {
  const wanted = searched.filter(({ threadId }) => !ledger.threads.get(threadId)?.overruled);
  return [...groupBy([...replayed, ...wanted], ({ threadId }) => threadId)].map(([threadId, items]) => ({
    threadId,
    changes: items.flatMap(({ changes }) => changes),
  }));
}

/** The items with the highest ids that the queue has room for. */
function nextPage({ ledger }: Workbench, agent: Agent, items: QueueItem[]): QueueItem[] {
  let room = backlogRoom(ledger);
  return [...items]
    .sort((a, b) => compareIds(b.threadId, a.threadId))
    .slice(0, REFILL.by)
    .filter(({ threadId, changes }, index) => {
      room -= entryBytes([wakeKey(agent.id, threadId), { at: ledger.head.syncedAt, changes, backlog: true }]);
      return room >= 0 || index < REFILL.atLeast;
    });
}

function queueNextPage(bench: Workbench, agent: Agent, missed: MissedWork, context: AgentContext): void {
  const { ledger, mailbox, roster, clock } = bench;
  const { since, dropped, reached } = missed;
  const replayed = dropped ? replay(bench, agent, dropped, since) : [];
  const hasLostMail = !dropped || dropped.kinds.some((kind) => kind.startsWith('arrived'));
  const searched = (hasLostMail && agent.findWork?.(context, since)) || [];
  const left = merged(bench, replayed, searched).filter(
    ({ threadId }) => !reached || compareIds(threadId, reached) < 0,
  );
  const page = nextPage(bench, agent, left);
  const replies = page.filter(({ threadId, changes }) =>
    changes.some((change) => change.kind === 'arrived' && change.messageId !== threadId),
  );
  const found = labelsOfForgotten(since ? replies.map(({ threadId }) => threadId) : [], ledger, mailbox, roster);

  // Nothing below can fail, so the queue and the mark move together.
  const seenAt = since ?? ledger.head.blindSpot.noticedAt;
  const wasSearched = new Set(searched.map(({ threadId }) => threadId));
  for (const { threadId, changes } of left.filter((item) => page.includes(item)).reverse()) {
    rebuildRecord(ledger, threadId, found.get(threadId));
    if (!wasSearched.has(threadId) && !concerns(agent, ledger, roster, { threadId, changes })) continue;
    const record = ledger.touch(threadId);
    const gained = changes.flatMap((change) => (change.kind === 'labelled' ? [change.label] : []));
    record.labels = unique([...record.labels, ...gained]);
    if (changes.some(({ kind }) => kind === 'arrived')) record.seenAt ??= seenAt;
    const add = ledger.queue.has(wakeKey(agent.id, threadId)) ? putBack : enqueue;
    add(ledger, agent.id, threadId, { at: seenAt, changes, backlog: true });
  }

  const isFinished = page.length === left.length;
  const { noticedAt } = ledger.head.blindSpot;
  const mayHaveLagged = hasLostMail && !reached && clock.now() < noticedAt + INDEX_LAG && !missed.notBefore;
  // A second pass over a long list could offer threads that were sorted, cleared and forgotten during the first.
  const again: MissedWork[] =
    mayHaveLagged && agent.findWork && roster.watchedBy(agent).includes('INBOX')
      ? [{ agent: agent.id, since: isFinished ? since : noticedAt - INDEX_LAG, notBefore: noticedAt + INDEX_LAG }]
      : [];
  missed.reached = page[page.length - 1]?.threadId;
  ledger.head.missed = [...again, ...without(ledger.head.missed ?? [], isFinished ? [missed] : [])];
}

/**
 * Gives a function that tops up each agent's queue with its backlog, and with the work that an overflow dropped. It
 * makes no request unless there is such work, and a search that fails holds up nothing else.
 */
export function createWorkFinder(bench: Workbench, contextFor: (agent: Agent) => AgentContext): () => void {
  const { ledger, journal, roster, clock } = bench;
  const failed = new Set<Agent>();
  const nextFor = (agent: Agent): MissedWork | undefined => {
    if (failed.has(agent) || journal.faults.has(agent.id) || !roster.switchOf(agent)) return undefined;
    const due = ledger.head.missed?.find((each) => each.agent === agent.id && (each.notBefore ?? 0) <= clock.now());
    const queued = (): number => [...wakesOf(agent.id, ledger).values()].filter(({ backlog }) => backlog).length;
    return due && queued() < REFILL.below && (backlogRoom(ledger) > 0 || queued() === 0) ? due : undefined;
  };

  return () => {
    for (const agent of roster.agents) {
      for (let missed = nextFor(agent); missed; missed = nextFor(agent)) {
        const current = missed;
        const result = attempt(() => queueNextPage(bench, agent, current, contextFor(agent)));
        if (result.ok) continue;
        failed.add(agent);
        journal.fault(`${agent.id}'s backlog`, result.error);
      }
    }
  };
}
