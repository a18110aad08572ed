import type { Workbench } from './executor/workbench';

/**
 * Starts a blank ledger from the mailbox as it stands. All that came before is a blind spot, which the agents
 * search if they care to.
 */
export function adoptMailbox({ ledger, mailbox, roster, clock }: Workbench, occasion: 'setup' | 'found-missing'): void {
  const missing = mailbox.missingLabels();
  const cursor = mailbox.currentCursor();
  const now = clock.now();
  Object.assign(ledger.head, { cursor, syncedAt: now, blindSpot: { noticedAt: now } });
  if (occasion === 'found-missing' && missing.length < roster.labels.length) ledger.head.lostAt = now;
  for (const { id, schedule } of roster.agents) {
    if (schedule && !ledger.schedules.has(id)) ledger.schedules.set(id, { at: now });
  }
  ledger.save();
}
