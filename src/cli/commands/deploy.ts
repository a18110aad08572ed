import { Command } from 'commander';
import { currentBuild } from '../build';
import { deploy, hasBrowser, installedClasp, nextSteps, parseScriptId } from '../deploy/deploy';
import { parseNotifyHost, parseParts } from '../deploy/manifest';
import { printable } from '../terminal';

interface DeployOptions {
  scriptId?: string;
  vertex?: boolean;
  modelUrl?: string | false;
  notifyHost?: string | false;
  with?: string[];
  without?: string[];
  login?: boolean;
  browser?: boolean;
}

const HELP = `
First turn on the Apps Script API at https://script.google.com/home/usersettings.
The project and your choices are kept in .mailroom.json in the current folder, so
deploying from there again updates the project in place.

Examples:
  mailroom deploy
  mailroom deploy --with tasks,studio
  mailroom deploy --model-url https://openrouter.ai/api/v1`;

async function deployFromHere({
  scriptId,
  vertex,
  modelUrl,
  notifyHost,
  browser,
  ...options
}: DeployOptions): Promise<void> {
  const say = (line: string): void => console.log(printable(line));
  const deployment = deploy({
    ...options,
    build: await currentBuild(say),
    home: process.cwd(),
    choices: {
      scriptId,
      vertex,
      modelUrl: modelUrl === false ? '' : modelUrl,
      notifyHost: notifyHost === false ? '' : notifyHost,
    },
    browser: browser ?? hasBrowser(process.env, process.platform),
    clasp: installedClasp,
    say,
  });
  say(nextSteps(deployment));
}

export function deployCommand(): Command {
  return new Command('deploy')
    .description('install or update Mailroom in your Google account, through clasp')
    .option('--script-id <id>', 'use this existing project; its code is copied here, then replaced', parseScriptId)
    .option('--model-url <url>', 'allow requests to this model endpoint')
    .option('--no-model-url', 'take that endpoint off the allowlist again')
    .option('--notify-host <host>', 'allow notices to your own server', parseNotifyHost)
    .option('--no-notify-host', 'take that server off the allowlist again')
    .option('--vertex', "add Vertex AI's hosts and the cloud-platform scope")
    .option('--no-vertex', 'take them away again')
    .option(
      '--with <parts>',
      'add opt-in parts: tasks (Google Tasks), studio (a step for Workspace Studio)',
      parseParts,
    )
    .option('--without <parts>', 'take them away again', parseParts)
    .option('--login', 'sign in to Google again, to change account')
    .option('--browser', "sign in with this machine's browser")
    .option('--no-browser', 'sign in on another device; the default over SSH, or with no display')
    .addHelpText('after', HELP)
    .action(deployFromHere);
}
