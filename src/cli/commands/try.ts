import { Command } from 'commander';
import type { Action } from '../../core/records';
import { type MailOptions, planFrom, takeMail } from '../options';
import { block, count, note, oneLine, paint, printableJson, type Style, withProgress } from '../terminal';
import { chooseModel } from '../trial/model';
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

function threadLines({ messages, labels, reason }: TrialThread, group: string): string[] {
  const subject = oneLine(messages[0]?.subject ?? '') || '(no subject)';
  const details = [messages.at(-1)?.from, ...labels.filter((label) => label !== group)].filter(Boolean);
  const title = `  ${paint('bold', subject)}  ${paint('dim', oneLine(details.join(' · ')))}`;
  return reason ? [title, block(oneLine(reason), '    ')] : [title];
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

function trialReport({ result, actions }: Trial): string {
  const section = (title: string, lines: string[], style?: Style): string[] =>
    lines.length > 0 ? [heading(title, style), lines.join('\n').trimEnd()] : [];
  const subjects = new Map(result.threads.map(({ id, messages }) => [id, messages[0]?.subject]));
  const actionLine = ({ summary, threadId = '' }: Action): string =>
    block(
      oneLine([summary, summary.includes(subjects.get(threadId) ?? '') ? '' : `(${subjects.get(threadId)})`].join(' ')),
      '  ',
    );
  return [
    ...byLabel(result.threads).flatMap(([label, threads]) =>
      section(
        `${oneLine(label)} (${threads.length})`,
        threads.flatMap((thread) => threadLines(thread, label)),
        LABEL_STYLES.get(label) ?? 'cyan',
      ),
    ),
    ...section('Drafts', result.threads.flatMap(draftLines)),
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
