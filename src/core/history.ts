// Turns Gmail's history into changes to threads, leaves out the changes that we made, and queues the rest.
import { categoriesIn } from './agent';
import { killedInARow } from './budget';
import { unwrap } from './errors';
import { KILLS_TO_SUSPECT } from './killed-runs';
import type { Ledger } from './ledger';
import { groupBy, last, unique, without, zip } from './lists';
import { type KeptMatter, RESTORED, updateMatter } from './matters';
import { heldSteps, overruleWaitingWrites, waitingRelabels } from './outbox';
import type { Mailbox, MailEvent } from './ports/mailbox';
import type { Clock } from './ports/platform';
import { addMissedWork, enqueue, queueForAgents, queueMatterNews, releaseKeptMail, trimQueue } from './queue';
import type { RelabelIntent, ThreadRecord } from './records';
import type { Registry } from './registry';
import type { Services } from './services';
import { arrivals, type Change, isOwnersLabelling, isRealMail, supersedes } from './thread';
import { MINUTE } from './time';

// The start

/**
 * Starts a blank ledger from the mailbox as it stands. All that came before is a blind spot, which the agents
 * search if they care to.
 */
export function adoptMailbox(
  { ledger, mailbox, registry, clock }: Services,
  occasion: 'setup' | 'found-missing',
): void {
  const missing = mailbox.missingLabels();
  const cursor = mailbox.currentCursor();
  const now = clock.now();
  Object.assign(ledger.head, { cursor, syncedAt: now, installedAt: now, blindSpot: { noticedAt: now } });
  if (occasion === 'found-missing' && missing.length < registry.labels.length) ledger.head.lostAt = now;
  for (const { id, schedule } of registry.agents) {
    if (schedule && !ledger.schedules.has(id)) ledger.schedules.set(id, { at: now });
  }
  ledger.save();
}

/** The first release left the search to each agent, which remembered here that it had finished. */
const searchedKey = (agentId: string): string => `${agentId}/searched-blind-spot`;

/** Asks each agent that has a `findWork` for its backlog, once. That includes an agent added after the install. */
function openBacklogs({ head, slots }: Ledger, { agents }: Registry): void {
  const { from, noticedAt } = head.blindSpot;
  head.installedAt ??= noticedAt;
  for (const { id, findWork } of agents) {
    if (!findWork || head.backlogsOpened?.includes(id)) continue;
    head.backlogsOpened = [...(head.backlogsOpened ?? []), id];
    const searched = slots.get(searchedKey(id));
    if (searched === true || searched === noticedAt) continue;
    head.missed = [...(head.missed ?? []), { agent: id, since: searched === undefined ? undefined : from }];
  }
}

// From Gmail's events to changes

const byOwner = (kind: 'labelled' | 'unlabelled', label: string): Change => ({ kind, label, by: 'owner' });

function arrivalsIn({ messageId }: MailEvent, labels: string[]): Change[] {
  return (['SENT', 'INBOX'] as const).flatMap((label) =>
    labels.includes(label) ? [{ kind: 'arrived', label, messageId }] : [],
  );
}

function messageChanges(event: MailEvent, record: ThreadRecord | undefined, managed: string[]): Change[] {
  const { kind, labels, changed, messageId } = event;
  const isOurDraft = messageId === record?.draft?.messageId;
  if (kind === 'labelled' && changed.some((label) => label === 'TRASH' || label === 'SPAM'))
    return [{ kind: 'binned' }];
  if (kind === 'added' && labels.includes('DRAFT')) return isOurDraft ? [] : [{ kind: 'draft-changed' }];
  if (kind === 'deleted') return isOurDraft || labels.includes('DRAFT') ? [{ kind: 'draft-changed' }] : [];
  if (!isRealMail(event) || messageId === record?.own) return [];

  const ours = labels.filter((label) => managed.includes(label));
  if (kind === 'added') return [...arrivalsIn(event, labels), ...ours.map((label) => byOwner('labelled', label))];
  if (kind === 'unlabelled') {
    // Rescued from spam or trash, where it was left alone.
    const rescued = changed.includes('TRASH') || changed.includes('SPAM');
    return rescued && ours.length === 0 && !record?.overruled ? arrivalsIn(event, without(labels, ['SENT'])) : [];
  }
  // Moving mail back to the inbox makes it new only if nobody has decided about it yet.
  const decided = ours.length > 0 || record?.overruled || labels.includes('SENT');
  return arrivalsIn(event, decided ? without(changed, ['INBOX']) : changed);
}

