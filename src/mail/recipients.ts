import { type Automation, automationOf, takesNoReplies } from './automation';
import { allowedInCc, isBroadcast } from './broadcast';
import type { Address, Identity, Message, Owner } from './message';
import { isWritable } from './mime';
import {
  identityFor,
  isAtOwnDomain,
  isBlindCopy,
  isOwnAddress,
  isWrittenByOwner,
  othersNamedIn,
  outsiders,
  ownAddressesIn,
} from './owner';
import { emailsOf } from './parties';

export interface Envelope {
  from: Identity;
  to: Address[];
  cc: Address[];
}

const REFUSALS: Partial<Record<Automation, string>> = {
  bounce: 'This is a bounce, so nobody would read a reply.',
  'delivery-notice': 'This is a mail server’s notice, so nobody would read a reply.',
  reaction: 'This is only a reaction to a message.',
  'auto-reply': 'This is an absence notice or another automatic reply.',
  invitation: 'This is a calendar invitation; answer it in your calendar.',
  newsletter: 'This is a newsletter.',
};

/** Some mail relays give every message a newsletter's headers, even what a visitor types into the owner's own form. */
function isFromOwnForm({ from, replyTo }: Message, owner: Owner): boolean {
  return isAtOwnDomain(from.email, owner) && replyTo.some(({ email }) => !isAtOwnDomain(email, owner));
}

/** The owner's wish outweighs every sign that no person is waiting, except where a mail server wrote. */
function refusalOf(message: Message, owner: Owner): string | undefined {
  const automation = automationOf(message);
  if (message.isReplyWanted && automation !== 'bounce' && automation !== 'delivery-notice') return undefined;
  if (!automation) return isBroadcast(message, owner) ? 'This is an announcement to many people.' : undefined;
  return automation === 'newsletter' && isFromOwnForm(message, owner) ? undefined : REFUSALS[automation];
}

/** Reply to all, from the address that was written to. */
export function replyEnvelope(message: Message, owner: Owner): Envelope | { refusal: string } {
  const refusal = refusalOf(message, owner);
  if (refusal) return { refusal };
  if (isWrittenByOwner(message, owner)) return { refusal: 'You wrote this message yourself.' };

  const replyTo = outsiders(message.replyTo, owner);
  if (replyTo.length === 0 && isOwnAddress(message.from.email, owner)) {
    return { refusal: 'This came from your own address and names nobody else to reply to.' };
  }
  const to = recipientsOfReply(message, replyTo, owner);
  if (to.length === 0) return { refusal: 'The sender takes no replies.' };
  return {
    from: identity(ownAddressesIn(message, owner)[0], owner),
    to,
    cc: isBlindCopy(message, owner)
      ? []
      : reachable(allowedInCc(othersNamedIn(message, owner), message, owner), owner, to),
  };
}

/** That an address takes no replies is a guess from its name, so an owner who asks for a draft still gets one. */
function recipientsOfReply({ from, isReplyWanted }: Message, replyTo: Address[], owner: Owner): Address[] {
  const named = replyTo.length > 0 ? replyTo : [from];
  const open = reachable(named, owner);
  return open.length === 0 && isReplyWanted ? named.filter(({ email }) => isWritable(email)) : open;
}

/** The same sender and recipients as the owner's own message. */
export function followUpEnvelope(sentMessage: Message, owner: Owner): Envelope | { refusal: string } {
  const sender = identityFor(sentMessage.from.email, owner);
  if (!sender) return { refusal: 'You did not write this message.' };
  const from = identity(sender, owner);
  const to = reachable(sentMessage.to, owner);
  const cc = reachable(sentMessage.cc, owner, to);
  if (to.length > 0) return { from, to, cc };
  return cc.length > 0 ? { from, to: cc, cc: [] } : { refusal: 'Your message went to nobody who could answer.' };
}

function reachable(addresses: Address[], owner: Owner, alreadyNamed: Address[] = []): Address[] {
  const named = new Set(emailsOf(alreadyNamed));
  return outsiders(addresses, owner).filter(({ email }) => {
    const isNew = !named.has(email);
    named.add(email);
    return isNew && isWritable(email) && !takesNoReplies(email);
  });
}

function identity(email: string | undefined, owner: Owner): Identity {
  const chosen = owner.identities.find((it) => it.email === email) ?? owner.identities.find((it) => it.isDefault);
  if (!chosen) return { name: owner.name, email: owner.email, signatureHtml: '', isDefault: true };
  return { ...chosen, name: chosen.name || owner.name };
}
