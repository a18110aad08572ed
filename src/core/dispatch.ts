import { type Agent, type AgentContext, settingsOf } from './agent';
import type { Pace } from './budget';
import type { AfterSuccess, Effect, WriteEffect } from './effects';
import { attempt, type MailroomError } from './errors';
import type { Executor } from './executor/executor';
import {
  forgetCrashes,
  isLastTry,
  isRestingAfterKills,
  mayBeAboutOneItem,
  outageAmong,
  recordCrash,
  recordFailure,
  throwsOnEveryThread,
} from './failures';
import type { Sync } from './history';
import type { KillWatch } from './killed-runs';
import type { Ledger } from './ledger';
import { unique, without } from './lists';
import { enqueue, putBack, queuedFor, queueKey, showsWatchedLabel } from './queue';
import type { QueueEntry } from './records';
import type { Services } from './services';
import type { Settings } from './settings/setting';
import { type Change, supersedes, type Thread } from './thread';

const LARGEST_SLICE = 70;
/** Less than this is not worth a model call and a round of labelling, when more is waiting. */
const SMALLEST_SLICE = 10;
const UNITS_PER_THREAD = 200;
const UNITS_PER_SLICE = 250;

export function toThread(id: string, { changes, tries = 0 }: QueueEntry, ledger: Ledger): Thread {
  const { labels = [], newest, draft } = ledger.threads.get(id) ?? {};
  return { id, labels, changes, newestMessageId: newest, draft, isLastTry: isLastTry(tries) };
}

/** New mail first, and what has failed before last. */
export function byPriority(wakes: [string, QueueEntry][]): [string, QueueEntry][] {
  const rank = ([, { tries = 0, backlog, killed }]: [string, QueueEntry]): number => {
    // The first kill was shared with a whole slice, and says little about this thread.
    const killedAlone = killed ? killed.times - 1 : 0;
    return (tries + killedAlone) * 2 + Number(backlog === true);
  };
  return [...wakes].reverse().sort((a, b) => rank(a) - rank(b));
}

/** A thread that may be killing runs goes alone, and ends the slice before it. */
export function upToSuspect(wakes: [string, QueueEntry][]): [string, QueueEntry][] {
  const suspect = wakes.findIndex(([, { killed }]) => killed);
  return suspect === -1 ? wakes : wakes.slice(0, Math.max(suspect, 1));
}

export function unitsFor(agent: Agent, thread: Thread): number {
  return agent.unitsFor?.(thread) ?? UNITS_PER_THREAD;
}

/** The first threads that this minute's quota and the agent's allowance can pay for. */
export function cutSlice(
  agent: Agent,
  waiting: Thread[],
  room: { units: number; threads: number; isFirst: boolean },
): Thread[] {
  const slice: Thread[] = [];
  let units = room.units - UNITS_PER_SLICE;
  let threads = room.threads;
  for (const thread of waiting.slice(0, LARGEST_SLICE)) {
    // On its last try a thread goes alone, so that it can neither spoil others nor be blamed for them.
    if (thread.isLastTry && slice.length > 0) break;
    const cost = unitsFor(agent, thread);
    units -= cost;
    if (cost > 0 && threads-- <= 0) break;
    if (cost > 0 && units < 0) return room.isFirst || slice.length >= SMALLEST_SLICE ? slice : [];
    slice.push(thread);
    if (thread.isLastTry) break;
  }
  return slice;
}

/** A dry run's labels are never applied. These are the threads as the next agents would have found them. */
export function asIfLabelled(deeds: WriteEffect[], ledger: Ledger): Thread[] {
  return deeds.flatMap((deed) => {
    if (deed.kind !== 'label') return [];
    const changes = deed.add.map((label): Change => ({ kind: 'labelled', label, by: 'agent' }));
    const thread = toThread(deed.threadId, { at: 0, changes }, ledger);
    return [{ ...thread, labels: unique([...without(thread.labels, deed.remove), ...deed.add]) }];
  });
}

export type Hook = (context: AgentContext) => Effect[];

export interface TurnOutcome {
  deeds: WriteEffect[];
  /** The threads that changed under the agent's hands, and that it must look at again. */
  overtaken: string[];
  /** Whether the agent queued more work for itself. */
  queuedMore: boolean;
  /** What keeps the agent from going on. */
  obstacle?: MailroomError;
  /** What the hook threw, when one thread may be the cause. Nothing has been recorded about it yet. */
  crash?: MailroomError;
}

