import { readFileSync } from 'node:fs';
import { agents } from '../../app/installed';
import { MailroomError } from '../../core/errors';
import { languageOf } from '../../mail/language';
import { threadLink } from '../../mail/owner';
import type { Sandbox } from '../../testing/sandbox';
import type { Problem } from '../mail-files/open-mail';
import { type AccountPlan, labelByHand, labelKeysIn, type OnProgress, openAccount } from '../trial/account';
import { describeProblems, describeThread, storedRecords, type TrialThread } from '../trial/result';
import { call, type Outcome, settle } from '../trial/settle';
import {
  type CaseOutcome,
  type Cost,
  checkWriting,
  coverageOf,
  type Evaluation,
  type Stage,
  summariesByLink,
  treatmentOf,
  withoutQuotedOriginal,
} from './checks';
import { type Case, decodeText, filesUnder, LABELS, type Label, withoutLabels } from './sets';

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

const SWITCHES = agents.map(({ settings }) => settings.enabled.name);

/** Each case is a thread of its own, whatever its headers share with another. */
export function mailOf(cases: Case[]): AccountPlan['mail'] {
  const messages = cases.flatMap(({ id, messages }) =>
    messages.map((message) => ({ ...message, source: id, gmailThread: id, read: () => withoutLabels(message.read()) })),
  );
  return { messages, problems: [] };
}

/** Lets one agent of the built bundle work in a fresh account. Undefined when no case concerns that agent. */
function runStage(stage: Stage, all: Case[], plan: EvalPlan, onProgress?: OnProgress): StageRun | undefined {
  const { enabled, functionName, label } = SETUPS[stage];
  const cases = all.filter((each) => !label || each.label === label);
  if (cases.length === 0) return undefined;
  const switches = Object.fromEntries(SWITCHES.map((name) => [name, String(name === enabled)]));
  const account = openAccount({ ...plan, mail: mailOf(cases), settings: { ...plan.settings, ...switches } });
  const { sandbox, threadIds } = account;
  call(sandbox, 'setup');
  if (label) labelByHand(sandbox, threadIds, label);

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

  const keys = labelKeysIn(sandbox);
  const records = new Map(storedRecords(sandbox));
  const threads = threadIds.map((id) => describeThread(sandbox, id, keys, '', records.get(id)?.matter));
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

type Judge = (run: StageRun, plan: EvalPlan) => (each: Case, thread: TrialThread) => Partial<CaseOutcome>;

/** How the categorizer's reason begins when the model would not sort a thread. */
const FALLBACK_REASON = 'Fallback label';

/** All that the owner has told the agents. */
function notesOf({ folder, settings, owners }: EvalPlan): string {
  const files = folder ? filesUnder(folder).filter((path) => /\.(md|markdown|txt|csv)$/i.test(path)) : [];
  const instructions = Object.entries(settings).flatMap(([name, text]) => (name.endsWith('_INSTRUCTIONS') ? text : []));
  return [...instructions, ...files.map((path) => decodeText(readFileSync(path))), ...owners].join('\n\n');
}

function textOf({ messages }: TrialThread): string {
  return messages.map(({ from, subject, text }) => `${from}\n${subject}\n${text}`).join('\n\n');
}

function languageOfCase({ language }: Case, { messages }: TrialThread): string | undefined {
  return language ?? languageOf(messages.at(-1)?.text ?? '');
}

function reasonFor({ id }: TrialThread, wanted: 'label' | 'skip', { actions }: StageRun): string | undefined {
  return actions.findLast(({ threadId, kind }) => threadId === id && kind === wanted)?.reason;
}

const judgeSorting: Judge =
  (run) =>
  ({ due, importance }, thread) => {
    const reason = reasonFor(thread, 'label', run) ?? '';
    return {
      sorting: {
        label: LABELS.find((label) => thread.labels.includes(label)) ?? thread.labels[0] ?? null,
        reason,
        fallback: reason.startsWith(FALLBACK_REASON),
        due: due === undefined ? undefined : { wanted: due, given: thread.due },
        importance: importance && { wanted: importance, given: thread.importance },
      },
    };
  };

const judgeDrafts: Judge = (run, plan) => {
  const notes = notesOf(plan);
  return (each, thread) => {
    const text = withoutQuotedOriginal(thread.draft?.text ?? '');
    const mail = textOf(thread);
    return {
      draft: {
        ...checkWriting(text, [languageOfCase(each, thread)], `${mail}\n\n${notes}`),
        questions: (each.questions ?? []).map((keyWords) => treatmentOf(keyWords, text, mail)),
        declined: reasonFor(thread, 'skip', run),
      },
    };
  };
};

const judgeDigest: Judge = ({ sandbox }, plan) => {
  const notes = notesOf(plan);
  const summaries = new Map(sandbox.mail.sent().flatMap(({ html }) => [...summariesByLink(html)]));
  const ownersLanguage = languageOf(notes) ?? 'en';
  return (each, thread) => {
    const summary = summaries.get(threadLink(plan.owners[0], thread.id));
    return {
      digest: {
        ...checkWriting(summary ?? '', [languageOfCase(each, thread), ownersLanguage], `${textOf(thread)}\n\n${notes}`),
        coverage: coverageOf(summary, thread.messages.at(-1)?.subject ?? ''),
      },
    };
  };
};

const JUDGES: Record<Stage, Judge> = { sorting: judgeSorting, drafts: judgeDrafts, digest: judgeDigest };

export function evaluate(
  cases: Case[],
  stages: readonly Stage[],
  plan: EvalPlan,
  onProgress?: OnProgress,
): Omit<Evaluation, 'title'> {
  const runs = stages.flatMap((stage) => runStage(stage, cases, plan, onProgress) ?? []);
  if (runs.length === 0)
    throw new MailroomError('rejected', `None of these cases has the label that --only ${stages.join()} scores.`);
  const outcomes = new Map<Case, CaseOutcome>();
  for (const run of runs) {
    const judge = JUDGES[run.cost.stage](run, plan);
    for (const [each, thread] of run.threads) {
      const { id, label, language, tags, messages } = each;
      const subject = messages.at(-1)?.subject ?? '';
      outcomes.set(each, { id, label, subject, language, tags, ...outcomes.get(each), ...judge(each, thread) });
    }
  }
  const problems = runs.flatMap((run) => run.problems);
  return {
    finished: runs.every(({ finished }) => finished),
    costs: runs.map(({ cost }) => cost),
    problems: [...new Map(problems.map((problem) => [JSON.stringify(problem), problem])).values()],
    cases: [...outcomes.values()].sort((a, b) => a.id.localeCompare(b.id, 'en', { numeric: true })),
    digests: runs.flatMap(({ sandbox, cost }) =>
      cost.stage === 'digest' ? sandbox.mail.sent().map(({ subject, text }) => ({ subject, text })) : [],
    ),
  };
}
