import type { Workbench } from './executor/workbench';
import type { Ledger } from './ledger/ledger';
import type { Roster } from './roster';

/**
 * Starts a blank ledger from the mailbox as it stands. All that came before is a blind spot, which the agents
 * search if they care to.
 */
export function adoptMailbox({ ledger, mailbox, roster, clock }: Workbench, occasion: 'setup' | 'found-missing'): void {
  const missing = mailbox.missingLabels();
  const cursor = mailbox.currentCursor();
  const now = clock.now();
  Object.assign(ledger.head, { cursor, syncedAt: now, installedAt: now, blindSpot: { noticedAt: now } });
  if (occasion === 'found-missing' && missing.length < roster.labels.length) ledger.head.lostAt = now;
  for (const { id, schedule } of roster.agents) {
    if (schedule && !ledger.schedules.has(id)) ledger.schedules.set(id, { at: now });
  }
  ledger.save();
}

/** The first release left the search to each agent, which remembered here that it had finished. */
const searchedKey = (agentId: string): string => `${agentId}/searched-blind-spot`;

/** Asks each agent that has a `findWork` for its backlog, once. That includes an agent added after the install. */
export function openBacklogs({ head, slots }: Ledger, { agents }: Roster): void {
  const { from, noticedAt } = head.blindSpot;
  head.installedAt ??= noticedAt;
  for (const { id, findWork } of agents) {
    if (!findWork || head.backlogsOpened?.includes(id)) continue;
    head.backlogsOpened = [...(head.backlogsOpened ?? []), id];
    const searched = slots.get(searchedKey(id));
    if (searched === true || searched === noticedAt) continue;
    head.missed = [...(head.missed ?? []), { agent: id, since: searched === undefined ? undefined : from }];
  }
}
