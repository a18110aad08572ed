// The welcome and settings forms: what they show, and how what is typed is checked, tried and stored.
import { type Agent, inTurnOrder, promptSettingsOf } from '../core/agent';
import type { Finding, Reply } from '../core/cards';
import type { AnyEffectType } from '../core/effect-type';
import { attempt, hasCode, MailroomError, orElse } from '../core/errors';
import { readingServices } from '../core/execute';
import { byteLength, isStarted, SHARD_BYTES } from '../core/ledger';
import { chunked, unique } from '../core/lists';
import { coreSettings } from '../core/settings/core-settings';
import {
  canonicalName,
  parseSetting,
  type Setting,
  type SettingGroup,
  type Settings,
  settingsFrom,
} from '../core/settings/setting';
import { createClock } from '../google/platform';
import { scheduler } from '../google/scheduler';
import { knowledgeSettings } from '../knowledge/settings';
import { chooseProvider, KEY_HOLDERS, modelSettings } from '../models/settings';
import { formatInterval } from '../sidebar/home';
import type { GroupView, SettingsView } from '../sidebar/settings';
import type { FirstChoices, WelcomeView } from '../sidebar/welcome';
import { briefingRequestOf, modelChoiceOf } from './agent-context';
import { type App, assemble } from './assemble';
import { findingsOf } from './card-context';
import { setUp } from './commands';
import { readOnly } from './execution';
import { allAgents } from './folder-agents';
import { effects } from './installed';
import { settingGroups } from './setting-groups';

/** What is to become of the user's own value of each setting. Undefined deletes it. */
type Edits = Map<Setting<unknown>, string | undefined>;

/** Keeps a settings card to one page, since Save reads only the fields that are showing. */
const SETTINGS_PER_CARD = 25;

const ownSettings = ({ properties }: App): Settings => settingsFrom(properties.user.getAll());
const sharedSettings = ({ properties }: App): Settings => settingsFrom(properties.script.getAll());

/** One for each card. A wrong setting can keep the registry from forming, and these cards are where it is put right. */
export function groupsOf(app: App): SettingGroup[] {
  return settingGroups(allAgents(app.ledger)).flatMap((group) =>
    chunked(group.settings, SETTINGS_PER_CARD).map((settings, index) => ({
      ...group,
      title: index === 0 ? group.title : `${group.title}, part ${index + 1}`,
      settings,
    })),
  );
}

export const groupIdOf = ({ title, settings }: SettingGroup): string => settings[0]?.name ?? title;

/** The effect whose test button stands on the card that begins with this setting. */
const effectTestedIn = (groupId: string): AnyEffectType | undefined =>
  effects.find(({ setUp, settings }) => setUp && settings?.[0]?.name === groupId);

export function settingsView(app: App): SettingsView {
  const [own, shared] = [ownSettings(app), sharedSettings(app)];
  const shown = (setting: Setting<unknown>, text: string | undefined): string | undefined =>
    setting.kind === 'secret' && text !== undefined ? '' : text;
  const folderId = orElse(undefined, () => app.settings.get(coreSettings.folderUrl));
  const modeIn = ({ agentId = '' }: SettingGroup): GroupView['mode'] =>
    orElse(undefined, () => {
      const agent = app.registry().agentWith(agentId);
      return agent && app.registry().modeOf(agent);
    });
  return {
    folderUrl: folderId && `https://drive.google.com/drive/folders/${folderId}`,
    groups: groupsOf(app).map((group) => ({
      ...group,
      id: groupIdOf(group),
      mode: modeIn(group),
      test: effectTestedIn(groupIdOf(group))?.setUp?.button,
      settings: group.settings.map((setting) => ({
        setting,
        own: shown(setting, own.typed(setting)),
        shared: shown(setting, shared.typed(setting)),
      })),
    })),
  };
}

