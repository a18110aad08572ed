import type { Result } from '../errors';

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
export interface Finding {
  level: 'ok' | 'warning' | 'problem';
  /** What was checked: a setting's name, a file's path, "Trigger". */
  subject: string;
  message: string;
}
