import type { Ledger } from './ledger';

export interface CheckResult {
  name: string;
  /** `skipped` could not be checked, and `waiting` will be in the next run. */
  status: 'passed' | 'failed' | 'skipped' | 'waiting';
  /** Holds no address, key or mail text. */
  detail: string;
}

export interface Timing {
  name: string;
  ms: number;
  /** What the cost model allows for it. */
  expectedMs: number;
  slow: boolean;
}

export interface SelfTestReport {
  startedAt: number;
  /** Nothing has failed so far. */
  ok: boolean;
  /** No check is waiting, and all that the test made is gone. */
  finished: boolean;
  summary: string;
  checks: CheckResult[];
  timings: Timing[];
  /** All of the above, to paste into a bug report. */
  text: string;
}

/** Kept apart from the report, so that it holds until a later draft check passes. */
export const DRAFT_CHECK_SLOT = 'draft-check-failed';

export const DRAFT_CHECK_NOTICE =
  'The self-test could not tell an edited draft from an untouched one in this account, so Mailroom no longer replaces or deletes drafts. Run the self-test again to check anew.';

/** If so, an unchanged message id does not prove that a draft is untouched, and none may be replaced or deleted. */
export function draftCheckFailed(ledger: Pick<Ledger, 'slot'>): boolean {
  return ledger.slot<boolean>(DRAFT_CHECK_SLOT).get() === true;
}
