import { type Agent, settingsOf } from '../agent';
import type { Deed } from '../effects';
import { attempt, type MailroomError } from '../errors';
import type { Workbench } from '../executor/workbench';
import { forgetCrashes, isRestingAfterKills, recordCrash, throwsOnEveryThread } from '../failures';
import type { Wake } from '../ledger/records';
import type { Settings } from '../settings/setting';
import type { Change, Thread } from '../thread';
import { showsWatchedLabel, wakeKey, wakesOf } from '../trigger/queue';
import { asIfLabelled } from './dry-run';
import type { KillWatch } from './killed-runs';
import type { Pace } from './pace';
import { byPriority, cutSlice, toThread, unitsFor, upToSuspect } from './slices';
import type { Hook, TakeTurn, TurnOutcome } from './turn';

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
  { ledger, journal, roster, clock }: Workbench,
  takeTurn: TakeTurn,
  pace: Pace,
  settings: Settings,
  killWatch: KillWatch,
): Dispatcher {
  /** No thread is tried twice in one execution, unless it has changed. */
  const handed = new Map<string, Change[]>();
  const taken = new Map<Agent, number>();
  const owedPostLabel = new Set(roster.agents);
  const short = new Set<Agent>();
  /** The hooks that throw whatever thread they are given. They get no more threads in this execution. */
  const broken = new Set<string>();

  const switchedOn = roster.agents.filter((agent) => {
    const isOn = attempt(() => {
      // A wrong setting stops its agent before any mail is read.
      if (roster.isOn(agent)) settingsOf(agent).forEach(settings.get);
      return roster.isOn(agent);
    });
    if (!isOn.ok) journal.fault(agent.id, isOn.error);
    return isOn.ok && isOn.value;
  });
  const able = (): Agent[] => switchedOn.filter((agent) => !journal.faults.has(agent.id) && !short.has(agent));

  const waitingFor = (agent: Agent): [string, Wake][] =>
    [...wakesOf(agent.id, ledger)].filter(
      ([id, wake]) =>
        JSON.stringify(handed.get(wakeKey(agent.id, id))) !== JSON.stringify(wake.changes) &&
        !(wake.rehearsed && roster.isDry(agent)) &&
        !isRestingAfterKills(wake, clock.startedAt),
    );

  const isNews = (agent: Agent, { changes, backlog, tries, killed }: Wake): boolean =>
    !backlog &&
    !tries &&
    !killed &&
    (showsWatchedLabel(changes, roster.watchedBy(agent)) || changes.some(({ kind }) => kind === 'requested'));

  const isUnfinished = (agent: Agent, wake: Wake): boolean =>
    !isNews(agent, wake) && (!wake.backlog || pace.allowsBacklog());

  const nextSlice = (agent: Agent, wanted: (wake: Wake) => boolean, onlyThread?: string): Thread[] => {
    const waiting = waitingFor(agent).filter(([id, wake]) => wanted(wake) && (onlyThread ?? id) === id);
    const allowance = (agent.threadsPerRun && settings.get(agent.threadsPerRun)) ?? Number.POSITIVE_INFINITY;
    const room = { units: pace.unitsLeft(), threads: allowance - (taken.get(agent) ?? 0), isFirst: !taken.has(agent) };
    const threads = upToSuspect(byPriority(waiting)).map(([id, wake]) => toThread(id, wake, ledger));
    const slice = cutSlice(agent, threads, room);
    if (slice.length === 0 && waiting.length > 0 && room.threads > 0) short.add(agent);
    return slice;
  };

  const rehearseOnwards = (cause: Agent, deeds: Deed[]): void => {
    const threads = asIfLabelled(deeds, ledger);
    const later = roster.agents.slice(roster.agents.indexOf(cause) + 1);
    for (const agent of able().filter((each) => later.includes(each) && roster.isDry(each))) {
      const woken = threads.filter(({ changes }) => showsWatchedLabel(changes, roster.watchedBy(agent)));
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
    else for (const { id, changes } of slice) handed.set(wakeKey(agent.id, id), changes);
    for (const id of outcome.overtaken) handed.delete(wakeKey(agent.id, id));
    const costly = slice.filter((thread) => unitsFor(agent, thread) > 0);
    if (slice.length > 0) taken.set(agent, (taken.get(agent) ?? 0) + costly.length);
    if (roster.isDry(agent)) rehearseOnwards(agent, outcome.deeds);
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
      handed.set(wakeKey(agent.id, first.id), first.changes);
      recordCrash({ ledger, journal }, { agent: agent.id, threadId: first.id, error });
      if (throwsOnEveryThread(ledger, agent.id)) blameHook(agent, hook, error);
      return;
    }
    const edge = throwsOnEveryThread(ledger, agent.id) ? 1 : Math.ceil(slice.length / 2);
    for (const part of [slice.slice(0, edge), slice.slice(edge)]) {
      if (!canRun(agent, hook)) return;
      // The first part took time, in which the owner may have acted on the second.
      const current = part.flatMap(({ id }) => {
        const wake = ledger.queue.get(wakeKey(agent.id, id));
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
