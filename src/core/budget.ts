import { type Agent, categoriesIn } from './agent';
import { orElse, quotaReached } from './errors';
import { type Ledger, type ListSlot, listSlot } from './ledger';
import { last, sumOf, without } from './lists';
import type { Pause } from './pause';
import type { MailReader, Quota } from './ports/mailbox';
import type { Clock, Slot } from './ports/platform';
import type { Registry } from './registry';
import { arrivals, hasChange, holdsDraftBy, isOwnersLabelling, labelledBy, soleMessageOf, type Thread } from './thread';
import { HOUR, MINUTE } from './time';

// What an execution may spend: Gmail's units per minute, its own time limit, and the day's trigger time.

// Gmail's units

/** For the history that is read around a slice, and the labels that are written together. */
const UNITS_PER_SLICE = { withLabels: 250, without: 50 };

/** What is left of the quota for a slice's threads. */
export function unitsForThreads({ may }: Agent, unitsLeft: number): number {
  return unitsLeft - UNITS_PER_SLICE[may.includes('label') || may.includes('archive') ? 'withLabels' : 'without'];
}

/** Gmail allows 6,000; the rest is reserved for the sidebar's reads, which are not recorded. */
export const UNITS_PER_MINUTE = 5800;

const UNITS = {
  search: 5,
  headers: 20,
  outline: 40,
  message: 60,
  conversation: 120,
  /** A label, and the search for what the owner has sent to the sender. */
  label: 10,
  /** All that goes into a draft, until one has been measured. */
  firstDraft: 75,
  /** A draft, and the search for earlier mail to the same person. */
  draft: 15,
  /** A conversation is with someone known, so a draft in it also reads the owner's replies to them. */
  samples: 140,
  /** A mail, and the attachments that it may carry. */
  send: 170,
};
const MOST_NEW_MESSAGES_READ = 3;
const NEW_THREADS_PER_DRAFT = 5;
/** One odd draft must not shrink the slices for long. */
const MOST_UNITS_PER_DRAFT = 500;
/** How much of the average the earlier drafts keep when another is made. */
const WEIGHT_OF_EARLIER_DRAFTS = 0.9;

const unitsPerDraftIn = (ledger: Ledger): Slot<number> => ledger.slot('units-per-draft');

/** A draft costs from 15 units to several hundred, depending on the owner's past mail and on how often the model looks. */
export function recordDraftingCost(ledger: Ledger, drafts: number, units: number): void {
  if (drafts === 0) return;
  const slot = unitsPerDraftIn(ledger);
  const weight = WEIGHT_OF_EARLIER_DRAFTS ** drafts;
  const each = Math.min(units / drafts, MOST_UNITS_PER_DRAFT);
  slot.set(Math.round((slot.get() ?? each) * weight + each * (1 - weight)));
}

/** What bears on a thread's cost, beside what happened to it. */
interface Pricing {
  registry: Registry;
  ledger: Ledger;
  /** This execution has read the thread's only message. */
  isInHand: boolean;
}

/** An agent with a schedule does most of its sending then, and not for each thread. */
function unitsToWrite({ may, schedule }: Agent): number {
  const sends = !schedule && (may.includes('send') || may.includes('report'));
  return (may.includes('draft') ? UNITS.draft : 0) + (sends ? UNITS.send : 0);
}

function unitsToRead(agent: Agent, thread: Thread, { registry, ledger, isInHand }: Pricing): number {
  const { changes, labels, newestMessageId } = thread;
  const watched = registry.watchedBy(agent);
  const isLone = soleMessageOf(thread) !== undefined || newestMessageId === undefined;
  const drafts = agent.may.includes('draft');
  const pending = registry.labels.filter(({ name, pending }) => pending && labels.includes(name));

  const arrived = (box: 'INBOX' | 'SENT'): number => (watched.includes(box) ? arrivals(thread, box).length : 0);
  const messages = Math.min(arrived('INBOX'), MOST_NEW_MESSAGES_READ) + Math.min(arrived('SENT'), 1);
  if (messages > 0) {
    const readsAll = pending.length > 0 || (drafts && !soleMessageOf(thread));
    // A draft that has to wait for the next minute must read its mail again, so room is kept for the drafts.
    const afterwards = (unitsPerDraftIn(ledger).get() ?? UNITS.firstDraft) / NEW_THREADS_PER_DRAFT;
    const reading = isInHand ? 0 : Math.max(messages * UNITS.message, readsAll ? UNITS.conversation : 0);
    return reading + UNITS.label + afterwards;
  }

  // To an agent that sorts new mail, a category is a verdict to take note of, and not a task.
  const tasks = without(watched, watched.includes('INBOX') ? categoriesIn(registry.labels) : []);
  const isAsked = tasks.some((label) => labelledBy(thread, label)) || hasChange(changes, 'requested', 'due');
  if (!isAsked) return 0;
  const measured = drafts ? (unitsPerDraftIn(ledger).get() ?? 0) - UNITS.draft : 0;
  if (isInHand) return Math.max(UNITS.search, measured);
  const reading = UNITS.outline + (isLone ? UNITS.message : UNITS.conversation + (drafts ? UNITS.samples : 0));
  return Math.max(reading, measured);
}

