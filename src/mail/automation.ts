// Tells mail that a person wrote from bounces, absence notices, invitations, newsletters and other automated mail.

import { areAligned, domainOf, parseAddresses } from './addresses';
import { weigh } from './lists';
import type { Address, Message } from './message';
import { greetedIn } from './phrases';
import { type Cues, countCues, fold, hasCue, hasQuestionMark, withoutLinks, wordsOf } from './text';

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
  const isFromPostmaster = from.email.startsWith('postmaster@');
  const hasNoReturnPath = header(message, 'return-path') === '<>';
  const isReport = partTypes[0] === 'multipart/report' && partTypes.some((type) => type.endsWith('delivery-status'));
  return (
    isReport ||
    /report-type="?delivery-status/.test(header(message, 'content-type')) ||
    'x-failed-recipients' in message.headers ||
    /^mail(?:er)?[._-]?daemon(?:@|$)/i.test(from.email || from.name) ||
    (isFromPostmaster && (hasNoReturnPath || /deliver/i.test(subject))) ||
    (BOUNCE.test(subject) && !isQuestionFromPerson(message)) ||
    (DELIVERY_NOTICE.test(subject) && (isFromPostmaster || hasNoReturnPath))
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
    (ABSENCE.test(message.subject) && !isQuestionFromPerson(message))
  );
}

/** People also write "Out of office" or "Undeliverable: parcel" over a mail of their own; a notice asks nothing. */
function isQuestionFromPerson(message: Message): boolean {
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
  const precedence = header(message, 'precedence');
  const isList = 'list-id' in message.headers || offersUnsubscribing(message);
  return (
    listPost !== '' ||
    (precedence === 'list' && !isOneWay(message)) ||
    DISCUSSION_HEADERS.some((name) => name in message.headers) ||
    (isList && 'in-reply-to' in message.headers) ||
    (isList && precedence !== 'bulk' && !offersUnsubscribing(message))
  );
}

/** Some publishers mark their mail as a list's, but it answers nobody and ends as a newsletter does. */
function isOneWay({ headers, text }: Message): boolean {
  return !('in-reply-to' in headers) && countCues(fold(text.slice(-LETTER_CHARS)), BULK) >= 2;
}

