// Runs `mailroom eval` or `mailroom try` against a model on this machine, or only serves it. See docs/models.md.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { constants } from 'node:os';
import { basename } from 'node:path';
import { fileURLToPath } from 'node:url';
import { modelFile, serverLog, serverProgram } from './eval-local/install.mjs';
import { startServer } from './eval-local/server.mjs';

const DEFAULT_MODEL = 'HuggingFaceTB/SmolLM3-3B';
/** A small model lets one mail's label sway the next, and a slow one cannot digest fifty in an execution. */
const SMALL_LOADS = ['BATCH_SIZE=1', 'SUMMARIZER_MAX_EMAILS_PER_SUMMARY=10'];
const CLI = fileURLToPath(new URL('../dist/cli.js', import.meta.url));

async function runCli(args) {
  // A real key is none of the local server's business.
  const { OPENAI_API_KEY: _, ...env } = process.env;
  const cli = spawn(process.execPath, [CLI, ...args], { stdio: 'inherit', env });
  process.on('exit', () => cli.kill());
  const [status] = await once(cli, 'exit');
  return status ?? 1;
}

async function main(args) {
  // npm moves to the checkout, but paths are typed from where the user stands.
  process.chdir(process.env.INIT_CWD ?? '.');
  const [command, ...rest] = ['eval', 'try', 'serve'].includes(args[0]) ? args : ['eval', ...args];
  if (rest.includes('--help') || rest.includes('-h')) return runCli([command === 'try' ? 'try' : 'eval', '--help']);

  const model = process.env.LOCAL_MODEL?.trim() || DEFAULT_MODEL;
  const name = basename(model).replace(/\.gguf$/i, '');
  const [file, program, log] = [modelFile(model), serverProgram(), serverLog()];
  // Without a listener, a signal would end this process and leave the server running.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
    process.on(signal, () => process.exit(128 + constants.signals[signal]));
  }
  console.error(`Loading ${name}. The server's log is ${log}.`);
  const { baseUrl, ended } = await startServer({ program, file, name, log });
  const settings = ['MODEL_PROVIDER=openai', `MODEL_BASE_URL=${baseUrl}`, `MODEL=${name}`, ...SMALL_LOADS];
  const options = settings.flatMap((setting) => ['--set', setting]);
  if (command !== 'serve') return runCli([command, ...options, ...rest]);

  console.error('Serving until Ctrl-C. Give mailroom these options:');
  console.log(options.join(' '));
  await ended;
  throw new Error(`llama-server stopped. Its log is ${log}.`);
}

try {
  process.exit(await main(process.argv.slice(2)));
} catch (error) {
  console.error(error.message);
  process.exit(1);
}
