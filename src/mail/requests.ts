// What the owner owes belongs to the conversation, not to its newest message: someone asked, and that stays open
// until the owner answers them or it is withdrawn.

import { parseAddresses } from './addresses';
import { asksIn, asksOfOwner, namesPerson } from './asks';
import { automationOf, isFromPerson } from './automation';
import { DAY } from './durations';
import { last } from './lists';
import type { Address, Message, Owner } from './message';
import { ownSentences, saysAny } from './own-words';
import { addressedAs, isAtOwnDomain, mailboxOf, outsiders, speakerOf } from './owner';
import { type Cues, fold, hasCue, hasQuestionMark } from './text';

/** New mail in a thread is not about a request that is this much older. */
const STALE_MS = 30 * DAY;
/** Each request is compared with every message after it, so a very long thread is cut to its end. */
const MAX_MESSAGES_COMPARED = 20;

/** How the one who asked takes it back. */
const WITHDRAWN: Cues = [
  /\bnever ?mind\b|\bnvm\b|\b(?:ignore|disregard|forget|scratch|cancel) (?:that|this|it\b|the above|(?:about )?my (?:\w+ ){0,2}(?:question|request|e-?mail|mail|message|note|last))|\bforget (?:i asked|about it)/,
  /\bno longer (?:need|necessary|required|relevant|interested)|\b(?:don't|do not|won't) need (?:\w+ ){0,4}(?:any ?more|after all|now)|\b(?:not needed|no need)(?: any ?more| after all| now|[.,!]|$)|\b(?:i|we) withdraw/,
  /\b(?:found|figured|worked) (?:it|them|one|the answer|another|somewhere else)\b(?! (?:\w+ )?(?:hard|difficult|impossible|confusing|useful|helpful|interesting|odd|strange|mistake|error|problem|typo)\b)|\b(?:all|it's|that's|is|got it) (?:now )?(?:sorted|solved|resolved|settled)\b|\ball set\b|\bproblem solved|\banswered my (?:own )?question|\b(?:booked|gone|went) (?:\w+ )?(?:elsewhere|somewhere else|with another)|\b(?:is|been|was) (?:cancell?ed|called off)/,
  /\bhat sich (?:\w+ ){0,2}(?:erledigt|geklart|erubrigt)|\b(?:vergiss|vergessen sie|ignorier\w*(?: sie)?) (?:bitte )?(?:es|das|meine)|\bnicht mehr (?:notig|erforderlich|aktuell)|\b(?:schon|selbst|inzwischen) gefunden/,
  /\blaisse[zr]? tomber|\b(?:oublie|ignore)[zr]? (?:ma|mon)\b|\bplus (?:besoin|necessaire|la peine)|\bc'est (?:regle|resolu)|\bj'ai trouve/,
  /\bolvid[ae]lo|\b(?:olvid|ignor)[ae] mi\b|\bya no (?:hace falta|es necesario|(?:lo |la )?necesit)|\bya (?:esta (?:resuelto|solucionado)|l[oa] (?:he )?encontr)/,
  /\blascia (?:stare|perdere)|\bnon (?:mi )?serve piu|\bho risolto|\besquec[ae] (?:isso|a minha)|\b(?:ja nao|nao) (?:e preciso|precis[ao] mais)|\bja resolvi|\blaat maar|\bniet meer nodig|\bis al opgelost/,
  /解決(?:しました|いたしました|済み)|取り(?:下げ|消し)|不要になり|ご放念|無視して|不用了|不需要了|已经?解决|请忽略/,
];

/** How anyone in the conversation says that the owner need do nothing more. */
const TAKEN_OVER: Cues = [
  /\b(?:i|we)(?:'ve| have|'ll| will)? (?:already |just |now )?(?:take[n]? care of|took care of|handled?|dealt with|deal with|answered|take) (?:it|this|that)\b(?! (?:as|to|that|you|we)\b)|\bleave (?:it|this)(?: one)? (?:to|with) me|\bnothing (?:more |else )?(?:for you|you need) to do|\bno (?:further )?action (?:is )?(?:needed|required)/,
  /\bno need (?:for you )?to (?:reply|answer|respond|do anything)\b(?! (?:today|now|yet|right|straight|until|before|if|unless|to this))/,
  /\bich (?:kummere mich darum|ubernehme das|habe (?:das|es) (?:schon |bereits )?erledigt)|\bje m'en (?:occupe|charge|suis occupe)|\b(?:yo )?me encargo\b|\bci penso io|\bik regel het|私が対応|対応済み|我来处理/,
];

