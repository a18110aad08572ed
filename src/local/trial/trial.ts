import type { RunReport } from '../../core/report';
import { agentSwitches } from '../../core/settings/agent-settings';
import { settingsFrom } from '../../core/settings/setting';
import type { Sandbox } from '../sandbox';
import { type AccountPlan, type OnProgress, openAccount } from './account';
import { describeProblems, describeSent, describeThread, describeUsage, type TrialResult } from './result';
import { call, type Outcome, settle } from './settle';

export interface Trial {
  result: TrialResult;
  /** False when work was still waiting on a problem. */
  finished: boolean;
  actions: Outcome['actions'];
  sandbox: Sandbox;
}

const DIGEST_SWITCH = agentSwitches('SUMMARIZER').enabled;

/** Sorts with the summarizer off, because a digest that fell due midway would move labels on. */
function sort(sandbox: Sandbox, threadCount: number, onProgress?: OnProgress): Outcome {
  const sorted = new Set<string | undefined>();
  onProgress?.('Sorting', 0, threadCount);
  sandbox.scriptProperties.set({ [DIGEST_SWITCH.name]: 'false' });
  return settle(sandbox, 'run', ({ actions }) => {
    for (const { agent, threadId } of actions) if (agent === 'categorizer') sorted.add(threadId);
    onProgress?.('Sorting', sorted.size, threadCount);
  });
}

function digest(sandbox: Sandbox, threadCount: number, onProgress?: OnProgress): Outcome[] {
  let done = 0;
  const onReport = ({ actions }: RunReport): void => {
    done += actions.filter(({ kind }) => kind === 'label').length;
    onProgress?.('Digesting', Math.min(done, threadCount), threadCount);
  };
  sandbox.scriptProperties.delete(DIGEST_SWITCH.name);
  // The run lets the summarizer see the labels that appeared while it was off.
  return [settle(sandbox, 'run', onReport), settle(sandbox, 'runEmailSummarizer', onReport)];
}

/** Sets Mailroom up in a simulated account that holds this mail, and lets every agent finish its work. */
export function runTrial(plan: AccountPlan, onProgress?: OnProgress): Trial {
  const { sandbox, threadIds, problems } = openAccount(plan, onProgress);
  call(sandbox, 'setup');
  const sorting = sort(sandbox, threadIds.length, onProgress);
  const categorized = sorting.actions.filter(({ agent, kind }) => agent === 'categorizer' && kind === 'label');
  const reasons = new Map(categorized.map(({ threadId, reason }) => [threadId, reason]));
  const labels = new Set(sandbox.mail.labels());
  const threads = threadIds.map((id) => describeThread(sandbox, id, labels, reasons.get(id)));

  const outcomes = [sorting, settle(sandbox, 'runSchedules')];
  const toDigest = threads.filter((thread) => thread.labels.includes('summarize')).length;
  if (settingsFrom(plan.settings).get(DIGEST_SWITCH)) outcomes.push(...digest(sandbox, toDigest, onProgress));
  const reported = outcomes.flatMap((outcome) => outcome.problems);
  const finished = outcomes.every((outcome) => outcome.finished);
  if (!finished && reported.length === 0)
    reported.push({ message: 'The runs stopped getting anywhere, and gave no cause.' });
  return {
    result: {
      threads,
      sent: sandbox.mail.sent().map(describeSent),
      problems: [...problems, ...describeProblems(reported, threads)],
      usage: describeUsage(sandbox),
    },
    finished,
    actions: outcomes.flatMap(({ actions }) => actions),
    sandbox,
  };
}
