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
  level: 'problem' | 'notice';
  text: string;
  cure?: 'repair' | 'settings' | 'resume' | 'goLive';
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
  concerns: Concern[];
  paused: boolean;
  lastGoodRun: string | undefined;
  everyMinutes: number | undefined;
  model: ModelDescription | undefined;
  usage: ModelUsage;
  today: { labels: { name: string; count: number }[]; drafts: number; sent: number };
  /** Threads that an agent has yet to deal with. */
  waiting: number;
  /** Newest first, as are the weeks. */
  actions: ActionView[];
  weeks: WeekScore[];
  canUndo: boolean;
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
  why: string;
  /** Mailroom's other labels on the thread. */
  otherLabels: string[];
  /** The categories that it could be given instead. */
  alternatives: string[];
  drafting: Drafting;
  usesModel: boolean;
}

export interface SummaryView {
  summary: string;
  /** What is still asked of the owner. */
  open: string[];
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