/** For a thread that brings the agent no new task, but in which it has a draft or is waiting for something. */
function unitsToFollow(agent: Agent, thread: Thread, registry: Registry): number {
  const isWaiting = agent.labels?.some(({ name, pending, when }) => pending && !when && thread.labels.includes(name));
  if (isWaiting || holdsDraftBy(agent.id, thread) || agent.readsMail) return UNITS.outline + UNITS.conversation;
  const isCorrection = registry.watchedBy(agent).includes('INBOX') && thread.changes.some(isOwnersLabelling);
  return isCorrection ? UNITS.headers : 0;
}

/**
 * What a thread is likely to cost, going by what happened to it and what the agent may do. This only sizes the slices.
 * The calls themselves are metered, so too low an estimate means a wait, never a refusal by Gmail.
 */
export function estimateUnits(agent: Agent, thread: Thread, pricing: Pricing): number {
  // An agent whose own estimate throws must not stop the run for the others.
  return orElse(UNITS.outline + UNITS.conversation, () => {
    if (agent.unitsFor) return agent.unitsFor(thread);
    if (agent.readsMail?.(thread) === false) return 0;
    const reading = unitsToRead(agent, thread, pricing);
    return reading > 0 ? reading + unitsToWrite(agent) : unitsToFollow(agent, thread, pricing.registry);
  });
}

/**
 * How many units to spend now on new mail that needs several minutes' quota. Each minute gets an equal share, which
 * leaves the next agents the most room while the mail is still in hand. A minute's remainder is used only if that
 * saves a minute, because every slice has costs of its own. `needed` is infinite while more mail is still to be found.
 */
export function shareOfBacklog(needed: number, left: number, isFirstSlice: boolean): number {
  if (needed <= left) return left;
  const perMinute = UNITS_PER_MINUTE - UNITS_PER_SLICE.withLabels;
  const isRemainder = !isFirstSlice && left < perMinute / 2;
  if (needed === Number.POSITIVE_INFINITY) return isRemainder ? 0 : left;
  const laterMinutes = Math.ceil((needed - left) / perMinute);
  const savesAMinute = needed > laterMinutes * perMinute;
  return isRemainder && !savesAMinute ? 0 : Math.min(left, needed / (laterMinutes + 1));
}

/** In messages, for what a schedule reads beside its main list, such as other agents' sections of the digest. */
const SCHEDULE_RESERVE = 5;

/**
 * For a schedule, whose work has no slices. If its first list of messages does not fit this minute's quota, it waits for
 * a fresh minute instead of sleeping halfway. Later lists are read in any case, so that a large job still ends.
 */
export function startingWithRoom(mail: MailReader): MailReader {
  let hasStarted = false;
  return {
    ...mail,
    messages: (ids) => {
      if (!hasStarted && ids.length > 0 && !mail.hasRoomFor(ids.length + SCHEDULE_RESERVE)) throw quotaReached();
      hasStarted ||= ids.length > 0;
      return mail.messages(ids);
    },
  };
}

// The time between runs

/** The intervals that Apps Script offers, in minutes. Google fires each with some jitter. */
const INTERVALS = [1, 5, 10, 15, 30, 60, 120, 240, 360, 480, 720];
const LONGEST_GAP = 15 * HOUR;
const STARTS_KEPT = 4;
const TRIGGERS_KEPT = 3;
const RUNS_MISSED_BY_A_DELETED_TRIGGER = 3;
/** In intervals. Jitter, or one run that found the lock taken, makes a shorter gap. */
const SUSPICIOUS_GAP = 2.5;
const START_UP = 1000;
const EXECUTION_LIMIT = 6 * MINUTE;

/** The latest starts of each trigger, by its id. The owner may have added one beside ours in the script editor. */
type Starts = [triggerId: string, starts: number[]];

type Usage = [hour: number, worked: number, slept: number];

const startsIn = (ledger: Ledger): ListSlot<Starts> => listSlot(ledger, 'trigger-starts');
const usageIn = (ledger: Ledger): ListSlot<Usage> => listSlot(ledger, 'pace');
/** When the trigger run that has not finished began. */
const unfinishedIn = (ledger: Ledger): Slot<number | undefined> => ledger.slot('unfinished-run');
const killedInARowIn = (ledger: Ledger): Slot<number | undefined> => ledger.slot('killed-runs');

