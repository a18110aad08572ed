// The due date and importance on a thread's card, the form that corrects them, and what was learnt from that.

import {
  type ActionInput,
  type ActionResult,
  aside,
  button,
  buttons,
  type CardContext,
  choiceField,
  clip,
  DAY,
  existing,
  field,
  formatDate,
  IMPORTANCES,
  type Importance,
  localTime,
  type Matter,
  type OpenThread,
  type Optional,
  primary,
  row,
  type Section,
  section,
  setMatter,
  sourceOf,
  toned,
  typedDay,
  unique,
} from '../../sdk';
import { sortingLabels } from './labels';
import { type DueChange, describePreference, preferenceFor, preferencesIn, savePreference } from './senders';

const IMPORTANCE_NAMES: Record<Importance, string> = { high: 'High', normal: 'Normal', low: 'Low' };
const SOURCE_CHARS = 160;
const PREFERENCES_LISTED = 5;

function describe({ due, importance }: Pick<Matter, 'due' | 'importance'>): string {
  const when = due ? `Due ${formatDate(Date.parse(due), 'UTC')}` : 'No due date';
  return `${when}. ${IMPORTANCE_NAMES[importance]} importance.`;
}

export function matterSection({ id: threadId, labels }: OpenThread, context: CardContext): Optional<Section> {
  if (!sortingLabels(context.labels).some((label) => labels.includes(label))) return undefined;
  const { due, importance = 'normal', urgency } = context.matter(threadId) ?? {};
  const isNotable = due !== undefined || importance === 'high';
  const tone = urgency === 'overdue' ? 'bad' : isNotable ? undefined : 'quiet';
  return {
    place: 'label',
    widgets: [
      row({ text: describe({ due, importance }), tone }, { button: button('Change', 'editMatter', { threadId }) }),
    ],
  };
}

export function editMatter({ parameters: { threadId = '' } }: ActionInput, context: CardContext): ActionResult {
  const { due, importance = 'normal' } = context.matter(threadId) ?? {};
  const options = IMPORTANCES.map((each): [string, string] => [each, IMPORTANCE_NAMES[each]]);
  const widgets = [
    field('due', { title: 'Due', hint: 'Such as 2027-03-17, 17 March or Friday. Empty for none.', value: due }),
    choiceField('importance', { style: 'radio', title: 'Importance', options, chosen: importance }),
    aside('Later mail from this sender gets the same importance. You can undo that under Lessons.'),
    buttons(primary(button('Save', 'correctMatter', { threadId }))),
  ];
  return { card: { title: 'Due date and importance', sections: [section(undefined, widgets)] } };
}

function dueChange(from: string | undefined, to: string | undefined): DueChange {
  if (from && to) return (Date.parse(to) - Date.parse(from)) / DAY;
  return to ? 'added' : 'removed';
}

export function correctMatter(
  { parameters: { threadId = '' }, form }: ActionInput,
  context: CardContext,
): ActionResult {
  const { memory, mail, now, timeZone } = context;
  const before: Partial<Matter> = context.matter(threadId) ?? {};
  const { importance: was = 'normal', messageId = threadId, corrected: earlier = [] } = before;
  const typed = form.due?.trim();
  const due = typed ? typedDay(typed, localTime(now, timeZone).date) : undefined;
  if (typed && !due)
    return { problem: `"${clip(typed, 40)}" is not a day; write it as 2027-03-17, or leave it empty.` };
  const importance = IMPORTANCES.find((each) => each === form.importance) ?? was;
  const isChanged = { due: due !== before.due, importance: importance !== was };
  const changed = (['due', 'importance'] as const).filter((fact) => isChanged[fact]);
  if (changed.length === 0) return { message: 'Nothing was changed.' };

  const lessons = existing(mail.headers([messageId])).map((message) => {
    const source = clip(sourceOf(message), SOURCE_CHARS);
    const known = preferenceFor(message, preferencesIn(memory)) ?? { source };
    const otherThreads = (known.dueChanges ?? []).filter(([id]) => id !== threadId).slice(-1);
    const preference = {
      source,
      importance: isChanged.importance ? importance : known.importance,
      dueChanges: isChanged.due
        ? [...otherThreads, [threadId, dueChange(before.due, due)] as [string, DueChange]]
        : known.dueChanges,
    };
    return savePreference(source, preference, memory);
  });
  const corrected = unique([...earlier, ...changed]);
  return {
    effects: [
      setMatter(threadId, { due: due ?? null, importance, corrected, wasOwed: before.owed !== undefined }),
      ...lessons,
    ],
    message: describe({ due, importance }),
  };
}

export function preferencesSection({ memory }: CardContext): Optional<Section> {
  const rows = preferencesIn(memory)
    .reverse()
    .map((preference) =>
      row([preference.source, toned('quiet', describePreference(preference))], {
        button: button('Forget', 'forgetSender', { source: preference.source }),
      }),
    );
  return rows.length > 0 && section('Due dates and importance', rows, PREFERENCES_LISTED);
}

export function forgetSender({ parameters: { source = '' } }: ActionInput, { memory }: CardContext): ActionResult {
  return { effects: [savePreference(source, undefined, memory)], message: 'Forgotten.' };
}
