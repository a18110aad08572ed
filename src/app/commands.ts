import { summarizer } from '../agents/summarizer/agent';
import type { Agent } from '../core/agent';
import { attempt, MailroomError } from '../core/errors';
import { adoptMailbox } from '../core/install';
import { localTime } from '../core/local-time';
import type { RunReport } from '../core/report';
import { requestSchedule } from '../core/runner/schedules';
import { coreSettings } from '../core/settings/core-settings';
import { scheduler } from '../google/scheduler';
import type { Parts } from './assemble';
import { refreshFolderAgents } from './folder-agents';
import { type Caller, exclusively, withRunner, workbenchOf } from './session';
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
    ledger.head.trigger = { asked, granted: scheduler.install(asked) };
    delete ledger.head.restUntil;
    ledger.save();
    return ledger.head.trigger.granted;
  });
  if (minutes === undefined) throw busy();
  return minutes;
}

export function runOnce(caller: Caller): RunReport {
  return withRunner(caller, (runner) => runner.run());
}

function runSchedulesOf(caller: Caller, wanted: (agent: Agent) => boolean, asTodaysTurn = false): RunReport {
  return withRunner(caller, (runner, { ledger, roster, clock, timeZone }) => {
    const today = asTodaysTurn ? localTime(clock.now(), timeZone()).date : undefined;
    if (today && ledger.head.paused) return 'paused';
    for (const agent of roster().agents.filter((each) => each.schedule && wanted(each) && roster().isOn(each))) {
      if (!today || ledger.schedules.get(agent.id)?.day !== today)
        requestSchedule(ledger, agent.id, clock.now(), today);
    }
    return runner.runSchedules();
  });
}

/** A trigger left by the earlier script takes the place of the day's schedule, so that there is still one digest a day. */
export function sendDigest(caller: Caller, byTrigger = false): RunReport {
  return runSchedulesOf(caller, ({ id }) => id === summarizer.id, byTrigger);
}

export function runOtherSchedules(caller: Caller): RunReport {
  return runSchedulesOf(caller, ({ id }) => id !== summarizer.id);
}

export function undo(caller: Caller): RunReport {
  return withRunner(caller, (runner) => runner.undo());
}

/** Removes the trigger and all that Mailroom stored for this user, their keys included. Mail, labels and drafts stay. */
export function remove(caller: Caller): void {
  const done = exclusively(caller, ({ properties }) => {
    scheduler.remove();
    properties.user.removeAll();
    return true;
  });
  if (!done) throw busy();
}
