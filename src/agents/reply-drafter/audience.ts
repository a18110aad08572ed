import { isRealMail } from '../../core/thread';
import type { Message, Owner } from '../../mail/message';
import { allTookPart, emailsOf } from '../../mail/parties';
import type { Envelope } from '../../mail/recipients';
import { speakerOf } from '../../mail/turns';

/** Who will read a reply. A draft may draw only on mail that all of them have seen. */
export interface Audience {
  /** Where the reply goes, which under a Reply-To is not who the mail says it is from. */
  correspondent: string;
  readers: string[];
}

const OPENING_LETTERS = 200;

const lettersOf = (text: string): string => text.replace(/[^\p{L}\p{N}]+/gu, '');

export function audienceOf({ to, cc }: Envelope): Audience {
  return { correspondent: to[0]?.email ?? '', readers: emailsOf([...to, ...cc]) };
}

/** Whoever filled in a form is named only in its Reply-To. */
function isKnownTo({ readers }: Audience, message: Message): boolean {
  return allTookPart(readers, message, message.replyTo);
}

/** Whether mail from another thread passed between the owner and the correspondent, in sight of every reader. */
export function isExchangedWith(audience: Audience, message: Message, owner: Owner): boolean {
  const { correspondent } = audience;
  const speaker = speakerOf(message, owner);
  if (!speaker || !isRealMail(message) || !isKnownTo(audience, message)) return false;
  if (speaker === 'owner') return emailsOf(message.to).includes(correspondent);
  // A form or a help desk writes for many people from one address, and names each in Reply-To.
  return emailsOf([message.from, ...message.replyTo]).every((email) => email === correspondent);
}

/**
 * A thread also holds the owner's asides to colleagues, and what was said before someone joined.
 * Whatever the message being answered quotes is no secret, since the reply quotes it again.
 */
export function seenBy(audience: Audience, earlier: Message[], answered: Message): Message[] {
  const quoted = lettersOf(answered.fullText);
  const list = answered.headers['list-id'];
  return earlier.filter((message) => {
    if (isKnownTo(audience, message) || (list && message.headers['list-id'] === list)) return true;
    const opening = lettersOf(message.text).slice(0, OPENING_LETTERS);
    return opening !== '' && quoted.includes(opening);
  });
}
