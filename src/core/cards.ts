// An agent's part of the sidebar, as plain data. The sidebar escapes every string and keeps to Google's limits.
import type { Language } from '../mail/language';
import type { Message, Owner } from '../mail/message';
import type { AgentContext, QueueItem } from './agent';
import type { Effect } from './effects';
import type { MessageStub } from './ports/mailbox';
import type { Question } from './ports/model';
import type { Action, RunReport } from './records';
import type { Change, OurDraft } from './thread';

/** Lets a list name what is shown only sometimes, as `condition && widget`. */
export type Optional<T> = T | false | undefined | '';

export type Tone = 'good' | 'bad' | 'warning' | 'quiet';

/** An array is one line for each item. */
export type Text = string | { text: Text; bold?: boolean; tone?: Tone } | Optional<Text>[];

export type Button = { text: string; primary?: boolean } & (
  | { action: string; parameters?: Record<string, string> }
  /** The manifest's `openLinkUrlPrefixes` must allow it. */
  | { url: string }
  /** Opens the draft in Gmail's editor. */
  | { draftId: string }
  | { consentUrl: string }
);

export interface Row {
  /** A small heading. Gmail shows it as it is, so it is no place for mail or a model's words. */
  above?: string;
  button?: Optional<Button>;
  /** A click on the row opens this thread. */
  threadId?: string;
}

export interface Field {
  title: string;
  hint?: string;
  value?: string;
  multiline?: boolean;
}

export interface Choice {
  style?: 'dropdown' | 'radio';
  title?: string;
  options: [value: string, text: string][];
  chosen?: string;
}

export type Widget =
  | { kind: 'paragraph'; text: Text }
  | ({ kind: 'row'; text: Text } & Row)
  | { kind: 'buttons'; buttons: Optional<Button>[] }
  | ({ kind: 'field'; name: string } & Field)
  | ({ kind: 'choice'; name: string } & Choice)
  | { kind: 'switch'; name: string; text: Text; above?: string; below?: string; isOn: boolean };

/** One without widgets is not shown. */
export interface Section {
  title?: string;
  widgets: Optional<Widget>[];
  /** The widgets beyond this number are folded away. */
  shownAtFirst?: number;
  /**
   * `top` stands above the other sections, and `bottom` below them. The others add their widgets to a section of the
   * sidebar's own: `controls` to the card's main buttons, `scores` to the home card's "Is it helping?", and `label` to
   * the thread's label. On an agent's own card, `controls` is repeated on each page of a long list.
   */
  place?: 'top' | 'bottom' | 'controls' | 'scores' | 'label';
}

export interface Card {
  title?: string;
  sections: Optional<Section>[];
  footer?: Button;
}

export const bold = (text: Text): Text => ({ text, bold: true });

export const toned = (tone: Tone, text: Text): Text => ({ text, tone });

export const paragraph = (text: Text): Widget => ({ kind: 'paragraph', text });

/** A paragraph in grey. */
export const aside = (text: Text): Widget => paragraph(toned('quiet', text));

export const row = (text: Text, options: Row = {}): Widget => ({ kind: 'row', text, ...options });

/** What is typed stays in the field when the card is drawn again, until an action of this agent succeeds. */
export const field = (name: string, options: Field): Widget => ({ kind: 'field', name, ...options });

export const choiceField = (name: string, options: Choice): Widget => ({ kind: 'choice', name, ...options });

/** `action` is a key of the agent's `actions`. */
export function button(text: string, action: string, parameters?: Record<string, string>): Button {
  return { text, action, parameters };
}

export const primary = (plain: Button): Button => ({ ...plain, primary: true });

export const buttons = (...all: Optional<Button>[]): Widget => ({ kind: 'buttons', buttons: all });

export function section(title: string | undefined, widgets: Optional<Widget>[], shownAtFirst?: number): Section {
  return { title, widgets, shownAtFirst };
}

export const formatNumber = (count: number): string => String(count).replace(/\B(?=(\d{3})+$)/g, ',');

/** "1 thread", "1,200 threads". */
export const counted = (count: number, noun: string): string =>
  `${formatNumber(count)} ${noun}${count === 1 ? '' : 's'}`;

/** Rounded down, so that 100% means all. */
export const percent = (part: number, whole: number): string => `${Math.floor((100 * Math.max(part, 0)) / whole)}%`;

/** A thread as Gmail shows it now, beside what the last run knew of it. */
export interface OpenThread {
  id: string;
  /** Every message, drafts included, oldest first. Undefined while Gmail does not answer. */
  outline: MessageStub[] | undefined;
  /** The real mail in the outline. */
  messages: MessageStub[];
  /** The keys of Mailroom's labels that it carries. */
  labels: string[];
  /** Undefined for a thread that Mailroom has not seen, or has forgotten. */
  known?: {
    labels: string[];
    /** Why the last category was given. */
    why?: string;
    /** The owner took our label off, or undid our work. */
    overruled?: boolean;
    /** The id of a message in it that is Mailroom's own. */
    own?: string;
    /** The labels that it had when Mailroom met it again, after forgetting it. */
    rebuiltWith?: string[];
  };
  /** Any agent's. The text and details are gone once the ledger has needed the room. */
  draft?: OurDraft & { text?: string; details?: unknown };
  /** What this agent has yet to deal with in it. */
  waiting: Change[];
  /** What the journal still has about it, from every agent, oldest first. */
  actions: Action[];
}

export interface AgentStatus {
  id: string;
  name: string;
  mode: 'live' | 'dry-run' | 'off';
  may: string[];
  watches: string[];
}

