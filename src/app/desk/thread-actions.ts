import { categorizer } from '../../agents/categorizer/agent';
import { rivalsOf } from '../../agents/categorizer/labels';
import { replyDrafter } from '../../agents/reply-drafter/agent';
import { summarizer } from '../../agents/summarizer/agent';
import { summarizeThread } from '../../agents/summarizer/thread-summary';
import { categoriesIn } from '../../core/agent';
import { attempt, hasCode, MailroomError, unwrap } from '../../core/errors';
import { enqueue, queueKey } from '../../core/queue';
import type { RunReport } from '../../core/records';
import { coreSettings } from '../../core/settings/core-settings';
import { isRealMail } from '../../core/thread';
import type { Outcome, SummaryView } from '../../sidebar/views';
import { contextFor } from '../agent-context';
import type { App } from '../assemble';
import { withRunner } from '../execution';
import { done, endWaiting, locked, obstacleIn, refused } from './outcomes';
import { unsortedMessage } from './thread-state';
import { drafterObstacle, sorterObstacle } from './thread-view';

const LONGEST_INSTRUCTION = 500;

/** It goes to Gmail and not through the executor, so that the agents meet it in the history as the owner's own doing. */
export function correct(threadId: string, category: string): Outcome {
  let changed = false;
  const report = withRunner('card', (runner, { settings, mailbox, registry }) => {
    const { labels } = registry();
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

/** Queues work for one thread and does it at once, unless a setting stands in the way. */
function workOn(
  threadId: string,
  obstacleOf: (parts: App) => string | undefined,
  queue: (parts: App) => void,
): RunReport {
  return withRunner('card', (runner, parts) => {
    const obstacle = obstacleOf(parts);
    if (obstacle) throw new MailroomError('setting', obstacle);
    endWaiting(parts);
    return runner.attend(threadId, () => queue(parts));
  });
}

/** The message is queued as if it had just come, which also reaches mail from before the backlog. */
export function sortNow(threadId: string): Outcome {
  let hadWork = true;
  const report = workOn(threadId, sorterObstacle, (parts) => {
    const messages = parts.mailbox.outlines([threadId]).flatMap(unwrap).filter(isRealMail);
    const messageId = unsortedMessage(parts, threadId, messages)?.id;
    hadWork = messageId !== undefined;
    if (!messageId) return;
    const changes = [{ kind: 'arrived', label: 'INBOX', messageId } as const];
    enqueue(parts.ledger, categorizer.id, threadId, { at: parts.clock.now(), changes });
  });

  const actions = report.actions.filter((action) => action.threadId === threadId);
  const label = actions.find(({ agent, kind }) => agent === categorizer.id && kind === 'label')?.summary;
  const obstacle = obstacleIn(report);
  if (!label) {
    if (!hadWork) return done('It has been sorted already.');
    return obstacle ?? done(report.state === 'more' ? 'The next run sorts it.' : 'It needs no new label.');
  }
  if (actions.some(({ kind }) => kind === 'draft')) return done(`Sorted as ${label}. The draft is ready.`);
  if (obstacle) return refused(`Sorted as ${label}. ${obstacle.text}`);
  const refusal = actions.find(({ agent, kind }) => agent === replyDrafter.id && kind === 'skip');
  if (refusal) return done(`Sorted as ${label}. No draft was made. ${refusal.reason}`);
  return done(`Sorted as ${label}.${report.state === 'more' ? ' The next run does the rest.' : ''}`);
}

export function cancelRequest(threadId: string): Outcome {
  locked(({ ledger: { queue } }) => {
    const key = queueKey(replyDrafter.id, threadId);
    const wake = queue.get(key);
    const changes = wake?.changes.filter(({ kind }) => kind !== 'requested') ?? [];
    if (wake && changes.length > 0) queue.set(key, { ...wake, changes });
    else queue.delete(key);
  });
  return done('The request is cancelled.');
}

export function draft(threadId: string, instruction: string): Outcome {
  if (instruction.length > LONGEST_INSTRUCTION)
    return refused(`That is ${instruction.length} characters; say it in ${LONGEST_INSTRUCTION} or fewer.`);
  let queued = false;
  const report = workOn(threadId, drafterObstacle, ({ ledger, clock }) => {
    enqueue(ledger, replyDrafter.id, threadId, { at: clock.now(), changes: [{ kind: 'requested', instruction }] });
    queued = true;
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
    endWaiting(parts);
    const tuned = parts.registry().agents.find(({ id }) => id === summarizer.id) ?? summarizer;
    return attempt(() => summarizeThread(threadId, contextFor(parts, tuned)));
  });
  if (!result.ok && hasCode(result.error, 'deadline'))
    throw new MailroomError(
      'deadline',
      'The summary could not be made in the time that a card has. Try again shortly.',
    );
  return unwrap(result);
}