/** Wording only adds to what the headers say, except in a help desk's receipt, which often has none. */
function machineWeight(message: Message): number {
  const isForPerson = peopleInReplyTo(message).length > 0;
  const byHeaders = weigh(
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
  const byWording = weigh(
    [bulkCues > 0, MACHINE.wording],
    [bulkCues > 1, MACHINE.wording],
    [hasCue(ends, MACHINE_WRITTEN) && !isForPerson, MACHINE.wording],
    [PUBLISHER_MAILBOX.test(from.email), MACHINE.wording],
  );
  return byHeaders + byWording + asReceipt * MACHINE.wording;
}

function personWeight(message: Message): number {
  const { text, from, headers } = message;
  const outsider = peopleInReplyTo(message).find(({ email }) => !shareDomain(email, from.email));
  const isNamed = outsider !== undefined && isNamedIn(text, outsider);
  const isShort = text.length <= LETTER_CHARS || withoutLinks(text).length <= LETTER_CHARS;
  const lines = isShort ? text.split('\n').flatMap((line) => line.trim() || []) : [];
  const signature = lines
    .slice(1)
    .slice(-4)
    .find((line) => NAME_LINE.test(line) && !NOT_A_SIGNATURE.test(line));
  return weigh(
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
function peopleInReplyTo({ from, replyTo }: Message): Address[] {
  const isSendersOwn = (email: string): boolean =>
    email.replace(/\+[^@]*/, '') === from.email || (ROLE_MAILBOX.test(email) && shareDomain(email, from.email));
  return replyTo.filter(({ email }) => email !== from.email && !isSendersOwn(email) && !isRobotAddress(email));
}

const shareDomain = (one: string, other: string): boolean => areAligned(domainOf(one), domainOf(other));

function isRobotAddress(email: string): boolean {
  return takesNoReplies(email) || ROBOT_MAILBOX.test(email);
}

function isFromRobot(message: Message): boolean {
  return isRobotAddress(message.from.email) && peopleInReplyTo(message).length === 0;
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

// What a delivery report says.

const RECIPIENT_OR_ACTION = /^(?:final-recipient: *[\w-]+; *<?([^\s<>]+)|action: *([a-z]+))/gim;
const OUTCOME_IN_SUBJECT = /\((?:delay(?:ed)?|success|relay(?:ed)?)\)/i;
const OPENING_CHARS = 600;

const NO_FAILURE: Cues = [
  /\b(?:warning (?:message )?only|has not yet been delivered|hasn't been delivered yet|delivery incomplete|(?:is|has been) delayed|will (?:keep trying|(?:be )?retr(?:y|ied))|(?:do not|don't) need to resend)\b/,
  /\b(?:was|has been) (?:successfully )?(?:delivered|relayed) to\b|\bsuccessfully delivered\b/,
];

/** What the report's part for machines (RFC 3464) says became of the mail, for each recipient. */
function outcomesIn({ fullText }: Message): { recipient?: string; action: string }[] {
  let recipient: string | undefined;
  return [...fullText.matchAll(RECIPIENT_OR_ACTION)].flatMap(([, address, action]) => {
    recipient = address?.toLowerCase() ?? recipient;
    return action ? [{ recipient, action: action.toLowerCase() }] : [];
  });
}

/** Whether a delivery report tells of a failure, rather than of a delay or a success. In doubt, it does. */
function reportsFailure(report: Message): boolean {
  const { headers, subject, text } = report;
  const actions = outcomesIn(report).map(({ action }) => action);
  if ('x-failed-recipients' in headers || actions.includes('failed')) return true;
  if (actions.some((action) => ['delayed', 'delivered', 'relayed', 'expanded'].includes(action))) return false;
  const opening = fold(text.slice(0, OPENING_CHARS));
  return !(OUTCOME_IN_SUBJECT.test(subject) || DELIVERY_NOTICE.test(subject) || hasCue(opening, NO_FAILURE));
}

/** Empty when the bounce does not say. */
export function failedRecipients(bounce: Message): string[] {
  return [
    ...parseAddresses(bounce.headers['x-failed-recipients']).map(({ email }) => email),
    ...outcomesIn(bounce).flatMap(({ recipient, action }) => (action === 'failed' && recipient) || []),
  ];
}

// The subjects and wording of automated mail. A phrase counts only as the whole subject or as a label before it,
// so "Out of office policy" and "Re: Undeliverable: Offer" are a person's.

/** A company's gateway puts "[EXTERNAL]" or the like before every subject. */
const GATEWAY_TAG = String.raw`(?:\[[^\]]{1,20}\]:? ?)?`;

function labelled(...phrases: string[]): RegExp {
  return new RegExp(String.raw`^${GATEWAY_TAG}[[*]{0,3} ?(?:${phrases.join('|')})\.? ?(?:$|[:：(\]*]|[-–] |re:)`, 'i');
}

const BOUNCE = labelled(
  'undeliverable(?: mail| message)?|undelivered mail(?: returned to sender)?|returned mail|failure notice',
  'delivery status notification|mail delivery (?:failed|failure|system)|mail system error',
  'unzustellbar|non remis|no se puede entregar|non recapitabile|não é possível entregar|onbestelbaar',
  'olevererbart|kan ikke leveres|nie można dostarczyć|не удается доставить|配信不能|未送达|无法投递|배달되지 않음',
);

/** A delay, or a receipt for delivery. Shops write these too, so they count only from a mail server. */
const DELIVERY_NOTICE = labelled(
  'delivery delayed|delayed mail|message delayed|warning|delivered|relayed|expanded|return receipt',
  'successful mail delivery report|mail delivery (?:delayed|deferred)|delivery (?:report|receipt|confirmation)',
  'zustellung verzögert|verzögerte zustellung|zugestellt|übermittelt|weitergeleitet|remise (?:retardée|différée)|remis',
  'relayé|entrega (?:retrasada|atrasada)|entregado|entregue|retransmitido|recapito ritardato|recapitato',
  'bezorging vertraagd|afgeleverd|bezorgd|доставка отложена|доставлено|配信遅延|配信済み|配信完了|延迟送达|已送达',
);

const AUTO_REPLY = labelled(
  'auto(?:matic|mated)?[ -]?(?:reply|response)|out of (?:the )?office auto[ -]?reply',
  'automatische antwort|abwesenheitsnotiz|réponse automatique|respuesta automática|risposta automatica',
  'resposta automática|automatisch antwoord|automatiskt? svar|autosvar|automaattinen vastaus',
  'odpowiedź automatyczna|automatická odpověď|otomatik yanıt|автоматический ответ|автоответ',
  '自動応答|自動返信|自动回复|自动答复|自動回覆|자동 회신',
);

const ABSENCE = labelled(
  'out[ -]of[ -](?:the )?office(?: reply| notice| message)?|ooo|away from (?:the |my )?(?:office|mail)|vacation reply',
  'abwesend|abwesenheit|nicht im büro|absente?(?: du bureau)?|absence|fuera de la oficina|fuori (?:ufficio|sede)',
  'ausente|fora do escritório|afwezig|frånvarande|poza biurem|нет на месте|不在|不在通知|부재중',
);

const INVITATION = labelled(
  '(?:updated |meeting )?invitation(?: with note| from an unknown sender)?|new event|cancell?ed(?: event)?',
  '(?:tentatively )?accepted|declined|tentative|(?:aktualisierte )?einladung|zugesagt|abgesagt|abgelehnt|angenommen',
  'invitation mise à jour|accepté|refusé|invitación|invito|convite|uitnodiging|inbjudan|zaproszenie|приглашение',
  '招待|邀请|초대',
);

/** Wording of mail sent to many, for senders who set no list headers. */
export const BULK: Cues = [
  /\bunsubscrib|\bopt[- ]out\b|\bremoved? from (?:this|our) (?:mailing )?list|\b(?:abbestellen|abmelden|desabonner|desinscri\w+)\b|配信(?:停止|解除)|退订/,
  /\b(?:dar(?:se|te) de baja|cancelar (?:la |tu |su )?suscripcion|disiscriviti|descadastrar|uitschrijven|afmelden)\b/,
  /\b(?:manage|update|change) (?:your )?(?:e-?mail |notification )?(?:preferences|subscriptions?)|\b(?:this|our) (?:\w+ )?newsletter\b|メールマガジン|メルマガ/,
  /\bview (?:\w+ ){0,3}(?:in (?:your |a )?browser|online)|\b(?:im browser|dans votre navigateur|en (?:tu|su|el) navegador)\b|\bclick here\b/,
  /\byou(?: are|'re)? receiv(?:ed|ing) this (?:e-?mail|message|newsletter|because)|\byou are (?:currently )?subscribed|\bthis e-?mail was sent to\b/,
  /\bprivacy policy|\ball rights reserved|©|\bcopyright (?:\(c\) )?\d{4}/,
];

export const PUBLISHER_MAILBOX =
  /^(?:newsletters?|(?:rss|news)?-?feeds?|rss|digest|offers|deals|promo(?:tions)?|announce(?:ments)?)[@+]|@newsletters?\./;

/** Mail that says that no person wrote it. */
export const MACHINE_WRITTEN: Cues = [
  /\b(?:do not|don't) reply to this (?:e-?mail|message)|\bthis is an automat(?:ed|ic)|\bthis (?:e-?mail|message) was (?:automatically generated|(?:generated|sent) automatically)/,
  /\b(?:e-?mail|nachricht) wurde automatisch|\b(?:message|e-?mail|courriel) automatique|\b(?:mensaje|correo) automatico|送信専用|自動送信|自动发送/,
];

/** What a help desk's robot says when a request comes in or is closed. Each line is one such statement. */
const RECEIPT: Cues = [
  /\b(?:received|logged|registered|recorded|got) your (?:\w+ )?(?:request|e-?mail|message|[ei]nquiry|ticket|query|question)|\byour (?:\S+ ){0,3}(?:request|e-?mail|message|[ei]nquiry|ticket|case)\b.{0,40}\b(?:has been|was|is) (?:received|logged|created|opened|registered)|\b(?:anfrage|nachricht|e-?mail|anliegen) .{0,30}(?:erhalten|eingegangen)|\bbien recu votre (?:demande|message)|\bdemande .{0,30}(?:recue|enregistree|prise en compte)|\b(?:recibido|recebemos|ricevuto) (?:\w+ ){1,2}(?:solicitud|mensaje|consulta|solicitacao|mensagem|pedido|richiesta|messaggio)|\b(?:bericht|aanvraag|verzoek) .{0,20}ontvangen|(?:問い?合わ?せ|依頼).{0,10}(?:受け?付け?|承り)|已收到您的/,
  /\b(?:someone|somebody|an agent|a member of|one of our|our (?:\w+ ){0,2}(?:team|staff)|we)(?: \w+){0,3}(?: will|'ll| aim to) (?:get back|be in touch|respond|reply|look|review|contact)|\bbeing reviewed by|\b(?:melden uns|werden uns .{0,40}melden|schnellstmoglich bearbeite)|\b(?:reviendrons vers|repondrons)|\b(?:responderemos|nos pondremos en contacto|entraremos em contato|risponderemo)|\bnemen .{0,30}contact|担当者?(?:より|から).{0,15}(?:連絡|回答|返信)|尽快(?:回复|处理)/,
  /\b(?:ticket|case|reference|request|vorgang|dossier|caso)[ -]?(?:number|nummer|numero|no\.?|id|#|n°|\(#?)(?: is| lautet)?:? ?#?[a-z-]{0,6}\d{3}|\bas (?:number|ticket|case) #?\d{3}|\b(?:ticket|vorgangs)nummer|(?:受付|問い?合わ?せ)番号|工单/,
  /\bhow (?:would|do) you rate|\brate (?:the|our|your) (?:support|service|experience)|\bhow did we do\b|\bwie zufrieden (?:sind|waren) sie|\bevalue[rz] (?:notre|le) (?:service|support)|\bcomo calificaria/,
];

/** Whether Gmail found that the mail fails DMARC. The comment on `arc` is about an earlier server, so it is skipped. */
export function isForged({ headers }: Message): boolean {
  return /\bdmarc=fail\b/i.test((headers['authentication-results'] ?? '').replace(/\barc=\w+ \([^()]*\)/i, ''));
}
