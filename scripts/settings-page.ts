import { builtInAgents } from '../src/agents/built-in';
import { settingGroups } from '../src/app/setting-groups';
import type { Setting, SettingGroup } from '../src/core/settings/setting';

const INTRODUCTION = `# Settings

<!-- Generated from the declarations by \`npm run docs:settings\`. -->

Change a setting under **Settings** in [the sidebar](sidebar.md#settings), where it applies to you alone. A Script
Property of the same name (script editor → Project Settings) applies to every user who has not set their own. On the
command line, pass \`--set NAME=VALUE\`.

A wrong value stops only the work that depends on it, and the home card names it. \`doctor\` also lists any property that
Mailroom does not know, with the nearest name.`;

function row({ name, aliases = [], help, kind, expects, fallback, fallbackText }: Setting<unknown>): string {
  const names = [name, ...aliases].map((each) => `\`${each}\``).join(' or ');
  const byDefault = fallbackText ?? (fallback === undefined ? 'unset' : `\`${fallback}\``);
  const cells = [names, help, kind === 'secret' ? 'a key' : expects, byDefault];
  return `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
}

function table({ title, settings }: SettingGroup): string {
  return [`## ${title}`, '', '| Name | Meaning | Value | Default |', '|---|---|---|---|', ...settings.map(row)].join(
    '\n',
  );
}

export function settingsPage(): string {
  return `${[INTRODUCTION, ...settingGroups(builtInAgents).map(table)].join('\n\n')}\n`;
}
