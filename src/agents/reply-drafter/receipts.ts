import {
  clip,
  type Document,
  emailsOf,
  type Fact,
  findFacts,
  formatDate,
  formatDay,
  isWrittenByOwner,
  lazy,
  type Message,
  supportIn,
  textsOf,
  unique,
} from '../../sdk';
import { type Availability, freeQuarterHours } from './evidence';
import type { ReplyData } from './prompt';
import type { Receipt } from './triage';

/** All that a draft may take facts from. The samples of the owner's voice are in the data, but never count. */
export interface Grounds {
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
export function linkSources({ data, documents, receipts }: Grounds): string[] {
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
export function receiptsFor(body: string, { data, documents, receipts }: Grounds): Receipt[] {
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
    // A price is best vouched for by the owner's documents, whereas their "Friday" is seldom the Friday meant.
    const likeliest = isAboutTime(fact) ? [...calendar, ...mail, ...written] : [...written, ...mail];
    const { source, threadId } = [instructions, ...likeliest, ...others].find(({ supports }) => supports(fact)) ?? {};
    return { fact: fact.text, source, threadId };
  });
}

export function gapsIn(body: string): string[] {
  return unique([...body.matchAll(GAP)].map(([, name = '']) => name.trim())).filter((name) => /\p{L}/u.test(name));
}
