// What the owner is told about a draft: where each fact comes from, what has no source, and what is left to fill in.

import { essence } from '../core/fingerprint';
import { groupBy, lazy, zip } from '../core/lists';
import { dayWritten } from '../core/mail-time';
import type { Document } from '../core/ports/knowledge';
import { formatDate, formatDay, localDate } from '../core/time';
import { attachmentTexts } from '../mail/attachments';
import { daysMeant, type Fact, findFacts, readingsOf, supportIn } from '../mail/facts';
import type { Message } from '../mail/message';
import { textsOf } from '../mail/model-text';
import { ownSentences } from '../mail/own-words';
import { addressesOf, isWrittenByOwner } from '../mail/owner';
import { emailsOf } from '../mail/parties';
import { clip } from '../mail/text';
import { commitmentsIn } from './commitments';
import { type Availability, freeQuarterHours } from './evidence';
import { gapsIn, isAnswerGap, ownersWords } from './gaps';
import type { ReplyData } from './prompt';
import { type Claim, claimsIn, readSource, statementsAbout, type Verdict } from './statements';
import { checkWeekday, isDayNamedIn, sumFor, timeConvertedFrom } from './worked-out';

/** A fact or a commitment in a draft. Without a source it is flagged: nothing that the drafter was given supports it. */
export interface Receipt {
  fact: string;
  /** A document's name, or words such as "Ben's message of 3 March" or "Worked out: 25p × 9,000". */
  source?: string;
  /** The thread of a message that is the source. */
  threadId?: string;
  /** That message. The card looks its sentence up, since no mail is stored. */
  messageId?: string;
  /** The sentence of a document that is the source. */
  quote?: string;
  /** For a flagged one, what speaks against it. */
  doubt?: string;
}

/** What the sidebar shows beside a draft. It holds the draft's words and the owner's documents, but nobody's mail. */
export interface DraftDetails {
  /** The owner's instructions for this draft, oldest first. */
  turns: string[];
  /** For the owner alone. */
  note: string;
  /** Names the attachments that the draft was written without. */
  unread?: string;
  receipts: Receipt[];
  /** What the owner must fill in, without the square brackets. */
  gaps: string[];
  /** By gap, the passage that best matches it. */
  hints?: Record<string, { source: string; quote: string }>;
  /** The draft's length, by which to tell that its stored text was shortened. */
  chars?: number;
}

/** All that a draft may take facts from. The samples of the owner's voice are in the data, but never count. */
export interface Material {
  data: ReplyData;
  documents: Document[];
  /** The agent's standing instructions, which may tell it to accept or decline. */
  instructions?: Document;
  /** Those of the draft being refined, whose evidence is not looked up again. */
  receipts: Receipt[];
  /** The passages of the owner's documents that match a text. */
  search(text: string): Document[];
}

// Sources

interface Source extends Pick<Receipt, 'threadId' | 'messageId'> {
  source: string;
  check(claim: Claim, today: string): Verdict | undefined;
  /** Whether its sentences may be stored. */
  isQuoted?: boolean;
}

const NAME_CHARS = 40;

const todayOf = ({ now, timeZone }: ReplyData): string => localDate(now, timeZone);

const isAboutTime = ({ kind }: Fact): boolean => kind === 'date' || kind === 'time';

/** One that is true of whatever has its values. */
function plainSource(source: string, text: string): Source {
  const support = lazy(() => supportIn(text));
  return { source, check: (claim) => (support()(claim) ? { isTrue: true } : undefined) };
}

function documentSource({ name, text }: Document, data: ReplyData): Source {
  return { source: name, isQuoted: true, check: readSource({ name, text, day: todayOf(data), isDocument: true }) };
}

function nameOf(message: Message, { owner, timeZone }: ReplyData): string {
  const { from, date } = message;
  const whose = isWrittenByOwner(message, owner) ? 'Your' : `${clip(from.name || from.email, NAME_CHARS)}'s`;
  return `${whose} message of ${formatDate(date, timeZone).replace(/^\S+ /, '')}`;
}

function readMessage(message: Message, timeZone: string): Source['check'] {
  const { from, replyTo, to, cc, subject, text, links = [] } = message;
  const addresses = [...emailsOf([from, ...replyTo, ...to, ...cc]), ...links.map(({ url }) => url)];
  const all = [text, subject, ...addresses].join('\n\n');
  return readSource({ name: '', text: all, day: dayWritten(message, timeZone), isDocument: false });
}

/** The sentence of a message that states the fact, as it is used in the draft. */
export function sentenceIn(message: Message, fact: string, draft: string, timeZone: string): string | undefined {
  const claim = [...claimsIn(draft), ...claimsIn(fact)].find(({ text }) => text === fact);
  const quote = claim && readMessage(message, timeZone)(claim, dayWritten(message, timeZone))?.quote;
  return quote === fact ? undefined : quote;
}

