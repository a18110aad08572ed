/**
 * What happens after a failure: whether the item or the service is to blame, how often it is tried, when it is tried
 * next, and when the owner is told. The runner, the executor and the model client all take their answers from here.
 */
import {
  type ErrorCode,
  failure,
  hasCode,
  isAboutOneItem,
  isItemBadOrGone,
  MailroomError,
  type Result,
} from './errors';
import type { Journal } from './journal';
import { type Ledger, type ListSlot, listSlot } from './ledger';
import { unique, withPrefix, zip } from './lists';
import type { Clock, Slot } from './ports/platform';
import { putBack, queuedFor, queueKey } from './queue';
import type { Fault, QueueEntry } from './records';
import { HOUR, MINUTE } from './time';

interface Records {
  ledger: Ledger;
  journal: Journal;
}

// The item or the service, and how many tries

/** For a request within one execution, and for an item or a schedule over several. */
export const MOST_TRIES = 3;
/** When this many threads fail with no success between them, the fault is not in the threads. */
const TOO_MANY_TO_BLAME = 5;
const MOST_SUSPECTS = 20;

const isOutage = ({ code }: Pick<Fault, 'code'>): boolean => code === 'unavailable' || code === 'quota';

export const isLastTry = (triesSoFar = 0): boolean => triesSoFar >= MOST_TRIES - 1;

/** Whether the thread will not be tried again after this error. */
export function isFinalFailure(thread: { isLastTry: boolean }, error: MailroomError): boolean {
  return error.code === 'not-found' || (thread.isLastTry && isAboutOneItem(error));
}

export interface ThreadFailure {
  agent: string;
  threadId: string;
  entry: QueueEntry;
  error: MailroomError;
}

/** A server error that names no time to come back. It may concern one message, or all of them. */
const isUnexplained = ({ code, retryAt }: MailroomError): boolean => code === 'unavailable' && retryAt === undefined;

export function mayBeAboutOneItem(error: MailroomError): boolean {
  return isItemBadOrGone(error) || isUnexplained(error);
}

/** For work on one thread that must wait. Only a failure of the whole service stops the agent. */
export function recordHoldUp(journal: Journal, agent: string, error: MailroomError): void {
  journal.fault(isUnexplained(error) ? `${agent}:threads` : agent, error);
}

/**
 * For a thread that has been taken from the queue. A vanished one is dropped, a bad one is given up after a few tries,
 * and the rest wait for as long as it takes.
 */
export function recordFailure({ ledger, journal }: Records, { agent, threadId, entry, error }: ThreadFailure): void {
  if (error.code === 'not-found') return;
  if (!isAboutOneItem(error)) {
    recordHoldUp(journal, agent, error);
    putBack(ledger, agent, threadId, entry);
    return;
  }
  journal.problem(error, threadId);
  if (isLastTry(entry.tries)) journal.giveUp(agent, threadId, error.message);
  else putBack(ledger, agent, threadId, { ...entry, tries: (entry.tries ?? 0) + 1 });
}

/** By item, the execution in which Gmail first failed on it while it served others. */
export type Suspects = Record<string, number>;

/**
 * Turns a server error into `rejected` once it is seen to lie in the item: the item has failed beside others that were
 * served, and fails again in a later execution. `keys` name the items that the results are for.
 */
export function blameLastingErrors<T>(
  keys: string[],
  results: Result<T>[],
  { suspects, clock }: { suspects: Slot<Suspects | undefined>; clock: Clock },
): Result<T>[] {
  const known = new Map(Object.entries(suspects.get() ?? {}));
  const failures = results.filter(({ ok }) => !ok).length;
  const othersWereServed = failures < Math.min(results.length, TOO_MANY_TO_BLAME);
  const blamed = zip(keys, results).map(([key, result]) => {
    if (result.ok) known.delete(key);
    if (result.ok || !isUnexplained(result.error)) return result;
    if (othersWereServed && !known.has(key)) known.set(key, clock.startedAt);
    if ((known.get(key) ?? clock.startedAt) >= clock.startedAt) return result;
    return failure(new MailroomError('rejected', 'Gmail keeps failing on this message, though it serves others.'));
  });
  suspects.set(known.size > 0 ? Object.fromEntries([...known].slice(-MOST_SUSPECTS)) : undefined);
  return blamed;
}

/** The failure that stops an agent when a whole slice, too large for chance, has met it. */
export function outageAmong(errors: MailroomError[], sliceSize: number): MailroomError | undefined {
  const outages = errors.filter(isOutage);
  return outages.length >= Math.max(sliceSize, TOO_MANY_TO_BLAME) ? outages[0] : undefined;
}

/** The threads on which an agent's hooks have thrown since one last returned. */
const crashesOf = (agent: string, ledger: Ledger): ListSlot<string> => listSlot(ledger, `crashes:${agent}`);

