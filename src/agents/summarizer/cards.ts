// The agenda on the home card, and the buttons: Digest now, Catch me up, Done and Remind me.

import {
  type ActionInput,
  type ActionOutcome,
  type ActionResult,
  type AgentLabel,
  addDays,
  aside,
  attempt,
  bold,
  button,
  buttons,
  type CardContext,
  choiceField,
  clip,
  field,
  formatNumber,
  instantOf,
  isRealMail,
  last,
  type Message,
  type OpenThread,
  type Optional,
  paragraph,
  type Reply,
  row,
  type Section,
  section,
  setMatter,
  toned,
  typedDay,
  unique,
  type Widget,
  zip,
} from '../../sdk';
import {
  agendaOf,
  byClaimToRoom,
  describeDue,
  type Entry,
  inReadingOrder,
  isOwed,
  isVital,
  sentenceOnTheDay,
  todayIn,
} from './agenda';
import { counterpartOf } from './briefing';
import { askForCatchUp, wasJustSent } from './catch-up';
import { joined } from './layout';
import { wordingIn } from './wording';

// The home card

/** Each row costs 20 Gmail units, of the few that a run leaves to the sidebar. */
const ROWS = { usual: 6, overdue: 3, most: 15 };
const CATCH_UP_PERIODS: [days: string, text: string][] = [
  ['1', 'Yesterday'],
  ['3', '3 days ago'],
  ['7', 'A week ago'],
  ['14', '2 weeks ago'],
  ['30', 'A month ago'],
];
const USUAL_PERIOD = '14';

/** Only the first row of a group has its heading. */
function agendaRow(entry: Entry, message: Message | undefined, isFirst: boolean, context: CardContext): Widget {
  const wording = wordingIn('en');
  const { group, what, hasDraft, threadId } = entry;
  const subject = message && bold(clip(message.subject, 120) || wording.say('noSubject'));
  const byline = joined(message && counterpartOf(message, context), hasDraft && wording.say('draftReady'));
  const due = describeDue(entry, todayIn(context), wording);
  // A plain rule's reason says only what kind of mail it is.
  const wants = (context.usesModel || group === 'promises') && what && toned('quiet', what);
  const details = [byline, due && toned(group === 'overdue' ? 'bad' : 'warning', due), wants];
  return row([subject ?? bold('Open this thread'), ...details], {
    above: isFirst ? wording.say(group) : undefined,
    threadId,
  });
}

/** When Gmail's quota is short, the rows lack only their subjects and senders. */
function agendaSection(context: CardContext): Optional<Section> {
  const today = todayIn(context);
  const entries = agendaOf(context.matters(), today).filter((entry) => isOwed(entry) || entry.importance === 'high');
  const ranked = byClaimToRoom(entries, today);
  const chosen = ranked.filter((entry, at) => at < ROWS.usual || isVital(entry, today));
  // A list of the coming days that skipped one would say that nothing is due on it.
  const isSkipped = ({ group, due = '' }: Entry): boolean =>
    group === 'soon' && chosen.some((later) => later.group === group && due < (later.due ?? ''));
  const overdue = ranked.filter(({ group }) => group === 'overdue').slice(0, ROWS.overdue);
  const shown = inReadingOrder(unique([...overdue, ...chosen, ...ranked.filter(isSkipped)]).slice(0, ROWS.most));
  // A row's link needs the owner's address, and one that cannot be made would take the whole card with it.
  if (shown.length === 0 || !attempt(context.mail.owner).ok) return undefined;

  const read = attempt(() => context.mail.headers(shown.map(({ messageId }) => messageId)));
  const results = new Map(read.ok ? zip(shown, read.value) : []);
  const remaining = shown.filter((entry) => {
    const result = results.get(entry);
    return !result || (result.ok ? isRealMail(result.value) : result.error.code !== 'not-found');
  });
  const rows = remaining.map((entry, at) => {
    const result = results.get(entry);
    return agendaRow(entry, result?.ok ? result.value : undefined, remaining[at - 1]?.group !== entry.group, context);
  });
  const more = entries.length - shown.length;
  const widgets = [
    paragraph(bold(sentenceOnTheDay(entries, today, wordingIn('en')))),
    ...rows,
    more > 0 && aside(`And ${formatNumber(more)} more, under your labels.`),
  ];
  return rows.length > 0 && { place: 'top', widgets, shownAtFirst: ROWS.usual + 2 };
}

