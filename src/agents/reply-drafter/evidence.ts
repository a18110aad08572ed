import {
  type AgentContext,
  attempt,
  type Briefing,
  chunked,
  condense,
  DAY,
  type Document,
  existing,
  fold,
  formatDay,
  freeTimes,
  groupBy,
  HOUR,
  localTime,
  type MailReader,
  type Message,
  MINUTE,
  type Period,
  type Result,
  type Search,
  topicOf,
  unique,
  unwrap,
  type WorkingHours,
  wordsOf,
  zip,
} from '../../sdk';
import { type Assignment, isExchangedWith } from './triage';

// Earlier mail

const MOST_LISTED = 20;
const THREADS_EACH_WAY = 3;
const MOST_MESSAGES = 5;
const EXCERPT_CHARS = 800;

/** Those that share the most words with the query, and among equals the newest. */
function mostRelevant(messages: Message[], query: string): Message[] {
  const wanted = unique(wordsOf(fold(query)));
  const scored = messages.map((message) => {
    const folded = fold(`${message.subject} ${message.text}`);
    return { message, score: wanted.filter((word) => folded.includes(word)).length };
  });
  return scored
    .sort((a, b) => b.score - a.score || b.message.date - a.message.date)
    .slice(0, MOST_MESSAGES)
    .map(({ message }) => ({ ...message, text: condense(message.text, EXCERPT_CHARS) }));
}

/**
 * Excerpts from the latest threads with each correspondent, and from this thread, whose start the prompt may lack.
 * Gmail is searched by address alone; the model's query only ranks what was found.
 */
function findEarlierMail(requests: (Assignment & { query: string })[], mail: MailReader): Result<Message[]>[] {
  const searches = requests.flatMap(({ audience }): Search[] => [
    { from: audience.correspondent },
    { label: 'SENT', to: audience.correspondent },
  ]);
  const bothWays = chunked(mail.search(searches, MOST_LISTED), 2);
  const threadIds = zip(requests, bothWays).map(([{ thread }, results]) =>
    attempt(() =>
      results.map(unwrap).flatMap((refs) => {
        const others = unique(refs.map(({ threadId }) => threadId)).filter((id) => id !== thread.id);
        return others.slice(0, THREADS_EACH_WAY);
      }),
    ),
  );
  const allIds = unique(threadIds.flatMap((ids) => (ids.ok ? ids.value : [])));
  const conversations = new Map(zip(allIds, mail.conversations(allIds)));

  return zip(requests, threadIds).map(([{ audience, earlier, query }, ids]) =>
    attempt(() => {
      const read = existing(unique(unwrap(ids)).flatMap((id) => conversations.get(id) ?? [])).flat();
      const exchanged = read.filter((message) => isExchangedWith(audience, message, mail.owner()));
      return mostRelevant([...earlier, ...exchanged], query);
    }),
  );
}

// Free times

const DAYS_AHEAD = 21;
const NOTICE = HOUR;
const QUARTER_HOUR = 15 * MINUTE;

/** What Calendar says about the coming days. */
export interface Availability {
  timeZone: string;
  until: number;
  /** Undefined when Calendar could not be read, which says nothing about when the owner is free. */
  free?: Period[];
}

interface WorkingTime {
  hours: WorkingHours;
  days: number[];
}

export function readAvailability(working: WorkingTime, { calendar, now, timeZone }: AgentContext): Availability {
  const from = Math.ceil((now + NOTICE) / QUARTER_HOUR) * QUARTER_HOUR;
  const until = from + DAYS_AHEAD * DAY;
  const busy = calendar.busy(from, until);
  const free = busy.ok ? freeTimes({ ...working, busy: busy.value, from, until, timeZone }) : undefined;
  return { timeZone, until, free };
}

/** "UTC+2", so that a time can be converted on either side of a clock change. */
function formatOffset(instant: number, timeZone: string): string {
  const { date, time } = localTime(instant, timeZone);
  const minutes = Math.ceil((Date.parse(`${date}T${time}:00Z`) - instant) / MINUTE);
  const hours = Math.floor(Math.abs(minutes) / 60);
  return `UTC${minutes < 0 ? '-' : '+'}${hours}${minutes % 60 === 0 ? '' : `:${Math.abs(minutes) % 60}`}`;
}

function byDay({ free = [], timeZone }: Availability): [string, Period[]][] {
  return [...groupBy(free, ({ start }) => `${formatDay(start, timeZone)} (${formatOffset(start, timeZone)})`)];
}

export function describeAvailability(availability: Availability): string {
  const { free, until, timeZone } = availability;
  if (!free) return 'The calendar could not be read. No times are known; offer none, and accept none.';
  const format = ({ start, end }: Period): string => {
    const [first, last] = [localTime(start, timeZone), localTime(end, timeZone)];
    return `${first.time}-${last.time}${first.date === last.date ? '' : ' the next day'}`;
  };
  const days = byDay(availability).map(([day, periods]) => `${day}: ${periods.map(format).join(', ')}`);
  const span = `until ${formatDay(until, timeZone)}; nothing is known of later days`;
  if (days.length === 0) return `The owner has no free time ${span}.`;
  return [`The owner is free only at these times, in ${timeZone}, ${span}. Offer three at most.`, ...days].join('\n');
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
  availability(): Availability;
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
      if (request.lookUps.includes('free_times')) evidence.availability = availability();
      return evidence;
    }),
  );
}
