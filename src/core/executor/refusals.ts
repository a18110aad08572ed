import { type ErrorCode, MailroomError } from '../errors';
import type { Ledger } from '../ledger/ledger';
import { HOUR, MINUTE } from '../local-time';
import type { Slot } from '../ports/platform';
import type { Workbench } from './workbench';

const LONGEST_REST = 30 * MINUTE;

/** Gmail has not been taking an agent's drafts or mails. */
interface Refusals {
  code: ErrorCode;
  message: string;
  since: number;
  restUntil: number;
}

const refusalsOf = (agent: string, ledger: Ledger): Slot<Refusals | undefined> => ledger.slot(`refusals:${agent}`);

export function noteRefusal({ ledger, clock }: Workbench, agent: string, { code, message }: MailroomError): void {
  if (code === 'deadline') return;
  const slot = refusalsOf(agent, ledger);
  const [earlier, now] = [slot.get(), clock.now()];
  const since = earlier && now < earlier.restUntil + 2 * HOUR ? earlier.since : now;
  slot.set({ code, message, since, restUntil: now + Math.min((now - since) / 2, LONGEST_REST) });
}

export function forgetRefusals({ ledger }: Workbench, agent: string): void {
  refusalsOf(agent, ledger).set(undefined);
}

/** Every attempt costs model calls, which the other agents need too. So the longer it has lasted, the longer the rest. */
export function restRefusedAgents({ ledger, roster, journal, clock }: Workbench): void {
  for (const { id } of roster.agents) {
    const refusals = refusalsOf(id, ledger).get();
    if (refusals && clock.now() < refusals.restUntil)
      journal.fault(id, new MailroomError(refusals.code, refusals.message));
  }
}
