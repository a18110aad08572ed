// The sidebar's own buttons that act on Mailroom as a whole: Run now, Undo, Pause, Repair and the folder's two.
import { counted, type Reply } from '../core/cards';
import { MailroomError } from '../core/errors';
import { endRests } from '../core/failures';
import { unique } from '../core/lists';
import type { RunReport } from '../core/records';
import { coreSettings } from '../core/settings/core-settings';
import { createClock } from '../google/platform';
import { formatInterval } from '../sidebar/home';
import type { App } from './assemble';
import { setUp, undo } from './commands';
import { exclusively, readOnly, setPaused, withRunner } from './execution';
import { refreshFolderAgents } from './folder-agents';

export const BUSY =
  'Mailroom is in the middle of a run or of your last click, so this click did nothing. If you still need it, try again in a minute.';

const GOES_ON = 'The next run goes on with the rest.';
/** Repair also starts a run, unless it has taken longer than this itself. */
const TIME_FOR_REPAIR = 5000;

/** Does the work under the owner's lock and saves the ledger, or throws because a run holds the lock. */
function locked(work: (app: App) => Reply): Reply {
  const reply = exclusively('card', (app) => {
    const value = work(app);
    app.ledger.save();
    return value;
  });
  if (!reply) throw new MailroomError('busy', BUSY);
  return reply;
}

/** An owner who presses a button may just have cured a fault, so whatever is waiting one out is tried at once. */
export function endWaiting({ models, ledger }: App): void {
  models.endPauses();
  endRests(ledger);
  delete ledger.head.restUntil;
}

/** What kept a run from its work, if anything did. */
export function obstacleIn({ state, problems }: Pick<RunReport, 'state' | 'problems'>): string | undefined {
  if (state === 'busy') return BUSY;
  return state === 'paused' ? 'Mailroom is paused. Resume it first.' : problems[0]?.message;
}

function threadsChanged({ actions }: RunReport): number {
  return unique(actions.flatMap(({ kind, threadId }) => (kind === 'skip' ? [] : (threadId ?? [])))).length;
}

/** With the agent that sorts switched off or in a dry run, there may be new mail all the same. */
function idleText(app: App): string {
  const { sorter, modeOf } = app.registry();
  const mode = sorter && modeOf(sorter);
  if (mode === 'off') return `Nothing was changed. The ${sorter?.id} is switched off in Settings.`;
  return mode === 'dry-run'
    ? 'Nothing was changed. This is a dry run, so no label is changed.'
    : 'There is nothing new.';
}

/** A postponed action would not fit in a card's time either, so those wait for the trigger. */
function runAtOnce(): RunReport {
  return withRunner('card', (runner, app) => {
    endWaiting(app);
    return runner.run();
  });
}

export function runNow(): Reply {
  const report = runAtOnce();
  if (report.state === 'busy') return { message: 'Mailroom is in the middle of a run already.' };
  const problem = obstacleIn(report);
  if (problem) return { problem };
  const count = threadsChanged(report);
  const verb = report.actions.every(({ dryRun }) => dryRun) ? 'Tried out' : 'Dealt with';
  const work = `${verb} ${counted(count, 'thread')}.`;
  if (report.state !== 'more') return { message: count > 0 ? work : idleText(readOnly('card')) };
  const nothing = 'Nothing was finished in the time that a card has. The next run goes on.';
  return { message: count > 0 ? `${work} ${GOES_ON}` : nothing };
}

/** Without a run, the last one. */
export function undoRun(run?: number): Reply {
  const report = undo('card', run);
  const problem = obstacleIn(report);
  if (problem) return { problem };
  const count = threadsChanged(report);
  const undone = `Undone in ${counted(count, 'thread')}.`;
  if (report.state === 'more') return { message: `${undone} ${GOES_ON}` };
  if (count > 0) return { message: undone };
  return { message: report.actions.length > 0 ? 'Undone.' : 'There is nothing to undo.' };
}

export function pause(): Reply {
  setPaused(readOnly('card'), true);
  return { message: 'Paused.' };
}

export function resume(): Reply {
  setPaused(readOnly('card'), false);
  const { message, problem } = runNow();
  return { message: `Resumed. ${problem ?? message}` };
}

/** Only a run can show that runs work again. */
export function repair(): Reply {
  const clock = createClock(TIME_FOR_REPAIR);
  const message = `Repaired. Mailroom runs ${formatInterval(setUp('card'))}.`;
  if (clock.timeLeft() > 0) runAtOnce();
  return { message };
}

export function createFolder(): Reply {
  return locked(({ knowledge, settings, properties }) => {
    if (settings.typed(coreSettings.folderUrl)) return { message: 'You have a Mailroom folder already.' };
    properties.user.setAll({ [coreSettings.folderUrl.name]: knowledge.createStarterFolder() });
    return { message: 'The folder "Mailroom" is now in your Drive.' };
  });
}

export function rereadFolder(): Reply {
  return locked((app) => {
    app.knowledge.refresh();
    refreshFolderAgents(app, 'now');
    const problems = app.journal.problems.map(({ message }) => message);
    return problems.length > 0 ? { problem: problems.join('\n') } : { message: 'Your latest edits now apply.' };
  });
}
