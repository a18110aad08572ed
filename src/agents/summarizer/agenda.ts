// What the owner has to do, and what first. The digest and the home card both show this list; making it costs no request.

import {
  type AgentContext,
  addDays,
  byImportance,
  DAY,
  DUE_SOON_DAYS,
  fingerprint,
  type Importance,
  localTime,
  type Matter,
} from '../../sdk';
import { SUMMARIZE, SUMMARIZED } from './settings';
import type { Wording } from './wording';

/** In the order in which they are shown. Each is also the phrase for its heading. */
export const GROUPS = [
  'reminders',
  'overdue',
  'soon',
  'important',
  'replies',
  'tasks',
  'promises',
  'waiting',
  'worthKnowing',
] as const;

export type Group = (typeof GROUPS)[number];

/** One line of the list. A thread in which the owner both owes and has promised something has two. */
export interface Entry {
  group: Group;
  threadId: string;
  /** The message that gives it a sender and a subject. */
  messageId: string;
  importance: Importance;
  /** Ranks entries of the same importance. */
  weight?: number;
  owed?: Matter['owed'];
  /** The sorter's reason, or the promise. */
  what?: string;
  due?: string;
  at?: number;
  hasDraft?: boolean;
  remindOn?: string;
  /** It was found by its label, and the ledger knows no more of it. */
  isUnknown?: boolean;
}

const NEVER_HIDDEN_DAYS = 3;
/** Less can be saved once the day has passed. */
const WEIGHT_OF_A_NEAR_DAY = { ahead: 3, passed: 1 };
const NO_DAY = '9999';

export const todayIn = ({ now, timeZone }: AgentContext): string => localTime(now, timeZone).date;

/** Important news stands with what is owed, but is said only once and not counted as something to do. */
export const isOwed = ({ group, owed }: Entry): boolean =>
  group === 'important' ? owed !== undefined : group !== 'waiting' && group !== 'worthKnowing';

function groupOf(
  { owed, importance, labels, done }: Matter,
  due: string | undefined,
  today: string,
): Group | undefined {
  const isHigh = importance === 'high';
  // "The sale ends on Friday" is no deadline of the owner's.
  const isForReading = labels.some((label) => label === SUMMARIZE || label === SUMMARIZED);
  if (!owed && (done || labels.length === 0 || (isForReading && !isHigh))) return undefined;
  if (due !== undefined && due < today) return 'overdue';
  if (due !== undefined && due <= addDays(today, DUE_SOON_DAYS)) return 'soon';
  if (isHigh) return 'important';
  if (!owed) return due === undefined ? undefined : 'worthKnowing';
  return owed === 'reply' ? 'replies' : 'tasks';
}

function entriesOf(matter: Matter, today: string): Entry[] {
  const { threadId, importance, weight, owed, why, at, hasDraft, promise, remindOn } = matter;
  const due = owed || (matter.due ?? '') >= today ? matter.due : undefined;
  const group = matter.urgency === 'reminder' ? 'reminders' : groupOf(matter, due, today);
  const messageId = matter.requestId || matter.messageId || promise?.messageId || threadId;
  const entries: Entry[] = group
    ? [{ group, threadId, messageId, importance, weight, owed, what: why, due, at, hasDraft, remindOn }]
    : [];
  return promise ? [...entries, { group: 'promises', threadId, importance: 'normal', ...promise }] : entries;
}

/** By group, then the earliest day, then importance, then the newest. Under "important" the days are far off, and come second. */
export function inReadingOrder(entries: Entry[]): Entry[] {
  return [...entries].sort(
    (a, b) =>
      GROUPS.indexOf(a.group) - GROUPS.indexOf(b.group) ||
      (a.group === 'important' ? byImportance(a, b) : 0) ||
      (a.due ?? NO_DAY).localeCompare(b.due ?? NO_DAY) ||
      byImportance(a, b) ||
      (b.at ?? 0) - (a.at ?? 0),
  );
}

export function agendaOf(matters: Matter[], today: string): Entry[] {
  return inReadingOrder(matters.flatMap((matter) => entriesOf(matter, today)));
}

const isImminent = ({ due = NO_DAY }: Entry, today: string): boolean =>
  due >= today && due <= addDays(today, NEVER_HIDDEN_DAYS);

/** Such an entry is left out only when nothing else would make the mail fit. */
export function isVital(entry: Entry, today: string): boolean {
  return entry.group === 'reminders' || entry.importance === 'high' || isImminent(entry, today);
}

/** The order in which entries get a line when not all fit. By date alone, stale deadlines would crowd out what matters. */
export function byClaimToRoom(entries: Entry[], today: string): Entry[] {
  const tierOf = (entry: Entry): number =>
    [entry.group === 'reminders', entry.importance === 'high', isImminent(entry, today), true].indexOf(true);
  const daysOff = ({ due = NO_DAY }: Entry): number => Math.abs(Date.parse(due) - Date.parse(today)) / DAY;
  const withDay = (entry: Entry): Entry => {
    const { due = NO_DAY, weight = 0 } = entry;
    const forDay = WEIGHT_OF_A_NEAR_DAY[due < today ? 'passed' : 'ahead'];
    return daysOff(entry) <= DUE_SOON_DAYS ? { ...entry, weight: weight + forDay } : entry;
  };
  return [...entries].sort(
    (a, b) => tierOf(a) - tierOf(b) || byImportance(withDay(a), withDay(b)) || daysOff(a) - daysOff(b),
  );
}

/** Changes when an entry is news again: on a new message or date, as its day comes near, on that day, and after it. */
export function stateOf(entry: Entry, today: string): string {
  const { group, messageId, due = NO_DAY, remindOn } = entry;
  if (group === 'reminders') return fingerprint(`${entry.threadId} reminder ${remindOn}`);
  const stage = [due < today, due === today, isImminent(entry, today), true].indexOf(true);
  return fingerprint(`${messageId} ${isOwed(entry)} ${due} ${stage}`);
}

function describeDay(day: string, today: string, { say, date }: Wording): string {
  if (day === today) return say('today');
  return day === addDays(today, 1) ? say('tomorrow') : date(day);
}

/** "due tomorrow", "was due Friday 6 March". */
export function describeDue({ due }: Entry, today: string, wording: Wording): string | undefined {
  return due && wording.say(due < today ? 'wasDue' : 'due', describeDay(due, today, wording));
}

/** "5 things need you (1 overdue, next deadline tomorrow)." */
export function sentenceOnTheDay(entries: Entry[], today: string, wording: Wording): string {
  const { say, language } = wording;
  const owed = entries.filter(isOwed);
  if (owed.length === 0) return say('nothingOwed');
  const days = owed.flatMap(({ due }) => due ?? []).sort();
  const overdue = days.filter((day) => day < today).length;
  const dueToday = days.filter((day) => day === today).length;
  const next = days.find((day) => day > today);
  const details = [
    overdue > 0 && say('overdueCount', overdue),
    dueToday > 0 ? say('todayCount', dueToday) : next && say('nextDeadline', describeDay(next, today, wording)),
  ].filter(Boolean);
  const listed = language === 'ja' ? `（${details.join('、')}）` : ` (${details.join(', ')})`;
  return say('owed', owed.length, details.length > 0 ? listed : '');
}
