import { MailroomError } from '../../core/errors';
import { settingsFrom } from '../../core/settings/setting';
import { findEndpoint } from '../../models/endpoint';
import { anthropic } from '../../models/providers/anthropic';
import { gemini } from '../../models/providers/gemini';
import { openai } from '../../models/providers/openai';
import { chooseProvider, modelSettings } from '../../models/settings';
import type { AccountPlan } from './account';
import { realEndpoint } from './real-endpoint';

type Properties = Record<string, string>;

/** The part of a plan that concerns the model, and a sentence that says where mail goes. */
export interface ModelChoice extends Pick<AccountPlan, 'settings' | 'model' | 'modelOrigins'> {
  note: string;
}

const KEYS = [modelSettings.geminiKey.name, modelSettings.openaiKey.name, modelSettings.anthropicKey.name];
const NO_MODEL = 'MODEL_PROVIDER=none: plain rules do the work, and nothing leaves this computer.';

/** A key that was typed wins over every key that happens to be in the environment. */
function withKeys(given: Properties, environment: NodeJS.ProcessEnv): Properties {
  const inherited = KEYS.flatMap((name) => (environment[name]?.trim() ? [[name, environment[name]]] : []));
  const keyDecides = KEYS.some((name) => given[name]) && !given.MODEL_PROVIDER;
  return keyDecides ? given : { ...Object.fromEntries(inherited), ...given };
}

export function chooseModel(given: Properties, environment: NodeJS.ProcessEnv): ModelChoice {
  const settings = withKeys(given, environment);
  const provider = chooseProvider(settingsFrom(settings));
  if (provider === undefined)
    return {
      settings: { ...settings, MODEL_PROVIDER: 'none' },
      note: `No model is configured, so ${NO_MODEL} For a model, set one of ${KEYS.join(', ')}.`,
    };
  if (provider === 'vertex' && !settings.MODEL_BASE_URL)
    throw new MailroomError(
      'setting',
      'MODEL_PROVIDER is "vertex", which needs a real Google account; use gemini here.',
    );
  const endpoint = findEndpoint(settingsFrom(settings));
  if (!endpoint) return { settings, note: NO_MODEL };
  const modelOrigins = [new URL(endpoint.url).origin];
  const note = `The text of the mail goes to ${endpoint.model} at ${endpoint.host}.`;
  return { settings, modelOrigins, model: realEndpoint(modelOrigins), note };
}

/** For the preview, where a provider may be chosen later in the sidebar. MODEL_BASE_URL stays the only way out. */
export function withAnyProvider(choice: ModelChoice): ModelChoice {
  const baseUrl = settingsFrom(choice.settings).get(modelSettings.baseUrl);
  const bases = baseUrl ? [baseUrl] : [gemini, openai, anthropic].map((adapter) => adapter.base(settingsFrom()));
  const modelOrigins = bases.map((base) => new URL(base).origin);
  return { ...choice, modelOrigins, model: realEndpoint(modelOrigins) };
}
