import { failure, MailroomError, type Result, success, unwrap } from '../core/errors';
import { withRetries } from '../core/failures';
import { copyOf } from '../core/lists';
import type { Calendar, Clock, Http, HttpRequest, HttpResponse } from '../core/ports/platform';
import { HOUR, MINUTE } from '../core/time';
import { TextEncoder } from './text-codecs';

type Refusal = Pick<HttpResponse, 'status' | 'headers' | 'body'>;

/** A step of the install, and the cure when it was skipped. */
export const SWITCH_ON_APIS =
  'Switch on the APIs: in the script editor, under Services, remove Gmail, Drive and Calendar and add each again (Gmail API v1, Drive API v3, Google Calendar API v3). Do the same for Sheets (v4), and for Tasks (v1) if it is listed.';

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
    const api = /(Gmail|Drive|Calendar|Sheets|Tasks) API/.exec(body)?.[0];
    return new MailroomError('permission', `${api ? `The ${api}` : 'A Google API'} is off. ${SWITCH_ON_APIS}`);
  }
  if (/domainPolicy|Mail service not enabled/.test(body)) return forbidden('Ask your Workspace administrator.');
  if (status === 408 || status === 429 || status >= 500 || /rateLimitExceeded|failedPrecondition/i.test(body)) {
    return new MailroomError('unavailable', `${said} Mailroom will try again.`, retryAt);
  }
  if (/exportSizeLimitExceeded/.test(body)) return new MailroomError('rejected', said);
  if (/storageQuotaExceeded/.test(body)) return forbidden('Your Drive is full; make room in it.');
  if (status === 401 || status === 403) {
    return forbidden('Open Mailroom in Gmail and grant every permission that it asks for.');
  }
  return new MailroomError('rejected', said);
}

/** Google's REST APIs, as the owner. A status other than 2xx becomes a coded error. */
export interface GoogleApi {
  /** Retries passing failures. */
  read(requests: HttpRequest[]): Result<HttpResponse>[];
  readJson<T>(requests: HttpRequest[]): Result<T>[];
  /** Sent once, since it may have worked even when it seems to fail. */
  write<T>(request: HttpRequest): T;
  sendOnce(requests: HttpRequest[]): Result<HttpResponse>[];
}

export type Query = Record<string, string | number | boolean | string[] | undefined>;

export function withQuery(url: string, params: Query): string {
  const pairs = Object.entries(params).flatMap(([name, value]) =>
    [value ?? []].flat().map((each) => `${name}=${encodeURIComponent(each)}`),
  );
  return pairs.length > 0 ? `${url}?${pairs.join('&')}` : url;
}

export const garbled = (): MailroomError =>
  new MailroomError('unavailable', 'Google sent an answer that could not be read. Mailroom will try again.');

/** Google answers some successes with no body at all. */
export function parseJson<T>(body: string): Result<T> {
  try {
    const value: unknown = body.trim() === '' ? {} : JSON.parse(body);
    return typeof value === 'object' && value !== null ? success(value as T) : failure(garbled());
  } catch {
    return failure(garbled());
  }
}

export function createGoogleApi(http: Http, clock: Clock): GoogleApi {
  const sendOnce = (requests: HttpRequest[]): Result<HttpResponse>[] => {
    const Authorization = `Bearer ${http.googleToken()}`;
    return http
      .send(requests.map((request) => ({ ...request, headers: { ...request.headers, Authorization } })))
      .map((result) =>
        result.ok && result.value.status >= 300 ? failure(googleError(result.value, clock.now())) : result,
      );
  };
  const sendJson = <T>(requests: HttpRequest[]): Result<T>[] =>
    sendOnce(requests).map((result) => (result.ok ? parseJson<T>(result.value.body) : result));

  return {
    sendOnce,
    read: (requests) => withRetries(requests, sendOnce, clock),
    readJson: <T>(requests: HttpRequest[]) => withRetries(requests, sendJson<T>, clock),
    write: <T>(request: HttpRequest) => unwrap(sendJson<T>([request])[0] as Result<T>),
  };
}

/** The body of an upload to Drive or Gmail: JSON about the content, then the content. */
export function multipartUpload(
  metadata: object,
  contentType: string,
  content: string,
): Pick<HttpRequest, 'contentType' | 'body'> {
  let boundary = 'mailroom-part';
  while (content.includes(boundary)) boundary += '-x';
  const part = (type: string, text: string): string => `--${boundary}\r\nContent-Type: ${type}\r\n\r\n${text}\r\n`;
  return {
    contentType: `multipart/related; boundary=${boundary}`,
    body: `${part('application/json; charset=UTF-8', JSON.stringify(metadata))}${part(contentType, content)}--${boundary}--`,
  };
}

/** The same for a file, whose bytes must never pass through a string. Drive takes 5 MB this way. */
export function binaryUpload(
  metadata: object,
  contentType: string,
  content: Uint8Array,
): Pick<HttpRequest, 'contentType' | 'bytes'> {
  // The sender of the file cannot know the boundary, and so cannot have put it inside.
  const boundary = `mailroom-${Math.random().toString(36).slice(2)}${Math.random().toString(36).slice(2)}`;
  const head = new TextEncoder().encode(
    `--${boundary}\r\nContent-Type: application/json; charset=UTF-8\r\n\r\n${JSON.stringify(metadata)}\r\n` +
      `--${boundary}\r\nContent-Type: ${contentType}\r\n\r\n`,
  );
  const tail = new TextEncoder().encode(`\r\n--${boundary}--`);
  const bytes = new Uint8Array(head.length + content.length + tail.length);
  bytes.set(head);
  bytes.set(content, head.length);
  bytes.set(tail, head.length + content.length);
  return { contentType: `multipart/related; boundary=${boundary}`, bytes };
}

interface FreeBusy {
  calendars?: Record<string, { busy?: { start: string; end: string }[]; errors?: { reason?: string }[] }>;
}

export function createCalendar(api: GoogleApi): Calendar {
  /** The slices of a backlog all ask about the same weeks. */
  const known = new Map<string, ReturnType<Calendar['busy']>>();
  return {
    busy: (from, until) => {
      const kept = known.get(`${from} ${until}`);
      if (kept) return copyOf(kept);
      const query = { timeMin: new Date(from), timeMax: new Date(until), items: [{ id: 'primary' }] };
      const url = 'https://www.googleapis.com/calendar/v3/freeBusy';
      const request = { method: 'post', url, contentType: 'application/json', body: JSON.stringify(query) } as const;
      const answer = api.readJson<FreeBusy>([request])[0] as Result<FreeBusy>;
      if (!answer.ok) return answer;

      const [calendar] = Object.values(answer.value.calendars ?? {});
      if (!calendar) return failure(garbled());
      const [error] = calendar.errors ?? [];
      if (error) return failure(new MailroomError('unavailable', `Calendar could not be read (${error.reason}).`));
      const busy = (calendar.busy ?? []).map(({ start, end }) => ({ start: Date.parse(start), end: Date.parse(end) }));
      if (!busy.every(({ start, end }) => start <= end)) return failure(garbled());
      known.set(`${from} ${until}`, success(copyOf(busy)));
      return success(busy);
    },
  };
}
