import type { Card, OnClick } from './cards/types';
import type { DriveActions } from './drive/drive';
import type { Mail, OwnerActions, SendAs } from './gmail/types';
import type { Quotas } from './limits';
import type { RowView, SheetActions } from './sheets';
import type { TaskActions } from './tasks';

export interface HttpRequest {
  /** Upper case. */
  method: string;
  url: string;
  /** Names are lower case; `content-type` is among them when there is a body. */
  headers: Record<string, string>;
  body: string;
  /** The body as it was sent, when the script gave bytes. */
  bytes?: Buffer;
  followRedirects: boolean;
  timeoutSeconds: number;
}

export interface HttpResponse {
  status: number;
  headers?: Record<string, string>;
  body: string | Buffer;
  /** The simulated time it takes, in place of the cost model's. */
  ms?: number;
}

/** No answer came at all, so UrlFetchApp throws this message. One that starts with `Timeout` takes that long. */
export interface TransportFailure {
  failure: string;
}

/** Gets the requests of one `fetch` or `fetchAll` that are for neither Google nor a webhook, and answers them in order. */
export type ModelEndpoint = (requests: HttpRequest[]) => (HttpResponse | TransportFailure)[];

export interface ModelExchange {
  request: HttpRequest;
  response: HttpResponse | TransportFailure;
}

/** A way in which Google could differ from what Mailroom assumes. Each is off unless a test asks for it. */
export type Quirk =
  /** `Intl.DateTimeFormat` ignores its time zone. */
  | 'no-time-zones'
  | 'no-unicode-normalization'
  /** A property holds 8 KB, not 9. */
  | 'small-properties'
  | 'cache-keeps-nothing'
  /** `tryLock` says yes without taking the lock. */
  | 'lock-not-taken'
  /** History shows a change only after a minute. */
  | 'late-history'
  | 'history-without-labels'
  /** Search finds a draft only after 90 seconds, or never. */
  | 'late-search'
  | 'blind-search'
  /** A thread's id is not that of its first message. */
  | 'own-thread-ids'
  | 'replies-start-threads'
  | 'draft-keeps-message-id'
  /** Bodies arrive in the charset that they were written in. */
  | 'undecoded-bodies'
  | 'undecoded-headers'
  /** `GmailApp.getDraft` does not know the REST API's draft ids. */
  | 'own-draft-ids'
  /** Drive's listings begin with a page that is empty, but not the last. */
  | 'empty-pages'
  /** `drafts.get` answers for a draft that has been sent, with the sent message. */
  | 'sent-drafts-linger';

export type GoogleApiName = 'Gmail' | 'Drive' | 'Calendar' | 'Sheets' | 'Tasks';

export interface UserOptions {
  /** The first is the account's own address and the default sender; the rest are its aliases. */
  addresses: [SendAs, ...SendAs[]];
  /** As add-on events report it. The default is the manifest's. */
  timeZone?: string;
  /** Scopes in the manifest that this user has not granted; the part after `/auth/` is enough. */
  withheldScopes?: string[];
  /** Whether `sendAs` gives the primary address its name. On a consumer account it may not, which is the default. */
  namesPrimaryAddress?: boolean;
  /** Overrides the quotas of a free account. */
  quotas?: Partial<Quotas>;
}

export interface SandboxOptions extends UserOptions {
  /** The folder that holds `Code.js` and `appsscript.json`, or their contents. */
  bundle: string | { code: string; manifest: object };
  /** Where the clock starts, in epoch milliseconds. */
  now: number;
  scriptProperties?: Record<string, string>;
  model?: ModelEndpoint;
  /** Added to the manifest's `urlFetchWhitelist`, as deploying with a custom model endpoint does. */
  allowedUrlPrefixes?: string[];
  /** Added to the manifest's `oauthScopes`, as deploying for Vertex does. */
  extraScopes?: string[];
  /** Adds what `mailroom deploy --with` does. */
  optIns?: 'tasks'[];
  /** As `mailroom deploy --notify-host` allows it. The sandbox plays that server. */
  notifyHost?: string;
  /** Holds the editor to hourly triggers too. Cards and triggers always are. */
  hourlyTriggersOnly?: boolean;
  /** Holds Gemini to a free key's 15 calls a minute and 500 a day. */
  freeGeminiKey?: boolean;
  /** APIs that are off in the script's Cloud project, as after a first `clasp push`, until `switchOnApis`. */
  apisOff?: GoogleApiName[];
  /** Hosts that a Workspace administrator does not let scripts fetch from. */
  blockedHosts?: string[];
  /** Ways in which this account breaks what Mailroom assumes of Google. */
  quirks?: Quirk[];
  /** Turn off for long simulations, to keep `modelExchanges` empty. */
  recordModel?: boolean;
}

export interface Cost {
  /** Calls that leave the script: a `fetch`, a whole `fetchAll`, or one to storage, the lock or the triggers. */
  roundTrips: number;
  gmailUnits: number;
  modelCalls: number;
  /** As the model's answers report them, or else four characters to a token. */
  inputTokens: number;
  outputTokens: number;
  /** Simulated time, sleep included. */
  ms: number;
}

export interface Execution {
  functionName: string;
  startedAt: number;
  /** What the function returned, as plain data. */
  value: unknown;
  /** Set if the function threw, ran out of time or was killed. */
  error: { name: string; message: string; stack?: string } | undefined;
  killed: boolean;
  logs: { level: 'log' | 'info' | 'warn' | 'error'; text: string }[];
  cost: Cost;
  /** Every HTTP request and every part of a batch, with the status that the script got (0 for no answer). */
  requests: { method: string; url: string; status: number; inBatch: boolean }[];
  operations: Operation[];
}

