// Work that a button leaves for a run: how it is saved, and how a run takes up the actions among it.
import type { Agent } from '../core/agent';
import type { ActionInput, AgentAction, Later } from '../core/cards';
import { afterwardsOf, type Bookkeeping, type WriteEffect } from '../core/effects';
import { attempt, isItemBadOrGone, MailroomError, notAllowed } from '../core/errors';
import { byteLength, type Ledger } from '../core/ledger';
import { keep, memoryOf } from '../core/memory';
import { enqueue } from '../core/queue';
import { requestSchedule } from '../core/run';
import { MINUTE } from '../core/time';
import { writesIn } from '../core/turn';
import type { App } from './assemble';
import { cardContextFor } from './card-context';
import { isPaused } from './execution';
import { effects as effectTypes } from './installed';
import { countModelUsage, leaveRequest, leftRequests } from './unlocked';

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
  /** Set once it has been called: how many of its effects could be lost with the run. */
  unstored?: number;
}

type Request = Pick<Postponed, 'agentId' | 'action'> & { parameters?: Record<string, string> };

export function findAction({ registry }: App, agentId: string, name: string): { agent: Agent; action: AgentAction } {
  const agent = registry().agentWith(agentId);
  const [, action] = Object.entries(agent?.actions ?? {}).find(([key]) => key === name) ?? [];
  if (!agent || !action) throw new MailroomError('not-found', 'That button no longer works. Refresh this card.');
  return { agent, action };
}

const postponedIn = ({ slots }: Ledger): [key: string, Postponed][] =>
  [...slots].flatMap(([key, value]) => (key.startsWith(POSTPONED) ? [[key, value as Postponed]] : []));

/** A second press of the same button adds nothing. */
function postpone(app: App, { agentId, action, parameters = {} }: Request): void {
  const { ledger } = app;
  const { agent } = findAction(app, agentId, action);
  const textOf = (each: Postponed): string => JSON.stringify([each.agentId, each.action, each.parameters]);
  const entry: Postponed = { agentId, action, parameters, tries: 0 };
  const waiting = postponedIn(ledger).flatMap(([, each]) => (each.tries === 0 ? [each] : []));
  if (waiting.map(textOf).includes(textOf(entry))) return;
  if (byteLength(textOf(entry)) > LIMITS.bytes)
    throw notAllowed(`A request that waits for a run holds ${LIMITS.bytes} bytes. Shorten it.`);
  if (waiting.filter((each) => each.agentId === agentId).length >= LIMITS.waiting)
    throw new MailroomError(
      'quota',
      `${agent.name} has ${LIMITS.waiting} requests waiting. Try again after the next run.`,
    );
  ledger.slots.set(POSTPONED + ledger.nextKey(), entry);
}

/** For when a run holds the lock. The same limits apply, checked against a ledger that is never saved. */
export function saveWithoutLock(app: App, request: Request): void {
  for (const left of leftRequests<Request>(app)) postpone(app, left.request);
  postpone(app, request);
  leaveRequest(app, request);
}

/** A request leaves its property only once the ledger has it, and is called only after that. */
function takeInRequests(app: App): void {
  for (const { request, remove } of leftRequests<Request>(app)) {
    const taken = attempt(() => postpone(app, request));
    if (!taken.ok && taken.error.code === 'quota') continue;
    app.ledger.save();
    remove();
  }
}

/** Puts the work in the ledger, where a run finds it. */
export function saveForLater(app: App, agent: Agent, later: Later): void {
  const { ledger, clock } = app;
  if ('threadId' in later) enqueue(ledger, agent.id, later.threadId, { at: clock.now(), changes: later.changes });
  else if ('action' in later) postpone(app, { ...later, agentId: agent.id });
  else if (agent.schedule && app.registry().modeOf(agent) !== 'off') requestSchedule(ledger, agent.id, clock.now());
}

type Perform = (agent: Agent, effects: WriteEffect[]) => void;

