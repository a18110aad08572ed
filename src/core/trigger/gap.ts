import { unwrap } from '../errors';
import type { Ledger } from '../ledger/ledger';
import type { RelabelIntent } from '../ledger/records';
import { groupBy, unique } from '../lists';
import { MINUTE } from '../local-time';
import type { Mailbox, MailEvent } from '../ports/mailbox';
import type { Roster } from '../roster';
import { changedBy } from './giving-way';

const OVERLAP = 10 * MINUTE;
const MOST_FOUND = 3000;

const waitingRelabels = ({ outbox }: Ledger): RelabelIntent[] =>
  [...outbox.values()].filter((intent) => intent.kind === 'relabel');

function labelEvents(label: string, ledger: Ledger, mailbox: Mailbox): MailEvent[] {
  const listed = mailbox.threadsWith(label, ledger.head.cursor, MOST_FOUND);
  const present = new Set(listed.map(({ id }) => id));
  const known = new Set([...ledger.threads].flatMap(([id, { labels }]) => (labels.includes(label) ? [id] : [])));
  const stillToWrite = (id: string): boolean =>
    waitingRelabels(ledger).some((intent) => intent.threadId === id && changedBy(intent).includes(label));
  const gained = listed.flatMap(({ id, changed }) => (changed && !known.has(id) ? [id] : []));
  const lost = listed.length < MOST_FOUND ? [...known].filter((id) => !present.has(id)) : [];

  const events = (kind: MailEvent['kind'], threadIds: string[]): MailEvent[] =>
    threadIds
      .filter((id) => !stillToWrite(id))
      .map((threadId) => ({ kind, threadId, messageId: '', labels: [], changed: [label] }));
  return [...events('unlabelled', lost), ...events('labelled', gained)];
}

function mailEvents(ledger: Ledger, mailbox: Mailbox, roster: Roster): MailEvent[] {
  const { syncedAt, forgotAt = 0 } = ledger.head;
  // Only the records tell new mail from old in the overlap, so it ends where they may have been evicted.
  const after = Math.max(syncedAt - OVERLAP, Math.min(syncedAt, forgotAt));
  const searches = [{ after }, { after, label: 'INBOX', withoutLabels: roster.managed }, { after, label: 'SENT' }];
  const [all = [], unsorted = [], sent = []] = mailbox.search(searches, MOST_FOUND).map(unwrap);
  const found = { INBOX: new Set(unsorted.map(({ id }) => id)), SENT: new Set(sent.map(({ id }) => id)) };

  return [...groupBy(all.reverse(), ({ threadId }) => threadId)].flatMap(([threadId, messages]) => {
    const seen = messages.findIndex(({ id }) => id === ledger.threads.get(threadId)?.newest);
    return messages.slice(seen + 1).flatMap(({ id }): MailEvent[] => {
      const labels = Object.entries(found).flatMap(([label, ids]) => (ids.has(id) ? [label] : []));
      return labels.length > 0 ? [{ kind: 'added', threadId, messageId: id, labels, changed: [] }] : [];
    });
  });
}

/** When the cursor has expired: the history that Gmail forgot, pieced together by search. */
export function reconstructHistory(
  ledger: Ledger,
  mailbox: Mailbox,
  roster: Roster,
): { events: MailEvent[]; cursor: string } {
  // The cursor comes first, so that whatever happens during the searches is seen later.
  const cursor = mailbox.currentCursor();
  // A write that is still waiting must not take off a label that the owner has put on meanwhile.
  const atRisk = waitingRelabels(ledger).flatMap(({ remove }) => remove);
  const watched = unique([...roster.agents.flatMap(roster.watchedBy), ...atRisk]).filter((label) =>
    roster.managed.includes(label),
  );
  const events = [
    ...watched.flatMap((label) => labelEvents(label, ledger, mailbox)),
    ...mailEvents(ledger, mailbox, roster),
  ];
  return { events, cursor };
}
