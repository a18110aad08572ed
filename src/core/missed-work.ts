// Finds the work that is not in the queue: the backlog at install, and what the queue dropped when it was full.
import type { Agent, AgentContext, QueueItem } from './agent';
import { attempt, unwrap } from './errors';
import { changesIn, labelsOfForgotten, rebuildRecord } from './history';
import { entryBytes, type Ledger } from './ledger';
import { groupBy, last, unique, without, zip } from './lists';
import type { MailEvent } from './ports/mailbox';
import { backlogRoom, concerns, enqueue, isKind, kindOf, putBack, queuedFor, queueKey } from './queue';
import type { MissedWork, ThreadRecord } from './records';
import type { Registry } from './registry';
import type { Services } from './services';
import { type Change, hasChange, labelsIn } from './thread';
import { MINUTE } from './time';

/** Gmail's search lags behind arrival, so what it has not found by then is looked for once more. */
const INDEX_LAG = 4 * MINUTE;
const REFILL = { below: 150, by: 300, atLeast: 20 };
const MOST_FOUND = 20_000;

type Dropped = NonNullable<MissedWork['dropped']>;

/** Gmail's thread ids are hexadecimal numbers that rise with time. */
const compareIds = (a: string, b: string): number => a.length - b.length || Number(a > b) - Number(a < b);

/** Stands in for a history that has expired: the mail since then, and the labels of the threads that have changed. */
function eventsBySearch({ ledger, mailbox, registry }: Services, { kinds, cursor }: Dropped, since = 0): MailEvent[] {
  const lost = (kind: Change['kind']) => (label: string) => kinds.some((each) => isKind(each, kind, label));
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
  const labelled = registry.managed
    .filter(lost('labelled'))
    .flatMap((label) =>
      mailbox
        .threadsWith(label, cursor, MOST_FOUND)
        .flatMap(({ id, changed }) => (changed ? event('labelled', id, label) : [])),
    );
  const unlabelled = registry.managed
    .filter(lost('unlabelled'))
    .flatMap((label) =>
      [...ledger.threads].flatMap(([id, { labels, draft }]) =>
        draft?.draftId && !labels.includes(label) ? event('unlabelled', id, label) : [],
      ),
    );
  return [...mail, ...unlabelled, ...labelled];
}

/** History does not say who changed a label. Unless the record knows better, it was the owner. */
function withAuthors(changes: Change[], record: ThreadRecord | undefined): Change[] {
  return changes.flatMap((change): Change[] => {
    if (change.kind === 'arrived' && change.messageId === record?.own) return [];
    return ['by' in change && record?.changedByUs?.includes(change.label) ? { ...change, by: 'agent' } : change];
  });
}

/**
 * Watched mail is dealt with once the owner has changed one of the agent's labels after it. Our own change may have
 * been decided before the last mail came, so it settles only what is older than that.
 */
function withoutSettledMail(changes: Change[], agent: Agent, registry: Registry): Change[] {
  const watched = registry.watchedBy(agent);
  const own = [...watched, ...(agent.labels ?? []).map(({ name }) => name)];
  let [lastMail, firstOpen] = [0, 0];
  for (const [at, change] of changes.entries()) {
    if (change.kind === 'arrived' && change.label === 'INBOX') lastMail = at;
    if ('by' in change && own.includes(change.label))
      firstOpen = change.by === 'owner' ? at : Math.max(firstOpen, lastMail);
  }
  return changes.filter(
    (change, at) => at >= firstOpen || change.kind !== 'arrived' || !watched.includes(change.label),
  );
}

/** A change that passed for the owner's, as its record was evicted, was ours if only ours were dropped. */
function ifDropped(change: Change, kinds: string[]): Change[] {
  const readings: Change[] = 'by' in change ? [change, { ...change, by: 'agent' }] : [change];
  return readings.filter((reading) => kinds.includes(kindOf(reading))).slice(0, 1);
}

/** Whether the change shows in these events, which came after the overflow and were queued like any others. */
function isAmong(later: MailEvent[], change: Change): boolean {
  if (change.kind === 'arrived')
    return later.some((each) => each.kind === 'added' && each.messageId === change.messageId);
  return 'by' in change && later.some(({ changed }) => changed.includes(change.label));
}

