/**
 * The outbox holds every write from before it is tried until its outcome is known. This file says what is saved, which
 * writes are ready, and what becomes of one that fails.
 */
import type { AnyEffectType, Origin } from './effect-type';
import { type AfterSuccess, afterwardsOf, isBookkeeping, threadIdOf, type WriteEffect } from './effects';
import { hasCode, isItemBadOrGone, MailroomError, notAllowed } from './errors';
import {
  EFFECT_FAULT,
  MOST_TRIES,
  nextTryAt,
  recordFailure,
  recordHoldUp,
  recordRefusal,
  restOfDestination,
} from './failures';
import { fingerprint } from './fingerprint';
import { shortReason } from './journal';
import { entryBytes, type Ledger, valueBytes } from './ledger';
import { sumOf } from './lists';
import { putBack } from './queue';
import type { HeldIntent, Intent, IntentFields, RelabelIntent } from './records';
import type { Registry } from './registry';
import type { Services } from './services';
import { type Change, hasChange, isOwnersLabelling, labelsIn } from './thread';

/** An entry of the outbox, with the module that writes it. */
export interface Write {
  key: string;
  type: AnyEffectType;
  intent: Intent;
}

interface Prepared {
  effect: WriteEffect & { reason: string };
  origin: Origin;
  saved: object;
  described: string | undefined;
}

export interface Outbox {
  add(type: AnyEffectType, prepared: Prepared): void;
  /** Whether the agent has asked for this before, and asks again only because its `afterwards` has yet to happen. */
  holds(type: AnyEffectType, effect: WriteEffect, agent: string): boolean;
  all(): Write[];
  /** The writes that are safe to try now. Those that the owner has overruled are dropped on the way. */
  ready(isWanted: (write: Write) => boolean): Write[];
  /** The writes that an earlier execution may have made, and that cannot simply be made again. */
  inDoubt(): Write[];
  /** The intent with its unstored fields. */
  inFull(write: Write): Intent;
  /** Gives the effects in its `afterwards`. */
  remove(write: Write): AfterSuccess[];
  /** For a write that was certainly not made, and is wanted all the same. */
  postpone(write: Write): void;
  fail(write: Write, error: MailroomError): void;
  /** For a write that stays in doubt, because `find` failed. */
  failToFind(write: Write, error: MailroomError): void;
  /** Leaves a destination that is down alone for a while. */
  rest(type: AnyEffectType, error: MailroomError): void;
  endRest(type: AnyEffectType): void;
  /** Drops the writes whose module is no longer installed, and the steps whose write is gone. */
  dropOrphans(): void;
}

export const storedKindOf = ({ kind, storedAs }: AnyEffectType): string => storedAs ?? kind;

const entriesOf = <Found>({ outbox }: Ledger, kind: string): [string, Found][] =>
  [...outbox].filter(([, intent]) => intent.kind === kind) as [string, Found][];

export const waitingRelabels = (ledger: Ledger): [string, RelabelIntent][] => entriesOf(ledger, 'relabel');

export const heldSteps = (ledger: Ledger): [string, HeldIntent][] => entriesOf(ledger, 'held');

const writesIn = ({ outbox }: Ledger): [string, Intent][] =>
  [...outbox].filter((entry): entry is [string, Intent] => entry[1].kind !== 'held');

/** The owner wins over a waiting write by binning its thread, or taking off a label that its agent watches. */
export function overruleWaitingWrites(ledger: Ledger, registry: Registry, threadId: string, changes: Change[]): void {
  const isBinned = hasChange(changes, 'binned');
  const takenOff = labelsIn(changes.filter(isOwnersLabelling), 'unlabelled');
  for (const [, intent] of writesIn(ledger)) {
    if (intent.threadId !== threadId) continue;
    const agent = registry.agentWith(intent.agent);
    const lostItsLabel = agent && registry.watchedBy(agent).some((label) => takenOff.includes(label));
    if (isBinned || lostItsLabel) intent.overruled = true;
  }
}

// What is saved

/** In bytes, for a destination outside Gmail: one write, and all that wait while it is down. */
const LARGEST = { write: 8000, backlog: 30_000 };

const EXECUTORS_FIELDS: (keyof IntentFields)[] = [
  'agent',
  'at',
  'cursor',
  'described',
  'request',
  'wake',
  'tries',
  'unwritten',
  'overruled',
];

