import { unique } from '../../core/lists';
import type { RunReport } from '../../core/report';
import { coreSettings } from '../../core/settings/core-settings';
import { createClock } from '../../google/services';
import type { Outcome } from '../../sidebar/views';
import { counted, spellInterval } from '../../sidebar/wording';
import { runOnce, sendDigest, setUp, undo } from '../commands';
import { refreshFolderAgents } from '../folder-agents';
import { done, locked, obstacleIn, refused } from './outcomes';

const GOES_ON = 'The next run goes on with the rest.';
const TIME_SPARE_BESIDE_A_RUN = 5000;

function threadsChanged({ actions }: RunReport): number {
  return unique(actions.flatMap(({ kind, threadId }) => (kind === 'skip' ? [] : (threadId ?? [])))).length;
}

export function runNow(): Outcome {
  const report = runOnce('card');
  const count = threadsChanged(report);
  const verb = report.actions.every(({ dryRun }) => dryRun) ? 'Tried out' : 'Dealt with';
  const work = `${verb} ${counted(count, 'thread')}.`;
  if (report.state === 'more') return obstacleIn(report) ?? done(`${work} ${GOES_ON}`);
  return obstacleIn(report) ?? done(count > 0 ? work : 'There is nothing new.');
}

export function digestNow(): Outcome {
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

export function undoLastRun(): Outcome {
  const report = undo('card');
  const count = threadsChanged(report);
  if (report.state === 'more') return obstacleIn(report) ?? done(`Undone in ${counted(count, 'thread')}. ${GOES_ON}`);
  return obstacleIn(report) ?? done(count > 0 ? `Undone in ${counted(count, 'thread')}.` : 'There is nothing to undo.');
}

export function pause(): Outcome {
  locked(({ ledger }) => {
    ledger.head.paused = true;
  });
  return done('Paused.');
}

export function resume(): Outcome {
  locked(({ ledger }) => delete ledger.head.paused);
  return done(`Resumed. ${runNow().text}`);
}

/** Only a run can show that runs work again. */
export function repair(): Outcome {
  const clock = createClock(TIME_SPARE_BESIDE_A_RUN);
  const repaired = `Repaired. Mailroom runs ${spellInterval(setUp('card'))}.`;
  if (clock.timeLeft() > 0) runOnce('card');
  return done(repaired);
}

export function createFolder(): Outcome {
  return locked(({ knowledge, settings, properties }) => {
    if (settings.typed(coreSettings.folderUrl)) return refused('MAILROOM_FOLDER_URL already names a folder.');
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
