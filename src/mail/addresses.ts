import { addressParser } from 'postal-mime';
import type { Address } from './message';
import { visibleLine } from './plain-text';

const EMAIL = /^(?:[^\s\p{C}"(),:;<>@[\\\]]+|"[^\p{C}"\\]+")@[^\s\p{C}"(),;<>@\\]+$/u;
const NAME_AND_BRACKETS = /([^<>]*)<([^<>]*)>/gy;

/** The mailboxes of an address header, with groups flattened and entries that hold no address left out. */
export function parseAddresses(header: string | undefined): Address[] {
  if (!header) return [];
  const parsed = addressParser(header, { flatten: true }).flatMap(({ name, address }) => mailbox(name, address ?? ''));
  // Gmail decodes names without quoting them, so a stray quote or bracket in one can swallow the addresses after it.
  const bracketed = [...header.matchAll(NAME_AND_BRACKETS)].flatMap(([, name = '', email = '']) =>
    mailbox(name.replace(/^[\s,;]+/, ''), email.trim()),
  );
  return hasStrayDelimiter(header) && bracketed.length >= parsed.length ? bracketed : parsed;
}

export function displayAddress({ name, email }: Address): string {
  return name && email ? `${name} <${email}>` : name || email;
}

export const domainOf = (email: string): string => email.slice(email.lastIndexOf('@') + 1).toLowerCase();

/** Whether one domain is the other or a subdomain of it, as `mail.example.com` is of `example.com`. */
export function areAligned(one: string, other: string): boolean {
  return (
    [one, other].every((name) => name.includes('.')) &&
    (one === other || one.endsWith(`.${other}`) || other.endsWith(`.${one}`))
  );
}

/** Outlook wraps a pasted address in apostrophes, and forms leave the `mailto:` on. */
function mailbox(name: string, written: string): Address[] {
  const email = written.replace(/^'(.*)'$/, '$1').replace(/^mailto:/i, '');
  return EMAIL.test(email) ? [{ name: visibleLine(name), email: email.toLowerCase() }] : [];
}

function hasStrayDelimiter(header: string): boolean {
  const unquoted = header.replace(/\\./g, '').replace(/"[^"]*"/g, '');
  return unquoted.includes('"') || unquoted.split('(').length > unquoted.split(')').length;
}