/** A mail or a draft is too large to be saved beforehand, so if the run dies, only the action can make it again. */
const isUnstored = ({ kind }: WriteEffect): boolean => effectTypes.some((type) => type.kind === kind && type.unstored);

/** The places, among the action's unstored effects, of those that are certainly written. */
const writtenFor = (ledger: Ledger, key: string, { agentId }: Postponed): string[] => [
  ...memoryOf(agentId, ledger).recallAll(`${key}:`).keys(),
];

const isFinished = (ledger: Ledger, key: string, entry: Postponed): boolean =>
  entry.unstored !== undefined && writtenFor(ledger, key, entry).length >= entry.unstored;

function forget({ ledger, journal }: App, key: string, entry: Postponed): void {
  for (const place of writtenFor(ledger, key, entry))
    keep(entry.agentId, { kind: 'remember', key: `${key}:${place}`, value: undefined }, ledger, journal);
  ledger.slots.delete(key);
}

/** The first call has all its effects carried out. A later one has only the unstored ones that never got written. */
function callAction(app: App, agent: Agent, key: string, entry: Postponed, perform: Perform): void {
  const input: ActionInput = { parameters: entry.parameters, form: {} };
  const result = findAction(app, agent.id, entry.action).action(input, cardContextFor(app, agent));
  // An action has no batch whose threads it could queue again. It has `later` for that.
  const effects = writesIn(result.effects ?? []);
  const unstored = effects.filter(isUnstored);
  const [isFirst, written] = [entry.unstored === undefined, writtenFor(app.ledger, key, entry)];
  if (isFirst && result.later) saveForLater(app, agent, result.later);

  // The executor saves this together with its own record of the effects.
  entry.unstored = app.registry().isDry(agent) ? 0 : unstored.length;
  const stillToDo = effects.flatMap((effect): WriteEffect[] => {
    const place = unstored.indexOf(effect);
    if (place < 0) return isFirst ? [effect] : [];
    const mark: Bookkeeping = { kind: 'remember', key: `${key}:${place}`, value: true };
    return written.includes(String(place))
      ? []
      : [{ ...effect, afterwards: [...afterwardsOf(effect), mark] } as WriteEffect];
  });
  perform(agent, stillToDo);
}

/**
 * Calls the actions that buttons left for a run. An outage only delays one. One that fails or kills the run three
 * times is dropped, and the home card says so.
 */
export function runPostponedActions(app: App, perform: Perform): void {
  const { ledger, journal, registry, clock } = app;
  countModelUsage(app);
  takeInRequests(app);
  for (const [key, entry] of postponedIn(ledger)) {
    const agent = registry().agentWith(entry.agentId);
    if (!agent || isFinished(ledger, key, entry)) {
      forget(app, key, entry);
      continue;
    }
    const isWriteInDoubt = (): boolean =>
      entry.unstored !== undefined && [...ledger.outbox.values()].some((intent) => intent.agent === agent.id);
    if (clock.timeLeft() < TIME_FOR_MAIL || !registry().switchOf(agent) || isWriteInDoubt()) continue;

    let error: MailroomError | undefined;
    if (entry.tries < LIMITS.tries) {
      // Counted and saved first, in case the action kills the run.
      entry.tries += 1;
      ledger.save();
      const called = attempt(() => callAction(app, agent, key, entry, perform));
      error = called.ok ? journal.faults.get(agent.id) : called.error;
      if (error) journal.problem(error);
      if ((error && !isItemBadOrGone(error)) || isPaused(app)) entry.tries -= 1;
    }
    if (isFinished(ledger, key, entry)) forget(app, key, entry);
    else if (entry.tries >= LIMITS.tries && !isWriteInDoubt()) {
      forget(app, key, entry);
      const reason = error?.message ?? `It did not get done in ${LIMITS.tries} runs.`;
      journal.giveUp(agent.id, undefined, reason, 'gave up a request of yours');
    }
  }
}
