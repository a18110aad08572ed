import { MailroomError } from '../core/errors';
import { HOUR, MINUTE } from '../core/local-time';
import type { HttpResponse } from '../core/ports/platform';

type Refusal = Pick<HttpResponse, 'status' | 'headers' | 'body'>;

/** A step of the install, and the cure when it was skipped. */
export const SWITCH_ON_APIS =
  'Switch on the APIs: in the script editor, under Services, remove Gmail, Drive and Calendar and add each again (Gmail API v1, Drive API v3, Google Calendar API v3).';

function explanationIn(body: string): string {
  try {
    return String(JSON.parse(body).error.message).slice(0, 200).replace(/\.$/, '');
  } catch {
    return 'no explanation';
  }
}

function retryTime({ headers, body }: Refusal, now: number): number | undefined {
  const header = headers['retry-after'] ?? '';
  if (/^\d+$/.test(header)) return now + Number(header) * 1000;
  return Date.parse(/Retry after (\d[\d:.TZ-]+Z)/.exec(body)?.[1] ?? header) || undefined;
}

/** The one place where Google's HTTP errors become causes and cures. */
export function googleError(refusal: Refusal, now: number): MailroomError {
  const { status, body } = refusal;
  const said = `Google answered ${status} (${explanationIn(body)}).`;
  const retryAt = retryTime(refusal, now);
  const spent = (wait: number): MailroomError =>
    new MailroomError('quota', `${said} Mailroom goes on when the quota lifts.`, retryAt ?? now + wait);
  const forbidden = (cure: string): MailroomError => new MailroomError('permission', `${said} ${cure}`);

  if (status === 404) return new MailroomError('not-found', said);
  if (/dailyLimitExceeded/.test(body)) return spent(HOUR);
  if (status === 403 && /per minute/i.test(body)) return spent(MINUTE);
  if (/SERVICE_DISABLED|accessNotConfigured/.test(body)) {
    // Google's own text sends the owner to a Cloud console that a script's default project does not have.
    const api = /(Gmail|Drive|Calendar) API/.exec(body)?.[0];
    return new MailroomError('permission', `${api ? `The ${api}` : 'A Google API'} is off. ${SWITCH_ON_APIS}`);
  }
  if (/domainPolicy|Mail service not enabled/.test(body)) return forbidden('Ask your Workspace administrator.');
  if (status === 408 || status === 429 || status >= 500 || /rateLimitExceeded|failedPrecondition/i.test(body)) {
    return new MailroomError('unavailable', `${said} Mailroom will try again.`, retryAt);
  }
  if (/exportSizeLimitExceeded/.test(body)) return new MailroomError('rejected', said);
  if (status === 401 || status === 403) {
    return forbidden('Open Mailroom in Gmail and grant every permission that it asks for.');
  }
  return new MailroomError('rejected', said);
}
