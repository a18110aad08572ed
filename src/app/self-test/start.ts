import { MailroomError } from '../../core/errors';
import type { SelfTestReport } from '../../core/self-test-result';
import { tryOutLock } from '../../google/self-test';
import { type Caller, exclusively } from '../execution';
import { beginSelfTest } from '.';

/** Checks Mailroom's assumptions about Google in this account, on drafts and files of its own. */
export function selfTest(caller: Caller): SelfTestReport {
  const lock = tryOutLock();
  const report = lock && exclusively(caller, (parts) => beginSelfTest(parts, lock));
  if (!report)
    throw new MailroomError('busy', 'Mailroom is in the middle of a run. Start the self-test again in a few minutes.');
  return report;
}