export function throwsOnEveryThread(ledger: Ledger, agent: string): boolean {
  return crashesOf(agent, ledger).get().length >= TOO_MANY_TO_BLAME;
}

/** For a queued thread on which, alone, a hook threw. It counts as a try only if the agent works on other threads. */
export function recordCrash(ledger: Ledger, { agent, threadId, error }: Omit<ThreadFailure, 'entry'>): void {
  const entry = ledger.queue.get(queueKey(agent, threadId));
  if (!entry) return;
  const slot = crashesOf(agent, ledger);
  if (error.code !== 'not-found') slot.set(unique([...slot.get(), threadId]).slice(-TOO_MANY_TO_BLAME));
  // This sends it behind the threads that have not been tried, one of which may show that the agent works.
  if (throwsOnEveryThread(ledger, agent)) entry.tries ??= 1;
}

export function forgetCrashes(ledger: Ledger, agent: string): void {
  crashesOf(agent, ledger).set(undefined);
}

/** A schedule waits out any outage, but one that keeps throwing loses this turn. Says whether it does. */
export function recordScheduleFailure(
  { ledger, journal }: Records,
  { agent, occasion, error }: { agent: string; occasion: number; error: MailroomError },
): 'try-again' | 'give-up' {
  if (!isItemBadOrGone(error)) return 'try-again';
  const slot = ledger.slot<{ occasion: number; tries: number } | undefined>(`schedule-tries:${agent}`);
  const earlier = slot.get();
  const tries = earlier?.occasion === occasion ? earlier.tries : 0;
  slot.set(isLastTry(tries) ? undefined : { occasion, tries: tries + 1 });
  if (!isLastTry(tries)) return 'try-again';
  journal.giveUp(agent, undefined, error.message, 'gave up until its next scheduled time');
  return 'give-up';
}

// When next: within this execution

const FIRST_WAIT = 1000;
/** Sleeping spends the day's trigger time, so only a rate limit is worth a longer wait. */
export const SHORT_WAIT = 15_000;
const TIME_FOR_AN_ATTEMPT = 5000;
/** A limit per minute lifts within this. */
const LONGEST_RATE_LIMIT_WAIT = 65_000;
const RATE_LIMIT_WAITS_A_DAY = 30 * MINUTE;
/** For the call that follows the wait, and for writing what it brings. */
const TIME_AFTER_A_WAIT = 20_000;

/**
 * Sends the items together, then again those that failed for a passing cause, while the wait is short and there is
 * time. Only for requests that are safe to repeat.
 */
export function withRetries<Item, Outcome extends Result<unknown>>(
  items: Item[],
  send: (items: Item[]) => Outcome[],
  clock: Clock,
  isWorthRepeating: (outcome: Outcome) => boolean = () => true,
): Outcome[] {
  const results = items.length > 0 ? send(items) : [];
  for (let attempt = 1; attempt < MOST_TRIES; attempt++) {
    const affordable = Math.min(SHORT_WAIT, clock.timeLeft() - TIME_FOR_AN_ATTEMPT);
    const again = items.flatMap((item, index) => {
      const result = results[index];
      if (result?.ok !== false || !hasCode(result.error, 'unavailable') || !isWorthRepeating(result)) return [];
      const { retryAt } = result.error;
      const wait = retryAt === undefined ? FIRST_WAIT * 2 ** (attempt - 1) : Math.max(0, retryAt - clock.now());
      return wait <= affordable ? [{ item, index, wait }] : [];
    });
    if (again.length === 0) break;
    clock.sleep(Math.max(...again.map(({ wait }) => wait)));
    const retried = send(again.map(({ item }) => item));
    again.forEach(({ index }, position) => {
      results[index] = retried[position] as Outcome;
    });
  }
  return results;
}

/** Whether to sleep until a rate limit lifts. The next run may be an hour away, and would meet the limit again. */
export function isWorthWaiting(wait: number, waitedToday: number, clock: Clock): boolean {
  const affordable = Math.min(clock.timeLeft() - TIME_AFTER_A_WAIT, RATE_LIMIT_WAITS_A_DAY - waitedToday);
  return wait <= Math.min(LONGEST_RATE_LIMIT_WAIT, affordable);
}

// When next: in a later execution

const FIRST_PAUSE = MINUTE;
const LONGEST_PAUSE = 30 * MINUTE;
/** A try that costs a whole execution must be rare, or the tries alone would spend the day's trigger time. */
const COSTLY_TRY = { takes: 4 * MINUTE, pausesLongerBy: 10 };
/** The prefixes of the slots that say which agents, and which effects' destinations, are left alone for now. */
const REFUSALS = 'refusals:';
const RESTS = 'resting:';

