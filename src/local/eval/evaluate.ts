import { readFileSync } from 'node:fs';
import { MailroomError } from '../../core/errors';
import { languageOf } from '../../mail/language';
import { threadLink } from '../../mail/links';
import type { OnProgress } from '../trial/account';
import type { TrialThread } from '../trial/result';
import { coverageOf, summariesByLink } from './checks/digest-items';
import { treatmentOf } from './checks/questions';
import { checkWriting, withoutQuotedOriginal } from './checks/writing';
import type { CaseOutcome, Evaluation, Stage } from './outcomes';
import type { Case } from './sets/case';
import { decodeText } from './sets/decode-text';
import { filesUnder } from './sets/open-set';
import { type EvalPlan, runStage, type StageRun } from './stage';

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

const judgeSorting: Judge = (run) => (_, thread) => {
  const reason = reasonFor(thread, 'label', run) ?? '';
  return { sorting: { label: thread.labels[0] ?? null, reason, fallback: reason.startsWith(FALLBACK_REASON) } };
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
