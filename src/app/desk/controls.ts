import { unique } from '../../core/lists';
import type { RunReport } from '../../core/records';
import { coreSettings } from '../../core/settings/core-settings';
import { createClock } from '../../google/services';
import type { Outcome } from '../../sidebar/views';
import { counted, spellInterval } from '../../sidebar/widgets';
import { sendDigest, setUp, undo } from '../commands';
import { readOnly, setPaused, withRunner } from '../execution';
import { refreshFolderAgents } from '../folder-agents';
import { done, endWaiting, locked, obstacleIn, refused } from './outcomes';
import { sorterObstacle } from './thread-view';

const GOES_ON = 'The next run goes on with the rest.';
const TIME_SPARE_BESIDE_A_RUN = 5000;

function threadsChanged({ actions }: RunReport): number {
  return unique(actions.flatMap(({ kind, threadId }) => (kind === 'skip' ? [] : (threadId ?? [])))).length;
}

/** With the categorizer off or in a dry run, there may be new mail all the same. */
function idleText(): string {
  const obstacle = sorterObstacle(readOnly('card'));
  return obstacle ? `Nothing was changed. ${obstacle}` : 'There is nothing new.';
}

function runAtOnce(): RunReport {
  return withRunner('card', (runner, parts) => {
    endWaiting(parts);
    return runner.run();
  });
}

export function runNow(): Outcome {
  const report = runAtOnce();
  if (report.state === 'busy') return done('Mailroom is in the middle of a run already.');
  const count = threadsChanged(report);
  const verb = report.actions.every(({ dryRun }) => dryRun) ? 'Tried out' : 'Dealt with';
  const work = `${verb} ${counted(count, 'thread')}.`;
  const obstacle = obstacleIn(report);
  if (obstacle) return obstacle;
  if (report.state === 'more')
    return done(
      count > 0 ? `${work} ${GOES_ON}` : 'Nothing was finished in the time that a card has. The next run goes on.',
    );
  return done(count > 0 ? work : idleText());
}

export function digestNow(): Outcome {
  locked(endWaiting);
  const report = sendDigest('card');
  const digest = report.actions.find(({ kind }) => kind === 'send');
  const obstacle = obstacleIn(report);
  if (obstacle && !digest) return obstacle;
  if (digest?.dryRun) return done('This is a dry run, so the digest was not sent.');
  if (report.state === 'more')
    return done(digest ? `Part of the digest is sent. ${GOES_ON}` : 'The next run sends it.');
  return done(
    digest ? 'The digest is on its way.' : 'No digest: nothing is waiting for one, or the summarizer is off.',
  );
}

export function undoRun(run?: number): Outcome {
  const report = undo('card', run);
  const count = threadsChanged(report);
  if (report.state === 'more') return obstacleIn(report) ?? done(`Undone in ${counted(count, 'thread')}. ${GOES_ON}`);
  return obstacleIn(report) ?? done(count > 0 ? `Undone in ${counted(count, 'thread')}.` : 'There is nothing to undo.');
}

export function pause(): Outcome {
  setPaused(readOnly('card'), true);
  return done('Paused.');
}

export function resume(): Outcome {
  setPaused(readOnly('card'), false);
  return done(`Resumed. ${runNow().text}`);
}

/** Only a run can show that runs work again. */
export function repair(): Outcome {
  const clock = createClock(TIME_SPARE_BESIDE_A_RUN);
  const repaired = `Repaired. Mailroom runs ${spellInterval(setUp('card'))}.`;
  if (clock.timeLeft() > 0) runAtOnce();
  return done(repaired);
}

export function createFolder(): Outcome {
  return locked(({ knowledge, settings, properties }) => {
    if (settings.typed(coreSettings.folderUrl)) return done('You have a Mailroom folder already.');
    properties.user.setAll({ [coreSettings.folderUrl.name]: knowledge.createStarterFolder() });
    return done('The folder "Mailroom" is now in your Drive.');
  });
}

export function rereadFolder(): Outcome {
  return locked((parts) => {
    parts.knowledge.refresh();
    refreshFolderAgents(parts, parts.clock.now(), 'now');
    const problems = parts.journal.problems.map(({ message }) => message);
    return problems.length > 0 ? refused(problems.join('\n')) : done('Your latest edits now apply.');
  });
}
