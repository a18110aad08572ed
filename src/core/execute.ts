/**
 * The one executor. Every effect takes the same path, whatever its kind: it is authorized, described in a dry run or
 * prepared and saved in the outbox, written, and then recorded in the journal and for undo. What the write consists
 * of is up to its module in `src/effects`.
 */
import type { DigestItem } from './cards';
import type { AnyEffectType, EffectServices, Moment, Origin, Outcome, ReadingServices } from './effect-type';
import { actsForOwner, afterwardsOf, isBookkeeping, threadIdOf, type WriteEffect } from './effects';
import { attempt, failure, MailroomError, notAllowed, orElse, type Result, success } from './errors';
import { recordAcceptance, recordFailure } from './failures';
import { restingIfKilled } from './killed-runs';
import { entryBytes, type Ledger, type ListSlot, listSlot, valueBytes } from './ledger';
import { groupBy, zip } from './lists';
import { checkBudget, checkSize, keep } from './memory';
import { createOutbox, storedKindOf, type Write } from './outbox';
import type { MailEvent } from './ports/mailbox';
import type { Slot } from './ports/platform';
import { putBack } from './queue';
import type { Intent, QueueEntry } from './records';
import type { Connections, Services } from './services';
import { rememberForUndo, UNDO, undoRun } from './undo';

/** An agent, or Mailroom itself. */
export interface Actor {
  id: string;
  may: string[];
  dryRun: boolean;
}

export interface Executor {
  /** `entries` is the queued work that these effects finish, by thread. A thread whose effect fails is queued again. */
  execute(actor: Actor, effects: WriteEffect[], entries?: Map<string, QueueEntry>): void;
  /** Finds out what became of the writes whose outcome an earlier execution never learnt. */
  recover(): void;
  /** Writes what waits in the outbox. Sync first, as the owner may have overruled it. A pause lets only an undo pass. */
  flush(): void;
  /** Writes what a module held back and is now due, such as reports that share a mail. */
  writeDue(moment: Moment, isHeldUp: (agent: string) => boolean): void;
  /** Takes back what a run did. Sync first, which drops the threads that the owner has touched since. */
  undo(run: number | undefined): void;
  /** Whether a write of the agent's that is about no thread still waits for a destination outside Gmail. */
  isWaitingFor(agent: string): boolean;
  /** Whether a write is left that is not merely waiting for its time, or for its agent to be switched on. */
  hasWritesLeft(): boolean;
}

// What a module works with

const LARGEST_SLOT = 8000;

function slotOf<T>(ledger: Ledger, kind: string, key: string, savesAtOnce: boolean): Slot<T | undefined> {
  const { get, set } = ledger.slot<T | undefined>(`effect:${kind}:${key}`);
  return {
    get,
    set: (value) => {
      if (entryBytes([key, value]) > LARGEST_SLOT)
        throw notAllowed(`The effect ${kind} tried to keep over ${LARGEST_SLOT} bytes in "${key}"; keep it smaller.`);
      set(value);
      if (savesAtOnce) ledger.save();
    },
  };
}

/** While effects are being prepared, their threads are neither queued nor in the outbox, so nothing may be saved. */
type Stage = 'preparing' | 'writing';

type ServicesFor = (type: AnyEffectType, stage?: Stage) => EffectServices;

type Basics = Pick<Services, 'ledger' | 'mailbox' | 'clock'>;

/** Outside a run nothing is saved, so the stage is the one before a write. */
export function readingServices(
  type: AnyEffectType,
  basics: Basics & { connections: Connections },
  stage: Stage = 'preparing',
): ReadingServices {
  const { connections } = basics;
  return {
    ...connections,
    now: basics.clock.now(),
    mail: basics.mailbox,
    destination: (setting) => connections.settings.get({ ...setting, fallback: undefined }),
    slot: (key) => slotOf(basics.ledger, storedKindOf(type), key, stage === 'writing'),
  };
}

/** What an agent's own writes of one kind have become, such as the rows of its sheet. */
export function readBack(
  basics: Basics & { connections: Connections },
  types: AnyEffectType[],
  { agent, kind, query }: { agent: string; kind: string; query: unknown },
): unknown {
  const type = types.find((each) => each.kind === kind);
  if (!type?.readBack) throw notAllowed(`${agent} asked to read back "${kind}", but no such effect can be read.`);
  return type.readBack(agent, readingServices(type, basics), query as never);
}

