// Moves the simulated clock, runs the trigger, and says what came of it.

import type { RunReport } from '../../../core/records';
import { MINUTE } from '../../../core/time';
import { count } from '../../terminal';
import { failedRun, keyOfAction } from '../../trial/settle';
import { type Html, html } from '../html';
import { type Form, isArchived, NOT_STARTED, type Outcome, type Preview, type Routes, refuse } from '../preview';

const MAX_WAIT_MINUTES = 1440;
/** One press stands for this many runs at most, a minute apart. */
const MOST_RUNS = 20;
const MOST_IDLE_RUNS = 2;

interface Tally {
  path: string;
  describe(added: number): string;
  ids(preview: Preview): string[];
}

const positions = (items: unknown[]): string[] => [...items.keys()].map(String);

/** What work can add, and the page that shows it. */
const TALLIES: Tally[] = [
  {
    path: '/drafts',
    describe: (n) => count(n, 'draft'),
    ids: ({ sandbox }) => sandbox.mail.drafts().map(({ draftId }) => draftId),
  },
  {
    path: '/archived',
    describe: (n) => `${n} archived`,
    ids: (preview) =>
      preview
        .threads()
        .filter(isArchived)
        .map(({ id }) => id),
  },
  {
    path: '/digests',
    describe: (n) => `${count(n, 'mail')} sent`,
    ids: ({ sandbox }) => positions(sandbox.mail.sent()),
  },
  { path: '/sheets', describe: (n) => count(n, 'row'), ids: ({ sandbox }) => positions(sandbox.rows()) },
  { path: '/filed', describe: (n) => `${n} filed`, ids: ({ sandbox }) => sandbox.filed().map(({ id }) => id) },
  { path: '/tasks', describe: (n) => count(n, 'task'), ids: ({ sandbox }) => sandbox.tasks.all().map(({ id }) => id) },
  { path: '/notices', describe: (n) => count(n, 'notice'), ids: ({ sandbox }) => positions(sandbox.notices()) },
];

function stateOf({ state, waiting, problems }: RunReport): string | undefined {
  if (state === 'paused') return 'Mailroom is paused; resume it in the sidebar.';
  if (state === 'more') return `${waiting > 0 ? `${waiting} more wait` : 'More waits'} for the next run.`;
  return problems[0]?.message;
}

/** Does the runs, and tells what they changed, with a link to each kind of result. */
export function reporting(preview: Preview, runs: () => RunReport[]): Outcome {
  const before = TALLIES.map(({ ids }) => new Set(ids(preview)));
  const reports = runs();
  const links = TALLIES.flatMap(({ path, describe, ids }, index): Html[] => {
    const added = ids(preview).filter((id) => !before[index]?.has(id)).length;
    return added > 0 ? [html` <a href="${path}">${describe(added)}</a>`] : [];
  });
  const actions = reports.flatMap((report) => report.actions).filter(({ kind }) => kind !== 'skip');
  const threads = new Set(actions.flatMap(({ threadId }) => threadId ?? [])).size;
  const verb = actions.every(({ dryRun }) => dryRun) ? 'Tried out' : 'Dealt with';
  const last = reports.at(-1);
  const state = preview.work.isStopped ? 'Stopped. A later run does the rest.' : last && stateOf(last);
  const done =
    threads > 0 ? `${verb} ${count(threads, 'thread')}.` : !state && (actions.length > 0 ? 'Done.' : 'Nothing to do.');
  return {
    notice: html`${done} ${state}${links.length > 0 && html`<span class="links">${links}</span>`}`,
    isProblem: last?.state === 'stuck',
  };
}

/** Calls the function, and then `run` once a minute for as long as that gets anywhere. */
export function runUntilDone(preview: Preview, functionName = 'run'): RunReport[] {
  if (!preview.isStarted()) refuse(NOT_STARTED);
  const reports: RunReport[] = [];
  const seen = new Set<string>();
  for (let idle = 0; reports.length < MOST_RUNS && !preview.work.isStopped; ) {
    preview.sandbox.advance(MINUTE);
    const report = preview.call<RunReport>(reports.length === 0 ? functionName : 'run');
    const known = seen.size;
    for (const action of report.actions) seen.add(keyOfAction(action));
    reports.push(report);
    idle = seen.size > known ? 0 : idle + 1;
    const goesOn = report.state === 'more' ? idle <= MOST_IDLE_RUNS : report.state === 'done' && idle === 0;
    if (!goesOn) break;
  }
  return reports;
}

/** A minute at a time, so that Stop takes effect soon. */
function passTime({ sandbox, work, prompts }: Preview, minutes: number): RunReport[] {
  const reports: RunReport[] = [];
  work.label = 'Letting time pass';
  for (const end = sandbox.now() + minutes * MINUTE; sandbox.now() < end && !work.isStopped; ) {
    for (const execution of sandbox.runTriggers(Math.min(MINUTE, end - sandbox.now()))) {
      prompts.nameAgents(execution);
      const { error, value } = execution;
      if (error) reports.push(failedRun(`A run failed: ${error.message}`));
      else if (value) reports.push(value as RunReport);
    }
  }
  return reports;
}

function wait(preview: Preview, form: Form): Outcome {
  const minutes = Math.min(Math.max(Number(form.line('minutes')) || 0, 0), MAX_WAIT_MINUTES);
  const executionsBefore = preview.sandbox.totals().executions;
  const outcome = reporting(preview, () => passTime(preview, minutes));
  if (!preview.isStarted()) return { notice: `Time has passed, but ${NOT_STARTED}` };
  const runs = preview.sandbox.totals().executions - executionsBefore;
  if (runs > 0) return { ...outcome, notice: html`The trigger ran ${count(runs, 'time')}. ${outcome.notice}` };
  const dueAt = Math.min(...preview.sandbox.triggers().map((trigger) => trigger.dueAt));
  return { notice: `The trigger is next due at ${preview.timeFormat({ timeStyle: 'short' })(dueAt)}.` };
}

export const runTrigger = (preview: Preview): Outcome => reporting(preview, () => runUntilDone(preview));

function startAndSort(preview: Preview): Outcome {
  if (!preview.isStarted()) preview.startWithoutModel();
  if (!preview.isStarted()) refuse('Mailroom did not start. Press Start at the end of the sidebar to see why.');
  return runTrigger(preview);
}

export const clockRoutes: Routes = {
  actions: { '/start': startAndSort, '/run': runTrigger, '/wait': wait },
};
