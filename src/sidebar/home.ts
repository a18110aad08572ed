import {
  aside,
  type Button,
  bold,
  button,
  buttons,
  type Card,
  counted,
  formatNumber,
  type Optional,
  paragraph,
  primary,
  row,
  type Section,
  section,
  type Tone,
  toned,
  type Widget,
} from '../core/cards';
import { without } from '../core/lists';
import type { ModelUsage } from '../core/ports/model';
import { capitalized } from '../mail/text';
import type { ModelDescription } from '../models/endpoint';
import type { TokenUse } from '../models/state';
import { present, widgetsIn } from './draw';
import type { Form } from './events';
import { type AgentPart, fillFrame, joinButtons, problemSection } from './frame';
import { consentButton, consentSection } from './welcome';

export interface Concern {
  level: 'problem' | 'warning' | 'notice';
  text: string;
  cure?: 'repair' | 'resume' | 'goLive';
  consentUrl?: string;
  /** The settings card that holds the setting at fault. */
  groupId?: string;
}

/** Where the owner stands with trying for a trigger that is faster than hourly. */
export type FasterTrigger = 'untried' | 'refused' | 'not-kept-to' | 'unmeasured' | 'works';

type NamedCounts = { name: string; count: number }[];

export interface Counts {
  labels: NamedCounts;
  drafts: number;
  sent: number;
  forwarded: number;
  archived: number;
  /** Every other kind of effect. */
  others: NamedCounts;
}

export interface UndoView {
  run: number;
  when: string;
  threads: number;
  added: NamedCounts;
  removed: NamedCounts;
  archived: number;
  drafts: number;
  others: NamedCounts;
}

export interface ActionView {
  when: string;
  agentName: string;
  summary: string;
  reason: string;
  dryRun: boolean;
  thread?: { id: string; subject: string };
}

export interface HomeView {
  consentUrl: string | undefined;
  health: { state: 'well' | 'held' | 'problem'; headline: string };
  concerns: Concern[];
  paused: boolean;
  lastGoodRun: string | undefined;
  interval: { minutes: number; isMeasured: boolean } | undefined;
  fasterTrigger: FasterTrigger | undefined;
  model: ModelDescription | undefined;
  usage: ModelUsage;
  /** Who used them, the most first. */
  tokens: { earlierDays: number; users: (TokenUse & { name: string })[] } | undefined;
  today: Counts;
  /** What the agents that are in a dry run would have done. */
  dryRun: { counts: Counts; examples: ActionView[] } | undefined;
  /** Threads that an agent has yet to deal with. */
  waiting: number;
  /** Newest first, as are the weeks. */
  actions: ActionView[];
  /** What the agents say of each week, which is named by its Monday. */
  weeks: { monday: string; scores: string[] }[];
  hasLessons: boolean;
  /** Newest first. */
  undoable: UndoView[];
  hasSelfTest: boolean;
  parts: AgentPart[];
}

const ACTIONS_SHOWN_AT_FIRST = 2;
const AGENTS_SHOWN_AT_FIRST = 6;

const CURES: Record<NonNullable<Concern['cure']>, string> = { repair: 'Repair', resume: 'Resume', goLive: 'Go live' };
const HEALTH_TONES: Record<HomeView['health']['state'], Tone> = { well: 'good', held: 'warning', problem: 'bad' };
const CONCERN_TONES: Record<Concern['level'], Tone> = { problem: 'bad', warning: 'warning', notice: 'quiet' };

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

export const formatInterval = (minutes: number): string =>
  ({ 1: 'every minute', 60: 'every hour' })[minutes] ??
  (minutes > 60 ? `every ${minutes / 60} hours` : `every ${minutes} minutes`);

function cureButton({ cure, consentUrl, groupId }: Concern): Optional<Button> {
  if (consentUrl) return consentButton(consentUrl);
  if (cure) return button(CURES[cure], cure);
  return groupId && button('Open settings', 'openGroup', { groupId });
}

/** Each button stands under the first concern that it cures. */
function concernWidgets(concern: Concern, index: number, all: Concern[]): Optional<Widget>[] {
  const cureOf = ({ cure, consentUrl, groupId }: Concern): string | undefined => consentUrl ?? cure ?? groupId;
  const cure = all.map(cureOf).indexOf(cureOf(concern)) === index && cureButton(concern);
  const emphasised = cure && concern.level !== 'notice' ? primary(cure) : cure;
  return [paragraph(toned(CONCERN_TONES[concern.level], concern.text)), buttons(emphasised)];
}