function effectServices(services: Services, connections: Connections): ServicesFor {
  const { mailbox } = services;
  const histories = new Map<string, MailEvent[] | undefined>();
  const addedSince = (cursor: string): MailEvent[] | undefined => {
    if (!histories.has(cursor)) {
      const added = mailbox.history(cursor)?.events.filter(({ kind }) => kind === 'added');
      histories.set(cursor, added);
    }
    return histories.get(cursor);
  };
  return (type, stage) => ({
    ...readingServices(type, { ...services, connections }, stage),
    engine: { ...services, addedSince },
  });
}

// Permission

const FOLLOW_ON_KINDS = ['label', 'archive', 'note', 'remember', 'count', 'matter'];

function typeOf({ kind }: WriteEffect, types: AnyEffectType[], agent: string): AnyEffectType {
  const type = types.find((each) => each.kind === kind);
  if (type) return type;
  throw notAllowed(
    `${agent} returned an effect of the unknown kind "${kind}". Correct it, or add its module to "effects" in mailroom.config.ts.`,
  );
}

/** Throws unless the actor may do this, and all that follows from it. */
function authorize(actor: Actor, effect: WriteEffect, types: AnyEffectType[], servicesFor: ServicesFor): void {
  if (effect.kind === 'note' || effect.kind === 'remember' || effect.kind === 'matter') checkSize(actor.id, effect);
  if (isBookkeeping(effect) || effect.kind === 'skip') return;

  const type = typeOf(effect, types, actor.id);
  const allowedBy = type.allowedBy?.(effect) ?? [type.kind];
  if (allowedBy.length > 0 && !allowedBy.some((permission) => actor.may.includes(permission)))
    throw notAllowed(`${actor.id} may not ${effect.kind}. Add it to the agent's "may" list if it should.`);
  type.check?.(effect, servicesFor(type), actor.id);

  for (const step of afterwardsOf(effect)) {
    if (!FOLLOW_ON_KINDS.includes(step.kind))
      throw notAllowed(`${actor.id} put a ${step.kind} in "afterwards", which takes ${FOLLOW_ON_KINDS.join(', ')}.`);
    authorize(actor, step, types, servicesFor);
  }
}

/** A `write` that throws may have got part of the way. Only a wrong setting is known to stop it at the start. */
function asDoubtful(error: MailroomError): MailroomError {
  if (error.code === 'setting' || error.code === 'unexpected') return error;
  return new MailroomError('unavailable', error.message, error.retryAt);
}

// Writes that may or may not have been made

interface Unconfirmed {
  at: number;
  threadId?: string;
  described: string;
  reason: string;
}

const UNCONFIRMED_KEPT = 21;

const unconfirmedIn = (ledger: Ledger): ListSlot<Unconfirmed> => listSlot(ledger, 'unconfirmed');

function rememberUnconfirmed(ledger: Ledger, write: Unconfirmed): void {
  const all = [...unconfirmedIn(ledger).get(), write].slice(-UNCONFIRMED_KEPT);
  while (valueBytes(all) > LARGEST_SLOT) all.shift();
  unconfirmedIn(ledger).set(all);
}

/** The digest's lines about them, since they are never tried again. */
export function unconfirmedSince(ledger: Ledger, since: number): DigestItem[] {
  return unconfirmedIn(ledger)
    .get()
    .filter(({ at }) => at > since)
    .map(({ threadId, described, reason }) => ({
      section: 'Unconfirmed',
      text: `Mailroom may not have ${described}.`,
      detail: reason,
      isNews: true,
      threadId,
    }));
}

