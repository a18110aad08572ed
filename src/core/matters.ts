// What is known about a thread beside its labels: when it is due, how much it matters, and what the owner promised.
import { addDays, DAY } from './time';

export const IMPORTANCES = ['high', 'normal', 'low'] as const;

export type Importance = (typeof IMPORTANCES)[number];

// An agent may list these in `watches`. The thread then comes with a change of the kind `matter`.
/** New mail was found to be of high importance. */
export const IMPORTANT_MAIL = 'IMPORTANT_MAIL';
/** A promise of the owner's was recorded or closed. */
export const PROMISE = 'PROMISE';
/** The owner marked the thread as done. */
export const DONE = 'DONE';
/** The thread came back from spam or trash. */
export const RESTORED = 'RESTORED';

/** Unlike the other names in `watches`, these are no labels. */
export const MATTER_CHANGES = [IMPORTANT_MAIL, PROMISE, DONE, RESTORED];

/** Something that the owner said they would do. */
export interface OwnersPromise {
  /** A few words, such as "Send the contract". */
  what: string;
  due?: string;
  /** The sent message that holds it. */
  messageId: string;
}

/** What the ledger keeps. Days are YYYY-MM-DD in the owner's zone. */
export interface MatterFacts {
  /** The message that was judged, and when it arrived. */
  messageId?: string;
  at?: number;
  /** The earlier message that says what is owed, if the one that was judged does not. */
  requestId?: string;
  /** When the reply was first asked for, if more mail has come since. */
  askedAt?: number;
  due?: string;
  /** Absent means normal. */
  importance?: Importance;
  /** Ranks matters of the same importance: the signs that it matters, counted. */
  weight?: number;
  /** The facts that the owner set by hand, which outlast new mail while something is owed. */
  corrected?: ('due' | 'importance')[];
  /** A rule decided its label, or made it important. */
  isByRule?: boolean;
  /** The reason for important mail may draw on a private document, so only the owner may read it. */
  isWhyPrivate?: boolean;
  /** The date and importance belong to something owed, and end with it. */
  wasOwed?: boolean;
  /** The reason of a task that a question has displaced. It is owed again after the reply. */
  displacedTask?: string;
  /** What that task gets back then, in place of the question's day and message. */
  taskFacts?: Pick<MatterUpdate, 'due' | 'requestId'>;
  promise?: OwnersPromise;
  remindOn?: string;
  /** Holds until new mail is sorted, or a new promise or reminder is set. */
  done?: boolean;
  /** In spam or trash. The other facts are kept, in case it is taken out again. */
  binned?: boolean;
}

/** `null` deletes a fact, and one that is left out stays as it is. */
export type MatterUpdate = { [Fact in keyof MatterFacts]?: MatterFacts[Fact] | null };

/** What is left of an open thread's record once it has been evicted. */
export interface KeptMatter {
  labels: string[];
  why?: string;
  matter?: MatterFacts;
}

/** The part of a thread's record that a matter is made from. */
export interface MatterRecord extends KeptMatter {
  draft?: { draftId?: string };
}

/** What a label says about a thread's matter. See `AgentLabel`. */
export interface OwedLabel {
  name: string;
  owed?: 'reply' | 'task';
  archives?: boolean;
}

/** From the most pressing down. */
const URGENCIES = ['reminder', 'overdue', 'due-soon', 'important', 'other'] as const;

export type Urgency = (typeof URGENCIES)[number];

export interface Matter extends MatterFacts {
  threadId: string;
  /** Those of Mailroom's labels that it carried at the last run. */
  labels: string[];
  owed?: 'reply' | 'task';
  /** Who wants what: the sorter's reason. */
  why?: string;
  importance: Importance;
  hasDraft: boolean;
  /** `due` counts only while something is owed or the day has yet to pass; a promise's day counts too. */
  urgency: Urgency;
  /** The earlier of those days. */
  nextDue?: string;
}

export const DUE_SOON_DAYS = 7;
/** How long important mail stays open when nothing is owed for it. */
const NEWS_LASTS = 21 * DAY;
/** Mail of this weight is a letter or has something at stake, and a catch-up needs its record to know that. */
const NOTABLE_FROM = 4;

/** Applies an update, and gives the watched names that it raises. */
export function updateMatter(record: MatterRecord, update: MatterUpdate): string[] {
  const before = record.matter ?? {};
  const given = Object.entries(update).filter(([, value]) => value !== undefined);
  const reopens = update.messageId || update.promise || update.remindOn;
  const implied = update.done
    ? { promise: null, remindOn: null, displacedTask: null }
    : reopens
      ? { done: null, binned: null }
      : {};
  const facts = Object.entries({ ...before, ...implied, ...Object.fromEntries(given) }).filter(
    ([, value]) => value !== null && value !== false && value !== 0 && value !== 'normal',
  );
  const after: MatterFacts = Object.fromEntries(facts);
  record.matter = facts.length > 0 ? after : undefined;
  return [
    ...(after.importance === 'high' && after.messageId !== before.messageId ? [IMPORTANT_MAIL] : []),
    ...(after.promise?.messageId !== before.promise?.messageId ? [PROMISE] : []),
    ...(after.done && !before.done ? [DONE] : []),
  ];
}

