import { type Agent, settingsOf } from '../agent';
import type { Deed } from '../effects';
import { attempt } from '../errors';
import type { Workbench } from '../executor/workbench';
import type { Wake } from '../ledger/records';
import type { Settings } from '../settings/setting';
import type { Change, Thread } from '../thread';
import { showsWatchedLabel, wakeKey, wakesOf } from '../trigger/queue';
import { asIfLabelled } from './dry-run';
import type { Pace } from './pace';
import { byPriority, cutSlice, toThread, unitsFor } from './slices';
import type { Hook, TakeTurn, TurnOutcome } from './turn';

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
  { ledger, journal, roster }: Workbench,
  takeTurn: TakeTurn,
  pace: Pace,
  settings: Settings,
): Dispatcher {
  /** No thread is tried twice in one execution, unless it has changed. */
  const handed = new Map<string, Change[]>();
  const taken = new Map<Agent, number>();
  const owedPostLabel = new Set(roster.agents);
  const short = new Set<Agent>();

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
      ([id, { changes, rehearsed }]) =>
        JSON.stringify(handed.get(wakeKey(agent.id, id))) !== JSON.stringify(changes) &&
        !(rehearsed && roster.isDry(agent)),
    );

  const isNews = (agent: Agent, { changes, backlog, tries }: Wake): boolean =>
    !backlog &&
    !tries &&
    (showsWatchedLabel(changes, roster.watchedBy(agent)) || changes.some(({ kind }) => kind === 'requested'));

  const isUnfinished = (agent: Agent, wake: Wake): boolean =>
    !isNews(agent, wake) && (!wake.backlog || pace.allowsBacklog());

  const nextSlice = (agent: Agent, wanted: (wake: Wake) => boolean, onlyThread?: string): Thread[] => {
    const waiting = waitingFor(agent).filter(([id, wake]) => wanted(wake) && (onlyThread ?? id) === id);
    const allowance = (agent.threadsPerRun && settings.get(agent.threadsPerRun)) ?? Number.POSITIVE_INFINITY;
    const room = { units: pace.unitsLeft(), threads: allowance - (taken.get(agent) ?? 0), isFirst: !taken.has(agent) };
    const threads = byPriority(waiting).map(([id, wake]) => toThread(id, wake, ledger));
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
      if (slice.length > 0 && pace.hasTime()) turn(agent, (context) => agent.onLabel(slice, context));
    }
  };

  const turn = (agent: Agent, hook: Hook, slice: Thread[] = []): TurnOutcome => {
    const outcome = pace.timed(() => takeTurn(agent, slice, hook));
    if (outcome.obstacle?.code === 'deadline') short.add(agent);
    else for (const { id, changes } of slice) handed.set(wakeKey(agent.id, id), changes);
    for (const id of outcome.overtaken) handed.delete(wakeKey(agent.id, id));
    const costly = slice.filter((thread) => unitsFor(agent, thread) > 0);
    if (slice.length > 0) taken.set(agent, (taken.get(agent) ?? 0) + costly.length);
    if (roster.isDry(agent)) rehearseOnwards(agent, outcome.deeds);
    return outcome;
  };

  const eachAgent = (work: (agent: Agent) => boolean): boolean =>
    switchedOn.map((agent) => able().includes(agent) && pace.hasTime() && work(agent)).includes(true);

  return {
    able,
    turn,
    onLabel: (onlyThread) =>
      eachAgent((agent) => {
        const slice = nextSlice(agent, (wake) => isNews(agent, wake), onlyThread);
        if (slice.length > 0) turn(agent, (context) => agent.onLabel(slice, context), slice);
        return slice.length > 0;
      }),
    postLabel: (onlyThread) =>
      eachAgent((agent) => {
        const slice = nextSlice(agent, (wake) => isUnfinished(agent, wake), onlyThread);
        if (slice.length === 0 && (onlyThread !== undefined || !owedPostLabel.delete(agent))) return false;
        const { queuedMore } = turn(agent, (context) => agent.postLabel(context), slice);
        // With its slice done, it may have more to find.
        if (slice.length > 0) owedPostLabel.add(agent);
        return slice.length > 0 || queuedMore;
      }),
    ready: () =>
      switchedOn.reduce((sum, agent) => sum + (journal.faults.has(agent.id) ? 0 : waitingFor(agent).length), 0),
    ranShort: () => short.size > 0,
    resume: () => short.clear(),
  };
}
