import { attempt } from '../../core/errors';
import { unique } from '../../core/lists';
import type { Finding } from '../../core/ports/platform';
import { coreSettings } from '../../core/settings/core-settings';
import { type Setting, settingsFrom } from '../../core/settings/setting';
import { canonicalTimeZone } from '../../core/time';
import { scheduler } from '../../google/scheduler';
import { modelSettings } from '../../models/settings';
import type { FirstChoices } from '../../sidebar/desk';
import type { Outcome, WelcomeView } from '../../sidebar/views';
import { spellInterval } from '../../sidebar/widgets';
import { type App, SEEN_TIME_ZONE } from '../assemble';
import { setUp } from '../commands';
import { readOnly } from '../execution';
import { KEY_OF, pinProvider } from './model-choice';
import { done, refused } from './outcomes';
import { type Edits, editsFor, store } from './own-settings';
import { trySettings } from './try-settings';

const remarksOn = (findings: Finding[]): string => unique(findings.map(({ message }) => ` ${message}`)).join('');

/** The welcome card has a field "API key", and names no setting. */
function inWelcomeWords(message: string, keySetting: Setting<unknown> | undefined): string {
  if (!keySetting) return message;
  return message
    .replace(
      / Set it to a current key from that provider, with access to \w+\./,
      ' Paste a current one from that company.',
    )
    .split(keySetting.name)
    .join('the API key')
    .replace(/\. the API key/g, '. The API key');
}

export function noteTimeZone({ properties: { user } }: App, name: string): void {
  const zone = canonicalTimeZone(name);
  if (zone && zone !== user.getAll()[SEEN_TIME_ZONE]) user.setAll({ [SEEN_TIME_ZONE]: zone });
}

export function welcomeView({ ledger, models, settings }: App): WelcomeView | undefined {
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
  const checked = attempt(() => {
    const edits = editsFor(parts, values);
    pinProvider(parts, values, edits);
    return { edits, findings: trySettings(parts, edits, [modelSettings.provider]) };
  });
  if (!checked.ok) return refused(inWelcomeWords(checked.error.message, keySetting));
  store(parts, checked.value.edits);
  const doubts = remarksOn(checked.value.findings.filter(({ level }) => level !== 'ok'));
  return done(`Mailroom now runs ${spellInterval(setUp('card'))}. Press Run now to see it work.${doubts}`);
}

export function removeKey(name: string): Outcome {
  const parts = readOnly('card');
  store(parts, editsFor(parts, { [name]: '' }));
  return done('The key is removed. Other changes here still need Save.');
}

export function save(values: Record<string, string>): Outcome {
  const parts = readOnly('card');
  const edits = editsFor(parts, values);
  pinProvider(parts, values, edits);
  const findings = trySettings(parts, edits);
  store(parts, edits);
  return done(`Saved.${followInterval(parts, edits)}${remarksOn(findings)}`);
}

/** Brings the trigger in line with a saved RUN_EVERY_MINUTES, and says what came of it. */
function followInterval(parts: App, edits: Edits): string {
  const { cursor, trigger } = parts.ledger.head;
  if (cursor === '' || !edits.has(coreSettings.runEveryMinutes)) return '';
  const saved = settingsFrom(parts.properties.user.getAll(), parts.properties.script.getAll());
  const asked = saved.get(coreSettings.runEveryMinutes);
  if (asked === trigger?.asked) return '';
  const minutes = attempt(() => setUp('card'));
  if (!minutes.ok) return ` The trigger is unchanged until you press Repair. ${minutes.error.message}`;
  if (minutes.value === asked) return ` Mailroom runs ${spellInterval(asked)}.`;
  return ` Mailroom still runs ${spellInterval(minutes.value)}. To change that, run setup in the script editor.`;
}

export function goLive(): Outcome {
  save({ [coreSettings.dryRun.name]: 'false' });
  return done('Mailroom is live. The next run does what the dry run showed.');
}
