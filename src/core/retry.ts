import { hasCode, type MailroomError, type Result } from './errors';
import type { Clock } from './ports/platform';

const ATTEMPTS = 3;
const FIRST_WAIT = 1000;
/** Sleeping spends the day's trigger time, so anything longer is left to the next run. */
const LONGEST_WAIT = 15_000;
const TIME_FOR_AN_ATTEMPT = 5000;

function waitFor(error: MailroomError, attempt: number, clock: Clock): number {
  return error.retryAt === undefined ? FIRST_WAIT * 2 ** (attempt - 1) : Math.max(0, error.retryAt - clock.now());
}

/**
 * The one retry rule. Sends the items together, then again those that failed for a passing cause, while the wait
 * is short and there is time. Only for requests that are safe to repeat.
 */
export function withRetries<Item, T>(items: Item[], send: (items: Item[]) => Result<T>[], clock: Clock): Result<T>[] {
  const results = items.length > 0 ? send(items) : [];
  for (let attempt = 1; attempt < ATTEMPTS; attempt++) {
    const affordable = Math.min(LONGEST_WAIT, clock.timeLeft() - TIME_FOR_AN_ATTEMPT);
    const again = items.flatMap((item, index) => {
      const result = results[index];
      if (result?.ok !== false || !hasCode(result.error, 'unavailable')) return [];
      const wait = waitFor(result.error, attempt, clock);
      return wait <= affordable ? [{ item, index, wait }] : [];
    });
    if (again.length === 0) break;
    clock.sleep(Math.max(...again.map(({ wait }) => wait)));
    const retried = send(again.map(({ item }) => item));
    again.forEach(({ index }, position) => {
      results[index] = retried[position] as Result<T>;
    });
  }
  return results;
}