/** How a plain answer begins: a yes or a no, or "it is" with a figure. */
const ANSWER: Cues = [
  /^(?:yes|no|ja|nein|oui|non|si|nee|sim|nao|はい|いいえ)[,.、。](?! ?(?:good|great|i(?:'d| would| was)|me too|ich auch|moi aussi)\b)/,
  /^(?:it's|it is|that's|that is|they're|they are|es ist|es sind|c'est|es|son)\b.*\d/,
];

/** The rest of such a sentence has not happened. */
const HYPOTHETICAL =
  /\b(?:if|unless|once|until|when|whether|not yet|haven't|hasn't|never(?! ?mind)|(?:don't|do not|not) (?:forget|ignore|cancel|found|all)|falls|wenn|sobald|si|nicht vergessen)\b/;

/** How the one who asked says that what they wanted has come. */
const RECEIVED: Cues = [
  /\b(?:got|received) (?:it|them|the|your)\b|\b(?:has|have) arrived|\bwell received|\bthanks? (?:you )?for (?:\w+ing|the (?:payment|signed))\b|\bthat worked|\b(?:erhalten|angekommen|bien recu|recibido|ricevuto|recebido|ontvangen)\b|受領|受け取りました|收到了/,
];

/** How a writer adds to their own message. */
const POSTSCRIPT: Cues = [
  /^(?:p\.? ?p?\.?[sd]\b|btw\b|oh\b|also\b|and\b|one more|by the way|fyi\b|correction\b|ubrigens|nachtrag|au fait|por cierto|追伸|補足|另外|补充)/,
  /\bforgot(?:ten)? (?:to|the)\b|\bshould have (?:said|mentioned|added)|\bto (?:add|clarify)\b|\bi meant\b|\bin advance\b|\bno (?:rush|hurry)\b|\bvergessen\b|\bim voraus|\bj'ai oublie|\bd'avance|\b(?:se me )?olvid[eo]\b|\bde antemano|\bdimenticat|\besqueci\b/,
];

function states({ text }: Message, cues: Cues): boolean {
  return ownSentences(text)
    .map(fold)
    .some((sentence) => hasCue(sentence, cues) && !hasQuestionMark(sentence) && !HYPOTHETICAL.test(sentence));
}

const mailboxesOf = (addresses: Address[]): string[] => addresses.map(({ email }) => mailboxOf(email));

/** Where its author is reached. A list that sets Reply-To to itself is not the author. */
function authorsOf(message: Message, owner: Owner): string[] {
  const replyTo = automationOf(message) === 'discussion-list' ? [] : message.replyTo;
  return mailboxesOf(outsiders([message.from, ...replyTo], owner));
}

export function haveSameAuthor(one: Message, other: Message, owner: Owner): boolean {
  const authors = authorsOf(one, owner);
  const isNamesake = one.from.name !== '' && one.from.name === other.from.name;
  return (
    one.from.email === other.from.email || isNamesake || authorsOf(other, owner).some((it) => authors.includes(it))
  );
}

/** A message answers a request only if it reaches whoever asked; a note to a colleague does not. */
function answers(sent: Message, request: Message, owner: Owner): boolean {
  const readers = mailboxesOf(outsiders([...sent.to, ...sent.cc, ...parseAddresses(sent.headers.bcc)], owner));
  const viaList = automationOf(request) === 'discussion-list' ? [...request.to, ...request.cc, ...request.replyTo] : [];
  const ways = [...authorsOf(request, owner), ...mailboxesOf(viaList)];
  return ways.length === 0 || ways.some((way) => readers.includes(way));
}

/** Someone at the owner's firm wrote back to the asker with an answer, and did not leave any of it to the owner. */
function isColleaguesAnswer(later: Message, request: Message, owner: Owner): boolean {
  const { from, to, text } = later;
  const isColleague = isAtOwnDomain(from.email, owner) && !mailboxOf(from.email).endsWith('@gmail.com');
  const isToAsker = to.some(({ email }) => authorsOf(request, owner).includes(mailboxOf(email)));
  if (!isColleague || !isToAsker || namesPerson(text, owner) || !states(later, ANSWER)) return false;
  const asks = asksIn(request);
  return asks.length === 1 && asks[0]?.wants === 'answer';
}

/** Whether the later message says in so many words that the request needs nothing more from the owner. */
export function withdraws(later: Message, request: Message, owner: Owner): boolean {
  if (!isFromPerson(later)) return false;
  if (states(later, TAKEN_OVER)) return true;
  return haveSameAuthor(later, request, owner) ? states(later, WITHDRAWN) : isColleaguesAnswer(later, request, owner);
}

export function confirmsReceipt(message: Message): boolean {
  return states(message, RECEIVED);
}

/** It adds to what its author wrote before, or has no words at all, as when a forgotten file follows. */
export function isPostscript({ text }: Message): boolean {
  return !/\p{L}/u.test(text) || saysAny(text, POSTSCRIPT);
}

/** What others wrote that the owner has not answered, oldest first. */
export function unansweredMessages(conversation: Message[], owner: Owner): Message[] {
  let open: Message[] = [];
  for (const message of conversation) {
    const speaker = speakerOf(message, owner);
    if (speaker === 'owner') open = open.filter((each) => !answers(message, each, owner));
    else if (speaker) open.push(message);
  }
  return open;
}

export function asksOwner(message: Message, owner: Owner): boolean {
  if (!isFromPerson(message)) return false;
  const addressed = addressedAs(message, owner);
  const takesUnnamed = automationOf(message) ? addressed.startsWith('to') : addressed !== 'cc';
  return asksOfOwner(message, owner, takesUnnamed).length > 0;
}

/**
 * Those of these messages that ask something of the owner and that none after them withdraws. `knownId` names one that
 * counts as a request whatever its wording, since a model or the owner has said so.
 */
export function openRequestsIn(messages: Message[], owner: Owner, knownId?: string): Message[] {
  const newestDate = last(messages)?.date ?? 0;
  const recent = messages.filter(({ date }) => newestDate - date <= STALE_MS).slice(-MAX_MESSAGES_COMPARED);
  return recent.filter(
    (message, at) =>
      (message.id === knownId || asksOwner(message, owner)) &&
      !recent.slice(at + 1).some((later) => withdraws(later, message, owner)),
  );
}

/** Where the wording does not show who asked. A bounce or a help desk's receipt does not take the place of a person. */
export function likeliestRequest(messages: Message[], owner: Owner): Message | undefined {
  const newestFirst = [...messages].reverse();
  const people = newestFirst.filter(isFromPerson);
  return people.find((message) => addressedAs(message, owner) !== 'cc') ?? people[0] ?? newestFirst[0];
}

/** Whether the owner has answered everyone who was waiting. A remark that asked nothing needs no answer of its own. */
export function isAnswered(conversation: Message[], owner: Owner): boolean {
  const speakers = conversation.flatMap((message) => speakerOf(message, owner) ?? []);
  if (last(speakers) !== 'owner') return false;
  const open = unansweredMessages(conversation, owner);
  const answeredNobody = open.length > 0 && open.length === speakers.filter((each) => each === 'other').length;
  return !answeredNobody && openRequestsIn(open, owner).length === 0;
}

/** The message that a reply should answer: the latest from whoever asked last. */
export function messageToAnswer(conversation: Message[], owner: Owner, knownId?: string): Message | undefined {
  const open = unansweredMessages(conversation, owner);
  const request = openRequestsIn(open, owner, knownId).pop();
  if (!request) return likeliestRequest(open, owner);
  return open.filter((message) => isFromPerson(message) && haveSameAuthor(message, request, owner)).pop() ?? request;
}
