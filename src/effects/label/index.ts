/** Labelling and archiving. Both change a thread's labels, so they share one write for each thread. */
import { categoriesIn } from '../../core/agent';
import {
  type AnyEffectType,
  defineEffect,
  type EffectServices,
  type Origin,
  type Outcome,
} from '../../core/effect-type';
import type { ArchiveEffect, LabelEffect } from '../../core/effects';
import { MailroomError, type Result, success } from '../../core/errors';
import { shortReason } from '../../core/journal';
import { unique, without, zip } from '../../core/lists';
import { queueForAgents } from '../../core/queue';
import type { Intent, LabelChange } from '../../core/records';
import type { Registry } from '../../core/registry';
import { type Change, isOwnersLabelling } from '../../core/thread';
import { rememberForUndo, UNDO } from '../../core/undo';

const keyOf = ({ threadId }: { threadId: string }): string => `relabel ${threadId}`;

/** An agent of the first release has no `uses`, and keeps the right that it had to every agent's labels. */
function changeableBy(id: string, registry: Registry): string[] {
  const agent = registry.agents.find((each) => each.id === id);
  if (!agent) return [];
  return agent.uses === undefined ? registry.managed : [...registry.changeableBy(agent), ...registry.watchedBy(agent)];
}

function check({ add, remove }: LabelEffect, { engine: { registry } }: EffectServices, agent: string): void {
  const refusal = (label: string, why: string): MailroomError =>
    new MailroomError('not-allowed', `${agent} may not use the label "${label}", ${why}`);
  const [undeclared] = without([...add, ...remove], registry.managed);
  if (undeclared !== undefined) throw refusal(undeclared, 'which no agent declares.');
  const [foreign] = without([...add, ...remove], changeableBy(agent, registry));
  if (foreign !== undefined) throw refusal(foreign, `which is another agent's. Add it to "uses" if it should.`);
}

function describe({ add, remove, before = remove }: LabelChange, { mail }: EffectServices): Outcome {
  const removed = without(remove, ['INBOX']).filter((label) => before.includes(label));
  const parts = [
    ...add.map((label) => (label === 'INBOX' ? 'back in the inbox' : mail.labelName(label))),
    ...(add.length === 0 ? removed.map((label) => `removed ${mail.labelName(label)}`) : []),
    ...(remove.includes('INBOX') ? ['archived'] : []),
  ];
  return { kind: add.length + removed.length === 0 ? 'archive' : 'label', summary: parts.join(', ') };
}

function mannerOf({ add, remove }: LabelChange, { agent, entry, isFollowOn }: Origin): LabelChange['manner'] {
  if (agent === UNDO) return 'undoing';
  if (isFollowOn) return 'quiet';
  // Undoing the tidying-up after an owner's choice would set our label beside theirs.
  const tidiesUp = add.length === 0 && !remove.includes('INBOX') && entry?.changes.some(isOwnersLabelling);
  return tidiesUp ? 'final' : undefined;
}

/** The ledger changes before Gmail does, so that our change is never taken for the owner's when the history shows it. */
function prepare(effect: Omit<LabelEffect, 'kind'>, { engine }: EffectServices, origin: Origin): LabelChange {
  const { ledger, registry } = engine;
  const { threadId, messageIds, add, remove, reason } = effect;
  const record = ledger.touch(threadId);
  const manner = mannerOf(effect, origin);
  const earlier = ledger.outbox.get(keyOf(effect)) as LabelChange | undefined;
  const change: LabelChange = earlier
    ? {
        threadId,
        messageIds: earlier.messageIds && messageIds && unique([...earlier.messageIds, ...messageIds]),
        add: unique([...without(earlier.add, remove), ...add]),
        remove: unique([...without(earlier.remove, add), ...remove]),
        before: earlier.before,
      }
    : { threadId, messageIds, add, remove, before: record.labels };

  const categories = categoriesIn(registry.labels);
  record.labels = unique([...without(record.labels, remove), ...without(add, ['INBOX'])]);
  if (manner === 'undoing' || record.labels.length === 0) delete record.why;
  else if (add.some((label) => categories.includes(label))) record.why = shortReason(reason);
  return { ...change, manner };
}

/** The owner may have made a waiting change pointless, which leaves it with no labels. */
function write(intents: Intent<LabelChange>[], { engine: { mailbox } }: EffectServices): Result<unknown>[] {
  const useful = intents.filter(({ add, remove }) => add.length + remove.length > 0);
  if (useful.length === 0) return intents.map(success);
  mailbox.createLabels(unique(useful.flatMap(({ add }) => add)));
  const results = new Map(zip(useful, mailbox.relabel(useful)));
  return intents.map((intent) => results.get(intent) ?? success(intent));
}

/** Queues the thread for the agents that watch these labels, so that they act in the same run. */
function afterWrite(intent: Intent<LabelChange>, _receipt: unknown, services: EffectServices): Outcome | undefined {
  const { engine, now } = services;
  const { agent, threadId, manner, add, before = [] } = intent;
  const removed = intent.remove.filter((label) => label === 'INBOX' || before.includes(label));
  if (add.length + removed.length === 0) return undefined;
  const outcome = { ...describe(intent, services), isQuiet: manner === 'quiet' };
  if (manner === 'undoing') return outcome;

  if (manner !== 'final') rememberForUndo(engine, threadId, { added: without(add, before), removed });
  const changes = [
    ...without(removed, ['INBOX']).map((label): Change => ({ kind: 'unlabelled', label, by: 'agent' })),
    ...add.map((label): Change => ({ kind: 'labelled', label, by: 'agent' })),
  ];
  if (changes.length > 0) queueForAgents(engine.ledger, engine.registry, { threadId, changes, at: now, cause: agent });
  return { ...outcome, counters: add.map((label) => `label:${label}`) };
}

const relabelling = { storedAs: 'relabel', delivery: 'repeatable', inMailbox: true, keyOf, write, afterWrite } as const;

const label = defineEffect<LabelEffect, LabelChange>({
  ...relabelling,
  kind: 'label',
  check,
  describe: (effect, _isDryRun, services) => describe(effect, services).summary,
  wouldCount: ({ add }) => add.map((name) => `label:${name}`),
  prepare,
});

const archive = defineEffect<ArchiveEffect, LabelChange>({
  ...relabelling,
  kind: 'archive',
  describe: () => 'archived',
  prepare: (effect, services, origin) => prepare({ ...effect, add: [], remove: ['INBOX'] }, services, origin),
});

export const labelEffects: AnyEffectType[] = [label, archive];
