// Work that a button leaves for a run: how it is saved, and how a run takes up the actions among it.
import type { Agent } from '../core/agent';
import type { ActionInput, AgentAction, Later } from '../core/cards';
import type { Effect, WriteEffect } from '../core/effects';
import { attempt, isAboutOneItem, MailroomError } from '../core/errors';
import { byteLength, type Ledger } from '../core/ledger';
import { enqueue } from '../core/queue';
import { requestSchedule } from '../core/run';
import { MINUTE } from '../core/time';
import type { App } from './assemble';
import { cardContextFor, modeOf } from './card-context';

const POSTPONED = 'postponed:';
const LIMITS = { waiting: 10, bytes: 2000, tries: 3 };
/** No postponed action begins with less time left in the run, so that new mail still has its turn. */
const TIME_FOR_MAIL = 3 * MINUTE;

/** An action that a run has yet to call. */
interface Postponed {
  agentId: string;
  action: string;
  parameters: Record<string, string>;
  tries: number;
}

export function findAction({ registry }: App, agentId: string, name: string): { agent: Agent; action: AgentAction } {
  const agent = registry().agents.find(({ id }) => id === agentId);
  const [, action] = Object.entries(agent?.actions ?? {}).find(([key]) => key === name) ?? [];
  if (!agent || !action) throw new MailroomError('not-found', 'That button no longer works. Refresh this card.');
  return { agent, action };
}

const postponedIn = ({ slots }: Ledger): [key: string, Postponed][] =>
  [...slots].flatMap(([key, value]) => (key.startsWith(POSTPONED) ? [[key, value as Postponed]] : []));

/** A second press of the same button adds nothing. */
function postpone(ledger: Ledger, agent: Agent, action: string, parameters: Record<string, string> = {}): void {
  const textOf = (each: Postponed): string => JSON.stringify([each.agentId, each.action, each.parameters]);
  const entry: Postponed = { agentId: agent.id, action, parameters, tries: 0 };
  const waiting = postponedIn(ledger).map(([, each]) => each);
  if (waiting.map(textOf).includes(textOf(entry))) return;
  if (byteLength(textOf(entry)) > LIMITS.bytes)
    throw new MailroomError('not-allowed', `A request that waits for a run holds ${LIMITS.bytes} bytes. Shorten it.`);
  if (waiting.filter(({ agentId }) => agentId === agent.id).length >= LIMITS.waiting)
    throw new MailroomError(
      'quota',
      `${agent.name} has ${LIMITS.waiting} requests waiting. Try again after the next run.`,
    );
  ledger.slots.set(POSTPONED + ledger.nextKey(), entry);
}

/** Puts the work in the ledger, where a run finds it. */
export function saveForLater(app: App, agent: Agent, later: Later): void {
  const { ledger, clock } = app;
  if ('threadId' in later) enqueue(ledger, agent.id, later.threadId, { at: clock.now(), changes: later.changes });
  else if ('action' in later) {
    findAction(app, agent.id, later.action);
    postpone(ledger, agent, later.action, later.parameters);
  } else if (agent.schedule && modeOf(app, agent) !== 'off') requestSchedule(ledger, agent.id, clock.now());
}

/** An action has no batch whose threads it could queue again. It has `later` for that. */
export const writesIn = (effects: Effect[]): WriteEffect[] =>
  effects.filter((effect): effect is WriteEffect => effect.kind !== 'retry' && effect.kind !== 'wake');

/**
 * Calls the actions that buttons left for a run. An outage only delays one. One that fails or kills the run three
 * times is dropped, and the home card says so.
 */
export function runPostponedActions(app: App, perform: (agent: Agent, effects: WriteEffect[]) => void): void {
  const { ledger, journal, registry } = app;
  for (const [key, entry] of postponedIn(ledger)) {
    if (app.clock.timeLeft() < TIME_FOR_MAIL) return;
    const agent = registry().agents.find(({ id }) => id === entry.agentId);
    if (!agent) ledger.slots.delete(key);
    if (!agent || !registry().switchOf(agent)) continue;
    const giveUp = (reason: string): void => {
      ledger.slots.delete(key);
      journal.record({ agent: agent.id, kind: 'skip', summary: 'gave up a request of yours', reason });
    };
    if (entry.tries >= LIMITS.tries) {
      giveUp('Every run that tried it was stopped.');
      continue;
    }

    const tries = entry.tries + 1;
    ledger.slots.set(key, { ...entry, tries });
    ledger.save();
    const input: ActionInput = { parameters: entry.parameters, form: {} };
    const called = attempt(() => findAction(app, agent.id, entry.action).action(input, cardContextFor(app, agent)));
    if (called.ok) {
      // The executor saves this together with its record of the effects, so that they happen once.
      ledger.slots.delete(key);
      const { effects = [], later } = called.value;
      const saved = attempt(() => later && saveForLater(app, agent, later));
      if (!saved.ok) journal.problem(saved.error);
      perform(agent, writesIn(effects));
      continue;
    }
    journal.problem(called.error);
    if (!isAboutOneItem(called.error) && called.error.code !== 'not-found') ledger.slots.set(key, entry);
    else if (tries >= LIMITS.tries) giveUp(called.error.message);
  }
}
