import { aside, bold, button, buttons, type Card, row, section } from '../core/cards';
import type { Form } from './events';
import { type AgentPart, fillFrame, joinButtons, problemSection } from './frame';

export interface ThreadView {
  /** Its label's name, or else how it stands, such as "Answered". Empty if no agent says. */
  state: string;
  why: string[];
  /** The names of Mailroom's other labels on the thread. */
  otherLabels: string[];
  /** What each agent lacks for want of a model. Empty when there is one. */
  withoutModel: string[];
  parts: AgentPart[];
}

export function threadCard(view: ThreadView, typed: Form = {}, problem?: string): Card {
  const { state, why, otherLabels, withoutModel, parts } = view;
  return fillFrame('thread', parts, typed, ({ top, body, widgetsFor }) => ({
    sections: [
      problemSection(problem),
      ...top,
      section('Label', [
        row([bold(state), ...why]),
        otherLabels.length > 0 && aside(`Also: ${otherLabels.join(', ')}`),
        ...widgetsFor('label'),
      ]),
      ...body,
      section(undefined, [
        ...joinButtons([...widgetsFor('controls'), buttons(button('Overview', 'openHome'))]),
        withoutModel.length > 0 && aside(`You chose no model: ${withoutModel.join(', and ')}.`),
      ]),
    ],
  }));
}
