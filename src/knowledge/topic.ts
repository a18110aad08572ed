import type { Topic } from '../core/ports/knowledge';
import type { Message, Owner } from '../mail/message';
import { ownAddressesIn } from '../mail/owner';

/** Knowledge that is limited to an alias informs a prompt only if every email in it was sent there. */
export function topicOf(messages: Message[], owner: Owner): Topic {
  const [first = [], ...others] = messages.map((message) => ownAddressesIn(message, owner));
  return {
    texts: messages.map(({ subject, text }) => `${subject}\n${text}`),
    aliases: first.filter((alias) => others.every((aliases) => aliases.includes(alias))),
  };
}
