import { MailroomError } from '../errors';

/** One declaration gives the check, the field on the settings card and the row in the reference page. */
export interface Setting<T> {
  name: string;
  /** Its name in words, such as "Hour of the digest". Without one, the card makes words of `name`. */
  title?: string;
  /** It stands under "Advanced", below the others. */
  isAdvanced?: boolean;
  /** Other spellings of the name. */
  aliases?: string[];
  help: string;
  kind: 'flag' | 'number' | 'choice' | 'text' | 'long-text' | 'secret';
  choices?: readonly string[];
  /** The card's words for a choice, where its value would not do. */
  choiceTitles?: Record<string, string>;
  /** The value when it is unset or blank. */
  fallback: T;
  /** How the reference page describes a fallback that is not a plain value. */
  fallbackText?: string;
  /** Completes "use ..." in the message about a wrong value. */
  expects: string;
  /** Gets tidied text that is not blank, and gives undefined for a wrong value. */
  parse(text: string): T | undefined;
}

export interface SettingGroup {
  title: string;
  /** A few words on what it holds. */
  about?: string;
  /** Whose settings they are, if an agent's. */
  agentId?: string;
  settings: Setting<unknown>[];
}

export interface Settings {
  /** Throws when the value is wrong, so that a mistake stops only the work that depends on it. */
  get<T>(setting: Setting<T>): T;
  /** The text as it was typed, or undefined when unset. */
  typed(setting: Setting<unknown>): string | undefined;
}

/** Pasting brings invisible characters, and people quote values as they would in a shell. */
function tidy(text: string): string {
  const trimmed = text.replace(/[\u200B\u2060\uFEFF]/g, '').trim();
  return trimmed.replace(/^["'“‘„]([^"'“”‘’]*)["'”’“]$/, '$1').trim();
}

export function parseSetting<T>(setting: Setting<T>, typed: string | undefined): T {
  const text = tidy(typed ?? '');
  if (text === '') return setting.fallback;
  const value = setting.parse(text);
  if (value !== undefined) return value;
  const shown = setting.kind === 'secret' ? 'not usable' : JSON.stringify(text.slice(0, 200));
  throw new MailroomError('setting', `${setting.name} is ${shown}; use ${setting.expects}.`);
}

export function canonicalName(name: string): string {
  return name.trim().toUpperCase();
}

/** Earlier sources override later ones. */
export function settingsFrom(...sources: Record<string, string>[]): Settings {
  const tables = sources.map(
    (source) => new Map(Object.entries(source).map(([name, value]) => [canonicalName(name), value])),
  );
  const typed = ({ name, aliases = [] }: Setting<unknown>): string | undefined =>
    tables.flatMap((table) => [name, ...aliases].map((each) => table.get(each))).find((value) => value?.trim());
  return { typed, get: (setting) => parseSetting(setting, typed(setting)) };
}
