import { Command } from 'commander';
import { MailroomError } from '../../core/errors';
import { type MailOptions, planFrom, takeMail } from '../options';
import { count, note, oneLine, paint, printable } from '../terminal';
import { type CapturedPrompt, capturePrompts } from '../trial/prompts';

const HELP = `
No model is called. For an agent that waits for a label, that label is first put
on every thread, so give one .eml file to see the prompt for one message.

Examples:
  mailroom prompt categorizer
  mailroom prompt reply-drafter question.eml --folder ./Mailroom`;

function promptText({ system, user, layers }: CapturedPrompt): string {
  const width = Math.max(...layers.map(({ name }) => oneLine(name).length));
  const row = (name: string, tokens: string | number, sources: string): string =>
    `${oneLine(name).padEnd(width)}  ${String(tokens).padStart(6)}  ${oneLine(sources)}`.trimEnd();
  const total = layers.reduce((sum, { tokens }) => sum + tokens, 0);
  return [
    paint('cyan', '── System message ──'),
    printable(system),
    paint('cyan', '\n── User message ──'),
    printable(user),
    paint('cyan', '\n── Layers ──'),
    paint('dim', row('Layer', 'Tokens', 'Source')),
    ...layers.map(({ name, tokens, sources }) => row(name, tokens, sources.join(', '))),
    row('Total', total, 'at four characters to a token'),
  ].join('\n');
}

async function printPrompt(
  agent: string,
  path: string | undefined,
  options: MailOptions & { all?: boolean },
): Promise<void> {
  const { prompts, reasons } = capturePrompts(agent, await planFrom(path, options, note));
  if (prompts.length === 0)
    throw new MailroomError('not-found', `${agent} built no prompt for this mail. ${reasons.slice(0, 3).join(' ')}`);
  const shown = options.all ? prompts : prompts.slice(0, 1);
  console.log(shown.map(promptText).join('\n\n'));
  if (shown.length < prompts.length)
    note(`That is the first of ${count(prompts.length, 'prompt')}; --all prints them.`);
}

export function promptCommand(): Command {
  return takeMail(
    new Command('prompt').argument('<agent>', 'such as categorizer, reply-drafter, summarizer or your own'),
  )
    .description("print an agent's exact prompt, with each layer's source and size")
    .option('--all', 'print every prompt of its first round, not only the first')
    .addHelpText('after', HELP)
    .action(printPrompt);
}
