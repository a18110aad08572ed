import type { WriteEffect } from './effects';
import { MailroomError, type Result } from './errors';
import type { Needs } from './needs';
import type { Mailbox, MailEvent, MailReader } from './ports/mailbox';
import type { Slot } from './ports/platform';
import type { Intent, QueueEntry } from './records';
import type { Connections, Services } from './services';
import type { Setting } from './settings/setting';

/** What an effect works with. */
export interface EffectServices extends Connections {
  now: number;
  mail: MailReader & Pick<Mailbox, 'files' | 'labelName'>;
  /** The address in a setting, if the owner typed one. A setting's default never counts. */
  destination(setting: Setting<string | undefined>): string | undefined;
  /** A small value that this kind of effect keeps between runs, such as the id of a sheet that it made. */
  slot<T>(key: string): Slot<T | undefined>;
  /** For the effects that come with Mailroom. It is no part of the published contract. */
  engine: Services & {
    /** The messages added since a point in Gmail's history, or undefined when it no longer reaches that far back. */
    addedSince(cursor: string): MailEvent[] | undefined;
  };
}

/** What a module has when it is only asked a question. Nothing is saved then. */
export type ReadingServices = Omit<EffectServices, 'engine'>;

export type Moment = 'mid-run' | 'end-of-run';

/** Who asked for an effect, and on what occasion. */
export interface Origin {
  agent: string;
  /** What had happened to the effect's thread, if the agent was handed it. */
  entry?: QueueEntry;
  /** All that the agent returned from this call, and whether it was handed any threads. */
  batch: { effects: WriteEffect[]; isAboutThreads: boolean };
  /** It stood in another effect's `afterwards`. */
  isFollowOn?: boolean;
}

/** What the owner is told about a write that has gone through. */
export interface Outcome {
  summary: string;
  /** The kind that the journal shows, if it is not the effect's own. */
  kind?: string;
  /** The day's tallies that go up by one. */
  counters?: string[];
  /** It is logged, but takes no line in the journal. */
  isQuiet?: boolean;
}

/** The least that an effect says. */
export interface EffectFields {
  kind: string;
  reason: string;
  threadId?: string;
}

/**
 * One thing that Mailroom can do. The executor applies permission, dry run, pause, the saved intent, "the owner wins",
 * `afterwards`, the journal and undo, so a module says only how to write.
 */
export interface EffectType<
  Input extends EffectFields = EffectFields,
  Saved extends object = object,
  Receipt = unknown,
  Unstored extends keyof Saved = never,
> {
  /** An agent needs it in `may`. */
  kind: Input['kind'];
  /** The manifest is generated from these. */
  needs?: Needs;
  /** They appear on the settings card. */
  settings?: Setting<unknown>[];
  /**
   * What to do when it is unknown whether a write went through: write again, ask `find` first, or leave it and tell
   * the owner.
   */
  delivery: 'repeatable' | 'look-before-retry' | 'at-most-once';

  /** A few words for the journal, such as "posted a notice" or, in a dry run, "would post a notice". */
  describe(effect: Input, isDryRun: boolean, services: EffectServices): string;
  /** All that `write` and `find` will need, as small JSON. It is saved first. Undefined means there is nothing to do. */
  prepare(effect: Input, services: EffectServices, origin: Origin): Saved | undefined;
  /**
   * Answers in order. Undefined means that this one was not tried, and waits. Fail with `rejected` when one write is
   * at fault, and with `unavailable` only when it may have gone through all the same.
   */
  write(intents: Intent<Saved>[], services: EffectServices): (Result<Receipt> | undefined)[];
  /** For `look-before-retry`: the receipt, if the write is there. */
  find?(intent: Intent<Omit<Saved, Unstored>>, services: EffectServices): Receipt | undefined;
  /** The effects that take the write back, when the owner undoes the run. */
  undo?(receipt: Receipt, intent: Intent<Omit<Saved, Unstored>>): WriteEffect[];

  // Most kinds need none of the following.

  /** The entries of `may`, any of which allows this effect, in place of `kind`. With none, every agent may. */
  allowedBy?(effect: Input): string[];
  /** Throws `not-allowed` for what the agent must not ask. A dry run checks this too. */
  check?(effect: Input, services: EffectServices, agent: string): void;
  /** The tallies that a dry run adds to, in place of `kind`. */
  wouldCount?(effect: Input): string[];
  /** Updates records once a write is known to be there. Its outcome replaces `describe`; without one, nothing is said. */
  afterWrite?(intent: Intent<Omit<Saved, Unstored>>, receipt: Receipt, services: EffectServices): Outcome | undefined;
  /** The effects that `prepare` held back and whose time has come, each with its agent. */
  due?(services: EffectServices, moment: Moment): [agent: string, effect: Input][];
  /** Whether a saved write stays in the outbox for now. Those that are let go together reach `write` together. */
  waits?(intent: Intent<Saved>, services: EffectServices, moment: Moment): boolean;
  /** Its help on the settings card: a check that refuses a save by throwing, and a button that tries the settings. */
  setUp?: { check(services: ReadingServices): void; button: string; test(services: ReadingServices): string };
  /** Answers an agent's `context.readBack(kind, query)`. Declare its types in `EffectReadings`. */
  readBack?(agent: string, services: ReadingServices, query: never): unknown;
  /** Kinds that give the same name here are written together, by the first of them. */
  storedAs?: string;
  /** A waiting write with the same key is replaced. */
  keyOf?(intent: Intent<Saved>): string;
  /** Fields too large or private to save. If the write is lost, the agent is handed the thread again. */
  unstored?: Unstored[];
  /**
   * It writes to Gmail. An outage then stops the agent, which cannot work without Gmail, and the module itself looks
   * at what the owner has done meanwhile.
   */
  inMailbox?: boolean;
}

/** An effect type as lists hold it, whatever it takes and saves. */
export interface AnyEffectType extends Omit<EffectType, 'unstored'> {
  unstored?: PropertyKey[];
}

/** Checks the declaration, so that a mistake shows when the package is built and not after a failed write. */
export function defineEffect<
  Input extends EffectFields,
  Saved extends object,
  Receipt = unknown,
  Unstored extends keyof Saved = never,
>(type: EffectType<Input, Saved, Receipt, Unstored>): EffectType<Input, Saved, Receipt, Unstored> {
  if (type.delivery === 'look-before-retry' && !type.find) {
    throw new MailroomError('setting', `The effect "${type.kind}" is look-before-retry, so it needs a find().`);
  }
  return type;
}

/** The engine's own kinds, which no module may take. */
const RESERVED_KINDS = ['note', 'remember', 'count', 'skip', 'retry', 'wake', 'held', 'relabel'];

/** Gives the list back, unless a module would be hidden by another of the same kind. */
export function withDistinctKinds(types: AnyEffectType[]): AnyEffectType[] {
  const kinds = [...RESERVED_KINDS, ...types.map(({ kind }) => kind)];
  const taken = kinds.find((kind, index) => kinds.indexOf(kind) !== index);
  if (taken === undefined) return types;
  throw new MailroomError('setting', `The effect kind "${taken}" is already taken; give yours another name.`);
}
