import {
  type AgentContext,
  afterWorkingDays,
  agentSettings,
  type Bookkeeping,
  type Change,
  DAY,
  type Effect,
  holdsDraftBy,
  type Thread,
  titled,
  wholeNumber,
  withdrawDraftBy,
  workingTimeSettings,
} from '../../sdk';

export const followUpSettings = {
  ...agentSettings('FOLLOW_UP'),
  days: titled(
    'Days before a nudge',
    wholeNumber('FOLLOW_UP_DAYS', 3, [1, 60], 'The working days of silence after which a nudge is drafted.'),
  ),
};

export const FOLLOW_UP = 'follow-up';
export const AWAITING = 'awaiting_reply';

const WAIT = 'wait:';
const MOST_WAITS = 300;

/** A nudge that is still to come. The label outlasts it, until the answer is there. */
export interface Wait {
  /** The owner's message that the nudge will follow. */
  about: string;
  /** When the silence began. */
  since: number;
}

export const waitIn = ({ id }: Pick<Thread, 'id'>, { memory }: AgentContext): Wait | undefined =>
  memory.recall(WAIT + id);

export const keepWait = (threadId: string, wait: Wait | undefined): Bookkeeping => ({
  kind: 'remember',
  key: WAIT + threadId,
  value: wait,
});

export const dropWait = (threadId: string): Bookkeeping => keepWait(threadId, undefined);

export const holdsNudge = (thread: Thread): boolean => holdsDraftBy(FOLLOW_UP, thread);

export const withdrawNudge = (thread: Thread, reason: string): Effect[] => withdrawDraftBy(FOLLOW_UP, thread, reason);

export function queueSent(threadId: string, messageIds: string[]): Effect[] {
  const changes = messageIds.map((messageId): Change => ({ kind: 'arrived', label: 'SENT', messageId }));
  return changes.length > 0 ? [{ kind: 'wake', threadId, changes }] : [];
}

export function nudgeDueAt(since: number, { settings, timeZone }: AgentContext): number {
  return afterWorkingDays(since, settings.get(followUpSettings.days), settings.get(workingTimeSettings.days), timeZone);
}

export function isOverdue(since: number, at: number, context: AgentContext): boolean {
  const days = context.settings.get(followUpSettings.days);
  // Every run asks this of every wait, and most are too young to need the calendar.
  if (at - since < (days - 1) * DAY) return false;
  return nudgeDueAt(since, context) <= at;
}

const waitsNewestFirst = ({ memory }: AgentContext): [string, Wait][] =>
  [...memory.recallAll<Wait>(WAIT)].sort(([, a], [, b]) => b.since - a.since);

/** When there are too many waits, the oldest get no nudge. Their label still comes off when the answer is there. */
export function dropOldestWaits(context: AgentContext): Effect[] {
  return waitsNewestFirst(context)
    .slice(MOST_WAITS)
    .map(([threadId]) => dropWait(threadId));
}

/** Queues the threads whose time is up, without a request. */
export function queueOverdue(context: AgentContext): Effect[] {
  const queued = context.memory.queued();
  return waitsNewestFirst(context)
    .slice(0, MOST_WAITS)
    .flatMap(([threadId, { since }]): Effect[] => {
      const isDue = !queued.has(threadId) && isOverdue(since, context.now, context);
      return isDue ? [{ kind: 'wake', threadId, changes: [{ kind: 'due' }] }] : [];
    });
}
