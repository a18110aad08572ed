import { Command } from 'commander';
import type { Matter } from '../../core/matters';
import type { Action } from '../../core/records';
import { formatDate } from '../../core/time';
import { type MailOptions, planFrom, takeMail } from '../options';
import { block, count, note, oneLine, paint, printableJson, type Style, withProgress } from '../terminal';
import { attachmentLines } from '../trial/attachments';
import { chooseModel } from '../trial/model';
import { outsideSections } from '../trial/outside';
import type { TrialResult, TrialThread } from '../trial/result';
import { runTrial, type Trial } from '../trial/trial';

const LABEL_STYLES = new Map<string, Style>([
  ['reply_needed', 'red'],
  ['todo', 'yellow'],
  ['review', 'blue'],
  ['summarize', 'green'],
]);
/** Such a link would lead to a thread that exists only in the simulation. */
const THREAD_LINK_LINE = /^ *https:\/\/mail\.google\.com\/\S*\n/gm;
const NO_LABEL = 'no label';

const heading = (text: string, style: Style = 'bold'): string => `\n${paint(style, `── ${text} `.padEnd(60, '─'))}\n`;

const bar = (): string => paint('dim', '  │ ');

function byLabel(threads: TrialThread[]): [string, TrialThread[]][] {
  const groups = new Map<string, TrialThread[]>([...LABEL_STYLES.keys()].map((label) => [label, []]));
  for (const thread of threads) {
    const label = thread.labels.find((each) => LABEL_STYLES.has(each)) ?? thread.labels[0] ?? NO_LABEL;
    const group = groups.get(label) ?? [];
    groups.set(label, group);
    group.push(thread);
  }
  return [...groups]
    .filter(([, group]) => group.length > 0)
    .sort(([a], [b]) => Number(a === NO_LABEL) - Number(b === NO_LABEL));
}

const describeDue = (day: string | null | undefined): string =>
  day ? `due ${formatDate(Date.parse(day), 'UTC')}` : '';

function threadLines({ messages, labels, reason, due, archived }: TrialThread, group: string): string[] {
  const subject = oneLine(messages[0]?.subject ?? '') || '(no subject)';
  const details = [
    messages.at(-1)?.from,
    ...labels.filter((label) => label !== group),
    describeDue(due),
    archived && 'archived',
  ].filter(Boolean);
  const title = `  ${paint('bold', subject)}  ${paint('dim', oneLine(details.join(' · ')))}`;
  return reason ? [title, block(oneLine(reason), '    ')] : [title];
}

/** As in the digest, a day in mail that is only for reading counts only if that mail is important. */
const isPressing = ({ owed, importance, labels, nextDue, due }: Matter): boolean =>
  nextDue === due && (owed !== undefined || importance === 'high' || !labels.includes('summarize'));

/** The top of the briefing, in its order. */
const RANKS: [title: string, style: Style, holds: (matter: Matter) => boolean][] = [
  ['Overdue', 'red', (matter) => matter.urgency === 'overdue' && isPressing(matter)],
  ['Due soon', 'yellow', (matter) => matter.urgency === 'due-soon' && isPressing(matter)],
  ['Important', 'bold', ({ urgency, owed }) => urgency === 'important' && owed !== undefined],
];

function rankedLine({ messages, draft }: TrialThread, day: string | undefined, what = messages[0]?.subject): string {
  const details = [messages.at(-1)?.from, describeDue(day), draft && 'draft ready'].filter(Boolean).join(' · ');
  return `  ${paint('bold', oneLine(what ?? '') || '(no subject)')}  ${paint('dim', oneLine(details))}`;
}

/** A draft ends with the quoted message, under a line that says who wrote it. */
function withoutOriginal(text: string): string {
  const lines = text.trimEnd().split('\n');
  const attribution = lines.findLastIndex((line) => !line.startsWith('>'));
  return attribution === lines.length - 1 ? text : lines.slice(0, attribution).join('\n');
}

function draftLines({ draft }: TrialThread): string[] {
  if (!draft) return [];
  const copies = draft.cc.length > 0 ? `, cc ${draft.cc.join(', ')}` : '';
  return [
    `  ${paint('bold', oneLine(draft.subject))}`,
    paint('dim', `  ${oneLine(`from ${draft.from} to ${draft.to.join(', ')}${copies}`)}`),
    `${block(withoutOriginal(draft.text), bar())}\n`,
  ];
}

function sentLines({ to, subject, text }: TrialResult['sent'][number]): string[] {
  return [
    `  ${paint('bold', oneLine(subject))}  ${paint('dim', oneLine(`to ${to.join(', ')}`))}`,
    `${block(text.replace(THREAD_LINK_LINE, ''), bar())}\n`,
  ];
}

