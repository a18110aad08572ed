import type { AgentAction, AgentCards, CardContext, CheckDepth, DigestItem, Finding, ModelTest } from './cards';
import type { Effect, Permission } from './effects';
import { attempt, type MailroomError } from './errors';
import type { Matter } from './matters';
import type { Needs } from './needs';
import type { EffectReadings } from './outside-effects';
import type { Briefing, Presets, StarterFiles } from './ports/knowledge';
import type { LabelSpec, MailReader } from './ports/mailbox';
import type { Model } from './ports/model';
import type { Calendar } from './ports/platform';
import type { TypedRule } from './rules';
import type { AgentSettings, AgentSwitches } from './settings/agent-settings';
import type { Setting, Settings } from './settings/setting';
import type { BlindSpot, QueueItem, Thread } from './thread';
import type { Schedule } from './time';

export type { BlindSpot, QueueItem };

export interface AgentLabel extends LabelSpec {
  /** Makes it a category, of which a sorted thread has exactly one, and says which mail belongs in it. */
  when?: string;
  /** The category that it takes over from. It comes off when the thread is sorted again. */
  succeeds?: string;
  /** Something is owed while it is on, so the ledger keeps such threads longer, and looks them up once it has not. */
  pending?: boolean;
  /** Its threads are kept out of the inbox. When the owner moves one back, its agent gets that as a `requested` change. */
  archives?: boolean;
  /** What the owner owes while it is on. */
  owed?: 'reply' | 'task';
}

/** The agent's own part of the ledger. Reading it costs no request; it is changed through effects. */
export interface AgentMemory {
  recall<T>(key: string): T | undefined;
  /** Everything remembered under keys with this prefix, by the rest of the key. */
  recallAll<T>(prefix: string): Map<string, T>;
  /** Notes are evicted with old threads; what is remembered stays until the agent deletes it. */
  note<T>(threadId: string): T | undefined;
  /** The text and details of our draft in a thread, while the ledger has room for them. */
  draft<Details>(threadId: string): { text: string; details?: Details } | undefined;
  queued(): Set<string>;
  blindSpot(): BlindSpot;
  /** When Mailroom took over the mailbox. What came before is backlog. */
  installedAt(): number;
  /** How old a new message was when Mailroom first saw it. Age limits use this, so that an outage ages no mail. */
  ageWhenSeen(message: { threadId: string; date: number }): number;
  /** Mail from before this time may have been dealt with although it has no note. Zero while nothing is forgotten. */
  forgotAt(): number;
}

/** All that an agent can see. Nothing here changes mail. */
export interface AgentContext {
  settings: Settings;
  now: number;
  timeZone: string;
  mail: MailReader;
  calendar: Calendar;
  memory: AgentMemory;
  /** Every agent's labels. */
  labels: AgentLabel[];
  /** What the owner calls the label in Gmail, for text that they will read. Everything else uses the key. */
  labelName(key: string): string;
  /** What this agent may do just now. The executor refuses anything else. */
  may: Permission[];
  /** Undefined when the owner chose `none`. Throws while the model cannot be used, so call it before reading mail. */
  model(): Model | undefined;
  /** Throws when a source is unreadable. */
  briefing(): Briefing;
  /** The lines of its `memory.md`, then those kept in user storage. `fresh` reads past the cache; `of` names another agent. */
  lessons(fresh?: boolean, of?: string): string[];
  /** What this agent's own writes of a kind have become, such as the rows of its sheet. It costs a request or two. */
  readBack<Kind extends keyof EffectReadings>(
    kind: Kind,
    ...query: Parameters<EffectReadings[Kind]>
  ): ReturnType<EffectReadings[Kind]>;
  /** About how many threads have yet to be sorted. Zero once the backlog is done, or while nothing sorts. */
  backlog(): number;
  /** In `postLabel`, the next slice of the threads that this agent still owes something. */
  unfinished(): Thread[];
  /** What the agents that are switched on have to say in the owner's daily mail, in the order of their turns. */
  digestItems(since?: number): DigestItem[];
  /** What is known about a thread, open or not. It costs no request. */
  matter(threadId: string): Matter | undefined;
  /** The open matters, the most pressing first. An old one with no date or importance may be known only by its label. */
  matters(): Matter[];
  /** The owner's rules and the learnt ones, with labels by their keys. It may read Drive. */
  rules(): TypedRule[];
}

