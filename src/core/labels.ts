// A label has a key, which never changes, and a name in Gmail, which is the owner's to choose.

import { singleSpaced } from '../mail/text';
import type { Result } from './errors';
import { unique } from './lists';
import type { Mailbox } from './ports/mailbox';

const MAX_LENGTH = 225;

const RESERVED =
  /^(inbox|spam|trash|bin|sent|sent mail|drafts?|starred|important|unread|chats?|all mail|outbox|snoozed|scheduled|muted|category_\w+|\^.*)$/;

/** Gmail takes two names for one label when they differ only in case, or in slash, hyphen and space. */
export function foldLabelName(name: string): string {
  return name
    .normalize('NFC')
    .trim()
    .toLowerCase()
    .replace(/[\s/-]+/g, ' ');
}

/** Why Gmail would refuse this label or one of its parents, as a sentence that ends with the cure. */
export function labelNameProblem(name: string): string | undefined {
  const segments = name.split('/').map((segment) => segment.trim());
  const [top = ''] = segments;
  if (name.length > MAX_LENGTH) {
    return `The label "${name.slice(0, 40)}…" has ${name.length} characters; Gmail allows ${MAX_LENGTH}.`;
  }
  if (segments.includes('')) return `The label "${name}" has an empty part; write it as Name or Parent/Name.`;
  if (/\p{Cc}/u.test(name)) return `The label ${JSON.stringify(name)} has a control character; write it on one line.`;
  if (RESERVED.test(foldLabelName(top))) return `The label name "${top}" is reserved by Gmail; choose another.`;
  return undefined;
}

export function createMissingLabels(mailbox: Mailbox): void {
  mailbox.createLabels(mailbox.missingLabels());
}

/** One entry of `LABEL_NAMES`, with the key as the owner typed it. */
export interface TypedName {
  key: string;
  name: string;
}

/** A field of one line holds several entries, with semicolons or commas between them. */
const BETWEEN_ENTRIES = /[;；\r\n]|[,，](?=[^,，;；\r\n]*(?:[:：=→⇒]|->))/;
const ENTRY = /^(?:[-*•]\s+|\d+[.)]\s+)?(.+?)(?:\s*(?:[-=–—]+>|[:：=→⇒\t])\s*|\s+[-–—]\s+)(.*)$/;

