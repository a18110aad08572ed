import type { Agent, AgentContext } from '../agent';
import type { Deed, Effect, Sequel } from '../effects';
import { attempt, type MailroomError } from '../errors';
import type { Executor } from '../executor/executor';
import type { Workbench } from '../executor/workbench';
import { mayBeAboutOneItem, outageAmong, recordFailure } from '../failures';
import type { Wake } from '../ledger/records';
import { type Change, supersedes, type Thread } from '../thread';
import { enqueue, putBack, wakeKey } from '../trigger/queue';
import type { Sync } from '../trigger/sync';

export type Hook = (context: AgentContext) => Effect[];

export interface TurnOutcome {
  deeds: Deed[];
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
function stillValid(deeds: Deed[], overtaken: string[], changed: Map<string, Change[]>): Deed[] {
  const holds = (deed: Deed | Sequel): boolean => {
    const movesOn = deed.kind === 'archive' || (deed.kind === 'label' && deed.remove.length > 0);
    return !(movesOn && supersedes(changed.get(deed.threadId) ?? []));
  };
  return deeds
    .filter((deed) => holds(deed) && !('threadId' in deed && overtaken.includes(deed.threadId ?? '')))
    .map((deed) => ('afterwards' in deed ? { ...deed, afterwards: deed.afterwards?.filter(holds) } : deed));
}

/** One call of one hook: the agent decides, the history is read once more, and the executor acts. */
export function createTurns(
  { ledger, journal, roster, clock }: Workbench,
  executor: Executor,
  sync: Sync,
  contextFor: (agent: Agent, unfinished: Thread[]) => AgentContext,
): TakeTurn {
  const take = (agent: Agent, threads: Thread[]): Map<string, Wake> =>
    new Map(
      threads.flatMap(({ id }) => {
        const wake = ledger.queue.get(wakeKey(agent.id, id));
        ledger.queue.delete(wakeKey(agent.id, id));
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
  const requeue = (agent: Agent, effects: Effect[], wakes: Map<string, Wake>): MailroomError | undefined => {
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
    const dryRun = roster.isDry(agent);

    // A model takes seconds, in which the owner may have acted. The owner wins.
    const changed = !dryRun && effects.some(changesMail) ? sync() : new Map<string, Change[]>();
    const overtaken = threads.map(({ id }) => id).filter((id) => changed.has(id));
    const undisturbed = threads.filter(({ id }) => !changed.has(id));
    const wakes = take(agent, undisturbed);
    const deadline = requeue(agent, effects, wakes);
    const allDeeds = effects.filter((effect): effect is Deed => effect.kind !== 'wake' && effect.kind !== 'retry');
    const deeds = stillValid(allDeeds, overtaken, changed);
    if (dryRun) for (const [id, wake] of wakes) putBack(ledger, agent.id, id, { ...wake, rehearsed: true });
    executor.execute({ id: agent.id, may: roster.permissionsOf(agent), dryRun }, deeds, wakes);

    const queuedMore = effects.some(({ kind }) => kind === 'wake');
    return { deeds, overtaken, queuedMore, obstacle: journal.faults.get(agent.id) ?? deadline };
  };
}
