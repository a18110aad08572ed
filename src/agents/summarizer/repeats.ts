import type { AgentContext } from '../../core/agent';
import type { Effect } from '../../core/effects';
import { unwrap } from '../../core/errors';
import { unique, without, zip } from '../../core/lists';
import type { MessageStub } from '../../core/ports/mailbox';
import { arrivals, isRealMail, type Thread } from '../../core/thread';
import { summarizerSettings } from './settings';
import { MOST_LISTED, type Pile, type WaitingThread } from './waiting';

/** By the owner's label, when a digest last took all of its threads. */
const DIGESTED_AT = 'digested-at';
const REOPENED = 'reopened';
const MOST_REOPENED = 200;
/** Each costs 40 Gmail units. */
const MOST_CHECKED = 50;

/** Notes the `summarized` threads that have had a reply, for the owner's next digests. */
export function noteReplies(threads: Thread[], { memory, settings }: AgentContext): Effect[] {
  if (!settings.get(summarizerSettings.customLabels)?.length) return [];
  const isReopened = (thread: Thread): boolean =>
    thread.labels.includes('summarized')
      ? arrivals(thread, 'INBOX').length > 0
      : thread.changes.some((each) => each.kind === 'unlabelled' && each.label === 'summarized' && each.by === 'agent');
  const ids = threads.filter(isReopened).map(({ id }) => id);
  const value = unique([...(memory.recall<string[]>(REOPENED) ?? []), ...ids]).slice(-MOST_REOPENED);
  return ids.length > 0 ? [{ kind: 'remember', key: REOPENED, value }] : [];
}

export function allDigested({ settings, memory, now }: AgentContext): Effect[] {
  const labels = settings.get(summarizerSettings.customLabels) ?? [];
  if (labels.length === 0 && !memory.recall(REOPENED)) return [];
  return [
    { kind: 'remember', key: DIGESTED_AT, value: Object.fromEntries(labels.map((label) => [label, now])) },
    { kind: 'remember', key: REOPENED, value: undefined },
  ];
}

/**
 * Gmail labels the messages that are there, so a later message without the label shows that the label is older. If
 * it is older than the last digest, or the thread was `summarized` when that message came, a digest has had it.
 */
function wasDigested(
  thread: WaitingThread,
  outline: MessageStub[],
  digestedAt: number,
  context: AgentContext,
): boolean {
  const messages = outline.filter(isRealMail);
  const next = messages[messages.findIndex(({ id }) => id === thread.messageIds[0]) + 1];
  if (!next || messages.some(({ labels }) => labels.includes('summarize'))) return false;
  return next.date < digestedAt || context.memory.recall<string[]>(REOPENED)?.includes(thread.id) === true;
}

/**
 * Sorting a reply takes `summarized` off, and the owner's label stays on the old messages. The thread's note then
 * keeps them out of the next digest. Where the note may have been evicted, Gmail has to tell.
 */
export function withoutRepeats(
  { label, threads }: Pile,
  context: AgentContext,
): { fresh: WaitingThread[]; repeats: WaitingThread[] } {
  const { mail, memory } = context;
  const digestedAt = memory.recall<Record<string, number>>(DIGESTED_AT)?.[label ?? ''] ?? 0;
  const after = Math.min(digestedAt, memory.forgotAt());
  if (after === 0 || threads.length === 0) return { fresh: threads, repeats: [] };

  const recent = new Set(
    mail
      .search([{ label, after }], MOST_LISTED)
      .flatMap(unwrap)
      .map(({ threadId }) => threadId),
  );
  const doubtful = threads.filter(({ id }) => !recent.has(id));
  const checked = doubtful.slice(0, MOST_CHECKED);
  const repeats = zip(checked, mail.outlines(checked.map(({ id }) => id))).flatMap(([thread, outline]) =>
    outline.ok && wasDigested(thread, outline.value, digestedAt, context) ? [thread] : [],
  );
  // Behind a repeat there may be more, so the unchecked wait for the next part or the next digest.
  const unchecked = repeats.length > 0 ? without(doubtful, checked) : [];
  return { fresh: without(threads, [...repeats, ...unchecked]), repeats };
}