/** One step of an execution at which something can go wrong. */
export interface Operation {
  /** Counts from 0 in each execution. */
  index: number;
  kind: 'fetch' | 'batch-part' | 'properties' | 'cache' | 'lock' | 'trigger' | 'gmail-app';
  /** `POST https://…/drafts` or `user.setProperties`. */
  name: string;
  /** Whether it changes anything that outlives the execution. */
  write: boolean;
  /** What a request sends. Only the fault hook is given it. */
  body?: string | undefined;
}

/** To make something else happen midway, do it inside the hook: it is called just before the operation. */
export type FaultHook = (operation: Operation) => Fault | undefined;

/** On a service call, which has no HTTP answer, every fault but a kill makes the call throw. */
export type Fault =
  | { kind: 'kill-before' | 'kill-after' }
  /** The operation succeeds, but the call throws (a batch part answers 503). */
  | { kind: 'lose-answer' }
  /** The operation does not happen, and the call throws (a batch part answers 503). */
  | { kind: 'throw'; message?: string }
  /** The operation does not happen. A 403 is a rate limit unless `reason` says otherwise. */
  | { kind: 'status'; status: number; reason?: string; message?: string; headers?: Record<string, string> }
  /** The operation succeeds, but the body is cut short. */
  | { kind: 'garble' };

export interface ExecuteOptions {
  argument?: unknown;
  /** Triggers spend the daily trigger time, and add-on callbacks get 30 seconds. The default is `editor`. */
  as?: 'editor' | 'trigger' | 'add-on';
  faults?: FaultHook | undefined;
}

export interface Trigger {
  id: string;
  functionName: string;
  /** Undefined for a trigger that fires once. */
  everyMinutes: number | undefined;
  dueAt: number;
}

export interface PropertyStore {
  all(): Record<string, string>;
  set(values: Record<string, string>): void;
  delete(name: string): void;
  /** Drops everything, then sets these; `replace({})` wipes the store. */
  replace(values: Record<string, string>): void;
  bytes(): number;
}

/** A field's value, or its values for check boxes. Fields that are left out keep what the card shows. */
export type FormInputs = Record<string, string | string[]>;

export interface AddOnResult {
  /** The card now showing. */
  card: Card | undefined;
  /** Undefined if the click ran no function, as with a link. */
  execution: Execution | undefined;
  notification?: string;
  openedUrl?: string;
  openedDraftId?: string;
}

/** The sidebar in Gmail. A callback that fails leaves the cards as they were, and its error in `execution`. */
export interface AddOn {
  openHome(): AddOnResult;
  openMessage(messageId: string): AddOnResult;
  /** Presses the enabled button with this text on the card now showing. */
  press(text: string, inputs?: FormInputs): AddOnResult;
  click(onClick: OnClick, inputs?: FormInputs): AddOnResult;
  /** Sets a field and runs its change action. */
  change(fieldName: string, inputs: FormInputs): AddOnResult;
  /** Chooses one of the manifest's universal actions. */
  choose(label: string): AddOnResult;
  menu(): string[];
  back(): AddOnResult;
  /** The navigation stack; the last card is showing. */
  cards(): Card[];
  /** Turns to another browser tab, whose sidebar still has these cards. Nothing runs. */
  switchTab(cards: Card[], messageId?: string): void;
}

export interface NoticeView {
  text: string;
  url: string;
  at: number;
  /** The JSON that was posted. */
  body: unknown;
  /** Whether the service would alert someone because of a mention in it. */
  pings: boolean;
}

export interface CalendarActions {
  addBusy(start: number, end: number): void;
  /** Makes free/busy answers carry this error reason, such as `internalError`, until called with `undefined`. */
  fail(reason: string | undefined): void;
}

/** One user's simulated Google account, with the script installed. */
export interface Sandbox {
  now(): number;
  /** Lets time pass without running triggers. */
  advance(ms: number): void;
  /** Lets time pass, and runs this user's triggers as they fall due. */
  runTriggers(ms: number): Execution[];
  /** The script's own errors are in the result. Throws only if the script used something that is not modelled. */
  execute(functionName: string, options?: ExecuteOptions): Execution;
  /** Applies to every later execution that brings no hook of its own, until called with `undefined`. */
  injectFaults(hook: FaultHook | undefined): void;
  withholdScopes(scopes: string[]): void;
  /** What removing the services in the script editor, and adding them again, does. */
  switchOnApis(): void;
  emptyCache(): void;
  triggers(): Trigger[];
  /** What the owner does on the editor's Triggers page. */
  addTrigger(functionName: string, everyMinutes: number): void;
  deleteTriggers(): void;
  totals(): Cost & { executions: number };
  /** Another user of this deployment. Users share the clock, the model and the script properties. */
  addUser(options: UserOptions): Sandbox;
  /** The rows in the script's sheets. */
  rows(): RowView[];
  /** The attachments that the script has saved in Drive. */
  filed(): { id: string; path: string; bytes: number }[];
  /** What the webhooks have taken. */
  notices(): NoticeView[];
  readonly sheets: SheetActions;
  readonly tasks: TaskActions;
  readonly mail: Mail;
  readonly owner: OwnerActions;
  readonly drive: DriveActions;
  readonly calendar: CalendarActions;
  readonly addOn: AddOn;
  readonly scriptProperties: PropertyStore;
  readonly userProperties: PropertyStore;
  readonly modelExchanges: ModelExchange[];
}