function messageSources(message: Message, data: ReplyData): Source[] {
  const { id: messageId, threadId, attachments } = message;
  const day = dayWritten(message, data.timeZone);
  const files = attachments.map(({ filename, text = '' }) => ({
    source: `${clip(filename, NAME_CHARS)}, in ${nameOf(message, data).replace(/^Your/, 'your')}`,
    threadId,
    check: readSource({ name: filename, text, day, isDocument: false }),
  }));
  return [{ source: nameOf(message, data), threadId, messageId, check: readMessage(message, data.timeZone) }, ...files];
}

/** Ten o'clock is free on some day or other, so only the days that the draft names count. */
function calendarSource(availability: Availability, facts: Fact[]): Source {
  const dates = facts.filter(({ kind }) => kind === 'date');
  const exact = dates.filter(({ text }) => /\d/.test(text));
  const named = exact.length > 0 ? exact : dates;
  const days = freeQuarterHours(availability).filter(({ day }) => named.length === 0 || named.some(supportIn(day)));
  const { source, check } = plainSource(
    'Your calendar',
    days.map(({ day, times }) => `${day}: ${times.join(', ')}`).join('\n'),
  );
  return { source, check: (claim, today) => (isAboutTime(claim) ? check(claim, today) : undefined) };
}

/** The thread, newest first, and then what was looked up. */
function mailOf({ message, earlier, later = [], evidence = {} }: ReplyData): Message[] {
  return [message, ...later, ...[...earlier].reverse(), ...(evidence.mail ?? [])];
}

const documentsIn = ({ data, documents }: Material): Document[] => [...(data.evidence?.passages ?? []), ...documents];

const typedByOwner = ({ turns = [] }: ReplyData): string => turns.map(ownersWords).join('\n');

/** The texts that a link in the draft may come from. */
export function linkSources(material: Material): string[] {
  const { data, receipts } = material;
  return [
    typedByOwner(data),
    ...(data.lessons ?? []),
    ...documentsIn(material).map(({ text }) => text),
    ...receipts.flatMap(({ fact, source }) => (source ? [fact] : [])),
    ...mailOf(data).flatMap(textsOf),
    ...emailsOf(addressesOf(data.owner)),
  ];
}

// Facts

const isFlagged = ({ source }: Receipt): boolean => source === undefined;

/** Gives each claim the first source that truly states it. */
function sourceFinder(claims: Claim[], material: Material): (claim: Claim) => Receipt {
  const { data } = material;
  const { lessons = [], evidence = {}, owner, now, timeZone } = data;
  const today = todayOf(data);
  const instructions = plainSource('Your instruction', typedByOwner(data));
  const calendar = evidence.availability ? [calendarSource(evidence.availability, claims)] : [];
  const mail = mailOf(data).flatMap((each) => messageSources(each, data));
  const written = documentsIn(material).map((each) => documentSource(each, data));
  const others = [
    plainSource('A lesson from your edits', lessons.join('\n')),
    plainSource('Your address', emailsOf(addressesOf(owner)).join('\n')),
    plainSource("Today's date", formatDay(now, timeZone)),
  ];
  return (claim) => {
    const fact = claim.text;
    // "The 9th of next month" is also looked for as the date that it means.
    const spellings = [
      claim,
      ...(isRelativeDate(claim) ? daysMeant(claim, today) : []).map((text) => ({ ...claim, text })),
    ];
    // A price most likely comes from the owner's documents, but a "Friday" in them is seldom the Friday meant.
    const likeliest = isAboutTime(claim) ? [...calendar, ...mail, ...written] : [...written, ...mail];
    let doubt: string | undefined;
    for (const { source, threadId, messageId, isQuoted, check } of [instructions, ...likeliest, ...others]) {
      const [verdict] = spellings.flatMap((each) => check(each, today) ?? []);
      const quote = isQuoted ? verdict?.quote : undefined;
      if (verdict?.isTrue) return { fact, source, threadId, messageId, quote };
      if (verdict)
        doubt ??= `${source} has this value, but seems to mean something else${quote ? `: "${quote}"` : '.'}`;
    }
    const carried = material.receipts.find((each) => each.fact === fact && !isFlagged(each));
    return doubt || !carried ? { fact, doubt } : carried;
  };
}

const isRelativeDate = (fact: Fact): boolean => readingsOf(fact).some((reading) => / month \d/.test(reading));

/** How a fact without a source follows from those that have one. */
function workOut(claim: Claim, stated: Fact[], material: Material): string | undefined {
  const { data } = material;
  const { message, timeZone } = data;
  if (claim.kind === 'amount') {
    const thread = mailOf(data).flatMap((each) => [each.text, ...attachmentTexts(each)]);
    const about = `${claim.sentence}\n${message.text}`;
    const rows = documentsIn(material).flatMap(({ text }) => statementsAbout(about, text).slice(0, 3));
    return sumFor(claim, {
      stated,
      prices: [...rows, ...thread].flatMap(findFacts),
      texts: [typedByOwner(data), ...thread],
    });
  }
  const where = nameOf(message, data);
  if (claim.kind === 'date')
    return isDayNamedIn(message, claim, todayOf(data), timeZone) ? `the day meant in ${where}` : undefined;
  const theirs = claim.kind === 'time' && timeConvertedFrom(message, claim, timeZone);
  return theirs ? `${theirs} in ${where}, on your clock` : undefined;
}

