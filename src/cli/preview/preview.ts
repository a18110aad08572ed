// What every page and action works with: the simulated account, and the contract of a part of the site.

import { attempt, MailroomError } from '../../core/errors';
import { coreSettings } from '../../core/settings/core-settings';
import { type Setting, type Settings, settingsFrom } from '../../core/settings/setting';
import { modelSettings } from '../../models/settings';
import type { Execution, MessageView, Sandbox, ThreadView } from '../../testing/sandbox';
import type { Content, Html } from './html';
import type { Reply, Upload } from './http';
import { PromptLog } from './prompt-log';
import type { Work } from './work';

export interface Page {
  title: string;
  content: Html;
  /** The path of the menu entry that the page is under, if that is not its own. */
  under?: string;
  /** The message that the sidebar is about. */
  messageId?: string;
}

export class Form {
  constructor(
    readonly fields: URLSearchParams,
    readonly files: Upload[],
  ) {}

  text(name: string): string {
    return (this.fields.get(name) ?? '').replace(/\r\n?/g, '\n');
  }

  line(name: string): string {
    return this.text(name).replaceAll('\n', ' ').trim();
  }
}

export interface Outcome {
  notice?: Content;
  /** The default is the page that the form was on. */
  goTo?: string;
  /** The form was not taken, so the page keeps what was typed into it. */
  keepsForm?: boolean;
  isProblem?: boolean;
}

/** A part of the site, by path. A path that ends in `/*` gets the rest as `id`. An action refuses a form by throwing. */
export interface Routes {
  pages?: Record<string, (preview: Preview, query: URLSearchParams, id: string) => Page | Reply | undefined>;
  actions?: Record<string, (preview: Preview, form: Form) => Outcome>;
}

export function refuse(causeAndCure: string): never {
  throw new MailroomError('rejected', causeAndCure);
}

export const NOT_STARTED = 'Mailroom has no trigger yet. Start it from the sidebar.';

export const isDraft = ({ labels }: MessageView): boolean => labels.includes('DRAFT');

export const newestMessage = ({ messages }: ThreadView): MessageView | undefined =>
  messages.findLast((message) => !isDraft(message));

export const subjectOf = ({ messages }: ThreadView): string => messages[0]?.subject || '(no subject)';

/** Mail that came in, and is no longer in the inbox. */
export const isArchived = ({ labels, messages }: ThreadView): boolean =>
  !labels.includes('INBOX') && messages.some((message) => !isDraft(message) && !message.labels.includes('SENT'));

export class Preview {
  readonly prompts: PromptLog;
  private listed: { historyId: string; threads: ThreadView[] } | undefined;

  constructor(
    readonly sandbox: Sandbox,
    readonly owner: string,
    readonly work: Work,
  ) {
    this.prompts = new PromptLog(sandbox);
  }

  /** Newest first. */
  threads(): ThreadView[] {
    const { mail } = this.sandbox;
    const historyId = mail.historyId();
    if (this.listed?.historyId !== historyId) {
      const dateOf = (thread: ThreadView): number => newestMessage(thread)?.date ?? 0;
      const threads = mail.threads().reverse();
      this.listed = { historyId, threads: threads.sort((a, b) => dateOf(b) - dateOf(a)) };
    }
    return this.listed.threads;
  }

  thread(id: string): ThreadView | undefined {
    return this.threads().find((thread) => thread.id === id);
  }

  message(id: string): MessageView | undefined {
    return this.threads()
      .flatMap(({ messages }) => messages)
      .find((message) => message.id === id);
  }

  isStarted(): boolean {
    return this.sandbox.triggers().length > 0;
  }

  settings(): Settings {
    return settingsFrom(this.sandbox.userProperties.all(), this.sandbox.scriptProperties.all());
  }

  /** A wrong value is the sidebar's to report, so here it counts as unset. */
  setting<T>(setting: Setting<T>): T {
    const value = attempt(() => this.settings().get(setting));
    return value.ok ? value.value : setting.fallback;
  }

  usesPlainRules(): boolean {
    return this.setting(modelSettings.provider) === 'none';
  }

  timeZone(): string {
    return this.setting(coreSettings.timeZone) ?? 'UTC';
  }

  /** Formats times in the account's zone. The default gives the date and the time of day. */
  timeFormat(
    options: Intl.DateTimeFormatOptions = { dateStyle: 'medium', timeStyle: 'short' },
  ): (time: number) => string {
    return new Intl.DateTimeFormat('en-GB', { ...options, timeZone: this.timeZone() }).format;
  }

  /** Runs one of the bundle's functions, and throws what it throws. */
  call<T>(functionName: string, argument?: unknown): T {
    return this.valueOf(this.sandbox.execute(functionName, { argument })) as T;
  }

  /** Does what one of the sidebar's own buttons does, and gives its message. */
  press(command: string): string | undefined {
    const { addOn } = this.sandbox;
    addOn.switchTab([]);
    const action = { functionName: 'onButton', parameters: { command } };
    const { execution, notification } = addOn.click({ kind: 'action', action });
    if (execution) this.valueOf(execution);
    return notification;
  }

  /** Fills in the welcome card with "No model", and presses Start. */
  startWithoutModel(): void {
    const { addOn } = this.sandbox;
    addOn.openHome();
    const mode = this.setting(coreSettings.dryRun) ? 'dry' : 'live';
    const { execution } = addOn.press('Start', { provider: 'none', mode });
    if (execution) this.valueOf(execution);
  }

  private valueOf(execution: Execution): unknown {
    this.prompts.nameAgents(execution);
    return execution.error ? refuse(execution.error.message) : execution.value;
  }
}
