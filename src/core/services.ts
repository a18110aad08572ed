import type { Result } from './errors';
import type { Journal } from './journal';
import type { Ledger } from './ledger';
import type { MemoryFiles } from './memory';
import type { Pause } from './pause';
import type { Mailbox } from './ports/mailbox';
import type { Clock, Drive, Http, HttpRequest, HttpResponse } from './ports/platform';
import type { Registry } from './registry';
import type { Settings } from './settings/setting';

/** How an effect reaches what lies beyond the mailbox. */
export interface Connections {
  settings: Settings;
  timeZone(): string;
  /** For the hosts in `needs`. It carries no credentials of the owner's. */
  http: Pick<Http, 'send'>;
  /** Google's REST APIs, as the owner. A status other than 2xx comes as a coded error. */
  google: {
    /** Retries passing failures. */
    readJson<T>(requests: HttpRequest[]): Result<T>[];
    sendOnce(requests: HttpRequest[]): Result<HttpResponse>[];
  };
  drive: Drive;
}

/** What the parts of the engine share in one execution. */
export interface Services {
  ledger: Ledger;
  mailbox: Mailbox;
  knowledge: MemoryFiles;
  journal: Journal;
  registry: Registry;
  clock: Clock;
  pause: Pause;
}