function healthSection(
  { health, lastGoodRun, interval, concerns, paused, waiting }: HomeView,
  controls: Widget[],
): Optional<Section> {
  const pace = interval && `Runs ${formatInterval(interval.minutes)}${interval.isMeasured ? ', as measured' : ''}`;
  const noRun = health.state === 'well' ? 'Ready for its first run' : 'No good run yet';
  const lastRun = lastGoodRun ? `Last good run: ${lastGoodRun}` : noRun;
  return section(undefined, [
    row([bold(toned(HEALTH_TONES[health.state], health.headline)), toned('quiet', [lastRun, pace])]),
    ...concerns.flatMap(concernWidgets),
    waiting > 0 && paragraph(`${counted(waiting, 'thread')} to go. New mail comes first.`),
    ...joinButtons([
      buttons(!paused && button('Run now', 'runNow')),
      ...controls,
      buttons(!paused && button('Pause', 'pause')),
    ]),
  ]);
}

function fasterTriggerSection({ fasterTrigger }: HomeView): Optional<Section> {
  const [lead, ...steps] = fasterTrigger ? FASTER_TRIGGER[fasterTrigger] : [];
  return section('A faster trigger', [lead && paragraph(lead), steps.length > 0 && paragraph(steps)], 1);
}

const listed = (...items: Optional<string>[]): string => items.filter(Boolean).join(', ');

const listCounts = (counts: NamedCounts): string =>
  listed(...counts.map(({ name, count }) => `${formatNumber(count)} ${name}`));

/** One `file` effect saves all the files of a mail. An agent's own kinds keep their names. */
const EFFECT_NOUNS = new Map([
  ['record', 'row'],
  ['file', 'filed mail'],
  ['notify', 'notice'],
  ['task', 'task'],
  ['star', 'star'],
  ['read', 'read mark'],
]);

function listEffects(counts: NamedCounts): string {
  const phrases = counts.map((each) => {
    const noun = EFFECT_NOUNS.get(each.name);
    return noun ? counted(each.count, noun) : listCounts([each]);
  });
  return listed(...phrases);
}

const listWritten = ({ drafts, sent, forwarded }: Counts): string =>
  listed(
    drafts > 0 && counted(drafts, 'draft'),
    sent > 0 && `${counted(sent, 'mail')} to you`,
    forwarded > 0 && counted(forwarded, 'forward'),
  );

/** A row for each heading that has something under it. */
const rowsFor = (texts: Record<string, string>): Widget[] =>
  Object.entries(texts).flatMap(([above, text]) => (text ? [row(text, { above })] : []));

function dryRunSection({ dryRun }: HomeView): Optional<Section> {
  if (!dryRun) return undefined;
  const { counts, examples } = dryRun;
  const rows = [
    ...rowsFor({
      'Would label': listCounts(counts.labels),
      'Would write': listWritten(counts),
      'Would archive': counts.archived > 0 ? counted(counts.archived, 'thread') : '',
      'Would also do': listEffects(counts.others),
    }),
    ...examples.map(actionRow),
  ];
  const waiting = aside('It has had no mail to try yet. Run now looks for some.');
  return section('What the dry run would do', rows.length > 0 ? rows : [waiting]);
}

function undoWidgets(
  { run, when, threads, added, removed, archived, drafts, others }: UndoView,
  index: number,
): Widget[] {
  const text = [
    bold(counted(threads, 'thread')),
    added.length > 0 && `Takes off ${listCounts(added)}`,
    removed.length > 0 && `Puts back ${listCounts(removed)}`,
    archived > 0 && `Returns ${formatNumber(archived)} to the inbox`,
    drafts > 0 && `Deletes ${counted(drafts, 'draft')}, if untouched`,
    others.length > 0 && `Takes back ${listEffects(others)}`,
  ];
  const undo = button(index === 0 ? 'Undo last run' : 'Undo', 'undo', { run: String(run) });
  // The longer button would leave the text beside it a third of the width.
  return index === 0 ? [row(text, { above: when }), buttons(undo)] : [row(text, { above: when, button: undo })];
}

function tokenRows({ earlierDays, users }: NonNullable<HomeView['tokens']>): Widget[] {
  const lines = users
    .filter(({ today, earlier }) => today > 0 || earlier > 0)
    .map(({ name, today, earlier }) => {
      const average = earlierDays > 0 ? ` (${formatNumber(Math.round(earlier / earlierDays))})` : '';
      return `${name}: ${formatNumber(today)}${average}`;
    });
  const period = earlierDays > 1 ? ` (average of the last ${earlierDays} days)` : ' (yesterday)';
  return [
    row(lines.slice(0, AGENTS_SHOWN_AT_FIRST), { above: `Tokens today${earlierDays > 0 ? period : ''}` }),
    paragraph(lines.slice(AGENTS_SHOWN_AT_FIRST)),
  ];
}

