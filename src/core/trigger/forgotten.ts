import { unwrap } from '../errors';
import type { Ledger } from '../ledger/ledger';
import { last, unique, zip } from '../lists';
import type { Mailbox, MailEvent } from '../ports/mailbox';
import type { Roster } from '../roster';
import { isRealMail } from '../thread';

/** An outline costs 40 units, so more threads than this are looked for by label instead. */
const MOST_OUTLINED = 20;
const MOST_PENDING_MESSAGES = 2000;

export interface FoundLabels {
  labels: string[];
  /** False when the thread may have others. */
  isComplete: boolean;
}

function byOutline(threadIds: string[], mailbox: Mailbox, roster: Roster): [string, FoundLabels][] {
  return zip(threadIds, mailbox.outlines(threadIds)).flatMap(([id, outline]): [string, FoundLabels][] => {
    if (!outline.ok) return [];
    const carried = outline.value.filter(isRealMail).flatMap(({ labels }) => labels);
    return [[id, { labels: roster.managed.filter((label) => carried.includes(label)), isComplete: true }]];
  });
}

function bySearch(threadIds: string[], mailbox: Mailbox, roster: Roster): [string, FoundLabels][] {
  if (threadIds.length === 0) return [];
  const pending = roster.labels.flatMap(({ name, pending }) => (pending ? [name] : []));
  const carriers = mailbox
    .search(
      pending.map((label) => ({ label })),
      MOST_PENDING_MESSAGES,
    )
    .map((found) => new Set(unwrap(found).map(({ threadId }) => threadId)));
  return threadIds.map((id) => [
    id,
    { labels: pending.filter((_, index) => carriers[index]?.has(id)), isComplete: false },
  ]);
}

/** The ledger is bounded, so mail may come in a thread that is still open and has no record. Gmail has its labels. */
export function labelsOfForgotten(
  threadIds: string[],
  ledger: Ledger,
  mailbox: Mailbox,
  roster: Roster,
): Map<string, FoundLabels> {
  const unknown = unique(threadIds).filter((id) => !ledger.threads.has(id));
  const isWorthOutlines = ledger.head.forgotAt !== undefined && unknown.length > 0 && unknown.length <= MOST_OUTLINED;
  const outlined = new Map(isWorthOutlines ? byOutline(unknown, mailbox, roster) : []);
  const rest = unknown.filter((id) => !outlined.has(id));
  return new Map([...outlined, ...bySearch(rest, mailbox, roster)]);
}

/** A change of labels shows the message's other labels too, at no cost. */
export function labelsShownBy(events: MailEvent[], { managed }: Roster): FoundLabels {
  const shown = last(events.filter(({ changed }) => changed.length > 0))?.labels ?? [];
  const changed = events.flatMap((event) => event.changed);
  return { labels: managed.filter((label) => shown.includes(label) && !changed.includes(label)), isComplete: false };
}

/** Gives a thread that has no record one with the labels that Gmail showed. */
export function rebuildRecord(ledger: Ledger, threadId: string, found: FoundLabels | undefined): void {
  if (!found || ledger.threads.has(threadId)) return;
  const record = ledger.touch(threadId);
  record.labels = found.labels;
  if (found.isComplete && found.labels.length > 0) record.rebuiltWith = found.labels;
}
