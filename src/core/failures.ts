import type { Ledger } from './ledger/ledger';

const RESTS = 'refusals:';

/** For when the owner asks for a run: agents whose writes Gmail has been refusing try again at once. */
export function endRests({ slots }: Ledger): void {
  for (const key of [...slots.keys()]) if (key.startsWith(RESTS)) slots.delete(key);
}
