import { encodeURL } from 'js-base64';
import { UNITS_PER_MINUTE } from '../../core/budget';
import { attempt, failure, hasCode, quotaReached, type Result, unwrap } from '../../core/errors';
import { blameLastingErrors, type Suspects, withRetries } from '../../core/failures';
import { zip } from '../../core/lists';
import type { Quota } from '../../core/ports/mailbox';
import type { Clock, HttpRequest, HttpResponse, Slot } from '../../core/ports/platform';
import { MINUTE } from '../../core/time';
import { type GoogleApi, garbled, googleError, multipartUpload, parseJson, type Query, withQuery } from '../api';

export const GMAIL_HOST = 'https://gmail.googleapis.com';
const BOUNDARY = 'mailroom_batch';

type BatchPart = Pick<HttpResponse, 'status' | 'headers' | 'body'>;

function batchRequest(requests: HttpRequest[]): HttpRequest {
  const parts = requests.map(({ method, url, contentType, body }, index) =>
    [
      `--${BOUNDARY}`,
      'Content-Type: application/http',
      `Content-ID: <part-${index}>`,
      '',
      `${method.toUpperCase()} ${url.slice(GMAIL_HOST.length)}`,
      ...(body === undefined ? [''] : [`Content-Type: ${contentType}`, '', body]),
      '',
    ].join('\r\n'),
  );
  return {
    method: 'post',
    url: `${GMAIL_HOST}/batch/gmail/v1`,
    contentType: `multipart/mixed; boundary=${BOUNDARY}`,
    body: `${parts.join('')}--${BOUNDARY}--\r\n`,
  };
}

function splitAtBlankLine(text: string): [head: string, rest: string] {
  const blank = /\r?\n\r?\n/.exec(text);
  return blank ? [text.slice(0, blank.index), text.slice(blank.index + blank[0].length)] : [text, ''];
}

function headersIn(head: string): Record<string, string> {
  const lines = [...head.matchAll(/^([\w-]+):[ \t]*(.*)$/gm)];
  return Object.fromEntries(lines.map(([, name = '', value = '']) => [name.toLowerCase(), value]));
}

/** The answers by the position of their request. One that is missing or mangled has no entry. */
function batchAnswers(response: HttpResponse): Map<number, BatchPart> {
  const answers = new Map<number, BatchPart>();
  const boundary = /boundary="?([^";\s]+)/i.exec(response.headers['content-type'] ?? '')?.[1];
  if (!boundary) return answers;

  const parts = `\n${response.body}`.split(`\n--${boundary}`).slice(1, -1);
  parts.forEach((part, position) => {
    const [envelope, message] = splitAtBlankLine(part);
    const [head, body] = splitAtBlankLine(message);
    const status = /^HTTP\/[\d.]+ (\d{3})/.exec(head)?.[1];
    const index = /part-(\d+)/.exec(envelope)?.[1] ?? position;
    if (status) answers.set(Number(index), { status: Number(status), headers: headersIn(head), body });
  });
  return answers;
}

/** A batch's last few calls may use some of the sidebar's reserve, rather than sleep for a minute. */
const OVERDRAFT = 100;
const TIME_TO_FINISH = 30_000;

type Spending = [at: number, units: number][];

export interface Meter extends Quota {
  /** Batches are sized to fit the quota, so this sleeps only when one costs more than estimated. */
  makeRoom(units: number): void;
  record(units: number): void;
}

