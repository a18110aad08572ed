import {
  type Ask,
  addressedAs,
  asksIn,
  asksOfOwner,
  automationOf,
  BULK,
  countCues,
  findAsks,
  fold,
  hasCue,
  hasDeadline,
  isBroadcast,
  isForwardSubject,
  isFromPublisher,
  isOwnAddress,
  MACHINE_WRITTEN,
  type Message,
  type Owner,
  ownSentences,
  PUBLISHER_MAILBOX,
  replyEnvelope,
  withoutLinks,
} from '../../../sdk';
import { ALERT, CALENDAR_NEWS, FAILED_PAYMENT, OBLIGATION, OUTREACH, PROMOTION, SELLING, SETTLED } from './cues';

export interface Mail {
  message: Message;
  owner: Owner;
  /** The owner has written to this sender before. */
  knownCorrespondent: boolean;
}

export interface Verdict {
  label: 'reply_needed' | 'todo' | 'review' | 'summarize';
  /** It is stored, so it quotes no mail. */
  reason: string;
}

/** Automatic mail says what it is about at the top; further down come advertisements and small print. */
const OPENING_CHARS = 1200;

function openingOf({ subject, text }: Message): string {
  return `${subject}\n\n${withoutLinks(text).slice(0, OPENING_CHARS)}`;
}

function setsTask(text: string): boolean {
  return findAsks(text).some(({ kind, sentence }) => kind === 'request' && hasDeadline(sentence));
}

function sortByWording(text: string, routine: string): Verdict {
  const folded = fold(text);
  if (hasCue(folded, FAILED_PAYMENT)) return { label: 'todo', reason: 'A payment has failed.' };
  // An advertisement also gives orders and deadlines, but nothing is lost by ignoring it.
  const isOwed = hasCue(folded, OBLIGATION) || (setsTask(text) && !hasCue(folded, PROMOTION));
  if (isOwed && !hasCue(folded, SETTLED)) {
    return { label: 'todo', reason: 'An automatic notice of something you must do.' };
  }
  if (hasCue(folded, ALERT)) return { label: 'review', reason: 'An automatic alert that is worth a look.' };
  return { label: 'summarize', reason: routine };
}

/** Articles talk of deadlines and breaches too, so in a long mailing only the subject counts. */
export function sortBulk(message: Message, routine: string): Verdict {
  const text = withoutLinks(message.text).length > 2 * OPENING_CHARS ? message.subject : openingOf(message);
  const isAdvertisement = countCues(fold(text), PROMOTION) >= 2;
  return isAdvertisement ? { label: 'summarize', reason: routine } : sortByWording(text, routine);
}

export function sortNotice(message: Message, routine: string): Verdict {
  return sortByWording(openingOf(message), routine);
}

/** Nobody waits for one reader of a broadcast to answer, but it may set them all a task. */
export function sortBroadcast(message: Message): Verdict {
  const verdict = sortBulk(message, 'An announcement to many people.');
  if (verdict.label === 'todo') return { label: 'todo', reason: 'An announcement of something you must do.' };
  return isFromPublisher(message) ? verdict : { label: 'review', reason: 'It went to many people at once.' };
}

function sortAsks(asks: Ask[], { message, owner }: Mail): Verdict {
  const when = hasDeadline(message.text) ? ', with a deadline' : '';
  const toAnswer = asks.find(({ wants }) => wants === 'answer');
  if (!toAnswer) return { label: 'todo', reason: `You are asked to do something${when}.` };
  if ('refusal' in replyEnvelope(message, owner)) {
    return { label: 'todo', reason: `You are asked for something${when}, but the sender takes no replies.` };
  }
  const what = { question: 'asks you a question', request: 'asks you for an answer', proposal: 'makes a proposal' };
  return { label: 'reply_needed', reason: `The sender ${what[toAnswer.kind]}${when}.` };
}

export function sortListMail(mail: Mail): Verdict {
  const { message, owner } = mail;
  const isInTo = addressedAs(message, owner).startsWith('to');
  const asks = asksOfOwner(message, owner, isInTo);
  if (asks.length > 0) return sortAsks(asks, mail);
  if (isInTo && message.unread) return { label: 'review', reason: message.unread };
  if (isInTo) return { label: 'review', reason: 'List mail addressed to you that asks nothing of you.' };
  return { label: 'summarize', reason: 'Discussion on a mailing list, not addressed to you.' };
}

export function sortPersonalMail(mail: Mail): Verdict {
  const { message, owner } = mail;
  const addressed = addressedAs(message, owner);
  const ownAsks = asksOfOwner(message, owner);
  if (ownAsks.length > 0) return sortAsks(ownAsks, mail);
  if (message.unread) return { label: 'review', reason: message.unread };
  if (asksIn(message).length > 0) return { label: 'review', reason: 'What it asks is put to someone else.' };
  if (addressed === 'cc') return { label: 'review', reason: 'You are copied in, and nothing is asked of you.' };
  const folded = fold(ownSentences(message.text).join(' '));
  if (hasCue(folded, OBLIGATION) && !hasCue(folded, SETTLED)) {
    return { label: 'todo', reason: 'It tells of something you must pay, sign or renew.' };
  }
  return { label: 'review', reason: 'A personal message that asks nothing of you.' };
}

export { matchesDescription } from './description';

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
