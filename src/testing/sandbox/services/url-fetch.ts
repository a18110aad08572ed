import { createHash } from 'node:crypto';
import iconv from 'iconv-lite';
import { matchesPrefix } from '../deployment';
import { NotModelled, ServiceException } from '../errors';
import { MINUTE } from '../limits';
import { exchange } from '../rest/google';
import { enumeration, type Running } from '../running';
import type { HttpRequest, HttpResponse } from '../types';

type Data = string | number[];

const LONGEST_SLEEP_MS = 5 * MINUTE;

/** Apps Script's bytes are Java's, and so signed. */
const signedBytes = (bytes: Buffer): number[] => Array.from(new Int8Array(bytes));

/** Without a charset, Utilities turns every character beyond ASCII into a question mark. */
function bytesOf(data: Data, charset = 'US_ASCII'): Buffer {
  if (typeof data === 'string') return Buffer.from(charset === 'UTF_8' ? data : data.replace(/\P{ASCII}/gu, '?'));
  if (!Array.isArray(data)) throw new ServiceException("The parameters don't match the method signature.");
  if (!data.every((byte) => byte >= -128 && byte <= 127)) throw new ServiceException('Cannot convert Array to byte[].');
  return Buffer.from(data);
}

function decodeAs(bytes: Buffer, charset = 'UTF-8'): string {
  if (!iconv.encodingExists(charset)) throw new ServiceException(`Invalid argument: ${charset}`);
  return iconv.decode(bytes, charset, { stripBOM: false });
}

function blob(running: Running, content: Buffer): object {
  return running.expose('Blob', {
    getBytes: () => signedBytes(content),
    getDataAsString: (charset?: string) => decodeAs(content, charset),
  });
}

export function utilities(running: Running): object {
  let uuids = 0;
  return running.expose('Utilities', {
    Charset: enumeration(running, 'Charset', 'US_ASCII UTF_8'),
    DigestAlgorithm: enumeration(running, 'DigestAlgorithm', 'MD5 SHA_1 SHA_256 SHA_512'),
    sleep(ms: number): void {
      if (!(ms >= 0 && ms <= LONGEST_SLEEP_MS)) throw new ServiceException(`Invalid argument: sleep(${ms})`);
      running.spend(ms);
    },
    newBlob: (data: Data) => blob(running, bytesOf(data, 'UTF_8')),
    base64Encode: (data: Data, charset?: string) => bytesOf(data, charset).toString('base64'),
    base64EncodeWebSafe: (data: Data, charset?: string) =>
      bytesOf(data, charset).toString('base64').replaceAll('+', '-').replaceAll('/', '_'),
    base64Decode: (text: string) => decodeBase64(text, /^[A-Za-z0-9+/]*={0,2}$/),
    base64DecodeWebSafe: (text: string) => decodeBase64(text, /^[\w-]*={0,2}$/),
    computeDigest: (algorithm: string, data: Data, charset?: string) =>
      signedBytes(createHash(algorithm.replace('_', '')).update(bytesOf(data, charset)).digest()),
    /** Unique, yet the same whenever a scenario is played again. */
    getUuid: () =>
      createHash('md5')
        .update(`${running.user.token}/${running.startedAt}/${uuids++}`)
        .digest('hex')
        .replace(/^(.{8})(.{4}).(.{3}).(.{3})/, '$1-$2-4$3-8$4-'),
  });
}

function decodeBase64(text: string, alphabet: RegExp): number[] {
  if (!alphabet.test(text)) throw new ServiceException('Could not decode string.');
  return signedBytes(Buffer.from(text, 'base64'));
}

interface FetchParameters {
  url: string;
  method?: string;
  headers?: Record<string, unknown>;
  contentType?: string;
  payload?: unknown;
  muteHttpExceptions?: boolean;
  followRedirects?: boolean;
  timeoutSeconds?: number;
}

const MAX_URL_LENGTH = 2048;
const MAX_HEADERS = 100;
const MAX_HEADER_BYTES = 8 * 1024;
const MAX_BODY_BYTES = 50 * 1024 * 1024;