/** When `setup` last ran from the editor, which is the owner's way to try for a faster trigger. */
export const editorSetupIn = (ledger: Ledger): Slot<number | undefined> => ledger.slot('editor-setup');

/** A pause or a skipped run only ever makes a gap longer, so the shortest recent one is the true interval. */
function intervalOf(starts: number[]): number | undefined {
  const gap = Math.min(...starts.slice(1).map((start, index) => start - (starts[index] ?? 0)));
  if (gap > LONGEST_GAP) return undefined;
  const distance = (minutes: number): number => Math.abs(Math.log(Math.max(gap, 1) / (minutes * MINUTE)));
  return [...INTERVALS].sort((a, b) => distance(a) - distance(b))[0];
}

export function lastTriggerRun(ledger: Ledger): number | undefined {
  return last(last(startsIn(ledger).get())?.[1] ?? []);
}

/** The minutes between runs, as they really happen. Undefined until one trigger has fired twice. */
export function measuredInterval(ledger: Ledger): number | undefined {
  const newest = lastTriggerRun(ledger) ?? 0;
  const intervals = startsIn(ledger)
    .get()
    .flatMap(([, starts]) => {
      const minutes = intervalOf(starts);
      if (minutes === undefined) return [];
      return newest - (last(starts) ?? 0) > RUNS_MISSED_BY_A_DELETED_TRIGGER * minutes * MINUTE ? [] : [minutes];
    });
  return intervals.length > 0 ? Math.min(...intervals) : undefined;
}

/** The best that is known about the minutes until the next run. */
export function runInterval(ledger: Ledger): number {
  return measuredInterval(ledger) ?? ledger.head.trigger?.granted ?? 5;
}

/** How many trigger runs are known to have been killed since one last finished. */
export function killedInARow(ledger: Ledger): number {
  return killedInARowIn(ledger).get() ?? 0;
}

/** A run that is killed before its first save leaves no trace but this gap. Ask before the present run is recorded. */
export function areRunsMissing(ledger: Ledger, now: number): boolean {
  const lastSeen = lastTriggerRun(ledger) ?? ledger.head.syncedAt;
  return now - lastSeen > SUSPICIOUS_GAP * runInterval(ledger) * MINUTE;
}

/** What was measured says nothing about a trigger that has just been replaced. */
export function forgetTriggerRuns(ledger: Ledger): void {
  startsIn(ledger).set([]);
}

function recordStart(ledger: Ledger, triggerId: string, at: number): void {
  const triggers = new Map(startsIn(ledger).get());
  const starts = [...(triggers.get(triggerId) ?? []), at].slice(-STARTS_KEPT);
  triggers.delete(triggerId);
  startsIn(ledger).set([...triggers.set(triggerId, starts)].slice(-TRIGGERS_KEPT));
}

// The day's trigger time

/** Google's day starts at first use, so any 24 hours must fit. */
function recentUsage(ledger: Ledger, now: number): Usage[] {
  return usageIn(ledger)
    .get()
    .filter(([hour]) => hour >= Math.floor(now / HOUR) - 24);
}

function charge(ledger: Ledger, at: number, worked: number, slept: number): void {
  const thisHour = Math.floor(at / HOUR);
  const usage = recentUsage(ledger, at);
  const [, workedBefore = 0, sleptBefore = 0] = usage.find(([hour]) => hour === thisHour) ?? [];
  const otherHours = usage.filter(([hour]) => hour !== thisHour);
  usageIn(ledger).set([...otherHours, [thisHour, workedBefore + worked, sleptBefore + slept]]);
}

/**
 * A killed run cannot say how long it took. Google usually kills one at the time limit; if that has not passed yet,
 * the run is charged until its last sign of life.
 */
function chargeKilledRun(ledger: Ledger, now: number): void {
  const startedAt = unfinishedIn(ledger).get();
  if (startedAt === undefined) return;
  const mayHaveTimedOut = now - startedAt >= EXECUTION_LIMIT - START_UP;
  const seenFor = Math.max(0, ledger.head.syncedAt - startedAt) + START_UP;
  charge(ledger, startedAt, mayHaveTimedOut ? EXECUTION_LIMIT : seenFor, 0);
  killedInARowIn(ledger).set(killedInARow(ledger) + 1);
  unfinishedIn(ledger).set(undefined);
}

/** The trigger time of the last 24 hours, this execution included. */
interface TriggerTime {
  worked(): number;
  sleptEarlier: number;
  close(slept: number): void;
}

