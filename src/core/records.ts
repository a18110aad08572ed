import type { Bookkeeping, WriteEffect } from './effects';
import type { ErrorCode } from './errors';
import type { KeptMatter, MatterFacts } from './matters';
import type { OwnReply, Relabelling } from './ports/mailbox';
import type { ModelUsage } from './ports/model';
import type { BlindSpot, Change, OurDraft, QueueItem } from './thread';

/** One thing that was done, and why. It holds no mail, as the journal keeps it. */
export interface Action {
  at: number;
  agent: string;
  /** An effect's kind, or `skip`. */
  kind: string;
  threadId?: string;
  summary: string;
  reason: string;
  dryRun: boolean;
}

export interface Problem {
  message: string;
  threadId?: string;
}

/** What `run` and the other entry points return. */
export interface RunReport {
  /** `more`: out of time or quota for now. `stuck`: work is waiting on one of the problems. */
  state: 'done' | 'more' | 'stuck' | 'busy' | 'paused';
  actions: Action[];
  problems: Problem[];
  /** Threads still queued. */
  waiting: number;
  usage: ModelUsage;
}

/** Raise this, and add a migration, whenever stored data changes its meaning. */
export const FORMAT_VERSION = 1;

export interface Head {
  /** Gmail's history has been read up to here. Empty until Mailroom is installed. */
  cursor: string;
  syncedAt: number;
  blindSpot: BlindSpot;
  installedAt?: number;
  /** The agents whose backlog has been put in `missed`. */
  backlogsOpened?: string[];
  /** Work that is not in the queue and has yet to be found, newest first. */
  missed: MissedWork[];
  /** When Gmail's history was last found expired. Threads from before then may hold mail that was never seen. */
  historyLostAt?: number;
  /** When thread records were last evicted. Mail from before then may have been dealt with and left no record. */
  forgotAt?: number;
  lastGoodRunAt?: number;
  /** The minutes between runs that were asked for, and that Google agreed to. */
  trigger?: { asked: number; granted: number; id?: string };
  paused?: boolean;
  /** Set when a Google quota has said how long to stay away. */
  restUntil?: number;
  /** Set when the ledger was found missing. */
  lostAt?: number;
  /** When the execution that the `undo` table describes began. */
  undoableRun?: number;
  /** Numbers the entries of the journal and the outbox. */
  serial: number;
}

/** What is needed to find one agent's work in Gmail: the backlog at install, or what the queue had no room for. */
export interface MissedWork {
  agent: string;
  /** When the first of it may have happened. The backlog has none. */
  since?: number;
  /** The kinds of change that the queue dropped, and the part of Gmail's history that holds them. */
  dropped?: {
    kinds: string[];
    cursor: string;
    until: string;
    /** Dropped mail that the agent's own search could misjudge, kept in case that history expires. */
    kept?: QueueItem[];
  };
  /** Threads are queued from the highest id down. Those from this id up have been, and never are again. */
  reached?: string;
  /** Set for a second search, which waits for Gmail's index. */
  notBefore?: number;
}

export interface ThreadRecord {
  /** Our labels, as we last set or saw them. History that disagrees is the owner's doing. */
  labels: string[];
  /** Why the last category was given. */
  why?: string;
  newest?: string;
  /** When Mailroom first saw its newest mail. Kept while an agent has the thread queued. */
  seenAt?: number;
  /** The labels that Gmail showed when the record had to be rebuilt. */
  rebuiltWith?: string[];
  /** The labels that we were the last to change. Kept only while a replay of the history may need to know. */
  changedByUs?: string[];
  /** The owner took our label off or undid our work, which Gmail's labels cannot show. */
  overruled?: boolean;
  /** The id of a message in it that Mailroom sent. */
  own?: string;
  draft?: OurDraft;
  matter?: MatterFacts;
  notes?: Record<string, unknown>;
}

/** A thread that an agent has yet to deal with. */
export interface QueueEntry {
  /** The first change came after this time, and after this point in Gmail's history. */
  at: number;
  cursor?: string;
  changes: Change[];
  /** It waits behind all new work. */
  backlog?: boolean;
  tries?: number;
  /** Runs were killed while the agent had this thread: how many, when the last began, and if others got through since the first. */
  killed?: { times: number; at: number; othersWereServed?: boolean };
  /** A dry run has shown what would be done; it waits for the real one. */
  rehearsed?: boolean;
}

/** What the executor saves with every write. */
export interface IntentFields {
  kind: string;
  agent: string;
  threadId?: string;
  reason: string;
  /** When it was prepared, and the point in Gmail's history. */
  at: number;
  cursor: string;
  /** What the journal will say. */
  described?: string;
  /** A fingerprint of the effect, by which it is known when the agent asks again. */
  request?: string;
  /** The queue entry to put back if the write is lost. */
  wake?: QueueEntry;
  tries?: number;
  /** It has certainly not been written. */
  unwritten?: boolean;
  /** The owner has since acted on its thread, so it is not tried again. */
  overruled?: boolean;
}

/** A write in the outbox: what its module prepared, and the executor's own fields. */
export type Intent<Saved = object> = Saved & IntentFields;

/** The history must know of label changes under way, to tell them from the owner's changes. */
export interface LabelChange extends Relabelling {
  /** `quiet` changes are not journalled one by one; `final` ones cannot be undone; `undoing` ones also queue no work. */
  manner?: 'quiet' | 'final' | 'undoing';
  /** The labels before, for undo. */
  before?: string[];
}

export type RelabelIntent = Intent<LabelChange>;

/** One step of an effect's `afterwards`, which waits for the intent whose key is `after`. */
export interface HeldIntent {
  kind: 'held';
  agent: string;
  after: string;
  step: (Relabelling & { kind: 'relabel'; agent: string; reason: string }) | Bookkeeping;
}

export interface KeptDraft {
  text: string;
  details?: unknown;
}

/** What the last run did to a thread. */
export interface UndoStep {
  added: string[];
  removed: string[];
  drafted?: boolean;
  /** Every other write that can be undone: the tallies that it raised, and the effects that take it back. */
  others?: { kind: string; counters: string[]; effects: WriteEffect[] }[];
  /** When the execution began. Without it, `head.undoableRun` says. */
  run?: number;
  /** What earlier runs did to the thread, oldest first. */
  earlier?: UndoStep[];
}

export interface ScheduleMark {
  at: number;
  /** The owner's day that last had its turn. */
  day?: string;
  /** When the turn that is not yet finished fell due, or was asked for. */
  owed?: number;
}

export interface Fault {
  code: ErrorCode;
  message: string;
  since: number;
  /** `model`, or the effect whose destination has failed. Absent for the mailbox and Drive. */
  service?: string;
}

export interface Tables {
  /** By thread id, as are `matters`, `undo` and `drafts`. */
  threads: Map<string, ThreadRecord>;
  /** The facts of open threads whose record was evicted. */
  matters: Map<string, KeptMatter>;
  undo: Map<string, UndoStep>;
  /** By message id. It is only a cache. */
  replies: Map<string, OwnReply>;
  drafts: Map<string, KeptDraft>;
  /** By agent id and thread id. */
  queue: Map<string, QueueEntry>;
  outbox: Map<string, Intent | HeldIntent>;
  journal: Map<string, Action>;
  /** Counters, by the owner's day. */
  tallies: Map<string, Record<string, number>>;
  schedules: Map<string, ScheduleMark>;
  faults: Map<string, Fault>;
  /** Single values of agents and adapters. */
  slots: Map<string, unknown>;
}
