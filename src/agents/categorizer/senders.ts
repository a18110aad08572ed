// What the categorizer remembers about senders: whom the owner writes to, and how they corrected dates and importance.

import {
  type AgentContext,
  type AgentMemory,
  addDays,
  DAY,
  type Effect,
  fingerprint,
  type Importance,
  isForged,
  type Message,
  rememberList,
  sourceOf,
} from '../../sdk';
import type { Verdict } from './labels';

const CORRESPONDENTS = 'correspondents';
/** After this many days a correspondent is looked up again, which also keeps the active ones in the list. */
const TRUSTED_FOR_DAYS = 60;

/** An address's fingerprint, and the day on which it was confirmed. One key holds about 400. */
type Correspondent = [fingerprint: string, day: number];

const dayNumber = (now: number): number => Math.floor(now / DAY);

function correspondentsIn({ memory, now }: AgentContext): Correspondent[] {
  const all = memory.recall<Correspondent[]>(CORRESPONDENTS) ?? [];
  return all.filter(([, day]) => dayNumber(now) - day < TRUSTED_FOR_DAYS);
}

/** Tells, without a request, of the addresses that the owner is known to write to. */
export function knownCorrespondents(context: AgentContext): (email: string) => boolean {
  const known = new Set(correspondentsIn(context).map(([print]) => print));
  return (email) => known.has(fingerprint(email));
}

export function rememberCorrespondents(emails: string[], context: AgentContext): Effect[] {
  if (emails.length === 0) return [];
  const isKnown = knownCorrespondents(context);
  const added = [...new Set(emails)].filter((email) => !isKnown(email));
  const entries = added.map((email): Correspondent => [fingerprint(email), dayNumber(context.now)]);
  return entries.length > 0 ? [rememberList(CORRESPONDENTS, [...correspondentsIn(context), ...entries])] : [];
}

const PREFERENCES = 'sender-preferences';

/** How the owner changed a due date: by so many days, to none, or from none to some. */
export type DueChange = number | 'removed' | 'added';

/** What the owner's corrections on the card say about a sender or list. */
export interface Preference {
  source: string;
  importance?: Importance;
  /** The last two changes, each with its thread. */
  dueChanges?: [threadId: string, change: DueChange][];
}

export function preferencesIn(memory: AgentMemory): Preference[] {
  return memory.recall<Preference[]>(PREFERENCES) ?? [];
}

/** Forged mail gains nothing from what the owner thinks of the real sender. */
export function preferenceFor(message: Message, preferences: Preference[]): Preference | undefined {
  return isForged(message) ? undefined : preferences.find(({ source }) => source === sourceOf(message));
}

/** Replaces what is known about a source. With no `preference`, forgets it. */
export function savePreference(source: string, preference: Preference | undefined, memory: AgentMemory): Effect {
  const others = preferencesIn(memory).filter((each) => each.source !== source);
  return rememberList(PREFERENCES, preference ? [...others, preference] : others);
}

/** One changed date may be about that mail alone. The same change in two threads is a habit. */
function dueHabitOf({ dueChanges = [] }: Preference): DueChange | undefined {
  const [first, second] = dueChanges.map(([, change]) => change);
  return first === second ? first : undefined;
}

/** In words, for the Lessons card and the model. */
export function describePreference(preference: Preference): string {
  const { importance, dueChanges = [] } = preference;
  const describe = (change: DueChange): string =>
    typeof change === 'number'
      ? `due date moved ${Math.abs(change)} day${Math.abs(change) === 1 ? '' : 's'} ${change < 0 ? 'earlier' : 'later'}`
      : `due date ${change}`;
  const habit = dueHabitOf(preference);
  const dates = habit === undefined ? dueChanges.map(([, change]) => describe(change)) : [`${describe(habit)} twice`];
  return [...(importance ? [`importance set to ${importance}`] : []), ...dates].join('; ');
}

/** A sender of slight mail may still send something grave, which is then lowered by one step only. */
export function withPreference(verdict: Verdict, preference: Preference | undefined): Verdict {
  if (!preference) return verdict;
  const { importance = verdict.importance } = preference;
  const habit = dueHabitOf(preference);
  const shifted = verdict.due && typeof habit === 'number' ? addDays(verdict.due, habit) : verdict.due;
  return {
    ...verdict,
    importance: importance === 'low' && verdict.importance === 'high' ? 'normal' : importance,
    due: habit === 'removed' ? undefined : shifted,
  };
}
