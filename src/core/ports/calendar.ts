import type { Result } from '../errors';

export interface Calendar {
  /** When the owner is busy, in epoch milliseconds. A failure says nothing about when they are free. */
  busy(from: number, until: number): Result<{ start: number; end: number }[]>;
}