/** A sliding window, kept in the ledger because the quota outlasts an execution. */
export function createMeter(clock: Clock, slot: Slot<Spending>): Meter {
  let spent = 0;
  const recent = (): Spending => (slot.get() ?? []).filter(([at]) => at > clock.now() - MINUTE);
  const unitsLeft = (): number => recent().reduce((left, [, units]) => left - units, UNITS_PER_MINUTE);

  const waitFor = (wanted: number): number => {
    let left = unitsLeft();
    let until = clock.now();
    for (const [at, units] of recent()) {
      if (left >= wanted) break;
      left += units;
      until = at + MINUTE;
    }
    return Math.max(0, until - clock.now());
  };

  return {
    unitsLeft,
    unitsSpent: () => spent,
    waitFor,
    makeRoom: (units) => {
      const wait = waitFor(units - OVERDRAFT);
      if (wait === 0) return;
      if (wait > clock.timeLeft() - TIME_TO_FINISH) throw quotaReached();
      clock.sleep(wait);
    },
    record: (units) => {
      spent += units;
      // Rounding up to the second keeps the list short, and errs on the safe side.
      const second = Math.ceil(clock.now() / 1000) * 1000;
      const spending = new Map(recent());
      slot.set([...spending.set(second, (spending.get(second) ?? 0) + units)]);
    },
  };
}

/** Gmail limits the concurrent calls to a mailbox, counts each part of a batch, and names no number. */
const WIDEST_BATCH = 25;
/** Keeps one call that is refused for a cause of its own from slowing down all the rest. */
const NARROWEST_BATCH = 4;
/** As JSON, mail fails from about 8 MB, and encoding it once more takes many times its size in memory. */
const LARGEST_MAIL_AS_JSON = 250_000;
const ABOUT_ONE_ITEM = /^(messages|threads)\/[\da-f]+(\/|$)/;

export interface GmailCall {
  method?: HttpRequest['method'];
  path: string;
  query?: Query;
  body?: object;
  /** Sent to the upload endpoint, with `body` as its metadata. */
  upload?: string;
  units: number;
  /** A field that every valid answer has. An answer without it counts as garbled. */
  expect?: string;
}

export interface Transport {
  /** For reads, and writes that are safe to repeat. */
  all<T>(calls: GmailCall[]): Result<T>[];
  one<T>(call: GmailCall): T;
  once<T>(calls: GmailCall[]): Result<T>[];
}

/** The part of a call that carries a mail. `resource` wraps the message's fields as the call needs them. */
export function withMail(mime: string, resource: (message: object) => object): Pick<GmailCall, 'body' | 'upload'> {
  return mime.length > LARGEST_MAIL_AS_JSON
    ? { body: resource({}), upload: mime }
    : { body: resource({ raw: encodeURL(mime) }) };
}

function toRequest({ method = 'get', path, query = {}, body, upload }: GmailCall): HttpRequest {
  if (upload !== undefined) {
    const url = (uploadType: string): string =>
      withQuery(`${GMAIL_HOST}/upload/gmail/v1/users/me/${path}`, { ...query, uploadType });
    return body && Object.keys(body).length > 0
      ? { method, url: url('multipart'), ...multipartUpload(body, 'message/rfc822', upload) }
      : { method, url: url('media'), contentType: 'message/rfc822', body: upload };
  }
  const url = withQuery(`${GMAIL_HOST}/gmail/v1/users/me/${path}`, query);
  return body ? { method, url, contentType: 'application/json', body: JSON.stringify(body) } : { method, url };
}

function decode<T>({ expect }: GmailCall, body: string): Result<T> {
  const parsed = parseJson<T & object>(body);
  return parsed.ok && expect && !(expect in parsed.value) ? failure(garbled()) : parsed;
}

const unitsOf = (calls: GmailCall[]): number => calls.reduce((sum, call) => sum + call.units, 0);

/** Whether a rate limit turned the call away. It was not carried out, so even a write may be sent again. */
function isRateLimited(result: Result<unknown>): boolean {
  return (
    !result.ok &&
    result.error.code === 'unavailable' &&
    /answered 429|concurrent|rate.?limit/i.test(result.error.message)
  );
}

const hasRetryTime = (result: Result<unknown>): boolean => !result.ok && result.error.retryAt !== undefined;

