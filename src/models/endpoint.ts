import { MailroomError } from '../core/errors';
import type { Settings } from '../core/settings/setting';
import type { Adapter } from './providers/adapter';
import { anthropic } from './providers/anthropic';
import { gemini, vertex } from './providers/gemini';
import { openai } from './providers/openai';
import { chooseProvider, modelSettings, type Provider } from './settings';

const ADAPTERS: Record<Provider, Adapter> = { gemini, vertex, openai, anthropic };

/** An agent's own model, and the setting that names it. */
export interface ModelChoice {
  name: string;
  setting: string;
}

/** Everything that the settings say about where one model is asked. */
export interface Endpoint {
  adapter: Adapter;
  model: string;
  modelSetting: string;
  url: string;
  host: string;
  hasCustomBase: boolean;
  key: string | undefined;
}

export interface ModelDescription {
  /** Undefined when nothing is configured. Without a model, the other two are empty. */
  provider: Provider | 'none' | undefined;
  model: string;
  host: string;
}

function modelName(provider: Provider, settings: Settings, choice?: ModelChoice): string {
  const name = choice?.name ?? settings.get(modelSettings.model) ?? ADAPTERS[provider].defaultModel;
  // Google lists its models as resources; elsewhere a slash is part of the name.
  return provider === 'gemini' || provider === 'vertex' ? name.replace(/^(.*\/)?models\//i, '') : name;
}

const baseOf = (adapter: Adapter, settings: Settings): string =>
  settings.get(modelSettings.baseUrl) ?? adapter.base(settings);

const hostOf = (url: string): string => url.split('/')[2] ?? '';

export function describeModel(settings: Settings): ModelDescription {
  const provider = chooseProvider(settings);
  if (provider === undefined || provider === 'none') return { provider, model: '', host: '' };
  return { provider, model: modelName(provider, settings), host: hostOf(baseOf(ADAPTERS[provider], settings)) };
}

/** Undefined when the owner chose to use no model. */
export function findEndpoint(settings: Settings, choice?: ModelChoice): Endpoint | undefined {
  const provider = chooseProvider(settings);
  if (provider === 'none') return undefined;
  if (provider === undefined) {
    throw new MailroomError(
      'setting',
      'No model is set up. Set GEMINI_API_KEY, OPENAI_API_KEY or ANTHROPIC_API_KEY, or set MODEL_PROVIDER to none to work without one.',
    );
  }
  const adapter = ADAPTERS[provider];
  const base = baseOf(adapter, settings);
  const hasCustomBase = base !== adapter.base(settings);
  const key = adapter.keySetting && settings.get(adapter.keySetting);
  if (adapter.keySetting && !key && !hasCustomBase) {
    throw new MailroomError(
      'setting',
      `MODEL_PROVIDER is ${provider}, but ${adapter.keySetting.name} is not set. Set it, or change MODEL_PROVIDER.`,
    );
  }
  const model = modelName(provider, settings, choice);
  const modelSetting = choice?.setting ?? modelSettings.model.name;
  const url = base + adapter.path(model, settings);
  return { adapter, model, modelSetting, url, host: hostOf(base), hasCustomBase, key };
}
