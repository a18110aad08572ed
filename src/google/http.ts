import { failure, MailroomError, messageOf, success } from '../core/errors';
import type { Clock, Http, HttpRequest, HttpResponse } from '../core/ports/platform';
import { HOUR } from '../core/time';

type FetchRequest = GoogleAppsScript.URL_Fetch.URLFetchRequest & { timeoutSeconds: number };

/** Lets the last writes of an execution go out after its working time has ended. */
const SHORTEST_TIMEOUT_SECONDS = 3;

function toFetchRequest(
  { url, method, headers, contentType, body, bytes }: HttpRequest,
  timeoutSeconds: number,
): FetchRequest {
  return {
    url,
    method,
    headers: headers ?? {},
    ...(contentType && { contentType }),
    ...(body !== undefined && { payload: body }),
    // Apps Script's bytes are Java's, and so signed.
    ...(bytes && { payload: Array.from(new Int8Array(bytes.buffer, bytes.byteOffset, bytes.length)) }),
    muteHttpExceptions: true,
    // A redirect would carry the key to another host.
    followRedirects: false,
    timeoutSeconds,
  };
}

function toResponse(response: GoogleAppsScript.URL_Fetch.HTTPResponse): HttpResponse {
  const headers = Object.entries(response.getHeaders()).map(([name, value]) => [name.toLowerCase(), String(value)]);
  return {
    status: response.getResponseCode(),
    headers: Object.fromEntries(headers),
    body: response.getContentText(),
    bytes: () => Uint8Array.from(response.getContent()),
  };
}

/** Apps Script's own message is not passed on, as it may quote a request's headers. */
function fetchError(thrown: string, url: string, now: number): MailroomError {
  const host = url.split('/')[2];
  if (/too many times for one day/i.test(thrown)) {
    return new MailroomError(
      'quota',
      "Apps Script's daily fetch quota is spent. Mailroom goes on when it lifts.",
      now + HOUR,
    );
  }
  if (/permitted by your admin/i.test(thrown)) {
    // The message quotes the refused address, which in a fetchAll may be another request's.
    const blocked = /https?:\/\/([\w.-]+)/.exec(thrown)?.[1] ?? host;
    return new MailroomError(
      'permission',
      `Your Workspace administrator blocks requests to ${blocked}. Ask them to add it to the URL allowlist for Apps Script.`,
    );
  }
  if (/whitelist|allowlist/i.test(thrown)) {
    return new MailroomError(
      'setting',
      `${host} is not on the fetch allowlist. For MODEL_BASE_URL, run "mailroom deploy --model-url URL".`,
    );
  }
  if (/permission|authoriz/i.test(thrown)) {
    return new MailroomError(
      'permission',
      'Mailroom may not make requests. Open it in Gmail and grant every permission.',
    );
  }
  const cause = /timeout|timed out/i.test(thrown) ? 'did not answer in time' : 'could not be reached';
  return new MailroomError('unavailable', `${host} ${cause}. Mailroom will try again.`);
}

export function createHttp(clock: Clock): Http {
  let token: string | undefined;
  return {
    googleToken: () => {
      token ??= ScriptApp.getOAuthToken();
      return token;
    },
    send: (requests) => {
      const secondsFor = ({ timeout = Infinity }: HttpRequest): number =>
        Math.max(SHORTEST_TIMEOUT_SECONDS, Math.floor(Math.min(timeout, clock.timeLeft()) / 1000));
      const prepared = requests.map((request) => toFetchRequest(request, secondsFor(request)));
      try {
        if (prepared.length > 1) return UrlFetchApp.fetchAll(prepared).map((each) => success(toResponse(each)));
        return prepared.map(({ url, ...params }) => success(toResponse(UrlFetchApp.fetch(url, params))));
      } catch (error) {
        // One transport failure discards every response of a fetchAll.
        return requests.map(({ url }) => failure(fetchError(messageOf(error), url, clock.now())));
      }
    },
  };
}
