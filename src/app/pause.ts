import { createPause } from '../core/pause';
import type { Parts } from './assemble';

export const isPaused = ({ properties, ledger }: Parts): boolean => createPause(properties.user, ledger).isOn();

export const setPaused = ({ properties, ledger }: Parts, paused: boolean): void =>
  createPause(properties.user, ledger).set(paused);