export interface Agent {
  id: string;
  /** As cards and reports show it. */
  name: string;
  /** Its switches, and any declarations of its own beside them. */
  settings: AgentSwitches | AgentSettings;
  /** Agents take their turns from the lowest number up. The default is 100; equals go in the order of their list. */
  order?: number;
  /** The labels that it owns. A label's `name` is its key, whatever the owner renames it to. */
  labels?: AgentLabel[];
  /** The labels that it changes but does not own. The executor refuses any other. */
  uses?: string[] | ((settings: Settings, labels: AgentLabel[]) => string[]);
  /** The labels whose appearance queues a thread for it. `INBOX` and `SENT` stand for new mail. */
  watches: string[] | ((settings: Settings, labels: AgentLabel[]) => string[]);
  /** Whether new mail, or anything the owner does, in a thread with a watched label or its draft makes it unfinished. */
  followsThreads?: boolean;
  may: Permission[];
  /** While this agent is switched off, no other may do these either. */
  governs?: Permission[];
  /** Whether it goes on working when AGENTS_ENABLED is off. */
  essential?: boolean;
  /** A model named by the agent's folder. Its `_MODEL` setting wins. */
  model?: string;
  /** What the manifest must allow for its own reads. Its effects declare theirs. */
  needs?: Needs;
  /** Its instructions under each value of PRESET. */
  presets?: Presets;
  /** The files that the starter folder gets for it. */
  starterFiles?: StarterFiles;
  /** Return false for a thread that it deals with unread, so that the thread need not wait for Gmail's quota. */
  readsMail?(thread: Thread): boolean;
  /** @deprecated The engine estimates what a thread costs in Gmail units. This overrides the estimate. */
  unitsFor?(thread: Thread): number;
  /** A setting that caps the new threads that it takes in one run. */
  threadsPerRun?: Setting<number | undefined>;

  onLabel(threads: Thread[], context: AgentContext): Effect[];
  /** Runs in every run, after all labelling. With nothing owed it must make no request. */
  postLabel(context: AgentContext): Effect[];
  /**
   * Called when a thread has failed its last try, or no longer exists. If the effects change mail, as a fallback
   * label does, the thread counts as dealt with. Otherwise the owner is told that it was given up.
   */
  onGiveUp?(thread: Thread, error: MailroomError, context: AgentContext): Effect[];
  /**
   * Searches Gmail for mail that the agent has yet to deal with, newest first: without `since` the backlog at install,
   * with it the watched mail that the queue had no room for. Watched labels and followed threads are found for every
   * agent, and so is new mail for one that has no `findWork`.
   */
  findWork?(context: AgentContext, since?: number): QueueItem[];
  schedule?: {
    /** Marks the owner's one daily mail, which `sendDigest` asks for at once. */
    isDigest?: boolean;
    at(settings: Settings): Schedule;
    /**
     * Called with the same `occasion` until it changes no more mail, so that it can work in parts and survive a dead
     * execution. What it has done for an occasion, it remembers in an effect's `afterwards`.
     */
    run(context: AgentContext, occasion: number): Effect[];
  };

  /** Its part of the sidebar. */
  cards?: AgentCards;
  /** What its buttons do, by the name that a button gives. */
  actions?: Record<string, AgentAction>;
  /** Its part of the health check. */
  check?(context: CardContext, depth: CheckDepth): Finding[];
  /** Its line in the self-test. */
  selfTest?: ModelTest;
  /** What it has to say in the owner's daily mail. `since` is when the last one went out. */
  digest?(context: AgentContext, since: number): DigestItem[];
  /** The rules that it applies, for other agents to read. */
  rules?(context: AgentContext): TypedRule[];
}

export function defineAgent(agent: Omit<Agent, 'name'> & { name?: string }): Agent {
  return { name: agent.id, ...agent };
}

/**
 * For `watches`. While the setting is off or unset nothing is queued, so turning it on does not reach back to old mail.
 * While its value is wrong, the work waits.
 */
export function whileSet(setting: Setting<unknown>, watched: string[]): (settings: Settings) => string[] {
  return (settings) => {
    const value = attempt(() => settings.get(setting));
    return value.ok && !value.value ? [] : watched;
  };
}

const DEFAULT_ORDER = 100;

export function inTurnOrder(agents: Agent[]): Agent[] {
  return [...agents].sort((a, b) => (a.order ?? DEFAULT_ORDER) - (b.order ?? DEFAULT_ORDER));
}

export function settingsOf(agent: Agent): Setting<unknown>[] {
  return Object.values(agent.settings);
}

export function promptSettingsOf({ settings }: Agent): AgentSettings | undefined {
  return 'model' in settings ? settings : undefined;
}

export function categoriesIn(labels: AgentLabel[]): string[] {
  return labels.flatMap(({ name, when }) => (when === undefined ? [] : [name]));
}
