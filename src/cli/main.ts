import { Command } from 'commander';
import { version } from '../../package.json';
import { messageOf } from '../core/errors';
import { askCommand } from './commands/ask';
import { buildCommand } from './commands/build';
import { checkCommand } from './commands/check';
import { deployCommand } from './commands/deploy';
import { evalCommand } from './commands/eval';
import { newAgentCommand } from './commands/new-agent';
import { previewCommand } from './commands/preview';
import { promptCommand } from './commands/prompt';
import { tryCommand } from './commands/try';
import { note } from './terminal';

const program = new Command('mailroom')
  .description('Agents that sort your Gmail, draft replies and write a daily digest.')
  .version(version)
  .addHelpText('after', '\nStart with "mailroom try". It needs no account and no key.')
  .addCommand(tryCommand())
  .addCommand(askCommand())
  .addCommand(previewCommand())
  .addCommand(deployCommand())
  .addCommand(promptCommand())
  .addCommand(newAgentCommand())
  .addCommand(buildCommand())
  .addCommand(evalCommand())
  .addCommand(checkCommand());

// A reader such as `head` may leave before the output ends.
process.stdout.on('error', (error: NodeJS.ErrnoException) => {
  if (error.code !== 'EPIPE') throw error;
  process.exit();
});

program.parseAsync().catch((error: unknown) => {
  note(`error: ${messageOf(error)}`);
  process.exitCode = 1;
});
