import {
  type AgentStatus,
  aside,
  type Button,
  button,
  buttons,
  type Card,
  choiceField,
  field,
  type Optional,
  paragraph,
  primary,
  row,
  type Section,
  section,
  toned,
  type Widget,
} from '../core/cards';
import { orElse } from '../core/errors';
import { hash } from '../core/fingerprint';
import { without } from '../core/lists';
import { parseSetting, type Setting, type SettingGroup } from '../core/settings/setting';
import { capitalized } from '../mail/text';
import type { Request } from './events';
import { problemSection } from './frame';

interface SettingView {
  setting: Setting<unknown>;
  /** As typed by this user, and for all users. A key's text is never here, only that there is one. */
  own: string | undefined;
  shared: string | undefined;
}

export interface GroupView extends Omit<SettingGroup, 'settings'> {
  id: string;
  /** Its agent's, unless a wrong setting hides that. */
  mode?: AgentStatus['mode'];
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

function understood(setting: Setting<unknown>, typed: string | undefined): unknown {
  return orElse(setting.fallback, () => parseSetting(setting, typed));
}

/** What a setting's field holds: what was typed, or else what is stored. */
function fieldValue({ setting, own, shared }: SettingView, typed?: string): string {
  const text = typed ?? own ?? shared;
  if (setting.kind === 'flag') return String(understood(setting, text) === true);
  return setting.kind === 'choice' ? String(understood(setting, text) ?? '') : (text ?? '');
}

const markOf = ({ setting }: SettingView, value: string): string => hash(`${setting.name}=${value}`);

/**
 * The value of each setting as the form has it. A key that is left blank stays as it is. So does any other field that
 * the owner left alone, as its setting may have been changed in another tab since the card was drawn.
 */
export function valuesIn({ settings }: GroupView, { form, parameters }: Request): Record<string, string> {
  const marks = parameters.marks?.split(' ') ?? [];
  const entries = settings.flatMap((view) => {
    const { name, kind } = view.setting;
    const typed = form[name] ?? '';
    if (kind === 'secret') return typed.trim() ? [[name, typed]] : [];
    const text = kind === 'choice' && typed === UNSET ? '' : typed;
    const value = kind === 'flag' ? String(typed === 'true') : text;
    return [[name, marks.includes(markOf(view, value)) ? fieldValue(view) : value]];
  });
  return Object.fromEntries(entries);
}

/** The buttons of a group's card carry a mark of each stored value, by which `valuesIn` tells what was left alone. */
function groupButton({ id, settings }: GroupView, text: string, action: string, more?: Record<string, string>): Button {
  const marks = settings.map((view) => markOf(view, fieldValue(view))).join(' ');
  return button(text, action, { groupId: id, marks, ...more });
}

const SPELT_OUT: Record<string, string> = { max: 'maximum', min: 'minimum', chars: 'characters', docs: 'documents' };

/** Without a title, TRIPS_MAX_AGE_DAYS reads "Maximum age, in days" on the card that has TRIPS_ENABLED. */
function titleOf({ title, name }: Setting<unknown>, { settings }: GroupView): string {
  if (title) return title;
  const [prefix = ''] = settings.flatMap(({ setting }) => /^(.+_)ENABLED$/.exec(setting.name)?.[1] ?? []);
  const words = name
    .slice(name.startsWith(prefix) ? prefix.length : 0)
    .toLowerCase()
    .replace(/_+/g, ' ')
    .replace(/\b(?:max|min|chars|docs)\b/g, (word) => SPELT_OUT[word] ?? word)
    .replace(/\b(?:api|id|url)\b/g, (word) => word.toUpperCase())
    .replace(/\b(age|duration|delay|timeout|text|body) (days|hours|minutes|seconds|characters)$/, '$1, in $2');
  return capitalized(words.trim()) || name;
}

/** Ends with the property's name, which is what the docs and the messages about a wrong value use. */
function hintFor({ setting, own, shared }: SettingView): string {
  const { name, help, kind, expects, fallbackText, fallback } = setting;
  const example = fallback === undefined && !help.includes('such as') && /such as (.+)/.exec(expects)?.[1];
  const byDefault = fallbackText ?? (kind === 'choice' ? undefined : fallback);
  const aboutShared = own === undefined ? 'This is the shared value.' : 'Empty it to use the shared value.';
  const ifEmpty =
    shared === undefined
      ? byDefault !== undefined && `Default: ${byDefault}.`
      : kind !== 'choice' && kind !== 'secret' && aboutShared;
  return [help, example && `Such as ${example}.`, ifEmpty, `(${name})`].filter(Boolean).join(' ');
}

/** A key is never put back on a card, so these are lost when the card is drawn again. */
export function keysIn({ settings }: GroupView, typed: Record<string, string>): string[] {
  return settings.flatMap(({ setting: { name, kind } }) => (kind === 'secret' && typed[name] ? [name] : []));
}

function settingWidgets(view: SettingView, group: GroupView, typed: Record<string, string>): Optional<Widget>[] {
  const { setting, own, shared } = view;
  const { name, kind, help, choices = [], choiceTitles = {}, fallbackText } = setting;
  const [title, hint, value] = [titleOf(setting, group), hintFor(view), fieldValue(view, typed[name])];
  if (kind === 'secret') {
    const remove = groupButton(group, 'Remove', 'removeKey', { name });
    return [
      field(name, { title, hint }),
      own !== undefined && row(toned('good', 'Your key is saved.'), { button: remove }),
      own === undefined && shared !== undefined && paragraph(toned('good', 'A shared key is in use.')),
    ];
  }
  if (kind === 'flag')
    return [{ kind: 'switch', name, text: [title, toned('quiet', help)], below: name, isOn: value === 'true' }];
  if (kind !== 'choice') return [field(name, { title, hint, value, multiline: kind === 'long-text' })];

  const options = choices.map((choice): [string, string] => [choice, choiceTitles[choice] ?? choice]);
  if (setting.fallback === undefined && shared === undefined)
    options.unshift([UNSET, fallbackText ? 'Automatic' : 'None']);
  return [choiceField(name, { title, options, chosen: value || UNSET }), aside(hint)];
}

/** The settings that a problem names stand right under it. No field is folded away, as Save must get them all. */
export function groupCard(group: GroupView, typed: Record<string, string> = {}, problem?: string): Card {
  const widgetsOf = (views: SettingView[]): Optional<Widget>[] =>
    views.flatMap((view) => settingWidgets(view, group, typed));
  const atFault = group.settings.filter(({ setting }) => problem?.match(/\w+/g)?.includes(setting.name));
  const others = without(group.settings, atFault);
  const advanced = others.filter(({ setting }) => setting.isAdvanced);
  const lostKeys = keysIn(group, typed).join(' and ');
  return {
    title: group.title,
    sections: [
      section(undefined, [
        problem && paragraph(toned('bad', problem)),
        lostKeys && paragraph(toned('warning', `The key that you typed in ${lostKeys} was not kept. Paste it again.`)),
        ...widgetsOf(atFault),
      ]),
      section(undefined, [
        ...widgetsOf(without(others, advanced)),
        group.test && buttons(groupButton(group, group.test, 'testGroup')),
      ]),
      section('Advanced', widgetsOf(advanced)),
    ],
    footer: groupButton(group, 'Save', 'saveGroup', { lostKeys }),
  };
}

const MODES: Record<AgentStatus['mode'], string> = { live: '', 'dry-run': 'In a dry run', off: 'Switched off' };

function groupRow({ id, title, about, mode = 'live', settings }: GroupView): Widget {
  const changed = settings.filter(({ own }) => own !== undefined).length;
  return row([title, toned('quiet', [about, MODES[mode], changed > 0 && `${changed} set by you`])], {
    button: button('Edit', 'openGroup', { groupId: id }),
  });
}

function folderSection(folderUrl: string | undefined): Section {
  return section('Your Mailroom folder', [
    aside('Documents in Drive that say who you are, what you know and how each agent should work.'),
    folderUrl
      ? buttons(
          { text: 'Open the folder', url: folderUrl },
          button('Reread it now', 'rereadFolder'),
          button('Add a ready-made agent', 'readyMade'),
        )
      : buttons(button('Create a starter folder', 'createFolder')),
  ]);
}

export function settingsCard({ groups, folderUrl }: SettingsView, problem?: string): Card {
  const ofAgents = groups.filter(({ agentId }) => agentId);
  return {
    title: 'Settings',
    sections: [
      problemSection(problem),
      section(undefined, without(groups, ofAgents).map(groupRow)),
      folderSection(folderUrl),
      section('Agents', ofAgents.map(groupRow)),
      { place: 'controls', widgets: [buttons(button('Stop using Mailroom', 'askToRemove'))] },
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
