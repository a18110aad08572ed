import {
  aside,
  button,
  buttons,
  type Card,
  choiceField,
  field,
  type Optional,
  paragraph,
  primary,
  row,
  section,
  toned,
  type Widget,
} from '../core/cards';
import { attempt } from '../core/errors';
import { parseSetting, type Setting } from '../core/settings/setting';
import type { Form } from './events';
import { problemSection } from './frame';

interface SettingView {
  setting: Setting<unknown>;
  /** As typed by this user, and for all users. A key's text is never here, only that there is one. */
  own: string | undefined;
  shared: string | undefined;
}

export interface GroupView {
  id: string;
  title: string;
  settings: SettingView[];
  /** The text of a button that saves these settings and tries them. */
  test?: string;
}

export interface SettingsView {
  groups: GroupView[];
  folderUrl: string | undefined;
}

/** An item of a dropdown needs a value, even when it stands for none. */
const UNSET = '-';
const MOST_GROUPS = 90;

/** The value of each setting as the form has it. A key that is left blank stays as it is. */
export function valuesIn({ settings }: GroupView, form: Form): Record<string, string> {
  const entries = settings.flatMap(({ setting: { name, kind } }) => {
    const typed = form[name] ?? '';
    if (kind === 'flag') return [[name, String(typed === 'true')]];
    if (kind === 'secret' && typed.trim() === '') return [];
    return [[name, kind === 'choice' && typed === UNSET ? '' : typed]];
  });
  return Object.fromEntries(entries);
}

function understood(setting: Setting<unknown>, typed: string | undefined): unknown {
  const result = attempt(() => parseSetting(setting, typed));
  return result.ok ? result.value : setting.fallback;
}

function hintFor({ setting, shared }: SettingView): string {
  const fallback = setting.fallbackText ?? setting.fallback;
  if (shared !== undefined) return `${setting.help} Empty it to use the shared value.`;
  return fallback === undefined ? setting.help : `${setting.help} Default: ${fallback}.`;
}

/** A key is never put back on a card, so these are lost when the card is drawn again. */
export function keysIn({ settings }: GroupView, typed: Record<string, string>): string[] {
  return settings.flatMap(({ setting: { name, kind } }) => (kind === 'secret' && typed[name] ? [name] : []));
}

function keyWidgets({ setting: { name, help }, own, shared }: SettingView, groupId: string): Optional<Widget>[] {
  const remove = button('Remove', 'removeKey', { groupId, name });
  return [
    field(name, { title: name, hint: help }),
    own !== undefined && row(toned('good', 'Your key is saved.'), { button: remove }),
    own === undefined && shared !== undefined && aside('A shared key is in use.'),
  ];
}

function settingWidgets(view: SettingView, groupId: string, typed: Record<string, string>): Optional<Widget>[] {
  const { setting, own, shared } = view;
  const { name, kind, help, choices = [] } = setting;
  const value = typed[name] ?? own ?? shared;
  if (kind === 'secret') return keyWidgets(view, groupId);
  if (kind === 'flag')
    return [{ kind: 'switch', name, text: help, above: name, isOn: understood(setting, value) === true }];
  if (kind !== 'choice')
    return [field(name, { title: name, hint: hintFor(view), value, multiline: kind === 'long-text' })];

  const options = choices.map((choice): [string, string] => [choice, choice]);
  if (setting.fallback === undefined && shared === undefined) options.unshift([UNSET, setting.fallbackText ?? 'none']);
  const chosen = String(understood(setting, value) ?? UNSET);
  return [choiceField(name, { title: name, options, chosen }), aside(help)];
}

export function groupCard(group: GroupView, typed: Record<string, string> = {}, problem?: string): Card {
  const widgets = group.settings.flatMap((view) => settingWidgets(view, group.id, typed));
  const lostKeys = keysIn(group, typed).join(' and ');
  const save = button('Save', 'saveGroup', { groupId: group.id, lostKeys });
  const test = group.test && buttons(button(group.test, 'testGroup', { groupId: group.id }));
  const unsaved = section(undefined, [
    lostKeys && paragraph(toned('warning', `The key that you typed in ${lostKeys} was not kept. Paste it again.`)),
  ]);
  return {
    title: group.title,
    sections: [problemSection(problem), unsaved, section(undefined, [...widgets, test])],
    footer: save,
  };
}

function groupRow({ id, title, settings }: GroupView): Widget {
  const changed = settings.filter(({ own }) => own !== undefined).length;
  return row([title, changed > 0 ? toned('quiet', `${changed} set by you`) : ''], {
    button: button('Edit', 'openGroup', { groupId: id }),
  });
}

export function settingsCard({ groups, folderUrl }: SettingsView, problem?: string): Card {
  const folderButtons = folderUrl
    ? [{ text: 'Open the folder', url: folderUrl }, button('Reread it now', 'rereadFolder')]
    : [button('Create a starter folder', 'createFolder')];
  return {
    title: 'Settings',
    sections: [
      problemSection(problem),
      section(undefined, groups.slice(0, MOST_GROUPS).map(groupRow)),
      section('Your Mailroom folder', [
        aside('Documents in Drive that say who you are, what you know and how each agent should work.'),
        buttons(...folderButtons),
        folderUrl && buttons(button('Add a ready-made agent', 'readyMade')),
      ]),
      section(undefined, [buttons(button('Stop using Mailroom', 'askToRemove'))]),
    ],
  };
}

export function removalCard(): Card {
  return {
    title: 'Stop using Mailroom?',
    sections: [
      section(undefined, [
        paragraph('This deletes its trigger and all that it stores for you: your settings, your keys and its records.'),
        paragraph('Your mail, labels, drafts and Mailroom folder stay as they are.'),
        buttons(primary(button('Stop and delete', 'remove')), button('Keep it', 'reload')),
      ]),
    ],
  };
}
