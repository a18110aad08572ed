import { domainOf } from './addresses';
import { asksOfOwner } from './asks';
import { PUBLISHER_MAILBOX } from './automation';
import type { Address, Message, Owner } from './message';
import { addressedAs, isOwnAddress } from './owner';
import { isNewSubject } from './subject';
import { type Cues, fold, hasCue, withoutLinks } from './text';

/** With more recipients than this, a mail is not waiting for an answer from each. */
const CROWD = 20;
/** With no more than this in To, the others are only being kept informed. */
const FEW = 3;
/** Longer than a person writes to readers whom they do not name. */
const ARTICLE_CHARS = 2500;

const EVERYONE_WORD =
  /(?:^|[._-])(?:all|all(?:staff|hands|users|employees)|every(?:one|body)|employees|companywide|mailout|broadcast|alle|mitarbeite(?:r|nde)|belegschaft|tous|todos|tutti|iedereen)(?:$|[._-])/;
/** Small firms also take their customers' mail at such an address. */
const STAFF_WORD = /(?:^|[._-])(?:staff|users|company|faculty|students|members|personnel)(?:$|[._-])/;
const EVERYONE_NAME =
  /^(?:all|alle|tous|todos) \S|\ball (?:staff|employees|hands|users)\b|^every(?:one|body)\b|^全(?:社|员|体)/;
const ANNOUNCER =
  /(?:^|[._-])(?:announce(?:ments?)?|newsletters?|bulletins?|(?:internal|corporate)[._-]?comm(?:s|unications?))(?:$|[._+-])/;

/** A reader who asks to leave a list uses the same words, but with "I" and "your list". */
const MASS_MAILING: Cues = [
  /^(?:adv|advertisement|werbung|anzeige):|\bto be (?:removed|taken off|deleted) from (?!your )(?:\w+ ){0,3}(?:list|mailings?)|\b(?:reply|respond|e-?mail)\b.{0,60}\b(?:remove|unsubscribe)\b.{0,20}\bsubject\b/,
  /(?<!\b(?:i|we) (?:\w+ly )?)\b(?:do not|don't|no longer) (?:wish|want) to receive (?:\w+ ){0,3}(?:e-?mails?|mailings?|messages|offers)/,
  /\b(?:remove|unsubscribe|optout)@|https?:\S{1,100}\/(?:remove|unsubscribe|opt-?out)\b|\bdo not send me .{0,30}in (?:the )?future/,
];

const localPart = (email: string): string => email.split('@')[0] ?? '';

/** An address that stands for a whole organisation or a large part of one. */
function isEveryone({ name, email }: Address, { from }: Message): boolean {
  if (EVERYONE_WORD.test(localPart(email)) || EVERYONE_NAME.test(fold(name))) return true;
  return STAFF_WORD.test(localPart(email)) && domainOf(email) === domainOf(from.email);
}

function isToCrowd({ to, cc }: Message): boolean {
  return to.length + cc.length > CROWD;
}

/** Whether the sender's address or the text says that this is a mailing. */
export function isFromPublisher({ from, subject, text }: Message): boolean {
  if (ANNOUNCER.test(localPart(from.email)) || PUBLISHER_MAILBOX.test(from.email)) return true;
  return isNewSubject(subject) && hasCue(fold(`${subject} ${text.slice(-ARTICLE_CHARS)}`), MASS_MAILING);
}

function wentToMany(message: Message, owner: Owner): boolean {
  const { to, cc, text } = message;
  const isPicked = to.length <= FEW && to.some(({ email }) => isOwnAddress(email, owner));
  if (isPicked) return false;
  const isUndisclosed =
    to.every(({ email }) => email === message.from.email) && addressedAs(message, owner) === 'not-named';
  return (
    isToCrowd(message) ||
    [...to, ...cc].some((address) => !isOwnAddress(address.email, owner) && isEveryone(address, message)) ||
    (isUndisclosed && withoutLinks(text).length > ARTICLE_CHARS)
  );
}

/** Mail to many readers that has no list's headers to say so. It stops being one where it asks the owner by name. */
export function isBroadcast(message: Message, owner: Owner): boolean {
  const speaksForSomeone = message.replyTo.some(({ email }) => domainOf(email) !== domainOf(message.from.email));
  if (isFromPublisher(message) && !speaksForSomeone) return true;
  return wentToMany(message, owner) && asksOfOwner(message, owner, false).length === 0;
}

/** Of the people that a message names, those whom a reply may copy: never a crowd, and never a whole organisation. */
export function allowedInCc(named: Address[], message: Message, owner: Owner): Address[] {
  if (isBroadcast(message, owner) || (isToCrowd(message) && message.to.length > FEW)) return [];
  return named.filter((address) => !isEveryone(address, message));
}