/** When a service that has failed is next tried. A wrong setting is too, because its cure may lie at the provider. */
export function nextTryAt(
  { code, retryAt }: MailroomError,
  { failuresInARow, timeLost, now }: { failuresInARow: number; timeLost: number; now: number },
): number {
  if (code === 'quota' && retryAt !== undefined) return retryAt;
  const pause = Math.min(FIRST_PAUSE * 2 ** (failuresInARow - 1), LONGEST_PAUSE);
  return Math.max(retryAt ?? 0, now + pause * (timeLost < COSTLY_TRY.takes ? 1 : COSTLY_TRY.pausesLongerBy));
}

/** In the journal, the source of a fault of an effect's destination is this and the effect's kind. */
export const EFFECT_FAULT = 'effect:';

/** An effect's destination is down. */
interface Rest {
  code: ErrorCode;
  message: string;
  failuresInARow: number;
  until: number;
}

export const restOfDestination = (kind: string, ledger: Ledger): Slot<Rest | undefined> => ledger.slot(RESTS + kind);

/** Gmail has not been taking an agent's drafts or mails. */
interface Refusals {
  code: ErrorCode;
  message: string;
  since: number;
  restUntil: number;
  /** Set while every refusal has been about this one thread. */
  threadId?: string;
  /** How often that thread has been refused since Gmail took a write in another. Unset until it has. */
  tries?: number;
}

const refusalsOf = (agent: string, ledger: Ledger): Slot<Refusals | undefined> => ledger.slot(REFUSALS + agent);

/**
 * Every attempt costs model calls, which the other agents need too. So the longer it has lasted, the longer the rest.
 * A thread is given up only if Gmail has taken the agent's other writes meanwhile.
 */
export function recordRefusal(
  { ledger, journal, clock }: Records & { clock: Clock },
  { agent, threadId, error }: { agent: string; threadId: string | undefined; error: MailroomError },
): 'try-again' | 'give-up' {
  const { code, message } = error;
  if (code === 'deadline') return 'try-again';
  const slot = refusalsOf(agent, ledger);
  const [stored, now] = [slot.get(), clock.now()];
  const isOver =
    !stored || now > stored.restUntil + 2 * HOUR || (stored.tries !== undefined && stored.threadId !== threadId);
  const earlier: Partial<Refusals> = isOver ? { threadId } : stored;
  const { since = now, tries } = earlier;
  const isAboutThread = threadId !== undefined && earlier.threadId === threadId && isUnexplained(error);
  if (isAboutThread && isLastTry(tries)) {
    slot.set(undefined);
    journal.problem(error, threadId);
    journal.giveUp(agent, threadId, message);
    return 'give-up';
  }
  journal.fault(agent, error);
  const restUntil = now + Math.min((now - since) / 2, LONGEST_PAUSE);
  const ofThread = isAboutThread && { threadId, tries: tries === undefined ? undefined : tries + 1 };
  slot.set({ code, message, since, restUntil, ...ofThread });
  return 'try-again';
}

/** A write has gone through. That ends the refusals, unless they are about another thread, which is then to blame. */
export function recordAcceptance(ledger: Ledger, agent: string, threadId: string | undefined): void {
  const slot = refusalsOf(agent, ledger);
  const refusals = slot.get();
  const goOn = refusals?.threadId !== undefined && refusals.threadId !== threadId;
  slot.set(goOn ? { ...refusals, tries: refusals.tries ?? 0 } : undefined);
}

/** Keeps the agents that are resting out of this run. Trouble with one thread is no reason to keep another waiting. */
export function restRefusedAgents({ ledger, journal, clock }: Records & { clock: Clock }): void {
  for (const [agent, refusals] of withPrefix(ledger.slots, REFUSALS)) {
    const { code, message, restUntil, threadId } = refusals as Refusals;
    const othersAreWaiting =
      threadId !== undefined && [...queuedFor(agent, ledger).keys()].some((id) => id !== threadId);
    if (clock.now() < restUntil && !othersAreWaiting) journal.fault(agent, new MailroomError(code, message));
  }
}

/** For when the owner asks for a run: agents and effects whose writes have been refused try again at once. */
export function endRests({ slots }: Ledger): void {
  for (const key of slots.keys()) if (key.startsWith(REFUSALS) || key.startsWith(RESTS)) slots.delete(key);
}

// Who is told

const OUTAGE_PATIENCE = 30 * MINUTE;

/** The same trouble, whichever agent meets it and however Google words it this time. The owner hears of each once. */
export function kindOfFault({ code, message, service }: Omit<Fault, 'since'>): string {
  if (isOutage({ code })) return service ? `outage of ${service}` : 'outage';
  const setting = /\b[A-Z]{3,}(_[A-Z]+)*\b/.exec(message)?.[0] ?? '';
  return `${code} ${setting}`;
}

/** An outage usually ends by itself; anything else is worth a mail as soon as a second run meets it. */
export function isWorthAMail(fault: Fault, runStartedAt: number): boolean {
  return runStartedAt - fault.since > (isOutage(fault) ? OUTAGE_PATIENCE : 0);
}
