import type { Agent } from '../core/agent';
import { editorSetupIn, measuredInterval, runInterval } from '../core/budget';
import type { Reply, ThreadState } from '../core/cards';
import { attempt, MailroomError, orElse, unwrap } from '../core/errors';
import { fingerprint } from '../core/fingerprint';
import { groupBy, sumOf, unique, without, zip } from '../core/lists';
import { lessonsOf } from '../core/memory';
import { queuedFor } from '../core/queue';
import type { Action, QueueEntry } from '../core/records';
import type { SettingGroup } from '../core/settings/setting';
import { addDays, DAY, formatDate, localDate, localTime, weekdayOf } from '../core/time';
import { undoableRuns } from '../core/undo';
import { type Lesson, lessonsIn } from '../knowledge/lessons';
import { clip } from '../mail/text';
import { NO_USAGE, type TokenUse } from '../models/state';
import type { OpenMessage } from '../sidebar/events';
import type { AgentPart } from '../sidebar/frame';
import type { ActionView, Concern, Counts, FasterTrigger, HomeView, ThreadView, UndoView } from '../sidebar/home';
import type { LessonsView } from '../sidebar/reports';
import type { App } from './assemble';
import { cardContextFor, labelsOn, openThread, outlineOf, usesModel } from './card-context';
import { BUSY } from './controls';
import { isPaused, withRunner } from './execution';
import { checkHealth, type HealthFinding, HOURLY } from './health';
import { effects } from './installed';
import { lastSelfTest } from './self-test';
import { groupIdOf, groupsOf } from './settings-form';
import { countModelUsage } from './unlocked';

// Gathers what the Lessons card, the home card and a thread's card show. The sidebar draws them.

// The Lessons card

const agentsThatLearn = ({ registry }: App): Agent[] => registry().agents.filter(({ cards }) => cards?.lessons);

/** As they stand now. Throws when the folder is unreadable. */
function currentLessons({ knowledge, ledger }: App, agent: Agent): (Lesson & { id: string })[] {
  const lessons = lessonsIn(lessonsOf(agent.id, knowledge, ledger, true));
  return lessons.map((lesson) => ({ ...lesson, id: `${agent.id}.${fingerprint(lesson.entry)}` }));
}

export function lessonsView(app: App): LessonsView {
  const view: LessonsView = { lessons: [], parts: [] };
  for (const agent of agentsThatLearn(app)) {
    const lessons = currentLessons(app, agent);
    let remarks: (string | undefined)[] = [];
    const sections = attempt(() => {
      const { sections = [], remarkOn } = agent.cards?.lessons?.(cardContextFor(app, agent)) ?? {};
      remarks = lessons.map(({ line }) => remarkOn?.(line));
      return sections;
    });
    view.parts.push({ agent, sections });
    for (const [{ id, entry }, remark] of zip(lessons, remarks))
      view.lessons.push({ id, agentName: agent.name, text: remark ? `${entry} (${remark})` : entry });
  }
  return view;
}

/** An agent that finds one of its own lines gone never learns it again. */
export function forgetLesson(id: string): Reply {
  const { state } = withRunner('card', (runner, app) => {
    const agent = agentsThatLearn(app).find((each) => id.startsWith(`${each.id}.`));
    if (!agent) return 'done';
    const matching = (): Lesson[] => currentLessons(app, agent).filter((lesson) => lesson.id === id);
    const revisions = matching().map(({ line }) => ({ from: line }));
    if (revisions.length === 0) return 'done';
    const outcome = runner.perform(agent, [{ kind: 'revise', revisions, reason: 'You asked to forget one.' }]);
    if (matching().length === 0) return outcome;
    const refusal = `Mailroom may not write to agents/${agent.id}/memory.md. Delete the line there yourself.`;
    throw [...app.journal.faults.values()][0] ?? new MailroomError('permission', refusal);
  });
  return state === 'busy' ? { problem: BUSY } : { message: 'Forgotten.' };
}

// What the home card shows, gathered from the ledger, the health check and the agents.

