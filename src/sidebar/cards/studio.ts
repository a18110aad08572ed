import { type Card, card, paragraph, section } from '../widgets';

/** What Workspace Studio shows when the step is added to a flow. */
export function studioCard(): Card {
  const text =
    'Put this step after the starter for new mail, and Mailroom sorts and drafts as mail arrives. It has nothing to set up here. Start Mailroom in Gmail first.';
  return card('Run Mailroom', [section(undefined, [paragraph(text)])]);
}
