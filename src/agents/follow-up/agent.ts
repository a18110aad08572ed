import { type AgentContext, defineAgent } from '../../core/agent';
import type { Effect } from '../../core/effects';
import { hasCode, isAboutOneItem } from '../../core/errors';
import type { Thread } from '../../core/thread';
import { findSent } from './backlog';
import { followThreads, unitsToFollow } from './follow-threads';
import { followUpSettings } from './settings';
import { AWAITING, dropOldestWaits, FOLLOW_UP, wakeOverdue } from './waits';

/**
 * A retry in an outage stops the agent for this run, before `postLabel` has seen the answers that came in. So sent
 * mail that must wait is queued behind them, and reports the outage from there.
 */
function followNews(threads: Thread[], context: AgentContext): Effect[] {
  return followThreads(threads, context).map((effect) => {
    if (effect.kind !== 'retry' || isAboutOneItem(effect.error) || hasCode(effect.error, 'deadline', 'not-found'))
      return effect;
    const changes = threads.find(({ id }) => id === effect.threadId)?.changes ?? [];
    return { kind: 'wake', threadId: effect.threadId, changes };
  });
}

export const followUp = defineAgent({
  id: FOLLOW_UP,
  name: 'Follow-ups',
  settings: followUpSettings,
  labels: [{ name: AWAITING, color: '#4a86e8', pending: true }],
  watches: ['SENT', AWAITING],
  followsThreads: true,
  may: ['label', 'draft'],
  unitsFor: unitsToFollow,
  onLabel: (threads, context) => [...dropOldestWaits(context), ...followNews(threads, context)],
  postLabel: (context) => [
    ...dropOldestWaits(context),
    ...(context.unfinished().length > 0 ? followThreads(context.unfinished(), context) : wakeOverdue(context)),
  ],
  findWork: findSent,
});
