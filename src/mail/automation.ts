import {
  ABSENCE,
  AUTO_REPLY,
  BOUNCE,
  BULK,
  DELIVERY_NOTICE,
  INVITATION,
  MACHINE_WRITTEN,
  PUBLISHER_MAILBOX,
  RECEIPT,
} from './automated-subjects';
import { reportsFailure } from './delivery-reports';
import type { Address, Message } from './message';
import { greetedIn } from './phrases';
import { countCues, fold, hasCue, hasQuestionMark, withoutLinks, wordsOf } from './text';

export type Automation =
  | 'bounce'
  | 'delivery-notice'
  | 'auto-reply'
  | 'reaction'
  | 'invitation'
  | 'newsletter'
  | 'notification'
  | 'discussion-list';

const NO_REPLY_PHRASES = [
  'no reply',
  'no replies',
  'no response',
  'do not reply',
  'do not respond',
  'dont reply',
  'ne pas repondre',
  'no responder',
  'nao responda',
  'nao responder',
  'non rispondere',
  'nicht antworten',
  'keine antwort',
  'niet beantwoorden',
  'mailer daemon',
];
const NO_REPLY = new RegExp(`(?:^|[^a-z])(?:${NO_REPLY_PHRASES.join('|').replace(/ /g, '[._-]?')})(?:$|[^a-z])`);
const BOUNCE_MAILBOX = /^bounces?(?:$|\+)|-bounces(?:$|\+)/;
const ROBOT_MAILBOX = /^(?:notifications?|notify|alerts?|automated|mailer|cron|daemon|postmaster)[@+]/;
const DISCUSSION_HEADERS = ['x-google-group-id', 'mailing-list', 'x-mailman-version', 'x-beenthere'];
const CAMPAIGN_HEADERS = ['x-campaign', 'x-campaignid', 'x-campaign-id', 'x-mailchimp-campaign'];
/** A service that hides the owner's address adds List-Unsubscribe to all that it passes on, to switch the alias off. */
const ALIAS_SERVICE_HEADER = /^(?:x-anonaddy-|x-addy-|x-simplelogin-|duck-original-|x-icloud-hme|x-33mail-)/;
const ROLE_MAILBOX =
  /^(?:support|help(?:desk)?|service|care|customer\w*|info|hello|hi|contact|team|sales|billing|orders?|shop|office|marketing|feedback|news\w*|reply|replies|tickets?|cases?|kundenservice|kontakt)(?:$|[^a-z])/;
const NOT_A_SIGNATURE = /\b(?:team|support|service|desk|staff|crew|care|bot|equipe|equipo|thanks|regards|cheers)\b/i;
const NAME_LINE = /^[-–—]? ?\p{Lu}[\p{L}'’.-]+(?: \p{L}[\p{L}'’.-]+){0,2}(?<!\.)$/u;
/** Outlook marks a reaction only in its text: "[like] Ana Lind reacted to your message:". */
const OUTLOOK_REACTION =
  /^(?:\[\w+\]|\p{So}\S*)?\s*[^\n]{1,80} (?:reacted to your message|hat auf (?:ihre|deine) nachricht reagiert|a reagi a votre message|(?:ha reaccionado|reacciono) a (?:su|tu) mensaje|ha reagito al (?:tuo )?messaggio|reagiu a sua mensagem|heeft gereageerd op (?:uw|je) bericht) ?:/u;
/** People write short mail, and bulk mail shows what it is at its two ends. */
const LETTER_CHARS = 1500;

/** How much each sign says that a machine wrote a message. */
const MACHINE = { header: 2, robotAddress: 8, wording: 3, campaign: 8 };
/** How much each sign says that a person did. No one header outweighs the owner's own history with the sender. */
const PERSON = { correspondent: 4, namedInReplyTo: 4, namedInText: 4, manner: 1 };

const kinds = new WeakMap<Message, Automation | undefined>();

/** What kind of machine sent the message, or passed it on. Undefined means that a person wrote it. */
export function automationOf(message: Message): Automation | undefined {
  if (!kinds.has(message)) kinds.set(message, kindOf(message));
  return kinds.get(message);
}

/** Whether a person wrote it, directly or through a list. */
export function isFromPerson(message: Message): boolean {
  return [undefined, 'discussion-list'].includes(automationOf(message));
}

/** Whether it is taken for a machine's only as long as the owner has never written to its sender. */
export function dependsOnHistory(message: Message): boolean {
  return !isFromPerson(message) && isFromPerson({ ...message, isFromCorrespondent: true });
}

