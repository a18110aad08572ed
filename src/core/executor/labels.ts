import { categoriesIn } from '../agent';
import type { ArchiveEffect, LabelEffect } from '../effects';
import { isAboutOneItem, type MailroomError } from '../errors';
import { MOST_TRIES, recordHoldUp } from '../failures';
import { shortReason } from '../journal';
import { unique, without, zip } from '../lists';
import { wakeAgents } from '../queue';
import type { RelabelIntent } from '../records';
import type { Services } from '../services';
import type { Change } from '../thread';
import { rememberForUndo } from '../undo-steps';

const keyOf = (threadId: string): string => `relabel ${threadId}`;

export function toRelabelIntent(agent: string, effect: LabelEffect | ArchiveEffect): RelabelIntent {
  const change = effect.kind === 'archive' ? { ...effect, add: [], remove: ['INBOX'] } : effect;
  return { ...change, kind: 'relabel', agent, reason: shortReason(effect.reason) };
}

export function describeRelabelling({ add, remove, before = remove }: RelabelIntent): {
  kind: 'label' | 'archive';
  summary: string;
} {
  const removed = without(remove, ['INBOX']).filter((label) => before.includes(label));
  const parts = [
    ...add.map((label) => (label === 'INBOX' ? 'back in the inbox' : label)),
    ...(add.length === 0 ? removed.map((label) => `removed ${label}`) : []),
    ...(remove.includes('INBOX') ? ['archived'] : []),
  ];
  return { kind: add.length + removed.length === 0 ? 'archive' : 'label', summary: parts.join(', ') };
}

/** The ledger changes before Gmail does, so that the echo in the history is never taken for the owner's doing. */
export function intendRelabelling({ ledger, registry }: Services, intent: RelabelIntent): void {
  const record = ledger.touch(intent.threadId);
  const earlier = ledger.outbox.get(keyOf(intent.threadId));
  const merged: RelabelIntent =
    earlier?.kind === 'relabel'
      ? {
          ...intent,
          add: unique([...without(earlier.add, intent.remove), ...intent.add]),
          remove: unique([...without(earlier.remove, intent.add), ...intent.remove]),
          before: earlier.before,
          messageIds: undefined,
        }
      : { ...intent, before: record.labels };
  ledger.outbox.set(keyOf(intent.threadId), merged);

  const categories = categoriesIn(registry.labels);
  record.labels = unique([...without(record.labels, intent.remove), ...without(intent.add, ['INBOX'])]);
  if (intent.manner === 'undoing' || record.labels.length === 0) delete record.why;
  else if (intent.add.some((label) => categories.includes(label))) record.why = intent.reason;
}

function completed(services: Services, intent: RelabelIntent): void {
  const { ledger, journal, registry, clock } = services;
  const { agent, threadId, reason, manner, add, before = [] } = intent;
  const removed = intent.remove.filter((label) => label === 'INBOX' || before.includes(label));
  if (add.length + removed.length === 0) return;

  journal.record({ agent, threadId, reason, ...describeRelabelling(intent) }, manner === 'quiet' ? 'quiet' : undefined);
  if (manner === 'undoing') return;
  for (const label of add) journal.count(`label:${label}`);
  if (manner !== 'final') rememberForUndo(services, threadId, { added: without(add, before), removed });

  const changes = [
    ...without(removed, ['INBOX']).map((label): Change => ({ kind: 'unlabelled', label, by: 'agent' })),
    ...add.map((label): Change => ({ kind: 'labelled', label, by: 'agent' })),
  ];
  if (changes.length > 0) wakeAgents(ledger, registry, { threadId, changes, at: clock.now(), cause: agent });
}

/** Whether to try again in the next run. */
function worthAnotherTry({ journal }: Services, intent: RelabelIntent, error: MailroomError): boolean {
  if (error.code === 'not-found') return false;
  if (!isAboutOneItem(error)) {
    recordHoldUp(journal, intent.agent, error);
    return true;
  }
  journal.problem(error, intent.threadId);
  intent.tries = (intent.tries ?? 0) + 1;
  return intent.tries < MOST_TRIES;
}

/** Labelling is safe to repeat, so whatever a dead execution left in the outbox is simply written again. */
export function writeLabels(services: Services, intents: RelabelIntent[]): void {
  const { ledger, mailbox } = services;
  const useful = intents.filter(({ add, remove }) => add.length + remove.length > 0);
  for (const { threadId } of without(intents, useful)) ledger.outbox.delete(keyOf(threadId));
  if (useful.length === 0) return;

  mailbox.createLabels(unique(useful.flatMap(({ add }) => add)));
  for (const [intent, result] of zip(useful, mailbox.relabel(useful))) {
    if (result.ok) completed(services, intent);
    if (result.ok || !worthAnotherTry(services, intent, result.error)) ledger.outbox.delete(keyOf(intent.threadId));
  }
}
