import { Command } from 'commander';
import { chooseModel } from '../trial/model-choice';
import { runTrial } from '../trial/trial';
import { type MailOptions, planFrom, takeMail } from './options';
import { block, note, printableJson, withProgress } from './terminal';
import { trialReport } from './trial-report';

const HELP = `
All of the mail is sorted and drafted for, however old it is. No real mailbox is
touched. GEMINI_API_KEY, OPENAI_API_KEY and ANTHROPIC_API_KEY are also read from
the environment. With no model, plain rules do the work and nothing is sent.

Examples:
  mailroom try
  mailroom try "All mail.mbox" --owner me@example.com --limit 200
  mailroom try --set MODEL_BASE_URL=http://localhost:11434/v1 --set MODEL=qwen3`;

function tryMail(path: string | undefined, options: MailOptions & { json?: boolean }): void {
  const say = options.json ? note : (line: string): void => console.log(block(line, ''));
  const plan = planFrom(path, options, say);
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