export function homeSections(context: CardContext): Optional<Section>[] {
  return [
    agendaSection(context),
    { place: 'controls', widgets: [buttons(button('Digest now', 'digestNow'))] },
    {
      place: 'bottom',
      title: 'Been away?',
      widgets: [
        choiceField('since', {
          title: 'One mail on what matters since',
          options: CATCH_UP_PERIODS,
          chosen: USUAL_PERIOD,
        }),
        buttons(button('Catch me up since…', 'catchUp')),
      ],
    },
  ];
}

function reportDigest({ state, actions, obstacle }: ActionOutcome): Reply {
  const digest = actions.find(({ kind }) => kind === 'send');
  if (obstacle && !digest) return { problem: obstacle };
  if (digest?.dryRun) return { message: 'This is a dry run, so the digest was not sent.' };
  if (state === 'more')
    return {
      message: digest ? 'Part of the digest is sent. The next run goes on with the rest.' : 'The next run sends it.',
    };
  return {
    message: digest ? 'The digest is on its way.' : 'No digest: nothing is waiting for one, or the summarizer is off.',
  };
}

export const digestNow = (): ActionResult => ({ later: { schedule: true }, report: reportDigest });

export function catchUp({ form: { since = USUAL_PERIOD } }: ActionInput, context: CardContext): ActionResult {
  if (context.mode === 'off') return { problem: 'The summarizer is switched off in Settings.' };
  if (!/^\d{1,3}$/.test(since)) return { problem: 'Choose from the list since when you were away.' };
  const start = instantOf(addDays(todayIn(context), -Number(since)), 0, context.timeZone);
  if (wasJustSent(start, context)) return { message: 'That catch-up has just been sent.' };
  return { ...digestNow(), effects: [askForCatchUp(start, context)] };
}

// A thread's card

export const owedLabels = (labels: AgentLabel[]): string[] => labels.flatMap(({ name, owed }) => (owed ? [name] : []));

/** Empty while Gmail does not answer. */
const newestReceived = ({ messages }: OpenThread): string =>
  last(messages.filter(({ labels }) => !labels.includes('SENT')))?.id ?? '';

export function threadSections(thread: OpenThread, context: CardContext): Optional<Section>[] {
  const { id: threadId, labels } = thread;
  const { date } = wordingIn('en');
  const { promise, remindOn } = context.matter(threadId) ?? {};
  const isOpen =
    owedLabels(context.labels).some((label) => labels.includes(label)) ||
    context.matters().some((matter) => matter.threadId === threadId);
  return [
    {
      place: 'label',
      widgets: [
        promise &&
          row([promise.what, promise.due && toned('quiet', `By ${date(promise.due)}`)], { above: 'You promised' }),
        remindOn &&
          row(date(remindOn), { above: 'Reminder', button: button('Remove', 'forgetReminder', { threadId }) }),
        isOpen && buttons(button('Done', 'done', { threadId, seen: newestReceived(thread) })),
      ],
    },
    section(undefined, [
      field('remindOn', { title: 'Day for a reminder', hint: 'Such as Friday or 17 March. Empty is tomorrow.' }),
      buttons(button('Remind me on…', 'remind', { threadId })),
    ]),
    { place: 'controls', widgets: [buttons(button('Summarize thread', 'summarizeThread', { threadId }))] },
  ];
}

export function done({ parameters: { threadId = '', seen } }: ActionInput, context: CardContext): ActionResult {
  if (context.mode === 'dry-run') return { message: 'This is a dry run, so nothing was changed.' };
  const thread = context.thread(threadId);
  const newest = newestReceived(thread);
  if (seen && newest && seen !== newest) return { problem: 'This thread has new mail. Read it, and press Done again.' };
  const remove = owedLabels(context.labels).filter((label) => thread.labels.includes(label));
  return {
    effects: [setMatter(threadId, { done: true })],
    relabel: remove.length > 0 ? { threadId, add: [], remove } : undefined,
    message: 'Done. It is off your list.',
  };
}

export function remind({ parameters: { threadId = '' }, form }: ActionInput, context: CardContext): ActionResult {
  const typed = form.remindOn?.trim() || 'tomorrow';
  const today = todayIn(context);
  const remindOn = typedDay(typed, today);
  if (!remindOn)
    return { problem: `"${clip(typed, 60)}" is no coming day. Type one such as Friday, 17 March or 2026-03-17.` };
  const day = wordingIn('en').date(remindOn);
  if (remindOn < today) return { problem: `${day} has passed. Type today or a later day.` };
  const where = context.mode === 'live' && remindOn > today ? 'your digest' : 'the home card';
  return { effects: [setMatter(threadId, { remindOn })], message: `It will top ${where} on ${day}.` };
}

export function forgetReminder({ parameters: { threadId = '' } }: ActionInput): ActionResult {
  return { effects: [setMatter(threadId, { remindOn: null })], message: 'The reminder is removed.' };
}
