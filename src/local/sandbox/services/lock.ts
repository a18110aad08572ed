import { ServiceException } from '../errors';
import type { Running } from '../running';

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
