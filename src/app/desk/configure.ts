import { attempt } from '../../core/errors';
import { canonicalTimeZone } from '../../core/local-time';
import type { Finding } from '../../core/ports/platform';
import { coreSettings } from '../../core/settings/core-settings';
import { settingsFrom } from '../../core/settings/setting';
import { scheduler } from '../../google/scheduler';
import { modelSettings } from '../../models/settings';
import type { FirstChoices } from '../../sidebar/desk';
import type { Outcome, WelcomeView } from '../../sidebar/views';
import { spellInterval } from '../../sidebar/wording';
import { type Parts, SEEN_TIME_ZONE } from '../assemble';
import { setUp } from '../commands';
import { readOnly } from '../execution';
import { KEY_OF, pinProvider, providersWithPastedKey, tryModel } from './model-choice';
import { done, refused } from './outcomes';
import { editsFor, store } from './own-settings';

const doubtIn = ({ level, message }: Finding): string =>
  level === 'ok' ? '' : ` The model was not checked: ${message}`;

export function noteTimeZone({ properties: { user } }: Parts, name: string): void {
  const zone = canonicalTimeZone(name);
  if (zone && zone !== user.getAll()[SEEN_TIME_ZONE]) user.setAll({ [SEEN_TIME_ZONE]: zone });
}

export function welcomeView({ ledger, models, settings }: Parts): WelcomeView | undefined {
  if (ledger.head.cursor !== '') return undefined;
  const model = attempt(models.describe);
  const dryRun = attempt(() => settings.get(coreSettings.dryRun));
  return {
    model: model.ok ? model.value : undefined,
    dryRun: dryRun.ok && dryRun.value,
    consentUrl: scheduler.missingConsentUrl(),
  };
}

export function start({ provider, key, dryRun }: FirstChoices): Outcome {
  if (scheduler.missingConsentUrl()) return refused('Press Grant access first.');
  const parts = readOnly('card');
  const chosen = provider ?? parts.models.describe().provider ?? '';
  const keySetting = KEY_OF[chosen];
  const hasKey = key.trim() !== '';
  if (hasKey && !keySetting) return refused('Choose the company that this key is from, or leave the key out.');
  if (provider && keySetting && !hasKey && !parts.settings.typed(keySetting))
    return refused('Paste your API key, or choose "No model".');

  const values = {
    [coreSettings.dryRun.name]: String(dryRun),
    ...(provider && { [modelSettings.provider.name]: provider }),
    ...(hasKey && keySetting && { [keySetting.name]: key }),
  };
  const edits = editsFor(parts, values);
  pinProvider(parts, values, edits);
  const finding = tryModel(parts, edits);
  store(parts, edits);
  return done(`Mailroom now runs ${spellInterval(setUp('card'))}. Press Run now to see it work.${doubtIn(finding)}`);
}

export function save(values: Record<string, string>): Outcome {
  const parts = readOnly('card');
  const edits = editsFor(parts, values);
  pinProvider(parts, values, edits);
  const finding = providersWithPastedKey(values).length > 0 ? tryModel(parts, edits) : undefined;
  store(parts, edits);
  if (finding) return done(finding.level === 'ok' ? `Saved. ${finding.message}` : `Saved.${doubtIn(finding)}`);

  const { cursor, trigger } = parts.ledger.head;
  if (cursor === '' || !edits.has(coreSettings.runEveryMinutes)) return done('Saved.');
  const saved = settingsFrom(parts.properties.user.getAll(), parts.properties.script.getAll());
  if (saved.get(coreSettings.runEveryMinutes) === trigger?.asked) return done('Saved.');
  const minutes = attempt(() => setUp('card'));
  return done(
    minutes.ok
      ? `Saved. Mailroom runs ${spellInterval(minutes.value)}.`
      : `Saved, but the trigger is unchanged until you press Repair. ${minutes.error.message}`,
  );
}

export function goLive(): Outcome {
  save({ [coreSettings.dryRun.name]: 'false' });
  return done('Mailroom is live. The next run does what the dry run showed.');
}
