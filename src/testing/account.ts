import { resolve } from 'node:path';
import {
  createSandbox,
  type Delivery,
  type DraftView,
  type ExecuteOptions,
  type Execution,
  type FaultHook,
  type MessageView,
  type Sandbox,
  type SandboxOptions,
  type Writing,
} from './sandbox';
import { MINUTE } from './sandbox/limits';
import { type Attachment, composeMime } from './sandbox/mime';
import { defaultAnswers, type ModelCall, type ModelScript, readCall, scriptedModel } from './scripted-model';

export const OWNER = 'mia@example.com';
export const ALIAS = 'sales@example.com';
export const API_KEY = 'test-gemini-key-0123456789';
/** A Tuesday, after the morning's digest. */
export const START = Date.parse('2026-03-10T09:00:00Z');

export interface AccountOptions extends Partial<SandboxOptions> {
  /** Script properties. `GEMINI_API_KEY` is set unless it is given as `undefined`. */
  settings?: Record<string, string | undefined>;
  script?: ModelScript;
}

export interface Email extends Omit<Delivery, 'threadId'> {
  from?: string;
  to?: string;
  cc?: string;
  subject?: string;
  text?: string;
  html?: string;
  headers?: Record<string, string>;
  attachments?: Attachment[];
  /** Answers the newest message of that thread, and takes its subject. */
  inReplyTo?: ThreadRef;
}

/** A thread, a message or draft in it, its id, the `Email` that was received into it, or its subject. */
export type ThreadRef = string | { id: string; threadId?: string } | Email;

type DraftRef = string | DraftView;

const SYSTEM_LABEL = /^(INBOX|SENT|DRAFT|UNREAD|STARRED|IMPORTANT|SPAM|TRASH|CHAT|CATEGORY_\w+)$/;

/** Mia Keller's simulated account, with the bundle from `dist/apps-script` in the working directory installed. */
export const sandbox = (options: AccountOptions = {}): Account => new Account(options);

export class Account {
  /** The whole sandbox, for whatever has no shorthand here. */
  readonly google: Sandbox;
  readonly executions: Execution[] = [];
  private script: ModelScript;
  private isSetUp = false;
  private received = 0;
  private readonly deliveries = new WeakMap<object, string>();

  constructor({ settings, script = defaultAnswers, ...options }: AccountOptions) {
    this.script = script;
    this.google = createSandbox({
      bundle: resolve('dist/apps-script'),
      now: START,
      addresses: [
        { address: OWNER, name: 'Mia Keller' },
        { address: ALIAS, name: 'Keller Sales', signature: '<div>Keller Sales<br>+1 555 0100</div>' },
      ],
      namesPrimaryAddress: true,
      model: scriptedModel((call) => this.script(call)),
      ...options,
    });
    this.set({ GEMINI_API_KEY: API_KEY, ...settings });
  }

  /** Changes script properties; `undefined` deletes one. */
  set(settings: Record<string, string | undefined>): this {
    for (const [name, value] of Object.entries(settings)) {
      if (value === undefined) this.google.scriptProperties.delete(name);
      else this.google.scriptProperties.set({ [name]: value });
    }
    return this;
  }

  answerWith(script: ModelScript): this {
    this.script = script;
    return this;
  }

  receive(...emails: Email[]): this {
    for (const email of emails) this.deliver(email);
    return this;
  }

  /** Like `receive`, but returns the message. */
  deliver(email: Email = {}): MessageView {
    const { from = 'Ben Ortiz <ben@example.org>', to = `Mia Keller <${OWNER}>`, cc, html, attachments } = email;
    const number = ++this.received;
    const parent = email.inReplyTo ? this.messagesOf(email.inReplyTo).at(-1) : undefined;
    const parentId = parent?.headers['message-id'];
    const headers = {
      From: from,
      To: to,
      Cc: cc,
      Subject: email.subject ?? (parent ? `Re: ${parent.subject.replace(/^re: /i, '')}` : `Message ${number}`),
      Date: new Date(email.date ?? this.google.now()).toUTCString(),
      'Message-ID': `<message-${number}@mail.example.org>`,
      'In-Reply-To': parentId,
      References: [parent?.headers.references, parentId].filter(Boolean).join(' '),
      ...email.headers,
    };
    const text = email.text ?? (html === undefined ? 'Hello Mia.' : undefined);
    const message = this.google.mail.deliver(composeMime({ headers, text, html, attachments }), email);
    this.deliveries.set(email, message.threadId);
    return message;
  }

  setup(): this {
    this.call('setup');
    return this;
  }

  /** Five minutes pass and `run` is triggered; `setup` comes first if it never ran. Throws if the script does. */
  run(times = 1): this {
    for (let count = 0; count < times; count++) succeeded(this.attempt());
    return this;
  }

  /** Like `run`, but with faults, and returns the execution however it ended. */
  attempt(faults?: FaultHook): Execution {
    if (!this.isSetUp) this.setup();
    this.google.advance(5 * MINUTE);
    return this.execute('run', { as: 'trigger', faults });
  }

  /** Runs a function as from the editor, and returns its value. Throws if the script does. */
  call(functionName: string, argument?: unknown): unknown {
    return succeeded(this.execute(functionName, { argument })).value;
  }

