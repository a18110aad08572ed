import type { Sequel } from '../effects';
import { isAboutOneItem, type MailroomError } from '../errors';
import { recordAcceptance, recordFailure, recordRefusal } from '../failures';
import type { DraftIntent, HeldIntent, SendIntent } from '../ledger/records';
import { keep } from '../memory';
import { putBack } from '../trigger/queue';
import { intendRelabelling, toRelabelIntent } from './labels';
import type { Workbench } from './workbench';

/** Records a write that cannot safely be repeated, and what waits for it. Gives its key in the outbox. */
export function intendOnce({ ledger }: Workbench, intent: DraftIntent | SendIntent, afterwards: Sequel[] = []): string {
  const { agent } = intent;
  const after = ledger.nextKey();
  ledger.outbox.set(after, intent);
  for (const sequel of afterwards) {
    const step: HeldIntent['step'] =
      sequel.kind === 'label' || sequel.kind === 'archive'
        ? { ...toRelabelIntent(agent, sequel), manner: 'quiet' }
        : sequel;
    ledger.outbox.set(ledger.nextKey(), { kind: 'held', agent, after, step });
  }
  return after;
}

function close({ ledger }: Workbench, key: string): HeldIntent[] {
  const held = [...ledger.outbox].filter(
    (entry): entry is [string, HeldIntent] => entry[1].kind === 'held' && entry[1].after === key,
  );
  for (const each of [key, ...held.map(([heldKey]) => heldKey)]) ledger.outbox.delete(each);
  return held.map(([, intent]) => intent);
}

export function landed(bench: Workbench, key: string, { agent, threadId }: DraftIntent | SendIntent): void {
  recordAcceptance(bench.ledger, agent, threadId);
  for (const { step } of close(bench, key)) {
    if (step.kind === 'relabel') intendRelabelling(bench, step);
    else keep(agent, step, bench.ledger, bench.journal);
  }
}

export function neverLanded(bench: Workbench, key: string, { agent, threadId, wake }: DraftIntent | SendIntent): void {
  close(bench, key);
  if (threadId && wake) putBack(bench.ledger, agent, threadId, wake);
}

/** Only a plain refusal proves that nothing was written. Otherwise the intent stays, and the next run looks in Gmail. */
export function failed(bench: Workbench, key: string, intent: DraftIntent | SendIntent, error: MailroomError): void {
  const { agent, threadId, wake } = intent;
  const refused = isAboutOneItem(error) || error.code === 'not-found';
  if (refused) close(bench, key);
  if (refused && threadId && wake) recordFailure(bench, { agent, threadId, wake, error });
  else if (recordRefusal(bench, { agent, threadId, error }) === 'give-up') delete intent.wake;
}
