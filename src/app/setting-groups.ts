import { type Agent, settingsOf } from '../core/agent';
import { coreSettings } from '../core/settings/core-settings';
import type { SettingGroup } from '../core/settings/setting';
import { workingTimeSettings } from '../core/working-time';
import { knowledgeSettings } from '../knowledge/settings';
import { modelSettings } from '../models/settings';

/** Every declaration, by its owner. */
export function settingGroups(agents: Agent[]): SettingGroup[] {
  return [
    { title: 'General', settings: [...Object.values(coreSettings), ...Object.values(workingTimeSettings)] },
    { title: 'Model', settings: Object.values(modelSettings) },
    { title: 'Knowledge', settings: Object.values(knowledgeSettings) },
    ...agents.map((agent) => ({ title: agent.name, settings: settingsOf(agent) })),
  ];
}