/** Undefined where it means the same as the shared value, so that a later change to that still reaches this user. */
function worthKeeping(setting: Setting<unknown>, typed: string, shared: string | undefined): string | undefined {
  const text = typed.trim();
  if (text === '') return undefined;
  if (byteLength(text) > SHARD_BYTES)
    throw new MailroomError('setting', `${setting.name} is over 8 KB; put so much text in a Drive document.`);
  const value = parseSetting(setting, text);
  const sharedValue = attempt(() => parseSetting(setting, shared));
  return sharedValue.ok && JSON.stringify(sharedValue.value) === JSON.stringify(value) ? undefined : text;
}

const notSaved = (why: string): MailroomError => new MailroomError('setting', `Nothing was saved. ${why}`);

/** Throws one error that names every wrong value. */
function editsFor(app: App, values: Record<string, string>): Edits {
  const shared = sharedSettings(app);
  const edits: Edits = new Map();
  const wrong: string[] = [];
  for (const setting of groupsOf(app).flatMap(({ settings }) => settings)) {
    const typed = values[setting.name];
    if (typed === undefined) continue;
    const kept = attempt(() => worthKeeping(setting, typed, shared.typed(setting)));
    if (kept.ok) edits.set(setting, kept.value);
    else wrong.push(kept.error.message);
  }
  if (wrong.length > 0) throw notSaved(wrong.join('\n'));
  return edits;
}

/** The user's properties as they would be after the edits. */
function edited(stored: Record<string, string>, edits: Edits): Record<string, string> {
  const replaced = [...edits.keys()].flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  return Object.fromEntries([
    ...Object.entries(stored).filter(([name]) => !replaced.includes(canonicalName(name))),
    ...[...edits].flatMap(([{ name }, text]) => (text === undefined ? [] : [[name, text]])),
  ]);
}

const settingsAfter = ({ properties }: App, edits: Edits): Settings =>
  settingsFrom(edited(properties.user.getAll(), edits), properties.script.getAll());

/** Settings and the ledger share no key, so this needs no lock. */
function store({ properties: { user } }: App, edits: Edits): void {
  const before = { ...user.getAll() };
  const after = edited(before, edits);
  const changed = Object.entries(after).filter(([name, text]) => before[name] !== text);
  if (changed.length > 0) user.setAll(Object.fromEntries(changed));
  for (const name of Object.keys(before)) if (!(name in after)) user.remove(name);
}

const providersWithPastedKey = (values: Record<string, string>): string[] =>
  KEY_HOLDERS.filter(({ key }) => values[key.name]?.trim()).map(({ provider }) => provider);

const keySettingOf = (provider: string | undefined): Setting<unknown> | undefined =>
  KEY_HOLDERS.find((holder) => holder.provider === provider)?.key;

/** MODEL_BASE_URL was set with another provider in mind, and checking the key would hand it to that server. */
function wouldGoAstray(app: App, provider: string, edits: Edits): boolean {
  const { settings } = app;
  const { baseUrl } = modelSettings;
  const after = settingsAfter(app, edits);
  const before = orElse(undefined, () => chooseProvider(settings));
  const isMeant = edits.has(baseUrl) && after.typed(modelSettings.provider) === provider;
  const isInherited = after.typed(baseUrl) !== undefined && after.typed(baseUrl) === settings.typed(baseUrl);
  return isInherited && !isMeant && before !== provider;
}

/**
 * A personal key is saved with its provider. Otherwise a shared key or provider, now or later, would send this user's
 * mail somewhere that they did not choose.
 */
function pinProvider(app: App, values: Record<string, string>, edits: Edits): void {
  const [pasted, another] = providersWithPastedKey(values);
  if (another) throw notSaved('Paste one key at a time.');
  const chosen = values[modelSettings.provider.name] || undefined;
  const wasChanged =
    chosen !== undefined && chosen !== app.settings.typed(modelSettings.provider)?.trim().toLowerCase();
  if (pasted && wasChanged && chosen !== pasted)
    throw notSaved(`The key is for ${pasted}, but MODEL_PROVIDER is ${chosen}.`);
  if (pasted && wouldGoAstray(app, pasted, edits))
    throw notSaved(
      `This key would be sent to MODEL_BASE_URL. Under Settings > Model, clear that, or set MODEL_PROVIDER to ${pasted} along with the key.`,
    );

  const key = keySettingOf(chosen);
  const holdsKey = key && ownSettings(app).typed(key) !== undefined;
  if (pasted || holdsKey) edits.set(modelSettings.provider, pasted ?? chosen);
}

