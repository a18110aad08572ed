import { relative } from 'node:path';
import { Command } from 'commander';
import { buildProject, writeBuild } from '../build';
import { findProject } from '../project';
import { oneLine } from '../terminal';

const HELP = `
It includes the agents and effects that mailroom.config.ts lists. The manifest's
scopes and hosts come from what they declare.

Example:
  mailroom build`;

async function build(): Promise<void> {
  const project = findProject() ?? { kind: 'package', root: process.cwd(), config: undefined };
  const built = await buildProject(project);
  const folder = relative(process.cwd(), writeBuild(built, project.root));
  console.log(oneLine(`Wrote ${folder}, with ${built.agents.map(({ id }) => id).join(', ')}.`));
}

export function buildCommand(): Command {
  return new Command('build')
    .description('write dist/apps-script, with your own agents and effects')
    .addHelpText('after', HELP)
    .action(build);
}
