import { Command } from 'commander';
import { version } from '../../../package.json';
import { messageOf } from '../../core/errors';
import { checkCommand } from './check';
import { deployCommand } from './deploy';
import { evalCommand } from './eval';
import { newAgentCommand } from './new-agent';
import { previewCommand } from './preview';
import { promptCommand } from './prompt';
import { note } from './terminal';
import { tryCommand } from './try';

const program = new Command('mailroom')
  .description('Agents that sort your Gmail, draft replies and write a daily digest.')
  .version(version)
  .addHelpText('after', '\nStart with "mailroom try". It needs no account and no key.')
  .addCommand(tryCommand())
  .addCommand(previewCommand())
  .addCommand(deployCommand())
  .addCommand(promptCommand())
  .addCommand(newAgentCommand())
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