/** Leaves the card time to set Mailroom up afterwards. */
const TIME_FOR_CHECKS = 15_000;

const { dailyCalls: _, ...ENDPOINT_SETTINGS } = modelSettings;

/** Gets Mailroom as it would be after saving, and the settings that would change. A `problem` refuses the save. */
type Check = (after: App, changed: Setting<unknown>[]) => Finding[];

/** An agent's own objection to a new value. Its other faults, and a check that throws, are for the home card. */
const agentsAgree: Check = (after, changed) =>
  allAgents(after.ledger)
    .flatMap((agent) => orElse([], () => findingsOf(after, agent)))
    .filter(({ setting }) => changed.some(({ name }) => name === setting));

const effectsAgree: Check = (after, changed) =>
  effects.flatMap((type): Finding[] => {
    if (!type.settings?.some((setting) => changed.includes(setting))) return [];
    const checked = attempt(() => type.setUp?.check(readingServices(type, after)));
    return checked.ok ? [] : [{ level: 'problem', subject: type.kind, message: checked.error.message }];
  });

const labelNames: Check = ({ mailbox }, changed) => {
  if (!changed.includes(coreSettings.labelParent) && !changed.includes(coreSettings.labelNames)) return [];
  const problems = mailbox
    .labelNameProblems()
    .map((message): Finding => ({ level: 'problem', subject: 'Labels', message }));
  return [...problems, { level: 'ok', subject: 'Labels', message: 'The next run renames your labels.' }];
};

/** One tiny call to each model that would be new. Before the first key there is nothing to call. */
const models: Check = ({ settings, ledger, models: client }, changed) => {
  const hasChanged = (setting: Setting<unknown> | undefined): boolean => changed.some((each) => each === setting);
  const agents = allAgents(ledger).filter((agent) => hasChanged(promptSettingsOf(agent)?.model));
  const choices = [
    ...(Object.values(ENDPOINT_SETTINGS).some(hasChanged) ? [undefined] : []),
    ...agents.flatMap((agent) => modelChoiceOf(agent, settings) ?? []),
  ];
  if (choices.length === 0 || chooseProvider(settings) === undefined) return [];
  return choices
    .map((choice) => client.check(choice))
    .map((found) =>
      found.level === 'warning' ? { ...found, message: `The model was not checked: ${found.message}` } : found,
    );
};

function sourcesOf(agent: Agent): Setting<unknown>[] {
  const own = promptSettingsOf(agent);
  if (!own) return [];
  return [
    coreSettings.folderUrl,
    knowledgeSettings.folderUrl,
    own.instructions,
    own.instructionsUrl,
    own.knowledgeFolderUrl,
  ];
}

/** Reads the documents as a run would. A fault in one of them is no reason to refuse the link to its folder. */
const knowledge: Check = (after, changed) =>
  allAgents(after.ledger).flatMap((agent): Finding[] => {
    const sources = sourcesOf(agent).filter((setting) => changed.includes(setting) && after.settings.typed(setting));
    const request = briefingRequestOf(agent);
    if (!request || sources.length === 0) return [];
    const read = attempt(() => after.knowledge.brief(request));
    if (read.ok) return [];
    const { message } = read.error;
    const subject = 'Knowledge';
    if (!hasCode(read.error, 'knowledge', 'setting'))
      return [{ level: 'warning', subject, message: `The documents were not checked: ${message}` }];
    const isAtFault = sources.some(({ name }) => message.startsWith(`${name}:`) || message.startsWith(`${name},`));
    return [{ level: isAtFault ? 'problem' : 'warning', subject, message }];
  });

