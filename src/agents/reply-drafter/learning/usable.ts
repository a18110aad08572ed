import { existing, isAboutOneItem, type Result } from '../../../core/errors';

/** Learning can do without what is gone or refused. An outage is thrown, so that the work waits for its end. */
export function usable<T>(results: Result<T>[]): T[] {
  return existing(results.filter((result) => result.ok || !isAboutOneItem(result.error)));
}
