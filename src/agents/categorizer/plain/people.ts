import { asksIn, asksOfOwner } from '../../../mail/addressee';
import { type Ask, hasDeadline } from '../../../mail/asks';
import { ownSentences } from '../../../mail/own-words';
import { addressedAs } from '../../../mail/owner';
import { replyEnvelope } from '../../../mail/recipients';
import { fold, hasCue } from '../../../mail/wording';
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
