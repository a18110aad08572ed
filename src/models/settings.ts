import { MailroomError } from '../core/errors';
import { advanced, choice, optional, secret, text, titled, wholeNumber } from '../core/settings/kinds';
import type { Settings } from '../core/settings/setting';

const PROVIDERS = ['gemini', 'vertex', 'openai', 'anthropic'] as const;

export type Provider = (typeof PROVIDERS)[number];

/** People paste the whole address from a provider's example. Its query may hold a key, and is dropped. */
function parseBaseUrl(typed: string): string | undefined {
  const address = typed.replace(/^<(.*)>$/, '$1').replace(/[?#].*$/, '');
  if (address.includes('@')) {
    throw new MailroomError('setting', "MODEL_BASE_URL holds a password; put it in the provider's key setting.");
  }
  const [, scheme, host, path = ''] =
    /^(?:(https?):\/\/)?((?:[\w.-]+|\[[\da-f:]+\])(?::\d+)?)(\/\S*)?$/i.exec(address) ?? [];
  if (!host || (!scheme && !/[.:]|^localhost$/i.test(host))) return undefined;
  const likelyScheme = /^(localhost|127\.[\d.]+|\[::1\])(:|$)/i.test(host) ? 'http' : 'https';
  const base = path.replace(/\/+$/, '').replace(/\/(chat\/completions|messages|models(\/[^/]+:generateContent)?)$/, '');
  return `${scheme ?? likelyScheme}://${host}`.toLowerCase() + base;
}

const matching =
  (pattern: RegExp) =>
  (typed: string): string | undefined =>
    pattern.test(typed) ? typed.toLowerCase() : undefined;

export const modelSettings = {
  provider: {
    ...choice(
      'MODEL_PROVIDER',
      [...PROVIDERS, 'none'],
      undefined,
      'Who runs the model. With none, plain rules do the work.',
    ),
    title: 'Provider',
    choiceTitles: {
      gemini: 'Gemini, from Google',
      vertex: 'Vertex AI',
      openai: 'OpenAI, or a compatible server',
      anthropic: 'Claude, from Anthropic',
      none: 'No model: plain rules',
    },
    fallbackText: 'inferred from the key present',
  },
  model: {
    ...text('MODEL', "The model's name, as its provider spells it."),
    title: 'Model name',
    fallbackText: "the provider's default",
  },
  baseUrl: advanced(
    'Server address',
    optional(
      'MODEL_BASE_URL',
      'an address up to and including its version, such as https://example.com/v1',
      parseBaseUrl,
      "Replaces the provider's address, for a compatible server or a gateway.",
    ),
  ),
  geminiKey: titled(
    'Gemini key',
    secret('GEMINI_API_KEY', 'A key from Google AI Studio. Real mail needs one with billing on.'),
  ),
  openaiKey: titled(
    'OpenAI key',
    secret('OPENAI_API_KEY', 'A key for OpenAI, or for the compatible server at MODEL_BASE_URL.'),
  ),
  anthropicKey: titled('Anthropic key', secret('ANTHROPIC_API_KEY', 'A key for Anthropic.')),
  project: advanced(
    'Vertex AI project',
    optional(
      'GOOGLE_CLOUD_PROJECT',
      "the project's id, such as my-project-123",
      matching(/^[a-z\d][a-z\d.:-]*$/i),
      'The Google Cloud project that pays for Vertex AI.',
    ),
  ),
  location: {
    ...optional(
      'GOOGLE_CLOUD_LOCATION',
      'global, us, eu or a region such as europe-west4',
      matching(/^[a-z][a-z\d-]*$/i),
      'Where Vertex AI runs the model.',
    ),
    title: 'Vertex AI location',
    isAdvanced: true,
    fallbackText: 'global',
  },
  dailyCalls: titled(
    'Daily limit',
    wholeNumber('DAILY_MODEL_CALLS', 1000, [0, 100_000], 'The most model calls in a day, retries included.'),
  ),
};

export const KEY_HOLDERS = [
  { provider: 'gemini', key: modelSettings.geminiKey, family: /^(models\/)?gem/i },
  { provider: 'openai', key: modelSettings.openaiKey, family: /^(gpt|o\d)/i },
  { provider: 'anthropic', key: modelSettings.anthropicKey, family: /^claude/i },
] as const;

/** Undefined when nothing is configured, which is not the owner's choice of `none`. */
export function chooseProvider(settings: Settings): Provider | 'none' | undefined {
  const chosen = settings.get(modelSettings.provider);
  if (chosen) return chosen;
  const holders = KEY_HOLDERS.filter(({ key }) => settings.get(key));
  const model = settings.get(modelSettings.model) ?? '';
  const compatible = settings.get(modelSettings.baseUrl) ? 'openai' : undefined;
  const holder =
    holders.find(({ family }) => family.test(model)) ??
    holders.find(({ provider }) => provider === compatible) ??
    holders[0];
  return holder?.provider ?? compatible;
}