interface Today {
  now: number;
  today: string;
}

function urgencyOf({ remindOn, importance }: MatterFacts, nextDue: string | undefined, today: string): Urgency {
  if (remindOn !== undefined && remindOn <= today) return 'reminder';
  if (nextDue !== undefined && nextDue < today) return 'overdue';
  if (nextDue !== undefined && nextDue <= addDays(today, DUE_SOON_DAYS)) return 'due-soon';
  return importance === 'high' ? 'important' : 'other';
}

export function toMatter(threadId: string, record: MatterRecord, labels: OwedLabel[], today: string): Matter {
  const { done, binned, wasOwed } = record.matter ?? {};
  const carried = labels.filter(({ name }) => record.labels.includes(name));
  const isClosed = done || binned;
  const owed = isClosed ? undefined : carried.find((label) => label.owed)?.owed;
  // Other labels, such as a topic, stay on a thread that has been dealt with or put away.
  const isSettled = !owed && (wasOwed || carried.some(({ archives }) => archives));
  const facts = {
    ...record.matter,
    ...(binned && { promise: undefined, remindOn: undefined }),
    ...(isSettled && { due: undefined, importance: undefined }),
  };
  const isDueOpen = owed !== undefined || (!isClosed && record.labels.length > 0 && (facts.due ?? '') >= today);
  const [nextDue] = [isDueOpen ? facts.due : undefined, facts.promise?.due].flatMap((day) => day ?? []).sort();
  return {
    ...facts,
    threadId,
    labels: record.labels,
    owed,
    why: record.why,
    importance: facts.importance ?? 'normal',
    hasDraft: record.draft?.draftId !== undefined,
    urgency: urgencyOf(facts, nextDue, today),
    nextDue,
  };
}

/** Something is owed, promised or to be recalled, or it is recent important news, or its day has yet to come. */
export function isOpenMatter(matter: Matter, now: number): boolean {
  const { owed, promise, remindOn, done, labels, importance, nextDue, at = 0 } = matter;
  if (owed || promise || remindOn) return true;
  if (done || matter.binned || labels.length === 0 || importance === 'low') return false;
  return nextDue !== undefined || (importance === 'high' && now - at < NEWS_LASTS);
}

type Weighed = Pick<Matter, 'importance' | 'weight'>;

/** The most important first, whatever their due dates. */
export function byImportance(a: Weighed, b: Weighed): number {
  return IMPORTANCES.indexOf(a.importance) - IMPORTANCES.indexOf(b.importance) || (b.weight ?? 0) - (a.weight ?? 0);
}

const NEVER = '9999';

/** The order of the briefing and the home card: by urgency, then the earliest day, then importance, then the newest. */
export function byUrgency(a: Matter, b: Matter): number {
  return (
    URGENCIES.indexOf(a.urgency) - URGENCIES.indexOf(b.urgency) ||
    // In this group every date is over a week away, and says less than what is at stake.
    (a.urgency === 'important' ? byImportance(a, b) : 0) ||
    (a.nextDue ?? NEVER).localeCompare(b.nextDue ?? NEVER) ||
    byImportance(a, b) ||
    Number(!a.owed) - Number(!b.owed) ||
    (b.at ?? 0) - (a.at ?? 0)
  );
}

export function openMatters(records: [string, MatterRecord][], labels: OwedLabel[], { now, today }: Today): Matter[] {
  return records
    .map(([threadId, record]) => toMatter(threadId, record, labels, today))
    .filter((matter) => isOpenMatter(matter, now))
    .sort(byUrgency);
}

/**
 * How much would be lost with a record's facts, which Gmail cannot give back. Zero if nothing: the thread is closed, or
 * its label says all there is. `isPending` says whether one of its labels still waits for something.
 */
export function valueOfFacts({ labels, matter = {} }: KeptMatter, isPending: boolean, now: number): number {
  const { promise, remindOn, corrected, displacedTask, due, importance, done, at = 0, weight = 0 } = matter;
  if (promise || remindOn) return Number.MAX_SAFE_INTEGER;
  if (done || matter.binned || labels.length === 0) return 0;
  const isAhead = due !== undefined && Date.parse(due) + 2 * DAY > now;
  const forWeight = weight >= NOTABLE_FROM ? weight / NOTABLE_FROM : 0;
  if (!isPending) {
    const isNews = now - at < NEWS_LASTS;
    if (isNews && importance === 'high') return 6 + weight;
    return importance === 'low' ? 0 : Math.max(Number(isAhead), isNews ? forWeight : 0);
  }
  const forImportance = importance === 'high' ? 6 + weight : Math.max(Number(importance === 'low'), forWeight);
  return forImportance + (isAhead ? 4 : due ? 2 : 0) + (corrected || displacedTask ? 20 : 0);
}
