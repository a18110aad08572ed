import { attempt } from '../../core/errors';
import { type Matter, openMatters } from '../../core/matters';
import type { RunReport, ThreadRecord } from '../../core/records';
import { agentSwitches } from '../../core/settings/agent-settings';
import { coreSettings } from '../../core/settings/core-settings';
import { settingsFrom } from '../../core/settings/setting';
import { localTime } from '../../core/time';
import type { Sandbox } from '../../testing/sandbox';
import { type AccountPlan, labelKeysIn, type OnProgress, openAccount } from './account';
import { describeOutside } from './outside';
import {
  describeProblems,
  describeSent,
  describeThread,
  describeUsage,
  storedRecords,
  type TrialResult,
} from './result';
import { call, type Outcome, settle } from './settle';

export interface Trial {
  result: TrialResult;
  /** False when work was still waiting on a problem. */
  finished: boolean;
  actions: Outcome['actions'];
  /** What is open once the mail is sorted, the most pressing first. */
  matters: Matter[];
  sandbox: Sandbox;
}

const DIGEST_SWITCH = agentSwitches('SUMMARIZER').enabled;

/** Sorts with the summarizer off, because a digest that fell due midway would move labels on. */
function sort(
  sandbox: Sandbox,
  threadCount: number,
  onProgress?: OnProgress,
): Outcome & { records: Map<string, ThreadRecord> } {
  // A large mailbox outgrows the ledger, so the records are gathered after every execution.
  const records = new Map<string, ThreadRecord>();
  const sorted = new Set<string | undefined>();
  onProgress?.('Sorting', 0, threadCount);
  sandbox.scriptProperties.set({ [DIGEST_SWITCH.name]: 'false' });
  const outcome = settle(sandbox, 'run', ({ actions }) => {
    for (const [id, record] of storedRecords(sandbox)) if (record.matter || !records.has(id)) records.set(id, record);
    for (const { agent, threadId } of actions) if (agent === 'categorizer') sorted.add(threadId);
    onProgress?.('Sorting', sorted.size, threadCount);
  });
  return { ...outcome, records };
}

const OWED_LABELS = [
  { name: 'reply_needed', owed: 'reply' as const },
  { name: 'todo', owed: 'task' as const },
];

function openIn(sandbox: Sandbox, plan: AccountPlan): Matter[] {
  const now = sandbox.now();
  const timeZone = attempt(() => settingsFrom(plan.settings).get(coreSettings.timeZone));
  const today = localTime(now, (timeZone.ok && timeZone.value) || 'UTC').date;
  return openMatters(storedRecords(sandbox), OWED_LABELS, { now, today });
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
  const isInInbox = (id: string): boolean => sandbox.mail.thread(id).labels.includes('INBOX');
  const arrived = new Set(threadIds.filter(isInInbox));
  call(sandbox, 'setup');
  const sorting = sort(sandbox, threadIds.length, onProgress);
  const categorized = sorting.actions.filter(({ agent, kind }) => agent === 'categorizer' && kind === 'label');
  const reasons = new Map(categorized.map(({ threadId, reason }) => [threadId, reason]));
  const keys = labelKeysIn(sandbox);
  const threads = threadIds.map((id) =>
    describeThread(sandbox, id, keys, reasons.get(id), sorting.records.get(id)?.matter),
  );
  const matters = openIn(sandbox, plan);

  const outcomes = [sorting, settle(sandbox, 'runSchedules')];
  const toDigest = threads.filter((thread) => thread.labels.includes('summarize')).length;
  if (settingsFrom(plan.settings).get(DIGEST_SWITCH)) outcomes.push(...digest(sandbox, toDigest, onProgress));
  const reported = outcomes.flatMap((outcome) => outcome.problems);
  const finished = outcomes.every((outcome) => outcome.finished);
  if (!finished && reported.length === 0)
    reported.push({ message: 'The runs stopped getting anywhere, and gave no cause.' });
  return {
    result: {
      threads: threads.map((thread) => ({ ...thread, archived: arrived.has(thread.id) && !isInInbox(thread.id) })),
      sent: sandbox.mail.sent().map(describeSent),
      ...describeOutside(sandbox),
      problems: [...problems, ...describeProblems(reported, threads)],
      usage: describeUsage(sandbox),
    },
    finished,
    matters,
    actions: outcomes.flatMap(({ actions }) => actions),
    sandbox,
  };
}
