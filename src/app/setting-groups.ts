import { type Agent, settingsOf } from '../core/agent';
import type { AnyEffectType } from '../core/effect-type';
import { coreSettings } from '../core/settings/core-settings';
import type { Setting, SettingGroup } from '../core/settings/setting';
import { workingTimeSettings } from '../core/working-time';
import { knowledgeSettings } from '../knowledge/settings';
import { capitalized } from '../mail/text';
import { modelSettings } from '../models/settings';
import { effects as installedEffects } from './installed';

/** Every declaration, by its owner. A setting that an effect shares with another owner is listed only there. */
export function settingGroups(agents: Agent[], effects: AnyEffectType[] = installedEffects): SettingGroup[] {
  const groups: SettingGroup[] = [
    {
      title: 'General',
      about: 'Your name, hours and labels',
      settings: [...Object.values(coreSettings), ...Object.values(workingTimeSettings)],
    },
    { title: 'Model', about: 'Provider, key and daily limit', settings: Object.values(modelSettings) },
    { title: 'Knowledge', about: 'What every agent knows', settings: Object.values(knowledgeSettings) },
    ...agents.map((agent) => ({ title: agent.name, agentId: agent.id, settings: settingsOf(agent) })),
  ];
  for (const { kind, settings = [] } of effects) {
    const listed = groups.flatMap((group) => group.settings.map(({ name }) => name));
    const own = settings.filter(({ name }) => !listed.includes(name));
    if (own.length > 0) groups.push({ title: capitalized(kind), about: own[0]?.title, settings: own });
  }
  return groups;
}

export const allSettings = (agents: Agent[]): Setting<unknown>[] =>
  settingGroups(agents).flatMap(({ settings }) => settings);
