import type { Form } from '../request';
import type { Outcome, SummaryView, ThreadView } from '../views';
import {
  aside,
  bold,
  button,
  buttons,
  type Card,
  card,
  filled,
  lines,
  NO_MODEL,
  paragraph,
  row,
  section,
  setback,
  toned,
} from '../widgets';
import { replySections, waitingSection } from './reply';

const SORT_NOW = { sort: 'Sort now', 'sort-and-draft': 'Sort and draft now' };

export function threadCard(view: ThreadView, form: Form = {}, outcome?: Outcome): Card {
  const { id: threadId, category, state, why, sortNow, otherLabels, alternatives, usesModel } = view;
  return card(undefined, [
    setback(outcome),
    section('Label', [
      row(lines(bold(state), why)),
      buttons(sortNow && filled(button(SORT_NOW[sortNow], 'sortNow', { threadId }))),
      otherLabels.length > 0 && aside(`Also: ${otherLabels.join(', ')}`),
      aside(category ? 'Wrong? Change it to:' : 'Sort it as:'),
      buttons(...alternatives.map((label) => button(label, 'correct', { threadId, label }))),
    ]),
    waitingSection(view),
    ...replySections(view, form),
    section(undefined, [
      buttons(button('Summarize thread', 'summarize', { threadId }), button('Overview', 'openHome')),
      !usesModel && aside('You chose no model: labels come from plain rules, and a draft is only an outline.'),
    ]),
  ]);
}

export function summaryCard({ summary, open, omitted, usesModel }: SummaryView): Card {
  return card('This thread in short', [
    section(undefined, [
      paragraph(summary || toned('quiet', 'It has no text to summarize.')),
      omitted && paragraph(toned('wary', omitted)),
      !usesModel && aside(`${NO_MODEL} These are the lead sentences of its messages.`),
    ]),
    section(
      'Still asked of you',
      open.map((ask) => paragraph(ask)),
    ),
  ]);
}
