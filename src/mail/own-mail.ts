import type { Message, Owner } from './message';
import { isOwnAddress } from './owner';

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
