// A turn is one call of one hook: the agent decides, the history is read once more, and the executor acts.
import type { Agent, AgentContext } from './agent';
import { type AfterSuccess, actsForOwner, type Effect, type WriteEffect } from './effects';
import { attempt, type MailroomError, orElse } from './errors';
import type { Executor } from './execute';
import { isFinalFailure, mayBeAboutOneItem, outageAmong, recordFailure } from './failures';
import type { Sync } from './history';
import { enqueue, putBack, queueKey } from './queue';
import type { QueueEntry } from './records';
import type { Services } from './services';
import { type Change, supersedes, type Thread } from './thread';

export type Hook = (context: AgentContext) => Effect[];

export interface TurnOutcome {
  /** What the executor was given. */
  effects: WriteEffect[];
  /** The threads that changed while the agent was deciding, and that it must look at again. */
  changedMeanwhile: string[];
  /** Whether the agent queued more work for itself. */
  queuedMore: boolean;
  /** What keeps the agent from going on. */
  obstacle?: MailroomError;
  /** Whether the hook itself met the obstacle. Otherwise one of its writes did. */
  hookWasBlocked?: boolean;
  /** What the hook threw, when one thread may be the cause. Nothing has been recorded about it yet. */
  crash?: MailroomError;
}

export type TakeTurn = (agent: Agent, threads: Thread[], hook: Hook) => TurnOutcome;

/** Without those that only queue a thread. */
export const writesIn = (effects: Effect[]): WriteEffect[] =>
  effects.filter((effect): effect is WriteEffect => effect.kind !== 'retry' && effect.kind !== 'wake');

/** Lets the agent have the last word on each thread that will not be tried again. */
function withFallbacks(agent: Agent, threads: Thread[], effects: Effect[], context: AgentContext): Effect[] {
  return effects.flatMap((effect) => {
    if (effect.kind !== 'retry') return [effect];
    const thread = threads.find(({ id }) => id === effect.threadId);
    if (!thread || !isFinalFailure(thread, effect.error)) return [effect];
    const fallback = orElse([], () => agent.onGiveUp?.(thread, effect.error, context) ?? []);
    return fallback.some(actsForOwner) ? fallback : [...fallback, effect];
  });
}

/** Drops what was decided about threads that have changed since. */
function stillValid(effects: WriteEffect[], changedMeanwhile: string[], changed: Map<string, Change[]>): WriteEffect[] {
  const holds = (effect: WriteEffect | AfterSuccess): boolean => {
    const movesOn = effect.kind === 'archive' || (effect.kind === 'label' && effect.remove.length > 0);
    return !(movesOn && supersedes(changed.get(effect.threadId) ?? []));
  };
  return effects
    .filter((effect) => holds(effect) && !('threadId' in effect && changedMeanwhile.includes(effect.threadId ?? '')))
    .map((effect) => ('afterwards' in effect ? { ...effect, afterwards: effect.afterwards?.filter(holds) } : effect));
}

export function createTurns(
  { ledger, journal, registry, clock }: Services,
  executor: Executor,
  sync: Sync,
  contextFor: (agent: Agent, unfinished: Thread[]) => AgentContext,
): TakeTurn {
  const takeFromQueue = (agent: Agent, threads: Thread[]): Map<string, QueueEntry> =>
    new Map(
      threads.flatMap(({ id }) => {
        const entry = ledger.queue.get(queueKey(agent.id, id));
        ledger.queue.delete(queueKey(agent.id, id));
        return entry ? [[id, entry] as const] : [];
      }),
    );

  const afterThrow = (agent: Agent, error: MailroomError): TurnOutcome => {
    const nothing = { effects: [], changedMeanwhile: [], queuedMore: false };
    if (mayBeAboutOneItem(error)) return { ...nothing, crash: error };
    journal.fault(agent.id, error);
    return { ...nothing, obstacle: error, hookWasBlocked: true };
  };

  /** Queues what the agent wants to see again, and drops it from `taken`. Gives the error if time or quota ran out. */
  const requeue = (agent: Agent, effects: Effect[], taken: Map<string, QueueEntry>): MailroomError | undefined => {
    const retries = effects.filter((effect) => effect.kind === 'retry');
    for (const { threadId, changes } of effects.filter((effect) => effect.kind === 'wake')) {
      enqueue(ledger, agent.id, threadId, { at: clock.now(), changes, backlog: true });
    }
    const errors = retries.map(({ error }) => error);
    const outage = outageAmong(errors, taken.size);
    if (outage) journal.fault(agent.id, outage);
    for (const { threadId, error } of retries) {
      const entry = taken.get(threadId);
      taken.delete(threadId);
      if (entry) recordFailure({ ledger, journal }, { agent: agent.id, threadId, entry, error });
    }
    return errors.find(({ code }) => code === 'deadline');
  };

  return (agent, threads, hook) => {
    const decision = attempt(() => {
      const context = contextFor(agent, threads);
      return withFallbacks(agent, threads, hook(context), context);
    });
    if (!decision.ok) return afterThrow(agent, decision.error);
    const decided = decision.value;
    const dryRun = registry.isDry(agent);

    // A model takes seconds, in which the owner may have acted. The owner wins.
    const changed = !dryRun && decided.some(actsForOwner) ? sync() : new Map<string, Change[]>();
    const changedMeanwhile = threads.map(({ id }) => id).filter((id) => changed.has(id));
    const unchanged = threads.filter(({ id }) => !changed.has(id));
    const taken = takeFromQueue(agent, unchanged);
    const faultBefore = journal.faults.get(agent.id);
    const deadline = requeue(agent, decided, taken);
    const hookFault = journal.faults.get(agent.id);

    const effects = stillValid(writesIn(decided), changedMeanwhile, changed);
    if (dryRun) for (const [id, entry] of taken) putBack(ledger, agent.id, id, { ...entry, rehearsed: true });
    executor.execute({ id: agent.id, may: registry.permissionsOf(agent), dryRun }, effects, taken);

    const fault = journal.faults.get(agent.id);
    const hookRaisedFault = hookFault !== faultBefore;
    const writeRaisedFault = fault !== hookFault;
    return {
      effects,
      changedMeanwhile,
      queuedMore: decided.some(({ kind }) => kind === 'wake'),
      obstacle: fault ?? deadline,
      hookWasBlocked: hookRaisedFault && !writeRaisedFault,
    };
  };
}