export function createExecutor(services: Services, types: AnyEffectType[], connections: Connections): Executor {
  const { ledger, journal, pause, registry } = services;
  const outbox = createOutbox(services, types);
  const servicesFor = effectServices(services, connections);

  // Before the write

  /** The journal says what would be done, and neither the world nor the agent's memory changes. */
  const describeOnly = (agent: string, effect: WriteEffect): void => {
    if (isBookkeeping(effect)) return;
    const action = { agent, kind: effect.kind, threadId: threadIdOf(effect), reason: effect.reason };
    if (effect.kind === 'skip') {
      journal.record({ ...action, summary: 'left alone' }, 'dry-run');
      return;
    }
    const type = typeOf(effect, types, agent);
    journal.record({ ...action, summary: type.describe(effect, true, servicesFor(type)) }, 'dry-run');
    for (const counter of type.wouldCount?.(effect) ?? [type.kind]) journal.count(`would:${counter}`);
  };

  const intend = (effect: WriteEffect, origin: Origin): void => {
    const { agent } = origin;
    if (isBookkeeping(effect)) keep(agent, effect, ledger, journal, registry);
    else if (effect.kind === 'skip') journal.record({ ...effect, agent, summary: 'left alone' });
    else {
      const type = typeOf(effect, types, agent);
      if (outbox.holds(type, effect, agent)) return;
      const context = servicesFor(type);
      const saved = type.prepare(effect, context, origin);
      if (saved === undefined) return;
      // A write that is tried only once may end in doubt, and the digest must then say what it was.
      const isDescribed = !type.afterWrite || type.delivery === 'at-most-once';
      const described = isDescribed ? type.describe(effect, false, context) : undefined;
      outbox.add(type, { effect, origin, saved, described });
    }
  };

  /** Runs one effect's preparation, so that its failure stops no other. */
  const isolated = (agent: string, effect: WriteEffect, entry: QueueEntry | undefined, work: () => void): void => {
    const result = attempt(work);
    if (result.ok) return;
    const [threadId, { error }] = [threadIdOf(effect), result];
    if (threadId && entry && error.code !== 'not-allowed') recordFailure(services, { agent, threadId, entry, error });
    else journal.fault(agent, error);
  };

  /** For effects that need no authorizing: they were authorized earlier, or the owner asked for them. */
  const intendAll = (agent: string, effects: WriteEffect[], isFollowOn = false): void => {
    const origin: Origin = { agent, isFollowOn, batch: { effects, isAboutThreads: false } };
    for (const effect of effects) isolated(agent, effect, undefined, () => intend(effect, origin));
  };

  // After the write

  const report = ({ type, intent }: Write, receipt: unknown): void => {
    const { agent, threadId, reason, described = type.kind } = intent;
    const outcome: Outcome | undefined = type.afterWrite
      ? type.afterWrite(intent, receipt, servicesFor(type))
      : { summary: described, counters: [type.kind] };
    if (!outcome) return;
    const { kind = type.kind, summary, counters = [], isQuiet } = outcome;
    journal.record({ agent, kind, threadId, summary, reason }, isQuiet ? 'quiet' : undefined);
    if (agent === UNDO) return;
    for (const counter of counters) journal.count(counter);
    const effects = type.undo?.(receipt, intent) ?? [];
    if (effects.length > 0) rememberForUndo(services, threadId, { others: [{ kind, counters, effects }] });
  };

  const succeed = (write: Write, receipt: unknown): void => {
    const { agent, threadId } = write.intent;
    // The write is there, so a mistake in reporting it must not leave it to be made again.
    const reported = attempt(() => report(write, receipt));
    if (!reported.ok) journal.problem(reported.error, threadId);
    if (write.type.unstored) recordAcceptance(ledger, agent, threadId);
    outbox.endRest(write.type);
    intendAll(agent, outbox.remove(write), true);
  };

  // The write

  /** A failure of Gmail as a whole ends the execution. Any other destination's holds up only its own effect. */
  const resultsOf = (type: AnyEffectType, writes: Write[]): (Result<unknown> | undefined)[] => {
    const send = (): (Result<unknown> | undefined)[] =>
      type.write(writes.map(outbox.inFull), servicesFor(type, 'writing'));
    const sent = type.inMailbox ? success(send()) : restingIfKilled(services, storedKindOf(type), () => attempt(send));
    if (sent.ok && Array.isArray(sent.value) && sent.value.length === writes.length) return sent.value;
    const error = sent.ok
      ? new MailroomError('unexpected', `The effect ${type.kind} must give one result for each write.`)
      : sent.error;
    return writes.map(() => failure(type.delivery === 'repeatable' ? error : asDoubtful(error)));
  };

  const writeTogether = (writes: Write[]): void => {
    // From this save on, these count as possibly written, wherever the execution dies.
    for (const { intent } of writes) delete intent.unwritten;
    ledger.save();
    const byKind = groupBy(writes, ({ type }) => type.kind);
    for (const type of types) {
      const own = byKind.get(type.kind);
      if (!own) continue;
      for (const [write, result] of zip(own, resultsOf(type, own))) {
        if (!result) outbox.postpone(write);
        else if (result.ok) succeed(write, result.value);
        else outbox.fail(write, result.error);
      }
    }
  };

  /** A wrong setting that keeps a module from saying holds its writes up, like a destination that is down. */
  const isWaiting = ({ type, intent }: Write, moment: Moment): boolean => {
    const waits = attempt(() => type.waits?.(intent, servicesFor(type), moment) ?? false);
    if (!waits.ok) outbox.rest(type, waits.error);
    return !waits.ok || waits.value;
  };

  /** What cannot be repeated goes first, so that the labels in its `afterwards` share a request with the others. */
  const writeReady = (isWanted: (write: Write) => boolean, moment: Moment = 'mid-run'): void => {
    const tried = new Set<Intent>();
    for (;;) {
      const ready = outbox.ready((write) => !tried.has(write.intent) && isWanted(write) && !isWaiting(write, moment));
      if (ready.length === 0) return;
      const unrepeatable = ready.filter(({ type }) => type.delivery !== 'repeatable');
      const next = unrepeatable.length > 0 ? unrepeatable : ready;
      for (const { intent } of next) tried.add(intent);
      writeTogether(next);
    }
  };

  /** Writes what `prepare` adds to the outbox. What was there before waits for the next flush. */
  const writeNew = (prepare: () => void): void => {
    const earlier = new Set(ledger.outbox.values());
    prepare();
    writeReady(({ intent }) => !earlier.has(intent));
  };

  // After an execution that died

  const settleDoubt = (write: Write): void => {
    const { type, intent } = write;
    if (type.delivery === 'at-most-once') {
      const { agent, threadId, reason, described = type.kind } = intent;
      journal.record({ agent, kind: type.kind, threadId, summary: `unconfirmed: ${described}`, reason });
      journal.count(`unconfirmed:${type.kind}`);
      rememberUnconfirmed(ledger, { at: services.clock.now(), threadId, described, reason });
      // The agent must believe it done, or it would ask again. Labels would tell the owner more than is known.
      intendAll(agent, outbox.remove(write).filter(isBookkeeping));
      return;
    }
    const look = (): unknown => type.find?.(intent, servicesFor(type, 'writing'));
    const found = type.inMailbox ? success(look()) : attempt(look);
    if (!found.ok) outbox.failToFind(write, found.error);
    else if (found.value === undefined) outbox.postpone(write);
    else succeed(write, found.value);
  };

  /** A write may wait days for its destination, in which the owner may switch its agent off or to a dry run. */
  const isAgentStopped = ({ type, intent }: Write): boolean => {
    const agent = registry.agentWith(intent.agent);
    return agent !== undefined && !type.inMailbox && orElse('off', () => registry.modeOf(agent)) !== 'live';
  };

  const flush = (): void =>
    writeReady((write) => write.intent.agent === UNDO || !(pause.isOn() || isAgentStopped(write)));

  return {
    execute: (actor, effects, entries = new Map()) => {
      const agent = actor.id;
      // The owner may have pressed Pause while the agent was deciding.
      if (!actor.dryRun && effects.some(actsForOwner) && pause.isOnNow()) {
        for (const [threadId, entry] of entries) putBack(ledger, agent, threadId, entry);
        return;
      }
      const batch = { effects, isAboutThreads: entries.size > 0 };
      writeNew(() => {
        for (const effect of effects) {
          const entry = entries.get(threadIdOf(effect) ?? '');
          isolated(agent, effect, entry, () => {
            authorize(actor, effect, types, servicesFor);
            checkBudget(agent, effect, ledger);
            if (actor.dryRun) describeOnly(agent, effect);
            else intend(effect, { agent, entry, batch });
          });
        }
      });
    },
    recover: () => {
      outbox.dropOrphans();
      for (const write of outbox.inDoubt()) settleDoubt(write);
    },
    flush,
    writeDue: (moment, isHeldUp) => {
      for (const type of types) {
        const due = attempt(() => type.due?.(servicesFor(type), moment) ?? []);
        if (!due.ok) outbox.rest(type, due.error);
        for (const [agent, effect] of due.ok ? due.value : []) {
          if (!isHeldUp(agent) && !pause.isOnNow()) writeNew(() => intendAll(agent, [effect as WriteEffect]));
        }
      }
      if (moment === 'end-of-run')
        writeReady((write) => write.type.waits !== undefined && !isAgentStopped(write) && !pause.isOn(), moment);
    },
    undo: (run) => {
      intendAll(UNDO, undoRun(services, run));
      flush();
    },
    isWaitingFor: (agent) =>
      outbox.all().some(({ type, intent }) => intent.agent === agent && !intent.threadId && !type.inMailbox),
    hasWritesLeft: () => outbox.all().some((write) => !isAgentStopped(write) && !isWaiting(write, 'end-of-run')),
  };
}