  execute(functionName: string, options?: ExecuteOptions): Execution {
    this.isSetUp ||= functionName === 'setup';
    const execution = this.google.execute(functionName, options);
    this.executions.push(execution);
    return execution;
  }

  /** Lets time pass without any run. */
  advance(ms: number): this {
    this.google.advance(ms);
    return this;
  }

  readonly owner = {
    label: (thread: ThreadRef, name: string) => this.google.owner.label(this.threadId(thread), name),
    unlabel: (thread: ThreadRef, name: string) => this.google.owner.unlabel(this.threadId(thread), name),
    archive: (thread: ThreadRef) => this.google.owner.archive(this.threadId(thread)),
    moveToInbox: (thread: ThreadRef) => this.google.owner.moveToInbox(this.threadId(thread)),
    trash: (thread: ThreadRef) => this.google.owner.trash(this.threadId(thread)),
    spam: (thread: ThreadRef) => this.google.owner.spam(this.threadId(thread)),
    deleteForever: (thread: ThreadRef) => this.google.owner.deleteForever(this.threadId(thread)),
    createLabel: (name: string) => this.google.owner.createLabel(name),
    deleteLabel: (name: string) => this.google.owner.deleteLabel(name),
    compose: (writing: Writing) => this.google.owner.compose(writing),
    reply: (thread: ThreadRef, writing: string | Writing = 'Thanks, will do.') =>
      this.google.owner.reply(this.threadId(thread), asWriting(writing)),
    beginDraft: (thread: ThreadRef, writing: string | Writing = 'Let me think') =>
      this.google.owner.beginDraft(this.threadId(thread), asWriting(writing)),
    edit: (draft: DraftRef, changes: string | Partial<Writing> = 'In my own words.') =>
      this.google.owner.editDraft(draftId(draft), asWriting(changes)),
    discard: (draft: DraftRef) => this.google.owner.discardDraft(draftId(draft)),
    send: (draft: DraftRef) => this.google.owner.sendDraft(draftId(draft)),
    schedule: (draft: DraftRef, at: number) => this.google.owner.scheduleDraft(draftId(draft), at),
  };

  threadId(thread: ThreadRef): string {
    if (typeof thread !== 'string') {
      const id = 'id' in thread ? (thread.threadId ?? thread.id) : this.deliveries.get(thread);
      if (!id) throw new Error('This email was not received by this account.');
      return id;
    }
    if (/^[0-9a-f]{16}$/.test(thread)) return thread;
    const matching = this.google.mail.threads().filter(({ messages }) => messages[0]?.subject === thread);
    return only(matching, `thread with the subject "${thread}"`).id;
  }

  /** Without drafts. */
  messagesOf(thread: ThreadRef): MessageView[] {
    return this.google.mail.thread(this.threadId(thread)).messages.filter(({ labels }) => !labels.includes('DRAFT'));
  }

  /** Sorted, and without Gmail's own labels: for those, ask `isInInbox`, `isUnread` or `isStarred`. */
  labelsOf(thread: ThreadRef): string[] {
    const { labels } = this.google.mail.thread(this.threadId(thread));
    return labels.filter((name) => !SYSTEM_LABEL.test(name)).sort();
  }

  isInInbox(thread: ThreadRef): boolean {
    return this.google.mail.thread(this.threadId(thread)).labels.includes('INBOX');
  }

  isUnread(thread: ThreadRef): boolean {
    return this.google.mail.thread(this.threadId(thread)).labels.includes('UNREAD');
  }

  isStarred(thread: ThreadRef): boolean {
    return this.google.mail.thread(this.threadId(thread)).labels.includes('STARRED');
  }

  drafts(thread?: ThreadRef): DraftView[] {
    const id = thread && this.threadId(thread);
    return this.google.mail.drafts().filter(({ threadId }) => !id || threadId === id);
  }

  onlyDraft(thread?: ThreadRef): DraftView {
    return only(this.drafts(thread), 'draft');
  }

  /** What the script sent. */
  sent(): MessageView[] {
    return this.google.mail.sent();
  }

  logs(): string[] {
    return this.executions.flatMap(({ logs }) => logs.map(({ text }) => text));
  }

  get lastExecution(): Execution {
    return only(this.executions.slice(-1), 'execution');
  }

  get modelCalls(): ModelCall[] {
    return this.google.modelExchanges.map(({ request }) => readCall(request));
  }

  get drive(): Sandbox['drive'] {
    return this.google.drive;
  }

  get addOn(): Sandbox['addOn'] {
    return this.google.addOn;
  }
}

const draftId = (draft: DraftRef): string => (typeof draft === 'string' ? draft : draft.draftId);

const asWriting = <T>(writing: string | T): T | { text: string } =>
  typeof writing === 'string' ? { text: writing } : writing;

function only<T>(items: T[], what: string): T {
  if (items.length !== 1) throw new Error(`Expected one ${what}, but there are ${items.length}.`);
  return items[0] as T;
}

function succeeded(execution: Execution): Execution {
  const { functionName, error } = execution;
  if (error) throw new Error(`${functionName} threw: ${error.message}\n${error.stack ?? ''}`);
  return execution;
}
