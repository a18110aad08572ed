import { summarizer } from '../agents/summarizer/agent';
import type { Agent } from '../core/agent';
import { editorSetupIn, forgetTriggerRuns, measuredInterval } from '../core/budget';
import { attempt, MailroomError } from '../core/errors';
import { adoptMailbox } from '../core/history';
import type { RunReport } from '../core/records';
import { requestSchedule } from '../core/run';
import { coreSettings } from '../core/settings/core-settings';
import { localTime } from '../core/time';
import { scheduler } from '../google/scheduler';
import type { App } from './assemble';
import { type Caller, exclusively, isPaused, servicesOf, withRunner } from './execution';
import { refreshFolderAgents } from './folder-agents';
import { wrongRulesInSetting } from './learning';
import { continueSelfTest, removeSelfTestItems } from './self-test';
import { settingGroups } from './setting-groups';

const busy = (): MailroomError =>
  new MailroomError('busy', 'Mailroom is in the middle of a run. Try again in a minute.');

export function wrongSettings({ settings, registry }: App): string[] {
  const all = settingGroups(registry().agents).flatMap((group) => group.settings);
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

    if (ledger.head.cursor === '') adoptMailbox(servicesOf(parts), 'setup');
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
    const { ledger, registry, clock } = parts;
    if (isPaused(parts)) return 'paused';
    const agents = registry().agents.filter((agent) => agent.schedule && wanted(agent) && registry().isOn(agent));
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
    const { ledger, registry, clock, timeZone } = parts;
    if (isPaused(parts)) return 'paused';
    const today = localTime(clock.now(), timeZone()).date;
    const isOwed = registry().isOn(summarizer) && ledger.schedules.get(summarizer.id)?.day !== today;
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
