// One short mail in place of many digests: what matters from the whole period, and the rest counted by sender.

import {
  type Address,
  type AgentContext,
  type AgentMemory,
  addDays,
  type Bookkeeping,
  byThread,
  counted,
  type Effect,
  groupBy,
  isAboutOneItem,
  last,
  localTime,
  type Message,
  type MessageRef,
  MINUTE,
  newestOfEachThread,
  quotaReached,
  type Search,
  unwrap,
  zip,
} from '../../sdk';
import { isOwed, todayIn } from './agenda';
import { type Outlook, outlookOf, prepareBriefing, rememberBriefing, withoutBriefing } from './briefing';
import { type Digest, type Line, listLink, nameOf, renderText, toMail, withFewestCuts } from './layout';
import { SUMMARIZE, SUMMARIZED } from './settings';
import { ownersWording, type Wording } from './wording';

export interface CatchUp {
  /** One of the owner's own labels; undefined for the main digest. */
  label?: string;
  /** The start of the period that the owner asked for. Without it, all that is waiting. */
  since?: number;
}

const MOST_COUNTED = 20_000;

/** Finds the mail that has yet to be in the digest for one of the owner's labels, or in the main one. */
export function searchForWaiting(label: string | undefined): Search {
  return label ? { label, withoutLabels: [SUMMARIZED] } : { label: SUMMARIZE };
}

// The owner's request

const REQUEST = 'catch-up-request';
/** The mail is sent at the first press, and may take a moment to show. A second press this soon is the same request. */
const SAME_REQUEST = 10 * MINUTE;

interface Request {
  since?: number;
  /** When it was asked for. Once it is sent, `sentAt` takes its place. */
  at?: number;
  sentAt?: number;
}

const requestIn = (memory: AgentMemory): Request => memory.recall<Request>(REQUEST) ?? {};

export function wasJustSent(since: number, { memory, now }: AgentContext): boolean {
  const { since: sentFor, sentAt = 0 } = requestIn(memory);
  return sentFor === since && now - sentAt < SAME_REQUEST;
}

export function askForCatchUp(since: number, { now }: AgentContext): Bookkeeping {
  return { kind: 'remember', key: REQUEST, value: { since, at: now } };
}

/** A request that a dry run or a pause left behind does not turn a later digest into a catch-up. */
export function askedForCatchUp(occasion: number, { memory }: AgentContext): number | undefined {
  const { since, at = 0 } = requestIn(memory);
  return at > occasion - MINUTE ? since : undefined;
}

// The rest, by sender

const SAMPLED = 60;
const SENDERS_NAMED = 12;

/** Evenly spread, with the first and the last. */
function sampleOf<T>(all: T[], size: number): T[] {
  if (all.length <= size) return all;
  return Array.from({ length: size }, (_, at) => all[Math.round((at * (all.length - 1)) / (size - 1))] as T);
}

const searchTerm = (text: string): string => (/^\w[\w.@+-]*$/.test(text) ? text : `"${text.replace(/["\\]/g, '')}"`);

/**
 * Reading every thread's sender would take minutes of Gmail's quota. A sample shows who wrote most, and a search for
 * each of them gives the exact count.
 */
function countBySender(
  threads: MessageRef[],
  { label, since }: CatchUp,
  wording: Wording,
  context: AgentContext,
): Line[] {
  const { mail, timeZone } = context;
  const { email: owner } = mail.owner();
  const sample = mail.headers(sampleOf(threads, SAMPLED).map(({ id }) => id)).flatMap((result): Message[] => {
    if (result.ok) return [result.value];
    if (result.error.code === 'not-found' || isAboutOneItem(result.error)) return [];
    throw result.error;
  });
  const senders = [...groupBy(sample, ({ from }) => from.email)]
    .filter(([email]) => email !== '')
    .sort(([, a], [, b]) => b.length - a.length)
    .slice(0, SENDERS_NAMED)
    .map(([, messages]) => messages[0]?.from as Address);

  const start = since ?? Math.min(context.now, ...sample.map(({ date }) => date));
  // Gmail begins a day in its own time zone.
  const firstDay = addDays(localTime(start, timeZone).date, -1).replace(/-/g, '/');
  const uncounted = new Set(threads.map(({ threadId }) => threadId));
  const found = mail.search(
    senders.map(({ email }) => ({ from: email, after: start - MINUTE })),
    MOST_COUNTED,
  );
  const counts = zip(senders, found).map(([sender, messages]) => ({
    sender,
    count: unwrap(messages).filter(({ threadId }) => uncounted.delete(threadId)).length,
  }));
  const named = counts
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .map(({ sender, count }) => ({
      subject: nameOf(sender),
      byline: wording.say('threads', count),
      link: listLink(owner, 'search', `from:${searchTerm(sender.email)} after:${firstDay}`),
    }));
  const others = {
    subject: wording.say('otherSenders'),
    byline: wording.say('threads', uncounted.size),
    link: listLink(owner, 'label', label ?? context.labelName(SUMMARIZED)),
  };
  return uncounted.size > 0 ? [...named, others] : named;
}

// The mail

const MOST_WORDS = 1500;
/** More lines than this never fit those words. The lists that a daily digest keeps short may fill what is left. */
const ROOM = { lines: 110, pressing: 40, calm: 40 };
/** In bodies' worth of quota. With less left, the catch-up waits for a fresh minute instead of sleeping halfway. */
const ROOM_NEEDED = 50;
const CAUGHT_UP = 'caught-up';

