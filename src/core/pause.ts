import { attempt } from './errors';
import { type Ledger, STORAGE_PREFIX } from './ledger';
import type { Properties } from './ports/platform';

/** Outside the ledger, so that the owner can pause while a run holds the lock. */
const KEY = `${STORAGE_PREFIX}paused`;

export interface Pause {
  /** As last read. */
  isOn(): boolean;
  /** Asks storage again, since the owner may have pressed Pause while this execution was running. */
  isOnNow(): boolean;
  set(paused: boolean): void;
}

export function createPause(properties: Properties, ledger: Ledger): Pause {
  let stored = properties.getAll()[KEY];
  // Format 1 kept the pause in the ledger. That counts until Pause or Resume is next pressed.
  const isOn = (): boolean => (stored === undefined ? ledger.head.paused === true : stored === 'true');
  return {
    isOn,
    isOnNow: () => {
      // The caller holds work that is out of the queue, so a failed read must not throw.
      const fresh = attempt(() => properties.getFresh(KEY));
      if (fresh.ok) stored = fresh.value;
      return isOn();
    },
    set: (paused) => {
      stored = String(paused);
      properties.setAll({ [KEY]: stored });
    },
  };
}