/** Each subject costs Gmail quota. */
const ACTIONS_SHOWN = 6;
const EXAMPLES_SHOWN = 5;
const PROBLEMS_SHOWN = 5;
const REMARKS_SHOWN = 10;
const WEEKS_SHOWN = 4;
const LABEL_COUNTER = 'label:';
/** The card has words of its own for these kinds, or leaves them out. */
const COUNTED_APART = ['label', 'archive', 'draft', 'discard', 'send', 'forward', 'revise'];
const DRY_RUN_PREFIX = 'would:';

function formatRecent(instant: number, now: number, timeZone: string): string {
  const { date, time } = localTime(instant, timeZone);
  return `${date === localDate(now, timeZone) ? 'Today' : formatDate(instant, timeZone)} ${time}`;
}

/** The journal holds no mail. Gmail names a thread after its first message, which may since have been deleted. */
function threadsIn(actions: Action[], { mailbox }: App): Map<string, ActionView['thread']> {
  const ids = unique(actions.flatMap(({ threadId }) => threadId ?? []));
  return new Map(
    zip(ids, mailbox.headers(ids)).map(([id, first]) => [
      id,
      first.ok ? { id, subject: clip(first.value.subject, 120) } : undefined,
    ]),
  );
}

function summaryOf({ kind, summary, dryRun }: Action): string {
  const namesLabel = kind === 'label' && !/^(removed|back in) /.test(summary);
  return namesLabel ? `${dryRun ? 'would label' : 'labelled'} ${summary}` : summary;
}

/** The newest of each kind of thing that a dry run would do. */
function examplesIn(newestFirst: Action[]): Action[] {
  const telling = newestFirst.filter(({ dryRun, kind, threadId }) => dryRun && threadId && kind !== 'skip');
  return [...groupBy(telling, ({ summary }) => summary).values()].flatMap((alike) => alike.slice(0, 1));
}

const agentName = ({ registry }: App, id: string): string | undefined =>
  orElse(undefined, () => registry().agentWith(id)?.name);

function actionViews(app: App, format: (instant: number) => string): Record<'recent' | 'examples', ActionView[]> {
  const newestFirst = [...app.ledger.journal.values()].reverse();
  const recent = newestFirst.slice(0, ACTIONS_SHOWN);
  const examples = isAnyDry(app) ? examplesIn(newestFirst).slice(0, EXAMPLES_SHOWN) : [];
  const threads = orElse(new Map(), () => threadsIn([...recent, ...examples], app));
  const toView = (action: Action): ActionView => ({
    when: format(action.at),
    agentName: agentName(app, action.agent) ?? 'Mailroom',
    summary: summaryOf(action),
    reason: action.reason,
    dryRun: action.dryRun,
    thread: threads.get(action.threadId),
  });
  return { recent: recent.map(toView), examples: examples.map(toView) };
}

function largestFirst({ mailbox }: App, counts: [key: string, count: number][]): Counts['labels'] {
  const named = counts.flatMap(([key, count]) => (count > 0 ? [{ name: mailbox.labelName(key), count }] : []));
  return named.sort((a, b) => b.count - a.count);
}

/** Adds up the days' counters that start with the prefix. */
function countsIn(app: App, days: Record<string, number>[], prefix = ''): Counts {
  const total = (counter: string): number => sumOf(days, (day) => day[prefix + counter] ?? 0);
  const labels = unique(days.flatMap(Object.keys)).flatMap((counter) =>
    counter.startsWith(prefix + LABEL_COUNTER) ? [counter.slice((prefix + LABEL_COUNTER).length)] : [],
  );
  return {
    labels: largestFirst(
      app,
      labels.map((name) => [name, total(LABEL_COUNTER + name)]),
    ),
    drafts: total('draft'),
    sent: total('send'),
    forwarded: total('forward'),
    archived: total('archive'),
    others: effects.flatMap(({ kind: name }) =>
      total(name) > 0 && !COUNTED_APART.includes(name) ? [{ name, count: total(name) }] : [],
    ),
  };
}

const isAnyDry = ({ registry }: App): boolean =>
  orElse(false, () => registry().agents.some((agent) => registry().modeOf(agent) === 'dry-run'));

/** A dry run may have lasted for days. It is counted from the last day on which a label was really given. */
function dryRunCounts(app: App): Counts {
  const days = [...app.ledger.tallies].sort(([a], [b]) => a.localeCompare(b)).map(([, counts]) => counts);
  const lastLiveDay = days.map((day) => countsIn(app, [day]).labels.length > 0).lastIndexOf(true);
  return countsIn(app, days.slice(Math.max(lastLiveDay, 0)), DRY_RUN_PREFIX);
}

