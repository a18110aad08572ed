import { type AgentProfile, type OpenThread, row, type Section, unique } from '../../sdk';

/** The card shows a label and a draft by themselves. */
const SHOWN_ELSEWHERE = ['label', 'draft', 'discard'];

/** What the agent did with this thread, for as long as the journal has it. */
export function workSection({ actions }: OpenThread, { id, name = id }: AgentProfile): Section {
  const lines = actions
    .filter(({ agent, kind }) => agent === id && !SHOWN_ELSEWHERE.includes(kind))
    .map(({ kind, summary, reason }) =>
      kind === 'skip' ? reason : summary.charAt(0).toUpperCase() + summary.slice(1),
    );
  return { place: 'label', widgets: [row(unique(lines), { above: name })] };
}
