// What happens when the owner presses an agent's button: the action is called, and the work that it returns is done.
import type { Agent } from '../core/agent';
import type { ActionInput, ActionOutcome, ActionResult, AgentAction, Reply } from '../core/cards';
import { actsForOwner, isBookkeeping } from '../core/effects';
import { attempt, MailroomError, notAllowed, unwrap } from '../core/errors';
import { createMissingLabels } from '../core/labels';
import { isStarted, type Ledger } from '../core/ledger';
import { checkBudget, checkSize, keep } from '../core/memory';
import { queueKey } from '../core/queue';
import type { RunReport } from '../core/records';
import type { Runner } from '../core/run';
import { coreSettings } from '../core/settings/core-settings';
import { writesIn } from '../core/turn';
import type { AgentPress } from '../sidebar/frame';
import type { App } from './assemble';
import { cardContextFor } from './card-context';
import { BUSY, endWaiting, obstacleIn } from './controls';
import { isPaused, readOnly, withRunner } from './execution';
import { findAction, saveForLater, saveWithoutLock } from './later';
import { countModelUsage, noteModelUsage } from './unlocked';

function cancelRequests({ queue }: Ledger, agent: Agent, threadId: string): void {
  const key = queueKey(agent.id, threadId);
  const entry = queue.get(key);
  const changes = entry?.changes.filter(({ kind }) => kind !== 'requested') ?? [];
  if (entry && changes.length > 0) queue.set(key, { ...entry, changes });
  else queue.delete(key);
}

/** It goes to Gmail and not through the executor, so that the agents meet it in the history as the owner's own doing. */
function relabelAsOwner({ mailbox }: App, relabel: NonNullable<ActionResult['relabel']>): void {
  createMissingLabels(mailbox);
  mailbox.relabel([relabel]).forEach(unwrap);
}

/** Throws, before anything is done, if the agent asks for what it may not do. */
function checkAllowed(app: App, agent: Agent, { effects = [], later, relabel }: ActionResult): void {
  const needsAgent = (later && !('schedule' in later)) || effects.some(actsForOwner);
  if (needsAgent && app.registry().modeOf(agent) === 'off')
    throw new MailroomError('setting', `${agent.name} is switched off in Settings.`);
  if (!relabel) return;

  const { changeableBy, permissionsOf } = app.registry();
  if (app.settings.get(coreSettings.dryRun))
    throw new MailroomError('setting', 'This is a dry run, so no label is changed. Go live first.');
  const allowed = permissionsOf(agent).includes('label') ? changeableBy(agent) : [];
  const other = [...relabel.add, ...relabel.remove].find((key) => !allowed.includes(key));
  if (other !== undefined) {
    const cure = 'It needs "label" in `may`, and the label in `labels` or `uses`.';
    throw notAllowed(`${agent.id} may not change the label ${other}. ${cure}`);
  }
}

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
  // These would wait out the pause unseen, and a second press would repeat them.
  if (isPaused(app) && effects.some(actsForOwner)) return { started: false, state: 'paused' };
  if (cancel !== undefined) cancelRequests(ledger, agent, cancel);

  if (effects.every(isBookkeeping)) {
    // An action may have used all the time that a card has, and these need no request.
    for (const entry of effects) {
      if (entry.kind !== 'count') checkSize(agent.id, entry);
      checkBudget(agent.id, entry, ledger);
      keep(agent.id, entry, ledger, journal, app.registry());
    }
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
  const wasDry = outcome.actions.some((action) => action.agent === agent.id && action.dryRun);
  const said = wasDry ? 'This is a dry run, so nothing was changed.' : message;
  return { message: said, card, replace, problem: problem ?? outcome.obstacle };
}

/** For an action that was accepted without the lock, so that no run has worked on it. */
const nothingDoneYet = (state: RunReport['state']): ActionOutcome => ({
  started: true,
  state,
  actions: [],
  obstacle: undefined,
});

function callUnlocked(
  app: App,
  { agent, action }: { agent: Agent; action: AgentAction },
  input: ActionInput,
): ActionResult {
  countModelUsage(app);
  const result = attempt(() => action(input, cardContextFor(app, agent)));
  // The answer matters more than its count.
  attempt(() => noteModelUsage(app, agent.id));
  return unwrap(result);
}

export interface ActionCall {
  agentId: string;
  action: string;
  parameters?: Record<string, string>;
}

/** Gives what a read-only action returns, with a script's time and not a card's. None of its work is carried out. */
export function callReadOnlyAction({ agentId, action, parameters = {} }: ActionCall): ActionResult {
  const app = readOnly('script');
  const found = findAction(app, agentId, action);
  if (!found.action.readOnly) throw notAllowed(`"${action}" changes things. Press its button instead.`);
  return callUnlocked(app, found, { parameters, form: {} });
}

/** While a run holds the lock, an action that only leaves another for later is still accepted. */
function replyWhileBusy(app: App, agent: Agent, result: ActionResult | undefined): Reply {
  const { later, ...rest } = result ?? {};
  if (!later || !('action' in later) || hasWork(rest)) return { problem: BUSY };
  checkAllowed(app, agent, { later });
  saveWithoutLock(app, { agentId: agent.id, ...later });
  return replyTo({ ...rest, later }, nothingDoneYet('more'), app, agent);
}

export function pressAgentButton({ agentId, action: name, input }: AgentPress): Reply {
  const unlocked = readOnly('card');
  const found = findAction(unlocked, agentId, name);
  const early = found.action.readOnly ? callUnlocked(unlocked, found, input) : undefined;
  if (early && !hasWork(early)) return replyTo(early, nothingDoneYet('done'), unlocked, found.agent);

  let reply: Reply | undefined;
  withRunner('card', (runner, app) => {
    const { agent, action } = findAction(app, agentId, name);
    const { journal, ledger } = app;
    const earlierProblems = journal.problems.length;
    endWaiting(app);
    const done = attempt(() => {
      const result = early ?? action(input, cardContextFor(app, agent));
      checkAllowed(app, agent, result);
      return { result, ...carryOut(runner, app, agent, result) };
    });
    // Model calls count against the day's limit even when the action failed.
    if (isStarted(ledger)) ledger.save();
    const { result, started, state } = unwrap(done);
    const obstacle = obstacleIn({ state, problems: journal.problems.slice(state === 'done' ? earlierProblems : 0) });
    reply = replyTo(result, { started, state, obstacle, actions: journal.actions }, app, agent);
    return state;
  });
  return reply ?? replyWhileBusy(unlocked, found.agent, early);
}
