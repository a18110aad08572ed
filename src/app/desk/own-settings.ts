import { attempt, MailroomError } from '../../core/errors';
import { byteLength, SHARD_BYTES } from '../../core/ledger';
import { coreSettings } from '../../core/settings/core-settings';
import {
  canonicalName,
  parseSetting,
  type Setting,
  type SettingGroup,
  settingsFrom,
} from '../../core/settings/setting';
import type { SettingsView } from '../../sidebar/views';
import type { App } from '../assemble';
import { allAgents } from '../folder-agents';
import { settingGroups } from '../setting-groups';

/** What is to become of the user's own value of each setting. Undefined deletes it. */
export type Edits = Map<Setting<unknown>, string | undefined>;

/** A wrong setting can keep the registry from forming, and this card is where it is put right. */
function groupsOf(parts: App): ReturnType<typeof settingGroups> {
  return settingGroups(allAgents(parts.ledger));
}

export const groupIdOf = ({ title, settings }: SettingGroup): string => settings[0]?.name ?? title;

export function settingsView(parts: App): SettingsView {
  const [own, shared] = [settingsFrom(parts.properties.user.getAll()), settingsFrom(parts.properties.script.getAll())];
  const shown = (setting: Setting<unknown>, text: string | undefined): string | undefined =>
    setting.kind === 'secret' && text !== undefined ? '' : text;
  const folder = attempt(() => parts.settings.get(coreSettings.folderUrl));
  return {
    folderUrl: folder.ok && folder.value ? `https://drive.google.com/drive/folders/${folder.value}` : undefined,
    groups: groupsOf(parts).map(({ title, settings }) => ({
      id: groupIdOf({ title, settings }),
      title,
      settings: settings.map((setting) => ({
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

/** Throws one error that names every wrong value. */
export function editsFor(parts: App, values: Record<string, string>): Edits {
  const shared = settingsFrom(parts.properties.script.getAll());
  const edits: Edits = new Map();
  const wrong: string[] = [];
  for (const setting of groupsOf(parts).flatMap(({ settings }) => settings)) {
    const typed = values[setting.name];
    if (typed === undefined) continue;
    const kept = attempt(() => worthKeeping(setting, typed, shared.typed(setting)));
    if (kept.ok) edits.set(setting, kept.value);
    else wrong.push(kept.error.message);
  }
  if (wrong.length > 0) throw new MailroomError('setting', `Nothing was saved. ${wrong.join('\n')}`);
  return edits;
}

/** The user's properties as they would be after the edits. */
export function edited(stored: Record<string, string>, edits: Edits): Record<string, string> {
  const replaced = [...edits.keys()].flatMap(({ name, aliases = [] }) => [name, ...aliases]);
  return Object.fromEntries([
    ...Object.entries(stored).filter(([name]) => !replaced.includes(canonicalName(name))),
    ...[...edits].flatMap(([{ name }, text]) => (text === undefined ? [] : [[name, text]])),
  ]);
}

/** Settings and the ledger share no key, so this needs no lock. */
export function store({ properties: { user } }: App, edits: Edits): void {
  const before = { ...user.getAll() };
  const after = edited(before, edits);
  const changed = Object.entries(after).filter(([name, text]) => before[name] !== text);
  if (changed.length > 0) user.setAll(Object.fromEntries(changed));
  for (const name of Object.keys(before)) if (!(name in after)) user.remove(name);
}
