import { Command } from 'commander';
import { parseScriptId } from '../deploy/choices';
import { installedClasp } from '../deploy/clasp';
import { type Deployment, deploy } from '../deploy/deploy';
import { BUNDLE_FOLDER } from '../trial/package-paths';
import { printable } from './terminal';

interface DeployOptions {
  scriptId?: string;
  vertex?: boolean;
  modelUrl?: string | false;
  login?: boolean;
}

const HELP = `
First turn on the Apps Script API at https://script.google.com/home/usersettings.
The project and your choices are kept in .mailroom.json in the current folder, so
deploying from there again updates the project in place.

Examples:
  mailroom deploy
  mailroom deploy --model-url https://openrouter.ai/api/v1`;

function nextSteps({ scriptId, first, vertex, modelUrl }: Deployment): string {
  const steps = [
    `Open https://script.google.com/d/${scriptId}/edit`,
    'Choose Deploy > Test deployments > Install.',
    'Reload Gmail, open Mailroom in the side panel, and allow access.',
    ...(modelUrl ? [`In its settings, set MODEL_BASE_URL to ${modelUrl}`] : []),
    ...(vertex ? ['In its settings, set MODEL_PROVIDER to vertex, and GOOGLE_CLOUD_PROJECT.'] : []),
    'Choose a model, or none, and start.',
  ];
  const lead = first ? 'A few clicks are left:' : 'Reload Gmail to use this version. If it is not installed there yet:';
  return `\n${lead}\n${steps.map((step, index) => `  ${index + 1}. ${step}`).join('\n')}`;
}

function deployFromHere({ login, modelUrl, ...choices }: DeployOptions): void {
  const say = (line: string): void => console.log(printable(line));
  const request = { bundle: BUNDLE_FOLDER, home: process.cwd(), clasp: installedClasp, login, say };
  say(nextSteps(deploy({ ...request, choices: { ...choices, modelUrl: modelUrl === false ? '' : modelUrl } })));
}

export function deployCommand(): Command {
  return new Command('deploy')
    .description('install or update Mailroom in your Google account, through clasp')
    .option('--script-id <id>', 'use this existing project; its code is copied here, then replaced', parseScriptId)
    .option('--model-url <url>', 'allow requests to this model endpoint')
    .option('--no-model-url', 'take that endpoint off the allowlist again')
    .option('--vertex', "add Vertex AI's hosts and the cloud-platform scope")
    .option('--no-vertex', 'take them away again')
    .option('--login', 'sign in to Google again, to change account')
    .addHelpText('after', HELP)
    .action(deployFromHere);
}
