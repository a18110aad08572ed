// Scores the screener: how much wanted mail it archives, and how many cold pitches it catches.
import { agents } from '../../app/installed';
import { MailroomError } from '../../core/errors';
import type { Problem } from '../mail-files/open-mail';
import { oneLine } from '../terminal';
import { labelKeysIn, type OnProgress, openAccount } from '../trial/account';
import { describeProblems, describeThread } from '../trial/result';
import { call, settle } from '../trial/settle';
import { type EvalPlan, mailOf } from './evaluate';
import { figure, type Share, share } from './report';
import type { Case } from './sets';

/** Marks the cases that should be screened. All others are wanted, or at least no cold pitch. */
const PITCH_TAG = 'cold-pitch';
/** The screener takes its mail from the sorter, so both are on. */
const SWITCHED_ON = ['LABEL_ENABLED', 'SCREENER_ENABLED'];

export interface ScreenerScores {
  wantedScreened: Share;
  pitchesScreened: Share;
  /** The wanted mail that was screened. */
  lost: { id: string; subject: string; reason: string }[];
  finished: boolean;
  problems: Problem[];
}

export function scoreScreener(cases: Case[], plan: EvalPlan, onProgress?: OnProgress): ScreenerScores {
  const switches = agents.map(({ settings: { enabled } }) => [
    enabled.name,
    String(SWITCHED_ON.includes(enabled.name)),
  ]);
  const settings = { ...plan.settings, ...Object.fromEntries(switches) };
  const account = openAccount({ ...plan, mail: mailOf(cases), settings }, onProgress);
  const { sandbox, threadIds } = account;
  call(sandbox, 'setup');
  const { finished, actions, problems } = settle(sandbox, 'run');
  if (actions.some(({ dryRun }) => dryRun))
    throw new MailroomError('setting', 'A dry run screens nothing, so there is no score; drop that setting.');

  const keys = labelKeysIn(sandbox);
  const reasonFor = (id: string): string | undefined => actions.findLast(({ threadId }) => threadId === id)?.reason;
  const threads = threadIds.map((id) => describeThread(sandbox, id, keys, reasonFor(id)));
  const outcomes = cases.flatMap(({ id, tags }) => {
    const thread = threads.find(({ messages }) => messages[0]?.source === id);
    return thread
      ? [{ id, thread, isPitch: tags?.includes(PITCH_TAG), isScreened: thread.labels.includes('screened') }]
      : [];
  });
  const pitches = outcomes.filter(({ isPitch }) => isPitch);
  const wanted = outcomes.filter(({ isPitch }) => !isPitch);
  const lost = wanted.filter(({ isScreened }) => isScreened);
  return {
    wantedScreened: share(lost.length, wanted.length),
    pitchesScreened: share(pitches.filter(({ isScreened }) => isScreened).length, pitches.length),
    lost: lost.map(({ id, thread: { messages, reason } }) => ({ id, subject: messages.at(-1)?.subject ?? '', reason })),
    finished,
    problems: [...account.problems, ...describeProblems(problems, threads)],
  };
}

export function screenerReport({ wantedScreened, pitchesScreened, lost }: ScreenerScores): string {
  return [
    'Screener',
    `  wanted mail screened   ${figure(wantedScreened)}`,
    `  cold pitches screened  ${figure(pitchesScreened)}`,
    ...lost.map(({ id, subject, reason }) => `  lost: ${oneLine(`${id} "${subject}": ${reason}`)}`),
  ].join('\n');
}
