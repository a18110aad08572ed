import type { Ledger } from './ledger';
import type { HeldIntent, RelabelIntent } from './records';
import type { Registry } from './registry';
import { type Change, isOwnersLabelling } from './thread';

/** The owner wins over a waiting write by binning its thread, or taking off a label that its agent watches. */
export function overruleWaitingWrites(ledger: Ledger, registry: Registry, threadId: string, changes: Change[]): void {
  const isBinned = changes.some(({ kind }) => kind === 'binned');
  const takenOff = changes.flatMap((change) =>
    isOwnersLabelling(change) && change.kind === 'unlabelled' ? [change.label] : [],
  );
  for (const intent of ledger.outbox.values()) {
    if (!('threadId' in intent) || intent.threadId !== threadId) continue;
    const agent = registry.agents.find(({ id }) => id === intent.agent);
    const lostItsLabel = agent && registry.watchedBy(agent).some((label) => takenOff.includes(label));
    if (isBinned || lostItsLabel) Object.assign(intent, { overruled: true });
  }
}

const entriesOf = <Found>({ outbox }: Ledger, kind: string): [string, Found][] =>
  [...outbox].filter(([, intent]) => intent.kind === kind) as [string, Found][];

export const waitingRelabels = (ledger: Ledger): [string, RelabelIntent][] => entriesOf(ledger, 'relabel');

export const heldSteps = (ledger: Ledger): [string, HeldIntent][] => entriesOf(ledger, 'held');
