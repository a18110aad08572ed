// What an agent's cards, actions and checks can see.
import type { Agent } from '../core/agent';
import type { AgentStatus, CardContext, CheckDepth, Finding, OpenThread } from '../core/cards';
import { attempt, hasCode, unwrap } from '../core/errors';
import { copyOf, sumOf } from '../core/lists';
import type { MessageStub } from '../core/ports/mailbox';
import { queueKey } from '../core/queue';
import { isRealMail } from '../core/thread';
import { contextFor } from './agent-context';
import type { App } from './assemble';

export const usesModel = ({ models }: App): boolean => models.describe().provider !== 'none';

/** Undefined while Gmail will not answer, as when a backlog has used this minute's quota. */
export function outlineOf({ mailbox }: App, threadId: string): MessageStub[] | undefined {
  const read = attempt(() => mailbox.outlines([threadId]).flatMap(unwrap));
  return !read.ok && hasCode(read.error, 'quota', 'deadline', 'unavailable') ? undefined : unwrap(read);
}

/** Labels come from Gmail where they can, as the ledger has yet to hear what the owner did since the last run. */
export function labelsOn({ ledger, registry }: App, threadId: string, outline: MessageStub[] | undefined): string[] {
  const carried = outline?.filter(isRealMail).flatMap(({ labels }) => labels) ?? ledger.threads.get(threadId)?.labels;
  return registry().labels.flatMap(({ name }) => (carried?.includes(name) ? [name] : []));
}

/** An agent gets a copy, so that it can change neither the ledger nor what the next agent sees. */
export function openThread(app: App, agent: Agent, id: string, outline: MessageStub[] | undefined): OpenThread {
  const { threads, drafts, queue, journal } = app.ledger;
  const record = threads.get(id);
  const { why, overruled, own, rebuiltWith } = record ?? {};
  return copyOf({
    id,
    outline,
    messages: outline?.filter(isRealMail) ?? [],
    labels: labelsOn(app, id, outline),
    known: record && { labels: record.labels, why, overruled, own, rebuiltWith },
    draft: record?.draft && { ...record.draft, ...drafts.get(id) },
    waiting: queue.get(queueKey(agent.id, id))?.changes ?? [],
    actions: [...journal.values()].filter(({ threadId }) => threadId === id),
  });
}

export function cardContextFor(app: App, agent: Agent): CardContext {
  const { ledger, registry, knowledge } = app;
  const statusOf = (each: Agent): AgentStatus => ({
    id: each.id,
    name: each.name,
    mode: registry().modeOf(each),
    may: [...registry().permissionsOf(each)],
    watches: [...registry().watchedBy(each)],
  });
  return {
    ...contextFor(app, agent),
    // These two throw on a wrong setting, which should spoil only the cards that ask.
    get mode() {
      return registry().modeOf(agent);
    },
    get usesModel() {
      return usesModel(app);
    },
    syncedAt: ledger.head.syncedAt,
    agents: () => registry().agents.map(statusOf),
    journal: () => copyOf([...ledger.journal.values()]),
    tally: (counters, days = [...ledger.tallies.keys()]) =>
      sumOf(days, (day) => sumOf(counters, (name) => ledger.tallies.get(day)?.[name] ?? 0)),
    thread: (id) => openThread(app, agent, id, outlineOf(app, id)),
    rereadFolder: () => knowledge.refresh(),
  };
}

/** What the agent's own check finds. It throws if that does. */
export function findingsOf(app: App, agent: Agent, depth: CheckDepth = 'quick'): Finding[] {
  return agent.check?.(cardContextFor(app, agent), depth) ?? [];
}
