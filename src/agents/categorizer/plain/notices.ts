import { findAsks, hasDeadline } from '../../../mail/asks';
import { isFromPublisher } from '../../../mail/broadcast';
import type { Message } from '../../../mail/message';
import { countCues, fold, hasCue, withoutLinks } from '../../../mail/wording';
import { ALERT, FAILED_PAYMENT, OBLIGATION, PROMOTION, SETTLED } from './cues';
import type { Verdict } from './verdict';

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
