import { attempt } from '../../core/errors';
import { unique } from '../../core/lists';
import { DAY, MINUTE } from '../../core/local-time';
import { coreSettings } from '../../core/settings/core-settings';
import { scheduler } from '../../google/scheduler';
import type { Concern } from '../../sidebar/views';
import type { Parts } from '../assemble';
import { wrongSettings } from '../commands';

const RUNS_MISSED_BEFORE_WORRY = 6;
const LOSS_SHOWN_FOR = 3 * DAY;
const MOST_FAULTS = 5;

const problem = (text: string, cure?: Concern['cure']): Concern => ({ level: 'problem', text, cure });
const notice = (text: string, cure?: Concern['cure']): Concern => ({ level: 'notice', text, cure });

function triggerConcerns({ ledger: { head }, settings, clock }: Parts): Concern[] {
  if (!scheduler.isInstalled()) return [problem('The trigger is gone, so nothing runs by itself.', 'repair')];
  if (head.paused)
    return [notice('Nothing runs until you resume. Mail that comes meanwhile is sorted then.', 'resume')];
  if (!head.trigger) return [notice('It still runs on an earlier trigger. Repair installs its own.', 'repair')];

  const { asked, granted } = head.trigger;
  const silence = clock.now() - Math.max(head.syncedAt, head.restUntil ?? 0);
  if (silence > granted * RUNS_MISSED_BEFORE_WORRY * MINUTE) return [problem('Runs have stopped.', 'repair')];
  if (settings.get(coreSettings.runEveryMinutes) !== asked)
    return [notice('RUN_EVERY_MINUTES has changed, and the trigger has not.', 'repair')];
  return granted > asked ? [notice('Google allows this add-on only one run an hour. Run now works at any time.')] : [];
}

/** Wrong settings show at once; other faults are as the last run met them. */
function faults(parts: Parts): Concern[] {
  const { models, ledger } = parts;
  const obstacle = models.pausedBy();
  const toSet = unique([...wrongSettings(parts), ...(obstacle?.code === 'setting' ? [obstacle.message] : [])]);
  const met = [...ledger.faults.values(), ...(obstacle ? [obstacle] : [])];
  const others = met.filter(
    ({ message }, index) => !toSet.includes(message) && met.findIndex((each) => each.message === message) === index,
  );
  return [
    ...toSet.map((message) => problem(message, 'settings')),
    ...others.map(({ code, message }) => problem(message, code === 'setting' ? 'settings' : undefined)),
  ].slice(0, MOST_FAULTS);
}

function dryRun({ settings }: Parts): Concern[] {
  return settings.get(coreSettings.dryRun)
    ? [notice('This is a dry run: Mailroom says what it would do, and changes no mail.', 'goLive')]
    : [];
}

function loss({ ledger: { head }, clock }: Parts): Concern[] {
  const text =
    'Mailroom found no record of its earlier work, and took your mailbox as it stands. Labelled threads count as dealt with.';
  return head.lostAt !== undefined && clock.now() - head.lostAt < LOSS_SHOWN_FOR ? [notice(text)] : [];
}

/** A check that throws has met a wrong setting or a withheld scope, and the card shows those anyway. */
export function concernsOf(parts: Parts): Concern[] {
  return [faults, triggerConcerns, dryRun, loss].flatMap((check) => {
    const result = attempt(() => check(parts));
    return result.ok ? result.value : [];
  });
}