function kindOf(message: Message): Automation | undefined {
  if (isDeliveryReport(message)) return reportsFailure(message) ? 'bounce' : 'delivery-notice';
  if (isReaction(message)) return 'reaction';
  if (isAutoReply(message)) return 'auto-reply';
  if (isInvitation(message)) return 'invitation';
  if (isDiscussion(message)) return 'discussion-list';
  const machine = machineWeight(message);
  if (machine === 0 || personWeight(message) > machine) return undefined;
  return hasBulkHeaders(message) ? 'newsletter' : 'notification';
}

export function listIdOf(message: Message): string | undefined {
  const listId = header(message, 'list-id');
  return (/<([^<>]+)>/.exec(listId)?.[1] ?? listId).trim() || undefined;
}

export function takesNoReplies(email: string): boolean {
  const [local = '', domain = ''] = email.toLowerCase().split('@');
  const subdomains = domain.split('.').slice(0, -2).join('.');
  return NO_REPLY.test(local) || BOUNCE_MAILBOX.test(local) || NO_REPLY.test(subdomains);
}

/** Only the outermost type counts: a person may attach a bounce and ask about it. */
function isDeliveryReport(message: Message): boolean {
  const { from, partTypes, subject } = message;
  const isReport = partTypes[0] === 'multipart/report' && partTypes.some((type) => type.endsWith('delivery-status'));
  return (
    isReport ||
    /report-type="?delivery-status/.test(header(message, 'content-type')) ||
    'x-failed-recipients' in message.headers ||
    /^mail(?:er)?[._-]?daemon(?:@|$)/i.test(from.email || from.name) ||
    (from.email.startsWith('postmaster@') && (header(message, 'return-path') === '<>' || /deliver/i.test(subject))) ||
    (BOUNCE.test(subject) && !isSomeonesQuestion(message)) ||
    (DELIVERY_NOTICE.test(subject) && (from.email.startsWith('postmaster@') || header(message, 'return-path') === '<>'))
  );
}

function isReaction({ partTypes, text }: Message): boolean {
  if (partTypes.includes('text/vnd.google.email-reaction+json')) return true;
  return text.includes(':') && OUTLOOK_REACTION.test(fold(text.slice(0, 200).split('\n')[0] ?? ''));
}

function isAutoReply(message: Message): boolean {
  return (
    header(message, 'auto-submitted').startsWith('auto-replied') ||
    header(message, 'precedence') === 'auto_reply' ||
    ['x-autoreply', 'x-autorespond'].some((name) => name in message.headers && header(message, name) !== 'no') ||
    /report-type="?disposition-notification/.test(header(message, 'content-type')) ||
    AUTO_REPLY.test(message.subject) ||
    (ABSENCE.test(message.subject) && !isSomeonesQuestion(message))
  );
}

/** People also write "Out of office" or "Undeliverable: parcel" over a mail of their own; a notice asks nothing. */
function isSomeonesQuestion(message: Message): boolean {
  return !isAutoSubmitted(message) && !isFromRobot(message) && hasQuestionMark(message.text);
}

/** A calendar sends the event as a body of the message; a person attaches it as a file. */
function isInvitation(message: Message): boolean {
  const events = message.partTypes.filter((type) => type === 'text/calendar').length;
  const files = message.attachments.filter(({ mimeType }) => mimeType === 'text/calendar').length;
  const hasEvent = events > 0 || message.partTypes.includes('application/ics');
  return (
    events > files ||
    (hasEvent && INVITATION.test(message.subject)) ||
    header(message, 'content-class').includes('calendarmessage') ||
    header(message, 'sender').includes('calendar-notification@google.com')
  );
}

/** Lists carry a newsletter's headers too. The difference is that their readers can write back. */
function isDiscussion(message: Message): boolean {
  const listPost = header(message, 'list-post');
  if (listPost.startsWith('no') || isCampaign(message) || !reachesSomeone(message)) return false;
  const isBulk = header(message, 'precedence') === 'bulk';
  const isList = 'list-id' in message.headers || offersUnsubscribing(message);
  return (
    listPost !== '' ||
    header(message, 'precedence') === 'list' ||
    DISCUSSION_HEADERS.some((name) => name in message.headers) ||
    (isList && 'in-reply-to' in message.headers) ||
    (isList && !isBulk && !offersUnsubscribing(message))
  );
}

function total(...signs: [isThere: boolean, weight: number][]): number {
  return signs.reduce((sum, [isThere, weight]) => sum + (isThere ? weight : 0), 0);
}