/** A label that waits is stored like one that is under way, so that the history can cancel both. */
function toStep(effect: AfterSuccess, agent: string): HeldIntent['step'] {
  if (isBookkeeping(effect)) return effect;
  const change = effect.kind === 'archive' ? { ...effect, add: [], remove: ['INBOX'] } : effect;
  return { ...change, kind: 'relabel', agent, reason: shortReason(effect.reason) };
}

function fromStep(step: HeldIntent['step']): AfterSuccess {
  if (step.kind !== 'relabel') return step;
  const { threadId, messageIds, add, remove, reason } = step;
  return { kind: 'label', threadId, messageIds, add, remove, reason };
}

/** Only a write that waits in the outbox for its destination can be asked for twice. */
function requestOf(type: AnyEffectType, effect: WriteEffect): string | undefined {
  const mayBeAskedTwice = !type.inMailbox && afterwardsOf(effect).length > 0;
  return mayBeAskedTwice ? fingerprint(JSON.stringify(effect)) : undefined;
}

// What becomes of a write

/** A timeout, a server error or a crash may have come after the write went through. */
const mayHaveGoneThrough = (error: MailroomError): boolean => hasCode(error, 'unavailable', 'unexpected');

export function createOutbox(services: Services, types: AnyEffectType[]): Outbox {
  const { ledger, journal, clock } = services;
  const unstoredFields = new WeakMap<Intent, object>();

  const typeOf = ({ kind }: Intent): AnyEffectType | undefined => types.find((type) => storedKindOf(type) === kind);

  const all = (): Write[] =>
    writesIn(ledger).flatMap(([key, intent]) => {
      const type = typeOf(intent);
      return type ? [{ key, type, intent }] : [];
    });

  const requireRoom = (type: AnyEffectType, intent: Intent): void => {
    if (valueBytes(intent) > LARGEST.write) {
      const message = `The effect ${type.kind} tried to save over ${LARGEST.write} bytes for one write; keep it smaller.`;
      throw new MailroomError('rejected', message);
    }
    const isHeldUp = restOf(type).get() !== undefined;
    const waiting = writesIn(ledger).filter(([, { kind }]) => isHeldUp && kind === intent.kind);
    if (sumOf(waiting, entryBytes) < LARGEST.backlog) return;
    throw new MailroomError(
      'quota',
      `Too many writes of the kind "${type.kind}" wait for their destination. Further mail waits until it is back.`,
    );
  };

  const add: Outbox['add'] = (type, { effect, origin: { agent, entry }, saved, described }) => {
    const fields = Object.entries(saved);
    const clash = EXECUTORS_FIELDS.find((name) => name in saved);
    if (clash) {
      const message = `The effect ${type.kind} saves a field named "${clash}", which the executor uses; rename it.`;
      throw notAllowed(message);
    }
    const isUnstored = ([name]: [string, unknown]): boolean => type.unstored?.includes(name) === true;
    const intent: Intent = {
      ...Object.fromEntries(fields.filter((field) => !isUnstored(field))),
      kind: storedKindOf(type),
      agent,
      threadId: threadIdOf(effect),
      reason: shortReason(effect.reason),
      at: clock.now(),
      cursor: ledger.head.cursor,
      described,
      request: requestOf(type, effect),
      wake: type.unstored && entry,
      unwritten: true,
    };
    if (!type.inMailbox) requireRoom(type, intent);
    if (type.unstored) unstoredFields.set(intent, Object.fromEntries(fields.filter(isUnstored)));
    const after = type.keyOf?.(intent) ?? ledger.nextKey();
    ledger.outbox.set(after, intent);
    for (const step of afterwardsOf(effect))
      ledger.outbox.set(ledger.nextKey(), { kind: 'held', agent, after, step: toStep(step, agent) });
  };

  const remove = ({ key }: Pick<Write, 'key'>): AfterSuccess[] => {
    const held = heldSteps(ledger).filter(([, { after }]) => after === key);
    for (const each of [key, ...held.map(([heldKey]) => heldKey)]) ledger.outbox.delete(each);
    return held.map(([, { step }]) => fromStep(step));
  };

  const drop = (write: Pick<Write, 'key' | 'intent'>, reason: string, summary?: string): void => {
    const { agent, threadId } = write.intent;
    remove(write);
    journal.giveUp(agent, threadId, reason, summary);
  };

  const restOf = (type: AnyEffectType): ReturnType<typeof restOfDestination> =>
    restOfDestination(storedKindOf(type), ledger);

  const faultSource = (type: AnyEffectType): string => EFFECT_FAULT + storedKindOf(type);

  const rest: Outbox['rest'] = (type, error) => {
    if (error.code === 'deadline' || journal.faults.has(faultSource(type))) return;
    journal.fault(faultSource(type), error);
    const failuresInARow = (restOf(type).get()?.failuresInARow ?? 0) + 1;
    const until = nextTryAt(error, { failuresInARow, timeLost: 0, now: clock.now() });
    restOf(type).set({ code: error.code, message: error.message, failuresInARow, until });
  };

  /** The fault is noted in every run that it holds up, so that the owner hears of one that lasts. */
  const isResting = (type: AnyEffectType): boolean => {
    const resting = restOf(type).get();
    if (resting && clock.now() < resting.until)
      journal.fault(faultSource(type), new MailroomError(resting.code, resting.message));
    return journal.faults.has(faultSource(type));
  };

  const postpone: Outbox['postpone'] = (write) => {
    const { agent, threadId, wake } = write.intent;
    if (!write.type.unstored) write.intent.unwritten = true;
    else {
      remove(write);
      if (threadId && wake) putBack(ledger, agent, threadId, wake);
    }
  };

  /** The agent must decide again. Only a plain refusal proves that nothing was written; otherwise the next run looks. */
  const failUnstored = (write: Write, error: MailroomError): void => {
    const { agent, threadId, wake } = write.intent;
    const isDoubtful = !write.type.inMailbox && mayHaveGoneThrough(error);
    const isRefused = !isDoubtful && isItemBadOrGone(error);
    if (isRefused) remove(write);
    if (isRefused && threadId && wake) recordFailure(services, { agent, threadId, entry: wake, error });
    else if (recordRefusal(services, { agent, threadId, error }) === 'give-up') delete write.intent.wake;
  };

  /** It stays in the outbox: through any outage, and for a few tries if it is at fault itself. */
  const failStored = (write: Write, error: MailroomError): void => {
    const { type, intent } = write;
    if (type.inMailbox && error.code === 'not-found') remove(write);
    else if (isItemBadOrGone(error)) {
      journal.problem(error, intent.threadId);
      intent.tries = (intent.tries ?? 0) + 1;
      if (intent.tries < MOST_TRIES) return;
      if (type.inMailbox) remove(write);
      else drop(write, error.message);
    } else if (type.inMailbox) recordHoldUp(journal, intent.agent, error);
    else rest(type, error);
  };

  const isSafeToTry = ({ type, intent }: Write): boolean =>
    type.unstored
      ? intent.unwritten === true && unstoredFields.has(intent)
      : (type.delivery === 'repeatable' || intent.unwritten === true) && !isResting(type);

  return {
    add,
    all,
    remove,
    postpone,
    rest,
    holds: (type, effect, agent) => {
      const request = requestOf(type, effect);
      return !!request && writesIn(ledger).some(([, each]) => each.request === request && each.agent === agent);
    },
    ready: (isWanted) => {
      const wanted = all().filter(isWanted);
      const overruled = wanted.filter(
        ({ type, intent }) =>
          intent.overruled && !type.inMailbox && (intent.unwritten || type.delivery === 'repeatable'),
      );
      for (const write of overruled) drop(write, 'You changed the thread while this was waiting.', 'left alone');
      return wanted.filter((write) => !overruled.includes(write) && isSafeToTry(write));
    },
    inDoubt: () =>
      all().filter(
        ({ type, intent }) =>
          (type.unstored || (type.delivery !== 'repeatable' && !intent.unwritten)) &&
          (type.delivery === 'at-most-once' || !isResting(type)),
      ),
    inFull: ({ intent }) => (unstoredFields.has(intent) ? { ...intent, ...unstoredFields.get(intent) } : intent),
    fail: (write, error) => {
      if (write.type.unstored) return failUnstored(write, error);
      if (!mayHaveGoneThrough(error)) write.intent.unwritten = true;
      failStored(write, error);
    },
    failToFind: failStored,
    endRest: (type) => restOf(type).set(undefined),
    dropOrphans: () => {
      for (const [key, intent] of writesIn(ledger)) {
        if (!typeOf(intent)) drop({ key, intent }, `The effect "${intent.kind}" is no longer installed.`);
      }
      for (const [key, { after }] of heldSteps(ledger)) if (!ledger.outbox.has(after)) ledger.outbox.delete(key);
    },
  };
}
