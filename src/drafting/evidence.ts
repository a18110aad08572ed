import type { AgentContext } from '../core/agent';
import { attempt, type Result, unwrap } from '../core/errors';
import { groupBy, last, zip } from '../core/lists';
import { formatOffset, relativeDaysIn } from '../core/mail-time';
import type { Briefing, Document } from '../core/ports/knowledge';
import type { MailReader } from '../core/ports/mailbox';
import { addDays, DAY, formatDay, HOUR, instantOf, localDate, localTime, MINUTE } from '../core/time';
import { freeTimes, type Period, type WorkingHours } from '../core/working-time';
import { topicOf } from '../knowledge/topic';
import { findAsks } from '../mail/asks';
import { daysMeant, findFacts } from '../mail/facts';
import type { Message } from '../mail/message';
import { ownSentences } from '../mail/own-words';
import { fold } from '../mail/text';
import { findEarlierMail } from './earlier-mail';
import { type Assignment, instructionsFor } from './triage';

// Free times

const DAYS_AHEAD = 21;
const NOTICE = HOUR;
const QUARTER_HOUR = 15 * MINUTE;

/** What Calendar says about the coming days. */
export interface Availability {
  timeZone: string;
  until: number;
  /** Stretches after `until` that were read too. */
  later?: Period[];
  /** Undefined when Calendar could not be read, which says nothing about when the owner is free. */
  free?: Period[];
}

interface WorkingTime {
  hours: WorkingHours;
  days: number[];
}

const MEETING =
  /\b(?:meet\w*|call|talk|speak|chat|visit\w*|appointment|interview|demo|lunch|dinner|coffee|zoom|catch up|come (?:by|over|in|round)|(?:re)?schedule|availab\w+|free (?:on|at|for)|you free|suits?|works? for you|\w*termin|treffen|telefonieren|\w*gesprach|passt|besuch\w*|rendez-vous|reunion|rencontrer|appel\w*|disponible|cita|llamada|vernos|incontr\w+|riunione|appuntamento|reuniao|afspra\w+|afspreken)\b|打ち?合わ?せ|会議|面談|都合|会议|见面|有空/;
const A_WEEK = /\b(?:this|next) week|\b(?:diese|nachste)r? woche|semaine prochaine|proxima semana|[来今]週|[下这]周/;
/** A day further off is taken for a mention, not a proposal. */
const LATEST_PROPOSAL = 400 * DAY;
/** Days on either side of a proposed one, from which to offer another time. */
const DAYS_AROUND = 2;
const MOST_LATER_SPANS = 4;

/** Whether the text proposes to meet on some day or at some time, so that the reply will need the calendar. */
export function proposesTime(message: Message, timeZone: string): boolean {
  const text = ownSentences(message.text).join('\n');
  const kinds = findFacts(text).map(({ kind }) => kind);
  const namesDay =
    kinds.includes('date') || A_WEEK.test(fold(text)) || relativeDaysIn({ ...message, text }, timeZone).length > 0;
  if (MEETING.test(fold(`${message.subject} ${text}`))) return namesDay || kinds.includes('time');
  return namesDay && kinds.includes('time') && findAsks(text).some(({ kind }) => kind !== 'request');
}

/** The days around those named that lie beyond `until`, joined where they touch. */
function spansAround(days: string[], until: number, timeZone: string): Period[] {
  const spans: Period[] = [];
  for (const day of [...days].sort()) {
    const start = Math.max(until, instantOf(addDays(day, -DAYS_AROUND), 0, timeZone));
    const end = instantOf(addDays(day, DAYS_AROUND + 1), 0, timeZone);
    const previous = last(spans);
    if (end <= start || end > until + LATEST_PROPOSAL) continue;
    if (previous && start <= previous.end) previous.end = end;
    else spans.push({ start, end });
  }
  return spans.slice(0, MOST_LATER_SPANS);
}

/** Free times for the next three weeks, and around any later day that the texts name. Drafts share each request. */
export function calendarReader(
  working: WorkingTime,
  { calendar, now, timeZone }: AgentContext,
): Sources['availability'] {
  const from = Math.ceil((now + NOTICE) / QUARTER_HOUR) * QUARTER_HOUR;
  const until = instantOf(addDays(localDate(from, timeZone), DAYS_AHEAD + 1), 0, timeZone);
  const read = new Map<string, Period[] | undefined>();
  const freeIn = ({ start, end }: Period): Period[] | undefined => {
    const key = `${start} ${end}`;
    if (!read.has(key)) {
      const busy = calendar.busy(start, end);
      read.set(
        key,
        busy.ok ? freeTimes({ ...working, busy: busy.value, from: start, until: end, timeZone }) : undefined,
      );
    }
    return read.get(key);
  };
  return (texts) => {
    const soon = freeIn({ start: from, end: until });
    if (!soon) return { timeZone, until };
    const today = localDate(now, timeZone);
    const days = texts.flatMap(findFacts).flatMap((fact) => daysMeant(fact, today));
    const later = spansAround(days, until, timeZone).filter(freeIn);
    return { timeZone, until, later, free: [...soon, ...later.flatMap((span) => freeIn(span) ?? [])] };
  };
}

