import { editorSetupIn, measuredInterval, runInterval } from '../../core/budget';
import { attempt } from '../../core/errors';
import { groupBy, unique, without, zip } from '../../core/lists';
import { queuedFor } from '../../core/queue';
import type { Action, QueueEntry } from '../../core/records';
import type { SettingGroup } from '../../core/settings/setting';
import { DAY, formatDate, localTime } from '../../core/time';
import { undoableRuns } from '../../core/undo-steps';
import { threadLink } from '../../mail/owner';
import { clip } from '../../mail/text';
import type { ActionView, Concern, Counts, FasterTrigger, HomeView, UndoView } from '../../sidebar/views';
import type { App } from '../assemble';
import { isPaused } from '../execution';
import { allAgents } from '../folder-agents';
import { checkHealth, type HealthFinding, HOURLY } from '../health';
import { weeklyScores } from '../learning';
import { lastSelfTest } from '../self-test';
import { settingGroups } from '../setting-groups';
import { groupIdOf } from './own-settings';

/** Their subjects fit the Gmail quota that a run leaves to the sidebar. */
const ACTIONS_SHOWN = 6;
const EXAMPLES_SHOWN = 5;
const PROBLEMS_SHOWN = 5;
const REMARKS_SHOWN = 10;
const WEEKS_SHOWN = 4;
const LABEL_COUNTER = 'label:';
const DRY_RUN_PREFIX = 'would:';

/** The home card is where a fault is read about, so no fault may keep it from opening. */
function or<T>(fallback: T, work: () => T): T {
  const result = attempt(work);
  return result.ok ? result.value : fallback;
}

function spellMoment(instant: number, now: number, timeZone: string): string {
  const { date, time } = localTime(instant, timeZone);
  return `${date === localTime(now, timeZone).date ? 'Today' : formatDate(instant, timeZone)} ${time}`;
}

