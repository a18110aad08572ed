import { recordFailure, type ThreadFailure } from '../failures';
import type { Journal } from '../journal';
import type { Ledger } from '../ledger/ledger';

export { MOST_TRIES } from '../failures';

export function sufferSetback(ledger: Ledger, journal: Journal, failure: ThreadFailure): void {
  recordFailure({ ledger, journal }, failure);
}
