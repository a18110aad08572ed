import { attempt } from '../../core/errors';
import { parseSetting, type Setting } from '../../core/settings/setting';
import type { Form } from '../request';
import type { GroupView, Outcome, SettingsView, SettingView } from '../views';
import {
  aside,
  button,
  buttons,
  type Card,
  card,
  choiceField,
  filled,
  lines,
  linkButton,
  type Perhaps,
  paragraph,
  row,
  section,
  setback,
  switchRow,
  textField,
  toned,
  type Widget,
} from '../widgets';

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

function keyWidgets({ setting: { name, help }, own, shared }: SettingView, groupId: string): Perhaps<Widget>[] {
  const remove = button('Remove', 'removeKey', { groupId, name });
  return [
    textField(name, { title: name, hint: help }),
    own !== undefined && row(toned('good', 'Your key is saved.'), { button: remove }),
    own === undefined && shared !== undefined && aside('A shared key is in use.'),
  ];
}

function settingWidgets(view: SettingView, groupId: string, typed: Record<string, string>): Perhaps<Widget>[] {
  const { setting, own, shared } = view;
  const { name, kind, help, choices = [] } = setting;
  const value = typed[name] ?? own ?? shared;
  if (kind === 'secret') return keyWidgets(view, groupId);
  if (kind === 'flag') return [switchRow(name, help, understood(setting, value) === true)];
  if (kind !== 'choice')
    return [textField(name, { title: name, hint: hintFor(view), value, multiline: kind === 'long-text' })];

  const options = choices.map((choice): [string, string] => [choice, choice]);
  if (setting.fallback === undefined && shared === undefined) options.unshift([UNSET, setting.fallbackText ?? 'none']);
  const chosen = String(understood(setting, value) ?? UNSET);
  return [choiceField(name, { kind: 'DROPDOWN', title: name, options, chosen }), aside(help)];
}

export function groupCard(group: GroupView, typed: Record<string, string> = {}, outcome?: Outcome): Card {
  const widgets = group.settings.flatMap((view) => settingWidgets(view, group.id, typed));
  const lostKeys = keysIn(group, typed).join(' and ');
  const save = button('Save', 'saveGroup', { groupId: group.id, lostKeys });
  const unsaved = section(undefined, [
    lostKeys && paragraph(toned('wary', `The key that you typed in ${lostKeys} was not kept. Paste it again.`)),
  ]);
  return card(group.title, [setback(outcome), unsaved, section(undefined, widgets)], save);
}

function groupRow({ id, title, settings }: GroupView): Widget {
  const changed = settings.filter(({ own }) => own !== undefined).length;
  return row(lines(title, changed > 0 ? toned('quiet', `${changed} set by you`) : ''), {
    button: button('Edit', 'openGroup', { groupId: id }),
  });
}

export function settingsCard({ groups, folderUrl }: SettingsView, outcome?: Outcome): Card {
  const folderButtons = folderUrl
    ? [linkButton('Open the folder', folderUrl), button('Reread it now', 'rereadFolder')]
    : [button('Create a starter folder', 'createFolder')];
  return card('Settings', [
    setback(outcome),
    section(undefined, groups.slice(0, MOST_GROUPS).map(groupRow)),
    section('Your Mailroom folder', [
      aside('Documents in Drive that say who you are, what you know and how each agent should work.'),
      buttons(...folderButtons),
    ]),
    section(undefined, [buttons(button('Stop using Mailroom', 'askToRemove'))]),
  ]);
}

export function removalCard(): Card {
  return card('Stop using Mailroom?', [
    section(undefined, [
      paragraph('This deletes its trigger and all that it stores for you: your settings, your keys and its records.'),
      paragraph('Your mail, labels, drafts and Mailroom folder stay as they are.'),
      buttons(filled(button('Stop and delete', 'remove')), button('Keep it', 'reload')),
    ]),
  ]);
}