function factReceipts(body: string, material: Material): Receipt[] {
  const claims = claimsIn(body);
  const sourced = zip(claims, claims.map(sourceFinder(claims, material)));
  const stated: Fact[] = sourced.flatMap(([claim, receipt]) => (isFlagged(receipt) ? [] : [claim]));
  const receipts = sourced.map(([claim, receipt]): Receipt => {
    const { fact } = receipt;
    const weekday = checkWeekday(claim, todayOf(material.data));
    if (weekday && !weekday.agrees) return { fact, doubt: `${weekday.because}.` };
    if (!isFlagged(receipt)) return receipt;
    const how = weekday?.because ?? workOut(claim, stated, material);
    if (!how) return receipt;
    // A total may build on the one before it.
    stated.push(claim);
    return { fact, source: `Worked out: ${how}` };
  });
  // A value that is used twice is listed once, and flagged if either use is.
  return [...groupBy(receipts, ({ fact }) => fact).values()].flatMap(
    (uses) => uses.find(isFlagged) ?? uses.slice(0, 1),
  );
}

// Commitments

const NOT_PROMISED = 'You have not made this commitment.';

/** Only the owner can make one: a policy in a document, or the sender's demand, is no decision about this mail. */
function commitmentReceipts(body: string, { data, instructions }: Material): Receipt[] {
  const own = [...data.earlier].reverse().filter((message) => isWrittenByOwner(message, data.owner));
  return commitmentsIn(body).map(({ sentence: fact, saidIn }): Receipt => {
    if (saidIn(typedByOwner(data)) || essence(typedByOwner(data)).includes(essence(fact)))
      return { fact, source: 'Your instruction' };
    const earlier = own.find(({ text }) =>
      commitmentsIn(ownSentences(text).join('\n\n')).some(({ sentence }) => saidIn(sentence)),
    );
    if (earlier) return { fact, source: nameOf(earlier, data), threadId: earlier.threadId };
    const quote = instructions?.source.startsWith('PRESET') ? undefined : saidIn(instructions?.text ?? '');
    return quote
      ? { fact, source: instructions?.name, quote: clip(quote, CHARS.quote) }
      : { fact, doubt: NOT_PROMISED };
  });
}

// The details that are stored with a draft

const CHARS = { turn: 500, fact: 200, quote: 240, factInReason: 40 };
const MOST = { turns: 10, gaps: 10, factsInReason: 3 };

function hintFor(about: string, { search }: Material): { source: string; quote: string } | undefined {
  const [passage] = search(about);
  if (!passage) return undefined;
  const [best = passage.text] = statementsAbout(about, passage.text).filter((each) => !passage.name.endsWith(each));
  return { source: passage.name, quote: clip(passage.text.length <= CHARS.quote ? passage.text : best, CHARS.quote) };
}

export function detailsOf(body: string, note: string, material: Material): DraftDetails {
  const gaps = gapsIn(body).slice(0, MOST.gaps);
  const hints = gaps.flatMap(({ name, context }) => {
    const hint = hintFor(`${isAnswerGap(name) ? '' : name} ${context}`, material);
    return hint ? [[name, hint] as const] : [];
  });
  const receipts = [...commitmentReceipts(body, material), ...factReceipts(body, material)];
  return {
    turns: (material.data.turns ?? []).slice(-MOST.turns).map((turn) => clip(turn, CHARS.turn)),
    note,
    receipts: receipts.map((receipt) => ({ ...receipt, fact: clip(receipt.fact, CHARS.fact) })),
    gaps: gaps.map(({ name }) => name),
    hints: hints.length > 0 ? Object.fromEntries(hints) : undefined,
    chars: body.length,
  };
}

/** What to give up when the details do not fit: sourced facts first, then hints and older turns, and flagged facts last. */
export function shorten(details: DraftDetails): DraftDetails | undefined {
  const { receipts, turns, hints } = details;
  const lastSourced = receipts.map(isFlagged).lastIndexOf(false);
  if (lastSourced >= 0) return { ...details, receipts: receipts.filter((_, at) => at !== lastSourced) };
  if (hints) return { ...details, hints: undefined };
  if (turns.length > 1) return { ...details, turns: turns.slice(1) };
  return receipts.length > 0 ? { ...details, receipts: receipts.slice(0, -1) } : undefined;
}

export function warningAbout(receipts: Receipt[]): string {
  const flagged = receipts.filter(isFlagged).map(({ fact }) => `"${clip(fact, CHARS.factInReason)}"`);
  if (flagged.length === 0) return '';
  const more = flagged.length > MOST.factsInReason ? ` and ${flagged.length - MOST.factsInReason} more` : '';
  return ` Check it: no source was found for ${flagged.slice(0, MOST.factsInReason).join(', ')}${more}.`;
}
