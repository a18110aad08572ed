import { type Ask, findAsks, hasDeadline } from '../../mail/asks';
import { automationOf } from '../../mail/automation';
import type { Message, Owner } from '../../mail/message';
import { ownSentences } from '../../mail/own-words';
import { addressedAs } from '../../mail/owner';
import { replyEnvelope } from '../../mail/recipients';
import { countCues, fold, hasCue } from '../../mail/wording';
import { addresseesIn } from './plain/addressee';
import { ALERT, BULK, CALENDAR_NEWS, OBLIGATION, PITCH, SETTLED } from './plain/cues';

export { matchesDescription } from './plain/description';

interface Mail {
  message: Message;
  owner: Owner;
  /** The owner has written to this sender before. */
  knownCorrespondent: boolean;
}

interface Verdict {
  label: 'reply_needed' | 'todo' | 'review' | 'summarize';
  /** It is stored, so it quotes no mail. */
  reason: string;
}

/** Automatic mail says what it is about at the top; further down come advertisements and small print. */
const OPENING_CHARS = 1200;

function openingOf({ subject, text }: Message): string {
  return fold(`${subject}\n${text.slice(0, OPENING_CHARS)}`);
}

function statesObligation(folded: string): boolean {
  return hasCue(folded, OBLIGATION) && !hasCue(folded, SETTLED);
}

function sortNotice(folded: string, routine: string): Verdict {
  if (statesObligation(folded)) return { label: 'todo', reason: 'An automatic notice of something you must do.' };
  if (hasCue(folded, ALERT)) return { label: 'review', reason: 'An automatic alert that is worth a look.' };
  return { label: 'summarize', reason: routine };
}

/** Articles talk of deadlines and breaches too, so only a subject that speaks to the reader counts. */
function sortBulk(message: Message, routine: string): Verdict {
  const isArticle = message.text.length > 2 * OPENING_CHARS;
  return sortNotice(isArticle ? fold(message.subject) : openingOf(message), routine);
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

/** A question in the subject counts when it is new, not when a reply merely repeats it. */
function asksIn({ subject, text }: Message): Ask[] {
  const isNewSubject = !/^\s*(?:\[[^\]]{1,40}\] *)?(?:re|aw|sv|antw|fwd?|wg|tr|rv)\s?[:：]/i.test(subject);
  return [...findAsks(text), ...(isNewSubject ? findAsks(subject) : [])];
}

function sortListMail(mail: Mail): Verdict {
  const { message, owner } = mail;
  const addresseeOf = addresseesIn(message, owner);
  const isInTo = addressedAs(message, owner).startsWith('to');
  const asks = asksIn(message).filter(({ sentence }) => (addresseeOf(sentence) ?? (isInTo && 'owner')) === 'owner');
  if (asks.length > 0) return sortAsks(asks, mail);
  if (isInTo) return { label: 'review', reason: 'List mail addressed to you that asks nothing of you.' };
  return { label: 'summarize', reason: 'Discussion on a mailing list, not addressed to you.' };
}

function sortPersonalMail(mail: Mail): Verdict {
  const { message, owner } = mail;
  const addressed = addressedAs(message, owner);
  const addresseeOf = addresseesIn(message, owner);
  const asks = asksIn(message);
  const unnamed = addressed === 'cc' ? 'someone-else' : 'owner';
  const ownAsks = asks.filter(({ sentence }) => (addresseeOf(sentence) ?? unnamed) === 'owner');
  if (ownAsks.length > 0) return sortAsks(ownAsks, mail);
  if (asks.length > 0) return { label: 'review', reason: 'What it asks is put to someone else.' };
  if (addressed === 'cc') return { label: 'review', reason: 'You are copied in, and nothing is asked of you.' };
  if (statesObligation(fold(ownSentences(message.text).join(' ')))) {
    return { label: 'todo', reason: 'It tells of something you must pay, sign or renew.' };
  }
  return { label: 'review', reason: 'A personal message that asks nothing of you.' };
}

function sortUnmarkedMail(mail: Mail): Verdict {
  const { message, knownCorrespondent } = mail;
  if (knownCorrespondent) return sortPersonalMail(mail);
  const folded = fold(message.text);
  const bulkCues = countCues(folded, BULK);
  if (countCues(folded, PITCH) + Math.min(bulkCues, 1) >= 2) {
    return { label: 'summarize', reason: 'It reads like a sales pitch from a stranger.' };
  }
  return bulkCues >= 2 ? sortBulk(message, 'It is worded like bulk mail.') : sortPersonalMail(mail);
}

/** Sorts by headers and wording alone. In doubt it prefers `reply_needed`, since a missed reply costs the most. */
export function sortPlainly(mail: Mail): Verdict {
  const { message } = mail;
  switch (automationOf(message)) {
    case 'bounce':
      return { label: 'todo', reason: 'A message of yours was not delivered.' };
    case 'auto-reply':
      return { label: 'review', reason: 'An automatic reply, such as an absence notice.' };
    case 'invitation':
      return hasCue(fold(message.subject), CALENDAR_NEWS)
        ? { label: 'review', reason: 'News about an event in your calendar.' }
        : { label: 'todo', reason: 'An invitation to accept or decline.' };
    case 'newsletter':
      return sortBulk(message, 'A newsletter or promotion.');
    case 'notification':
      return sortNotice(openingOf(message), 'A routine notification.');
    case 'discussion-list':
      return sortListMail(mail);
    default:
      return sortUnmarkedMail(mail);
  }
}
