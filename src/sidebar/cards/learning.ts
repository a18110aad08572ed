import type { CorrectionView, LessonsView, Outcome, RehearsalView, Replay, WeekScore } from '../views';
import {
  aside,
  bold,
  button,
  buttons,
  type Card,
  card,
  counted,
  lines,
  NO_MODEL,
  type Perhaps,
  paragraph,
  row,
  type Section,
  section,
  setback,
  toned,
  type Widget,
} from '../widgets';

/** A card holds a hundred widgets. */
const LESSONS_PER_CARD = 40;
const REPLAYS_PER_LIST = 40;

/** Rounded down, so that 100% means all. */
const share = (part: number, whole: number): string => `${Math.floor((100 * Math.max(part, 0)) / whole)}%`;

function weekRow(score: WeekScore): Perhaps<Widget> {
  const { week, labelled, corrected, draftsUnchanged, draftsEdited, draftsDiscarded } = score;
  const drafts = draftsUnchanged + draftsEdited + draftsDiscarded;
  const labels = `${share(labelled - corrected, labelled)} of ${counted(labelled, 'label')} left alone`;
  const fates = `${share(draftsUnchanged, drafts)} sent unchanged, ${share(draftsEdited, drafts)} edited, ${share(draftsDiscarded, drafts)} discarded`;
  const text = lines(labelled > 0 ? labels : '', drafts > 0 ? `Of ${counted(drafts, 'draft')}, ${fates}` : '');
  return labelled + drafts > 0 && row(text, { above: `The week from ${week}` });
}

export function scoresSection(weeks: WeekScore[]): Perhaps<Section> {
  return section('Is it helping?', [
    ...weeks.map(weekRow),
    buttons(button('Lessons', 'lessons'), button('Rehearse', 'rehearse')),
  ]);
}

function correctionWidgets(correction: CorrectionView): Perhaps<Widget>[] {
  const { threadId, subject, source, given, wanted, hasRule, allowsRule } = correction;
  const change = wanted ? `You changed ${given} to ${wanted}.` : `You took ${given} off.`;
  const rule = hasRule ? 'A rule now does this.' : undefined;
  const always = `Always, for this ${source.startsWith('list ') ? 'list' : 'sender'}`;
  return [
    row(lines(subject && bold(subject), toned('quiet', `From ${source}`), change, rule)),
    buttons(allowsRule && button(always, 'always', { threadId })),
  ];
}

function correctionsSection({ listed, earlier }: LessonsView['corrections']): Perhaps<Section> {
  return section('Your corrections', [
    listed.length > 0 && aside('A model is shown these as examples. A rule always applies, and needs no model.'),
    ...listed.flatMap(correctionWidgets),
    earlier > 0 && aside(`And ${counted(earlier, 'earlier correction')}.`),
  ]);
}

export function lessonsCard({ lessons, corrections }: LessonsView, wantedPage: number, outcome?: Outcome): Card {
  const lastPage = Math.max(0, Math.ceil(lessons.length / LESSONS_PER_CARD) - 1);
  const page = Math.min(wantedPage, lastPage);
  const rows = lessons
    .slice(page * LESSONS_PER_CARD, (page + 1) * LESSONS_PER_CARD)
    .map(({ id, agentName, text }) =>
      row(text, { above: agentName, button: button('Forget', 'forget', { id, page: String(page) }) }),
    );
  return card('What Mailroom has learnt', [
    setback(outcome),
    page === 0 && correctionsSection(corrections),
    section('Rules and lessons', [
      ...rows,
      rows.length + corrections.listed.length === 0 &&
        aside('Nothing yet. It learns from the labels that you correct and the drafts that you edit.'),
      buttons(
        page > 0 && button('Previous', 'turnLessons', { page: String(page - 1) }),
        page < lastPage && button('Next', 'turnLessons', { page: String(page + 1) }),
      ),
    ]),
  ]);
}

function replaySection(title: string, replays: Replay[]): Perhaps<Section> {
  const rows = replays.slice(0, REPLAYS_PER_LIST).map(({ subject, wanted, got }) => {
    const verdict = wanted === got ? `Now ${got}, as you chose.` : `Now ${got}; you chose ${wanted}.`;
    return row(lines(bold(subject || '(no subject)'), toned('quiet', verdict)));
  });
  return section(title, rows);
}

export function rehearsalCard({ better, worse, same, notReached, usesModel }: RehearsalView): Card {
  const replayed = better.length + worse.length + same;
  const result =
    replayed + notReached === 0
      ? 'There is nothing to replay until you have corrected a label.'
      : `${counted(replayed, 'correction')} replayed: ${better.length} better, ${worse.length} worse, ${same} the same. No mail was changed.`;
  return card('Rehearsal', [
    section(undefined, [
      paragraph(result),
      notReached > 0 && aside(`${notReached} more could not be replayed just now.`),
      replayed > 0 && !usesModel && aside(NO_MODEL),
    ]),
    replaySection('Worse', worse),
    replaySection('Better', better),
  ]);
}
