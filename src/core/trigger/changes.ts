import type { ThreadRecord } from '../ledger/records';
import { unique, without } from '../lists';
import type { MailEvent } from '../ports/mailbox';
import { type Change, isOwnersLabelling, isRealMail } from '../thread';

const byOwner = (kind: 'labelled' | 'unlabelled', label: string): Change => ({ kind, label, by: 'owner' });

function arrivalsIn({ messageId }: MailEvent, labels: string[]): Change[] {
  return (['SENT', 'INBOX'] as const).flatMap((label) =>
    labels.includes(label) ? [{ kind: 'arrived', label, messageId }] : [],
  );
}

function messageChanges(event: MailEvent, record: ThreadRecord | undefined, managed: string[]): Change[] {
  const { kind, labels, changed, messageId } = event;
  const isOurDraft = messageId === record?.draft?.messageId;
  if (kind === 'labelled' && changed.some((label) => label === 'TRASH' || label === 'SPAM'))
    return [{ kind: 'binned' }];
  if (kind === 'added' && labels.includes('DRAFT')) return isOurDraft ? [] : [{ kind: 'draft-changed' }];
  if (kind === 'deleted') return isOurDraft || labels.includes('DRAFT') ? [{ kind: 'draft-changed' }] : [];
  if (!isRealMail(event) || messageId === record?.own) return [];

  const ours = labels.filter((label) => managed.includes(label));
  if (kind === 'added') return [...arrivalsIn(event, labels), ...ours.map((label) => byOwner('labelled', label))];
  if (kind === 'unlabelled') {
    // Rescued from spam or trash, where it was left alone.
    const rescued = changed.includes('TRASH') || changed.includes('SPAM');
    return rescued && ours.length === 0 && !record?.overruled ? arrivalsIn(event, without(labels, ['SENT'])) : [];
  }
  // Moving mail back to the inbox makes it new only if nobody has decided about it yet.
  const decided = ours.length > 0 || record?.overruled || labels.includes('SENT');
  return arrivalsIn(event, decided ? without(changed, ['INBOX']) : changed);
}

/**
 * History does not say who changed a label, and our own changes come back in it. So only a label's last event
 * counts, and only where it disagrees with the ledger, or reverses another event of the same label.
 */
function labelChange(label: string, events: MailEvent[], record: ThreadRecord | undefined): Change[] {
  const on = events[events.length - 1]?.kind === 'labelled';
  const isReversed = events.some(({ kind }) => kind === (on ? 'unlabelled' : 'labelled'));
  const isNews = record === undefined || isReversed || on !== record.labels.includes(label);
  return isNews ? [byOwner(on ? 'labelled' : 'unlabelled', label)] : [];
}

/** What one thread's events amount to, in order, without the echoes of our own work. */
export function changesIn(events: MailEvent[], record: ThreadRecord | undefined, managed: string[]): Change[] {
  const eventsOf = new Map(managed.map((label) => [label, events.filter(({ changed }) => changed.includes(label))]));
  return events.flatMap((event) => [
    ...messageChanges(event, record, managed),
    ...event.changed.flatMap((label) => {
      const own = eventsOf.get(label) ?? [];
      const cameWithMail = events.some(({ kind, labels }) => kind === 'added' && labels.includes(label));
      return own[own.length - 1] === event ? labelChange(label, own, cameWithMail ? undefined : record) : [];
    }),
  ]);
}

/** A label that was deleted comes off without a name. Unless the record drops it too, putting it on again looks like an echo. */
export function dropDeletedLabels(events: MailEvent[], record: ThreadRecord | undefined): void {
  const deletions = events.filter(({ kind, changed }) => kind === 'unlabelled' && changed.length === 0);
  if (!record || deletions.length === 0) return;
  record.labels = record.labels.filter((label) => deletions.some(({ labels }) => labels.includes(label)));
}

/** Only now can our echoes be told from the owner's changes, and a replay after an overflow needs to tell them too. */
export function noteAuthors(record: ThreadRecord, events: MailEvent[], changes: Change[], managed: string[]): void {
  const changed = events.flatMap((event) => event.changed).filter((label) => managed.includes(label));
  const owners = changes.filter(isOwnersLabelling).map(({ label }) => label);
  const ours = without(unique([...(record.changedByUs ?? []), ...changed]), owners);
  record.changedByUs = ours.length > 0 ? ours : undefined;
}

export function applyChanges(record: ThreadRecord, changes: Change[], categories: string[]): void {
  for (const change of changes) {
    if (change.kind === 'labelled') record.labels = unique([...record.labels, change.label]);
    if (change.kind === 'unlabelled') record.labels = without(record.labels, [change.label]);
    if (change.kind === 'labelled' || change.kind === 'unlabelled') {
      if (categories.includes(change.label)) delete record.why;
      record.overruled = record.labels.length === 0 || undefined;
    }
    if (change.kind === 'arrived') delete record.overruled;
  }
}