/**
 * History does not say who changed a label, and our own changes come back in it. So only a label's last event
 * counts, and only where it disagrees with the ledger, or reverses another event of the same label.
 */
function labelChange(label: string, events: MailEvent[], record: ThreadRecord | undefined): Change[] {
  const on = events[events.length - 1]?.kind === 'labelled';
  const isReversed = events.some(({ kind }) => kind === (on ? 'unlabelled' : 'labelled'));
  const isNews = record === undefined || isReversed || on !== record.labels.includes(label);
  return isNews ? [byOwner(on ? 'labelled' : 'unlabelled', label)] : [];
}

/** What one thread's events amount to, in order, without the changes that we made ourselves. */
export function changesIn(events: MailEvent[], record: ThreadRecord | undefined, managed: string[]): Change[] {
  const eventsOf = new Map(managed.map((label) => [label, events.filter(({ changed }) => changed.includes(label))]));
  return events.flatMap((event) => [
    ...messageChanges(event, record, managed),
    ...event.changed.flatMap((label) => {
      const own = eventsOf.get(label) ?? [];
      const cameWithMail = events.some(({ kind, labels }) => kind === 'added' && labels.includes(label));
      return own[own.length - 1] === event ? labelChange(label, own, cameWithMail ? undefined : record) : [];
    }),
  ]);
}

/** A label that was deleted comes off without a name. Unless the record drops it too, putting it on again looks like our own change. */
function dropDeletedLabels(events: MailEvent[], record: ThreadRecord | undefined): void {
  const deletions = events.filter(({ kind, changed }) => kind === 'unlabelled' && changed.length === 0);
  if (!record || deletions.length === 0) return;
  record.labels = record.labels.filter((label) => deletions.some(({ labels }) => labels.includes(label)));
}

/** Records which labels we changed, so that a replay after an overflow does not take them for the owner's changes. */
function noteAuthors(record: ThreadRecord, events: MailEvent[], changes: Change[], managed: string[]): void {
  const changed = events.flatMap((event) => event.changed).filter((label) => managed.includes(label));
  const owners = changes.filter(isOwnersLabelling).map(({ label }) => label);
  const ours = without(unique([...(record.changedByUs ?? []), ...changed]), owners);
  record.changedByUs = ours.length > 0 ? ours : undefined;
}

function applyChanges(record: ThreadRecord, changes: Change[], categories: string[]): void {
  for (const change of changes) {
    if (change.kind === 'labelled') record.labels = unique([...record.labels, change.label]);
    if (change.kind === 'unlabelled') record.labels = without(record.labels, [change.label]);
    if (change.kind === 'labelled' || change.kind === 'unlabelled') {
      if (categories.includes(change.label)) delete record.why;
      record.overruled = record.labels.length === 0 || undefined;
    }
    if (change.kind === 'arrived') delete record.overruled;
  }
}

// The owner wins over writes that are still waiting

const entersInbox = ({ kind, labels, changed }: MailEvent): boolean =>
  (kind === 'added' && labels.includes('INBOX')) || (kind === 'labelled' && changed.includes('INBOX'));

/** The labels that the write would change. It also names others, to be sure that they are off. */
function changedBy({ add, remove, before = [] }: RelabelIntent): string[] {
  return [...without(add, before), ...before.filter((label) => remove.includes(label))];
}

function leaveOut(intent: RelabelIntent, decided: string[]): void {
  intent.add = without(intent.add, decided);
  intent.remove = without(intent.remove, decided);
  intent.manner ??= 'final';
}

/**
 * A swap of labels is one write. So if the old label came off and the new one never came on, that was not our swap
 * but the owner clearing the thread, and the ledger goes back to what it was before.
 */
function cancelOverruledSwap(ledger: Ledger, threadId: string, events: MailEvent[]): void {
  const shows = (kind: MailEvent['kind'], labels: string[]): boolean =>
    events.some((event) => event.kind === kind && event.changed.some((label) => labels.includes(label)));
  for (const [key, intent] of waitingRelabels(ledger)) {
    if (intent.threadId !== threadId) continue;
    const { add, remove, before = [] } = intent;
    const [coming, going] = [without(add, before), before.filter((label) => remove.includes(label))];
    if (coming.length === 0 || shows('labelled', coming) || !shows('unlabelled', going)) continue;
    ledger.touch(threadId).labels = before;
    ledger.outbox.delete(key);
  }
}

