import { findAsks } from '../../mail/asks';
import { automationOf } from '../../mail/automation';
import { isBroadcast } from '../../mail/broadcast';
import { BULK, MACHINE_WRITTEN, PUBLISHER_MAILBOX } from '../../mail/machine-wording';
import { isOwnAddress } from '../../mail/owner';
import { isForwardSubject } from '../../mail/subject';
import { countCues, fold, hasCue } from '../../mail/wording';
import { CALENDAR_NEWS, OUTREACH, SELLING } from './plain/cues';
import { sortBroadcast, sortBulk, sortNotice } from './plain/notices';
import { sortListMail, sortPersonalMail } from './plain/people';
import type { Mail, Verdict } from './plain/verdict';

export { matchesDescription } from './plain/description';

function isPitch(folded: string): boolean {
  const selling = countCues(folded, SELLING);
  return selling > 0 && selling + countCues(folded, OUTREACH) + countCues(folded, BULK) >= 2;
}

function sortUnmarkedMail(mail: Mail): Verdict {
  const { message, owner, knownCorrespondent } = mail;
  const isNoteToSelf = isOwnAddress(message.from.email, owner) && message.replyTo.length === 0;
  if (isNoteToSelf && findAsks(message.text).length > 0)
    return { label: 'todo', reason: 'A reminder from your own address.' };
  // Someone who passes on a newsletter, or answers one, has not written it.
  if (knownCorrespondent || isForwardSubject(message.subject) || 'in-reply-to' in message.headers) {
    return sortPersonalMail(mail);
  }
  const folded = fold(`${message.subject} ${message.text}`);
  if (isPitch(folded)) return { label: 'summarize', reason: 'It reads like a sales pitch from a stranger.' };
  const isBulk = countCues(folded, BULK) >= 2 || PUBLISHER_MAILBOX.test(message.from.email);
  if (isBulk) return sortBulk(message, 'It looks like bulk mail.');
  const isAutomatic = hasCue(folded, MACHINE_WRITTEN) && message.replyTo.length === 0;
  return isAutomatic ? sortNotice(message, 'It says that it was sent automatically.') : sortPersonalMail(mail);
}

function sortByKind(mail: Mail): Verdict {
  const { message } = mail;
  switch (automationOf(message)) {
    case 'bounce':
      return { label: 'todo', reason: 'A message of yours was not delivered.' };
    case 'auto-reply':
      return { label: 'review', reason: 'An automatic reply, such as an absence notice.' };
    case 'delivery-notice':
      return { label: 'review', reason: 'News of a delivery, which has not failed.' };
    case 'reaction':
      return { label: 'review', reason: 'A reaction to a message.' };
    case 'invitation':
      return hasCue(fold(message.subject), CALENDAR_NEWS)
        ? { label: 'review', reason: 'News about an event in your calendar.' }
        : { label: 'todo', reason: 'An invitation to accept or decline.' };
    case 'newsletter':
      return sortBulk(message, 'A newsletter or promotion.');
    case 'notification':
      return sortNotice(message, 'A routine notification.');
    case 'discussion-list':
      return sortListMail(mail);
    default:
      return isBroadcast(message, mail.owner) ? sortBroadcast(message) : sortUnmarkedMail(mail);
  }
}

/** Sorts by headers and wording alone. In doubt it prefers `reply_needed`, since a missed reply costs the most. */
export function sortPlainly(mail: Mail): Verdict {
  const verdict = sortByKind(mail);
  const isForged = /\bdmarc=fail\b/i.test(mail.message.headers['authentication-results'] ?? '');
  return isForged && verdict.label === 'todo'
    ? { label: 'review', reason: 'It urges you to act, but its sender could not be verified.' }
    : verdict;
}
