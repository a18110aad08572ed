import { threadIdOf, type WriteEffect } from '../effects';
import type { Journal } from '../journal';
import type { Action } from '../records';
import { describeRelabelling, toRelabelIntent } from './labels';

function describe(agent: string, deed: WriteEffect): Pick<Action, 'kind' | 'summary'> | undefined {
  switch (deed.kind) {
    case 'label':
    case 'archive':
      return describeRelabelling(toRelabelIntent(agent, deed));
    case 'draft':
      return { kind: 'draft', summary: 'would draft' };
    case 'discard':
      return { kind: 'discard', summary: 'would remove its draft, if untouched' };
    case 'send':
      return { kind: 'send', summary: `would send "${deed.subject}"` };
    case 'forward':
      return { kind: 'forward', summary: 'would forward' };
    case 'revise':
      return { kind: 'revise', summary: 'would revise its lessons' };
    case 'skip':
      return { kind: 'skip', summary: 'left alone' };
    default:
      return undefined;
  }
}

/** A dry run: the journal says what would be done, and neither Gmail nor the agent's memory changes. */
export function rehearse(journal: Journal, agent: string, deed: WriteEffect): void {
  const description = describe(agent, deed);
  if (description && 'reason' in deed) {
    journal.record({ agent, threadId: threadIdOf(deed), reason: deed.reason, ...description }, 'dry-run');
  }
  if (deed.kind === 'label') for (const label of deed.add) journal.count(`would:label:${label}`);
  else if (['archive', 'draft', 'send', 'forward'].includes(deed.kind)) journal.count(`would:${deed.kind}`);
}