/** What has happened to a thread outranks what we still meant to do to it, and what we could undo. */
function cancelStaleWrites(ledger: Ledger, threadId: string, events: MailEvent[], changes: Change[]): void {
  const [isSuperseded, isInInbox] = [supersedes(changes), events.some(entersInbox)];
  if (isSuperseded || isInInbox || arrivals({ changes }, 'SENT').length > 0) ledger.undo.delete(threadId);
  if (isSuperseded) releaseKeptMail(ledger, threadId);
  if (!isSuperseded && !isInInbox) return;

  const decided = [...changes.filter(isOwnersLabelling).map(({ label }) => label), ...(isInInbox ? ['INBOX'] : [])];
  for (const [, intent] of waitingRelabels(ledger)) if (intent.threadId === threadId) leaveOut(intent, decided);
  for (const [key, { step }] of heldSteps(ledger)) {
    if (step.kind === 'relabel' && step.threadId === threadId && step.remove.length > 0) ledger.outbox.delete(key);
  }
}

// When the history has expired

const OVERLAP = 10 * MINUTE;
const MOST_FOUND = 3000;

function labelEvents(label: string, ledger: Ledger, mailbox: Mailbox): MailEvent[] {
  const listed = mailbox.threadsWith(label, ledger.head.cursor, MOST_FOUND);
  const present = new Set(listed.map(({ id }) => id));
  const known = new Set([...ledger.threads].flatMap(([id, { labels }]) => (labels.includes(label) ? [id] : [])));
  const stillToWrite = (id: string): boolean =>
    waitingRelabels(ledger).some(([, intent]) => intent.threadId === id && changedBy(intent).includes(label));
  const gained = listed.flatMap(({ id, changed }) => (changed && !known.has(id) ? [id] : []));
  const lost = listed.length < MOST_FOUND ? [...known].filter((id) => !present.has(id)) : [];

  const events = (kind: MailEvent['kind'], threadIds: string[]): MailEvent[] =>
    threadIds
      .filter((id) => !stillToWrite(id))
      .map((threadId) => ({ kind, threadId, messageId: '', labels: [], changed: [label] }));
  return [...events('unlabelled', lost), ...events('labelled', gained)];
}

function mailEvents(ledger: Ledger, mailbox: Mailbox, registry: Registry): MailEvent[] {
  const { syncedAt, forgotAt = 0 } = ledger.head;
  // Only the records tell new mail from old in the overlap, so it ends where they may have been evicted.
  const after = Math.max(syncedAt - OVERLAP, Math.min(syncedAt, forgotAt));
  const searches = [{ after }, { after, label: 'INBOX', withoutLabels: registry.managed }, { after, label: 'SENT' }];
  const [all = [], unsorted = [], sent = []] = mailbox.search(searches, MOST_FOUND).map(unwrap);
  const found = { INBOX: new Set(unsorted.map(({ id }) => id)), SENT: new Set(sent.map(({ id }) => id)) };

  return [...groupBy(all.reverse(), ({ threadId }) => threadId)].flatMap(([threadId, messages]) => {
    const seen = messages.findIndex(({ id }) => id === ledger.threads.get(threadId)?.newest);
    return messages.slice(seen + 1).flatMap(({ id }): MailEvent[] => {
      const labels = Object.entries(found).flatMap(([label, ids]) => (ids.has(id) ? [label] : []));
      return labels.length > 0 ? [{ kind: 'added', threadId, messageId: id, labels, changed: [] }] : [];
    });
  });
}

/** When the cursor has expired: the history that Gmail forgot, pieced together by search. */
function reconstructHistory(
  ledger: Ledger,
  mailbox: Mailbox,
  registry: Registry,
): { events: MailEvent[]; cursor: string } {
  // The cursor comes first, so that whatever happens during the searches is seen later.
  const cursor = mailbox.currentCursor();
  // A write that is still waiting must not take off a label that the owner has put on meanwhile.
  const atRisk = waitingRelabels(ledger).flatMap(([, { remove }]) => remove);
  const watched = unique([...registry.agents.flatMap(registry.watchedBy), ...atRisk]).filter((label) =>
    registry.managed.includes(label),
  );
  const events = [
    ...watched.flatMap((label) => labelEvents(label, ledger, mailbox)),
    ...mailEvents(ledger, mailbox, registry),
  ];
  return { events, cursor };
}

// Threads whose record was evicted

