// When a mail is due and how much it matters: from the verdict, what is at stake, and how the owner treats its sender.

import {
  type Ask,
  addDays,
  addressedAs,
  asksIn,
  asksOfOwner,
  attachmentTexts,
  automationOf,
  byDayWritten,
  type Cues,
  checkedDue,
  countCues,
  dayWritten,
  dueDateIn,
  findFacts,
  firstDayIn,
  fold,
  greetedIn,
  hasCue,
  type Importance,
  isBroadcast,
  isForged,
  isForwardSubject,
  isFromPerson,
  type Message,
  namesPerson,
  type Owner,
  ownSentences,
  withoutLinks,
} from '../../sdk';
import type { Verdict } from './labels';
import { isOwed, SUMMARIZE } from './labels';

/** A consequence that follows unless the reader acts, whatever it is. */
export const THREAT =
  /\b(?:unless|if (?:we|i|you|it|this|\w+ is) (?:do not|don't|fail to|(?:is )?not)|otherwise|failure to|or (?:we|it|the \w+|your \w+) (?:will|may))\b[^.]{0,90}\b(?:lose|lost|cancel\w*|withdraw\w*|suspend\w*|clos(?:e|ed|ure)|lapse|expire|forfeit\w*|fined|a fine|stop|miss|void|reject\w*|refused|revoked|deactivated|struck|returned|destroyed|proceedings)\b|\b(?:failing which|failure to comply|(?:on hold|paused|frozen|suspended|blocked) until you|(?:cannot|can't) (?:proceed|close|complete|go ahead|file) (?:\w+ ){0,3}(?:without|until)|andernfalls|faute de (?:quoi|reglement|paiement|reponse)|a defaut de|sous peine|de lo contrario|si no (?:paga|abona|recibimos))\b|ない場合.{0,30}(?:停止|解除|失効|取り?消)/;

/** People say these all day, but a machine only when something is wrong. */
export const TROUBLE = /\b(?:ha(?:s|ve) (?:failed|not been)|be unable to|(?:is|are) missing|being held)\b/;

export const APPOINTMENT =
  /\b(?:appointment|booked (?:in )?for|your (?:flight|interview)|ihre?n? \w*termin|terminerinnerung|votre rendez-vous|[st]u cita)\b|ご予約/;

