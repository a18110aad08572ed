import { Command } from 'commander';
import { MailroomError } from '../../core/errors';
import { namesFrom, scaffoldInCheckout, scaffoldInFolder } from '../scaffold/scaffold';
import { oneLine } from '../terminal';

const HELP = `
Without --folder, run it in a checkout of Mailroom. Nothing is ever overwritten.

Examples:
  mailroom new-agent travel-plans
  mailroom new-agent receipts --folder ./Mailroom`;

function newAgent(name: string, { folder }: { folder?: string }): void {
  if (folder?.trim() === '') throw new MailroomError('setting', '--folder needs a path, as in --folder ./Mailroom.');
  const names = namesFrom(name);
  const paths = folder ? scaffoldInFolder(names, folder) : scaffoldInCheckout(names, process.cwd());
  for (const path of paths) console.log(`wrote ${oneLine(path)}`);
  console.log(
    folder
      ? '\nSay in agent.md which mail it is for and what to do. Then run "check" and "try" with the same --folder.'
      : `\nRun its test with "npm test -- test/agents/${names.id}". docs/writing-an-agent.md explains the parts.`,
  );
}

export function newAgentCommand(): Command {
  return new Command('new-agent')
    .description('scaffold an agent, in TypeScript or as documents')
    .argument('<name>', 'its id and label, such as travel-plans')
    .option('--folder <dir>', 'write an agent without code into this Mailroom folder')
    .addHelpText('after', HELP)
    .action(newAgent);
}
