import type { Finding } from '../core/ports/platform';
import type { SelfTestReport } from '../core/self-test-result';
import type {
  HomeView,
  LessonsView,
  Outcome,
  RehearsalView,
  SettingsView,
  SummaryView,
  ThreadView,
  WelcomeView,
} from './views';

/** The message that is open in Gmail. Its thread's id is known only when Gmail gave it in a form that converts. */
export interface OpenMessage {
  messageId: string;
  threadId: string | undefined;
}

export interface FirstChoices {
  /** Undefined keeps the model that the settings already name. */
  provider: string | undefined;
  key: string;
  dryRun: boolean;
}

/** All that the cards need from the rest of Mailroom. Any method may throw a `MailroomError` for the owner to read. */
export interface SidebarActions {
  noteTimeZone(name: string): void;

  /** Undefined once Mailroom has been started. */
  welcome(): WelcomeView | undefined;
  start(choices: FirstChoices): Outcome;

  home(): HomeView;
  runNow(): Outcome;
  digestNow(): Outcome;
  /** Without a run, the last one. */
  undo(run?: number): Outcome;
  pause(): Outcome;
  resume(): Outcome;
  goLive(): Outcome;
  repair(): Outcome;
  checkUp(): Finding[];
  selfTest(): SelfTestReport;
  lastSelfTest(): SelfTestReport;
  remove(): Outcome;

  thread(message: OpenMessage): ThreadView;
  correct(threadId: string, category: string): Outcome;
  /** Sorts the thread without waiting for a run, and lets the agents act on its label. */
  sortNow(threadId: string): Outcome;
  draft(threadId: string, instruction: string): Outcome;
  cancelRequest(threadId: string): Outcome;
  summarize(threadId: string): SummaryView;

  settings(): SettingsView;
  /** By name. A blank value returns to the shared one. Nothing is saved unless every value is good. */
  save(values: Record<string, string>): Outcome;
  removeKey(name: string): Outcome;
  createFolder(): Outcome;
  rereadFolder(): Outcome;

  lessons(): LessonsView;
  /** Makes a rule of the correction in this thread. */
  always(threadId: string): Outcome;
  forget(lessonId: string): Outcome;
  rehearse(): RehearsalView;
}
