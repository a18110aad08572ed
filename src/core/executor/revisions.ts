import { attempt, isAboutOneItem } from '../errors';
import type { ReviseIntent } from '../ledger/records';
import { reviseLessons } from '../lessons';
import type { Workbench } from './workbench';

export function writeRevisions({ ledger, knowledge, journal }: Workbench, intents: ReviseIntent[]): void {
  for (const [key, intent] of ledger.outbox) {
    if (intent.kind !== 'revise' || !intents.includes(intent)) continue;
    const { agent, revisions, reason } = intent;
    const result = attempt(() => reviseLessons(agent, revisions, knowledge, ledger));
    if (result.ok) journal.record({ agent, kind: 'revise', summary: 'revised its lessons', reason });
    else journal.fault(agent, result.error);
    if (result.ok || isAboutOneItem(result.error)) ledger.outbox.delete(key);
  }
}