/** The owner's label asks for a draft even where they discarded one. The same label from an agent does not. */
const asAgents = (change: Change): Change => (change.kind === 'labelled' ? { ...change, by: 'agent' } : change);

const hasMail = (changes: Change[]): boolean => hasChange(changes, 'arrived');

interface Replay {
  /** The dropped changes that still stand, newest thread first. */
  items: QueueItem[];
  /** The threads whose mail has all been dealt with. */
  settled: Set<string>;
  /** The threads that the history shows from their start, with one message. */
  lone: Set<string>;
}

const replayOf = (items: QueueItem[]): Replay => ({ items: [...items], settled: new Set(), lone: new Set() });

/** Reads the history again, and picks out the changes that the queue dropped. */
function replay(services: Services, agent: Agent, dropped: Dropped, since?: number): Replay {
  const { ledger, mailbox, registry } = services;
  const history = mailbox.history(dropped.cursor);
  // A search cannot tell which mail is dealt with, so an agent that can is left to find its own.
  const leftToAgent = !history && agent.findWork ? registry.watchedBy(agent) : [];
  const kinds = dropped.kinds.filter((kind) => !leftToAgent.some((label) => isKind(kind, 'arrived', label)));
  const events = history?.events ?? eventsBySearch(services, { ...dropped, kinds }, since);
  const eventsAfter = groupBy(mailbox.history(dropped.until)?.events ?? [], ({ threadId }) => threadId);

  const kept = history || !agent.findWork ? [] : (dropped.kept ?? []);
  const found = replayOf(kept);
  for (const [threadId, own] of [...groupBy(events, (event) => event.threadId)].reverse()) {
    const record = ledger.threads.get(threadId);
    const later = eventsAfter.get(threadId) ?? [];
    const all = withAuthors(changesIn(own, undefined, registry.managed), record);
    const open = withoutSettledMail(all, agent, registry);
    if (hasMail(all) && !hasMail(open)) found.settled.add(threadId);
    const added = own.filter(({ kind }) => kind === 'added');
    if (history && added.length === 1 && added[0]?.messageId === threadId) found.lone.add(threadId);
    const changes = open.filter((each) => !isAmong(later, each)).flatMap((each) => ifDropped(each, kinds));
    const mayBeDrafted =
      record?.draft?.agent === agent.id && (!history || later.some(({ labels }) => labels.includes('DRAFT')));
    if (changes.length > 0) found.items.push({ threadId, changes: mayBeDrafted ? changes.map(asAgents) : changes });
  }
  return found;
}

interface Found extends QueueItem {
  /** The agent named it. Otherwise it may turn out to be no business of the agent's. */
  isAskedFor: boolean;
  isLone: boolean;
}

/** All that is left of some missed work, one item for each thread. */
function find(services: Services, agent: Agent, missed: MissedWork, context: AgentContext): Found[] {
  const { head, threads } = services.ledger;
  const { since, dropped, reached } = missed;
  const { items, settled, lone } = dropped ? replay(services, agent, dropped, since) : replayOf([]);
  const isDealtWith = ({ threadId, changes }: QueueItem): boolean =>
    hasMail(changes) && (settled.has(threadId) || threads.get(threadId)?.overruled === true);
  // Two passes over the same old mail could each offer a thread, and the owner may have cleared it in between.
  const backlog = head.missed.find((each) => each !== missed && each.agent === agent.id && each.since === undefined);
  const isLeftToBacklog = ({ threadId }: QueueItem): boolean => compareIds(threadId, backlog?.reached ?? '') < 0;
  const searched = (agent.findWork?.(context, since) ?? []).filter(
    (item) => !isDealtWith(item) && !isLeftToBacklog(item),
  );

  const askedFor = new Set(searched.map(({ threadId }) => threadId));
  return [...groupBy([...items, ...searched], ({ threadId }) => threadId)]
    .filter(([threadId]) => !reached || compareIds(threadId, reached) < 0)
    .map(([threadId, own]) => ({
      threadId,
      changes: own.flatMap(({ changes }) => changes),
      isAskedFor: askedFor.has(threadId),
      isLone: lone.has(threadId),
    }));
}