/** Japanese has no spaces, and about two characters to a word. */
const countWords = (text: string): number => text.match(/[\u3040-\u9fff]{1,2}|[^\s\u3040-\u9fff]+/g)?.length ?? 0;

const isShortEnough = (digest: Digest): boolean => countWords(renderText(digest)) <= MOST_WORDS;

/** The owner has not read the digests of the period, so nothing counts as said. */
function wholePeriod(outlook: Outlook, since: number | undefined): Outlook {
  const entries = outlook.entries.filter((entry) => isOwed(entry) || (entry.at ?? 0) >= (since ?? 0));
  return { ...outlook, entries, since: since ?? outlook.since, isNew: () => true };
}

export function sendCatchUp(catchUp: CatchUp, context: AgentContext): Effect[] {
  const { label, since } = catchUp;
  const { mail, now } = context;
  const searches = [searchForWaiting(label), ...(since === undefined ? [] : [{ label: SUMMARIZED }])];
  const found = mail.search(
    searches.map((search) => ({ ...search, after: since })),
    MOST_COUNTED,
  );
  const threads = newestOfEachThread(found.flatMap(unwrap));
  if (threads.length > SAMPLED && !mail.hasRoomFor(ROOM_NEEDED)) throw quotaReached();

  const { wording, toKeep } = ownersWording(context);
  const { say } = wording;
  const outlook = label === undefined ? outlookOf(context) : undefined;
  const briefing = outlook
    ? prepareBriefing(wholePeriod(outlook, since), wording, context, ROOM)
    : withoutBriefing(say('threads', threads.length));
  const rest = threads.filter(({ threadId }) => !briefing.threadIds.includes(threadId));
  const senders = countBySender(rest, catchUp, wording, context);
  const title = say('catchUp', wording.date(todayIn(context)));
  const version = (cuts: number): Digest => ({
    language: wording.language,
    title: label ? `${label}: ${title}` : title,
    opening: briefing.opening,
    agenda: briefing.sections(cuts),
    reading: senders.length > 0 ? [{ heading: say('bySender'), items: senders }] : [],
    footer: senders.length > 0 ? `${say('counted')} ${say('relabelled', context.labelName(SUMMARIZED))}` : '',
  });
  const digest = withFewestCuts(version, briefing.mostCuts, isShortEnough);
  const reason = since === undefined ? `${counted(threads.length, 'thread')} had been waiting.` : 'You asked for it.';
  const afterwards: Bookkeeping[] = [
    { kind: 'remember', key: CAUGHT_UP, value: { ...catchUp, until: now } satisfies CaughtUp },
    ...(outlook ? [rememberBriefing([...outlook.entries, ...briefing.entries], context)] : []),
    ...(since === undefined ? [] : [{ kind: 'remember' as const, key: REQUEST, value: { since, sentAt: now } }]),
  ];
  return [...(outlook ? outlook.tidyUp : []), ...toKeep, toMail(digest, reason, afterwards)];
}

// Afterwards

const RELABELLED_AT_ONCE = 200;
/** The ids wait in the ledger until they are written, so a longer thread is relabelled as a whole. */
export const MOST_IDS_KEPT = 10;

/** A catch-up that has gone out, and whose threads are still being relabelled. */
interface CaughtUp extends CatchUp {
  until: number;
  /** Threads are relabelled in the order of their ids, and this was the last. */
  reached?: string;
}

/**
 * The next slice of a catch-up's threads. They are too many to wait in the mail's `afterwards`, so they are found
 * again. One that has had mail since stays for the next digest.
 */
export function relabelCaughtUp({ memory, mail }: AgentContext): Effect[] {
  const caughtUp = memory.recall<CaughtUp>(CAUGHT_UP);
  if (!caughtUp) return [];
  const { label, since, until, reached = '' } = caughtUp;
  const searches = [since, until].map((after) => ({ ...searchForWaiting(label), after }));
  const [waiting = [], newer = []] = mail.search(searches, MOST_COUNTED).map(unwrap);
  const hasNewMail = byThread(newer);
  const slice = [...byThread(waiting)]
    .filter(([threadId]) => threadId > reached && !hasNewMail.has(threadId))
    .sort(([a], [b]) => (a < b ? -1 : 1))
    .slice(0, RELABELLED_AT_ONCE);
  const lastId = last(slice.map(([threadId]) => threadId));
  const relabellings = slice.flatMap(([threadId, messages]): Effect[] => {
    // A search that starts at `since` may have missed a thread's older messages.
    const isWhole =
      !label && messages.length <= MOST_IDS_KEPT && (!since || messages.some(({ id }) => id === threadId));
    const messageIds = isWhole ? messages.map(({ id }) => id) : undefined;
    return [
      {
        kind: 'label',
        threadId,
        add: [SUMMARIZED],
        remove: [SUMMARIZE],
        reason: 'It was in the catch-up.',
        messageIds,
      },
      { kind: 'note', threadId, value: messages[0]?.id },
    ];
  });
  return [...relabellings, { kind: 'remember', key: CAUGHT_UP, value: lastId && { ...caughtUp, reached: lastId } }];
}
