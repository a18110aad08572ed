// Hands the queue to the agents in slices that fit the quota, and finds the thread at fault when a hook throws.
import { type Agent, settingsOf } from './agent';
import { estimateUnits, type Pace, recordDraftingCost, shareOfBacklog, unitsForThreads } from './budget';
import { retry, type WriteEffect } from './effects';
import { attempt, type MailroomError } from './errors';
import { forgetCrashes, isLastTry, recordCrash, throwsOnEveryThread } from './failures';
import { isRestingAfterKills, type KillWatch } from './killed-runs';
import type { Ledger } from './ledger';
import { copyOf, sumOf, unique, without } from './lists';
import { queuedFor, queueKey, showsWatchedLabel } from './queue';
import type { QueueEntry } from './records';
import type { Services } from './services';
import type { Settings } from './settings/setting';
import { type Change, hasChange, soleMessageOf, type Thread } from './thread';
import type { Hook, TakeTurn, TurnOutcome } from './turn';

const LARGEST_SLICE = 75;
/** Less than this is not worth a model call and a round of labelling, when more is waiting. */
const SMALLEST_SLICE = 10;

function toThread(id: string, { changes, tries = 0 }: QueueEntry, ledger: Ledger): Thread {
  const { labels = [], newest, draft } = ledger.threads.get(id) ?? {};
  // A copy, so that an agent cannot change the ledger through it.
  return copyOf({ id, labels, changes, newestMessageId: newest, draft, isLastTry: isLastTry(tries) });
}

/** New mail first, and what has failed before last. */
function byPriority(entries: [string, QueueEntry][]): [string, QueueEntry][] {
  const rank = ([, { tries = 0, backlog, killed }]: [string, QueueEntry]): number => {
    // The first kill was shared with a whole slice, and says little about this thread.
    const killedAlone = killed ? killed.times - 1 : 0;
    return (tries + killedAlone) * 2 + Number(backlog === true);
  };
  return [...entries].reverse().sort((a, b) => rank(a) - rank(b));
}

/** A thread that may be killing runs goes alone, and ends the slice before it. */
function upToSuspect(entries: [string, QueueEntry][]): [string, QueueEntry][] {
  const suspect = entries.findIndex(([, { killed }]) => killed);
  return suspect === -1 ? entries : entries.slice(0, Math.max(suspect, 1));
}

/** The first threads that this minute's quota and the agent's allowance can pay for. */
function cutSlice(
  waiting: Thread[],
  costOf: (thread: Thread) => number,
  room: { units: number; threads: number; isFirst: boolean },
): Thread[] {
  const slice: Thread[] = [];
  let units = room.units;
  let threads = room.threads;
  for (const thread of waiting) {
    // On its last try a thread goes alone, so that it can neither spoil others nor be blamed for them.
    if (thread.isLastTry && slice.length > 0) break;
    const cost = costOf(thread);
    units -= cost;
    if (cost > 0 && threads-- <= 0) break;
    if (cost > 0 && units < 0) return room.isFirst || slice.length >= SMALLEST_SLICE ? slice : [];
    slice.push(thread);
    if (thread.isLastTry) break;
  }
  return slice;
}

/** A dry run's labels are never applied. These are the threads as the next agents would have found them. */
function asIfLabelled(effects: WriteEffect[], ledger: Ledger): Thread[] {
  return effects.flatMap((effect) => {
    if (effect.kind !== 'label') return [];
    const changes = effect.add.map((label): Change => ({ kind: 'labelled', label, by: 'agent' }));
    const thread = toThread(effect.threadId, { at: 0, changes }, ledger);
    return [{ ...thread, labels: unique([...without(thread.labels, effect.remove), ...effect.add]) }];
  });
}

type ThreadHook = 'onLabel' | 'postLabel';

/** A hook that throws is a fault of its own, which leaves the agent's other hooks working. */
export const hookSource = ({ id }: Agent, hook: ThreadHook | 'schedule'): string => `${id}:${hook}`;

