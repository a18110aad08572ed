import { summarizer } from '../agents/summarizer/agent';
import type { Agent } from '../core/agent';
import { attempt, MailroomError } from '../core/errors';
import { adoptMailbox } from '../core/install';
import { localTime } from '../core/local-time';
import type { RunReport } from '../core/report';
import { requestSchedule } from '../core/runner/schedules';
import { editorSetupIn, forgetTriggerRuns, measuredInterval } from '../core/runner/trigger-time';
import { coreSettings } from '../core/settings/core-settings';
import { scheduler } from '../google/scheduler';
import type { Parts } from './assemble';
import { type Caller, exclusively, withRunner, workbenchOf } from './execution';
import { refreshFolderAgents } from './folder-agents';
import { wrongRulesInSetting } from './learning';
import { isPaused } from './pause';
import { continueSelfTest, removeSelfTestItems } from './self-test';
import { settingGroups } from './setting-groups';

const busy = (): MailroomError =>
  new MailroomError('busy', 'Mailroom is in the middle of a run. Try again in a minute.');

export function wrongSettings({ settings, roster }: Parts): string[] {
  const all = settingGroups(roster().agents).flatMap((group) => group.settings);
  return all
    .map((setting) => attempt(() => settings.get(setting)))
    .flatMap((result) => (result.ok ? [] : [result.error.message]));
}

/** Labels, cursor and trigger. Safe to repeat. Gives the minutes between runs. */
export function setUp(caller: Caller): number {
  scheduler.requireConsent();
  const minutes = exclusively(caller, (parts) => {
    const { ledger, mailbox, settings, clock } = parts;
    refreshFolderAgents(parts, clock.now(), 'now');
    const wrong = wrongSettings(parts);
    if (wrong.length > 0) throw new MailroomError('setting', wrong.join('\n'));

    if (ledger.head.cursor === '') adoptMailbox(workbenchOf(parts), 'setup');
    mailbox.createLabels(mailbox.missingLabels());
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

export function runOnce(caller: Caller): RunReport {
  return withRunner(caller, (runner, parts) => {
    continueSelfTest(parts);
    for (const fault of wrongRulesInSetting(parts)) parts.log.warn(fault);
    return runner.run();
  });
}

function runSchedulesOf(caller: Caller, wanted: (agent: Agent) => boolean): RunReport {
  return withRunner(caller, (runner, parts) => {
    const { ledger, roster, clock } = parts;
    if (isPaused(parts)) return 'paused';
    const agents = roster().agents.filter((agent) => agent.schedule && wanted(agent) && roster().isOn(agent));
    for (const { id } of agents) requestSchedule(ledger, id, clock.now());
    return runner.runSchedules();
  });
}

export function sendDigest(caller: Caller): RunReport {
  return runSchedulesOf(caller, ({ id }) => id === summarizer.id);
}

/** A trigger left by the earlier script takes the place of the day's schedule, so that there is still one digest a day. */
export function sendTodaysDigest(caller: Caller): RunReport {
  return withRunner(caller, (runner, parts) => {
    const { ledger, roster, clock, timeZone } = parts;
    if (isPaused(parts)) return 'paused';
    const today = localTime(clock.now(), timeZone()).date;
    const isOwed = roster().isOn(summarizer) && ledger.schedules.get(summarizer.id)?.day !== today;
    if (isOwed) requestSchedule(ledger, summarizer.id, clock.now(), today);
    return runner.runSchedules();
  });
}

export function runOtherSchedules(caller: Caller): RunReport {
  return runSchedulesOf(caller, ({ id }) => id !== summarizer.id);
}

export function undo(caller: Caller, run?: number): RunReport {
  return withRunner(caller, (runner) => runner.undo(run));
}

/** Removes the trigger and all that Mailroom stored for this user, their keys included. Mail, labels and drafts stay. */
export function remove(caller: Caller): void {
  const done = exclusively(caller, (parts) => {
    scheduler.remove();
    removeSelfTestItems(parts);
    parts.properties.user.removeAll();
    return true;
  });
  if (!done) throw busy();
}
