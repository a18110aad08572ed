import { unique } from '../../core/lists';
import { bold, lines, type Markup, toned } from '../markup';
import type { ActionView, Concern, HomeView, Outcome } from '../views';
import {
  aside,
  button,
  buttons,
  type Card,
  card,
  filled,
  type Perhaps,
  paragraph,
  row,
  type Section,
  section,
  setback,
  type Widget,
} from '../widgets';
import { counted, spellInterval, spellNumber } from '../wording';
import { scoresSection } from './learning';
import { consentSection } from './welcome';

const ACTIONS_SHOWN_AT_FIRST = 3;

const CURES: Record<NonNullable<Concern['cure']>, string> = {
  repair: 'Repair',
  settings: 'Open settings',
  resume: 'Resume',
  goLive: 'Go live',
};

function headline({ concerns, consentUrl, paused }: HomeView): Markup {
  if (consentUrl || concerns.some(({ level }) => level === 'problem')) return toned('bad', 'Needs your attention');
  return paused ? toned('wary', 'Paused') : toned('good', 'All is well');
}

function healthSection(view: HomeView): Perhaps<Section> {
  const { lastGoodRun, everyMinutes, concerns, paused, canUndo } = view;
  const cures = unique(concerns.flatMap(({ cure }) => cure ?? []));
  const pace = everyMinutes && !paused && !cures.includes('repair') ? `Runs ${spellInterval(everyMinutes)}` : '';
  const lastRun = lastGoodRun ? `Last good run: ${lastGoodRun}` : 'No good run yet';
  return section(undefined, [
    row(lines(bold(headline(view)), toned('quiet', lines(lastRun, pace)))),
    ...concerns.map(({ level, text }) => paragraph(toned(level === 'problem' ? 'bad' : 'wary', text))),
    buttons(...cures.map((cure) => filled(button(CURES[cure], cure)))),
    buttons(
      !paused && button('Run now', 'runNow'),
      button('Digest now', 'digestNow'),
      !paused && button('Pause', 'pause'),
      canUndo && button('Undo last run', 'undo'),
    ),
  ]);
}

function modelRow({ model, usage }: HomeView): Perhaps<Widget> {
  if (model?.provider === 'none') return row('None: plain rules do the work', { above: 'Model' });
  const tokens = `${spellNumber(usage.inputTokens)} tokens in, ${spellNumber(usage.outputTokens)} out`;
  const used = toned('quiet', `${counted(usage.calls, 'call')}, ${tokens}`);
  return model?.provider && row(lines(model.model, used), { above: 'Model' });
}

function todaySection(view: HomeView): Perhaps<Section> {
  const { labels, drafts, sent } = view.today;
  const given = labels.map(({ name, count }) => `${spellNumber(count)} ${name}`).join(', ');
  const written = [drafts > 0 && counted(drafts, 'draft'), sent > 0 && `${counted(sent, 'mail')} to you`];
  const backlog = `${counted(view.waiting, 'thread')} to go. New mail comes first.`;
  return section('Today', [
    row(given || 'Nothing yet', { above: 'Labelled' }),
    drafts + sent > 0 && row(written.filter(Boolean).join(', '), { above: 'Written' }),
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
  return card(undefined, [
    setback(outcome),
    consentSection(view.consentUrl),
    healthSection(view),
    todaySection(view),
    section('Recent actions', actions, ACTIONS_SHOWN_AT_FIRST),
    scoresSection(view.weeks),
    section(undefined, [buttons(button('Settings', 'settings'), button('Check everything', 'checkUp'))]),
  ]);
}
