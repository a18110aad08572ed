import { failure, MailroomError, type Result, success, unwrap } from '../core/errors';
import { withRetries } from '../core/failures';
import type { Clock, Http, HttpRequest, HttpResponse } from '../core/ports/platform';
import { googleError } from './api-errors';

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
