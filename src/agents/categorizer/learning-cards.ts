// What the sidebar shows of the categorizer's learning: the weekly score, the owner's corrections, and a replay of them.

import {
  type ActionInput,
  type ActionOutcome,
  type ActionResult,
  aside,
  attempt,
  bold,
  button,
  buttons,
  type Card,
  type CardContext,
  categoriesIn,
  clip,
  counted,
  formatRule,
  hasCode,
  isAboutOneItem,
  isWritable,
  type Lesson,
  lessonsIn,
  type Optional,
  paragraph,
  percent,
  type Reply,
  readRules,
  row,
  type Section,
  section,
  type TypedRule,
  toned,
  type Widget,
  zip,
} from '../../sdk';
import { judge } from './judge';
import type { Verdict } from './labels';
import { AGENT_ID, labelsFor } from './labels';
import { CORRECTED, type Correction, correctionsIn, storeCorrections, withdrawnFrom } from './learning';
import { isLabelRuleFor, problemInLesson, type Rule, readRuleSet, rulesInSetting, rulesSetting } from './rules';

/** The share of that week's labels that the owner left alone. */
export function weeklyScore(days: string[], { labels, tally }: CardContext): string | undefined {
  const labelled = tally(
    categoriesIn(labels).map((label) => `label:${label}`),
    days,
  );
  const corrected = tally([CORRECTED], days) - tally(days.map(withdrawnFrom));
  return labelled > 0
    ? `${percent(labelled - corrected, labelled)} of ${counted(labelled, 'label')} left alone`
    : undefined;
}

/** Each needs a request for its subject, and the card has to open quickly. */
const CORRECTIONS_LISTED = 10;

function correctionWidgets(
  correction: Correction,
  subject: string | undefined,
  rules: Rule[],
  { labelName }: CardContext,
): Optional<Widget>[] {
  const { threadId, source, given, wanted, isAdded } = correction;
  const verb = isAdded ? 'added' : `changed ${labelName(given)} to`;
  const change = wanted ? `You ${verb} ${labelName(wanted)}.` : `You took ${labelName(given)} off.`;
  const hasRule = wanted !== undefined && rules.find((rule) => isLabelRuleFor(source, rule))?.label === wanted;
  const allowsRule = wanted !== undefined && !hasRule && isWritable({ source, label: wanted });
  const always = `Always, for this ${source.startsWith('list ') ? 'list' : 'sender'}`;
  return [
    row([
      subject && bold(clip(subject, 120)),
      toned('quiet', `From ${source}`),
      change,
      hasRule && 'A rule now does this.',
    ]),
    allowsRule && buttons(button(always, 'always', { threadId })),
  ];
}

/** The owner's newest corrections, each with whether a rule now covers it. */
export function correctionsSection(context: CardContext): Section {
  const { rules } = readRuleSet(context, false);
  const all = correctionsIn(context.memory);
  const newest = all.slice(-CORRECTIONS_LISTED).reverse();
  // The list is still of use while Gmail will not give the subjects.
  const headers = attempt(() => context.mail.headers(newest.map(({ on }) => on)));
  const subjects = headers.ok ? headers.value.map((header) => (header.ok ? header.value.subject : undefined)) : [];
  const earlier = all.length - newest.length;
  return section('Your corrections', [
    newest.length > 0 && aside('A model is shown these as examples. A rule always applies, and needs no model.'),
    ...newest.flatMap((correction, index) => correctionWidgets(correction, subjects[index], rules, context)),
    earlier > 0 && aside(`And ${counted(earlier, 'earlier correction')}.`),
  ]);
}

export function remarkOnLesson(line: string, context: CardContext): string | undefined {
  const [problem] = lessonsIn([line]).flatMap((lesson) => problemInLesson(lesson, context) ?? []);
  return problem && `Not applied. ${problem}`;
}

function comesFirst({ source, label }: TypedRule, place: string, { labelName }: CardContext): Reply {
  return {
    problem: `Your rule "${formatRule({ source, label: labelName(label) })}" comes first. Change it in ${place}.`,
  };
}

/** Reads the rules back, since the folder may be read-only or another of the owner's lines may win. */
function reportRule(rule: TypedRule, { obstacle }: ActionOutcome, context: CardContext): Reply {
  const deciding = readRuleSet(context, true).rules.find((each) => isLabelRuleFor(rule.source, each));
  if (deciding?.label === rule.label) return { message: 'It is now a rule, for mail that comes from now on.' };
  if (obstacle) return { problem: obstacle };
  if (deciding) return comesFirst(deciding, `agents/${AGENT_ID}/memory.md`, context);
  return { problem: `The rule could not be kept. Add "${formatRule(rule)}" to ${rulesSetting.name}.` };
}