export type TakeTurn = (agent: Agent, threads: Thread[], hook: Hook) => TurnOutcome;

const CHANGES_MAIL = ['label', 'archive', 'draft', 'discard', 'send', 'forward'];

export const changesMail = ({ kind }: Effect): boolean => CHANGES_MAIL.includes(kind);

/** Drops what was decided about threads that have changed since. */
function stillValid(deeds: WriteEffect[], overtaken: string[], changed: Map<string, Change[]>): WriteEffect[] {
  const holds = (deed: WriteEffect | AfterSuccess): boolean => {
    const movesOn = deed.kind === 'archive' || (deed.kind === 'label' && deed.remove.length > 0);
    return !(movesOn && supersedes(changed.get(deed.threadId) ?? []));
  };
  return deeds
    .filter((deed) => holds(deed) && !('threadId' in deed && overtaken.includes(deed.threadId ?? '')))
    .map((deed) => ('afterwards' in deed ? { ...deed, afterwards: deed.afterwards?.filter(holds) } : deed));
}

/** One call of one hook: the agent decides, the history is read once more, and the executor acts. */
export function createTurns(
  { ledger, journal, registry, clock }: Services,
  executor: Executor,
  sync: Sync,
  contextFor: (agent: Agent, unfinished: Thread[]) => AgentContext,
): TakeTurn {
  const take = (agent: Agent, threads: Thread[]): Map<string, QueueEntry> =>
    new Map(
      threads.flatMap(({ id }) => {
        const wake = ledger.queue.get(queueKey(agent.id, id));
        ledger.queue.delete(queueKey(agent.id, id));
        return wake ? [[id, wake] as const] : [];
      }),
    );

  const threw = (agent: Agent, error: MailroomError): TurnOutcome => {
    const nothing = { deeds: [], overtaken: [], queuedMore: false };
    if (mayBeAboutOneItem(error)) return { ...nothing, crash: error };
    journal.fault(agent.id, error);
    return { ...nothing, obstacle: error };
  };

  /** Queues what the agent wants to see again, and drops it from `wakes`. Gives the error if time or quota ran out. */
  const requeue = (agent: Agent, effects: Effect[], wakes: Map<string, QueueEntry>): MailroomError | undefined => {
    const retries = effects.filter((effect) => effect.kind === 'retry');
    for (const { threadId, changes } of effects.filter((effect) => effect.kind === 'wake')) {
      enqueue(ledger, agent.id, threadId, { at: clock.now(), changes, backlog: true });
    }
    const errors = retries.map(({ error }) => error);
    const outage = outageAmong(errors, wakes.size);
    if (outage) journal.fault(agent.id, outage);
    for (const { threadId, error } of retries) {
      const wake = wakes.get(threadId);
      wakes.delete(threadId);
      if (wake) recordFailure({ ledger, journal }, { agent: agent.id, threadId, wake, error });
    }
    return errors.find(({ code }) => code === 'deadline');
  };

  return (agent, threads, hook) => {
    const decision = attempt(() => hook(contextFor(agent, threads)));
    if (!decision.ok) return threw(agent, decision.error);
    const effects = decision.value;
    const dryRun = registry.isDry(agent);

    // A model takes seconds, in which the owner may have acted. The owner wins.
    const changed = !dryRun && effects.some(changesMail) ? sync() : new Map<string, Change[]>();
    const overtaken = threads.map(({ id }) => id).filter((id) => changed.has(id));
    const undisturbed = threads.filter(({ id }) => !changed.has(id));
    const wakes = take(agent, undisturbed);
    const deadline = requeue(agent, effects, wakes);
    const allDeeds = effects.filter(
      (effect): effect is WriteEffect => effect.kind !== 'wake' && effect.kind !== 'retry',
    );
    const deeds = stillValid(allDeeds, overtaken, changed);
    if (dryRun) for (const [id, wake] of wakes) putBack(ledger, agent.id, id, { ...wake, rehearsed: true });
    executor.execute({ id: agent.id, may: registry.permissionsOf(agent), dryRun }, deeds, wakes);

    const queuedMore = effects.some(({ kind }) => kind === 'wake');
    return { deeds, overtaken, queuedMore, obstacle: journal.faults.get(agent.id) ?? deadline };
  };
}

type ThreadHook = 'onLabel' | 'postLabel';