/** The items with the highest ids that the queue has room for. */
function nextPage({ ledger }: Services, agent: Agent, items: QueueItem[]): QueueItem[] {
  let room = backlogRoom(ledger);
  return [...items]
    .sort((a, b) => compareIds(b.threadId, a.threadId))
    .slice(0, REFILL.by)
    .filter(({ threadId, changes }, index) => {
      room -= entryBytes([queueKey(agent.id, threadId), { at: ledger.head.syncedAt, changes, backlog: true }]);
      return room >= 0 || index < REFILL.atLeast;
    });
}

/** Searches overlap, so what this one finds may have been seen as early as any that has yet to reach the thread. */
function firstSeen({ head }: Ledger, agent: Agent, threadId: string, since: number): number {
  const open = head.missed.filter(
    (each) => each.agent === agent.id && (!each.reached || compareIds(threadId, each.reached) < 0),
  );
  return Math.min(since, ...open.map((each) => each.since ?? since));
}

function queueNextPage(services: Services, agent: Agent, missed: MissedWork, context: AgentContext): void {
  const { ledger, mailbox, registry, clock } = services;
  const { since, reached } = missed;
  const left = find(services, agent, missed, context);
  const page = nextPage(services, agent, left);
  const replies = page.filter(({ threadId, changes }) =>
    changes.some((change) => change.kind === 'arrived' && change.messageId !== threadId),
  );
  const found = labelsOfForgotten(since ? replies.map(({ threadId }) => threadId) : [], ledger, mailbox, registry);

  // Nothing below can fail, so the queue and the mark move together.
  for (const { threadId, changes, isAskedFor, isLone } of left.filter((item) => page.includes(item)).reverse()) {
    rebuildRecord(ledger, threadId, found.get(threadId));
    if (!isAskedFor && !concerns(agent, ledger, registry, { threadId, changes })) continue;
    const record = ledger.touch(threadId);
    if (isLone) record.newest ??= threadId;
    const seenAt = since === undefined ? context.memory.installedAt() : firstSeen(ledger, agent, threadId, since);
    record.labels = unique([...record.labels, ...labelsIn(changes, 'labelled')]);
    if (hasMail(changes)) record.seenAt ??= seenAt;
    const add = ledger.queue.has(queueKey(agent.id, threadId)) ? putBack : enqueue;
    add(ledger, agent.id, threadId, { at: seenAt, changes, backlog: true });
  }

  const isFinished = page.length === left.length;
  const { noticedAt } = ledger.head.blindSpot;
  const mayHaveLagged = !missed.dropped && !reached && clock.now() < noticedAt + INDEX_LAG && !missed.notBefore;
  // A second pass over a long list could offer threads that were sorted, cleared and forgotten during the first.
  const again: MissedWork[] =
    mayHaveLagged && agent.findWork && registry.watchedBy(agent).includes('INBOX')
      ? [{ agent: agent.id, since: isFinished ? since : noticedAt - INDEX_LAG, notBefore: noticedAt + INDEX_LAG }]
      : [];
  missed.reached = last(page)?.threadId;
  ledger.head.missed = [...again, ...without(ledger.head.missed, isFinished ? [missed] : [])];
}

/**
 * Gives a function that tops up each agent's queue with its backlog, and with the work that an overflow dropped. It
 * makes no request unless there is such work, and a search that fails holds up nothing else.
 */
export function createWorkFinder(services: Services, contextFor: (agent: Agent) => AgentContext): () => void {
  const { ledger, journal, registry, clock } = services;
  const failed = new Set<Agent>();
  const nextFor = (agent: Agent): MissedWork | undefined => {
    if (failed.has(agent) || journal.faults.has(agent.id) || !registry.switchOf(agent)) return undefined;
    const due = ledger.head.missed.find((each) => each.agent === agent.id && (each.notBefore ?? 0) <= clock.now());
    const queued = (): number => [...queuedFor(agent.id, ledger).values()].filter(({ backlog }) => backlog).length;
    return due && queued() < REFILL.below && (backlogRoom(ledger) > 0 || queued() === 0) ? due : undefined;
  };

  return () => {
    for (const agent of registry.agents) {
      for (let missed = nextFor(agent); missed; missed = nextFor(agent)) {
        const current = missed;
        const result = attempt(() => queueNextPage(services, agent, current, contextFor(agent)));
        if (result.ok) continue;
        failed.add(agent);
        journal.fault(`${agent.id}'s backlog`, result.error);
      }
    }
  };
}