/** An outline costs 40 units, so more threads than this are looked for by label instead. */
const MOST_OUTLINED = 20;
const MOST_PENDING_MESSAGES = 2000;

function labelsByOutline(threadIds: string[], mailbox: Mailbox, registry: Registry): [string, string[]][] {
  return zip(threadIds, mailbox.outlines(threadIds)).flatMap(([id, outline]): [string, string[]][] => {
    if (!outline.ok) return [];
    const carried = outline.value.filter(isRealMail).flatMap(({ labels }) => labels);
    return [[id, registry.managed.filter((label) => carried.includes(label))]];
  });
}

/** Finds only the labels that say that something is owed, as the others are on too many threads. */
function labelsBySearch(threadIds: string[], mailbox: Mailbox, registry: Registry): [string, string[]][] {
  if (threadIds.length === 0) return [];
  const pending = registry.labels.flatMap(({ name, pending }) => (pending ? [name] : []));
  const carriers = mailbox
    .search(
      pending.map((label) => ({ label })),
      MOST_PENDING_MESSAGES,
    )
    .map((found) => new Set(unwrap(found).map(({ threadId }) => threadId)));
  return threadIds.map((id) => [id, pending.filter((_, index) => carriers[index]?.has(id))]);
}

/** The ledger is bounded, so mail may come in a thread that is still open and has no record. Gmail has its labels. */
export function labelsOfForgotten(
  threadIds: string[],
  ledger: Ledger,
  mailbox: Mailbox,
  registry: Registry,
): Map<string, string[]> {
  const unknown = unique(threadIds).filter((id) => !ledger.threads.has(id));
  const isWorthOutlines = ledger.head.forgotAt !== undefined && unknown.length > 0 && unknown.length <= MOST_OUTLINED;
  // One of these threads may be what kills the runs, and a search reads none of them.
  const isSafe = killedInARow(ledger) < KILLS_TO_SUSPECT;
  const outlined = new Map(isWorthOutlines && isSafe ? labelsByOutline(unknown, mailbox, registry) : []);
  const rest = unknown.filter((id) => !outlined.has(id));
  return new Map([...outlined, ...labelsBySearch(rest, mailbox, registry)]);
}

/** A change of labels shows the message's other labels too, at no cost. */
function labelsShownBy(events: MailEvent[], { managed }: Registry): string[] {
  const shown = last(events.filter(({ changed }) => changed.length > 0))?.labels ?? [];
  const changed = events.flatMap((event) => event.changed);
  return managed.filter((label) => shown.includes(label) && !changed.includes(label));
}

/** Gives a thread that has no record one with the labels that Gmail showed. */
export function rebuildRecord(ledger: Ledger, threadId: string, labels: string[] | undefined): void {
  if (labels?.length && !ledger.threads.has(threadId))
    Object.assign(ledger.touch(threadId), { labels, rebuiltWith: labels });
}

// The sync

const isReply = (event: MailEvent): boolean =>
  event.kind === 'added' && event.messageId !== event.threadId && isRealMail(event);

/** Spam and scheduled mail never count as a thread's newest message, but the first is no longer its only one. */
function showsSecondMessage({ kind, messageId, threadId, labels }: MailEvent): boolean {
  const isDraft = labels.includes('DRAFT') && !labels.includes('SCHEDULED');
  return kind === 'added' && messageId !== threadId && !isDraft;
}

/** The search that stands in for the history finds only so much, so agents that take new mail look for the rest. */
function searchGap(ledger: Ledger, registry: Registry, since: number): void {
  ledger.head.historyLostAt = ledger.head.syncedAt;
  ledger.head.blindSpot = { from: since, noticedAt: ledger.head.syncedAt };
  for (const agent of registry.agents) {
    if (agent.findWork && registry.watchedBy(agent).includes('INBOX'))
      addMissedWork(ledger, { agent: agent.id, since });
  }
}

/** A replay may come between these writes and the next sync, which would otherwise be the first to know them as ours. */
function noteWaitingLabels(ledger: Ledger): void {
  for (const [, intent] of waitingRelabels(ledger)) {
    const record = ledger.threads.get(intent.threadId);
    if (record) record.changedByUs = unique([...(record.changedByUs ?? []), ...changedBy(intent)]);
  }
}

