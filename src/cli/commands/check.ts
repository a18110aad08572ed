import { Command } from 'commander';
import { currentBuild } from '../build';
import { type MailOptions, ownerOption, setOption } from '../options';
import { block, count, note, oneLine, paint } from '../terminal';
import { checkFolder } from '../trial/checkup';

const HELP = `
It reads every document, front matter and template, checks each --set, and calls no model.
The exit code is 1 if there is a problem, and 0 if there are only warnings.

Example:
  mailroom check --folder ./Mailroom`;

async function check({ folder, owner, set = {} }: MailOptions & { folder: string }): Promise<void> {
  const findings = checkFolder({ build: await currentBuild(note), settings: set, folder }, owner);
  for (const { level, subject, message } of findings) {
    console.log(`${paint(level === 'problem' ? 'red' : 'yellow', level)} ${paint('bold', oneLine(subject))}`);
    console.log(block(message, '  '));
  }
  const problems = findings.filter(({ level }) => level === 'problem').length;
  console.log(`${oneLine(folder)}: ${count(problems, 'problem')}, ${count(findings.length - problems, 'warning')}.`);
  if (problems > 0) process.exitCode = 1;
}

export function checkCommand(): Command {
  return new Command('check')
    .description('list every problem in a Mailroom folder')
    .requiredOption('--folder <dir>', 'the local folder to check')
    .addOption(ownerOption())
    .addOption(setOption())
    .addHelpText('after', HELP)
    .action(check);
}
