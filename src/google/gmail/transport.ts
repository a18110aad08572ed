import { Base64 } from 'js-base64';
import { attempt, failure, hasCode, type Result, unwrap } from '../../core/errors';
import { blameLastingErrors, type Suspects, withRetries } from '../../core/failures';
import { zip } from '../../core/lists';
import type { Clock, HttpRequest, HttpResponse, Slot } from '../../core/ports/platform';
import { type GoogleApi, garbled, parseJson, type Query, withQuery } from '../api';
import { googleError } from '../api-errors';
import { multipartUpload } from '../multipart';
import { batchAnswers, batchRequest, GMAIL_HOST } from './batch';
import type { Meter } from './quota';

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
  /** A field that every true answer has. */
  expect?: string;
}

export interface Transport {
  /** For reads, and writes that are safe to repeat. */
  all<T>(calls: GmailCall[]): Result<T>[];
  one<T>(call: GmailCall): T;
  once<T>(calls: GmailCall[]): Result<T>[];
}

/** The part of a call that carries a mail. `resource` wraps the message's fields as the call needs them. */
export function carrying(mime: string, resource: (message: object) => object): Pick<GmailCall, 'body' | 'upload'> {
  return mime.length > LARGEST_MAIL_AS_JSON
    ? { body: resource({}), upload: mime }
    : { body: resource({ raw: Base64.encodeURL(mime) }) };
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

const namesAWait = (result: Result<unknown>): boolean => !result.ok && result.error.retryAt !== undefined;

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
    // Whether to wait is the caller's to decide.
    if (served === 0 || results.some(namesAWait)) return results;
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
    const paths = calls.map(({ path }) => path);
    const mayBlame = paths.every((path) => ABOUT_ONE_ITEM.test(path)) && !results.some(isRateLimited);
    return mayBlame ? blameLastingErrors(paths, results, { suspects, clock }) : results;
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