/** Gmail calls, paced by the quota, and sent one batch at a time. */
export function createTransport(
  api: GoogleApi,
  meter: Meter,
  clock: Clock,
  suspects: Slot<Suspects | undefined>,
): Transport {
  const alone = <T>(calls: GmailCall[]): Result<T>[] =>
    zip(calls, api.sendOnce(calls.map(toRequest))).map(([call, answer]) =>
      answer.ok ? decode<T>(call, answer.value.body) : answer,
    );

  const batched = <T>(calls: GmailCall[]): Result<T>[] => {
    const answer = api.sendOnce([batchRequest(calls.map(toRequest))])[0] as Result<HttpResponse>;
    // Only a part's own 404 says that its item is gone.
    if (!answer.ok)
      return calls.map(() => (hasCode(answer.error, 'not-found', 'rejected') ? failure(garbled()) : answer));
    const parts = batchAnswers(answer.value);
    return calls.map((call, index) => {
      const part = parts.get(index);
      if (!part) return failure(garbled());
      return part.status >= 300 ? failure(googleError(part, clock.now())) : decode<T>(call, part.body);
    });
  };

  let width = WIDEST_BATCH;

  /** What Gmail served of a batch shows how many calls it takes at once. The others go again, in narrower batches. */
  const sendBatch = <T>(calls: GmailCall[]): Result<T>[] => {
    const room = attempt(() => meter.makeRoom(unitsOf(calls)));
    if (!room.ok) return calls.map(() => room);
    const results = calls.length === 1 ? alone<T>(calls) : batched<T>(calls);
    const refused = zip(calls, results).flatMap(([call, result]) => (isRateLimited(result) ? [call] : []));
    meter.record(unitsOf(calls) - unitsOf(refused));
    if (refused.length === 0 || calls.length === 1) return results;

    const served = calls.length - refused.length;
    width = Math.max(NARROWEST_BATCH, served || Math.floor(calls.length / 2));
    // The caller decides whether to wait.
    if (served === 0 || results.some(hasRetryTime)) return results;
    const again = new Map(zip(refused, once<T>(refused)));
    return zip(calls, results).map(([call, result]) => again.get(call) ?? result);
  };

  const once = <T>(calls: GmailCall[]): Result<T>[] => {
    const results: Result<T>[] = [];
    while (results.length < calls.length) {
      const next = calls.slice(results.length, results.length + width);
      // An upload cannot be part of a batch.
      const upload = next.findIndex((call) => call.upload !== undefined);
      results.push(...sendBatch<T>(upload === -1 ? next : next.slice(0, Math.max(1, upload))));
    }
    return results;
  };

  const all = <T>(calls: GmailCall[]): Result<T>[] => {
    const results = withRetries(calls, once<T>, clock);
    const items = zip(calls, results).filter(([{ path }]) => ABOUT_ONE_ITEM.test(path));
    if (items.length === 0 || results.some(isRateLimited)) return results;
    const [paths, answers] = [items.map(([{ path }]) => path), items.map(([, result]) => result)];
    const blamed = blameLastingErrors(paths, answers, { suspects, clock });
    return zip(calls, results).map(([{ path }, result]) => (ABOUT_ONE_ITEM.test(path) && blamed.shift()) || result);
  };
  return { once, all, one: <T>(call: GmailCall) => unwrap(all<T>([call])[0] as Result<T>) };
}

/** Follows `nextPageToken` for as long as `wantsMore` says so. */
export function allPages<Page extends { nextPageToken?: string }>(
  transport: Transport,
  call: GmailCall,
  wantsMore: (pages: Page[]) => boolean = () => true,
  first: Page = transport.one<Page>(call),
): Page[] {
  const pages = [first];
  for (let page = first; page.nextPageToken && wantsMore(pages); pages.push(page)) {
    page = transport.one<Page>({ ...call, query: { ...call.query, pageToken: page.nextPageToken } });
  }
  return pages;
}
