import { ServiceException } from '../errors';
import type { Running } from '../running';
import type { Cache, Properties } from '../storage';

export function lockService(running: Running): object {
  const { user } = running;
  const hasLock = (): boolean => user.lockHolder === running;

  /** A rival holder is paused while this execution runs, so waiting for it always takes the whole timeout. */
  function tryLock(timeoutMs: number): boolean {
    return running.call('lock', 'user.tryLock', 'read', () => {
      if (user.deployment.options.quirks?.includes('lock-not-taken')) return true;
      user.lockHolder ??= running;
      if (!hasLock()) running.spend(timeoutMs);
      return hasLock();
    });
  }

  const lock = running.expose('Lock', {
    hasLock,
    tryLock,
    waitLock(timeoutMs: number): void {
      if (!tryLock(timeoutMs)) {
        throw new ServiceException('Lock timeout: another process was holding the lock for too long.');
      }
    },
    releaseLock: () => running.call('lock', 'user.releaseLock', 'read', () => releaseLock(running)),
  });
  return running.expose('LockService', { getUserLock: () => lock });
}

export function releaseLock(running: Running): void {
  if (running.user.lockHolder === running) running.user.lockHolder = undefined;
}

export function propertiesService(running: Running): object {
  const { user } = running;
  return running.expose('PropertiesService', {
    getScriptProperties: () => propertyStore(running, 'script', user.deployment.properties),
    getUserProperties: () => propertyStore(running, 'user', user.properties),
  });
}

function propertyStore(running: Running, scope: string, store: Properties): object {
  function call<T>(method: string, access: 'read' | 'write', perform: () => T): T {
    if (!running.user.daily.propertyCalls.take(1)) {
      throw new ServiceException('Service invoked too many times for one day: properties.');
    }
    return running.call('properties', `${scope}.${method}`, access, perform);
  }
  function write(method: string, perform: () => void): object {
    call(method, 'write', perform);
    return self;
  }
  function checked(values: Record<string, unknown>): Record<string, unknown> {
    const isSmall = running.user.deployment.options.quirks?.includes('small-properties');
    if (isSmall && Object.values(values).some((value) => Buffer.byteLength(String(value)) > 8 * 1024)) {
      throw new ServiceException('Argument too large: value');
    }
    return values;
  }
  const self: object = running.expose('Properties', {
    getProperty: (name: string) => call('getProperty', 'read', () => store.get(name) ?? null),
    getProperties: () => call('getProperties', 'read', () => store.all()),
    getKeys: () => call('getKeys', 'read', () => Object.keys(store.all())),
    setProperty: (name: string, value: unknown) => write('setProperty', () => store.set(checked({ [name]: value }))),
    setProperties: (values: Record<string, unknown>, deleteOthers = false) =>
      write('setProperties', () => (deleteOthers ? store.replace(checked(values)) : store.set(checked(values)))),
    deleteProperty: (name: string) => write('deleteProperty', () => store.delete(name)),
    deleteAllProperties: () => write('deleteAllProperties', () => store.replace({})),
  });
  return self;
}

export function cacheService(running: Running): object {
  return running.expose('CacheService', {
    getScriptCache: () => cacheStore(running, 'script', running.user.deployment.cache),
    getUserCache: () => cacheStore(running, 'user', running.user.cache),
  });
}

function cacheStore(running: Running, scope: string, cache: Cache): object {
  const read = <T>(method: string, perform: () => T): T => running.call('cache', `${scope}.${method}`, 'read', perform);
  const write = <T>(method: string, items: T[], perform: (item: T) => void): void =>
    running.call('cache', `${scope}.${method}`, 'write', () => {
      if (!running.user.deployment.options.quirks?.includes('cache-keeps-nothing')) items.forEach(perform);
    });
  return running.expose('Cache', {
    get: (key: string) => read('get', () => cache.get(key) ?? null),
    getAll: (keys: string[]) =>
      read('getAll', () =>
        Object.fromEntries(keys.map((key) => [key, cache.get(key)]).filter(([, value]) => value !== undefined)),
      ),
    put: (key: string, value: string, seconds?: number) => write('put', [key], () => cache.put(key, value, seconds)),
    putAll: (values: Record<string, string>, seconds?: number) =>
      write('putAll', Object.entries(values), ([key, value]) => cache.put(key, value, seconds)),
    remove: (key: string) => write('remove', [key], () => cache.remove(key)),
    removeAll: (keys: string[]) => write('removeAll', keys, (key) => cache.remove(key)),
  });
}