/** Turns a correction into a rule of the owner's, in place of any other for its sender. */
export function always({ parameters: { threadId } }: ActionInput, context: CardContext): ActionResult {
  const { source = '', wanted = '' } = correctionsIn(context.memory).find((each) => each.threadId === threadId) ?? {};
  const rule = { source, label: wanted };
  if (!isWritable(rule)) return { problem: 'That correction is no longer kept. Open Lessons again.' };
  const overriding = rulesInSetting(context).rules.find((each) => isLabelRuleFor(source, each));
  if (overriding && overriding.label !== wanted) return comesFirst(overriding, rulesSetting.name, context);

  const isOnlyAboutSource = ({ text }: Lesson): boolean =>
    readRules(text).length === 1 && readRules(text).every((each) => isLabelRuleFor(source, each));
  const line = `- ${formatRule(rule)}`;
  const replaced = lessonsIn(context.lessons(true)).filter((each) => isOnlyAboutSource(each) && each.line !== line);
  const revisions = [...replaced.map((each) => ({ from: each.line })), { to: line }];
  return {
    effects: [{ kind: 'revise', revisions, reason: 'You made a rule.' }],
    report: (outcome, after) => reportRule(rule, outcome, after),
  };
}

/** What a card's twenty seconds leave room for. */
const MOST_REPLAYED = 20;

interface Replay {
  correction: Correction;
  subject: string;
  /** The label that the mail gets now. */
  got: string;
}

function closestLabel(verdict: Verdict, { wanted }: Correction): string {
  const labels = labelsFor(verdict);
  return labels.find((label) => label === wanted) ?? labels[0] ?? verdict.label;
}

/** Sorts the corrected mails again. Throws if an outage kept every one from being sorted. */
function replayEach(chosen: Correction[], all: Correction[], context: CardContext): Replay[] {
  // Each goes alone, so that it has the other corrections as examples, and never its own.
  const judging = judge(context, { corrections: all }, 1);
  const read = context.mail.messages(chosen.map(({ on }) => on));
  const cases = zip(chosen, read).flatMap(([correction, result]) =>
    result.ok ? [{ correction, message: result.value }] : [],
  );
  const verdicts = judging(cases.map(({ message }) => ({ message, earlier: [], answered: false })));
  const replays = zip(cases, verdicts).flatMap(([{ correction, message }, verdict]) =>
    verdict.ok ? [{ correction, subject: message.subject, got: closestLabel(verdict.value, correction) }] : [],
  );
  const outage = [...read, ...verdicts]
    .flatMap((result) => (result.ok ? [] : [result.error]))
    .find((error) => !isAboutOneItem(error) && !hasCode(error, 'not-found', 'deadline'));
  if (outage && replays.length === 0) throw outage;
  return replays;
}

const isRight = ({ correction, got }: Replay): boolean => got === correction.wanted;

const wasRight = ({ correction: { given, rehearsed = given, wanted } }: Replay): boolean => rehearsed === wanted;

function replayCard(replays: Replay[], notReached: number, { labelName, usesModel }: CardContext): Card {
  const better = replays.filter((each) => isRight(each) && !wasRight(each));
  const worse = replays.filter((each) => wasRight(each) && !isRight(each));
  const same = replays.length - better.length - worse.length;
  const replayRow = (each: Replay): Widget => {
    const choice = isRight(each) ? ', as you chose' : `; you chose ${labelName(each.correction.wanted ?? '')}`;
    return row([bold(each.subject || '(no subject)'), toned('quiet', `Now ${labelName(each.got)}${choice}.`)]);
  };
  const result =
    replays.length + notReached === 0
      ? 'There is nothing to replay until you have corrected a label.'
      : `${counted(replays.length, 'correction')} replayed: ${better.length} better, ${worse.length} worse, ${same} the same. No mail was changed.`;
  return {
    title: 'Rehearsal',
    sections: [
      section(undefined, [
        paragraph(result),
        notReached > 0 && aside(`${notReached} more could not be replayed just now.`),
        replays.length > 0 && !usesModel && aside('You chose no model, so plain rules did this.'),
      ]),
      section('Worse', worse.map(replayRow)),
      section('Better', better.map(replayRow)),
    ],
  };
}

/** The Rehearse button: shows whether the owner's latest edits sort their corrected mail better than last time. */
export function replay(_input: ActionInput, context: CardContext): ActionResult {
  context.rereadFolder();
  const corrections = correctionsIn(context.memory);
  const swaps = corrections.filter(({ wanted }) => wanted);
  const replays = swaps.length > 0 ? replayEach(swaps.slice(-MOST_REPLAYED).reverse(), corrections, context) : [];
  const withResult = (correction: Correction): Correction => {
    const got = replays.find((each) => each.correction === correction)?.got;
    return got ? { ...correction, rehearsed: got } : correction;
  };
  return {
    card: replayCard(replays, swaps.length - replays.length, context),
    effects: storeCorrections(corrections.map(withResult), context.memory),
  };
}
