import type { Ledger } from '../ledger/ledger';
import type { RelabelIntent } from '../ledger/records';
import { without } from '../lists';
import type { MailEvent } from '../ports/mailbox';
import { arrivals, type Change, isOwnersLabelling, supersedes } from '../thread';
import { releaseKeptMail } from './overflow';

const entersInbox = ({ kind, labels, changed }: MailEvent): boolean =>
  (kind === 'added' && labels.includes('INBOX')) || (kind === 'labelled' && changed.includes('INBOX'));

/** The labels that the write would change. It also names others, to be sure that they are off. */
export function changedBy({ add, remove, before = [] }: RelabelIntent): string[] {
  return [...without(add, before), ...before.filter((label) => remove.includes(label))];
}

function strike(intent: RelabelIntent, decided: string[]): void {
  intent.add = without(intent.add, decided);
  intent.remove = without(intent.remove, decided);
  intent.manner ??= 'final';
}

/**
 * A swap of labels is one write. So if the old label came off and the new one never came on, that was not our swap
 * but the owner clearing the thread, and the ledger goes back to what it was before.
 */
export function dropForestalledSwap(ledger: Ledger, threadId: string, events: MailEvent[]): void {
  const shows = (kind: MailEvent['kind'], labels: string[]): boolean =>
    events.some((event) => event.kind === kind && event.changed.some((label) => labels.includes(label)));
  for (const [key, intent] of ledger.outbox) {
    if (intent.kind !== 'relabel' || intent.threadId !== threadId) continue;
    const { add, remove, before = [] } = intent;
    const [coming, going] = [without(add, before), before.filter((label) => remove.includes(label))];
    if (coming.length === 0 || shows('labelled', coming) || !shows('unlabelled', going)) continue;
    ledger.touch(threadId).labels = before;
    ledger.outbox.delete(key);
  }
}

/** What has happened to a thread outranks what we still meant to do to it, and what we could undo. */
export function giveWay(ledger: Ledger, threadId: string, events: MailEvent[], changes: Change[]): void {
  const [isSuperseded, isInInbox] = [supersedes(changes), events.some(entersInbox)];
  if (isSuperseded || isInInbox || arrivals({ changes }, 'SENT').length > 0) ledger.undo.delete(threadId);
  if (isSuperseded) releaseKeptMail(ledger, threadId);
  if (!isSuperseded && !isInInbox) return;

  const decided = [...changes.filter(isOwnersLabelling).map(({ label }) => label), ...(isInInbox ? ['INBOX'] : [])];
  for (const [key, intent] of ledger.outbox) {
    if (intent.kind === 'relabel' && intent.threadId === threadId) strike(intent, decided);
    const step = intent.kind === 'held' ? intent.step : undefined;
    if (step?.kind === 'relabel' && step.threadId === threadId && step.remove.length > 0) ledger.outbox.delete(key);
  }
}
