// The categorizer's part of a thread's card: its label and why, "Sort now", and the buttons that correct it.

import {
  type ActionInput,
  type ActionOutcome,
  type ActionResult,
  type AgentStatus,
  asArrivals,
  button,
  buttons,
  type CardContext,
  categoriesIn,
  last,
  type MessageStub,
  type OpenThread,
  primary,
  type Reply,
  type Section,
  type ThreadState,
  without,
} from '../../sdk';
import { AGENT_ID, isBuiltIn, isOwed, labelsReplacedBy, REPLY_NEEDED, type SortingNote, sortingLabels } from './labels';

const isSent = ({ labels }: MessageStub): boolean => labels.includes('SENT') && !labels.includes('INBOX');

/** Of two categories, the one that the last run did not see is the owner's new choice. */
function categoryOf({ labels, known }: OpenThread, context: CardContext): string | undefined {
  const carried = context.labels.filter(({ name }) => labels.includes(name));
  const all = categoriesIn(carried);
  const isBeside = (label: string): boolean => all.some(isOwed) && !isBuiltIn(label);
  const categories = all.filter((label) => !isBeside(label));
  return without(categories, known?.labels ?? [])[0] ?? categories[0] ?? carried.find(({ succeeds }) => succeeds)?.name;
}

/** The newest message in the inbox, if neither Mailroom nor the owner has decided about it. */
function unsortedMessage({ id, messages, known }: OpenThread, context: CardContext): MessageStub | undefined {
  const newest = last(messages.filter(({ labels }) => labels.includes('INBOX')));
  if (!newest) return undefined;
  const isDecided =
    sortingLabels(context.labels).some((label) => newest.labels.includes(label)) ||
    [known?.own, context.memory.note<SortingNote>(id)?.on].includes(newest.id) ||
    (known?.overruled && newest.date <= context.syncedAt);
  return isDecided ? undefined : newest;
}

function reasonFor(category: string, { id, messages, known }: OpenThread, context: CardContext): string {
  // The agent that archived it gives its own reason.
  if (context.labels.some(({ name, archives }) => name === category && archives)) return '';
  if (!categoriesIn(context.labels).includes(category)) return `It has been dealt with. ${known?.why ?? ''}`.trim();
  if (known?.why && known.labels.includes(category)) return known.why;

  // Our own labels come with a reason. So the owner gave this one, unless we have forgotten the thread since.
  const isRemembered = known !== undefined && !known.rebuiltWith?.includes(category);
  if (!isRemembered && !messages.every(({ date }) => date > context.syncedAt))
    return 'This thread is older than what Mailroom remembers, so its reason is gone.';
  const given = context.memory.note<SortingNote>(id)?.as;
  return given && given !== category
    ? `You chose this. Mailroom had said ${context.labelName(given)}.`
    : 'You chose this.';
}

function stateWithoutCategory(thread: OpenThread, context: CardContext): ThreadState {
  const { messages, known, actions } = thread;
  const newest = last(messages);
  if (newest && isSent(newest)) {
    return messages.every(isSent)
      ? { title: 'Sent by you', why: 'Only incoming mail is sorted.' }
      : { title: 'Answered', why: 'You wrote last, so nothing is owed. It is sorted again when new mail comes.' };
  }
  const labelling = last(actions.filter(({ kind }) => kind === 'label'));
  const notSorted = (why: string): ThreadState => ({ title: 'Not sorted', why });
  if (labelling?.dryRun) return notSorted(`The dry run would label it ${labelling.summary}. ${labelling.reason}`);
  if (unsortedMessage(thread, context)) return { title: 'Not sorted yet', why: '' };
  if (labelling?.agent === 'undo') return notSorted('You undid its label. It stays off until new mail comes.');
  if (known?.overruled || known?.labels.length)
    return notSorted('You took the label off. It stays off until new mail comes.');
  return notSorted('Mailroom sorts mail in the inbox. It leaves archived mail, spam and trash alone.');
}

export function threadState(thread: OpenThread, context: CardContext): ThreadState {
  const label = categoryOf(thread, context);
  if (label === undefined) return stateWithoutCategory(thread, context);

  const newest = last(thread.messages);
  const isJustAnswered = newest && isSent(newest) && newest.date > context.syncedAt;
  if (label === REPLY_NEEDED && isJustAnswered)
    return {
      label,
      title: 'Answered',
      why: `You wrote last. The next run looks at ${context.labelName(label)} again.`,
    };
  const reason = reasonFor(label, thread, context);
  return { label, why: unsortedMessage(thread, context) ? `${reason}\nIts newest message is not sorted yet.` : reason };
}

