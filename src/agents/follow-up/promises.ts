// What the owner said they would do. It is kept as an open matter, and nobody is nudged for it.

import {
  type AgentContext,
  automationOf,
  type Cues,
  checkedDue,
  clip,
  dayWritten,
  type Effect,
  firstDayIn,
  fold,
  hasCue,
  isMailroomMail,
  isWrittenByOwner,
  last,
  type Message,
  outsiders,
  ownSentences,
  setMatter,
  unlinked,
  withDates,
  withoutGreeting,
} from '../../sdk';
import type { Decision, Update } from './decide';

export interface Promised {
  what: string;
  due?: string;
}

const WHAT_CHARS = 110;

/** The writer will do something. With a day in the same sentence, that is a promise. */
const FUTURE: Cues = [
  /\b(?:i|we)(?:'ll| will| shall|(?:'m| am|'re| are) going to| promise to)\b|^will (?!you|it|the|th[ai]|[sw]?h?e\b)|\byou(?:'ll| will) (?:have|get|receive)\b|\b(?:i can|let me)\b.*\b(?:send|get back)\b/,
  /\b(?:ich|wir) (?:werden?|schicken?|senden?|melden?|liefern?|kummere|kummern|uberweisen?|prufen?|rufen?|geben?)\b|\b(?:werden?|schicken?|senden?|melden?|liefere|uberweise) (?:ich|wir)\b|\bdu (?:bekomm|krieg|erhalt)st\b|\bsie (?:bekommen|erhalten)\b/,
  /\b(?:je|j'|nous) ?(?:[\w']+ ){0,2}(?:(?!ser)[\w']+(?:erai|rrai|drai|rons)|vais|(?:l')?envoie|reviens|transmets|rappelle)\b/,
  /\b(?:enviar|mandar|llamar|pagar|revisar|confirmar|preparar|tendr|har|dir)(?:e|emos)\b(?<!\b(?:dire|hare))|\b(?:te|le|os|les|se) (?:l[oa]s? )?(?:envio|mando|llamo|paso|confirmo)\b|\bvoy a\b/,
  /(?:お送り|送付|提出|連絡|返信|回答|対応|用意|お届け|共有)(?:いた)?します|送ります/,
];

/** These are promises even with no day. */
const DELIVERY: Cues = [
  /\b(?:i|we)(?:'ll| will) (?:\w+ )?(?:send|get back|forward|let you know|look into|prepare|draft|pay|transfer|call you)\b/,
  /\bich melde mich\b|\bmelde ich mich\b|\bje reviens vers\b|\benverrai\b|\b(?:enviare|mandare)\b|(?:後ほど|改めて|追って).*ます/,
];

/** Refusals, conditions, questions, and where the writer will be. */
const NO_PROMISE: Cues = [
  /\b(?:not|never|if|unless|maybe|perhaps|probably|nicht|kein\w*|falls|wenn|vielleicht|pas|si|no)\b(?! (?:problem\w*|worries|hay problema|de (?:souci|probleme)))|n't\b|[?¿]|ません|たら/,
  /(?:'ll|\bwill|going to) (?:\w+ )?(?:be(?! (?:send|pay|submitt)ing| in touch)|see|miss|need|wait|leave|arrive|meet|join|come|attend)\b/,
];

/** The promise that is due first, or else the first one made. */
export function findPromise(message: Message, timeZone: string): Promised | undefined {
  const writtenOn = dayWritten(message, timeZone);
  const promises = ownSentences(message.text).flatMap((sentence) => {
    // "Sorry, I could not finish; I'll send it on Friday" promises in its second half.
    const clauses = sentence.split(/;|,? (?:but|aber|mais|pero) |, (?:so|also|donc) /).map(fold);
    const clause = clauses.find((each) => hasCue(each, FUTURE) && !hasCue(each, NO_PROMISE));
    if (!clause) return [];
    const due = firstDayIn(clause, writtenOn) ?? (clauses.length > 1 ? undefined : firstDayIn(sentence, writtenOn));
    return due || hasCue(clause, DELIVERY) ? [{ what: withoutGreeting(sentence), due }] : [];
  });
  const [earliest] = promises.flatMap(({ due }) => due ?? []).sort();
  return promises.find(({ due }) => due === earliest);
}

/** A model's promise, with a day only if the mail names it. */
export function checkedPromise(what: string, due: string, message: Message, timeZone: string): Promised | undefined {
  if (what.trim() === '') return undefined;
  return { what, due: checkedDue(due, message.text, dayWritten(message, timeZone)) };
}

/** The note keeps a promise that was marked as done from coming back when its mail is met again. */
export function keepPromise(promised: Promised | undefined, message: Message, context: AgentContext): Effect[] {
  const { id: messageId, threadId } = message;
  if (!promised || context.memory.note(threadId) === messageId) return [];
  const words = unlinked(withDates(promised.what, message, context), [message]);
  const what = clip(words.replace(/\s+/g, ' ').trim(), WHAT_CHARS);
  return [
    setMatter(threadId, { promise: { what, due: promised.due, messageId } }),
    { kind: 'note', threadId, value: messageId },
  ];
}

/** Some mail programs stamp everything in UTC. The owner's "tomorrow" still counts by their own clock. */
function byOwnersClock(message: Message): Message {
  const date = (message.headers.date ?? '').replace(/\+0000|GMT$/, '-0000');
  return { ...message, headers: { ...message.headers, date } };
}

/**
 * The owner's new message closes their earlier promise. Mail that was answered at once would not be judged, so it is
 * added. So is mail sent while the thread was waiting, if its wording suggests a promise.
 */
export function withPromises(
  decision: Decision,
  { thread, sent }: Update,
  conversation: Message[],
  context: AgentContext,
): Decision {
  const owner = context.mail.owner();
  const isByHand = (each: Message): boolean =>
    isWrittenByOwner(each, owner) && !isMailroomMail(each, owner) && !automationOf(each);
  const message = last(conversation.filter((each) => each.labels.includes('SENT') && isByHand(each)));
  if (!message || !sent.includes(message.id) || context.memory.note(thread.id) === message.id) return decision;

  const closing = context.matter(thread.id)?.promise ? [setMatter(thread.id, { promise: null })] : [];
  const isToOthers = outsiders([...message.to, ...message.cc], owner).length > 0;
  const isAnswered = last(conversation) !== message;
  const mayPromise = !decision.toJudge && isToOthers && (isAnswered || findPromise(message, context.timeZone));
  const toJudge = mayPromise ? { thread, message, earlier: [], isForPromiseOnly: true } : decision.toJudge;
  return {
    ...decision,
    effects: [...decision.effects, ...closing],
    toJudge: toJudge && { ...toJudge, message: byOwnersClock(toJudge.message) },
  };
}
