// One way of drafting replies, for every agent: triage.ts decides, writer.ts writes, and cards.ts shows the result.

import type { AgentContext } from '../core/agent';
import { batchOf } from '../core/batches';
import type { AgentAction, AgentCards } from '../core/cards';
import type { Effect } from '../core/effects';
import { attempt, unwrap } from '../core/errors';
import { lazy } from '../core/lists';
import { holdsDraftBy, type Thread } from '../core/thread';
import { draftActions, draftSections } from './cards';
import { askedBy, type Drafter, triage } from './triage';
import { replyWriter } from './writer';

export type { Audience, Drafter } from './triage';
export { STOCK_PHRASES } from './voice';
export { draftSample } from './writer';

/** What an agent needs in order to draft replies with its own instructions. */
export interface ReplyDrafts {
  /** Drafts where the label has appeared or the owner has asked, and withdraws drafts that have lost their purpose. */
  handle(threads: Thread[], context: AgentContext): Effect[];
  /** For the agent's `cards.thread`: its draft, with receipts, gaps and Refine. */
  sections: NonNullable<AgentCards['thread']>;
  actions: Record<string, AgentAction>;
}

export function replyDrafts(drafter: Drafter): ReplyDrafts {
  function handle(threads: Thread[], context: AgentContext): Effect[] {
    const writer = lazy(() => attempt(() => replyWriter(context)));
    const concerned = batchOf(threads).step((thread) => {
      if (!askedBy(thread, drafter)) return holdsDraftBy(drafter.agent, thread) ? thread : [];
      // While the model or the knowledge is unavailable, this makes the thread wait before any of it is read.
      unwrap(writer());
      return thread;
    });
    const assignments = triage(concerned, drafter, context);
    return assignments.items.length > 0 ? unwrap(writer())(assignments) : assignments.effects;
  }
  return {
    handle,
    sections: (thread, context) => draftSections(thread, drafter, context),
    actions: draftActions(drafter),
  };
}
