import { MailroomError } from '../../core/errors';
import type { Problem } from '../mail-files/open-mail';
import type { Sandbox } from '../sandbox';
import { type AccountPlan, type OnProgress, openAccount } from '../trial/account';
import { describeProblems, describeThread, type TrialThread } from '../trial/result';
import { call, type Outcome, settle } from '../trial/settle';
import type { Cost, Stage } from './outcomes';
import type { Case, Label } from './sets/case';
import { withoutLabels } from './sets/takeout';

export type EvalPlan = Omit<AccountPlan, 'mail' | 'limit'>;

export interface StageRun extends Pick<Outcome, 'finished' | 'actions'> {
  sandbox: Sandbox;
  /** A case whose mail could not be read has no thread, and is among the problems. */
  threads: Map<Case, TrialThread>;
  cost: Cost;
  problems: Problem[];
}

interface Setup {
  /** The one agent that is on, so that the cost is its own. */
  enabled: string;
  functionName: string;
  /** The cases that truly have this label get it by hand, so that a sorting error cannot hide a draft or an item. */
  label?: Label;
}

const SETUPS: Record<Stage, Setup> = {
  sorting: { enabled: 'LABEL_ENABLED', functionName: 'run' },
  drafts: { enabled: 'REPLY_DRAFTER_ENABLED', functionName: 'run', label: 'reply_needed' },
  digest: { enabled: 'SUMMARIZER_ENABLED', functionName: 'runEmailSummarizer', label: 'summarize' },
};

const SWITCHES = [...Object.values(SETUPS).map(({ enabled }) => enabled), 'FOLLOW_UP_ENABLED'];

/** Each case is a thread of its own, whatever its headers share with another. */
function mailOf(cases: Case[]): AccountPlan['mail'] {
  const messages = cases.flatMap(({ id, messages }) =>
    messages.map((message) => ({ ...message, source: id, gmailThread: id, read: () => withoutLabels(message.read()) })),
  );
  return { messages, problems: [] };
}

/** Lets one agent of the built bundle work in a fresh account. Undefined when no case concerns that agent. */
export function runStage(stage: Stage, all: Case[], plan: EvalPlan, onProgress?: OnProgress): StageRun | undefined {
  const { enabled, functionName, label } = SETUPS[stage];
  const cases = all.filter((each) => !label || each.label === label);
  if (cases.length === 0) return undefined;
  const switches = Object.fromEntries(SWITCHES.map((name) => [name, String(name === enabled)]));
  const account = openAccount({ ...plan, mail: mailOf(cases), settings: { ...plan.settings, ...switches } });
  const { sandbox, threadIds } = account;
  call(sandbox, 'setup');
  if (label) for (const id of threadIds) sandbox.owner.label(id, label);

  const done = new Set<string>();
  const before = sandbox.totals();
  const start = performance.now();
  onProgress?.(stage, 0, cases.length);
  const { finished, actions, problems } = settle(sandbox, functionName, (report) => {
    for (const { threadId } of report.actions) if (threadId) done.add(threadId);
    onProgress?.(stage, done.size, cases.length);
  });
  if (actions.some(({ dryRun }) => dryRun))
    throw new MailroomError(
      'setting',
      'A dry run leaves nothing to score; drop that setting. The account is simulated.',
    );
  const seconds = Math.round(performance.now() - start) / 1000;
  const spent = (unit: keyof typeof before): number => sandbox.totals()[unit] - before[unit];

  const labels = new Set(sandbox.mail.labels());
  const threads = threadIds.map((id) => describeThread(sandbox, id, labels));
  const byCaseId = new Map(threads.map((thread) => [thread.messages[0]?.source, thread]));
  return {
    sandbox,
    finished,
    actions,
    threads: new Map(
      cases.flatMap((each) => {
        const thread = byCaseId.get(each.id);
        return thread ? [[each, thread]] : [];
      }),
    ),
    cost: {
      stage,
      mails: cases.length,
      modelCalls: spent('modelCalls'),
      inputTokens: spent('inputTokens'),
      outputTokens: spent('outputTokens'),
      seconds,
    },
    problems: [...account.problems, ...describeProblems(problems, threads)],
  };
}