/** Tells an agent that keeps threads out of the inbox when the owner moves one back. */
function queueMovedBack(ledger: Ledger, registry: Registry, threadId: string, events: MailEvent[]): void {
  const carried = events
    .filter((event) => event.kind === 'labelled' && entersInbox(event))
    .flatMap(({ labels }) => labels);
  for (const { id, labels = [] } of registry.agents) {
    if (labels.some(({ name, archives }) => archives && carried.includes(name)))
      enqueue(ledger, id, threadId, { at: ledger.head.syncedAt, changes: [{ kind: 'requested', instruction: '' }] });
  }
}

/**
 * Binning closes a thread's matter, until it is rescued or gets new mail. Deleting one message closes it only if the
 * matter rests on that message. Says whether it has opened again.
 */
function followBinning(record: KeptMatter & { newest?: string }, events: MailEvent[]): boolean {
  const { promise, messageId = record.newest, binned: wasBinned } = record.matter ?? {};
  const basis = promise?.messageId ?? messageId;
  for (const event of events) {
    const { kind, changed } = event;
    const isMoved = changed.includes('SPAM') || (changed.includes('TRASH') && (!basis || basis === event.messageId));
    if (isMoved && kind === 'labelled') updateMatter(record, { binned: true });
    else if (record.matter?.binned && (isMoved || kind === 'added') && isRealMail(event))
      updateMatter(record, { binned: null });
  }
  return wasBinned === true && !record.matter?.binned;
}

/** Reads Gmail's history, queues the threads that changed, moves the cursor, and gives the changes by thread. */
export type Sync = () => Map<string, Change[]>;

export function createSync(ledger: Ledger, mailbox: Mailbox, registry: Registry, clock: Clock): Sync {
  const applyEvents = (threadId: string, events: MailEvent[], found: string[] | undefined): Change[] => {
    const isKnown = ledger.threads.has(threadId);
    cancelOverruledSwap(ledger, threadId, events);
    dropDeletedLabels(events, ledger.threads.get(threadId));
    const changes = changesIn(events, ledger.threads.get(threadId), registry.managed);
    const newest = last(events.filter((event) => event.kind === 'added' && isRealMail(event)))?.messageId;
    const worthARecord = changes.some(({ kind }) => kind !== 'draft-changed' && kind !== 'binned');
    if (isKnown ? newest || changes.length > 0 : worthARecord) {
      rebuildRecord(ledger, threadId, found ?? labelsShownBy(events, registry));
      const record = ledger.touch(threadId);
      record.newest = newest ?? last(arrivals({ changes }, 'SENT')) ?? record.newest;
      if (newest) delete record.overruled;
      if (changes.some(({ kind }) => kind === 'arrived')) record.seenAt ??= ledger.head.syncedAt;
      applyChanges(record, changes, categoriesIn(registry.labels));
    }
    const kept = ledger.threads.get(threadId);
    if (kept?.newest === threadId && events.some(showsSecondMessage)) delete kept.newest;
    if (kept) noteAuthors(kept, events, changes, registry.managed);
    const known = kept ?? ledger.matters.get(threadId);
    if (known && followBinning(known, events)) queueMatterNews(ledger, registry, threadId, [RESTORED], '');
    cancelStaleWrites(ledger, threadId, events, changes);
    overruleWaitingWrites(ledger, registry, threadId, changes);
    if (changes.length > 0) queueForAgents(ledger, registry, { threadId, changes, at: ledger.head.syncedAt });
    queueMovedBack(ledger, registry, threadId, events);
    return changes;
  };

  return () => {
    const { head } = ledger;
    openBacklogs(ledger, registry);
    const [previousSync, now] = [head.syncedAt, clock.now()];
    const history = mailbox.history(head.cursor);
    const { events, cursor } = history ?? reconstructHistory(ledger, mailbox, registry);
    const answeredThreads = events.filter(isReply).map(({ threadId }) => threadId);
    const found = labelsOfForgotten(answeredThreads, ledger, mailbox, registry);

    // Nothing below can fail, so the queue and the cursor move together.
    const changed = new Map<string, Change[]>();
    for (const [threadId, own] of groupBy(events, (event) => event.threadId)) {
      const changes = applyEvents(threadId, own, found.get(threadId));
      if (changes.length > 0) changed.set(threadId, changes);
    }
    Object.assign(head, { cursor, syncedAt: now });
    if (!history) searchGap(ledger, registry, previousSync);
    mailbox.forget([...changed.keys()]);
    noteWaitingLabels(ledger);
    trimQueue(ledger, registry);
    return changed;
  };
}
