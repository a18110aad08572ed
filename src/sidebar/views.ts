import type { ModelUsage } from '../core/ports/model';
import type { Setting } from '../core/settings/setting';
import type { ModelDescription } from '../models/endpoint';

/** What came of pressing a button, in a sentence or two. */
export interface Outcome {
  ok: boolean;
  text: string;
}

export interface WelcomeView {
  /** What the settings already name, as when an administrator has given everyone a key. */
  model: ModelDescription | undefined;
  dryRun: boolean;
  consentUrl: string | undefined;
}

export interface Concern {
  level: 'problem' | 'warning' | 'notice';
  text: string;
  cure?: 'repair' | 'resume' | 'goLive';
  consentUrl?: string;
  /** The settings card that holds the setting at fault. */
  groupId?: string;
}

/** Where the owner stands with trying for a trigger that is faster than hourly. */
export type FasterTrigger = 'untried' | 'refused' | 'not-kept-to' | 'unmeasured' | 'works';

export interface Counts {
  labels: { name: string; count: number }[];
  drafts: number;
  sent: number;
  forwarded: number;
  archived: number;
}

export interface UndoView {
  run: number;
  when: string;
  threads: number;
  added: Counts['labels'];
  removed: Counts['labels'];
  archived: number;
  drafts: number;
}

export interface ActionView {
  when: string;
  agentName: string;
  summary: string;
  reason: string;
  dryRun: boolean;
  thread?: { subject: string; url: string };
}

export interface WeekScore {
  /** Its Monday, as 2026-03-09. */
  week: string;
  labelled: number;
  /** May be about labels of an earlier week. */
  corrected: number;
  draftsUnchanged: number;
  draftsEdited: number;
  draftsDiscarded: number;
}

export interface HomeView {
  consentUrl: string | undefined;
  health: { state: 'well' | 'held' | 'problem'; headline: string };
  concerns: Concern[];
  paused: boolean;
  lastGoodRun: string | undefined;
  interval: { minutes: number; isMeasured: boolean } | undefined;
  fasterTrigger: FasterTrigger | undefined;
  model: ModelDescription | undefined;
  usage: ModelUsage;
  today: Counts;
  /** What the agents that are in a dry run would have done. */
  dryRun: { counts: Counts; examples: ActionView[] } | undefined;
  /** Threads that an agent has yet to deal with. */
  waiting: number;
  /** Newest first, as are the weeks. */
  actions: ActionView[];
  weeks: WeekScore[];
  /** Newest first. */
  undoable: UndoView[];
  hasSelfTest: boolean;
}

export interface DraftView {
  id: string;
  /** Undefined once the ledger has needed the room. */
  text: string | undefined;
  turns: string[];
  note: string;
  /** A fact without a source is unsupported. */
  receipts: { fact: string; source?: string; url?: string }[];
  gaps: string[];
}

export type Drafting =
  | { state: 'possible'; lastRefusal: string | undefined }
  | { state: 'impossible'; why: string }
  | { state: 'drafted'; draft: DraftView; cannotRefine: string | undefined };

export interface ThreadView {
  id: string;
  /** A digest or a report, which is never sorted or answered. */
  isOwnMail: boolean;
  category: string | undefined;
  /** Its category, or else how it stands, such as "Answered". */
  state: string;
  why: string;
  /** Offered while it has a message that is still to be sorted. */
  sortNow: 'sort' | 'sort-and-draft' | undefined;
  /** Mailroom's other labels on the thread. */
  otherLabels: string[];
  /** The categories that it could be given instead. */
  alternatives: string[];
  drafting: Drafting;
  /** What the owner asked for, that a later run has yet to write. */
  waitingRequest: { instruction: string } | undefined;
  usesModel: boolean;
}

export interface SummaryView {
  summary: string;
  /** What is still asked of the owner. */
  open: string[];
  /** What the summary does not cover, if anything. */
  omitted: string | undefined;
  usesModel: boolean;
}

export interface SettingView {
  setting: Setting<unknown>;
  /** As typed by this user, and for all users. A key's text is never here, only that there is one. */
  own: string | undefined;
  shared: string | undefined;
}

export interface GroupView {
  id: string;
  title: string;
  settings: SettingView[];
}

export interface SettingsView {
  groups: GroupView[];
  folderUrl: string | undefined;
}

export interface Lesson {
  id: string;
  agentName: string;
  text: string;
}

export interface CorrectionView {
  threadId: string;
  /** Undefined when the mail could not be read. */
  subject: string | undefined;
  /** An address, or `list` and a list's id. */
  source: string;
  given: string;
  /** Undefined when the label was only taken off. */
  wanted: string | undefined;
  hasRule: boolean;
  allowsRule: boolean;
}

export interface LessonsView {
  lessons: Lesson[];
  /** Newest first, and the number of those that are not listed. */
  corrections: { listed: CorrectionView[]; earlier: number };
}

export interface Replay {
  subject: string;
  wanted: string;
  got: string;
}

export interface RehearsalView {
  better: Replay[];
  worse: Replay[];
  same: number;
  notReached: number;
  usesModel: boolean;
}
