// Who sends bulk mail, how much of it is opened, and whom the owner has asked to stop.

import {
  type AgentContext,
  automationOf,
  BULK,
  type Cues,
  clip,
  countCues,
  DAY,
  type Effect,
  existing,
  fingerprint,
  fold,
  hasCue,
  isFromPublisher,
  isOwnAddress,
  isWritable,
  type Message,
  type Owner,
  organisationOf,
  rememberList,
  type Search,
  unsubscribeOffer,
  unwrap,
} from '../../sdk';

/** Subjects of bills, receipts and security notices, which a shop may send from its newsletter's address. */
const VITAL_SUBJECT: Cues = [
  /\b(?:invoice|receipt|overdue|past due)\b|\byour (?:\S+ ){0,3}(?:bill|statement|payment|refund)\b|\b(?:bill|payment|renewal) (?:is |was )?(?:due|ready|failed|declined|reminder|notice)/,
  /\b\w*(?:rechnung|mahnung|quittung)\b|\b(?:zahlungserinnerung|factur[ae]|fattura|fatura|factuur|faktura|recibo|ricevuta|boleto|echeance)\b|請求|領収|支払|账单|发票|청구/,
  /\b(?:reset|changed?) (?:\w+ )?password|\bpassword (?:\w+ ){0,2}(?:reset|changed)|\b(?:new|unusual) (?:sign-?in|log-?in)|\b(?:verification|security) code|\bsicherheitswarnung/,
];
const BILL_TEXT: Cues = [
  /\b(?:amount|total|balance|payment) (?:is )?due\b|\binvoice (?:no\b|number|#|\w*-?\d|is (?:attached|ready|due))|\byour (?:\w+ )?(?:invoice|bill) (?:for|of|is)\b/,
  /\b(?:rechnungs(?:nummer|betrag)|zahlbar bis|montant (?:du|a regler)|(?:importe|total) a pagar|importo dovuto|te betalen)\b|請求金額|应付金额/,
];
/** A charge, a debt or a change to what the owner holds. An advertisement names prices too, but says none of this. */
const OWN_AFFAIRS: Cues = [
  /^bill (?:for|no)\b|\b(?:you owe|payable (?:by|on|within)|please pay|unpaid (?:balance|bill|amount)|outstanding (?:balance|amount)|your total is|(?:will|could not|couldn't|unable to) (?:charge|debit|bill) (?:you|\W?\d)|you(?:'ll| will| have|'ve| were) (?:be |been )?(?:charged|billed))/,
  /\byour (?:\S+ ){0,2}(?:account|subscription|membership|plan|policy|contract|domain|trial|card|order|booking|reservation|appointment|flight|train|trip)s? (?:\S+ ){0,5}(?:(?:auto-)?renew(?:s|ed)|will (?:renew|expire|end)|expire[sd]|cancell?ed|delayed|rescheduled|changed|confirmed|declined|charged|suspended|locked|closed)\b/,
  /\b(?:ihre?|deine?) \w*(?:konto|abo|abonnement|vertrag|mitgliedschaft|karte|bestellung|buchung|reservierung|termin|flug|zug) (?:\S+ ){0,7}(?:verlangert|storniert|annulliert|gestrichen|verspatet|verschoben|geandert|bestatigt|abgelehnt|belastet|gesperrt|gekundigt|endet)\b|\b(?:abgebucht|offene[rn]? betrag|fallig am)\b/,
  /\bvotre (?:compte|abonnement|contrat|carte|commande|reservation|rendez-vous|vol|train) (?:\S+ ){0,6}(?:(?:renouvel|annul|retard|report|modifi|confirm|refus|debit|bloqu|expir|resili)ee?|suspendu)\b|\b(?:sera preleve|serez (?:debite|preleve)|impaye|a (?:payer|regler) avant)/,
  /\b[st]u (?:cuenta|suscripcion|contrato|tarjeta|pedido|reserva|cita|vuelo|tren) (?:\S+ ){0,6}(?:(?:cancel|retras|modific|confirm|rechaz|bloque|renov)ad[oa]|suspendida|renovara|renueva|vence|caduca)\b|\b(?:cobraremos|se (?:le |te )?(?:cobrara|cargara)|(?:pago|saldo) pendiente)\b/,
  /(?:予約|注文|契約|アカウント|カード|便).{0,20}(?:(?:キャンセル|変更|停止|更新|ロック)(?:され|とな|のお知らせ)|遅延|確定しま)|欠航|自動更新され|引き落と|未払|支払い?期[限日]/,
];
const SUBSCRIBED = /\byou(?:'re| are| have)? subscribed\b|\bto stop receiving\b/;
const POSTING_HEADERS = ['list-post', 'mailing-list', 'x-beenthere'];
const BILL_CHARS = 1200;
const FOOTER_CHARS = 3000;

/** By its headers or its address, and not only by its wording. */
export function isMailing(message: Message): boolean {
  return automationOf(message) === 'newsletter' || isFromPublisher(message);
}

/** Mail to many that can be missed without harm. A person's mail, a reply and a bill never are. */
export function isBulk(message: Message, owner: Owner): boolean {
  const { from, subject, text, headers, attachments } = message;
  const isPersonal = 'in-reply-to' in headers || 'x-original-sender' in headers || isOwnAddress(from.email, owner);
  if (from.email === '' || isPersonal) return false;
  const isVital =
    hasCue(
      fold([subject, ...attachments.map(({ filename }) => filename.replace(/_/g, ' '))].join(' ')),
      VITAL_SUBJECT,
    ) || hasCue(fold(text.slice(0, BILL_CHARS)), BILL_TEXT);
  if (isVital) return false;
  const automation = automationOf(message);
  if (automation === 'newsletter' || automation === 'notification') return true;
  const footer = fold(text.slice(-FOOTER_CHARS));
  const hasFooter = countCues(footer, BULK) + Number(SUBSCRIBED.test(footer)) + Number(hasSerial(from.email)) >= 2;
  // A list that names no address to post to, and signs off as a mailing does, only announces.
  if (automation === 'discussion-list') return hasFooter && !POSTING_HEADERS.some((name) => name in headers);
  return !automation && (isFromPublisher(message) || hasFooter);
}

/** Read sentence by sentence, so that "your account" in one does not join "expires" in the next. */
export function isAboutOwnAffairs({ subject, text }: Message): boolean {
  const sentences = [subject, ...text.slice(0, BILL_CHARS).split(/[!?。]|(?<!\d)\.\s|\n\s*\n/)];
  return sentences.some((each) => hasCue(fold(each), OWN_AFFAIRS));
}

const hasSerial = (email: string): boolean =>
  organisationOf(email) !== undefined && /\d{5}|\+.*\d|^(?=(?:.*\d){4}).{16}/.test(email.split('@')[0] ?? '');

/** The sender's address, or its domain if the address has a serial number and so changes with each mailing. */
export function senderOf({ from: { email } }: Message): string {
  return hasSerial(email) ? email.slice(email.lastIndexOf('@')) : email;
}

export const mailFrom = (source: string): Search => ({ from: source.replace(/^@/, '') });

/** Stored data holds nothing from anyone's mail, so a sender is known by a fingerprint and the id of a message. */
interface SenderRef {
  key: string;
  messageId: string;
}

export interface Sender extends SenderRef {
  count: number;
  firstAt: number;
  lastAt: number;
  /** Its newest mail offers a safe way to unsubscribe. */
  hasOffer?: boolean;
}

/** A sender whom the owner has asked to stop. */
export interface Unsubscribed extends SenderRef {
  at: number;
  /** When Mailroom first saw mail that it sent after its two weeks were up. */
  ignoredAt?: number;
}

export type Named<T> = T & { source: string; name: string; message: Message };

const SENDERS = 'senders';
const UNSUBSCRIBED = 'unsubscribed';
const NAME_CHARS = 40;
const HALF_LIFE = 14 * DAY;
const GRACE = 14 * DAY;

export const keyOf = (message: Message): string => fingerprint(senderOf(message));

export const sendersIn = ({ memory }: AgentContext): Sender[] => memory.recall<Sender[]>(SENDERS) ?? [];

export const unsubscribedIn = ({ memory }: AgentContext): Unsubscribed[] =>
  memory.recall<Unsubscribed[]>(UNSUBSCRIBED) ?? [];

export const rememberUnsubscribed = (all: Unsubscribed[]): Effect => rememberList(UNSUBSCRIBED, all);

/** Reads one message's headers for each. A sender whose message has been deleted is left out until it writes again. */
export function withNames<T extends SenderRef>(senders: T[], { mail }: AgentContext): Named<T>[] {
  const messages = existing(mail.headers(senders.map(({ messageId }) => messageId)));
  return senders.flatMap((sender) => {
    const message = messages.find(({ id }) => id === sender.messageId);
    if (!message) return [];
    const source = senderOf(message);
    return [{ ...sender, source, name: clip(message.from.name, NAME_CHARS) || source, message }];
  });
}

export interface Mailing {
  message: Message;
  /** The sorter did not take it for routine mail. */
  isSuspicious: boolean;
}

function withMailing(known: Sender | undefined, { message, isSuspicious }: Mailing): Sender {
  const { id, date } = message;
  const hasOffer = isSuspicious || 'refusal' in unsubscribeOffer(message) ? undefined : true;
  return {
    ...(known && known.lastAt > date ? known : { key: keyOf(message), messageId: id, lastAt: date, hasOffer }),
    count: (known?.count ?? 0) + 1,
    firstAt: Math.min(known?.firstAt ?? date, date),
  };
}

function noteIgnoredRequests(mailings: Mailing[], context: AgentContext): Effect[] {
  const before = unsubscribedIn(context);
  const after = before.map((request) => {
    const late = mailings.find(({ message }) => keyOf(message) === request.key && message.date >= request.at + GRACE);
    return late ? { ignoredAt: context.now, ...request, messageId: late.message.id } : request;
  });
  return after.some((request) => !before.includes(request)) ? [rememberUnsubscribed(after)] : [];
}

/** When the list is full, the senders go that wrote least, with silence counting against them, so a new one can rise. */
export function countMailings(mailings: Mailing[], context: AgentContext): Effect[] {
  if (mailings.length === 0) return [];
  const senders = new Map(sendersIn(context).map((sender) => [sender.key, sender]));
  for (const mailing of mailings) {
    const key = keyOf(mailing.message);
    if (isWritable({ source: senderOf(mailing.message), label: 'mute' }))
      senders.set(key, withMailing(senders.get(key), mailing));
  }
  const weight = ({ count, lastAt }: Sender): number => Math.log2(count) + lastAt / HALF_LIFE;
  const leastFirst = [...senders.values()].sort((a, b) => weight(a) - weight(b));
  return [rememberList(SENDERS, leastFirst), ...noteIgnoredRequests(mailings, context)];
}

export type RankedSender = Named<Sender> & { opened: number };

const MOST_RANKED = 20;
const MOST_COUNTED = 500;

/** The busiest senders, by how much of their mail is unopened. That changes after sorting, so Gmail's id lists tell. */
export function rankSenders(senders: Sender[], context: AgentContext): RankedSender[] {
  const busiest = withNames([...senders].sort((a, b) => b.count - a.count).slice(0, MOST_RANKED), context);
  const searches = busiest.flatMap(({ source, firstAt }) => {
    const all = { ...mailFrom(source), after: firstAt - 1000 };
    return [all, { ...all, label: 'UNREAD' }];
  });
  const counts = context.mail.search(searches, MOST_COUNTED).map((found) => unwrap(found).length);
  return busiest
    .map((sender, at) => {
      const [found = 0, unread = 0] = counts.slice(2 * at);
      return { ...sender, count: Math.max(sender.count, found), opened: found - unread };
    })
    .sort((a, b) => b.count - b.opened - (a.count - a.opened) || b.count - a.count);
}
