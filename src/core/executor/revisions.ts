import { attempt, isAboutOneItem } from '../errors';
import { reviseLessons } from '../memory';
import type { ReviseIntent } from '../records';
import type { Services } from '../services';

export function writeRevisions({ ledger, knowledge, journal }: Services, intents: ReviseIntent[]): void {
  for (const [key, intent] of ledger.outbox) {
    if (intent.kind !== 'revise' || !intents.includes(intent)) continue;
    const { agent, revisions, reason } = intent;
    const result = attempt(() => reviseLessons(agent, revisions, knowledge, ledger));
    if (result.ok) journal.record({ agent, kind: 'revise', summary: 'revised its lessons', reason });
    else journal.fault(agent, result.error);
    if (result.ok || isAboutOneItem(result.error)) ledger.outbox.delete(key);
  }
}