export function urlFetchApp(running: Running): object {
  function fetchEach(list: FetchParameters[], parallel: boolean): object[] {
    const { grant, daily } = running.user;
    grant.requireForService('UrlFetchApp.fetch', ['script.external_request']);
    const requests = list.map((parameters) => readRequest(running, parameters));
    if (!daily.fetches.take(requests.length)) {
      throw new ServiceException('Service invoked too many times for one day: urlfetch.');
    }
    // One failure discards every response, although all the requests were made.
    return exchange(running, requests, parallel).map((response, index) => {
      if ('failure' in response) throw new ServiceException(response.failure);
      const { url, muteHttpExceptions } = list[index] as FetchParameters;
      if (response.status < 400 || muteHttpExceptions) return exposeResponse(running, response);
      const start = response.body.toString().slice(0, 200);
      throw new ServiceException(
        `Request failed for ${new URL(url).origin} returned code ${response.status}. Truncated server response: ${start}`,
      );
    });
  }

  return running.expose('UrlFetchApp', {
    fetch: (url: string, parameters?: object) => fetchEach([{ ...parameters, url }], false)[0],
    fetchAll: (list: (FetchParameters | string)[]) =>
      fetchEach(
        Array.from(list, (item) => (typeof item === 'string' ? { url: item } : item)),
        true,
      ),
  });
}

function readRequest(running: Running, parameters: FetchParameters): HttpRequest {
  const { url, method = 'get', headers = {}, contentType, payload, ...options } = parameters;
  const { muteHttpExceptions: _, followRedirects = true, timeoutSeconds = 360, ...unknown } = options;
  if (Object.keys(unknown).length > 0) throw new NotModelled(`the fetch option ${Object.keys(unknown)}`);
  checkUrl(url, running.user.deployment.manifest.urlFetchWhitelist);
  if (running.user.deployment.options.blockedHosts?.includes(new URL(url).host)) {
    throw new ServiceException(`UrlFetch calls to ${url} are not permitted by your admin.`);
  }
  if (!/^(get|post|put|patch|delete)$/i.test(method)) throw invalidAttribute('method');
  const body = readPayload(payload);
  if (body && /^get$/i.test(method)) throw new NotModelled('a GET request with a payload');
  if ((Array.isArray(payload) ? payload.length : Buffer.byteLength(body)) > MAX_BODY_BYTES)
    throw new ServiceException('Limit Exceeded: URLFetch POST Size.');
  const allHeaders = {
    ...(body && { 'content-type': 'application/x-www-form-urlencoded' }),
    ...readHeaders(headers),
    ...(contentType && { 'content-type': contentType }),
  };
  const request = { method: method.toUpperCase(), url, headers: allHeaders, body, followRedirects, timeoutSeconds };
  return { ...request, ...(Array.isArray(payload) && { bytes: bytesOf(payload) }) };
}

function checkUrl(url: string, allowlist: string[] | undefined): void {
  if (!/^https?:\/\/[^\s"<>{}|\\^`]+$/.test(url) || !URL.canParse(url)) {
    throw new ServiceException(`Invalid argument: ${url}`);
  }
  if (url.length > MAX_URL_LENGTH) throw new ServiceException('Limit Exceeded: URLFetch URL Length.');
  if (allowlist && !allowlist.some((prefix) => matchesPrefix(url, prefix))) {
    throw new ServiceException(`Request failed for ${url}: the URL has not been whitelisted in the script manifest.`);
  }
}

function readPayload(payload: unknown): string {
  if (payload === undefined || payload === null) return '';
  if (typeof payload === 'string') return payload;
  if (Array.isArray(payload)) return bytesOf(payload).toString();
  throw new NotModelled('a payload that is neither a string nor bytes');
}

function readHeaders(headers: Record<string, unknown>): Record<string, string> {
  const entries = Object.entries(headers).map(([name, value]): [string, string] => {
    if (typeof value !== 'string' || /[^\t -~]/.test(value) || /^(content-length|host)$/i.test(name)) {
      throw invalidAttribute(`Header:${name}`);
    }
    return [name.toLowerCase(), value];
  });
  if (entries.length > MAX_HEADERS || entries.join('').length > MAX_HEADER_BYTES) {
    throw new ServiceException('Limit Exceeded: URLFetch Header Size.');
  }
  return Object.fromEntries(entries);
}

const invalidAttribute = (name: string): Error =>
  new ServiceException(`Attribute provided with invalid value: ${name}`);

function exposeResponse(running: Running, { status, headers, body }: HttpResponse): object {
  const bytes = (): Buffer => Buffer.from(body).subarray(0, MAX_BODY_BYTES);
  return running.expose('HTTPResponse', {
    getResponseCode: () => status,
    getContentText: (charset?: string) => decodeAs(bytes(), charset),
    getContent: () => signedBytes(bytes()),
    getBlob: () => blob(running, bytes()),
    getHeaders: () => ({ ...headers }),
    getAllHeaders: () => ({ ...headers }),
  });
}