/** What a card, an action or a check can see. */
export interface CardContext extends AgentContext {
  /** This agent's. Cards and checks are asked for even while it is off. */
  mode: AgentStatus['mode'];
  /** Whether a model is chosen. Unlike `model()`, it does not throw during an outage. */
  usesModel: boolean;
  /** What happened in Gmail after this time, no run has seen. */
  syncedAt: number;
  agents(): AgentStatus[];
  /** Every agent's latest actions, oldest first. */
  journal(): Action[];
  /** The sum of these counters over these days (YYYY-MM-DD), or over all that are kept. */
  tally(counters: string[], days?: string[]): number;
  /** One request to Gmail. */
  thread(id: string): OpenThread;
  /** Makes `briefing()` read the owner's latest edits. */
  rereadFolder(): void;
}

/** How a thread stands. The first agent's that has a `label` heads the card, and every `why` with a label follows. */
export interface ThreadState {
  /** The key of the label that it explains. A state without one is shown only if no agent has one with a label. */
  label?: string;
  /** By default, the label's name. */
  title?: string;
  why: string;
}

/** These only read, and take no lock. One that throws is replaced by a line that says so. */
export interface AgentCards {
  /** Completes "It …" on the welcome card: "drafts replies". */
  does?: string;
  /** Completes "You chose no model: …" on a thread's card: "a draft is only an outline". */
  withoutModel?: string;
  home?(context: CardContext): Optional<Section>[];
  thread?(thread: OpenThread, context: CardContext): Optional<Section>[];
  state?(thread: OpenThread, context: CardContext): ThreadState | undefined;
  /** A line under "Is it helping?" for the week that has these days. */
  score?(days: string[], context: CardContext): string | undefined;
  /** With this, the Lessons card lists the agent's lessons, each with Forget, below its `sections`. */
  lessons?(context: CardContext): { sections?: Optional<Section>[]; remarkOn?(line: string): string | undefined };
}

export interface ActionInput {
  parameters: Record<string, string | undefined>;
  /** This agent's fields, by name. An empty one is left out. */
  form: Record<string, string | undefined>;
}

/** What the owner sees. Without a `card`, the card that had the button is drawn again. */
export interface Reply {
  message?: string;
  /** Why it did not work. It stays on the card, as does what was typed. Throwing a `MailroomError` does the same. */
  problem?: string;
  /** Opens over the card that had the button, or with `replace` in its place. */
  card?: Card;
  replace?: boolean;
}

/** Work that may take longer than a card has. It is saved first, and the next run finishes it. */
export type Later =
  /** A thread for this agent's `onLabel`. It is begun at once, and other agents follow. */
  | QueueItem
  /** This agent's `schedule`, begun at once. */
  | { schedule: true }
  /** One of this agent's actions, called by the next run. Only its `effects` and `later` count. */
  | { action: string; parameters?: Record<string, string> };

/** What came of an action's work in the time that the card had. */
export interface ActionOutcome {
  /** False if Gmail failed before anything was changed or queued. */
  started: boolean;
  /** `more`: the next run goes on. */
  state: RunReport['state'];
  /** By every agent. */
  actions: Action[];
  /** The pause or the fault that held the work up, in words for the owner. */
  obstacle: string | undefined;
}

export interface ActionResult extends Reply {
  effects?: Effect[];
  later?: Later;
  /** Changes labels as if the owner had done it in Gmail, so that agents learn from it and never take it back. */
  relabel?: { threadId: string; add: string[]; remove: string[] };
  /** The id of a thread whose waiting `requested` changes are dropped. */
  cancel?: string;
  /** Called after the work, for a reply that depends on what came of it. */
  report?(outcome: ActionOutcome, context: CardContext): Reply;
}

/** What a button does. It holds the owner's lock, and so is refused during a run, unless it is `readOnly`. */
export interface AgentAction {
  (input: ActionInput, context: CardContext): ActionResult;
  readOnly?: boolean;
}

/** An action that also works during a run. The lock is taken afterwards, and only if it returns work. */
export function readOnly(action: AgentAction): AgentAction {
  return Object.assign((input: ActionInput, context: CardContext) => action(input, context), { readOnly: true });
}

/** `quick` is for the home card, a save and every run, and makes no request. `thorough` is for `doctor`. */
export type CheckDepth = 'quick' | 'thorough';

export interface Finding {
  /** A `notice` is worth reading, though nothing is wrong. */
  level: 'ok' | 'notice' | 'warning' | 'problem';
  /** What was checked: a setting's name, a file's path, "Rules". */
  subject: string;
  message: string;
  /** The name of the setting at fault. A `problem` keeps a new value for it from being saved. */
  setting?: string;
  /** What it means for now, such as "Your other rules still apply." Left out when a save is refused. */
  consequence?: string;
}

/** A made-up mail that asks a made-up owner a plain question. */
export interface SampleMail {
  message: Message;
  owner: Owner;
  now: number;
  timeZone: string;
  /** Asks the agent's model. Put none of the real owner's knowledge in the prompt. */
  ask<T>(question: Question<T>): T;
}

/** The agent's line in the self-test, which shows whether the owner's model can do its work. */
export interface ModelTest {
  /** Such as "Sorting". */
  name: string;
  run(sample: SampleMail): { passed: boolean; detail: string };
}

/** The digest takes the owner's language, and English where that is missing. */
export type Translated = string | ({ en: string } & Partial<Record<Language, string>>);

/** Part of the owner's daily mail. Items with the same `section` stand together under that heading. */
export type DigestItem = { section: Translated } & (
  | {
      text: Translated;
      /** A second, quieter part, such as "asked 3 days ago". */
      detail?: Translated;
      /** The line links to this thread. */
      threadId?: string;
      /** A digest goes out for this line alone, so give it only for what has happened since the last one. */
      isNews?: boolean;
    }
  /** Stands for the threads with this label: the digest lists the newest few, and counts the rest. */
  | { label: string }
);