/** What is costly to miss, one kind to a line, so that several kinds count for more than one said twice. */
const STAKES: Cues = [
  // Courts and lawyers.
  /\b(?:court (?:date|hearing|order|deadline|filing|proceedings)|(?:the|county|district|high|claims|in|to) court|the judge|court case|litigation hold|deposition|arbitration|solicitors?|sue you|tribunal|subpoena|summons|lawsuit|legal (?:action|proceedings|notice)|(?:default|summary) judge?ment|cease and desist|statement of (?:claim|defen[cs]e)|letter before|witness statement|infring(?:es?|ement)|injunction|(?:commence|issue|start) proceedings|we act for|bailiffs?|(?:the|a|your) hearing|hearing (?:is|on|date)|\w*gerichts?|klage\w*|abmahnung|mahnbescheid|mise en demeure|assignation|huissier|juzgado|demanda judicial|burofax)\b|裁判所|訴[状訟]|法的措置/,
  // Losing a contract, a home, cover or a service.
  /\b(?:terminat(?:e[sd]?|ion|ing)|evict\w+|notice to (?:quit|vacate)|foreclos\w+|breach of (?:the )?(?:contract|agreement)|(?:not (?:be )?|non-?)renew(?:ing|al|ed)?|(?:cancel\w*|end(?:ing)?) (?:our|the|your) (?:contract|agreement|lease|policy|account)|will (?:lapse|be (?:suspended|cancell?ed|disconnected|cut off|revoked|deleted|closed|deactivated|forfeited|released))|lapses|vacate|(?:been|is|are) (?:suspended|frozen|revoked)|auto(?:matically |-)renews? for|kundig\w+|gesperrt|resili\w+|rescisi?on|rescindir|desahucio)\b|解約|契約を?(?:解除|終了)|利用停止/,
  // Debts and pay.
  /\b(?:final (?:notice|demand|reminder|warning)|(?<!\bno )overdue|past due|arrears|debt collect\w+|collections? agency|payroll|salaries|chargeback|insufficient funds|penalt(?:y|ies)|late fees?|(?:payment|charge|debit|transfer) (?:has |was )?(?:failed|declined|bounced|returned|rejected)|mahnung|inkasso|impayee?|dernier rappel|impag(?:o|ad[oa])|ultimo aviso)\b|督促|未払|滞納/,
  // Authorities and papers that run out.
  /\b(?:tax (?:return|office|authority|bill|filing|assessment)|vat return|hmrc|irs|audit(?:ors?)?|regulator|inspector|an offen[cs]e|visa (?:application|appointment|interview|expires)|(?:work|residence) permit|immigration|jury (?:duty|service)|(?:passport|licen[cs]e|domain|certificate|insurance|policy|permit|lease)\b.{0,50}\bexpir\w+|finanzamt|steuererklarung|impots|urssaf|hacienda|agencia tributaria)\b|税務署|確定申告|在留/,
  // Decisions that wait for the owner.
  /\b(?:sign-?off|board (?:meeting|approval|resolution|pack|papers?|vote|minutes)|the board|term sheet|(?:job|formal|written) offer|offer (?:letter|of employment)|purchase order|countersign\w*|your (?:signature|approval|consent)|exchange (?:of )?contracts|tender|resign(?:ation|ing)?|grievance|vorstand\w*|aufsichtsrat|freigabe|conseil d'administration|demission|consejo de administracion)\b|取締役会|決裁|内定/,
  // Health and safety.
  /\b(?:smell of gas|gas leak|carbon monoxide|flood(?:ed|ing)|burst pipe|no (?:heating|hot water)|fire (?:alarm|brigade)|emergency|ambulance|hospital|intensive care|surgery|biopsy|(?:test|scan|blood|lab) results|injur(?:y|ed)|(?:product|safety|urgent) recall|recall(?:ing|ed)? (?:of|notice|batch)|allergic|passed away|funeral|gasgeruch|notfall|ruckruf|krankenhaus|wasserschaden|fuite de gaz|hopital|fuga de gas|emergencia)\b|ガス漏れ|リコール|入院|事故/,
  // A customer on the way out.
  /\b(?:formal complaint|unacceptable|(?:mov\w+|switch\w*) to (?:another|a competitor|a different)|tak\w+ our business|lose (?:the|our|your|this) (?:\w+ )?(?:deal|contract|account|client|customer|grant|funding|deposit|place|slot|booking|house|flat))\b/,
  THREAT,
  // Security, and what has stopped working.
  /\b(?:data (?:breach|leak)|security (?:incident|breach)|unauthori[sz]ed (?:access|transaction|payment|charge)|compromised|ransomware|fraud(?:ulent)?|(?:production|site|checkout|server|system) is down|flight\b.{0,40}\bcancell?ed|datenleck|betrug\w*|fraude)\b|不正(?:アクセス|利用)|情報漏/,
];

/** Stakes in words that are seldom used lightly, or about someone else. */
const GRAVE: Cues = [
  /\b(?:notice (?:of (?:termination|cancellation|default|eviction|non-?renewal|hearing|breach)|to (?:quit|vacate|terminate))|(?:termination|eviction|recall|formal) notice|(?:we|i)(?: \w+){0,4} (?:terminat(?:e|ing)|cancel(?:l?ing)?|not (?:be )?renew(?:ing)?|end(?:ing)?) (?:our|the|your) (?:\w+ ){0,2}(?:contract|agreement|lease|tenancy)|(?:contract|agreement|lease|tenancy|policy|cover)\b[^.]{0,40}\b(?:will (?:be )?|has been |is )(?:terminat|cancel|laps)\w+|final (?:notice|demand|warning)|letzte mahnung|fristlos\w*|mise en demeure)\b/,
  /\b(?:against you|you (?:are|have been) (?:summoned|served|required to (?:appear|attend))|(?:take|begin|start|commence) legal|your sign-?off|my resignation|decided to resign|(?:smell of|smells? like) gas|gas leak|carbon monoxide|intensive care|passed away|your (?:\w+ ){0,2}(?:biopsy|surgery|visa|payroll)|(?:we|i) (?:have )?(?:suffered|detected|discovered) (?:\w+ ){0,2}(?:breach|ransomware)|stop using (?:it|the|this))\b/,
];

const URGENT: Cues = [
  /(?<!\b(?:not|nothing|nicht|pas|no es) )\b(?:urgent\w*|asap|immediately|right away|time[- ](?:sensitive|critical)|action required|last chance to respond|dringend|umgehend|sofort|de inmediato)\b|至急|緊急|紧急/,
];

const RELAXED: Cues = [
  /\b(?:no (?:rush|hurry)|not urgent|nothing urgent|whenever you|just for fun|keine eile|eilt nicht|rien d'urgent|pas urgent|sin prisa|no hay prisa)\b|急ぎ(?:では|ませ)/,
];

/** Confidence tricks speak of courts, boards and large sums too. */
const TOO_GOOD: Cues = [
  /\b(?:next of kin|beneficiary|lottery|you have won|million (?:united states |us )?dollars|strictly confidential|business proposal|gift cards?|(?:click|order|call) (?:here|now)|to be removed|100% (?:free|guaranteed|risk))/,
];

/** Mail says what it is about at the top. Further down come footers, which are full of legal words. */
const OPENING_CHARS = 900;
const SMALL_PRINT =
  /\b(?:this (?:e-?mail|message|communication)\b.{0,80}\b(?:confidential|privileged|intended)|if you are not the intended).*/;
const PASSED_ON = /^-{2,} ?(?:forwarded|original message)/im;
const OWN_NOTICES = ['notification', 'newsletter', 'bounce'];
const CROWD = 8;
/** With no model, mail of this weight is of high importance. */
const HIGH_FROM = 6;

function openingOf(message: Message): string {
  const texts = [message.text, ...attachmentTexts(message)].map((text) =>
    withoutLinks(text.slice(0, 4 * OPENING_CHARS)),
  );
  return texts.map((text) => fold(text).slice(0, OPENING_CHARS).replace(SMALL_PRINT, '')).join(' ');
}

/** In a long text, words of weight occur by chance. */
const isLong = ({ text }: Message): boolean => text.length > 2 * OPENING_CHARS;

/** The stakes of a mail in grave words. */
export const GRAVE_FROM = 5;

/** From 0 to 7. A word in the subject, or a second kind of stake, is less likely to be there by chance. */
export function stakesOf(message: Message): number {
  const [subject, opening] = [fold(message.subject), openingOf(message)];
  const kinds = countCues(`${subject} ${opening}`, STAKES);
  const isGrave = hasCue(`${subject} ${opening}`, GRAVE);
  if ((kinds === 0 && !isGrave) || hasCue(opening, TOO_GOOD) || isForged(message)) return 0;
  return (isGrave ? GRAVE_FROM : 3) + Number(kinds > 1) + Number(hasCue(subject, STAKES));
}

function namesLargeSum(text: string): boolean {
  return findFacts(text).some(
    ({ kind, text }) => kind === 'amount' && /\d[,. ']?\d{3}|\d ?(?:k|m|bn|mil)/i.test(text) && !/[¥円]/.test(text),
  );
}

export function isAskedDirectly(message: Message, owner: Owner): boolean {
  return (
    isFromPerson(message) &&
    (addressedAs(message, owner) === 'to-alone' || namesPerson(message.text.slice(0, 200), owner))
  );
}

/** What is said of a right, a place or a service that is about to go. */
const LOSS =
  /\b(?:(?:will|would|shall|can) ?(?:not|no longer)|won't|can't|(?:have|has) (?:not|yet to)|haven't|unless|without|in the absence of|if (?:\w+ ){0,3}(?:not|no)|not (?:\w+ ){1,2}by|after (?:that|which)|valid until|runs? out|ends|will end|ending(?! (?:in )?\d{3})|expir\w+|laps\w+|cancell?ed|removed|deleted|withdrawn|waived|abandoned|forfeit\w*|nicht mehr|\w*frist|sans reponse|delai|plazo)\b/;
/** "Today" and "tomorrow" are said in passing, and are soon over. */
const DAYS_OF_NOTICE = { least: 2, most: 60 };

function namesDayAhead(message: Message): boolean {
  const writtenOn = dayWritten(message, 'UTC');
  return ownSentences(message.text.slice(0, OPENING_CHARS)).some((sentence) => {
    const day = /\d/.test(sentence) ? (firstDayIn(sentence, writtenOn) ?? '') : '';
    return day >= addDays(writtenOn, DAYS_OF_NOTICE.least) && day <= addDays(writtenOn, DAYS_OF_NOTICE.most);
  });
}

/** It names a coming day, and something that ends or cannot happen. That holds for stakes which no list names. */
export function warnsOfLoss(message: Message): boolean {
  const opening = openingOf(message);
  return LOSS.test(opening) && !hasCue(opening, TOO_GOOD) && !isForged(message) && namesDayAhead(message);
}

/** The weight for being a letter to the owner, or a notice that needs them. */
function weighAsOwnAffair(message: Message, { due }: Verdict, owner: Owner): number {
  const { subject, text } = message;
  const kind = automationOf(message);
  if (isLong(message) || (kind && !OWN_NOTICES.includes(kind))) return 0;
  const hasStakes = stakesOf(message) > 0;
  const forLoss = warnsOfLoss(message) ? 4 : Number(namesDayAhead(message)) * 2;
  if (kind) return forLoss > 2 || hasStakes || due || kind === 'bounce' || TROUBLE.test(text) ? HIGH_FROM + forLoss : 0;
  if (isForwardSubject(subject) || PASSED_ON.test(text)) return forLoss;
  const isNamed = namesPerson(text, owner);
  if (addressedAs(message, owner) !== 'to-alone' && !isNamed) return forLoss;
  const isLetter = isNamed || greetedIn(text) !== undefined || (hasStakes && text.length < OPENING_CHARS / 2);
  return (isLetter ? HIGH_FROM : 4) + forLoss;
}

function isOneOfCrowd(message: Message, owner: Owner): boolean {
  const kind = automationOf(message);
  if (kind === 'notification' || (kind === 'newsletter' && message.text.length < OPENING_CHARS)) return false;
  const isList = kind === 'newsletter' || kind === 'discussion-list';
  const isWide = message.to.length + message.cc.length > CROWD || isBroadcast(message, owner);
  const isBystander = addressedAs(message, owner) === 'cc' && !namesPerson(message.text.slice(0, OPENING_CHARS), owner);
  return (isList || isWide || isBystander) && !isAskedDirectly(message, owner);
}

/** Ranks mail of the same importance, and with no model decides it. */
function weigh(message: Message, { label, due }: Verdict, owner: Owner): number {
  if (label === SUMMARIZE) return 0;
  const text = `${fold(message.subject)} ${openingOf(message)}`;
  const stakes = stakesOf(message);
  const signs: [applies: boolean, weight: number][] = [
    [isOwed(label), 1],
    [due !== undefined, 1],
    [hasCue(text, URGENT), 1],
    [namesLargeSum(text), 1],
    [message.isFromCorrespondent === true, 2],
    [(isOwed(label) || stakes > 0) && isAskedDirectly(message, owner), 1],
    // A machine does not greet anyone, but a notice to the owner alone is about the owner's own affairs.
    [automationOf(message) === 'notification', 1],
    [stakes > 0 && stakes < GRAVE_FROM && isLong(message), -1],
    [hasCue(text, RELAXED), -2],
    [isOneOfCrowd(message, owner), automationOf(message) === 'discussion-list' ? -4 : -2],
    [hasCue(text, TOO_GOOD) || isForged(message), -4],
  ];
  return Math.max(
    0,
    signs.reduce((sum, [applies, weight]) => sum + (applies ? weight : 0), stakes),
  );
}

const MOVED =
  /\b(?:(?:moved|changed|extended|postponed|pushed|brought|rescheduled|shifted)(?: \w+){0,3} from|vom(?=.{1,30} auf )|(?:report|avanc|repouss|d[eé]plac)[eé]+s? du|(?:adelant|aplaz|cambi|traslad)\S+ del) ([^\n;]{1,30}?) (?:to|until|auf|au|al) /gi;

/** "Moved from 27 March to 12 March" reads as "by 12 March". A move between places stays as it is. */
function withoutOldDays(text: string, writtenOn: string): string {
  return text.replace(MOVED, (whole, old: string) =>
    /^(?:the )?\d\d?(?:st|nd|rd|th|\.)?$/.test(old) || dueDateIn(`by ${old}`, writtenOn) ? 'by ' : whole,
  );
}

/** "How did it go on Monday?" looks back, and "Are you busy this week?" sets no day. */
const SETS_NO_DAY =
  /^(?:\w+,? ){0,2}(?:did|was|were)\b(?! (?:\w+ )?(?:want|\w+ing)\b)|\b(?:this week|diese woche|cette semaine|esta semana)\b/;

/** A day in a question counts even without a "by": "Can we meet on Thursday?" must be answered by then. */
function dueByWording(
  message: Message,
  label: string,
  text: string,
  writtenOn: string,
  owner: Owner,
): string | undefined {
  if (label === SUMMARIZE || automationOf(message) === 'auto-reply') return undefined;
  const hasStakes = stakesOf(message) > 0;
  const isAppointment = !isFromPerson(message) && APPOINTMENT.test(fold(text.slice(0, OPENING_CHARS)));
  if (!isOwed(label) && !hasStakes && !isAppointment) return undefined;
  const asks = isOwed(label) ? asksOfOwner(message, owner) : [];
  const forward = asks.filter(({ kind, sentence }) => kind !== 'question' || !SETS_NO_DAY.test(fold(sentence)));
  const wordingOf = (some: Ask[]): string => some.map(({ sentence }) => sentence).join('\n\n');
  const isAboutItsDay = hasStakes || isAppointment || automationOf(message) === 'invitation';
  return (
    dueDateIn(withoutOldDays(wordingOf(asks), writtenOn), writtenOn) ??
    dueDateIn(withoutOldDays(text, writtenOn), writtenOn) ??
    firstDayIn(wordingOf(forward), writtenOn) ??
    (isAboutItsDay ? firstDayIn(text.slice(0, OPENING_CHARS), writtenOn) : undefined)
  );
}

/** Gives an earlier request another day, though it may ask for nothing itself. */
const MOVES_THE_DAY =
  /^(?!.*(?:not|n't|nicht)\b).*(?:\b(?:extended|instead|you have until|reicht|verlangert|suffi(?:t|ra)|prolongee?|ampliado)\b|(?:day|week|\d[\w ]{0,12}) is (?:also )?(?:fine|enough)|延長|で大丈夫)/;
const ADDS_A_REQUEST = /\b(?:also|p\.?s|auch|au(?:ss|ß)erdem|aussi|egalement|tambien|ademas)\b|また、/;

const sentenceThatMoves = ({ text }: Message): string =>
  ownSentences(text).find((sentence) => MOVES_THE_DAY.test(fold(sentence))) ?? '';

/** The day in "The deadline is extended to 20 March" or "Monday is fine too". */
export function movedDay(message: Message, timeZone: string): string | undefined {
  const writtenOn = dayWritten(message, timeZone);
  const sentence = withoutOldDays(sentenceThatMoves(message), writtenOn);
  return dueDateIn(sentence, writtenOn) || firstDayIn(sentence, writtenOn);
}

/**
 * The day of an open request after more mail. A second request with a later day must not hide the first one's.
 * `isAnother` says that it is a second one, whatever its wording.
 */
export function dueAfter(open: string | undefined, { due, about }: Verdict, isAnother = false): string | undefined {
  if (!open || !due || !about || due < open || sentenceThatMoves(about)) return due ?? open;
  const adds = asksIn(about).some(({ sentence }) => ADDS_A_REQUEST.test(fold(sentence)));
  return isAnother || adds ? open : due;
}

/** The due date of a verdict: the model's if the mail bears it out, or else the one that its wording gives. */
export function dueOf(
  messages: [Message, ...Message[]],
  verdict: Verdict,
  owner: Owner,
  timeZone: string,
): string | undefined {
  // A forged mail's deadline is there to hurry its reader.
  if (isForged(messages[0]) && !isOwed(verdict.label)) return undefined;
  const days = messages.flatMap((message) => {
    const { subject, headers } = message;
    const body = [message.text, ...attachmentTexts(message)].join('\n\n');
    const sentOn = dayWritten(message, timeZone);
    if (verdict.importance !== undefined)
      return byDayWritten(subject, body, sentOn).map(({ text, writtenOn }) => checkedDue(verdict.due, text, writtenOn));
    if (message !== messages[0]) return [];
    // The Friday in "Re: Figures by Friday" counts from the first mail, and must not move on with each reply.
    const isStale =
      'in-reply-to' in headers && firstDayIn(subject, sentOn) !== firstDayIn(subject, addDays(sentOn, -7));
    const parts = byDayWritten(isStale ? '' : subject, body, sentOn);
    return parts.map(({ text, writtenOn }) =>
      dueByWording(parts.length > 1 ? { ...message, text } : message, verdict.label, text, writtenOn, owner),
    );
  });
  return days.find((day) => day !== undefined && day === verdict.due) ?? days.find(Boolean);
}

/** A model reads better than these rules, so what it found important stays so. The owner's behaviour moves the rest. */
export function importanceOf(
  message: Message,
  verdict: Verdict,
  owner: Owner,
): { importance: Importance; weight: number } {
  const { label, due, importance: said } = verdict;
  const weight = weigh(message, verdict, owner);
  if (isForged(message) && !isOwed(label) && said !== 'low') return { importance: 'normal', weight: 0 };
  if (said === 'high') return { importance: 'high', weight: Math.max(weight, HIGH_FROM) + 3 };
  const isKnown = message.isFromCorrespondent === true;
  const isPersonal = isKnown && isOwed(label) && isAskedDirectly(message, owner);
  const isSlight = !isOwed(label) && !isKnown && !due && isOneOfCrowd(message, owner);
  if (said === 'low') return { importance: isPersonal ? 'normal' : 'low', weight };
  if ((said === undefined && weight >= HIGH_FROM) || (isPersonal && due)) return { importance: 'high', weight };
  const isLow =
    said === undefined ? label === SUMMARIZE || (isSlight && weight === 0) : isSlight && label !== SUMMARIZE;
  // No list of words knows all that can be at stake, so the owner's own affairs rank above other normal mail.
  const lift = label === SUMMARIZE ? 0 : weighAsOwnAffair(message, verdict, owner);
  return { importance: isLow ? 'low' : 'normal', weight: weight + lift };
}
