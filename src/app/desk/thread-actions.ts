import { rivalsOf } from '../../agents/categorizer/labels';
import { replyDrafter } from '../../agents/reply-drafter/agent';
import { summarizer } from '../../agents/summarizer/agent';
import { summarizeThread } from '../../agents/summarizer/thread-summary';
import { categoriesIn } from '../../core/agent';
import { attempt, hasCode, MailroomError, unwrap } from '../../core/errors';
import { coreSettings } from '../../core/settings/core-settings';
import { enqueue } from '../../core/trigger/queue';
import type { Outcome, SummaryView } from '../../sidebar/views';
import { contextFor } from '../agent-context';
import { withRunner } from '../execution';
import { done, locked, obstacleIn, refused } from './outcomes';
import { drafterObstacle } from './thread-view';

const LONGEST_INSTRUCTION = 500;

/** It goes to Gmail and not through the executor, so that the agents meet it in the history as the owner's own doing. */
export function correct(threadId: string, category: string): Outcome {
  let changed = false;
  const report = withRunner('card', (runner, { settings, mailbox, roster }) => {
    const { labels } = roster();
    if (settings.get(coreSettings.dryRun))
      throw new MailroomError('setting', 'This is a dry run, so no label is changed. Go live first.');
    if (!categoriesIn(labels).includes(category))
      throw new MailroomError('not-found', `No agent has the label ${category} any more.`);
    return runner.attend(threadId, () => {
      mailbox.createLabels(mailbox.missingLabels());
      mailbox.relabel([{ threadId, add: [category], remove: rivalsOf(category, labels) }]).forEach(unwrap);
      changed = true;
    });
  });
  if (changed) return done(`Changed to ${category}.`);
  return obstacleIn(report) ?? refused('Gmail is busy, so the label was not changed. Try again in a minute.');
}

export function draft(threadId: string, instruction: string): Outcome {
  if (instruction.length > LONGEST_INSTRUCTION)
    return refused(`That is ${instruction.length} characters; say it in ${LONGEST_INSTRUCTION} or fewer.`);
  let queued = false;
  const report = withRunner('card', (runner, parts) => {
    const obstacle = drafterObstacle(parts);
    if (obstacle) throw new MailroomError('setting', obstacle);
    return runner.attend(threadId, () => {
      const changes = [{ kind: 'requested', instruction } as const];
      enqueue(parts.ledger, replyDrafter.id, threadId, { at: parts.clock.now(), changes });
      queued = true;
    });
  });

  const own = report.actions.filter((action) => action.agent === replyDrafter.id && action.threadId === threadId);
  if (own.some(({ kind }) => kind === 'draft')) return done('The draft is ready.');
  const refusal = own.find(({ kind }) => kind === 'skip');
  if (refusal) return refused(`No draft was made. ${refusal.reason}`);
  const obstacle = obstacleIn(report);
  if (!queued) return obstacle ?? refused('Gmail is busy, so no draft was made. Try again in a minute.');
  if (obstacle) return refused(`${obstacle.text} Your request waits for a later run.`);
  return report.state === 'more'
    ? done('This is taking a while. The next run writes the draft.')
    : refused('There is no message here to answer.');
}

export function summarize(threadId: string): SummaryView {
  const result = locked((parts) => {
    const tuned = parts.roster().agents.find(({ id }) => id === summarizer.id) ?? summarizer;
    return attempt(() => summarizeThread(threadId, contextFor(parts, tuned)));
  });
  if (!result.ok && hasCode(result.error, 'deadline'))
    throw new MailroomError(
      'deadline',
      'The summary could not be made in the time that a card has. Try again shortly.',
    );
  return unwrap(result);
}