function modelSection({ model, usage, tokens }: HomeView): Section {
  const sizes = `${formatNumber(usage.inputTokens)} tokens in, ${formatNumber(usage.outputTokens)} out`;
  const used = usage.calls > 0 ? `Today: ${counted(usage.calls, 'call')}, ${sizes}` : 'No calls today';
  const summary = model?.provider === 'none' ? 'None: plain rules do the work' : [model?.model, toned('quiet', used)];
  return section('Model', [model?.provider && row(summary), ...(tokens ? tokenRows(tokens) : [])], 2);
}

function todaySection({ today, dryRun }: HomeView): Optional<Section> {
  const rows = rowsFor({
    Labelled: listCounts(today.labels),
    Written: listWritten(today),
    'Also done': listEffects(today.others),
  });
  return section('Today', rows.length > 0 || dryRun ? rows : [aside('Nothing yet. What Mailroom does appears here.')]);
}

function actionRow({ when, agentName, summary, reason, dryRun, thread }: ActionView): Widget {
  const text = [
    thread && bold(thread.subject || '(no subject)'),
    capitalized(summary),
    reason && toned('quiet', reason),
  ];
  return row(text, { above: `${when} · ${agentName}${dryRun ? ' · dry run' : ''}`, threadId: thread?.id });
}

/** The figures come first, then the buttons. Earlier weeks are folded away. */
function scoresSection({ weeks, hasLessons }: HomeView, fromAgents: Widget[]): Section {
  const [thisWeek, ...earlier] = weeks
    .filter(({ scores }) => scores.some(Boolean))
    .map(({ monday, scores }) => row(scores, { above: `The week from ${monday}` }));
  const figures = present([...fromAgents.filter(({ kind }) => kind !== 'buttons'), thisWeek]);
  const shown = [
    ...(figures.length > 0 ? figures : [aside('The figures begin with the first mail that it sorts.')]),
    ...joinButtons([buttons(hasLessons && button('Lessons', 'lessons')), ...without(fromAgents, figures)]),
  ];
  return section('Is it helping?', [...shown, ...earlier], widgetsIn(section(undefined, shown)).length);
}

export function homeCard(view: HomeView, typed: Form = {}, problem?: string): Card {
  const isAmongConcerns = problem && view.concerns.some(({ text }) => problem.includes(text) || text.includes(problem));
  return fillFrame('home', view.parts, typed, ({ top, body, bottom, widgetsFor }) => {
    const health = healthSection(view, widgetsFor('controls'));
    return {
      sections: [
        !isAmongConcerns && problemSection(problem),
        consentSection(view.consentUrl),
        // While mail is not being handled, the agents' lists may be out of date, and the owner must see why.
        ...(view.health.state === 'well' ? [...top, health] : [health, ...top]),
        dryRunSection(view),
        ...body,
        scoresSection(view, widgetsFor('scores')),
        todaySection(view),
        // A dry run's section has shown examples of these.
        section('Recent actions', view.actions.map(actionRow), view.dryRun ? 0 : ACTIONS_SHOWN_AT_FIRST),
        section('Undo a run', view.undoable.flatMap(undoWidgets), 2),
        modelSection(view),
        ...bottom,
        fasterTriggerSection(view),
        section(undefined, [
          buttons(
            button('Settings', 'settings'),
            button('Check everything', 'checkUp'),
            button('Self-test', 'selfTest'),
            view.hasSelfTest && button('Last self-test', 'lastSelfTest'),
          ),
        ]),
      ],
    };
  });
}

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
  return fillFrame('thread', parts, typed, ({ top, body, bottom, widgetsFor }) => ({
    sections: [
      problemSection(problem),
      ...top,
      section(undefined, [
        row([bold(state), ...why, otherLabels.length > 0 && toned('quiet', `Also: ${otherLabels.join(', ')}`)]),
        ...widgetsFor('label'),
      ]),
      ...body,
      ...bottom,
      section(undefined, [
        ...joinButtons([...widgetsFor('controls'), buttons(button('Overview', 'openHome'))]),
        withoutModel.length > 0 && aside(`You chose no model: ${withoutModel.join(', and ')}.`),
      ]),
    ],
  }));
}
