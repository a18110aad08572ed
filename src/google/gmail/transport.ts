import { failure, hasCode, type Result, unwrap } from '../../core/errors';
import { chunked, zip } from '../../core/lists';
import type { Clock, HttpRequest } from '../../core/ports/platform';
import { withRetries } from '../../core/retry';
import { type GoogleApi, garbled, parseJson, type Query, withQuery } from '../api';
import { googleError } from '../api-errors';
import { batchAnswers, batchRequest, GMAIL_HOST } from './batch';
import type { Meter } from './quota';

const PARTS_PER_BATCH = 25;
/** Gmail refuses more than about fifty concurrent requests to one mailbox. */
const CALLS_AT_ONCE = 45;

export interface GmailCall {
  method?: HttpRequest['method'];
  path: string;
  query?: Query;
  body?: object;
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

function toRequest({ method = 'get', path, query = {}, body }: GmailCall): HttpRequest {
  const url = withQuery(`${GMAIL_HOST}/gmail/v1/users/me/${path}`, query);
  return body ? { method, url, contentType: 'application/json', body: JSON.stringify(body) } : { method, url };
}

function decode<T>({ expect }: GmailCall, body: string): Result<T> {
  const parsed = parseJson<T & object>(body);
  return parsed.ok && expect && !(expect in parsed.value) ? failure(garbled()) : parsed;
}

/** Gmail calls, paced by the quota and batched when there are several. */
export function createTransport(api: GoogleApi, meter: Meter, clock: Clock): Transport {
  const alone = <T>(calls: GmailCall[]): Result<T>[] =>
    zip(calls, api.sendOnce(calls.map(toRequest))).map(([call, answer]) =>
      answer.ok ? decode<T>(call, answer.value.body) : answer,
    );

  const batched = <T>(calls: GmailCall[]): Result<T>[] => {
    const batches = chunked(calls, PARTS_PER_BATCH);
    const answers = api.sendOnce(batches.map((batch) => batchRequest(batch.map(toRequest))));
    return zip(batches, answers).flatMap(([batch, answer]) => {
      // Only a part's own 404 says that its item is gone.
      if (!answer.ok)
        return batch.map(() => (hasCode(answer.error, 'not-found', 'rejected') ? failure(garbled()) : answer));
      const parts = batchAnswers(answer.value);
      return batch.map((call, index) => {
        const part = parts.get(index);
        if (!part) return failure(garbled());
        return part.status >= 300 ? failure(googleError(part, clock.now())) : decode<T>(call, part.body);
      });
    });
  };

  const once = <T>(calls: GmailCall[]): Result<T>[] =>
    chunked(calls, CALLS_AT_ONCE).flatMap((group) => {
      const units = group.reduce((sum, call) => sum + call.units, 0);
      try {
        meter.makeRoom(units);
      } catch (error) {
        if (!hasCode(error, 'deadline')) throw error;
        return group.map(() => failure(error));
      }
      const results = group.length === 1 ? alone<T>(group) : batched<T>(group);
      meter.record(units);
      return results;
    });

  const all = <T>(calls: GmailCall[]): Result<T>[] => withRetries(calls, once<T>, clock);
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