/** A hook that throws is a fault of its own, which leaves the agent's other hooks working. */
export const hookSource = ({ id }: Agent, hook: ThreadHook | 'schedule'): string => `${id}:${hook}`;

function hookFor(agent: Agent, hook: ThreadHook, threads: Thread[]): Hook {
  return (context) => (hook === 'onLabel' ? agent.onLabel(threads, context) : agent.postLabel(context));
}

/** Hands the queue to the agents, slice by slice. */
export interface Dispatcher {
  /** The agents that are switched on and can work. */
  able(): Agent[];
  /** One `onLabel` slice for each agent. True if any had work. */
  onLabel(onlyThread?: string): boolean;
  /** One `postLabel` call for each agent that has not had one, or still has work. True if any had work. */
  postLabel(onlyThread?: string): boolean;
  turn(agent: Agent, hook: Hook): TurnOutcome;
  /** The threads that could be dealt with, given time and quota. */
  ready(): number;
  /** Whether an agent was stopped by the quota or the clock. */
  ranShort(): boolean;
  /** After a wait for quota, lets those agents go on. */
  resume(): void;
}

export function createDispatcher(
  { ledger, journal, registry, clock }: Services,
  takeTurn: TakeTurn,
  pace: Pace,
  settings: Settings,
  killWatch: KillWatch,
): Dispatcher {
  /** No thread is tried twice in one execution, unless it has changed. */
  const handed = new Map<string, Change[]>();
  const taken = new Map<Agent, number>();
  const owedPostLabel = new Set(registry.agents);
  const short = new Set<Agent>();
  /** The hooks that throw whatever thread they are given. They get no more threads in this execution. */
  const broken = new Set<string>();

  const switchedOn = registry.agents.filter((agent) => {
    const isOn = attempt(() => {
      // A wrong setting stops its agent before any mail is read.
      if (registry.isOn(agent)) settingsOf(agent).forEach(settings.get);
      return registry.isOn(agent);
    });
    if (!isOn.ok) journal.fault(agent.id, isOn.error);
    return isOn.ok && isOn.value;
  });
  const able = (): Agent[] => switchedOn.filter((agent) => !journal.faults.has(agent.id) && !short.has(agent));

  const waitingFor = (agent: Agent): [string, QueueEntry][] =>
    [...queuedFor(agent.id, ledger)].filter(
      ([id, wake]) =>
        JSON.stringify(handed.get(queueKey(agent.id, id))) !== JSON.stringify(wake.changes) &&
        !(wake.rehearsed && registry.isDry(agent)) &&
        !isRestingAfterKills(wake, clock.startedAt),
    );

  const isNews = (agent: Agent, { changes, backlog, tries, killed }: QueueEntry): boolean =>
    !backlog &&
    !tries &&
    !killed &&
    (showsWatchedLabel(changes, registry.watchedBy(agent)) || changes.some(({ kind }) => kind === 'requested'));

  const isUnfinished = (agent: Agent, wake: QueueEntry): boolean =>
    !isNews(agent, wake) && (!wake.backlog || pace.allowsBacklog());

  const nextSlice = (agent: Agent, wanted: (wake: QueueEntry) => boolean, onlyThread?: string): Thread[] => {
    const waiting = waitingFor(agent).filter(([id, wake]) => wanted(wake) && (onlyThread ?? id) === id);
    const allowance = (agent.threadsPerRun && settings.get(agent.threadsPerRun)) ?? Number.POSITIVE_INFINITY;
    const room = { units: pace.unitsLeft(), threads: allowance - (taken.get(agent) ?? 0), isFirst: !taken.has(agent) };
    const threads = upToSuspect(byPriority(waiting)).map(([id, wake]) => toThread(id, wake, ledger));
    const slice = cutSlice(agent, threads, room);
    if (slice.length === 0 && waiting.length > 0 && room.threads > 0) short.add(agent);
    return slice;
  };

  const rehearseOnwards = (cause: Agent, deeds: WriteEffect[]): void => {
    const threads = asIfLabelled(deeds, ledger);
    const later = registry.agents.slice(registry.agents.indexOf(cause) + 1);
    for (const agent of able().filter((each) => later.includes(each) && registry.isDry(each))) {
      const woken = threads.filter(({ changes }) => showsWatchedLabel(changes, registry.watchedBy(agent)));
      const slice = cutSlice(agent, woken, { units: pace.unitsLeft(), threads: woken.length, isFirst: true });
      if (slice.length === 0 || !pace.hasTime()) continue;
      const { crash } = turn(agent, hookFor(agent, 'onLabel', slice));
      if (crash) journal.fault(hookSource(agent, 'onLabel'), crash);
    }
  };

  const turn = (agent: Agent, hook: Hook, slice: Thread[] = []): TurnOutcome => {
    const outcome = pace.timed(() => killWatch.during(agent, slice, () => takeTurn(agent, slice, hook)));
    if (outcome.crash) return outcome;
    if (slice.length > 0 && !outcome.obstacle) forgetCrashes(ledger, agent.id);
    if (outcome.obstacle?.code === 'deadline') short.add(agent);
    else for (const { id, changes } of slice) handed.set(queueKey(agent.id, id), changes);
    for (const id of outcome.overtaken) handed.delete(queueKey(agent.id, id));
    const costly = slice.filter((thread) => unitsFor(agent, thread) > 0);
    if (slice.length > 0) taken.set(agent, (taken.get(agent) ?? 0) + costly.length);
    if (registry.isDry(agent)) rehearseOnwards(agent, outcome.deeds);
    return outcome;
  };

  const canRun = (agent: Agent, hook: ThreadHook): boolean =>
    able().includes(agent) && !broken.has(hookSource(agent, hook)) && pace.hasTime();

  const blameHook = (agent: Agent, hook: ThreadHook, error: MailroomError): void => {
    broken.add(hookSource(agent, hook));
    journal.fault(hookSource(agent, hook), error);
  };

  /** Halves a slice on which the hook threw, until each thread at fault is alone. The others are dealt with on the way. */
  const isolate = (agent: Agent, hook: ThreadHook, slice: Thread[], error: MailroomError): void => {
    const [first] = slice;
    if (first && slice.length === 1) {
      handed.set(queueKey(agent.id, first.id), first.changes);
      recordCrash({ ledger, journal }, { agent: agent.id, threadId: first.id, error });
      if (throwsOnEveryThread(ledger, agent.id)) blameHook(agent, hook, error);
      return;
    }
    const edge = throwsOnEveryThread(ledger, agent.id) ? 1 : Math.ceil(slice.length / 2);
    for (const part of [slice.slice(0, edge), slice.slice(edge)]) {
      if (!canRun(agent, hook)) return;
      // The first part took time, in which the owner may have acted on the second.
      const current = part.flatMap(({ id }) => {
        const wake = ledger.queue.get(queueKey(agent.id, id));
        return wake ? [toThread(id, wake, ledger)] : [];
      });
      const { crash } = current.length > 0 ? turn(agent, hookFor(agent, hook, current), current) : {};
      if (crash) isolate(agent, hook, current, crash);
    }
  };

  /** A trial call, whose effects are dropped. */
  const throwsWithoutThreads = (agent: Agent, hook: ThreadHook, { message }: MailroomError): boolean =>
    takeTurn(agent, [], (context) => {
      hookFor(agent, hook, [])(context);
      return [];
    }).crash?.message === message;

  const hand = (agent: Agent, hook: ThreadHook, slice: Thread[]): TurnOutcome => {
    const outcome = turn(agent, hookFor(agent, hook, slice), slice);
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
    able,
    turn,
    onLabel: (onlyThread) =>
      eachAgent('onLabel', (agent) => {
        const slice = nextSlice(agent, (wake) => isNews(agent, wake), onlyThread);
        if (slice.length > 0) hand(agent, 'onLabel', slice);
        return slice.length > 0;
      }),
    postLabel: (onlyThread) =>
      eachAgent('postLabel', (agent) => {
        const slice = nextSlice(agent, (wake) => isUnfinished(agent, wake), onlyThread);
        if (slice.length === 0 && (onlyThread !== undefined || !owedPostLabel.delete(agent))) return false;
        const { queuedMore } = hand(agent, 'postLabel', slice);
        // With its slice done, it may have more to find.
        if (slice.length > 0) owedPostLabel.add(agent);
        return slice.length > 0 || queuedMore;
      }),
    ready: () => switchedOn.reduce((sum, agent) => sum + (isHeldUp(agent) ? 0 : waitingFor(agent).length), 0),
    ranShort: () => short.size > 0,
    resume: () => short.clear(),
  };
}
