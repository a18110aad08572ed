import type { Topic } from '../core/ports/knowledge';
import type { Message, Owner } from '../mail/message';
import { identityFor, isWrittenByOwner, ownAddressesIn } from '../mail/owner';

/**
 * A sender can type a delivery header, so it counts only where To and Cc name none of the owner's addresses.
 * The owner's own mail may copy an alias that its readers know nothing of, so there only the From address counts.
 */
function aliasesOf(message: Message, owner: Owner): string[] {
  const all = ownAddressesIn(message, owner);
  if (isWrittenByOwner(message, owner)) return all.filter((own) => own === identityFor(message.from.email, owner));
  const named = ownAddressesIn({ ...message, headers: {} }, owner);
  return named.length > 0 ? named : all;
}

/** Knowledge that is limited to an alias informs a prompt only if every email in it was sent there. */
export function topicOf(messages: Message[], owner: Owner): Topic {
  const [first = [], ...others] = messages.map((message) => aliasesOf(message, owner));
  return {
    texts: messages.map(({ subject, text }) => `${subject}\n${text}`),
    aliases: first.filter((alias) => others.every((aliases) => aliases.includes(alias))),
  };
}