/** Wording only adds to what the headers say, except in a help desk's receipt, which often has none. */
function machineWeight(message: Message): number {
  const isForPerson = personsBehind(message).length > 0;
  const byHeaders = total(
    [isCampaign(message), MACHINE.campaign],
    [offersUnsubscribing(message), MACHINE.header],
    ['list-id' in message.headers, MACHINE.header],
    [hasBulkPrecedence(message) && !isForPerson, MACHINE.header],
    [isAutoSubmitted(message) && !isForPerson, MACHINE.header],
    [isFromRobot(message), MACHINE.robotAddress],
  );
  const asReceipt = receiptCues(message);
  if (byHeaders === 0 && !isFromAliasService(message))
    return asReceipt >= 2 && !hasQuestionMark(message.text) ? asReceipt * MACHINE.wording : 0;

  const { text, from } = message;
  const ends = fold(`${text.slice(0, LETTER_CHARS)} ${text.slice(LETTER_CHARS).slice(-LETTER_CHARS)}`);
  const bulkCues = countCues(ends, BULK);
  const byWording = total(
    [bulkCues > 0, MACHINE.wording],
    [bulkCues > 1, MACHINE.wording],
    [hasCue(ends, MACHINE_WRITTEN) && !isForPerson, MACHINE.wording],
    [PUBLISHER_MAILBOX.test(from.email), MACHINE.wording],
  );
  return byHeaders + byWording + asReceipt * MACHINE.wording;
}

function personWeight(message: Message): number {
  const { text, from, headers } = message;
  const outsider = personsBehind(message).find(({ email }) => !shareDomain(email, from.email));
  const isNamed = outsider !== undefined && isNamedIn(text, outsider);
  const isShort = text.length <= LETTER_CHARS || withoutLinks(text).length <= LETTER_CHARS;
  const lines = isShort ? text.split('\n').flatMap((line) => line.trim() || []) : [];
  const signature = lines
    .slice(1)
    .slice(-4)
    .find((line) => NAME_LINE.test(line) && !NOT_A_SIGNATURE.test(line));
  return total(
    [message.isFromCorrespondent === true, PERSON.correspondent],
    [outsider !== undefined && (isNamed || !ROLE_MAILBOX.test(outsider.email)), PERSON.namedInReplyTo],
    [isNamed, PERSON.namedInText],
    ['in-reply-to' in headers, PERSON.manner],
    [lines.slice(0, 3).some((line) => greetedIn(line) !== undefined), PERSON.manner],
    [signature !== undefined, PERSON.manner],
    [isShort && hasQuestionMark(message.text), PERSON.manner],
  );
}

function receiptCues({ text, headers }: Message): number {
  return 'in-reply-to' in headers && text.length <= LETTER_CHARS ? countCues(fold(text), RECEIPT) : 0;
}

function isNamedIn(text: string, { name, email }: Address): boolean {
  return text.toLowerCase().includes(email) || (wordsOf(name).length > 1 && text.includes(name));
}

/** A form or a portal mails what someone typed, and names them in Reply-To. A help desk names only itself there. */
function personsBehind({ from, replyTo }: Message): Address[] {
  const isSendersOwn = (email: string): boolean =>
    email.replace(/\+[^@]*/, '') === from.email || (ROLE_MAILBOX.test(email) && shareDomain(email, from.email));
  return replyTo.filter(({ email }) => email !== from.email && !isSendersOwn(email) && !isRobotAddress(email));
}

/** Also when one is a subdomain of the other, as `mail.example.com` is. */
function shareDomain(one: string, other: string): boolean {
  const [a, b] = [one, other].map((email) => `.${email.split('@')[1]}`) as [string, string];
  return a.endsWith(b) || b.endsWith(a);
}

function isRobotAddress(email: string): boolean {
  return takesNoReplies(email) || ROBOT_MAILBOX.test(email);
}

function isFromRobot(message: Message): boolean {
  return isRobotAddress(message.from.email) && personsBehind(message).length === 0;
}

function hasBulkHeaders(message: Message): boolean {
  const isListed = 'list-unsubscribe' in message.headers || 'list-id' in message.headers;
  return isListed || isCampaign(message) || (hasBulkPrecedence(message) && !isAutoSubmitted(message));
}

function hasBulkPrecedence(message: Message): boolean {
  return /^(?:bulk|list)$/.test(header(message, 'precedence'));
}

function offersUnsubscribing(message: Message): boolean {
  return 'list-unsubscribe' in message.headers && !isFromAliasService(message);
}

function isFromAliasService({ headers }: Message): boolean {
  return Object.keys(headers).some((name) => ALIAS_SERVICE_HEADER.test(name));
}

function reachesSomeone({ from, replyTo }: Message): boolean {
  return [from, ...replyTo].some(({ email }) => !takesNoReplies(email));
}

function isCampaign(message: Message): boolean {
  return CAMPAIGN_HEADERS.some((name) => name in message.headers);
}

function isAutoSubmitted(message: Message): boolean {
  return header(message, 'auto-submitted').startsWith('auto-');
}

function header(message: Message, name: string): string {
  return (message.headers[name] ?? '').trim().toLowerCase();
}
