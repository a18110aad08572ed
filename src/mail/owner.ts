// The owner's place in a message: which addresses are theirs, how they were addressed, and whether they wrote it.

import { domainOf, parseAddresses } from './addresses';
import { automationOf } from './automation';
import { unique } from './lists';
import type { Address, Message, Owner } from './message';
import { isForwardMarker } from './quotes/markers';
import { isForwardSubject } from './subject';
import { fold, wordsOf } from './text';

const DELIVERY_HEADERS = ['x-original-to', 'delivered-to'];
/** Where other mail servers note the address that they delivered to. */
const ENVELOPE_HEADERS = [
  'envelope-to',
  'x-envelope-to',
  'x-delivered-to',
  'x-resolved-to',
  'x-apparently-to',
  'x-rcpt-to',
  'original-recipient',
];
/** Where Gmail, Exchange, Sieve filters and alias services name the mailbox that passed a message on. */
const FORWARDING_HEADERS = [
  'x-forwarded-for',
  'x-gmail-fetch-info',
  'x-ms-exchange-forwardingloop',
  'x-ms-exchange-inbox-rules-loop',
  'x-sieve-redirected-from',
  'x-anonaddy-original-to',
  'x-simplelogin-envelope-to',
  'duck-original-to',
];
const LIST_HEADERS = ['list-id', 'list-post', 'mailing-list', 'x-beenthere'];
const ADDRESS = /(?<![^\s<>,;:"])[^\s<>,;:"@]+@[^\s<>,;:"@]+/g;

/** The account's own address, and every one that it can send from. */
export function addressesOf(owner: Owner): Address[] {
  return [owner, ...owner.identities];
}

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
  return unique(own);
}

/** The owner's other mailboxes and aliases that passed the message on to this one. */
function forwardersOf(message: Message, owner: Owner): string[] {
  const { headers, to, cc, deliveredTo = [] } = message;
  const addressesIn = (names: string[]): string[] =>
    names.flatMap((name) => headers[name]?.toLowerCase().match(ADDRESS) ?? []);
  const named = [...to, ...cc];
  // A list's own address stands in the delivery headers too, and a reply is meant to reach it.
  const isList = LIST_HEADERS.some((name) => name in headers);
  const isNamed = named.some(({ email }) => isOwnAddress(email, owner));
  return [
    ...addressesIn(FORWARDING_HEADERS),
    ...(isList ? [] : [...deliveredTo, ...addressesIn([...DELIVERY_HEADERS, ...ENVELOPE_HEADERS])]),
    ...(isNamed ? [] : addressesIn(['resent-from'])),
    ...named.flatMap(({ name, email }) => (isOwnersFullName(name, owner) ? [email] : [])),
  ];
}

/** In either order, as directories write "Keller, Mia". */
function isOwnersFullName(name: string, owner: Owner): boolean {
  const [words, own] = [name, owner.name].map((each) => wordsOf(fold(each)).sort().join(' '));
  return words === own && words?.includes(' ') === true;
}

/** Tells whether an address in this message is the owner's, be it one that Gmail knows or one that forwards to it. */
function ownerTestFor(message: Message, owner: Owner): (address: Address) => boolean {
  const forwarders = forwardersOf(message, owner).map(mailboxOf);
  return ({ email }) => isOwnAddress(email, owner) || forwarders.includes(mailboxOf(email));
}

/** Everyone in To and Cc but the owner. */
export function othersNamedIn(message: Message, owner: Owner): Address[] {
  const isOwner = ownerTestFor(message, owner);
  return [...message.to, ...message.cc].filter((address) => !isOwner(address));
}

/** Known only where the copy keeps its Bcc header, as those that Gmail sends do. */
export function isBlindCopy(message: Message, owner: Owner): boolean {
  const isListed = parseAddresses(message.headers.bcc).some(({ email }) => isOwnAddress(email, owner));
  return isListed && addressedAs(message, owner) === 'not-named';
}

export function isAtOwnDomain(email: string, owner: Owner): boolean {
  return addressesOf(owner).some((own) => domainOf(own.email) === domainOf(email));
}

export function addressedAs(message: Message, owner: Owner): 'to-alone' | 'to-with-others' | 'cc' | 'not-named' {
  const isOwner = ownerTestFor(message, owner);
  if (message.to.some(isOwner)) return message.to.every(isOwner) ? 'to-alone' : 'to-with-others';
  return message.cc.some(isOwner) ? 'cc' : 'not-named';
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
  const own = addressesOf(owner).map((identity) => identity.email);
  const typed = email.trim().toLowerCase();
  return own.find((it) => it.toLowerCase() === typed) ?? own.find((it) => mailboxOf(it) === mailboxOf(typed));
}

/** The same for all spellings of one mailbox: with a plus-tag, or with Gmail's optional dots. */
export function mailboxOf(email: string): string {
  const [local = '', domain = ''] = email.toLowerCase().split('@');
  const [user = ''] = local.split('+');
  const isGmail = domain === 'gmail.com' || domain === 'googlemail.com';
  return isGmail ? `${user.replace(/\./g, '')}@gmail.com` : `${user}@${domain}`;
}

export const OWN_MAIL_HEADER = 'X-Mailroom';

const OWN_SUBJECT = /^Mailroom(?: digest\b|: )/;
/** The digests of ghelleks/email-agent, which may still lie in the inbox of someone who moved over. */
const EARLIER_DIGEST_SUBJECT = /^Email Summary (?:\[[^\]]+\] )?- (?:\p{L}+[.,]? ){0,2}\d/u;

/** The subject counts as well as the header, which Gmail does not promise to keep. */
export function isMailroomMail(message: Message, owner: Owner): boolean {
  if (!isOwnAddress(message.from.email, owner)) return false;
  return (
    OWN_MAIL_HEADER.toLowerCase() in message.headers ||
    OWN_SUBJECT.test(message.subject) ||
    EARLIER_DIGEST_SUBJECT.test(message.subject)
  );
}

/**
 * Who is speaking in a message. Undefined for what neither asks nor answers: Mailroom's own mail, an absence or delay
 * notice, someone else's reaction, and a forward by the owner.
 */
export function speakerOf(message: Message, owner: Owner): 'owner' | 'other' | undefined {
  const automation = automationOf(message);
  if (isMailroomMail(message, owner) || automation === 'auto-reply' || automation === 'delivery-notice')
    return undefined;
  if (!isWrittenByOwner(message, owner)) return automation === 'reaction' ? undefined : 'other';
  return isForward(message) ? undefined : 'owner';
}

export function isForward(message: Message): boolean {
  return isForwardSubject(message.subject) || message.text.split('\n').some(isForwardMarker);
}

/** `authuser` opens the right mailbox when the browser is signed in to several. */
export function threadLink(ownerEmail: string, threadId: string): string {
  return `https://mail.google.com/mail/u/?authuser=${encodeURIComponent(ownerEmail)}#all/${encodeURIComponent(threadId)}`;
}
