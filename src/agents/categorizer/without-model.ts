// Sorting for an owner who chose no model: by headers, wording and who is addressed.

import {
  type Ask,
  addressedAs,
  asksIn,
  asksOfOwner,
  attachmentTexts,
  automationOf,
  BULK,
  type Cues,
  countCues,
  findAsks,
  findFacts,
  fold,
  greetedIn,
  hasCue,
  hasDeadline,
  isBroadcast,
  isForged,
  isForwardSubject,
  isFromPublisher,
  isOwnAddress,
  MACHINE_WRITTEN,
  type Message,
  type Owner,
  ownSentences,
  PUBLISHER_MAILBOX,
  readsLikePitch,
  replyEnvelope,
  unique,
  withoutLinks,
  wordsOf,
} from '../../sdk';
import { APPOINTMENT, GRAVE_FROM, stakesOf, THREAT, TROUBLE, warnsOfLoss } from './importance';
import { type BUILT_IN_CATEGORIES, REPLY_NEEDED, REVIEW, SUMMARIZE, TODO } from './labels';

const PROMOTION: Cues = [
  /\b\d\d ?% (?:off|rabatt|de (?:reduction|remise|descuento))|\b(?:shop|buy|order) now\b|\bfree shipping|\blimited time|\b(?:promo|discount|coupon) code/,
  /\b(?:sale|deals?|offers?|discounts?|half price|don't miss|last chance|save (?:up to )?[$€£]?\d+|early[- ]bird|webinar|conference|win an?|survey|donate|upgrade)\b/,
  /\b(?:sparen sie|rabatt\w*|gutschein\w*|angebote?|soldes|promo\w*|offres?|profitez|rebajas|ofertas?|descuentos?|ahorra|sconto|korting)\b|セール|割引|クーポン|キャンペーン|优惠/,
];

/** A lender's offer and a forced sale are no advertisements, so these leave out the words that have two meanings. */
const ADVERTISING: Cues = [
  ...PROMOTION.slice(0, 1),
  /\b(?:(?:sale|offer|deal|promotion)s? (?:ends|expires)|deals|offers|discounts?|vouchers?|coupons?|rewards?|points|don't miss|last chance|early[- ]bird|webinar|survey|upgrade|rabatt\w*|gutschein\w*|soldes|rebajas|descuentos?)\b/,
];

/** Something went wrong that would otherwise have seen to itself. */
const FAILED_PAYMENT: Cues = [
  /\b(?:payment|charge|card|renewal|debit) (?:\w+ ){0,4}(?:failed|declined|unsuccessful|(?:could not|couldn't) be|(?:did not|didn't) go through)/,
  /\b(?:unable to|couldn't|could not) (?:process|charge|collect)/,
  /\bzahlung .{0,30}fehlgeschlagen|\bkonnten? .{0,40}nicht (?:abgebucht|eingezogen|abbuchen)/,
  /\b(?:paiement|prelevement) .{0,30}(?:echoue|refuse|rejete)|\bechec (?:du|de) (?:paiement|prelevement)/,
  /\bpago .{0,30}(?:fallido|rechazado)|\bno (?:hemos podido|pudimos|se pudo) (?:procesar|cobrar)/,
  /\bpagamento (?:non riuscito|rifiutato|recusado)|\bbetaling (?:is )?mislukt/,
  /(?:決済|支払い?|引き?落と?し).{0,10}(?:失敗|できません)|(?:付款|支付|扣款)失败/,
];

/** Something that the owner must do, whoever says so. */
const OBLIGATION: Cues = [
  /(?<!\bno (?:further )?)\baction (?:is )?(?:required|needed)|(?<!\b(?:no|nothing|(?<!(?:not|n't) (?:yet )?)(?:paid|settled) \w+) )\b(?:overdue|past due|unpaid|outstanding (?:balance|invoice|amount))\b|\bupdate your (?:payment|billing|card)/,
  /(?<!next )\b(?:payment|invoice|bill|rent|balance|timesheet|report|form|book|return|application)s?\b(?:[^.]|\.\d|\. it){0,50}\bdue (?:on|by|in|date|back|tomorrow|\w+day|\d)|\b(?:amount|total|balance) due\b|\bplease (?:pay|sign|upload|submit|complete|renew|approve)\b/,
  /\byour\b[^.]{0,60}\bbe (?:filed|served|lodged|received) (?:by|before|within|no later)|\bmust be (?:paid|signed|submitted|returned|renewed|completed|filed)|[$€£][\d.,]{1,12} is (?:now )?(?:due|payable)|\battendance is (?:required|mandatory)|\bapprove or (?:reject|decline)|\bcheck-in is (?:now )?open/,
  /\b(?:all (?:staff|employees|members|tenants|residents|parents|students)|everyone) (?:must|needs? to|(?:are|is) required to)\b(?! (?:be|have|know|see)\b)/,
  /\byour\b.{0,100}\bwill (?:stop working|be (?:suspended|deleted|closed|deactivated|disabled))\b/,
  /\bzur (?:unterschrift|freigabe)\b|\b(?:a signer|pour signature|para (?:su )?firmar?|revisar y firmar)\b/,
  /\bassigned (?:\S+ ){0,6}to you\b|\bassigned you\b|\brequested your (?:review|signature|approval)|\b(?:signature|review|approval) (?:is )?(?:requested|required)|\breview and sign|\b(?:awaiting|waiting for|needs) your (?:signature|approval|review)/,
  /\byour (?:\S+ ){0,3}(?:domain|certificate|licen[cs]e|passport|card|password|membership|subscription|policy|registration|permit)\b.{0,40}\b(?:expires|will expire|has expired|is expiring|about to expire)|\b(?:verify|confirm) your (?:e-?mail|account|identity|address)/,
  /\b(?:mahnung|zahlungserinnerung|uberfallig|zahlbar bis|fallig am|handlungsbedarf|aktion erforderlich)\b|\bbitte (?:uberweisen|unterschreiben|unterzeichnen|verlangern)|\b(?:dir|ihnen) zugewiesen/,
  /\b(?:impayee?|action requise|a (?:regler|payer) avant|(?:veuillez|merci de) (?:regler|signer|renouveler)|arrive a expiration)\b/,
  /\bpago .{0,30}(?:pendiente|vencido)|\b(?:accion (?:requerida|necesaria)|factura (?:vencida|pendiente)|pendiente de (?:pago|firma))\b/,
  /\bpagamento (?:scaduto|pendente)|\bbetalingsherinnering/,
  /支払い?期[限日]|未払|未納|要対応|署名(?:依頼|をお願い)|更新手続|逾期/,
];

/** A duty that is put to nobody: "The form has to be back". With a deadline in the same sentence, it is the reader's. */
const DUTY =
  /(?<!\b(?:i|we|he|she|they|ich|wir|je|nous|baby|my \w+) )\b(?:(?:is|are) due(?! to)|must|(?:has|have|needs?) to be|muss|mussen|doit|doivent|deben?)\b(?! (?:ich|wir)\b)/;

/** How a periodical describes itself, and how a mailing that has no list's headers ends. */
const PERIODICAL = /\bin (?:this|the \w+) issue\b|\bissn\b|\bvol\. \d|\bheadlines\b/;
const SUBSCRIBED = /\b(?:you(?:'re| are)|because you) subscribed\b|\bsubscription changes|\bnot receive future/;

const PAID = /(?<!\b(?:past|previous) )\b(?:amount|balance|total) due\W{0,3}(?:[a-z]{3} ?)?0[.,]00\b/;

/** The matter is closed, or closes by itself. */
const SETTLED: Cues = [
  PAID,
  /\bno (?:further )?action (?:is )?(?:needed|required|necessary)|\b(?:don't|do not) (?:need|have) to do anything|\bnothing (?:you need )?to do\b|\b(?:paid in full|(?:is now|has now been) paid)|\b(?:charged|debited|collected|paid|renews?) automatically|\bautomatically (?:be )?(?:charged?|debit(?:ed)?|renew(?:ed)?)/,
  /\bnichts (?:weiter )?(?:zu )?tun\b|\bkein handlungsbedarf|\bautomatisch (?:\w+ ){0,4}(?:abgebucht|eingezogen)|\baucune action|\bpreleve automatiquement|\bno (?:tienes?|necesitas?) (?:que )?hacer nada|(?:手続き|対応)は(?:不要|必要ありません)/,
];

/** Automatic mail that is worth a look although nothing is owed. */
const ALERT: Cues = [
  /\bsecurity (?:alert|notice|advisory|incident)|\b(?:new|unusual|suspicious|unrecogni[sz]ed) (?:sign-?in|log-?in|device|activity)|\bpassword (?:was|has been) (?:changed|reset)|\b(?:two-(?:step|factor)|2-step|recovery (?:e-?mail|phone))\b.{0,40}\b(?:turned|changed|disabled|added|removed)|\bdata breach|\b(?:verification|security|one-time) code/,
  /\b(?:flight|train|booking|appointment|reservation|order)\b.{0,40}\b(?:cancell?ed|delayed|rescheduled|changed)|\b(?:outage|mentioned you|(?:build|run|deploy|deployment|backup|job) failed)\b/,
  /\b(?:sicherheits(?:warnung|hinweis)|neue anmeldung|alerte de securite|nouvelle connexion|alerta de seguridad|nuevo inicio de sesion|avviso di sicurezza|alerta de seguranca|beveiligingsmelding)\b|セキュリティ(?:通知|警告)|新しい.{0,8}ログイン|不審な|安全提醒/,
];

/** Subjects of calendar mail that wants no answer. */
const CALENDAR_NEWS: Cues = [
  /^(?:accepted|declined|tentative|cancell?ed|angenommen|zugesagt|abgelehnt|abgesagt|accepte|refuse|annule|aceptad|rechazad|cancelad|承諾|辞退|キャンセル)|^[^:]{0,25}(?:cancell?ed|abgesagt|annule|cancelado)[^:]{0,15}:/,
];

interface Mail {
  message: Message;
  owner: Owner;
  /** The owner has written to this sender before. */
  knownCorrespondent: boolean;
}

interface Verdict {
  label: (typeof BUILT_IN_CATEGORIES)[number];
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
  if (hasCue(folded, FAILED_PAYMENT)) return { label: TODO, reason: 'A payment has failed.' };
  // An advertisement also gives orders and deadlines, but nothing is lost by ignoring it.
  const isPressed = setsTask(text) || (THREAT.test(folded) && !hasCue(folded, ALERT) && !hasCue(folded, BULK));
  const isOwed = hasCue(folded, OBLIGATION) || (isPressed && !hasCue(folded, PROMOTION));
  if (isOwed && !hasCue(folded, SETTLED)) {
    return { label: TODO, reason: 'An automatic notice of something you must do.' };
  }
  if (hasCue(folded, ALERT)) return { label: REVIEW, reason: 'An automatic alert that is worth a look.' };
  if (APPOINTMENT.test(folded) && findFacts(text).some(({ kind }) => kind === 'time') && !hasCue(folded, PROMOTION)) {
    return { label: REVIEW, reason: 'A notice of an appointment.' };
  }
  return { label: SUMMARIZE, reason: routine };
}

/** Articles talk of deadlines and breaches too, so in a long mailing only the subject counts. */
function sortBulk(message: Message, routine: string): Verdict {
  const text = withoutLinks(message.text).length > 2 * OPENING_CHARS ? message.subject : openingOf(message);
  return countCues(fold(text), PROMOTION) >= 2 ? { label: SUMMARIZE, reason: routine } : sortByWording(text, routine);
}

function sortNotice(message: Message, routine: string): Verdict {
  const opening = openingOf(message);
  return PERIODICAL.test(fold(opening)) ? sortBulk(message, routine) : sortByWording(opening, routine);
}

/** Nobody waits for one reader of a broadcast to answer, but it may set them all a task. */
function sortBroadcast(message: Message): Verdict {
  const verdict = sortBulk(message, 'An announcement to many people.');
  if (verdict.label === TODO) return { label: TODO, reason: 'An announcement of something you must do.' };
  return isFromPublisher(message) ? verdict : { label: REVIEW, reason: 'It went to many people at once.' };
}

function sortAsks(asks: Ask[], { message, owner }: Mail): Verdict {
  const when = hasDeadline(message.text) ? ', with a deadline' : '';
  const toAnswer = asks.find(({ wants }) => wants === 'answer');
  if (!toAnswer) return { label: TODO, reason: `You are asked to do something${when}.` };
  if ('refusal' in replyEnvelope(message, owner)) {
    return { label: TODO, reason: `You are asked for something${when}, but the sender takes no replies.` };
  }
  const what = { question: 'asks you a question', request: 'asks you for an answer', proposal: 'makes a proposal' };
  return { label: REPLY_NEEDED, reason: `The sender ${what[toAnswer.kind]}${when}.` };
}

function sortListMail(mail: Mail): Verdict {
  const { message, owner } = mail;
  const isInTo = addressedAs(message, owner).startsWith('to');
  const asks = asksOfOwner(message, owner, isInTo);
  if (asks.length > 0) return sortAsks(asks, mail);
  if (isInTo && message.unread) return { label: REVIEW, reason: message.unread };
  if (isInTo) return { label: REVIEW, reason: 'List mail addressed to you that asks nothing of you.' };
  return { label: SUMMARIZE, reason: 'Discussion on a mailing list, not addressed to you.' };
}

function sortPersonalMail(mail: Mail): Verdict {
  const { message, owner } = mail;
  const addressed = addressedAs(message, owner);
  const ownAsks = asksOfOwner(message, owner);
  if (ownAsks.length > 0) return sortAsks(ownAsks, mail);
  if (message.unread) return { label: REVIEW, reason: message.unread };
  if (asksIn(message).length > 0) return { label: REVIEW, reason: 'What it asks is put to someone else.' };
  if (addressed === 'cc') return { label: REVIEW, reason: 'You are copied in, and nothing is asked of you.' };
  const sentences = ownSentences(message.text).map(fold);
  const folded = sentences.join(' ');
  if (!hasCue(folded, SETTLED)) {
    if (hasCue(folded, OBLIGATION))
      return { label: TODO, reason: 'It tells of something you must pay, sign or renew.' };
    if (sentences.some((each) => (DUTY.test(each) || THREAT.test(each)) && hasDeadline(each))) {
      return { label: TODO, reason: 'It sets you a deadline.' };
    }
  }
  if (stakesOf(message) >= GRAVE_FROM) return { label: REVIEW, reason: 'It tells of something serious.' };
  return { label: REVIEW, reason: 'A personal message that asks nothing of you.' };
}

/** One sign of a mailing is enough where the mail greets nobody, and is as long as an article or says what it is. */
function looksLikeMailing({ text, from }: Message, folded: string): boolean {
  const signs = countCues(folded, BULK);
  if (signs >= 2 || PUBLISHER_MAILBOX.test(from.email)) return true;
  // A formal letter greets its reader below the letterhead.
  if (text.split('\n', 15).some((line) => greetedIn(line) !== undefined)) return false;
  const isLong = text.length > 2 * OPENING_CHARS;
  const isPeriodical = PERIODICAL.test(folded.slice(0, OPENING_CHARS));
  return SUBSCRIBED.test(folded) || [isLong, signs > 0, isPeriodical].filter(Boolean).length >= 2;
}

function sortUnmarkedMail(mail: Mail): Verdict {
  const { message, owner, knownCorrespondent } = mail;
  const isNoteToSelf = isOwnAddress(message.from.email, owner) && message.replyTo.length === 0;
  if (isNoteToSelf && findAsks(message.text).length > 0)
    return { label: TODO, reason: 'A reminder from your own address.' };
  // Someone who passes on a newsletter, or answers one, has not written it.
  if (knownCorrespondent || isForwardSubject(message.subject) || 'in-reply-to' in message.headers) {
    return sortPersonalMail(mail);
  }
  const folded = fold(`${message.subject} ${message.text}`);
  if (readsLikePitch(message)) return { label: SUMMARIZE, reason: 'It reads like a sales pitch from a stranger.' };
  if (looksLikeMailing(message, folded)) return sortBulk(message, 'It looks like bulk mail.');
  const isAutomatic = (hasCue(folded, MACHINE_WRITTEN) || /^automated /.test(folded)) && message.replyTo.length === 0;
  return isAutomatic ? sortNotice(message, 'It says that it was sent automatically.') : sortPersonalMail(mail);
}

function sortByKind(mail: Mail): Verdict {
  const { message } = mail;
  switch (automationOf(message)) {
    case 'bounce':
      return { label: TODO, reason: 'A message of yours was not delivered.' };
    case 'auto-reply':
      return { label: REVIEW, reason: 'An automatic reply, such as an absence notice.' };
    case 'delivery-notice':
      return { label: REVIEW, reason: 'News of a delivery, which has not failed.' };
    case 'reaction':
      return { label: REVIEW, reason: 'A reaction to a message.' };
    case 'invitation':
      return hasCue(fold(message.subject), CALENDAR_NEWS)
        ? { label: REVIEW, reason: 'News about an event in your calendar.' }
        : { label: TODO, reason: 'An invitation to accept or decline.' };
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

/** "Please see the attached" asks for whatever the file does. An invitation's file only repeats its mail. */
function withAttachedText(mail: Mail): Verdict {
  const { message } = mail;
  const verdict = sortByKind(mail);
  const attached = attachmentTexts(message).map((text) => text.slice(0, 2 * OPENING_CHARS));
  if (attached.length === 0 || verdict.label === REPLY_NEEDED || automationOf(message) === 'invitation') return verdict;
  const whole = sortByKind({ ...mail, message: { ...message, text: [...attached, message.text].join('\n\n') } });
  const isOwedMore = whole.label === REPLY_NEEDED || (whole.label === TODO && verdict.label !== TODO);
  return isOwedMore && !hasCue(fold(message.text), SETTLED)
    ? { ...whole, reason: `${whole.reason} It is in the attachment.` }
    : verdict;
}

/** A notice of something grave is worth a look even if it asks for nothing in so many words. */
function withStakes(verdict: Verdict, message: Message): Verdict {
  const kind = automationOf(message);
  // Banks and insurers send notices as they send newsletters, but a notice is short.
  const isNotice = kind === 'notification' || (kind !== 'discussion-list' && message.text.length < OPENING_CHARS);
  if (verdict.label !== SUMMARIZE || !isNotice) return verdict;
  const opening = fold(openingOf(message));
  const stakes = stakesOf(message);
  const isBrief = kind === 'notification' && message.text.length < OPENING_CHARS;
  const isGrave =
    (isBrief ? stakes > 0 || TROUBLE.test(opening) : stakes >= GRAVE_FROM - Number(kind === 'notification')) &&
    /\byour?\b|\b(?:ihre?n?|votre|vos|sus?)\b/.test(opening) &&
    !hasCue(opening, [...SETTLED, ...PROMOTION, PERIODICAL]);
  if (isGrave) return { label: REVIEW, reason: 'An automatic notice of something serious.' };
  const selling = kind === 'notification' ? ADVERTISING : [...ADVERTISING, ...PROMOTION, ...BULK];
  return warnsOfLoss(message) && !isFromPublisher(message) && !hasCue(opening, [...SETTLED, ...selling, PERIODICAL])
    ? { label: REVIEW, reason: 'An automatic notice of something that runs out.' }
    : verdict;
}

/** Sorts by headers and wording alone. In doubt it prefers `reply_needed`, since a missed reply costs the most. */
export function sortWithoutModel(mail: Mail): Verdict {
  const verdict = withStakes(withAttachedText(mail), mail.message);
  return isForged(mail.message) && verdict.label === TODO
    ? { label: REVIEW, reason: 'It urges you to act, but its sender could not be verified.' }
    : verdict;
}

/** Grammar, and the words with which people describe any kind of mail. */
const STOP_WORDS = `the and for from with about that this these those when whenever which who whose what where any anything all
  every everything some someone something anyone other are was were been being has have had does can could will would should
  you your our their them they its his her mine such like also only into than then there regarding related relating concerning
  mail email message thread send sent sender write written ask asking mention contain include including need want get new
  please label thing people person one open company business work time day week today good make take give
  look come use help question request information update der die das den dem ein eine einen einer und oder von mit fur uber wenn alle mein meine
  nachricht nachrichten geht les des une pour avec sur dans quand qui que tout tous mes mon courriel concernant los las una
  del para por con sobre cuando todo todos mis correo mensaje`;

/** What follows these words describes mail that does not belong. */
const EXCEPTION = /\b(?:not|never|except|excluding|unless|nicht|ausser|sauf|excepto|salvo)\b/;
const UNSPACED_WORD = /[\u4e00-\u9fff]{2,}|[\u30a1-\u30fc]{2,}/g;
const UNSPACED_STOP_WORDS = /^(?:メール|メッセージ|場合|関連|連絡|邮件)$/;

function stem(word: string): string {
  const singular = word.replace(/ies$/, 'y').replace(/(?<=ung)en$|(?<=\w\w[^s])s$/, '');
  return singular.replace(/(?<=\w{4})(?:ing|ed|e)$/, '').replace(/(?<=\w{3})(\w)\1$/, '$1');
}

function stemsOf(folded: string): string[] {
  return wordsOf(folded.replace(/[\u3040-\u9fff]/g, ' '))
    .filter((word) => word.length > 2 && word.length < 40)
    .map(stem);
}

function termsOf(folded: string): string[] {
  const stopStems = new Set(stemsOf(STOP_WORDS));
  const unspaced = (folded.match(UNSPACED_WORD) ?? []).filter((word) => !UNSPACED_STOP_WORDS.test(word));
  return unique([...stemsOf(folded).filter((each) => !stopStems.has(each)), ...unspaced]);
}

/** Words of many meanings, or of all kinds of mail. */
const COMMON_WORDS = `order payment report problem issue service account customer client supplier meeting project team office
  document reminder notice change review schedule product price offer application contract delivery booking event support
  broken water house property tenant money market system online number detail status confirm confirmation subject call date plan list form file note link free home room rent cost sale offer post test item part
  line name news show talk meet visit trip book card rate role case deal data site user view late paid`;

function isDistinctive(term: string): boolean {
  return /[\u30a1-\u9fff]/.test(term) || (term.length >= 4 && !stemsOf(COMMON_WORDS).includes(term));
}

function occurrencesIn(text: string): (term: string) => number {
  const folded = fold(withoutLinks(text));
  const stems = stemsOf(folded);
  return (term) =>
    /[\u30a1-\u9fff]/.test(term) ? folded.split(term).length - 1 : stems.filter((each) => each === term).length;
}

/**
 * Whether a message fits a category that the owner described, judged by shared words. A wrong match is worse than a
 * miss, so one word decides only if it is the topic's own name, or a rare word in the subject.
 */
export function matchesDescription(message: Message, { label, when }: { label: string; when: string }): boolean {
  const [wanted = '', ...exceptions] = fold(when).split(EXCEPTION);
  const terms = termsOf(`${fold(label)} ${wanted}`);
  const excluded = termsOf(exceptions.join(' ')).filter((term) => !terms.includes(term));
  const inSubject = occurrencesIn(message.subject);
  const inText = occurrencesIn(message.text);
  if (excluded.some((term) => inSubject(term) > 0)) return false;
  if (/\b(?:unpaid|outstanding|overdue)\b/.test(wanted) && PAID.test(fold(openingOf(message)))) return false;
  const names = terms.length === 1 ? terms : termsOf(fold(label));
  const found = terms.filter((term) => inSubject(term) + inText(term) > 0);
  const isNamed = names.length > 0 && names.every((term) => found.includes(term));
  if (found.length < 2 && !isNamed && !found.some((term) => isDistinctive(term) && inSubject(term) > 0)) return false;
  if (found.some((term) => inSubject(term) > 0)) return true;
  // The longer the text, the likelier a word turns up by chance.
  const mentions = terms.reduce((sum, term) => sum + inText(term), 0);
  return mentions >= 2 + Math.floor(message.text.length / 1500);
}
