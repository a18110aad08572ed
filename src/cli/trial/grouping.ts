// The two ways in which `try` groups threads: by how pressing they are, and by label.
import { groupBy, unique } from '../../core/lists';
import type { Matter } from '../../core/matters';
import { oneLine, type Style } from '../terminal';
import type { TrialThread } from './result';
import type { Trial } from './trial';

export interface Item {
  thread: TrialThread;
  /** The subject, or the promise. */
  what: string;
  due?: string;
  hasDraft: boolean;
}

export interface Group<Member> {
  title: string;
  style: Style;
  members: Member[];
}

/** As in the digest, a day in mail that is only for reading counts only if that mail is important. */
const isPressing = ({ owed, importance, labels, nextDue, due }: Matter): boolean =>
  nextDue === due && (owed !== undefined || importance === 'high' || !labels.includes('summarize'));

/** The top of the digest, in its order. */
const RANKS: [title: string, style: Style, holds: (matter: Matter) => boolean][] = [
  ['Overdue', 'red', (matter) => matter.urgency === 'overdue' && isPressing(matter)],
  ['Due soon', 'yellow', (matter) => matter.urgency === 'due-soon' && isPressing(matter)],
  ['Important', 'bold', ({ urgency, owed }) => urgency === 'important' && owed !== undefined],
];

/** In the order of the digest. An empty group is left out. */
export function byUrgency({ matters, result }: Trial): Group<Item>[] {
  const byId = new Map(result.threads.map((thread) => [thread.id, thread]));
  const open = matters.flatMap((matter) => {
    const thread = byId.get(matter.threadId);
    return thread ? [{ matter, thread }] : [];
  });
  const ranked = RANKS.map(([title, style, holds]) => ({
    title,
    style,
    members: open
      .filter(({ matter }) => holds(matter))
      .map(({ matter: { due }, thread }) => ({
        thread,
        what: subjectOf(thread),
        due,
        hasDraft: thread.draft !== null,
      })),
  }));
  const promised = open.flatMap(({ matter: { promise }, thread }) =>
    promise ? [{ thread, what: promise.what, due: promise.due, hasDraft: false }] : [],
  );
  return [...ranked, { title: 'You promised', style: 'bold' as const, members: promised }].filter(
    ({ members }) => members.length > 0,
  );
}

export const subjectOf = ({ messages }: TrialThread): string => oneLine(messages[0]?.subject ?? '') || '(no subject)';

const LABEL_STYLES = new Map<string, Style>([
  ['reply_needed', 'red'],
  ['todo', 'yellow'],
  ['review', 'blue'],
  ['summarize', 'green'],
]);
const NO_LABEL = 'no label';

/** Each thread once, under the label that says what is owed if it has one, and the most pressing first. */
export function byLabel({ matters, result }: Trial): Group<TrialThread>[] {
  const places = new Map(matters.map(({ threadId }, place) => [threadId, place]));
  const placeOf = ({ id }: TrialThread): number => places.get(id) ?? places.size;
  const labelOf = ({ labels }: TrialThread): string =>
    labels.find((label) => LABEL_STYLES.has(label)) ?? labels[0] ?? NO_LABEL;
  const groups = groupBy(
    result.threads.toSorted((a, b) => placeOf(a) - placeOf(b)),
    labelOf,
  );
  const others = [...groups.keys()].filter((label) => label !== NO_LABEL);
  return unique([...LABEL_STYLES.keys(), ...others, NO_LABEL]).flatMap((title) => {
    const members = groups.get(title);
    return members ? [{ title, style: LABEL_STYLES.get(title) ?? 'cyan', members }] : [];
  });
}
