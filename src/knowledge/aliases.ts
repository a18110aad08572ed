import { type Fields, listField } from './text/front-matter';

/** The addresses that `alias:` names; none means no limit. "sales@" stands for that name at any domain. */
export function aliasesIn(fields: Fields): string[] {
  return ['alias', 'aliases']
    .flatMap((key) => listField(fields, key))
    .flatMap((item) => item.toLowerCase().match(/[^\s<>:]+@[^\s<>]*/g) ?? [`${item.toLowerCase()}@`]);
}

/** The address that the innermost such folder is named for. */
export function aliasOfFolders(names: string[]): string[] {
  return names.flatMap((name) => name.toLowerCase().match(/[^\s<>:()]+@[^\s<>()]*/) ?? []).slice(-1);
}

export function isAddressed(alias: string, addresses: string[]): boolean {
  return addresses
    .map((address) => address.toLowerCase())
    .some((address) => (alias.endsWith('@') ? address.startsWith(alias) : address === alias));
}

export function appliesTo(aliases: string[], addresses: string[]): boolean {
  return aliases.length === 0 || aliases.some((alias) => isAddressed(alias, addresses));
}
