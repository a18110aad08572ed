// The tables of docs/settings.md. The settings that every agent has are explained once, and then only named.
import { builtInAgents } from '../../src/agents/built-in';
import { settingGroups } from '../../src/app/setting-groups';
import { settingsOf } from '../../src/core/agent';
import { agentSettings } from '../../src/core/settings/agent-settings';
import type { Setting, SettingGroup } from '../../src/core/settings/setting';

const SHARED: Setting<unknown>[] = Object.values(agentSettings(''));

const OF_AGENTS: string[] = builtInAgents.flatMap(settingsOf).map(({ name }) => name);

const isShared = ({ name, help, fallback }: Setting<unknown>): boolean =>
  OF_AGENTS.includes(name) &&
  SHARED.some((shared) => name.endsWith(shared.name) && help === shared.help && fallback === shared.fallback);

const code = (text: unknown): string => `\`${text}\``;

function valuesOf({ kind, expects }: Setting<unknown>): string {
  if (kind === 'flag' || kind === 'secret' || expects === 'any text') return '';
  if (expects.startsWith('the link from')) return ' Use its link.';
  return ` Use ${expects.replace('a whole number from ', '')}.`;
}

function row(setting: Setting<unknown>): string {
  const { name, aliases = [], title = '', help, fallback, fallbackText } = setting;
  const byDefault = fallbackText ?? (fallback === undefined ? '' : code(fallback));
  const cells = [[name, ...aliases].map(code).join(' or '), title, help + valuesOf(setting), byDefault];
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

const table = (settings: Setting<unknown>[]): string =>
  ['| Name | On the card | Meaning | Default |', '|---|---|---|---|', ...settings.map(row)].join('\n');

function section({ title, settings }: SettingGroup): string {
  const own = settings.filter((setting) => !isShared(setting));
  const shared = settings.filter(isShared).map(({ name }) => code(name));
  const parts = [
    `## ${title}`,
    own.length > 0 && table(own),
    shared.length > 0 && `It has [the usual](#every-agent) ${shared.join(', ')}.`,
  ];
  return parts.filter(Boolean).join('\n\n');
}

export const sharedSettings = (): string => table(SHARED);

export const settingsByGroup = (): string => settingGroups(builtInAgents).map(section).join('\n\n');
