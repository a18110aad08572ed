import type { ActionView, Concern, Counts, FasterTrigger, HomeView, Outcome, UndoView } from '../views';
import {
  aside,
  type Button,
  bold,
  button,
  buttons,
  type Card,
  card,
  consentButton,
  counted,
  filled,
  lines,
  type Perhaps,
  paragraph,
  row,
  type Section,
  section,
  setback,
  spellInterval,
  spellNumber,
  type Tone,
  toned,
  type Widget,
} from '../widgets';
import { scoresSection } from './learning';
import { consentSection } from './welcome';

const ACTIONS_SHOWN_AT_FIRST = 3;
const RUNS_SHOWN_AT_FIRST = 2;

const CURES: Record<NonNullable<Concern['cure']>, string> = { repair: 'Repair', resume: 'Resume', goLive: 'Go live' };
const HEALTH_TONES: Record<HomeView['health']['state'], Tone> = { well: 'good', held: 'wary', problem: 'bad' };
const CONCERN_TONES: Record<Concern['level'], Tone> = { problem: 'bad', warning: 'wary', notice: 'quiet' };

const STEPS_IN_THE_EDITOR = [
  '1. At script.google.com, open the Mailroom project.',
  '2. Choose the function setup, and press Run.',
  '3. Come back to this card, which then says whether it worked.',
];
const STEPS_BY_HAND = [
  "1. In the script editor, open Triggers and delete Mailroom's trigger.",
  '2. Press Add Trigger, and choose the function run, Time-driven and Minutes timer.',
  '3. After two runs, this card says whether it worked.',
];
const FASTER_TRIGGER: Record<FasterTrigger, string[]> = {
  untried: ['A trigger made in the script editor may run more often than hourly:', ...STEPS_IN_THE_EDITOR],
  refused: [
    'Running setup in the editor did not work: Google gave an hourly trigger. One more way to try:',
    ...STEPS_BY_HAND,
  ],
  'not-kept-to': [
    'It did not work: Google took the faster trigger, but runs it hourly. One more way to try:',
    ...STEPS_BY_HAND,
  ],
  unmeasured: [
    'Google took the trigger from the script editor. After two runs, this card says whether it keeps to it.',
  ],
  works: ['It worked: the trigger from the script editor runs more often than hourly.'],
};

function cureButton({ cure, consentUrl, groupId }: Concern): Perhaps<Button> {
  if (consentUrl) return consentButton(consentUrl);
  if (cure) return button(CURES[cure], cure);
  return groupId && button('Open settings', 'openGroup', { groupId });
}

/** Each button stands under the first concern that it cures. */
function concernWidgets(concern: Concern, index: number, all: Concern[]): Perhaps<Widget>[] {
  const cureOf = ({ cure, consentUrl, groupId }: Concern): string | undefined => consentUrl ?? cure ?? groupId;
  const cure = all.map(cureOf).indexOf(cureOf(concern)) === index && cureButton(concern);
  const emphasised = cure && concern.level !== 'notice' ? filled(cure) : cure;
  return [paragraph(toned(CONCERN_TONES[concern.level], concern.text)), buttons(emphasised)];
}

function healthSection({ health, lastGoodRun, interval, concerns, paused }: HomeView): Perhaps<Section> {
  const pace = interval && `Runs ${spellInterval(interval.minutes)}${interval.isMeasured ? ', as measured' : ''}`;
  const lastRun = lastGoodRun ? `Last good run: ${lastGoodRun}` : 'No good run yet';
  return section(undefined, [
    row(lines(bold(toned(HEALTH_TONES[health.state], health.headline)), toned('quiet', lines(lastRun, pace)))),
    ...concerns.flatMap(concernWidgets),
    buttons(
      !paused && button('Run now', 'runNow'),
      button('Digest now', 'digestNow'),
      !paused && button('Pause', 'pause'),
    ),
  ]);
}

function fasterTriggerSection({ fasterTrigger }: HomeView): Perhaps<Section> {
  const [lead, ...steps] = fasterTrigger ? FASTER_TRIGGER[fasterTrigger] : [];
  return section('A faster trigger', [lead && paragraph(lead), steps.length > 0 && paragraph(lines(...steps))], 1);
}

const listed = (...items: Perhaps<string>[]): string => items.filter(Boolean).join(', ');

