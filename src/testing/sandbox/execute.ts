import { format } from 'node:util';
import { constants, createContext, Script } from 'node:vm';
import { cardService } from './cards/card-service';
import { COST_MS } from './cost-model';
import { MINUTE } from './limits';
import { Running } from './running';
import { addOnsResponseService, gmailApp, scriptApp } from './services/apps';
import { cacheService, lockService, propertiesService, releaseLock } from './services/storage';
import { urlFetchApp, utilities } from './services/url-fetch';
import type { Cost, ExecuteOptions, Execution, Quirk } from './types';
import type { User } from './user';

type Globals = Record<string, unknown>;

const UNMODELLED_SERVICES = (
  'Calendar CalendarApp ContentService DocumentApp Drive DriveApp Gmail HtmlService LanguageApp Logger MailApp ' +
  'SpreadsheetApp XmlService'
).split(' ');

/** Runs inside the context: puts Date on the virtual clock, seeds Math.random, and returns a maker of errors. */
const PRELUDE = new Script(`(now, seed) => {
  const RealDate = Date;
  RealDate.now = () => now();
  globalThis.Date = RealDate.prototype.constructor = new Proxy(RealDate, {
    apply: () => new RealDate(now()).toString(),
    construct: (target, values, derived) => Reflect.construct(target, values.length ? values : [now()], derived),
  });
  Math.random = () => {
    seed = (seed + 0x9e3779b9) | 0;
    const mixed = Math.imul(seed ^ (seed >>> 16), 0x21f0aaad);
    return (Math.imul(mixed ^ (mixed >>> 15), 0x735a2d97) >>> 0) / 2 ** 32;
  };
  return (message) => Object.assign(new Error(message), { name: 'Exception' });
}`);

const LANGUAGE_QUIRKS: Partial<Record<Quirk, Script>> = {
  'no-time-zones': new Script(`Intl.DateTimeFormat = new Proxy(Intl.DateTimeFormat, {
    construct: (target, [locale, options]) => new target(locale, { ...options, timeZone: 'UTC' }),
  })`),
  'no-unicode-normalization': new Script('String.prototype.normalize = function () { return String(this); }'),
};

/** A fresh context that holds JavaScript's own globals, Apps Script's services, and nothing of Node's. */
function createGlobals(running: Running): Globals {
  // Global lookups are far quicker without Node's interceptors, which versions before 20.18 cannot turn off.
  const globals: Globals = createContext(constants?.DONT_CONTEXTIFY);
  running.scriptError = PRELUDE.runInContext(globals)(() => running.now(), running.startedAt | 0);
  for (const quirk of running.user.deployment.options.quirks ?? []) LANGUAGE_QUIRKS[quirk]?.runInContext(globals);
  const timeZone = running.user.deployment.manifest.timeZone;
  Object.assign(globals, {
    AddOnsResponseService: addOnsResponseService(running),
    CacheService: cacheService(running),
    CardService: cardService(running, (name) => typeof globals[name] === 'function'),
    GmailApp: gmailApp(running),
    LockService: lockService(running),
    PropertiesService: propertiesService(running),
    ScriptApp: scriptApp(running),
    Session: running.expose('Session', { getScriptTimeZone: () => timeZone }),
    UrlFetchApp: urlFetchApp(running),
    Utilities: utilities(running),
    console: scriptConsole(running),
  });
  for (const name of UNMODELLED_SERVICES) globals[name] = running.expose(name, {});
  return globals;
}

function scriptConsole(running: Running): object {
  const writers = (['log', 'info', 'warn', 'error'] as const).map((level) => [
    level,
    (...values: unknown[]): void => void running.logs.push({ level, text: format(...values) }),
  ]);
  return running.expose('console', Object.fromEntries(writers));
}

export function execute(user: User, functionName: string, options: ExecuteOptions = {}): Execution {
  const running = new Running(user, options);
  let value: unknown;
  let error: Execution['error'];
  try {
    value = plain(callFunction(running, functionName));
  } catch (thrown) {
    error = describe(thrown);
  }
  releaseLock(running);

  const { startedAt, cost, logs, requests, operations, ended } = running;
  if (options.as === 'trigger') user.daily.triggerMs.use(cost.ms);
  user.totals.executions++;
  for (const key of Object.keys(cost) as (keyof Cost)[]) user.totals[key] += cost[key];
  if (ended?.by === 'sandbox') throw ended.error;
  const outcome = ended ? { value: undefined, error: describe(ended.error) } : { value, error };
  return { functionName, startedAt, ...outcome, killed: ended?.by === 'kill', logs, cost, requests, operations };
}

function callFunction(running: Running, functionName: string): unknown {
  const { user, options } = running;
  if (options.as === 'trigger' && !user.daily.triggerMs.allows(COST_MS.startUp)) {
    throw new Error('Service using too much computer time for one day.');
  }
  running.spend(COST_MS.startUp);
  const globals = createGlobals(running);
  user.deployment.script.runInContext(globals);
  const entry = globals[functionName];
  if (typeof entry !== 'function') throw new Error(`Script function not found: ${functionName}`);
  const event = { triggerUid: user.triggers[0]?.id ?? '1', authMode: 'FULL' };
  return entry(plain(options.argument ?? (options.as === 'trigger' ? event : undefined)));
}

/** Only data crosses into or out of an execution. */
function plain(value: unknown): unknown {
  const json = JSON.stringify(value);
  return json === undefined ? undefined : JSON.parse(json);
}

function describe(thrown: unknown): Execution['error'] {
  const { name = 'Error', message = String(thrown), stack } = Object(thrown) as Partial<Error>;
  return { name, message, stack };
}

/** Stops when the time is up, but lets an execution that has begun finish. */
export function runTriggers(user: User, ms: number): Execution[] {
  const { clock } = user.deployment;
  const end = clock.now + ms;
  const executions: Execution[] = [];
  for (;;) {
    const [next] = user.triggers.toSorted((a, b) => a.dueAt - b.dueAt);
    if (!next || Math.max(next.dueAt, clock.now) > end) break;
    clock.advance(next.dueAt - clock.now);
    if (next.everyMinutes) {
      const interval = next.everyMinutes * MINUTE;
      next.dueAt += (Math.floor((clock.now - next.dueAt) / interval) + 1) * interval;
    } else {
      // A trigger that has fired stays in the list, and counts against the limit, until it is deleted.
      next.dueAt = Number.POSITIVE_INFINITY;
    }
    const argument = { triggerUid: next.id, authMode: 'FULL' };
    executions.push(execute(user, next.functionName, { as: 'trigger', argument }));
  }
  clock.advance(end - clock.now);
  return executions;
}
