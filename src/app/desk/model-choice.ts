import { attempt, MailroomError } from '../../core/errors';
import { type Setting, settingsFrom } from '../../core/settings/setting';
import { chooseProvider, modelSettings } from '../../models/settings';
import type { App } from '../assemble';
import { type Edits, edited } from './own-settings';

export const KEY_OF: Record<string, Setting<unknown> | undefined> = {
  gemini: modelSettings.geminiKey,
  openai: modelSettings.openaiKey,
  anthropic: modelSettings.anthropicKey,
};

const providersWithPastedKey = (values: Record<string, string>): string[] =>
  Object.keys(KEY_OF).filter((provider) => values[KEY_OF[provider]?.name ?? '']?.trim());

/** MODEL_BASE_URL was set with another provider in mind, and checking the key would hand it to that server. */
function wouldGoAstray({ settings, properties }: App, provider: string, edits: Edits): boolean {
  const { baseUrl } = modelSettings;
  const after = settingsFrom(edited(properties.user.getAll(), edits), properties.script.getAll());
  const before = attempt(() => chooseProvider(settings));
  const isMeant = edits.has(baseUrl) && after.typed(modelSettings.provider) === provider;
  const isInherited = after.typed(baseUrl) !== undefined && after.typed(baseUrl) === settings.typed(baseUrl);
  return isInherited && !isMeant && !(before.ok && before.value === provider);
}

/**
 * A personal key is saved with its provider. Otherwise a shared key or provider, now or later, would send this user's
 * mail somewhere that they did not choose.
 */
export function pinProvider(parts: App, values: Record<string, string>, edits: Edits): void {
  const { settings, properties } = parts;
  const [pasted, another] = providersWithPastedKey(values);
  if (another) throw new MailroomError('setting', 'Nothing was saved. Paste one key at a time.');
  const chosen = values[modelSettings.provider.name] || undefined;
  const wasChanged = chosen !== undefined && chosen !== settings.typed(modelSettings.provider)?.trim().toLowerCase();
  if (pasted && wasChanged && chosen !== pasted)
    throw new MailroomError('setting', `Nothing was saved. The key is for ${pasted}, but MODEL_PROVIDER is ${chosen}.`);
  if (pasted && wouldGoAstray(parts, pasted, edits))
    throw new MailroomError(
      'setting',
      `Nothing was saved. This key would be sent to MODEL_BASE_URL. Under Settings > Model, clear that, or set MODEL_PROVIDER to ${pasted} along with the key.`,
    );

  const key = KEY_OF[chosen ?? ''];
  const holdsKey = key && settingsFrom(properties.user.getAll()).typed(key) !== undefined;
  if (pasted || holdsKey) edits.set(modelSettings.provider, pasted ?? chosen);
}