/** The agents that would write a draft once a thread needs a reply. */
function draftingAgents(context: CardContext): AgentStatus[] {
  return context
    .agents()
    .filter(({ mode, may, watches }) => mode === 'live' && may.includes('draft') && watches.includes(REPLY_NEEDED));
}

const LABELS_SHOWN_AT_FIRST = 6;

export function labelSections(thread: OpenThread, context: CardContext): Section[] {
  const { id: threadId, messages, draft } = thread;
  const category = categoryOf(thread, context);
  const choices = categoriesIn(context.labels)
    .filter((label) => label !== category && !thread.labels.includes(label))
    .map((label) => button(context.labelName(label), 'correct', { threadId, label }));
  const canSort = context.mode === 'live' && unsortedMessage(thread, context) !== undefined;
  const sortText = draftingAgents(context).length > 0 ? 'Sort and draft now' : 'Sort now';
  // With a draft, or once they have written, the owner is seldom here for the label.
  const isSecondary = category ? draft?.draftId !== undefined : messages.slice(-1).some(isSent);
  return [
    { place: 'label', widgets: [canSort && buttons(primary(button(sortText, 'sortNow', { threadId })))] },
    {
      place: isSecondary ? 'bottom' : undefined,
      title: category ? 'Wrong label? Change it to' : 'Sort it as',
      widgets: [buttons(...choices.slice(0, LABELS_SHOWN_AT_FIRST)), buttons(...choices.slice(LABELS_SHOWN_AT_FIRST))],
      shownAtFirst: 1,
    },
  ];
}

/** The change counts as the owner's own, so it is learnt from like one made in Gmail. */
export function correct(
  { parameters: { threadId = '', label = '' } }: ActionInput,
  context: CardContext,
): ActionResult {
  const name = context.labelName(label);
  if (!categoriesIn(context.labels).includes(label)) return { problem: `No agent has the label ${name} any more.` };
  const carried = context.matter(threadId)?.labels ?? [];
  // With nothing owed, a topic is the thread's one label, and the button changes it to another.
  const remove =
    carried.some(isOwed) || isOwed(label)
      ? labelsReplacedBy(label, carried, context.labels)
      : without(sortingLabels(context.labels), [label]);
  return {
    relabel: { threadId, add: [label], remove },
    report: ({ started, obstacle }) =>
      started
        ? { message: `Changed to ${name}.` }
        : { problem: obstacle ?? 'Gmail is busy, so the label was not changed. Try again in a minute.' },
  };
}

function reportSorting(threadId: string, outcome: ActionOutcome, context: CardContext): Reply {
  const { state, obstacle } = outcome;
  const actions = outcome.actions.filter((action) => action.threadId === threadId);
  const labelling = actions.find(({ agent, kind }) => agent === AGENT_ID && kind === 'label');
  if (!labelling) {
    if (obstacle) return { problem: obstacle };
    return { message: state === 'more' ? 'The next run sorts it.' : 'It needs no new label.' };
  }
  const sorted = `Sorted as ${labelling.summary}.`;
  if (actions.some(({ kind }) => kind === 'draft')) return { message: `${sorted} The draft is ready.` };
  if (obstacle) return { problem: `${sorted} ${obstacle}` };
  const drafters = draftingAgents(context).map(({ id }) => id);
  const refusal = actions.find(({ agent, kind }) => drafters.includes(agent) && kind === 'skip');
  if (refusal) return { message: `${sorted} No draft was made. ${refusal.reason}` };
  return { message: state === 'more' ? `${sorted} The next run does the rest.` : sorted };
}

/** The message is queued as if it had just come, which also reaches mail from before the backlog. */
export function sortNow({ parameters: { threadId = '' } }: ActionInput, context: CardContext): ActionResult {
  if (context.mode === 'off') return { problem: 'The categorizer is switched off in Settings.' };
  if (context.mode === 'dry-run') return { problem: 'This is a dry run, so no label is changed.' };
  const thread = context.thread(threadId);
  if (!thread.outline) return { problem: 'Gmail is busy, so it was not sorted. Try again in a minute.' };
  const message = unsortedMessage(thread, context);
  if (!message) return { message: 'It has been sorted already.' };
  return {
    later: { threadId, changes: asArrivals('INBOX', [message]) },
    report: (outcome, after) => reportSorting(threadId, outcome, after),
  };
}
