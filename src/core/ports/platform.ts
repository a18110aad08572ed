import type { Result } from '../errors';

export interface Calendar {
  /** When the owner is busy, in epoch milliseconds. A failure says nothing about when they are free. */
  busy(from: number, until: number): Result<{ start: number; end: number }[]>;
}

/** Shortcuts are already followed: `id`, `kind` and `version` are the target's, `name` is the shortcut's. */
export interface DriveFile {
  id: string;
  name: string;
  /** A `binary` file is read by its content, as an attachment is. */
  kind: 'folder' | 'document' | 'sheet' | 'slides' | 'text' | 'binary' | 'unsupported' | 'broken-shortcut';
  /** Changes whenever the content does. */
  version: string;
  /** In bytes, where Drive knows it. */
  size?: number;
}

export interface NewFile {
  name: string;
  parentId?: string | undefined;
  kind: 'folder' | 'document' | 'text';
  text?: string;
}

/** Methods that take a list work in parallel, and answer in order. */
export interface Drive {
  describe(ids: string[]): Result<DriveFile>[];
  /** Every page of each folder's children, without the trashed ones. */
  list(folderIds: string[]): Result<DriveFile[]>[];
  /** Docs as Markdown, Sheets as CSV (under a heading for each tab, if there are several), the rest as text. */
  read(files: DriveFile[]): Result<string>[];
  /** Gives the ids. Sent once, since a write may have worked even when it seems to fail. */
  create(files: NewFile[]): Result<string>[];
  createFolder(name: string, parentId?: string): string;
  createFile(name: string, text: string, parentId: string, kind: 'document' | 'text'): string;
  /** Fails with `permission` for a file that Mailroom did not create. */
  write(file: DriveFile, text: string): void;
}

/** A file that Drive can turn into a Doc, a Sheet or Slides. */
export interface Convertible {
  /** The same for this file in every execution. */
  key: string;
  bytes: Uint8Array;
  type: string;
  target: 'document' | 'spreadsheet' | 'presentation';
  pages: number;
  /** Leaves out a workbook's hidden sheets. */
  onlyVisible?: boolean;
}

export interface Converter {
  /**
   * Fails with `rejected` for a file that Drive refuses, `deadline` for one that does not fit the time that is left,
   * and `unexpected` for one on which Drive has failed in an earlier execution too.
   */
  toText(files: Convertible[]): Result<string>[];
  /** Deletes the temporary files of executions that died. It makes no request unless one did. */
  removeLeftovers(): void;
}

export interface Clock {
  /** When this execution began. Times are epoch milliseconds. */
  startedAt: number;
  now(): number;
  /** Milliseconds until this execution must stop working. */
  timeLeft(): number;
  sleep(milliseconds: number): void;
}

export interface HttpRequest {
  method: 'get' | 'post' | 'put' | 'patch' | 'delete';
  url: string;
  headers?: Record<string, string>;
  contentType?: string;
  body?: string;
  /** A body that is not text, in place of `body`. */
  bytes?: Uint8Array;
  /** Milliseconds to wait for the response, when that is less than the execution has left. */
  timeout?: number;
}

export interface HttpResponse {
  status: number;
  /** By lower-case name. */
  headers: Record<string, string>;
  body: string;
  /** The body undecoded, for files that may not be UTF-8. */
  bytes(): Uint8Array;
}

export interface Http {
  /**
   * Sends the requests in parallel, once each, giving up when the execution's time does. Any HTTP status is a
   * success here. A failure is `unavailable` (the request may still have arrived), `quota`, `permission` or `setting`.
   */
  send(requests: HttpRequest[]): Result<HttpResponse>[];
  /** The owner's OAuth token, for Google's own hosts alone. */
  googleToken(): string;
}

/** Per user. May lose anything at any time; values hold at most 100 KB and live at most six hours. Never throws. */
export interface Cache {
  getAll(keys: string[]): Record<string, string>;
  putAll(values: Record<string, string>, seconds: number): void;
  removeAll(keys: string[]): void;
}

export interface Properties {
  getAll(): Record<string, string>;
  /** Asks the store again, for a value that another execution may have written. */
  getFresh(name: string): string | undefined;
  setAll(values: Record<string, string>): void;
  remove(name: string): void;
  removeAll(): void;
}

export interface Lock {
  tryAcquire(): boolean;
  release(): void;
}

/** One small JSON value in the ledger, under 8 KB. */
export interface Slot<T> {
  get(): T | undefined;
  set(value: T): void;
}

export interface Log {
  info(line: string): void;
  warn(line: string): void;
}

/** One line of `doctor`'s report. */
export interface ServiceFinding {
  level: 'ok' | 'warning' | 'problem';
  /** What was checked: a setting's name, a file's path, "Trigger". */
  subject: string;
  message: string;
}

/** Google does not tell a trigger's interval, so Mailroom keeps what it knows. Both are in minutes. */
export interface TriggerRecord {
  asked: number;
  granted: number;
  /** Of the last trigger that Mailroom made; empty if it made none. Early versions did not store it. */
  id?: string;
}

export interface TriggerContext {
  /** A card can make only an hourly trigger; the editor may be able to make a faster one. */
  fromCard: boolean;
  known: TriggerRecord | undefined;
  /** The minutes between recent runs. */
  measured?: number | undefined;
}

/** The time-driven trigger that calls `run`, and the consent that it needs. */
export interface Scheduler {
  isInstalled(): boolean;
  /** Leaves exactly one trigger. One that fits is kept, and a faster one becomes hourly only if that is asked for. */
  ensure(everyMinutes: number, context: TriggerContext): TriggerRecord;
  remove(): void;
  /** Where the owner can grant the scopes that every run needs, or undefined when they are granted. */
  missingConsentUrl(): string | undefined;
  /** Ends the execution with Google's consent screen, unless those scopes are granted. */
  requireConsent(): void;
}