/** The journal holds no mail. Gmail names a thread after its first message, which may since have been deleted. */
function threadsIn(actions: Action[], { mailbox }: App): Map<string, ActionView['thread']> {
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

/** The newest of each kind of thing that a dry run would do. */
function examplesIn(newestFirst: Action[]): Action[] {
  const telling = newestFirst.filter(({ dryRun, kind, threadId }) => dryRun && threadId && kind !== 'skip');
  return [...groupBy(telling, ({ summary }) => summary).values()].flatMap((alike) => alike.slice(0, 1));
}

function actionViews(parts: App, spell: (instant: number) => string): Record<'recent' | 'examples', ActionView[]> {
  const newestFirst = [...parts.ledger.journal.values()].reverse();
  const recent = newestFirst.slice(0, ACTIONS_SHOWN);
  const examples = or(false, () => isAnyDry(parts)) ? examplesIn(newestFirst).slice(0, EXAMPLES_SHOWN) : [];
  const threads = or(new Map(), () => threadsIn([...recent, ...examples], parts));
  const agents = or([], () => parts.registry().agents);
  const toView = (action: Action): ActionView => ({
    when: spell(action.at),
    agentName: agents.find(({ id }) => id === action.agent)?.name ?? 'Mailroom',
    summary: deedOf(action),
    reason: action.reason,
    dryRun: action.dryRun,
    thread: threads.get(action.threadId),
  });
  return { recent: recent.map(toView), examples: examples.map(toView) };
}

function largestFirst(counts: [name: string, count: number][]): Counts['labels'] {
  return counts.flatMap(([name, count]) => (count > 0 ? [{ name, count }] : [])).sort((a, b) => b.count - a.count);
}

/** Adds up the days' counters that start with the prefix. */
function countsIn(days: Record<string, number>[], prefix = ''): Counts {
  const total = (counter: string): number => days.reduce((sum, day) => sum + (day[prefix + counter] ?? 0), 0);
  const labels = unique(days.flatMap(Object.keys)).flatMap((counter) =>
    counter.startsWith(prefix + LABEL_COUNTER) ? [counter.slice((prefix + LABEL_COUNTER).length)] : [],
  );
  return {
    labels: largestFirst(labels.map((name) => [name, total(LABEL_COUNTER + name)])),
    drafts: total('draft'),
    sent: total('send'),
    forwarded: total('forward'),
    archived: total('archive'),
  };
}

const isAnyDry = ({ registry }: App): boolean =>
  registry().agents.some((agent) => registry().isOn(agent) && registry().isDry(agent));

/** A dry run may have lasted for days. It is counted from the last day on which a label was really given. */
function dryRunCounts({ ledger }: App): Counts {
  const days = [...ledger.tallies].sort(([a], [b]) => a.localeCompare(b)).map(([, counts]) => counts);
  const lastLiveDay = days.map((day) => countsIn([day]).labels.length > 0).lastIndexOf(true);
  return countsIn(days.slice(Math.max(lastLiveDay, 0)), DRY_RUN_PREFIX);
}

function undoViews({ ledger }: App, spell: (instant: number) => string): UndoView[] {
  return undoableRuns(ledger).map(({ run, threads, drafts, added, removed: { INBOX: archived = 0, ...removed } }) => ({
    run,
    when: spell(run),
    threads,
    drafts,
    archived,
    added: largestFirst(Object.entries(added)),
    removed: largestFirst(Object.entries(removed)),
  }));
}

/** The card of the first setting that a message names. */
function groupNamedIn(message: string, { ledger }: App): string | undefined {
  const groups = settingGroups(allAgents(ledger));
  const groupOf = (word: string): SettingGroup | undefined =>
    groups.find(({ settings }) => settings.some(({ name }) => name === word));
  const [group] = (message.match(/\w+/g) ?? []).flatMap((word) => groupOf(word) ?? []);
  return group && groupIdOf(group);
}

/** The card has a section of its own for this. */
const lacksNeededAccess = ({ level, consentUrl }: HealthFinding): boolean =>
  level === 'problem' && consentUrl !== undefined;

function concernsIn(findings: HealthFinding[], parts: App): Concern[] {
  const concerns = findings.flatMap(({ level, message: text, cure, consentUrl }): Concern[] => {
    if (level === 'ok') return [];
    return [{ level, text, cure, consentUrl, groupId: cure ? undefined : groupNamedIn(text, parts) }];
  });
  const problems = concerns.filter(({ level }) => level === 'problem');
  return [...problems.slice(0, PROBLEMS_SHOWN), ...without(concerns, problems).slice(0, REMARKS_SHOWN)];
}

function fasterTrigger({ ledger, clock }: App): FasterTrigger | undefined {
  const { asked = HOURLY, granted = HOURLY } = ledger.head.trigger ?? {};
  const triedAt = editorSetupIn(ledger).get();
  if (asked >= HOURLY) return undefined;
  if (runInterval(ledger) >= HOURLY) {
    if (granted < HOURLY) return 'not-kept-to';
    return triedAt === undefined ? 'untried' : 'refused';
  }
  // A trigger that the owner added by hand shows only in the runs.
  if (granted >= HOURLY) return 'works';
  if (triedAt === undefined || clock.now() - triedAt > DAY) return undefined;
  return measuredInterval(ledger) === undefined ? 'unmeasured' : 'works';
}

const isRealWork = ({ changes }: QueueEntry): boolean =>
  !changes.length || changes.some(({ kind }) => kind !== 'draft-changed');

/** What waits for an agent that is off, or has been rehearsed in a dry run, is no backlog. */
function waitingThreads({ ledger, registry }: App): number {
  const { agents, isOn, isDry } = registry();
  const ids = agents
    .filter(isOn)
    .flatMap((agent) => [...queuedFor(agent.id, ledger)].filter(([, wake]) => !(wake.rehearsed && isDry(agent))))
    .flatMap(([threadId, wake]) => (isRealWork(wake) ? [threadId] : []));
  return unique(ids).length;
}

function recentWeeks(parts: App): HomeView['weeks'] {
  const scores = weeklyScores(parts).slice(-WEEKS_SHOWN).reverse();
  return scores.map((score) => ({ ...score, week: formatDate(Date.parse(score.week), 'UTC') }));
}

export function homeView(parts: App): HomeView {
  const { ledger, models, clock } = parts;
  const { lastGoodRunAt, trigger } = ledger.head;
  const timeZone = or('UTC', parts.timeZone);
  const spell = (instant: number): string => spellMoment(instant, clock.now(), timeZone);
  const { findings, ...health } = checkHealth(parts, 'quick');
  const paused = isPaused(parts);
  const isRunning = !paused && !findings.some(({ level, cure }) => level === 'problem' && cure === 'repair');
  const isMeasured = measuredInterval(ledger) !== undefined;
  const { recent, examples } = actionViews(parts, spell);
  return {
    consentUrl: findings.find(lacksNeededAccess)?.consentUrl,
    health,
    concerns: concernsIn(
      findings.filter((finding) => !lacksNeededAccess(finding)),
      parts,
    ),
    paused,
    lastGoodRun: lastGoodRunAt === undefined ? undefined : spell(lastGoodRunAt),
    interval: isRunning && (trigger || isMeasured) ? { minutes: runInterval(ledger), isMeasured } : undefined,
    fasterTrigger: isRunning ? fasterTrigger(parts) : undefined,
    model: or(undefined, models.describe),
    usage: or({ calls: 0, inputTokens: 0, outputTokens: 0 }, models.usageToday),
    today: countsIn([ledger.tallies.get(localTime(clock.now(), timeZone).date) ?? {}]),
    dryRun: or(false, () => isAnyDry(parts)) ? { counts: dryRunCounts(parts), examples } : undefined,
    waiting: or(0, () => waitingThreads(parts)),
    actions: recent,
    weeks: or([], () => recentWeeks(parts)),
    undoable: undoViews(parts, spell),
    hasSelfTest: lastSelfTest(ledger) !== undefined,
  };
}
