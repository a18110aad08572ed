import type { AfterSuccess } from '../effects';
import { isAboutOneItem, type MailroomError } from '../errors';
import { recordAcceptance, recordFailure, recordRefusal } from '../failures';
import { keep } from '../memory';
import { putBack } from '../queue';
import type { DraftIntent, HeldIntent, SendIntent } from '../records';
import type { Services } from '../services';
import { intendRelabelling, toRelabelIntent } from './labels';

/** Records a write that cannot safely be repeated, and what waits for it. Gives its key in the outbox. */
export function intendOnce(
  { ledger }: Services,
  intent: DraftIntent | SendIntent,
  afterwards: AfterSuccess[] = [],
): string {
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

function close({ ledger }: Services, key: string): HeldIntent[] {
  const held = [...ledger.outbox].filter(
    (entry): entry is [string, HeldIntent] => entry[1].kind === 'held' && entry[1].after === key,
  );
  for (const each of [key, ...held.map(([heldKey]) => heldKey)]) ledger.outbox.delete(each);
  return held.map(([, intent]) => intent);
}

export function landed(services: Services, key: string, { agent, threadId }: DraftIntent | SendIntent): void {
  recordAcceptance(services.ledger, agent, threadId);
  for (const { step } of close(services, key)) {
    if (step.kind === 'relabel') intendRelabelling(services, step);
    else keep(agent, step, services.ledger, services.journal);
  }
}

export function neverLanded(
  services: Services,
  key: string,
  { agent, threadId, wake }: DraftIntent | SendIntent,
): void {
  close(services, key);
  if (threadId && wake) putBack(services.ledger, agent, threadId, wake);
}

/** Only a plain refusal proves that nothing was written. Otherwise the intent stays, and the next run looks in Gmail. */
export function failed(services: Services, key: string, intent: DraftIntent | SendIntent, error: MailroomError): void {
  const { agent, threadId, wake } = intent;
  const refused = isAboutOneItem(error) || error.code === 'not-found';
  if (refused) close(services, key);
  if (refused && threadId && wake) recordFailure(services, { agent, threadId, wake, error });
  else if (recordRefusal(services, { agent, threadId, error }) === 'give-up') delete intent.wake;
}