function hookFor(agent: Agent, hook: ThreadHook, threads: Thread[]): Hook {
  return (context) => (hook === 'onLabel' ? agent.onLabel(threads, context) : agent.postLabel(context));
}

export interface Dispatcher {
  /** The agents that are switched on and can work. */
  workingAgents(): Agent[];
  /** One `onLabel` slice for each agent. True if any had work. */
  onLabel(onlyThread?: string): boolean;
  /** One `postLabel` call for each agent that has not had one, or still has work. True if any had work. */
  postLabel(onlyThread?: string): boolean;
  turn(agent: Agent, hook: Hook): TurnOutcome;
  /** The threads that could be dealt with, given time and quota. */
  readyCount(): number;
  /** Whether an agent was stopped by the quota or the clock. */
  ranShort(): boolean;
  /** After a wait for quota, lets those agents go on. */
  resume(): void;
}

export function createDispatcher(
  { ledger, journal, registry, clock, mailbox }: Services,
  takeTurn: TakeTurn,
  pace: Pace,
  settings: Settings,
  killWatch: KillWatch,
): Dispatcher {
  /** No thread is tried twice in one execution, unless it has changed. */
  const triedChanges = new Map<string, Change[]>();
  /** How many threads that cost quota each agent has had, for `threadsPerRun`. */
  const threadsUsed = new Map<Agent, number>();
  const awaitingPostLabel = new Set(registry.agents);
  const outOfBudget = new Set<Agent>();
  /** The hooks that throw whatever thread they are given. They get no more threads in this execution. */
  const broken = new Set<string>();
  /** The agents whose `onLabel` met an outage. Their `postLabel` may not need what is down, so it still runs. */
  const blockedInOnLabel = new Set<Agent>();

  const switchedOn = registry.agents.filter((agent) => {
    const isOn = attempt(() => {
      // A wrong setting stops its agent before any mail is read.
      if (registry.isOn(agent)) settingsOf(agent).forEach(settings.get);
      return registry.isOn(agent);
    });
    if (!isOn.ok) journal.fault(agent.id, isOn.error);
    return isOn.ok && isOn.value;
  });
  const workingAgents = (): Agent[] =>
    switchedOn.filter((agent) => !journal.faults.has(agent.id) && !outOfBudget.has(agent));

  const isInHand = (thread: Thread): boolean =>
    soleMessageOf(thread) !== undefined && mailbox.alreadyRead(thread.id).length > 0;
  const costFor = (agent: Agent) => (thread: Thread) =>
    estimateUnits(agent, thread, { registry, ledger, isInHand: isInHand(thread) });

  /** The units that a slice may cost. `threads` are the first of `waiting` many, and stand for the rest. */
  const unitsFor = (agent: Agent, threads: Thread[], waiting: number): number => {
    const left = unitsForThreads(agent, pace.unitsLeft());
    if (threads.length === 0 || !registry.watchedBy(agent).includes('INBOX')) return left;
    const units = sumOf(threads, costFor(agent));
    const isMoreToFind = ledger.head.missed.some((each) => each.agent === agent.id && !each.notBefore);
    const needed =
      isMoreToFind && waiting > threads.length ? Number.POSITIVE_INFINITY : (units * waiting) / threads.length;
    return shareOfBacklog(needed, left, !threadsUsed.has(agent));
  };

  const waitingFor = (agent: Agent): [string, QueueEntry][] =>
    [...queuedFor(agent.id, ledger)].filter(
      ([id, entry]) =>
        JSON.stringify(triedChanges.get(queueKey(agent.id, id))) !== JSON.stringify(entry.changes) &&
        !(entry.rehearsed && registry.isDry(agent)) &&
        !isRestingAfterKills(entry, clock.startedAt),
    );

  /** New work goes to `onLabel`. Retries, backlog and followed threads go to `postLabel`. */
  const isNew = (agent: Agent, { changes, backlog, tries, killed }: QueueEntry): boolean =>
    !backlog &&
    !tries &&
    !killed &&
    (showsWatchedLabel(changes, registry.watchedBy(agent)) || hasChange(changes, 'requested'));

  const isUnfinished = (agent: Agent, entry: QueueEntry): boolean =>
    !isNew(agent, entry) && (!entry.backlog || pace.allowsBacklog());

  const nextSlice = (agent: Agent, wanted: (entry: QueueEntry) => boolean, onlyThread?: string): Thread[] => {
    const waiting = waitingFor(agent).filter(([id, entry]) => wanted(entry) && (onlyThread ?? id) === id);
    const allowance = (agent.threadsPerRun && settings.get(agent.threadsPerRun)) ?? Number.POSITIVE_INFINITY;
    const allowed = allowance - (threadsUsed.get(agent) ?? 0);
    const next = upToSuspect(byPriority(waiting));
    const threads = next.slice(0, LARGEST_SLICE).map(([id, entry]) => toThread(id, entry, ledger));
    const room = {
      units: unitsFor(agent, threads, Math.min(next.length, allowed)),
      threads: allowed,
      isFirst: !threadsUsed.has(agent),
    };
    const slice = cutSlice(threads, costFor(agent), room);
    if (slice.length === 0 && waiting.length > 0 && room.threads > 0) outOfBudget.add(agent);
    return slice;
  };

  /** Shows the later agents the labels that a dry run would have set, so that it covers the whole chain. */
  const continueDryRun = (cause: Agent, effects: WriteEffect[]): void => {
    const threads = asIfLabelled(effects, ledger);
    const later = registry.agents.slice(registry.agents.indexOf(cause) + 1);
    for (const agent of workingAgents().filter((each) => later.includes(each) && registry.isDry(each))) {
      const watched = threads.filter(({ changes }) => showsWatchedLabel(changes, registry.watchedBy(agent)));
      const slice = cutSlice(watched.slice(0, LARGEST_SLICE), costFor(agent), {
        units: unitsForThreads(agent, pace.unitsLeft()),
        threads: watched.length,
        isFirst: true,
      });
      if (slice.length === 0 || !pace.hasTime()) continue;
      const { crash } = turn(agent, hookFor(agent, 'onLabel', slice));
      if (crash) journal.fault(hookSource(agent, 'onLabel'), crash);
    }
  };

  const turn = (agent: Agent, hook: Hook, slice: Thread[] = []): TurnOutcome => {
    const costly = slice.filter((thread) => costFor(agent)(thread) > 0);
    const inHand = { agent: agent.id, threadIds: slice.map(({ id }) => id), readsMail: costly.length > 0 };
    const spentBefore = pace.unitsSpent();
    const outcome = pace.timed(() => killWatch.during(inHand, () => takeTurn(agent, slice, hook)));
    if (outcome.crash) return outcome;
    const drafts = outcome.effects.filter(({ kind }) => kind === 'draft').length;
    recordDraftingCost(ledger, drafts, pace.unitsSpent() - spentBefore);
    if (slice.length > 0 && !outcome.obstacle) forgetCrashes(ledger, agent.id);
    if (outcome.obstacle?.code === 'deadline') outOfBudget.add(agent);
    else for (const { id, changes } of slice) triedChanges.set(queueKey(agent.id, id), changes);
    for (const id of outcome.changedMeanwhile) triedChanges.delete(queueKey(agent.id, id));
    if (slice.length > 0) threadsUsed.set(agent, (threadsUsed.get(agent) ?? 0) + costly.length);
    if (registry.isDry(agent)) continueDryRun(agent, outcome.effects);
    return outcome;
  };

  const canRun = (agent: Agent, hook: ThreadHook): boolean => {
    const isExempt = hook === 'postLabel' && blockedInOnLabel.has(agent) && !outOfBudget.has(agent);
    return (isExempt || workingAgents().includes(agent)) && !broken.has(hookSource(agent, hook)) && pace.hasTime();
  };

  /** A turn with threads from the queue, which notes whether an outage leaves `postLabel` free to run. */
  const callHook = (agent: Agent, hook: ThreadHook, slice: Thread[]): TurnOutcome => {
    const faultBefore = journal.faults.get(agent.id);
    const outcome = turn(agent, hookFor(agent, hook, slice), slice);
    if (hook === 'onLabel' && outcome.hookWasBlocked) blockedInOnLabel.add(agent);
    else if (outcome.hookWasBlocked || journal.faults.get(agent.id) !== faultBefore) blockedInOnLabel.delete(agent);
    return outcome;
  };

  const blameHook = (agent: Agent, hook: ThreadHook, error: MailroomError): void => {
    broken.add(hookSource(agent, hook));
    journal.fault(hookSource(agent, hook), error);
  };

  /** Halves a slice on which the hook threw, until each thread at fault is alone. The others are dealt with on the way. */
  const isolate = (agent: Agent, hook: ThreadHook, slice: Thread[], error: MailroomError): void => {
    const [first] = slice;
    if (first && slice.length === 1) {
      triedChanges.set(queueKey(agent.id, first.id), first.changes);
      recordCrash(ledger, { agent: agent.id, threadId: first.id, error });
      if (throwsOnEveryThread(ledger, agent.id)) blameHook(agent, hook, error);
      else takeTurn(agent, slice, () => retry(first, error));
      return;
    }
    const edge = throwsOnEveryThread(ledger, agent.id) ? 1 : Math.ceil(slice.length / 2);
    for (const part of [slice.slice(0, edge), slice.slice(edge)]) {
      if (!canRun(agent, hook)) return;
      // The first part took time, in which the owner may have acted on the second.
      const current = part.flatMap(({ id }) => {
        const entry = ledger.queue.get(queueKey(agent.id, id));
        return entry ? [toThread(id, entry, ledger)] : [];
      });
      const { crash } = current.length > 0 ? callHook(agent, hook, current) : {};
      if (crash) isolate(agent, hook, current, crash);
    }
  };

  /** A trial call, whose effects are dropped. */
  const throwsWithoutThreads = (agent: Agent, hook: ThreadHook, { message }: MailroomError): boolean =>
    takeTurn(agent, [], (context) => {
      hookFor(agent, hook, [])(context);
      return [];
    }).crash?.message === message;

  const handOver = (agent: Agent, hook: ThreadHook, slice: Thread[]): TurnOutcome => {
    const outcome = callHook(agent, hook, slice);
    const { crash } = outcome;
    if (!crash) return outcome;
    if (slice.length === 0) journal.fault(hookSource(agent, hook), crash);
    else if (throwsWithoutThreads(agent, hook, crash)) blameHook(agent, hook, crash);
    else isolate(agent, hook, slice, crash);
    return outcome;
  };

  const eachAgent = (hook: ThreadHook, work: (agent: Agent) => boolean): boolean =>
    switchedOn.map((agent) => canRun(agent, hook) && work(agent)).includes(true);

  const isHeldUp = (agent: Agent): boolean =>
    journal.faults.has(agent.id) ||
    broken.has(hookSource(agent, 'onLabel')) ||
    broken.has(hookSource(agent, 'postLabel'));

  return {
    workingAgents,
    turn,
    onLabel: (onlyThread) =>
      eachAgent('onLabel', (agent) => {
        const slice = nextSlice(agent, (entry) => isNew(agent, entry), onlyThread);
        if (slice.length > 0) handOver(agent, 'onLabel', slice);
        return slice.length > 0;
      }),
    postLabel: (onlyThread) =>
      eachAgent('postLabel', (agent) => {
        const slice = nextSlice(agent, (entry) => isUnfinished(agent, entry), onlyThread);
        if (slice.length === 0 && (onlyThread !== undefined || !awaitingPostLabel.delete(agent))) return false;
        const { queuedMore } = handOver(agent, 'postLabel', slice);
        // With its slice done, it may have more to find.
        if (slice.length > 0) awaitingPostLabel.add(agent);
        return slice.length > 0 || queuedMore;
      }),
    readyCount: () => sumOf(switchedOn, (agent) => (isHeldUp(agent) ? 0 : waitingFor(agent).length)),
    ranShort: () => outOfBudget.size > 0,
    resume: () => outOfBudget.clear(),
  };
}
