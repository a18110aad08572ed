import { parseAddresses } from './addresses';
import type { Address, Message, Owner } from './message';

const DELIVERY_HEADERS = ['x-original-to', 'delivered-to'];

export function isOwnAddress(email: string, owner: Owner): boolean {
  return identityFor(email, owner) !== undefined;
}

export function firstNameOf({ name }: Owner): string | undefined {
  return name.split(' ')[0];
}

/** The owner's addresses that the message was sent to, the most openly named first. */
export function ownAddressesIn(message: Message, owner: Owner): string[] {
  const delivered = DELIVERY_HEADERS.flatMap((name) => parseAddresses(message.headers[name]));
  const own = [...message.to, ...message.cc, ...delivered].flatMap(({ email }) => identityFor(email, owner) ?? []);
  return [...new Set(own)];
}

/** The owner's other mailboxes that passed the message on to this one. Gmail lists them, and then its own. */
export function forwardersOf({ headers }: Message): Address[] {
  return parseAddresses(headers['x-forwarded-for']?.replace(/\s+/g, ','));
}

/** Known only where the copy keeps its Bcc header, as those that Gmail sends do. */
export function isBlindCopy(message: Message, owner: Owner): boolean {
  const isListed = parseAddresses(message.headers.bcc).some(({ email }) => isOwnAddress(email, owner));
  return isListed && addressedAs(message, owner) === 'not-named';
}

export function isAtOwnDomain(email: string, owner: Owner): boolean {
  return [owner, ...owner.identities].some((own) => own.email.split('@')[1] === email.split('@')[1]);
}

export function addressedAs(message: Message, owner: Owner): 'to-alone' | 'to-with-others' | 'cc' | 'not-named' {
  const others = outsiders(message.to, owner);
  if (others.length < message.to.length) return others.length === 0 ? 'to-alone' : 'to-with-others';
  return message.cc.some(({ email }) => isOwnAddress(email, owner)) ? 'cc' : 'not-named';
}

/** Gmail marks anything from the owner's address as SENT, including what their web form or server sends them. */
export function isWrittenByOwner(message: Message, owner: Owner): boolean {
  if (!isOwnAddress(message.from.email, owner)) return false;
  const sent = message.labels.includes('SENT');
  const wentOutside = outsiders([...message.to, ...message.cc], owner).length > 0;
  if (sent && wentOutside) return true;
  if (message.labels.includes('INBOX') || outsiders(message.replyTo, owner).length > 0) return false;
  return sent || wentOutside;
}

export function outsiders(addresses: Address[], owner: Owner): Address[] {
  return addresses.filter(({ email }) => !isOwnAddress(email, owner));
}

/** An exact match comes first, since an alias may itself be a plus-address. */
export function identityFor(email: string, owner: Owner): string | undefined {
  const own = [owner, ...owner.identities].map((identity) => identity.email);
  const typed = email.trim().toLowerCase();
  return own.find((it) => it.toLowerCase() === typed) ?? own.find((it) => mailboxOf(it) === mailboxOf(typed));
}

function mailboxOf(email: string): string {
  const [local = '', domain = ''] = email.toLowerCase().split('@');
  const [user = ''] = local.split('+');
  const isGmail = domain === 'gmail.com' || domain === 'googlemail.com';
  return isGmail ? `${user.replace(/\./g, '')}@gmail.com` : `${user}@${domain}`;
}
