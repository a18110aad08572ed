import { type Automation, automationOf, takesNoReplies } from './automation';
import type { Address, Identity, Message, Owner } from './message';
import { isWritable } from './mime-headers';
import {
  forwardersOf,
  identityFor,
  isAtOwnDomain,
  isBlindCopy,
  isOwnAddress,
  isWrittenByOwner,
  outsiders,
  ownAddressesIn,
} from './owner';

export interface Envelope {
  from: Identity;
  to: Address[];
  cc: Address[];
}

const REFUSALS: Partial<Record<Automation, string>> = {
  bounce: 'This is a bounce, so nobody would read a reply.',
  'auto-reply': 'This is an absence notice or another automatic reply.',
  invitation: 'This is a calendar invitation; answer it in your calendar.',
  newsletter: 'This is a newsletter.',
};

/** Some mail relays give every message a newsletter's headers, even what a visitor types into the owner's own form. */
function isFromOwnForm({ from, replyTo }: Message, owner: Owner): boolean {
  return isAtOwnDomain(from.email, owner) && replyTo.some(({ email }) => !isAtOwnDomain(email, owner));
}

/** Reply to all, from the address that was written to. */
export function replyEnvelope(message: Message, owner: Owner): Envelope | { refusal: string } {
  const automation = automationOf(message);
  const refusal = automation && REFUSALS[automation];
  if (refusal && !(automation === 'newsletter' && isFromOwnForm(message, owner))) return { refusal };
  if (isWrittenByOwner(message, owner)) return { refusal: 'You wrote this message yourself.' };

  const replyTo = outsiders(message.replyTo, owner);
  if (replyTo.length === 0 && isOwnAddress(message.from.email, owner)) {
    return { refusal: 'This came from your own address and names nobody else to reply to.' };
  }
  const to = reachable(replyTo.length > 0 ? replyTo : [message.from], owner);
  if (to.length === 0) return { refusal: 'The sender takes no replies.' };
  return {
    from: identity(ownAddressesIn(message, owner)[0], owner),
    to,
    cc: isBlindCopy(message, owner)
      ? []
      : reachable([...message.to, ...message.cc], owner, [...to, ...forwardersOf(message)]),
  };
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
  const named = new Set(alreadyNamed.map(({ email }) => email));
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