/** Google counts only executions that a trigger starts, so cards and the editor neither spend this time nor lack it. */
function openTriggerTime(ledger: Ledger, clock: Clock, triggerId: string | undefined): TriggerTime {
  const { startedAt } = clock;
  chargeKilledRun(ledger, startedAt);
  if (triggerId === undefined) return { worked: () => 0, sleptEarlier: 0, close: () => {} };

  recordStart(ledger, triggerId, startedAt);
  // This is stored with the run's first save, and so costs no call of its own.
  unfinishedIn(ledger).set(startedAt);
  const usage = recentUsage(ledger, startedAt);
  const workedEarlier = sumOf(usage, ([, worked]) => worked);
  const elapsed = (): number => clock.now() - startedAt + START_UP;
  return {
    worked: () => workedEarlier + elapsed(),
    sleptEarlier: sumOf(usage, ([, , slept]) => slept),
    close: (slept) => {
      charge(ledger, startedAt, elapsed(), slept);
      killedInARowIn(ledger).set(undefined);
      unfinishedIn(ledger).set(undefined);
    },
  };
}

// The pace of one execution

/** A free account gets 90 trigger minutes a day. Backlog stops early, so that new mail always has time left. */
const DAILY = { sleep: 20 * MINUTE, backlog: 55 * MINUTE, anyWork: 84 * MINUTE };
const UNITS_WORTH_WAITING_FOR = 5500;
const SHARE_OF_TIME_HELD_BACK = 0.1;
const LEAST_TIME_HELD_BACK = 3000;
/** In minutes. From this interval on, whatever a run leaves undone waits too long. */
const SLOW_INTERVAL = 30;

/** Keeps an execution inside its own time limit, and a day's executions inside theirs. */
export interface Pace extends Quota {
  /** False once the owner has paused Mailroom, too. */
  hasTime(): boolean;
  allowsBacklog(): boolean;
  isDaySpent(): boolean;
  /** Whether the next run is so far off that this one should wait out a short limit, however little is left to do. */
  isNextRunFarOff: boolean;
  /** Times a piece of work, so that none like it is begun too late. */
  timed<T>(work: () => T): T;
  /** Sleeps until the next quota minute, if the budgets allow, and says whether it did. */
  waitForQuota(urgency: 'backlog' | 'owner-is-waiting'): boolean;
  /** Adds this execution to the day's account. */
  close(): void;
}

interface PaceOptions {
  quota: Quota;
  pause: Pause;
  /** The trigger that started this execution, if one did. */
  triggerId: string | undefined;
}

export function createPace(ledger: Ledger, clock: Clock, { quota, pause, triggerId }: PaceOptions): Pace {
  const { worked, sleptEarlier, close } = openTriggerTime(ledger, clock, triggerId);
  const interval = runInterval(ledger);
  const isNextRunFarOff = interval >= SLOW_INTERVAL;
  const sleepAllowed = isNextRunFarOff ? DAILY.backlog : DAILY.sleep;
  // One wait for every five minutes between runs clears a thousand threads within the hour.
  let waitsLeft = Math.ceil(interval / 5);
  let slept = 0;
  let margin = Math.max(clock.timeLeft() * SHARE_OF_TIME_HELD_BACK, LEAST_TIME_HELD_BACK);

  return {
    ...quota,
    hasTime: () => clock.timeLeft() > margin && worked() < DAILY.anyWork && !pause.isOn(),
    allowsBacklog: () => worked() < DAILY.backlog,
    isDaySpent: () => worked() >= DAILY.anyWork,
    isNextRunFarOff,
    timed: (work) => {
      const start = clock.now();
      try {
        return work();
      } finally {
        // A piece that took over a minute was waiting for a limit to lift, which it does only while there is time.
        margin = Math.max(margin, Math.min(clock.now() - start, MINUTE));
      }
    },
    waitForQuota: (urgency) => {
      const wait = quota.waitFor(UNITS_WORTH_WAITING_FOR);
      const inBudget = waitsLeft > 0 && sleptEarlier + slept + wait <= sleepAllowed && worked() + wait < DAILY.backlog;
      if (wait === 0 || clock.timeLeft() - wait <= margin || (urgency === 'backlog' && !inBudget)) return false;
      if (pause.isOn()) return false;
      waitsLeft--;
      slept += wait;
      clock.sleep(wait);
      return true;
    },
    close: () => close(slept),
  };
}

/**
 * How many milliseconds each kind of call is assumed to take. The sandbox charges these, and the self-test compares a
 * real account with them.
 */
export const EXPECTED_MS = {
  restCall: 150,
  /** The slow end of what users report. */
  driveWrite: 3000,
  trigger: 120,
  'gmail-app': 120,
  properties: 15,
  cache: 10,
  lock: 10,
  modelCall: 800,
  inputToken: 0.02,
  outputToken: 5,
};
