import { unwrap } from './errors';
import type { Ledger } from './ledger';
import { last, unique, zip } from './lists';
import type { Mailbox, MailEvent } from './ports/mailbox';
import type { Registry } from './registry';
import { isRealMail } from './thread';

/** An outline costs 40 units, so more threads than this are looked for by label instead. */
const MOST_OUTLINED = 20;
const MOST_PENDING_MESSAGES = 2000;

function byOutline(threadIds: string[], mailbox: Mailbox, registry: Registry): [string, string[]][] {
  return zip(threadIds, mailbox.outlines(threadIds)).flatMap(([id, outline]): [string, string[]][] => {
    if (!outline.ok) return [];
    const carried = outline.value.filter(isRealMail).flatMap(({ labels }) => labels);
    return [[id, registry.managed.filter((label) => carried.includes(label))]];
  });
}

/** Finds only the labels that say that something is owed, as the others are on too many threads. */
function bySearch(threadIds: string[], mailbox: Mailbox, registry: Registry): [string, string[]][] {
  if (threadIds.length === 0) return [];
  const pending = registry.labels.flatMap(({ name, pending }) => (pending ? [name] : []));
  const carriers = mailbox
    .search(
      pending.map((label) => ({ label })),
      MOST_PENDING_MESSAGES,
    )
    .map((found) => new Set(unwrap(found).map(({ threadId }) => threadId)));
  return threadIds.map((id) => [id, pending.filter((_, index) => carriers[index]?.has(id))]);
}

/** The ledger is bounded, so mail may come in a thread that is still open and has no record. Gmail has its labels. */
export function labelsOfForgotten(
  threadIds: string[],
  ledger: Ledger,
  mailbox: Mailbox,
  registry: Registry,
): Map<string, string[]> {
  const unknown = unique(threadIds).filter((id) => !ledger.threads.has(id));
  const isWorthOutlines = ledger.head.forgotAt !== undefined && unknown.length > 0 && unknown.length <= MOST_OUTLINED;
  const outlined = new Map(isWorthOutlines ? byOutline(unknown, mailbox, registry) : []);
  const rest = unknown.filter((id) => !outlined.has(id));
  return new Map([...outlined, ...bySearch(rest, mailbox, registry)]);
}

/** A change of labels shows the message's other labels too, at no cost. */
export function labelsShownBy(events: MailEvent[], { managed }: Registry): string[] {
  const shown = last(events.filter(({ changed }) => changed.length > 0))?.labels ?? [];
  const changed = events.flatMap((event) => event.changed);
  return managed.filter((label) => shown.includes(label) && !changed.includes(label));
}

/** Gives a thread that has no record one with the labels that Gmail showed. */
export function rebuildRecord(ledger: Ledger, threadId: string, labels: string[] | undefined): void {
  if (labels?.length && !ledger.threads.has(threadId))
    Object.assign(ledger.touch(threadId), { labels, rebuiltWith: labels });
}
