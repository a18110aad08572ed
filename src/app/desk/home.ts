import { attempt } from '../../core/errors';
import type { Wake } from '../../core/ledger/records';
import { unique, zip } from '../../core/lists';
import { localTime, spellDate } from '../../core/local-time';
import type { Action } from '../../core/report';
import { wakesOf } from '../../core/trigger/queue';
import { scheduler } from '../../google/scheduler';
import { clip } from '../../mail/clip';
import { threadLink } from '../../mail/links';
import type { ActionView, HomeView } from '../../sidebar/views';
import type { Parts } from '../assemble';
import { weeklyScores } from '../learning';
import { concernsOf } from './health';

/** Their subjects fit the Gmail quota that a run leaves to the sidebar. */
const ACTIONS_SHOWN = 6;
const WEEKS_SHOWN = 4;
const LABEL_COUNTER = 'label:';

/** The home card is where a fault is read about, so no fault may keep it from opening. */
function or<T>(fallback: T, work: () => T): T {
  const result = attempt(work);
  return result.ok ? result.value : fallback;
}

function spellMoment(instant: number, now: number, timeZone: string): string {
  const { date, time } = localTime(instant, timeZone);
  return `${date === localTime(now, timeZone).date ? 'Today' : spellDate(instant, timeZone)} ${time}`;
}

/** The journal holds no mail. Gmail names a thread after its first message, which may since have been deleted. */
function threadsIn(actions: Action[], { mailbox }: Parts): Map<string, ActionView['thread']> {
  const ids = unique(actions.flatMap(({ threadId }) => threadId ?? []));
  return new Map(
    zip(ids, mailbox.headers(ids)).map(([id, first]) => [
      id,
      first.ok ? { subject: clip(first.value.subject, 120), url: threadLink(mailbox.owner().email, id) } : undefined,
    ]),
  );
}

function deedOf({ kind, summary, dryRun }: Action): string {
  const namesLabel = kind === 'label' && !/^(removed|back in) /.test(summary);
  if (namesLabel) return `${dryRun ? 'would label' : 'labelled'} ${summary}`;
  return summary;
}

function recentActions(parts: Parts, spell: (instant: number) => string): ActionView[] {
  const actions = [...parts.ledger.journal.values()].slice(-ACTIONS_SHOWN).reverse();
  const threads = or(new Map(), () => threadsIn(actions, parts));
  const agents = or([], () => parts.roster().agents);
  return actions.map((action) => ({
    when: spell(action.at),
    agentName: agents.find(({ id }) => id === action.agent)?.name ?? 'Mailroom',
    summary: deedOf(action),
    reason: action.reason,
    dryRun: action.dryRun,
    thread: threads.get(action.threadId),
  }));
}

function todayOf(counts: Record<string, number> = {}): HomeView['today'] {
  const labels = Object.entries(counts).flatMap(([counter, count]) =>
    counter.startsWith(LABEL_COUNTER) ? [{ name: counter.slice(LABEL_COUNTER.length), count }] : [],
  );
  return { labels: labels.sort((a, b) => b.count - a.count), drafts: counts.draft ?? 0, sent: counts.send ?? 0 };
}

const isRealWork = ({ changes }: Wake): boolean =>
  !changes.length || changes.some(({ kind }) => kind !== 'draft-changed');

/** What waits for an agent that is off, or has been rehearsed in a dry run, is no backlog. */
function waitingThreads({ ledger, roster }: Parts): number {
  const { agents, isOn, isDry } = roster();
  const ids = agents
    .filter(isOn)
    .flatMap((agent) => [...wakesOf(agent.id, ledger)].filter(([, wake]) => !(wake.rehearsed && isDry(agent))))
    .flatMap(([threadId, wake]) => (isRealWork(wake) ? [threadId] : []));
  return unique(ids).length;
}

function recentWeeks(parts: Parts): HomeView['weeks'] {
  const scores = weeklyScores(parts).slice(-WEEKS_SHOWN).reverse();
  return scores.map((score) => ({ ...score, week: spellDate(Date.parse(score.week), 'UTC') }));
}

export function homeView(parts: Parts): HomeView {
  const { ledger, models, clock } = parts;
  const { paused = false, lastGoodRunAt, trigger } = ledger.head;
  const timeZone = or('UTC', parts.timeZone);
  const spell = (instant: number): string => spellMoment(instant, clock.now(), timeZone);
  return {
    consentUrl: scheduler.missingConsentUrl(),
    concerns: concernsOf(parts),
    paused,
    lastGoodRun: lastGoodRunAt === undefined ? undefined : spell(lastGoodRunAt),
    everyMinutes: trigger?.granted,
    model: or(undefined, models.describe),
    usage: or({ calls: 0, inputTokens: 0, outputTokens: 0 }, models.usageToday),
    today: todayOf(ledger.tallies.get(localTime(clock.now(), timeZone).date)),
    waiting: or(0, () => waitingThreads(parts)),
    actions: recentActions(parts, spell),
    weeks: or([], () => recentWeeks(parts)),
    canUndo: ledger.undo.size > 0,
  };
}
