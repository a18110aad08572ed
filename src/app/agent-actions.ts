// What happens when the owner presses an agent's button: the action is called, and the work that it returns is done.
import type { Agent } from '../core/agent';
import type { ActionInput, ActionOutcome, ActionResult, AgentAction, Later, Reply } from '../core/cards';
import type { Bookkeeping, Effect, WriteEffect } from '../core/effects';
import { attempt, isAboutOneItem, MailroomError, unwrap } from '../core/errors';
import { byteLength, type Ledger } from '../core/ledger';
import { keep } from '../core/memory';
import { enqueue, queueKey } from '../core/queue';
import type { RunReport } from '../core/records';
import { type Runner, requestSchedule } from '../core/run';
import { coreSettings } from '../core/settings/core-settings';
import { MINUTE } from '../core/time';
import { changesMail } from '../core/turn';
import type { AgentPress } from '../sidebar/frame';
import type { App } from './assemble';
import { cardContextFor, modeOf } from './card-context';
import { BUSY, endWaiting, obstacleIn } from './controls';
import { isPaused, readOnly, withRunner } from './execution';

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

function findAction({ registry }: App, agentId: string, name: string): { agent: Agent; action: AgentAction } {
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
function saveForLater(app: App, agent: Agent, later: Later): void {
  const { ledger, clock } = app;
  if ('threadId' in later) enqueue(ledger, agent.id, later.threadId, { at: clock.now(), changes: later.changes });
  else if ('action' in later) {
    findAction(app, agent.id, later.action);
    postpone(ledger, agent, later.action, later.parameters);
  } else if (agent.schedule && modeOf(app, agent) !== 'off') requestSchedule(ledger, agent.id, clock.now());
}

function cancelRequests({ queue }: Ledger, agent: Agent, threadId: string): void {
  const key = queueKey(agent.id, threadId);
  const entry = queue.get(key);
  const changes = entry?.changes.filter(({ kind }) => kind !== 'requested') ?? [];
  if (entry && changes.length > 0) queue.set(key, { ...entry, changes });
  else queue.delete(key);
}

/** It goes to Gmail and not through the executor, so that the agents meet it in the history as the owner's own doing. */
function relabelAsOwner({ mailbox }: App, relabel: NonNullable<ActionResult['relabel']>): void {
  mailbox.createLabels(mailbox.missingLabels());
  mailbox.relabel([relabel]).forEach(unwrap);
}

/** Throws, before anything is done, if the agent asks for what it may not do. */
function checkAllowed(app: App, agent: Agent, { effects = [], later, relabel }: ActionResult): void {
  const needsAgent = (later && !('schedule' in later)) || effects.some(changesMail);
  if (needsAgent && modeOf(app, agent) === 'off')
    throw new MailroomError('setting', `${agent.name} is switched off in Settings.`);
  if (!relabel) return;

  const { changeableBy, permissionsOf } = app.registry();
  if (app.settings.get(coreSettings.dryRun))
    throw new MailroomError('setting', 'This is a dry run, so no label is changed. Go live first.');
  const allowed = permissionsOf(agent).includes('label') ? changeableBy(agent) : [];
  const other = [...relabel.add, ...relabel.remove].find((key) => !allowed.includes(key));
  if (other !== undefined) {
    const cure = 'It needs "label" in `may`, and the label in `labels` or `uses`.';
    throw new MailroomError('not-allowed', `${agent.id} may not change the label ${other}. ${cure}`);
  }
}

const isBookkeeping = (effect: Effect): effect is Bookkeeping => ['note', 'remember', 'count'].includes(effect.kind);

/** An action has no batch whose threads it could queue again. It has `later` for that. */
const writesIn = (effects: Effect[]): WriteEffect[] =>
  effects.filter((effect): effect is WriteEffect => effect.kind !== 'retry' && effect.kind !== 'wake');

/** The runner first catches up with Gmail, so `started` is false if that fails. */
function carryOut(
  runner: Runner,
  app: App,
  agent: Agent,
  result: ActionResult,
): Pick<ActionOutcome, 'started' | 'state'> {
  const { effects = [], later, relabel, cancel } = result;
  const { ledger, journal, clock } = app;
  let state: RunReport['state'] = 'done';
  if (cancel !== undefined) cancelRequests(ledger, agent, cancel);

  if (effects.every(isBookkeeping)) {
    // An action may have used all the time that a card has, and these need no request.
    for (const entry of effects) keep(agent.id, entry, ledger, journal);
  } else {
    const before = clock.now();
    state = runner.perform(agent, writesIn(effects));
    if (ledger.head.syncedAt < before) return { started: false, state };
  }

  const attend = (threadId: string, prepare: () => void): boolean => {
    let started = false;
    state = runner.attend(threadId, () => {
      prepare();
      started = true;
    });
    return started;
  };
  if (relabel && !attend(relabel.threadId, () => relabelAsOwner(app, relabel))) return { started: false, state };
  if (!later) return { started: true, state };
  if ('threadId' in later) return { started: attend(later.threadId, () => saveForLater(app, agent, later)), state };
  if ('schedule' in later && isPaused(app)) return { started: false, state: 'paused' };
  saveForLater(app, agent, later);
  if ('schedule' in later) return { started: true, state: runner.runSchedules() };
  return { started: true, state: isPaused(app) ? 'paused' : 'more' };
}

const hasWork = ({ effects = [], later, relabel, cancel }: ActionResult): boolean =>
  effects.length > 0 || (later ?? relabel ?? cancel) !== undefined;

/** An action without a `report` cannot know how its work went, so its message is shown only if nothing held that up. */
function replyTo(result: ActionResult, outcome: ActionOutcome, app: App, agent: Agent): Reply {
  const { message, problem, card, replace, report } = result;
  if (report) return { card, replace, ...report(outcome, cardContextFor(app, agent)) };
  if (!hasWork(result)) return result;
  if (!outcome.started)
    return { problem: outcome.obstacle ?? 'Gmail is busy, so nothing was done. Try again in a minute.' };
  return { message, card, replace, problem: problem ?? (outcome.state === 'done' ? undefined : outcome.obstacle) };
}

export function pressAgentButton({ agentId, action: name, input }: AgentPress): Reply {
  const unlocked = readOnly('card');
  const found = findAction(unlocked, agentId, name);
  const early = found.action.readOnly ? found.action(input, cardContextFor(unlocked, found.agent)) : undefined;
  if (early && !hasWork(early))
    return replyTo(early, { started: true, state: 'done', actions: [], obstacle: undefined }, unlocked, found.agent);

  let reply: Reply = { problem: BUSY };
  withRunner('card', (runner, app) => {
    const { agent, action } = findAction(app, agentId, name);
    const { journal, ledger } = app;
    endWaiting(app);
    const done = attempt(() => {
      const result = early ?? action(input, cardContextFor(app, agent));
      checkAllowed(app, agent, result);
      return { result, ...carryOut(runner, app, agent, result) };
    });
    // Model calls count against the day's limit even when the action failed.
    if (ledger.head.cursor !== '') ledger.save();
    const { result, started, state } = unwrap(done);
    const obstacle = obstacleIn({ state, problems: journal.problems });
    reply = replyTo(result, { started, state, obstacle, actions: journal.actions }, app, agent);
    return state;
  });
  return reply;
}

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
