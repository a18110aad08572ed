import { lazy, unique } from '../core/lists';
import type { Document } from '../core/ports/knowledge';
import { formatDate, formatDay } from '../core/time';
import { type Fact, findFacts, supportIn } from '../mail/facts';
import type { Message } from '../mail/message';
import { textsOf } from '../mail/model-text';
import { isWrittenByOwner } from '../mail/owner';
import { emailsOf } from '../mail/parties';
import { clip } from '../mail/text';
import { type Availability, freeQuarterHours } from './evidence';
import type { ReplyData } from './prompt';

/** A fact that a draft states. Without a source it is flagged: nothing that the drafter was given supports it. */
export interface Receipt {
  fact: string;
  /** A document's name, or words such as "Ben's message of 3 March". */
  source?: string;
  /** The thread of a message that is the source. */
  threadId?: string;
}

/** What the sidebar shows beside a draft. It holds the draft's own words and the names of sources, but nobody's mail. */
export interface DraftDetails {
  /** The owner's instructions for this draft, oldest first. */
  turns: string[];
  /** For the owner alone. */
  note: string;
  receipts: Receipt[];
  /** What the owner must fill in, without the square brackets. */
  gaps: string[];
}

/** All that a draft may take facts from. The samples of the owner's voice are in the data, but never count. */
export interface Material {
  data: ReplyData;
  documents: Document[];
  /** Those of the draft being refined, whose evidence is not looked up again. */
  receipts: Receipt[];
}

type Source = Omit<Receipt, 'fact'> & { supports(fact: Fact): boolean };

const NAME_CHARS = 40;
/** "[text](link)" is a link, not a gap. */
const GAP = /\[([^[\]]{1,300})\](?!\()/g;

function sourceOf(source: string, text: string, threadId?: string): Source {
  const support = lazy(() => supportIn(text));
  return { source, threadId, supports: (fact) => fact.text === text || support()(fact) };
}

function messageSource(message: Message, { owner, timeZone }: ReplyData): Source {
  const { from, replyTo, to, cc, subject, text, date, threadId } = message;
  const whose = isWrittenByOwner(message, owner) ? 'Your' : `${clip(from.name || from.email, NAME_CHARS)}'s`;
  const day = formatDate(date, timeZone).replace(/^\S+ /, '');
  const addresses = emailsOf([from, ...replyTo, ...to, ...cc]);
  return sourceOf(`${whose} message of ${day}`, [subject, text, ...addresses].join('\n'), threadId);
}

/** Ten o'clock is free on some day or other, so only the days that the draft names count. */
function calendarSource(availability: Availability, facts: Fact[]): Source {
  const dates = facts.filter(({ kind }) => kind === 'date');
  const exact = dates.filter(({ text }) => /\d/.test(text));
  const named = exact.length > 0 ? exact : dates;
  const days = freeQuarterHours(availability).filter(({ day }) => named.length === 0 || named.some(supportIn(day)));
  const { source, supports } = sourceOf(
    'Your calendar',
    days.map(({ day, times }) => `${day}: ${times.join(', ')}`).join('\n'),
  );
  return { source, supports: (fact) => isAboutTime(fact) && supports(fact) };
}

function isAboutTime({ kind }: Fact): boolean {
  return kind === 'date' || kind === 'time';
}

/** The texts that a link in the draft may come from. */
export function linkSources({ data, documents, receipts }: Material): string[] {
  const { message, earlier, turns = [], lessons = [], evidence = {}, owner } = data;
  const mail = [message, ...earlier, ...(evidence.mail ?? [])];
  return [
    ...turns,
    ...lessons,
    ...[...(evidence.passages ?? []), ...documents].map(({ text }) => text),
    ...receipts.flatMap(({ fact, source }) => (source ? [fact] : [])),
    ...mail.flatMap(textsOf),
    ...emailsOf([owner, ...owner.identities]),
  ];
}

/** Each amount, date, time, link and address in the draft, with the first source that states it. */
function receiptsFor(body: string, { data, documents, receipts }: Material): Receipt[] {
  const { message, earlier, turns = [], lessons = [], evidence = {}, owner, now, timeZone } = data;
  const facts = findFacts(body);
  const instructions = sourceOf('Your instruction', turns.join('\n'));
  const calendar = evidence.availability ? [calendarSource(evidence.availability, facts)] : [];
  const mail = [message, ...[...earlier].reverse(), ...(evidence.mail ?? [])].map((each) => messageSource(each, data));
  const written = [...(evidence.passages ?? []), ...documents].map(({ name, text }) => sourceOf(name, text));
  const others = [
    ...receipts.flatMap(({ fact, source, threadId }) => (source ? [sourceOf(source, fact, threadId)] : [])),
    sourceOf('A lesson from your edits', lessons.join('\n')),
    sourceOf('Your address', emailsOf([owner, ...owner.identities]).join('\n')),
    sourceOf("Today's date", formatDay(now, timeZone)),
  ];
  return facts.map((fact) => {
    // A price most likely comes from the owner's documents, but a "Friday" in them is seldom the Friday meant.
    const likeliest = isAboutTime(fact) ? [...calendar, ...mail, ...written] : [...written, ...mail];
    const { source, threadId } = [instructions, ...likeliest, ...others].find(({ supports }) => supports(fact)) ?? {};
    return { fact: fact.text, source, threadId };
  });
}

function gapsIn(body: string): string[] {
  return unique([...body.matchAll(GAP)].map(([, name = '']) => name.trim())).filter((name) => /\p{L}/u.test(name));
}

const CHARS = { turn: 500, fact: 200, gap: 80, factInReason: 40 };
const MOST = { turns: 10, gaps: 10, factsInReason: 3 };

const isFlagged = ({ source }: Receipt): boolean => source === undefined;

export function detailsOf(body: string, note: string, material: Material): DraftDetails {
  return {
    turns: (material.data.turns ?? []).slice(-MOST.turns).map((turn) => clip(turn, CHARS.turn)),
    note,
    receipts: receiptsFor(body, material).map((receipt) => ({ ...receipt, fact: clip(receipt.fact, CHARS.fact) })),
    gaps: gapsIn(body)
      .slice(0, MOST.gaps)
      .map((gap) => clip(gap, CHARS.gap)),
  };
}

/** What to give up when the details do not fit: sourced facts first, then older turns, and flagged facts last. */
export function shorten(details: DraftDetails): DraftDetails | undefined {
  const { receipts, turns } = details;
  const lastSourced = receipts.map(isFlagged).lastIndexOf(false);
  if (lastSourced >= 0) return { ...details, receipts: receipts.filter((_, at) => at !== lastSourced) };
  if (turns.length > 1) return { ...details, turns: turns.slice(1) };
  return receipts.length > 0 ? { ...details, receipts: receipts.slice(0, -1) } : undefined;
}

export function warningAbout(receipts: Receipt[]): string {
  const flagged = receipts.filter(isFlagged).map(({ fact }) => `"${clip(fact, CHARS.factInReason)}"`);
  if (flagged.length === 0) return '';
  const more = flagged.length > MOST.factsInReason ? ` and ${flagged.length - MOST.factsInReason} more` : '';
  return ` Check it: no source was found for ${flagged.slice(0, MOST.factsInReason).join(', ')}${more}.`;
}