const spellLabels = (labels: Counts['labels']): string =>
  listed(...labels.map(({ name, count }) => `${spellNumber(count)} ${name}`));

const spellWritten = ({ drafts, sent, forwarded }: Counts): string =>
  listed(
    drafts > 0 && counted(drafts, 'draft'),
    sent > 0 && `${counted(sent, 'mail')} to you`,
    forwarded > 0 && counted(forwarded, 'forward'),
  );

function dryRunSection({ dryRun }: HomeView): Perhaps<Section> {
  if (!dryRun) return undefined;
  const { counts, examples } = dryRun;
  const rows = [
    counts.labels.length > 0 && row(spellLabels(counts.labels), { above: 'Would label' }),
    spellWritten(counts) && row(spellWritten(counts), { above: 'Would write' }),
    counts.archived > 0 && row(counted(counts.archived, 'thread'), { above: 'Would archive' }),
    ...examples.map(actionRow),
  ];
  const waiting = aside('It has had no mail to try yet. Run now looks for some.');
  return section('What the dry run would do', rows.some(Boolean) ? rows : [waiting]);
}

function undoRow({ run, when, threads, added, removed, archived, drafts }: UndoView, index: number): Widget {
  const text = lines(
    bold(counted(threads, 'thread')),
    added.length > 0 ? `Takes off ${spellLabels(added)}` : '',
    removed.length > 0 ? `Puts back ${spellLabels(removed)}` : '',
    archived > 0 ? `Returns ${spellNumber(archived)} to the inbox` : '',
    drafts > 0 ? `Deletes ${counted(drafts, 'draft')}, if untouched` : '',
  );
  return row(text, {
    above: when,
    button: button(index === 0 ? 'Undo last run' : 'Undo', 'undo', { run: String(run) }),
  });
}

function modelRow({ model, usage }: HomeView): Perhaps<Widget> {
  if (model?.provider === 'none') return row('None: plain rules do the work', { above: 'Model' });
  const tokens = `${spellNumber(usage.inputTokens)} tokens in, ${spellNumber(usage.outputTokens)} out`;
  const used = toned('quiet', `${counted(usage.calls, 'call')}, ${tokens}`);
  return model?.provider && row(lines(model.model, used), { above: 'Model' });
}

function todaySection(view: HomeView): Perhaps<Section> {
  const [given, written] = [spellLabels(view.today.labels), spellWritten(view.today)];
  const backlog = `${counted(view.waiting, 'thread')} to go. New mail comes first.`;
  return section('Today', [
    (given || !view.dryRun) && row(given || 'Nothing yet', { above: 'Labelled' }),
    written && row(written, { above: 'Written' }),
    view.waiting > 0 && row(backlog, { above: 'Backlog' }),
    modelRow(view),
  ]);
}

function actionRow({ when, agentName, summary, reason, dryRun, thread }: ActionView): Widget {
  const deed = summary.charAt(0).toUpperCase() + summary.slice(1);
  const text = lines(thread && bold(thread.subject || '(no subject)'), deed, reason && toned('quiet', reason));
  return row(text, { above: `${when} · ${agentName}${dryRun ? ' · dry run' : ''}`, url: thread?.url });
}

export function homeCard(view: HomeView, outcome?: Outcome): Card {
  const actions = view.actions.length > 0 ? view.actions.map(actionRow) : [aside('What Mailroom does appears here.')];
  const isAmongConcerns =
    outcome && view.concerns.some(({ text }) => outcome.text.includes(text) || text.includes(outcome.text));
  return card(undefined, [
    !isAmongConcerns && setback(outcome),
    consentSection(view.consentUrl),
    healthSection(view),
    dryRunSection(view),
    todaySection(view),
    fasterTriggerSection(view),
    section('Recent actions', actions, ACTIONS_SHOWN_AT_FIRST),
    section('Undo a run', view.undoable.map(undoRow), RUNS_SHOWN_AT_FIRST),
    scoresSection(view.weeks),
    section(undefined, [
      buttons(
        button('Settings', 'settings'),
        button('Check everything', 'checkUp'),
        button('Self-test', 'selfTest'),
        view.hasSelfTest && button('Last self-test', 'lastSelfTest'),
      ),
    ]),
  ]);
}