function undoViews(app: App, format: (instant: number) => string): UndoView[] {
  return undoableRuns(app.ledger).map(
    ({ run, threads, drafts, others, added, removed: { INBOX: archived = 0, ...removed } }) => ({
      run,
      when: format(run),
      threads,
      drafts,
      others: Object.entries(others).map(([name, count]) => ({ name, count })),
      archived,
      added: largestFirst(app, Object.entries(added)),
      removed: largestFirst(app, Object.entries(removed)),
    }),
  );
}

/** The card of the first setting that a message names. */
function groupNamedIn(message: string, app: App): string | undefined {
  const groups = groupsOf(app);
  const groupOf = (word: string): SettingGroup | undefined =>
    groups.find(({ settings }) => settings.some(({ name }) => name === word));
  const [group] = (message.match(/\w+/g) ?? []).flatMap((word) => groupOf(word) ?? []);
  return group && groupIdOf(group);
}

/** The card has a section of its own for this. */
const lacksNeededAccess = ({ level, consentUrl }: HealthFinding): boolean =>
  level === 'problem' && consentUrl !== undefined;

function concernsIn(findings: HealthFinding[], app: App): Concern[] {
  const concerns = findings.flatMap(({ level, message: text, cure, consentUrl }): Concern[] => {
    if (level === 'ok') return [];
    return [{ level, text, cure, consentUrl, groupId: cure ? undefined : groupNamedIn(text, app) }];
  });
  const problems = concerns.filter(({ level }) => level === 'problem');
  const shown = [...problems.slice(0, PROBLEMS_SHOWN), ...without(concerns, problems).slice(0, REMARKS_SHOWN)];
  const more = concerns.length - shown.length;
  return more > 0 ? [...shown, { level: 'notice', text: `And ${more} more. Check everything lists them all.` }] : shown;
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

/** What waits for an agent that is off, or a dry run has already shown, is no backlog. */
function waitingThreads({ ledger, registry }: App): number {
  const { agents, isOn, isDry } = registry();
  const ids = agents
    .filter(isOn)
    .flatMap((agent) => [...queuedFor(agent.id, ledger)].filter(([, entry]) => !(entry.rehearsed && isDry(agent))))
    .flatMap(([threadId, entry]) => (isRealWork(entry) ? [threadId] : []));
  return unique(ids).length;
}

const mondayOf = (day: string): string => addDays(day, -((weekdayOf(day) + 6) % 7));

function recentWeeks(app: App): HomeView['weeks'] {
  const weeks = [...groupBy([...app.ledger.tallies.keys()].sort(), mondayOf)].slice(-WEEKS_SHOWN).reverse();
  const scoring = app.registry().agents.filter(({ cards }) => cards?.score);
  return weeks.map(([monday, days]) => ({
    monday: formatDate(Date.parse(monday), 'UTC'),
    scores: scoring.map((agent) =>
      orElse('', () => String(agent.cards?.score?.([...days], cardContextFor(app, agent)) ?? '')),
    ),
  }));
}

/** What no agent accounts for is mostly checks of the model, or is from before agents were counted apart. */
function tokenView(app: App): HomeView['tokens'] {
  const { earlierDays, total, byAgent } = app.models.tokens();
  const agents = byAgent.map(([id, use]) => ({ name: agentName(app, id) ?? id, ...use }));
  agents.sort((a, b) => b.today + b.earlier - (a.today + a.earlier));
  const rest = (period: keyof TokenUse): number => Math.max(0, total[period] - sumOf(agents, (use) => use[period]));
  const other = { name: 'Checks and other', today: rest('today'), earlier: rest('earlier') };
  return { earlierDays, users: [...agents, other] };
}

/** When a wrong setting leaves no agent a context, the health section says so once for them all. */
function agentParts(app: App): AgentPart[] {
  return app.registry().agents.flatMap((agent) => {
    if (!agent.cards?.home) return [];
    const context = cardContextFor(app, agent);
    return [{ agent, sections: attempt(() => agent.cards?.home?.(context) ?? []) }];
  });
}

/** The home card is where a fault is read about, so no fault may keep it from opening. */
export function homeView(app: App): HomeView {
  const { ledger, models, clock } = app;
  const { lastGoodRunAt, trigger } = ledger.head;
  const timeZone = orElse('UTC', app.timeZone);
  const format = (instant: number): string => formatRecent(instant, clock.now(), timeZone);
  orElse(undefined, () => countModelUsage(app));
  const { findings, ...health } = checkHealth(app, 'quick');
  const paused = isPaused(app);
  const isRunning = !paused && !findings.some(({ level, cure }) => level === 'problem' && cure === 'repair');
  const isMeasured = measuredInterval(ledger) !== undefined;
  // A run leaves the sidebar little Gmail quota, and the agents' lists matter more than the subjects of past actions.
  const parts = orElse([], () => agentParts(app));
  const { recent, examples } = actionViews(app, format);
  return {
    consentUrl: findings.find(lacksNeededAccess)?.consentUrl,
    health,
    concerns: concernsIn(
      findings.filter((finding) => !lacksNeededAccess(finding)),
      app,
    ),
    paused,
    lastGoodRun: lastGoodRunAt === undefined ? undefined : format(lastGoodRunAt),
    interval: isRunning && (trigger || isMeasured) ? { minutes: runInterval(ledger), isMeasured } : undefined,
    fasterTrigger: isRunning ? fasterTrigger(app) : undefined,
    model: orElse(undefined, models.describe),
    usage: orElse(NO_USAGE, models.usageToday),
    tokens: orElse(undefined, () => tokenView(app)),
    today: countsIn(app, [ledger.tallies.get(localDate(clock.now(), timeZone)) ?? {}]),
    dryRun: isAnyDry(app) ? { counts: dryRunCounts(app), examples } : undefined,
    waiting: orElse(0, () => waitingThreads(app)),
    actions: recent,
    weeks: orElse([], () => recentWeeks(app)),
    hasLessons: orElse(false, () => agentsThatLearn(app).length > 0),
    parts,
    undoable: undoViews(app, format),
    hasSelfTest: lastSelfTest(ledger) !== undefined,
  };
}

// What a thread's card shows, gathered from the agents.

function threadIdOf({ mailbox }: App, { threadId, messageId }: OpenMessage): string {
  return threadId ?? mailbox.headers([messageId]).map(unwrap)[0]?.threadId ?? messageId;
}

/** A state that explains a label counts for more than one that explains why there is none. */
function headingOf(app: App, states: ThreadState[], labels: string[]): Omit<ThreadView, 'parts' | 'withoutModel'> {
  const { labelName } = app.mailbox;
  const labelled = states.filter(({ label }) => label !== undefined);
  const shown = labelled.length > 0 ? labelled : states.slice(0, 1);
  const { label = shown.length > 0 ? undefined : labels[0], title } = shown[0] ?? {};
  return {
    state: title ?? (label === undefined ? '' : labelName(label)),
    why: unique(shown.map(({ why }) => why)),
    otherLabels: labels.filter((key) => key !== label).map(labelName),
  };
}

/** Undefined for Mailroom's own mail, such as a digest, which is never sorted or answered. */
export function threadView(app: App, message: OpenMessage): ThreadView | undefined {
  const id = threadIdOf(app, message);
  const outline = outlineOf(app, id);
  if (app.ledger.threads.get(id)?.own !== undefined && outline?.length === 1) return undefined;

  const { agents } = app.registry();
  const states: ThreadState[] = [];
  const parts = agents.flatMap((agent): AgentPart[] => {
    const { cards } = agent;
    if (!cards?.state && !cards?.thread) return [];
    const sections = attempt(() => {
      const [thread, context] = [openThread(app, agent, id, outline), cardContextFor(app, agent)];
      const state = cards.state?.(thread, context);
      if (state)
        states.push({ label: state.label, title: state.title && String(state.title), why: String(state.why ?? '') });
      return cards.thread?.(thread, context) ?? [];
    });
    return [{ agent, sections }];
  });
  return {
    ...headingOf(app, states, labelsOn(app, id, outline)),
    withoutModel: usesModel(app) ? [] : agents.flatMap(({ cards }) => cards?.withoutModel ?? []),
    parts,
  };
}