const unquote = (text: string): string => text.trim().replace(/^["'`“‘„«](.*)["'`”’“»]$/, '$1');

/** Reads "/Mailroom/" as "Mailroom", and "Work / Tasks" as "Work/Tasks". */
export function tidyLabelName(text: string): string {
  return unquote(text)
    .normalize('NFC')
    .split('/')
    .map(singleSpaced)
    .join('/')
    .replace(/^\/+|\/+$/g, '');
}

/** Undefined unless every entry has a key and a name. */
export function parseLabelNames(text: string): TypedName[] | undefined {
  const entries = text
    .replace(/^\{(.*)\}$/s, '$1')
    .split(BETWEEN_ENTRIES)
    .map((entry) => entry.trim().replace(/\s*[,，]$/, ''))
    .filter((entry) => entry !== '' && !entry.startsWith('#'))
    .map((entry) => {
      const [, key = '', name = ''] = ENTRY.exec(entry) ?? [];
      return { key: unquote(key), name: tidyLabelName(name) };
    });
  return entries.every(({ key, name }) => key !== '' && name !== '') ? entries : undefined;
}

/** What the settings ask for one label. A part that they leave open is absent. */
export interface Naming {
  /** `LABEL_PARENT`. */
  parent?: string | undefined;
  /** The label's entry in `LABEL_NAMES`. */
  name?: string | undefined;
}

export const isSameNaming = (a: Naming, b: Naming): boolean => a.parent === b.parent && a.name === b.name;

/** The setting to blame when a change of naming cannot be made. */
export const settingBehind = (now: Naming, before: Naming): string =>
  now.name === before.name && now.parent !== before.parent ? 'LABEL_PARENT' : 'LABEL_NAMES';

export const isUnder = (name: string, parent: string): boolean =>
  name.toLowerCase().startsWith(`${parent.toLowerCase()}/`);

/** Puts the name under the parent, unless it is there already. */
export const nested = (name: string, parent: string | undefined): string =>
  parent === undefined || isUnder(name, parent) ? name : `${parent}/${name}`;

/** For a sub-label such as "Receipts/Paid", the key that it stands under. */
export function parentKeyOf(key: string, keys: string[]): string | undefined {
  return keys.filter((other) => isUnder(key, other)).sort((a, b) => b.length - a.length)[0];
}

/** The names that the settings alone would give. */
export interface NamePlan {
  namingOf(key: string): Naming;
  /** `nameOfParent` gives the name of the label that a sub-label stands under, if that is not the planned one. */
  nameOf(key: string, nameOfParent?: (key: string) => string): string;
  /** Each names the setting, the cause and the cure. */
  problems: string[];
}

/** "Reply needed" and "To-do" name keys too. */
const letters = (text: string): string =>
  foldLabelName(text.normalize('NFKC')).replace(/[ _]/g, '').replace('summarise', 'summarize');

function matchKeys(entries: TypedName[], keys: string[]): { names: Map<string, string>; problems: string[] } {
  const keyFor = (typed: string): string | undefined =>
    keys.find((key) => foldLabelName(key) === foldLabelName(typed)) ??
    keys.find((key) => letters(key) === letters(typed));
  const names = new Map<string, string>();
  const problems: string[] = [];
  for (const { key: typed, name } of entries) {
    const key = keyFor(typed);
    // Pasting several lines into a field of one line turns the breaks into spaces.
    const [, nextKey = ''] = /\s(\S+?)\s*(?:[:=→]|->)/.exec(name) ?? [];
    if (key === undefined) problems.push(`Mailroom has no label "${typed}"; use one of ${keys.join(', ')}.`);
    else if (keyFor(nextKey)) problems.push(`"${name}" runs into the next entry; put a semicolon before ${nextKey}.`);
    else if ((names.get(key) ?? name) !== name) problems.push(`${key} is given two names; keep one.`);
    else names.set(key, name);
  }
  return { names, problems: problems.map((problem) => `LABEL_NAMES: ${problem}`) };
}

/** A wrong value stops only itself: the labels that it concerns keep the naming that was `applied` last. */
export function planNames(
  keys: string[],
  typed: { parent: Result<string | undefined>; names: Result<TypedName[] | undefined> },
  applied: (key: string) => Naming,
): NamePlan {
  const parent = typed.parent.ok ? typed.parent.value : undefined;
  const refusal = parent && labelNameProblem(parent);
  const parentProblem = typed.parent.ok ? refusal && `LABEL_PARENT: ${refusal}` : typed.parent.error.message;
  const { names, problems } = matchKeys((typed.names.ok && typed.names.value) || [], keys);
  if (!typed.names.ok) problems.push(typed.names.error.message);

  const namings = new Map<string, Naming>();
  for (const key of keys) {
    // An entry that was not understood may have been meant for any label that has none.
    const name = names.get(key) ?? (problems.length > 0 ? applied(key).name : undefined);
    namings.set(key, { parent: parentProblem ? applied(key).parent : parent, name });
  }
  const namingOf = (key: string): Naming => namings.get(key) ?? {};

  const nameOf = (key: string, nameOfParent?: (key: string) => string): string => {
    const [{ parent, name }, parentKey] = [namingOf(key), parentKeyOf(key, keys)];
    if (parentKey === undefined || name?.includes('/')) return nested(name ?? key, parent);
    return `${(nameOfParent ?? nameOf)(parentKey)}/${name ?? key.slice(parentKey.length + 1)}`;
  };

  const problemWith = (key: string): string | undefined => {
    const name = nameOf(key);
    const alike = keys.filter((other) => foldLabelName(nameOf(other)) === foldLabelName(name));
    if (alike.length === 1) return labelNameProblem(name);
    return `${alike.join(' and ')} would have the same name, "${nameOf(alike[0] ?? key)}"; give each its own.`;
  };

  // Labels with an entry are blamed first, and parents before their sub-labels.
  const byDepth = (list: string[]): string[] => [...list].sort((a, b) => a.split('/').length - b.split('/').length);
  for (const key of unique([...byDepth([...names.keys()].reverse()), ...byDepth(keys)])) {
    const problem = !isSameNaming(namingOf(key), applied(key)) && problemWith(key);
    if (!problem) continue;
    problems.push(`${settingBehind(namingOf(key), applied(key))}: ${problem}`);
    namings.set(key, applied(key));
  }
  return { nameOf, namingOf, problems: unique(parentProblem ? [parentProblem, ...problems] : problems) };
}
