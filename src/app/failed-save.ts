import { attempt, type MailroomError } from '../core/errors';
import { HOUR, MINUTE } from '../core/local-time';
import { userCache } from '../google/services';
import { composeMail } from '../mail/compose';
import type { Parts } from './assemble';

/** The ledger cannot hold the news that it cannot be saved, so that goes in the cache. */
const KEY = 'failed-save';
const KEPT_SECONDS = (6 * HOUR) / 1000;
const PATIENCE = 10 * MINUTE;

interface FailedSave {
  message: string;
  since: number;
  at: number;
  told: boolean;
}

/** Every run syncs and then saves, so a stored ledger that synced after the failure shows that saving works again. */
function openFailure(storedSyncTime: number): FailedSave | undefined {
  const stored = userCache().getAll([KEY])[KEY];
  const failure = stored ? (JSON.parse(stored) as FailedSave) : undefined;
  return failure && storedSyncTime <= failure.at ? failure : undefined;
}

/** Why the last run could not save its work, if it could not. */
export function failedSave({ ledger }: Parts): string | undefined {
  return openFailure(ledger.head.syncedAt)?.message;
}

/** Notes the failure for the health check, mails the owner once if it lasts, and gives the message. */
export function reportFailedSave({ mailbox, clock }: Parts, storedSyncTime: number, cause: MailroomError): string {
  const now = clock.now();
  const message = `Mailroom cannot save its records, so it has stopped handling mail. Nothing is lost. If its storage is full, shorten your longest settings. (${cause.message})`;
  const { since = now, told = false } = openFailure(storedSyncTime) ?? {};
  const isTimeToTell = !told && now - since >= PATIENCE;
  const failure: FailedSave = { message, since, at: now, told: told || isTimeToTell };
  userCache().putAll({ [KEY]: JSON.stringify(failure) }, KEPT_SECONDS);
  if (isTimeToTell) {
    // The executor sends nothing that it has not saved first, so this one mail goes around it.
    attempt(() => {
      const { email } = mailbox.owner();
      const [from, to] = [{ name: 'Mailroom', email }, [{ name: '', email }]];
      const subject = 'Mailroom: Something needs your attention';
      mailbox.send(composeMail({ from, to, subject, text: message, marker: String(now) }));
    });
  }
  return message;
}
