// What the script editor, the trigger and Workspace Studio can ask of Mailroom.
import type { Agent } from '../core/agent';
import { editorSetupIn, forgetTriggerRuns, measuredInterval } from '../core/budget';
import { attempt, MailroomError, orElse } from '../core/errors';
import { adoptMailbox } from '../core/history';
import { createMissingLabels } from '../core/labels';
import { isStarted } from '../core/ledger';
import { unique } from '../core/lists';
import type { RunReport } from '../core/records';
import { type Runner, requestSchedule } from '../core/run';
import { coreSettings } from '../core/settings/core-settings';
import { scheduler } from '../google/scheduler';
import { type App, todayIn } from './assemble';
import { findingsOf } from './card-context';
import { type Caller, exclusively, isPaused, readOnly, servicesOf, withRunner } from './execution';
import { refreshFolderAgents } from './folder-agents';
import { runPostponedActions } from './later';
import { continueSelfTest, removeSelfTestItems } from './self-test';
import { allSettings } from './setting-groups';

const busy = (): MailroomError =>
  new MailroomError('busy', 'Mailroom is in the middle of a run. Try again in a minute.');

export function wrongSettings({ settings, registry }: App): string[] {
  return allSettings(registry().agents)
    .map((setting) => attempt(() => settings.get(setting)))
    .flatMap((result) => (result.ok ? [] : [result.error.message]));
}

/** Labels, cursor and trigger. Safe to repeat. Gives the minutes between runs. */
export function setUp(caller: Caller): number {
  scheduler.requireConsent();
  const minutes = exclusively(caller, (app) => {
    const { ledger, mailbox, settings, clock } = app;
    refreshFolderAgents(app, 'now');
    const wrong = unique([...wrongSettings(app), ...mailbox.labelNameProblems()]);
    if (wrong.length > 0) throw new MailroomError('setting', wrong.join('\n'));

    if (!isStarted(ledger)) adoptMailbox(servicesOf(app), 'setup');
    mailbox.renameLabels();
    createMissingLabels(mailbox);
    const asked = settings.get(coreSettings.runEveryMinutes);
    const known = ledger.head.trigger;
    const fromCard = caller === 'card';
    const trigger = scheduler.ensure(asked, { fromCard, known, measured: measuredInterval(ledger) });
    if (trigger.id !== known?.id) forgetTriggerRuns(ledger);
    ledger.head.trigger = trigger;
    if (!fromCard) editorSetupIn(ledger).set(clock.now());
    delete ledger.head.restUntil;
    ledger.save();
    return trigger.granted;
  });
  if (minutes === undefined) throw busy();
  return minutes;
}

/** What Apps Script passes to a function that a trigger calls. The editor passes nothing. */
export interface TriggerEvent {
  triggerUid?: string;
}

export function callerOf(event: TriggerEvent | undefined): Caller {
  return event?.triggerUid === undefined ? 'script' : { triggerId: String(event.triggerUid) };
}

/** A wrong value that an agent works around stops no run, so only the log would tell someone who has no sidebar. */
function logWrongValues(app: App): void {
  for (const agent of app.registry().agents) {
    const found = orElse([], () => findingsOf(app, agent).filter(({ setting }) => setting));
    for (const { level, message } of found) if (level === 'problem') app.log.warn(message);
  }
}

export function runOnce(caller: Caller): RunReport {
  const work = (runner: Runner, app: App): RunReport['state'] => {
    continueSelfTest(app);
    logWrongValues(app);
    return runner.run();
  };
  return withRunner(caller, work, runPostponedActions);
}

/** With `isTodaysTurn`, the run counts as the day's, and is left out if the day has had its turn. */
function runSchedulesOf(caller: Caller, wanted: (agent: Agent) => boolean, isTodaysTurn = false): RunReport {
  return withRunner(caller, (runner, app) => {
    const { ledger, registry, clock } = app;
    if (isPaused(app)) return 'paused';
    const day = isTodaysTurn ? todayIn(app) : undefined;
    const agents = registry().agents.filter((agent) => agent.schedule && wanted(agent) && registry().isOn(agent));
    for (const { id } of agents) {
      if (!day || ledger.schedules.get(id)?.day !== day) requestSchedule(ledger, id, clock.now(), day);
    }
    return runner.runSchedules();
  });
}

const sendsDigest = ({ schedule }: Agent): boolean => schedule?.isDigest === true;

export function sendDigest(caller: Caller): RunReport {
  return runSchedulesOf(caller, sendsDigest);
}

/** A trigger left by the earlier script takes the place of the day's schedule, so that there is still one digest a day. */
export function sendTodaysDigest(caller: Caller): RunReport {
  return runSchedulesOf(caller, sendsDigest, true);
}

export function runOtherSchedules(caller: Caller): RunReport {
  return runSchedulesOf(caller, (agent) => !sendsDigest(agent));
}

export function undo(caller: Caller, run?: number): RunReport {
  return withRunner(caller, (runner) => runner.undo(run));
}

/** Removes the trigger and all that Mailroom stored for this user, their keys included. Mail, labels and drafts stay. */
export function remove(caller: Caller): void {
  const done = exclusively(caller, (app) => {
    scheduler.remove();
    removeSelfTestItems(app);
    app.properties.user.removeAll();
    return true;
  });
  if (!done) throw busy();
}

/** The part of `AddOnsResponseService` that a step needs. The published types do not have it. */
interface ResponseService {
  newReturnOutputVariablesAction(): object;
  newHostAppAction(): { setWorkflowAction(action: object): object };
  newRenderActionBuilder(): { setHostAppAction(action: object): { build(): object } };
}

declare const AddOnsResponseService: ResponseService;

/**
 * The Workspace Studio step: a short run, which gives way to one in progress. It takes no input, because history says
 * what is new, and so a flow that fires twice does nothing twice.
 */
export function runStudioStep(): object {
  // A flow outlives "Stop using Mailroom", and must not start it again.
  if (isStarted(readOnly('card').ledger)) runOnce('card');
  const done = AddOnsResponseService.newHostAppAction().setWorkflowAction(
    AddOnsResponseService.newReturnOutputVariablesAction(),
  );
  return AddOnsResponseService.newRenderActionBuilder().setHostAppAction(done).build();
}
