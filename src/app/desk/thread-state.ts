import { categorizer } from '../../agents/categorizer/agent';
import type { SortingNote } from '../../agents/categorizer/labels';
import { followUp } from '../../agents/follow-up/agent';
import { AWAITING, followUpSettings, type Wait, waitIn } from '../../agents/follow-up/waits';
import { categoriesIn } from '../../core/agent';
import { last } from '../../core/lists';
import { memoryOf } from '../../core/memory';
import type { MessageStub } from '../../core/ports/mailbox';
import type { Action } from '../../core/records';
import { formatDate } from '../../core/time';
import { afterWorkingDays, workingTimeSettings } from '../../core/working-time';
import type { ThreadView } from '../../sidebar/views';
import { contextFor } from '../agent-context';
import type { App } from '../assemble';

type State = Pick<ThreadView, 'state' | 'why'>;

/** A thread as Gmail shows it now, which the ledger may have yet to hear of. */
export interface OpenThread {
  id: string;
  /** Its real mail, oldest first. Empty while Gmail does not answer. */
  messages: MessageStub[];
  /** Those of Mailroom's labels that it carries. */
  labels: string[];
  category: string | undefined;
}

const isSent = ({ labels }: MessageStub): boolean => labels.includes('SENT') && !labels.includes('INBOX');

const sortingNote = ({ ledger }: App, threadId: string): SortingNote | undefined =>
  memoryOf(categorizer.id, ledger).note(threadId);

export function lastAction({ ledger }: App, id: string, wanted: (action: Action) => boolean): Action | undefined {
  return last([...ledger.journal.values()].filter((action) => action.threadId === id && wanted(action)));
}

/** The newest message in the inbox, if neither Mailroom nor the owner has decided about it. */
export function unsortedMessage(parts: App, threadId: string, messages: MessageStub[]): MessageStub | undefined {
  const newest = last(messages.filter(({ labels }) => labels.includes('INBOX')));
  if (!newest) return undefined;
  const { own, overruled } = parts.ledger.threads.get(threadId) ?? {};
  const deciding = parts.registry().labels.filter(({ when, succeeds }) => (when ?? succeeds) !== undefined);
  const isDecided =
    deciding.some(({ name }) => newest.labels.includes(name)) ||
    [own, sortingNote(parts, threadId)?.on].includes(newest.id) ||
    (overruled && newest.date <= parts.ledger.head.syncedAt);
  return isDecided ? undefined : newest;
}

function reasonFor(parts: App, { id, messages }: OpenThread, category: string): string {
  const { ledger, registry } = parts;
  const record = ledger.threads.get(id);
  if (!categoriesIn(registry().labels).includes(category)) return `It has been dealt with. ${record?.why ?? ''}`.trim();
  if (record?.why && record.labels.includes(category)) return record.why;

  // Our own label comes with its reason, so on a thread that we remember, or have not seen yet, this is the owner's.
  const note = sortingNote(parts, id);
  const isRemembered = record !== undefined && !record.rebuiltWith?.includes(category);
  if (!isRemembered && !messages.every(({ date }) => date > ledger.head.syncedAt))
    return 'This thread is older than what Mailroom remembers, so its reason is gone.';
  return note?.as && note.as !== category ? `You chose this. Mailroom had said ${note.as}.` : 'You chose this.';
}

function nudgeNews(parts: App, threadId: string, wait: Wait | undefined): string {
  const { ledger, registry, settings, timeZone } = parts;
  if (ledger.threads.get(threadId)?.draft?.agent === followUp.id) return 'A nudge has been drafted.';
  if (!wait || !registry().isOn(followUp)) return '';
  const days = settings.get(followUpSettings.days);
  const due = afterWorkingDays(wait.since, days, settings.get(workingTimeSettings.days), timeZone());
  return `If none comes, a nudge is due on ${formatDate(due, timeZone())}.`;
}

function awaiting(parts: App, { id, messages, labels }: OpenThread): State {
  const newest = last(messages);
  const isNews = newest && !isSent(newest) && newest.date > parts.ledger.head.syncedAt;
  const wait = waitIn({ id, labels, changes: [], isLastTry: false }, contextFor(parts, followUp));
  const why = isNews
    ? 'A message has come. The next run sees whether it is the answer.'
    : `You are waiting for an answer to your mail. ${nudgeNews(parts, id, wait)}`;
  return { state: AWAITING, why: why.trim() };
}

function withoutLabel(parts: App, { id, messages }: OpenThread): State {
  const record = parts.ledger.threads.get(id);
  const newest = last(messages);
  if (newest && isSent(newest)) {
    return messages.every(isSent)
      ? { state: 'Sent by you', why: 'Only incoming mail is sorted.' }
      : { state: 'Answered', why: 'You wrote last, so nothing is owed. It is sorted again when new mail comes.' };
  }
  const labelling = lastAction(parts, id, ({ kind }) => kind === 'label');
  const notSorted = (why: string): State => ({ state: 'Not sorted', why });
  if (labelling?.dryRun) return notSorted(`The dry run would label it ${labelling.summary}. ${labelling.reason}`);
  if (unsortedMessage(parts, id, messages)) return { state: 'Not sorted yet', why: '' };
  if (labelling?.agent === 'undo') return notSorted('You undid its label. It stays off until new mail comes.');
  if (record?.overruled || record?.labels.length)
    return notSorted('You took the label off. It stays off until new mail comes.');
  return notSorted('Mailroom sorts mail in the inbox. It leaves archived mail, spam and trash alone.');
}

/** How a thread stands, and why. */
export function stateOf(parts: App, thread: OpenThread): State {
  const { id, messages, labels, category } = thread;
  if (category === undefined) return labels.includes(AWAITING) ? awaiting(parts, thread) : withoutLabel(parts, thread);

  const newest = last(messages);
  const isJustAnswered = newest && isSent(newest) && newest.date > parts.ledger.head.syncedAt;
  if (category === 'reply_needed' && isJustAnswered)
    return { state: 'Answered', why: 'You wrote last. The next run looks at reply_needed again.' };
  const reasons = [
    reasonFor(parts, thread, category),
    labels.includes(AWAITING) && awaiting(parts, thread).why,
    unsortedMessage(parts, id, messages) && 'Its newest message is not sorted yet.',
  ];
  return { state: category, why: reasons.filter(Boolean).join('\n') };
}
