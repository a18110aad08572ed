import { type Ask, findAsks, hasDeadline } from '../../../mail/asks';
import type { Message } from '../../../mail/message';
import { ownSentences } from '../../../mail/own-words';
import { addressedAs } from '../../../mail/owner';
import { replyEnvelope } from '../../../mail/recipients';
import { isForwardSubject, isReplySubject } from '../../../mail/subject';
import { fold, hasCue } from '../../../mail/wording';
import { addresseesIn } from './addressee';
import { OBLIGATION, SETTLED } from './cues';
import type { Mail, Verdict } from './verdict';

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
  const isNewSubject = !isReplySubject(subject) && !isForwardSubject(subject);
  return [...findAsks(text), ...(isNewSubject ? findAsks(subject) : [])];
}

export function sortListMail(mail: Mail): Verdict {
  const { message, owner } = mail;
  const addresseeOf = addresseesIn(message, owner);
  const isInTo = addressedAs(message, owner).startsWith('to');
  const asks = asksIn(message).filter(({ sentence }) => (addresseeOf(sentence) ?? (isInTo && 'owner')) === 'owner');
  if (asks.length > 0) return sortAsks(asks, mail);
  if (isInTo) return { label: 'review', reason: 'List mail addressed to you that asks nothing of you.' };
  return { label: 'summarize', reason: 'Discussion on a mailing list, not addressed to you.' };
}

export function sortPersonalMail(mail: Mail): Verdict {
  const { message, owner } = mail;
  const addressed = addressedAs(message, owner);
  const addresseeOf = addresseesIn(message, owner);
  const asks = asksIn(message);
  const unnamed = addressed === 'cc' ? 'someone-else' : 'owner';
  const ownAsks = asks.filter(({ sentence }) => (addresseeOf(sentence) ?? unnamed) === 'owner');
  if (ownAsks.length > 0) return sortAsks(ownAsks, mail);
  if (asks.length > 0) return { label: 'review', reason: 'What it asks is put to someone else.' };
  if (addressed === 'cc') return { label: 'review', reason: 'You are copied in, and nothing is asked of you.' };
  const folded = fold(ownSentences(message.text).join(' '));
  if (hasCue(folded, OBLIGATION) && !hasCue(folded, SETTLED)) {
    return { label: 'todo', reason: 'It tells of something you must pay, sign or renew.' };
  }
  return { label: 'review', reason: 'A personal message that asks nothing of you.' };
}