function byDay({ free = [], timeZone }: Availability): [string, Period[]][] {
  return [...groupBy(free, ({ start }) => `${formatDay(start, timeZone)} (${formatOffset(start, timeZone)})`)];
}

export function describeAvailability(availability: Availability): string {
  const { free, until, later = [], timeZone } = availability;
  if (!free) return 'The calendar could not be read. No times are known; offer none, and accept none.';
  const format = ({ start, end }: Period): string => {
    const [first, last] = [localTime(start, timeZone), localTime(end, timeZone)];
    return `${first.time}-${last.time}${first.date === last.date ? '' : ' the next day'}`;
  };
  const days = byDay(availability).map(([day, periods]) => `${day}: ${periods.map(format).join(', ')}`);
  const also = later.map(
    ({ start, end }) => ` and from ${formatDay(start, timeZone)} to ${formatDay(end - 1, timeZone)}`,
  );
  const span = `until ${formatDay(until - 1, timeZone)}${also.join('')}; nothing is known of other days`;
  if (days.length === 0) return `The owner has no free time ${span}.`;
  return [
    `Within working hours the owner is free only at these times, in ${timeZone}, ${span}. Accept one or offer up to three, leaving no [gap], unless the owner's notes or instructions rule out that day or reserve the choice of dates. Offer no public holiday.`,
    ...days,
  ].join('\n');
}

/** Each free day with every quarter hour in it, against which a draft's times are checked. */
export function freeQuarterHours(availability: Availability): { day: string; times: string[] }[] {
  const timesIn = ({ start, end }: Period): string[] => {
    const instants = [start, end];
    for (let at = Math.ceil(start / QUARTER_HOUR) * QUARTER_HOUR; at < end; at += QUARTER_HOUR) instants.push(at);
    return instants.map((instant) => localTime(instant, availability.timeZone).time);
  };
  return byDay(availability).map(([day, periods]) => ({ day, times: periods.flatMap(timesIn) }));
}

// One round of look-ups

export const LOOK_UPS = ['knowledge', 'earlier_mail', 'free_times'] as const;

/** What has been looked up for one draft. A part is undefined until it has been asked for. */
export interface Evidence {
  passages?: Document[];
  mail?: Message[];
  availability?: Availability;
}

export interface LookUpRequest extends Assignment {
  lookUps: (typeof LOOK_UPS)[number][];
  query: string;
  /** What an earlier round found. */
  evidence?: Evidence;
}

export interface Sources {
  briefing: Briefing;
  mail: MailReader;
  availability(texts: string[]): Availability;
}

/** Where the day of a meeting may be named: the message, the two before it, and the owner's instruction. */
export function textsNamingDays({ thread, message, earlier }: Assignment): string[] {
  return [message.subject, ...[...earlier.slice(-2), message].map(({ text }) => text), ...instructionsFor(thread)];
}

function merged<T extends { text: string }>(known: T[] = [], found: T[]): T[] {
  return [...known, ...found.filter(({ text }) => !known.some((each) => each.text === text))];
}

/** Runs one round of look-ups for many drafts together, and adds what it finds to each one's evidence. */
export function lookUp(requests: LookUpRequest[], { briefing, mail, availability }: Sources): Result<Evidence>[] {
  const forMail = requests.filter(({ lookUps }) => lookUps.includes('earlier_mail'));
  const foundMail = new Map(zip(forMail, findEarlierMail(forMail, mail)));

  const passagesFor = ({ message, query }: LookUpRequest): Document[] => {
    const topic = topicOf([message], mail.owner());
    return briefing.search(query.trim() === '' ? topic : { ...topic, texts: [query] });
  };

  return requests.map((request) =>
    attempt(() => {
      const evidence = { ...request.evidence };
      const messages = foundMail.get(request);
      if (messages) evidence.mail = merged(evidence.mail, unwrap(messages));
      if (request.lookUps.includes('knowledge')) evidence.passages = merged(evidence.passages, passagesFor(request));
      if (request.lookUps.includes('free_times'))
        evidence.availability = availability([request.query, ...textsNamingDays(request)]);
      return evidence;
    }),
  );
}