function totals({ threads, sent, usage }: TrialResult): string[] {
  const messages = threads.reduce((sum, thread) => sum + thread.messages.length, 0);
  const labels = byLabel(threads).map(([label, group]) => `${group.length} ${oneLine(label)}`);
  const drafts = threads.filter(({ draft }) => draft).length;
  const tokens = `${count(usage.inputTokens, 'token')} in and ${usage.outputTokens.toLocaleString('en')} out`;
  return [
    block(
      `${count(messages, 'message')} in ${count(threads.length, 'thread')}: ${labels.join(', ') || 'none to sort'}.`,
      '  ',
    ),
    `  ${count(drafts, 'draft')}, and ${count(sent.length, 'mail')} sent inside the simulation.`,
    `  ${count(usage.executions, 'execution')}, ${count(usage.gmailUnits, 'Gmail quota unit')}, ` +
      `${count(usage.modelCalls, 'model call')}${usage.modelCalls > 0 ? `, ${tokens}` : ''}.`,
  ];
}

function trialReport({ result, actions, matters, sandbox }: Trial): string {
  const section = (title: string, lines: string[], style?: Style): string[] =>
    lines.length > 0 ? [heading(title, style), lines.join('\n').trimEnd()] : [];
  const subjects = new Map(result.threads.map(({ id, messages }) => [id, messages[0]?.subject]));
  const actionLine = ({ summary, threadId = '' }: Action): string =>
    block(
      oneLine([summary, summary.includes(subjects.get(threadId) ?? '') ? '' : `(${subjects.get(threadId)})`].join(' ')),
      '  ',
    );
  const byId = new Map(result.threads.map((thread) => [thread.id, thread]));
  const open = matters.flatMap((matter) => {
    const thread = byId.get(matter.threadId);
    return thread ? [{ matter, thread }] : [];
  });
  const ranked = [...new Set([...open.map(({ thread }) => thread), ...result.threads])];
  const promised = open.flatMap(({ matter: { promise }, thread }) =>
    promise ? [rankedLine({ ...thread, draft: null }, promise.due, promise.what)] : [],
  );
  return [
    ...RANKS.flatMap(([title, style, holds]) =>
      section(
        title,
        open.flatMap(({ matter, thread }) => (holds(matter) ? [rankedLine(thread, matter.due)] : [])),
        style,
      ),
    ),
    ...section('You promised', promised),
    ...byLabel(ranked).flatMap(([label, threads]) =>
      section(
        `${oneLine(label)} (${threads.length})`,
        threads.flatMap((thread) => threadLines(thread, label)),
        LABEL_STYLES.get(label) ?? 'cyan',
      ),
    ),
    ...section('Found in attachments', attachmentLines(sandbox)),
    ...section('Drafts', result.threads.flatMap(draftLines)),
    ...outsideSections(result).flatMap(([title, lines]) => section(title, lines)),
    ...section('Digests and reports', result.sent.flatMap(sentLines)),
    ...section('Dry run: what would have been done', actions.filter(({ dryRun }) => dryRun).map(actionLine)),
    ...section(
      'Problems',
      result.problems.map(({ source, message }) => block(source ? `${source}: ${message}` : message, '  ')),
      'red',
    ),
    ...section('In all', totals(result)),
  ].join('\n');
}

const HELP = `
All of the mail is sorted and drafted for, however old it is. No real mailbox is
touched. GEMINI_API_KEY, OPENAI_API_KEY and ANTHROPIC_API_KEY are also read from
the environment. With no model, plain rules do the work and nothing is sent.

Examples:
  mailroom try
  mailroom try "All mail.mbox" --owner me@example.com --limit 200
  mailroom try --set MODEL_BASE_URL=http://localhost:11434/v1 --set MODEL=qwen3`;

async function tryMail(path: string | undefined, options: MailOptions & { json?: boolean }): Promise<void> {
  const say = options.json ? note : (line: string): void => console.log(block(line, ''));
  const plan = await planFrom(path, options, say);
  const model = chooseModel(plan.settings, process.env);
  say(model.note);
  const trial = withProgress((onProgress) => runTrial({ ...plan, ...model }, onProgress));
  console.log(options.json ? printableJson(trial.result) : trialReport(trial));
  if (trial.finished) return;
  note(`error: Some work was not done. ${trial.result.problems.at(-1)?.message}`);
  process.exitCode = 1;
}

export function tryCommand(): Command {
  return takeMail(new Command('try'))
    .description('sort, draft and digest mail in a simulated Google account')
    .option('--json', 'print only the result, as JSON')
    .addHelpText('after', HELP)
    .action(tryMail);
}