/** Tries what a value's form cannot show, and throws if it would stop a run. Gives what the owner should hear. */
function trySettings(app: App, edits: Edits, alsoTry: Setting<unknown>[] = []): Finding[] {
  const after = assemble(createClock(TIME_FOR_CHECKS), 'read-only', edited(app.properties.user.getAll(), edits));
  const changed = [...edits.keys()].filter((setting) => after.settings.typed(setting) !== app.settings.typed(setting));
  const findings = [agentsAgree, effectsAgree, labelNames, models, knowledge].flatMap((check) =>
    check(after, [...changed, ...alsoTry]),
  );
  const problems = unique(findings.flatMap(({ level, message }) => (level === 'problem' ? [message] : [])));
  if (problems.length > 0) throw notSaved(problems.join('\n'));
  return findings;
}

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

export function welcomeView(app: App): WelcomeView | undefined {
  const { ledger, models, settings } = app;
  if (isStarted(ledger)) return undefined;
  return {
    model: orElse(undefined, models.describe),
    dryRun: orElse(false, () => settings.get(coreSettings.dryRun)),
    consentUrl: scheduler.missingConsentUrl(),
    work: inTurnOrder(allAgents(ledger)).flatMap(({ cards }) => cards?.does ?? []),
  };
}

export function start({ provider, key, dryRun }: FirstChoices): Reply {
  if (scheduler.missingConsentUrl()) return { problem: 'Press Grant access first.' };
  const app = readOnly('card');
  const keySetting = keySettingOf(provider ?? app.models.describe().provider);
  const hasKey = key.trim() !== '';
  if (hasKey && !keySetting) return { problem: 'Choose the company that this key is from, or leave the key out.' };
  if (provider && keySetting && !hasKey && !app.settings.typed(keySetting))
    return { problem: 'Paste your API key, or choose "No model".' };

  const values = {
    [coreSettings.dryRun.name]: String(dryRun),
    ...(provider && { [modelSettings.provider.name]: provider }),
    ...(hasKey && keySetting && { [keySetting.name]: key }),
  };
  const checked = attempt(() => {
    const edits = editsFor(app, values);
    pinProvider(app, values, edits);
    return { edits, findings: trySettings(app, edits, [modelSettings.provider]) };
  });
  if (!checked.ok) return { problem: inWelcomeWords(checked.error.message, keySetting) };
  store(app, checked.value.edits);
  const doubts = remarksOn(checked.value.findings.filter(({ level }) => level !== 'ok'));
  return { message: `Mailroom now runs ${formatInterval(setUp('card'))}. Press Run now to see it work.${doubts}` };
}

export function removeKey(name: string): Reply {
  const app = readOnly('card');
  store(app, editsFor(app, { [name]: '' }));
  return { message: 'The key is removed. Other changes here still need Save.' };
}

export function save(values: Record<string, string>): Reply {
  const app = readOnly('card');
  const edits = editsFor(app, values);
  pinProvider(app, values, edits);
  const findings = trySettings(app, edits);
  store(app, edits);
  return { message: `Saved.${followInterval(app, edits)}${remarksOn(findings)}` };
}

/** Tries the settings that have just been saved. */
export function testGroup(groupId: string): Reply {
  const type = effectTestedIn(groupId);
  const tested = attempt(() => type?.setUp?.test(readingServices(type, readOnly('card'))));
  return tested.ok
    ? { message: `Saved. ${tested.value}` }
    : { problem: `Saved, but the test failed. ${tested.error.message}` };
}

/** Brings the trigger in line with a saved RUN_EVERY_MINUTES, and says what came of it. */
function followInterval(app: App, edits: Edits): string {
  if (!isStarted(app.ledger) || !edits.has(coreSettings.runEveryMinutes)) return '';
  const asked = settingsAfter(app, edits).get(coreSettings.runEveryMinutes);
  if (asked === app.ledger.head.trigger?.asked) return '';
  const minutes = attempt(() => setUp('card'));
  if (!minutes.ok) return ` The trigger is unchanged until you press Repair. ${minutes.error.message}`;
  if (minutes.value === asked) return ` Mailroom runs ${formatInterval(asked)}.`;
  return ` Mailroom still runs ${formatInterval(minutes.value)}. To change that, run setup in the script editor.`;
}

export function goLive(): Reply {
  save({ [coreSettings.dryRun.name]: 'false' });
  return { message: 'Mailroom is live. The next run does what the dry run showed.' };
}
