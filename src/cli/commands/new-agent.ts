import { relative } from 'node:path';
import { Command } from 'commander';
import { MailroomError } from '../../core/errors';
import { findProject } from '../project';
import { namesFrom, scaffoldInFolder, scaffoldInProject } from '../scaffold/scaffold';
import { oneLine } from '../terminal';
import { packagePath } from '../trial/package-paths';

const HELP = `
Without --folder, run it where the mailroom package is installed, or in a checkout.
Nothing is ever overwritten.

Examples:
  mailroom new-agent travel-plans
  mailroom new-agent receipts --folder ./Mailroom`;

function report(written: string[], next: string[]): void {
  console.log([...written.map((path) => `wrote ${path}`), '', ...next].map(oneLine).join('\n'));
}

function newAgentWithoutCode(name: string, folder: string): void {
  if (folder.trim() === '') throw new MailroomError('setting', '--folder needs a path, as in --folder ./Mailroom.');
  report(scaffoldInFolder(namesFrom(name), folder), [
    'Say in agent.md which mail it is for and what to do. Then run "check" and "try" with the same --folder.',
  ]);
}

function newAgentInCode(name: string): void {
  const names = namesFrom(name);
  const project = findProject();
  if (!project)
    throw new MailroomError(
      'not-found',
      'The mailroom package is not installed here, and this is not a checkout. Install it with npm, or give --folder DIR for an agent without code.',
    );
  const { written, leftToDo } = scaffoldInProject(names, project);
  const fromHere = (path: string): string => relative(process.cwd(), path);
  const next =
    project.kind === 'checkout'
      ? `Run its test with "npm test -- test/agents/${names.id}". docs/writing-an-agent.md explains the parts.`
      : `Run its test with "npx jest". ${fromHere(packagePath('docs/writing-an-agent.md'))} explains the parts.`;
  report(written.map(fromHere), [...leftToDo, next]);
}

export function newAgentCommand(): Command {
  return new Command('new-agent')
    .description('scaffold an agent, in TypeScript or as documents')
    .argument('<name>', 'its id and label, such as travel-plans')
    .option('--folder <dir>', 'write an agent without code into this Mailroom folder')
    .addHelpText('after', HELP)
    .action((name: string, { folder }: { folder?: string }) =>
      folder === undefined ? newAgentInCode(name) : newAgentWithoutCode(name, folder),
    );
}
