import { format } from 'node:util';
import { constants, createContext, Script } from 'node:vm';
import { cardService } from './cards/card-service';
import type { Quirk } from './quirks';
import type { Running } from './running';
import { addOnsResponseService } from './services/add-ons-response';
import { gmailApp } from './services/gmail-app';
import { lockService } from './services/lock';
import { scriptApp } from './services/script-app';
import { cacheService, propertiesService } from './services/storage';
import { urlFetchApp } from './services/url-fetch';
import { utilities } from './services/utilities';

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
export function createGlobals(running: Running): Globals {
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
