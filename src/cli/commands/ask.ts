import { Command } from 'commander';
import { MailroomError } from '../../core/errors';
import type { Sandbox } from '../../testing/sandbox';
import { nameOf } from '../mail-files/threads';
import { type MailOptions, planFrom, takeMail } from '../options';
import { block, count, note, oneLine, paint, printableJson, withProgress } from '../terminal';
import { openAccount } from '../trial/account';
import { chooseModel } from '../trial/model';
import { type Answer, askingFor, type QuestionResult } from '../trial/question';
import { describeUsage, type TrialResult } from '../trial/result';
import { call } from '../trial/settle';

/** What `mailroom ask --json` prints. */
interface AskResult {
  answer: string;
  /** Best first. `source` is the mail's file, or the name of a knowledge document. */
  sources: { source: string; subject: string; quote: string }[];
  usage: TrialResult['usage'];
}

function askIn(sandbox: Sandbox, question: string): Answer {
  const { value, error } = sandbox.execute('callAction', { argument: askingFor(question) });
  const { output, problem } = (value ?? {}) as QuestionResult;
  if (output) return output;
  throw new MailroomError(
    'rejected',
    error?.message ?? problem ?? 'There was no answer in five minutes. Try a faster model.',
  );
}

function sourceOf(sandbox: Sandbox, { threadId, messageId, subject }: Answer['citations'][number]): string {
  if (!threadId) return subject;
  return sandbox.mail.thread(threadId).messages.find(({ id }) => id === messageId)?.source ?? '';
}

function usageSince(before: AskResult['usage'], sandbox: Sandbox): AskResult['usage'] {
  const usage = describeUsage(sandbox);
  for (const key of Object.keys(usage) as (keyof typeof usage)[]) usage[key] -= before[key];
  return usage;
}

function report({ answer, sources, usage }: AskResult, { citations }: Answer): string {
  const cited = sources.map(({ source, subject, quote }, index) =>
    [
      `[${index + 1}] ${paint('bold', oneLine(subject) || '(no subject)')}`,
      paint('dim', `    ${oneLine(`${citations[index]?.origin} · ${source}`)}`),
      ...(answer.includes(quote) ? [] : [block(`“${quote}”`, '    ')]),
    ].join('\n'),
  );
  const cost = `${count(usage.gmailUnits, 'Gmail quota unit')}, ${count(usage.modelCalls, 'model call')}.`;
  return ['', ...answer.split('\n').map((line) => `${block(line, '')}\n`), ...cited, '', paint('dim', cost)].join('\n');
}

const HELP = `
No real mailbox is touched. With no model, it shows the passages that match best.

Examples:
  mailroom ask "when is the invoice due?"
  mailroom ask "what did we agree with Acme?" "All mail.mbox" --owner me@example.com`;

async function ask(
  question: string,
  path: string | undefined,
  options: MailOptions & { json?: boolean },
): Promise<void> {
  const say = options.json ? note : (line: string): void => console.log(block(line, ''));
  const plan = await planFrom(path, options, say);
  const model = chooseModel(plan.settings, process.env);
  say(model.note);
  const [owner] = plan.owners;
  // In a real account a run has already looked the name up, so that is no part of a question's cost.
  const settings = { OWNER_NAME: nameOf(owner, plan.mail.messages) ?? owner.replace(/@.*/, ''), ...model.settings };
  const { sandbox, problems } = withProgress((onProgress) => openAccount({ ...plan, ...model, settings }, onProgress));
  call(sandbox, 'setup');
  const before = describeUsage(sandbox);
  const output = askIn(sandbox, question);
  for (const { source, message } of problems) note(`warning: ${source}: ${message}`);
  for (const warning of output.warnings) note(`warning: ${warning}`);
  const result: AskResult = {
    answer: output.text,
    sources: output.citations.map((each) => ({
      source: sourceOf(sandbox, each),
      subject: each.subject,
      quote: each.quote,
    })),
    usage: usageSince(before, sandbox),
  };
  console.log(options.json ? printableJson(result) : report(result, output));
}

export function askCommand(): Command {
  return takeMail(new Command('ask').argument('<question>', 'what you want to know, in quotation marks'))
    .description('answer a question from mail, with quotations')
    .option('--json', 'print only the result, as JSON')
    .addHelpText('after', HELP)
    .action(ask);
}
