import { isRealMail } from '../../core/thread';
import type { Message, Owner } from '../../mail/message';
import { allTookPart, emailsOf, visibleTo } from '../../mail/parties';
import type { Envelope } from '../../mail/recipients';
import { speakerOf } from '../../mail/turns';

/** Who will read a reply. A draft may draw only on mail that all of them have seen. */
export interface Audience {
  /** Where the reply goes, which under a Reply-To is not who the mail says it is from. */
  correspondent: string;
  readers: string[];
}

export function audienceOf({ to, cc }: Envelope): Audience {
  return { correspondent: to[0]?.email ?? '', readers: emailsOf([...to, ...cc]) };
}

/** Whether mail from another thread passed between the owner and the correspondent, in sight of every reader. */
export function isExchangedWith(audience: Audience, message: Message, owner: Owner): boolean {
  const { correspondent, readers } = audience;
  const speaker = speakerOf(message, owner);
  if (!speaker || !isRealMail(message) || !allTookPart(readers, message)) return false;
  if (speaker === 'owner') return emailsOf(message.to).includes(correspondent);
  // A form or a help desk writes for many people from one address, and names each in Reply-To.
  return emailsOf([message.from, ...message.replyTo]).every((email) => email === correspondent);
}

export function seenBy({ readers }: Audience, earlier: Message[], answered: Message): Message[] {
  return visibleTo(readers, earlier, answered);
}
