import { setFlagsFromString } from 'node:v8';
import { Command } from 'commander';
import { type MailOptions, planFrom, takeMail } from '../options';
import { block, note, printJson, withProgress } from '../terminal';
import { listing } from '../trial/listing';
import { chooseModel } from '../trial/model';
import { summary } from '../trial/summary';
import { runTrial, type Trial } from '../trial/trial';

interface TryOptions extends MailOptions {
  all?: boolean;
  json?: boolean;
}

/** Someone who tries only a mail or two wants to see its reason and its draft. */
const MOST_THREADS_LISTED_UNASKED = 3;

function report(trial: Trial, { all }: TryOptions): string {
  if (all || trial.result.threads.length <= MOST_THREADS_LISTED_UNASKED) return listing(trial);
  // npm keeps a flag for itself unless it comes after "--".
  const how = process.env.npm_lifecycle_event === 'start' ? 'Run "npm start -- --all"' : 'Add --all';
  return `\n${summary(trial)}\n\n${how} to read every thread, draft and digest.`;
}

const HELP = `
All of the mail is sorted and drafted for, however old it is. No real mailbox is
touched. GEMINI_API_KEY, OPENAI_API_KEY and ANTHROPIC_API_KEY are also read from
the environment. With no model, plain rules do the work and nothing is sent.

Examples:
  mailroom try --all
  mailroom try "All mail.mbox" --owner me@example.com --limit 200
  mailroom try --set MODEL_BASE_URL=http://localhost:11434/v1 --set MODEL=qwen3`;

/** Each execution leaves a whole context behind. With V8's defaults, a large mailbox takes twice the memory. */
function tunedForManyContexts<T>(work: () => T): T {
  setFlagsFromString('--heap-growing-percent=30');
  // The optimiser keeps finished contexts alive, and its work is thrown away with each of them.
  // So it gets only the hottest loops, in the one version of Node that has a flag for that.
  setFlagsFromString(process.version.startsWith('v20.') ? '--interrupt-budget=3000000' : '--no-turbofan');
  // Otherwise each collection would make the next execution compile the bundle again.
  setFlagsFromString('--no-flush-bytecode');
  const result = work();
  setFlagsFromString('--turbofan');
  return result;
}

async function tryMail(path: string | undefined, options: TryOptions): Promise<void> {
  const say = options.json ? note : (line: string): void => console.log(block(line, ''));
  const plan = await planFrom(path, options, say);
  const model = chooseModel(plan.settings, process.env);
  say(model.note);
  const trial = tunedForManyContexts(() => withProgress((onProgress) => runTrial({ ...plan, ...model }, onProgress)));
  if (options.json) printJson(trial.result);
  else console.log(report(trial, options));
  if (trial.finished) return;
  note(`error: Some work was not done. ${trial.result.problems.at(-1)?.message}`);
  process.exitCode = 1;
}

export function tryCommand(): Command {
  return takeMail(new Command('try'))
    .description('sort, draft and digest mail in a simulated Google account')
    .option('--all', 'list every thread, draft, row and mail, not just a summary')
    .option('--json', 'print only the result, as JSON')
    .addHelpText('after', HELP)
    .action(tryMail);
}
