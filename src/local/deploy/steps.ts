import { SWITCH_ON_APIS } from '../../google/api-errors';
import type { Deployment } from './deploy';

const STUDIO_STEP =
  'In Workspace Studio, make a flow that starts when you get an email, and add the step "Run Mailroom". An administrator must allow custom steps.';

/** What is left to do by hand after a push, numbered. */
export function nextSteps({ scriptId, first, vertex, modelUrl, parts = [] }: Deployment): string {
  const steps = [
    `Open https://script.google.com/d/${scriptId}/edit`,
    SWITCH_ON_APIS,
    'Choose Deploy > Test deployments > Install.',
    'Reload Gmail, open Mailroom in the side panel, and allow access.',
    ...(modelUrl ? [`In its settings, set MODEL_BASE_URL to ${modelUrl}`] : []),
    ...(vertex ? ['In its settings, set MODEL_PROVIDER to vertex, and GOOGLE_CLOUD_PROJECT.'] : []),
    'Choose a model, or none, and press Start.',
    ...(parts.includes('studio') ? [STUDIO_STEP] : []),
    'Check that it works in your account: in the script editor, choose the function selfTest and press Run.',
  ];
  const lead = first ? 'A few clicks are left:' : 'Reload Gmail to use this version. If it is not installed there yet:';
  return `\n${lead}\n${steps.map((step, index) => `  ${index + 1}. ${step}`).join('\n')}`;
}
