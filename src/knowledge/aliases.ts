// A document can be limited to mail for some of the owner's addresses. This reads such limits, and applies them.

import { unique } from '../core/lists';
import { KnowledgeError } from './errors';
import { asTyped, type Fields, fieldKey, formatValue, listField, type Page } from './front-matter';

/** How many lines, not counting blank ones, can stand above a limit that is meant for the whole document. */
const OPENING_LINES = 8;
const ADDRESS = /(?<![^\s<>:()[\]=,;|"'“”‘’*`])[^\s<>:()[\]=,;|"'“”‘’*`@]+@[\p{L}\p{N}.-]*/gu;
const KEY = String.raw`(?:al[ia]{2,3}ss?(?:es?)?|エイリアス|别名)(?:[ _-]?address(?:es)?)?[*_"'“”‘’\u0060\]]{0,4}`;
/** The key opens the line, after any bullet, heading mark or empty cell, and has any separator or none. */
const KEY_LINE = new RegExp(String.raw`^[^\p{L}]{0,40}${KEY}(?![\p{L}\p{N}@.]) {0,40}([:：=]?)(.*)`, 'iu');
/** As in "Price list (alias: sales@example.com)", or in a later cell of a row. */
const KEY_IN_LINE = new RegExp(
  String.raw`(?<![\p{L}\p{N}])${KEY}\s{0,40}(?:[:：=]|[,;|\t](?=\s?"?[^\s,;|]{1,64}@))(.*)`,
  'iu',
);
const KEY_CELL = new RegExp(String.raw`(?:^|[,;|\t]) ?["*]{0,2}${KEY} ?(?:[,;|\t]|$)`, 'iu');
const KEY_AS_COMMENT = new RegExp(String.raw`<!(?:--|[–—])\s{0,40}${KEY} ?[:：=][^\n>]{0,100}@`, 'iu');
const KEY_NEAR_ADDRESS = new RegExp(String.raw`(?<![a-z\d])${KEY}(?![a-z\d@])[^@]{1,100}@`, 'iu');
/** "Our alias sales@example.com is read daily" sets no limit, unless a word in the line restricts. */
const MENTION = /\b(?:our|my|your) alias/i;
const RESTRICTING = /\b(?:only|just|solely|not|never|for|appl(?:y|ies)|(?:limit|restrict|exclusiv|reserv)\w*)\b/i;
const LIMIT_KEYS = ['alias', 'aliases'];

export function addressesIn(text: string): string[] {
  return (text.toLowerCase().match(ADDRESS) ?? []).map((address) => address.replace(/^_+|[.-]$/g, ''));
}

const hasOnlyAddresses = (text: string): boolean =>
  text.includes('@') && !/\p{L}/u.test(text.replace(ADDRESS, '').replace(/\b(?:and|or|only|mailto)\b/gi, ''));

/** The addresses that `alias:` names; none means no limit. "sales@" stands for that name at any domain. */
function aliasesIn(fields: Fields): string[] {
  return LIMIT_KEYS.flatMap((key) => listField(fields, key)).flatMap((item) =>
    addressesIn(item).length > 0 ? addressesIn(item) : [`${item.toLowerCase()}@`],
  );
}

/** What a line outside front matter limits its document to. Empty if it sets a limit that cannot be read. */
function limitAt(lines: string[], at: number): string[] | undefined {
  const line = lines[at] ?? '';
  const [opensLine, separator, value = KEY_IN_LINE.exec(line)?.[1] ?? ''] = KEY_LINE.exec(line) ?? [];
  const isField = Boolean(separator) || !opensLine;
  if (value.includes('@') && (isField || hasOnlyAddresses(value))) return addressesIn(value);

  const isInOpening = at < OPENING_LINES;
  const isBlank = opensLine !== undefined && !/[\p{L}\p{N}]/u.test(value);
  if (isBlank) {
    const below = lines.slice(at + 1, at + 1 + OPENING_LINES);
    const end = below.findIndex((each) => !hasOnlyAddresses(each));
    const listed = below.slice(0, end < 0 ? undefined : end).flatMap(addressesIn);
    if (listed.length > 0) return listed;
  }
  if (!isInOpening) return undefined;
  if (separator) {
    const name = /^\W{0,4}(\w[\w.+-]{0,63})\W{0,40}$/.exec(value)?.[1];
    return name ? [`${name.toLowerCase()}@`] : [];
  }
  const isColumn = KEY_CELL.test(line) && lines.slice(at + 1).some((row) => row.includes('@'));
  return isColumn ? [] : undefined;
}

const mayBeLimit = (line: string): boolean =>
  KEY_NEAR_ADDRESS.test(line) && (!MENTION.test(line) || RESTRICTING.test(line));

/** A limit in front matter that is left empty, or stands inside another field. `aliases: []` plainly says "none". */
function unreadField(fields: Fields): string | undefined {
  for (const [key, value] of fields) {
    const line = `${key}: ${formatValue(value)}`;
    const isUnread = LIMIT_KEYS.includes(fieldKey(key))
      ? formatValue(value) === '' && !(Array.isArray(value) && value.length === 0)
      : KEY_IN_LINE.test(line) || mayBeLimit(line);
    if (isUnread) return line;
  }
  return undefined;
}

/**
 * The addresses that a document is limited to; none means no limit. People write the limit under a title, without
 * fences or in a cell, so every line is looked at. Throws when there may be a limit and its meaning is unsure.
 */
export function limitOf(text: string, { fields, body }: Page, path: string): string[] {
  const lines = /al[ia]{2,3}s|エイリアス|别名/i.test(body)
    ? asTyped(body)
        .split('\n')
        .filter((line) => line.trim())
    : [];
  const loose = lines.flatMap((line, at) => {
    const aliases = limitAt(lines, at);
    return aliases ? [{ line, at, aliases }] : [];
  });
  const declared = aliasesIn(fields);
  const [first] = loose;
  const limit = declared.length > 0 ? declared : first && first.at < OPENING_LINES ? first.aliases : [];
  const isSame = (aliases: string[]): boolean => `${unique(aliases).sort()}` === `${unique(limit).sort()}`;
  const unsure =
    loose.find(({ aliases }) => aliases.length === 0 || !isSame(aliases))?.line ??
    lines.find((line, at) => mayBeLimit(line) && !limitAt(lines, at) && !isSame(addressesIn(line))) ??
    (declared.length === 0 ? unreadField(fields) : undefined) ??
    (limit.length === 0 && body.trim() !== '' ? KEY_AS_COMMENT.exec(text)?.[0] : undefined);
  if (unsure === undefined) return limit;
  throw new KnowledgeError(
    path,
    `"${unsure.trim().slice(0, 80)}" looks like a limit to an address, but what it covers is unclear. Make the first line "alias: ADDRESS" and give each limit its own document, or reword the line.`,
  );
}

/** A folder that a setting links to may have any name, so it sets a limit only if that name is just an address. */
export function aliasOfTop(name: string): string[] {
  return hasOnlyAddresses(name) ? addressesIn(name) : [];
}

export function isAddressed(alias: string, addresses: string[]): boolean {
  return addresses
    .map((address) => address.toLowerCase())
    .some((address) => (alias.endsWith('@') ? address.startsWith(alias) : address === alias));
}

export function appliesTo(aliases: string[], addresses: string[]): boolean {
  return aliases.length === 0 || aliases.some((alias) => isAddressed(alias, addresses));
}
