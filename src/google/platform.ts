import type { Cache, Clock, Lock, Log, Properties } from '../core/ports/platform';

export const LOCK_WAIT_MS = 200;

export function createClock(workingTime: number): Clock {
  const startedAt = Date.now();
  return {
    startedAt,
    now: () => Date.now(),
    timeLeft: () => startedAt + workingTime - Date.now(),
    sleep: (milliseconds) => Utilities.sleep(Math.ceil(milliseconds)),
  };
}

/** Reads the store once per execution, since every call is a round trip. */
function cached(store: GoogleAppsScript.Properties.Properties): Properties {
  let known: Record<string, string> | undefined;
  return {
    getAll: () => {
      known ??= { ...store.getProperties() };
      return known;
    },
    getFresh: (name) => store.getProperty(name) ?? undefined,
    setAll: (values) => {
      // A call that throws may have written all the same, so what was known is trusted only after it returns.
      const before = known;
      known = undefined;
      store.setProperties(values);
      known = before && Object.assign(before, values);
    },
    remove: (name) => {
      store.deleteProperty(name);
      delete known?.[name];
    },
    removeAll: () => {
      store.deleteAllProperties();
      known = {};
    },
  };
}

export const scriptProperties = (): Properties => cached(PropertiesService.getScriptProperties());

export const userProperties = (): Properties => cached(PropertiesService.getUserProperties());

/** The user's lock: a script lock would make everyone in a domain wait for each other. */
export function userLock(): Lock {
  const lock = LockService.getUserLock();
  return { tryAcquire: () => lock.tryLock(LOCK_WAIT_MS), release: () => lock.releaseLock() };
}

export function userCache(): Cache {
  const attempt = <T>(use: (cache: GoogleAppsScript.Cache.Cache) => T): T | undefined => {
    try {
      return use(CacheService.getUserCache());
    } catch {
      // A failure counts as a cache miss.
      return undefined;
    }
  };
  return {
    getAll: (keys) => attempt((cache) => cache.getAll(keys)) ?? {},
    putAll: (values, seconds) => attempt((cache) => cache.putAll(values, seconds)),
    removeAll: (keys) => attempt((cache) => cache.removeAll(keys)),
  };
}

export const executionLog: Log = {
  info: (line) => console.log(line),
  warn: (line) => console.warn(line),
};

export const manifestTimeZone = (): string => Session.getScriptTimeZone();

/** Undefined for a charset that Apps Script does not know. */
export function decodeAs(bytes: Uint8Array, charset: string): string | undefined {
  try {
    return Utilities.newBlob(Array.from(new Int8Array(bytes))).getDataAsString(charset);
  } catch {
    return undefined;
  }
}
