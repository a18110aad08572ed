import { STATUS_CODES } from 'node:http';
import { COST_MS, modelCallMs, tokensOf } from '../cost-model';
import { driveRoutes } from '../drive/routes';
import { ApiError, invalidArgument, NotModelled } from '../errors';
import { accountRoutes, mailRoutes } from '../gmail/routes';
import { bodyOf, headerOf, parseHeaders, parseMime, splitHead, splitMultipart } from '../mime';
import type { Running } from '../running';
import type { Fault, HttpRequest, HttpResponse, TransportFailure } from '../types';
import { calendarRoutes } from './calendar';
import { errorResponse, JSON_HEADERS } from './error-response';
import { Media, parseFields, type Route, selectFields } from './route';
import { sheetRoutes } from './sheets';
import { taskRoutes } from './tasks';

const LARGEST_JSON = 8_000_000;
const LARGEST_UPLOAD = 35 * 1024 * 1024;
const UPLOAD =
  /^(https:\/\/(?:gmail|www)\.googleapis\.com)\/upload(\/gmail\/v1\/users\/me\/(messages\/send|drafts)[^?]*)/;

const tooLarge = (): ApiError => new ApiError(413, 'uploadTooLarge', 'Request payload size exceeds the limit.');

/** Gmail takes mail as JSON up to a size, or at its upload endpoint. Gives either as the JSON request that means the same. */
function asJsonRequest(request: HttpRequest): HttpRequest {
  const [, origin, path, resource] = UPLOAD.exec(request.url) ?? [];
  if (!path) {
    if (request.url.includes('/gmail/v1/') && request.body.length > LARGEST_JSON) throw tooLarge();
    return request;
  }
  const { searchParams } = new URL(request.url);
  const { metadata, media } = readUpload(request, searchParams.get('uploadType'));
  if (media.length > LARGEST_UPLOAD) throw tooLarge();
  searchParams.delete('uploadType');
  const raw = media.toString('base64url');
  const json = resource === 'drafts' ? { ...metadata, message: { ...metadata.message, raw } } : { ...metadata, raw };
  return {
    ...request,
    url: `${origin}${path}?${searchParams}`,
    headers: { ...request.headers, 'content-type': 'application/json' },
    body: JSON.stringify(json),
  };
}

function readUpload(
  { headers, body }: HttpRequest,
  uploadType: string | null,
): { metadata: { message?: object }; media: Buffer } {
  const contentType = headers['content-type'] ?? '';
  const unsupported = new ApiError(400, 'badContent', 'Media type is not supported. Valid media types: [message/*]');
  if (uploadType === 'media') {
    if (!contentType.startsWith('message/')) throw unsupported;
    return { metadata: {}, media: Buffer.from(body) };
  }
  if (uploadType !== 'multipart') throw new NotModelled(`a Gmail upload of type ${uploadType}`);
  const upload = parseMime(Buffer.from(`Content-Type: ${contentType}\r\n\r\n${body}`));
  const [metadata, media] = upload.parts;
  if (upload.mimeType !== 'multipart/related' || metadata?.mimeType !== 'application/json') throw unsupported;
  if (!media?.mimeType.startsWith('message/')) throw unsupported;
  return { metadata: JSON.parse(bodyOf(metadata).toString()), media: bodyOf(media) };
}

const ROUTES = [
  ...mounted(String.raw`(?:gmail|www)\.googleapis\.com/gmail/v1/users/me`, [...mailRoutes, ...accountRoutes]),
  ...mounted(String.raw`www\.googleapis\.com`, [...driveRoutes, ...calendarRoutes]),
  ...mounted(String.raw`sheets\.googleapis\.com`, sheetRoutes),
  ...mounted(String.raw`tasks\.googleapis\.com`, taskRoutes),
];

const UNITS_SPENT =
  "Quota exceeded for quota metric 'Total Query Cost' and limit 'Units per minute per user' of service 'gmail.googleapis.com'.";

const TOO_MANY_AT_ONCE = 'Too many concurrent requests for user.';

function mounted(base: string, routes: Route[]): { pattern: RegExp; route: Route }[] {
  return routes.map((route) => ({
    pattern: new RegExp(`^${route.endpoint.replaceAll('*', '([^/]+)').replace(' ', ` ${base}`)}$`),
    route,
  }));
}

/** Answers one request to Gmail, Drive, Calendar, Sheets or Tasks. */
function callGoogle(running: Running, request: HttpRequest): HttpResponse {
  try {
    return serve(running, asJsonRequest(request));
  } catch (error) {
    if (error instanceof ApiError) return errorResponse(error);
    throw error;
  }
}

function serve(running: Running, request: HttpRequest): HttpResponse {
  const { host, pathname, searchParams } = new URL(request.url);
  for (const { pattern, route } of ROUTES) {
    const match = pattern.exec(`${request.method} ${host}${pathname}`);
    if (!match) continue;
    admit(running, route, request, searchParams);
    return respond(running, route, request, searchParams, match.slice(1).map(decodeURIComponent));
  }
  throw new NotModelled(`${request.method} ${request.url}`);
}

function admit(running: Running, route: Route, request: HttpRequest, parameters: URLSearchParams): void {
  const { user, cost } = running;
  const known = ['fields', 'prettyPrint', ...(route.parameters ?? [])];
  const unknown = [...parameters.keys()].find((name) => !known.includes(name));
  if (unknown) throw new NotModelled(`the parameter "${unknown}" of ${route.endpoint}`);
  if (request.headers.authorization !== `Bearer ${user.token}`) {
    throw new ApiError(401, 'authError', 'Request had invalid authentication credentials.');
  }
  const off = user.deployment.apisOff.find((api) => new RegExp(`/${api}(/v|\\.)`, 'i').test(request.url));
  if (off) {
    const message = `${off} API has not been used in project 123456789012 before or it is disabled.`;
    throw new ApiError(403, 'accessNotConfigured', message);
  }
  user.grant.requireForRest(route.scopes);
  if (route.gmailUnits !== undefined && ++running.gmailCallsInFlight > user.quotas.gmailCallsAtOnce) {
    throw new ApiError(429, 'rateLimitExceeded', TOO_MANY_AT_ONCE);
  }
  const units = typeof route.gmailUnits === 'function' ? route.gmailUnits(parameters) : (route.gmailUnits ?? 0);
  if (!user.gmailUnits.take(units)) throw new ApiError(403, 'rateLimitExceeded', UNITS_SPENT);
  cost.gmailUnits += units;
}

function respond(
  { user }: Running,
  route: Route,
  request: HttpRequest,
  parameters: URLSearchParams,
  [id = '', secondId = '']: string[],
): HttpResponse {
  const fields = parameters.get('fields') ?? route.defaultFields;
  const selection = fields && route.returns ? parseFields(fields, route.returns) : true;
  const answer = route.answer({ user, request, id, secondId, parameters, json: () => readJson(request, route) });
  if (answer instanceof Media) {
    return { status: 200, headers: { 'Content-Type': answer.contentType, ...answer.headers }, body: answer.bytes };
  }
  const isGmail = route.gmailUnits !== undefined;
  const body = JSON.stringify(selectFields(answer ?? {}, selection), isGmail ? omitEmptyArrays : undefined);
  return isGmail && body === '{}' ? { status: 204, body: '' } : { status: 200, headers: JSON_HEADERS, body };
}

function omitEmptyArrays(_: string, value: unknown): unknown {
  return Array.isArray(value) && value.length === 0 ? undefined : value;
}

function readJson(request: HttpRequest, { body: known, endpoint }: Route): Record<string, unknown> {
  const json = parseBody(request);
  const unknown = known && Object.keys(json).find((name) => !known.includes(name));
  if (unknown) throw new NotModelled(`the field "${unknown}" in the body of ${endpoint}`);
  return json;
}

function parseBody({ headers, body }: HttpRequest): Record<string, unknown> {
  if (!headers['content-type']?.startsWith('application/json')) {
    throw invalidArgument('Invalid JSON payload received. The content type must be application/json.');
  }
  try {
    return { ...JSON.parse(body) };
  } catch {
    throw new ApiError(400, 'parseError', 'Invalid JSON payload received.');
  }
}

export type Outcome = HttpResponse | TransportFailure;

const USUAL_ERRORS: Record<number, [reason: string, message: string]> = {
  400: ['invalidArgument', 'Invalid argument.'],
  401: ['authError', 'Request had invalid authentication credentials.'],
  403: ['rateLimitExceeded', UNITS_SPENT],
  404: ['notFound', 'Requested entity was not found.'],
  429: ['rateLimitExceeded', TOO_MANY_AT_ONCE],
};

/** The outcome of a fault that keeps the request from being served. */
function faultBeforeCall(fault: Fault | undefined, { url }: HttpRequest): Outcome | undefined {
  if (fault?.kind === 'throw') return { failure: fault.message ?? `Address unavailable: ${url}` };
  if (fault?.kind !== 'status') return undefined;
  const [reason, message] = USUAL_ERRORS[fault.status] ?? ['backendError', 'The service is currently unavailable.'];
  const response = errorResponse(
    new ApiError(fault.status, fault.reason ?? reason, fault.message ?? fault.reason ?? message),
  );
  return { ...response, headers: { ...response.headers, ...fault.headers } };
}

/** What reaches the script of a request that was served. */
function faultAfterCall(fault: Fault | undefined, { url }: HttpRequest, outcome: Outcome): Outcome {
  if (fault?.kind === 'lose-answer') return { failure: `Unexpected error: ${url}` };
  if (fault?.kind !== 'garble' || 'failure' in outcome) return outcome;
  const body = outcome.body.toString();
  return { ...outcome, body: body.slice(0, body.length / 2) || '<html>' };
}

interface Part {
  contentId: string;
  request: HttpRequest;
}

const MAX_PARTS = 100;

const isBatch = ({ method, url }: HttpRequest): boolean =>
  method === 'POST' && /^https:\/\/(gmail|www)\.googleapis\.com\/batch\/(gmail\/v1|drive\/v3)$/.test(url);

function callBatch(running: Running, request: HttpRequest): HttpResponse {
  const parts = readParts(request);
  if (!parts?.length) return errorResponse(invalidArgument('Failed to parse batch request.'));
  if (parts.length > MAX_PARTS) return errorResponse(invalidArgument('Too many requests in batch.'));
  const boundary = `batch_${running.now().toString(36)}_${running.operations.length}`;
  const answers = parts.map((part) => {
    const response = callPart(running, part.request);
    const { method, url } = part.request;
    running.requests.push({ method, url, status: response.status, inBatch: true });
    return `--${boundary}\r\n${formatPart(part.contentId, response)}\r\n`;
  });
  return {
    status: 200,
    headers: { 'Content-Type': `multipart/mixed; boundary=${boundary}` },
    body: `\r\n${answers.join('')}--${boundary}--\r\n`,
    ms: COST_MS.restCall + parts.length * COST_MS.batchPart,
  };
}

function callPart(running: Running, request: HttpRequest): HttpResponse {
  const fault = running.begin('batch-part', `${request.method} ${request.url}`, request.method !== 'GET', request.body);
  const outcome = faultBeforeCall(fault, request) ?? faultAfterCall(fault, request, callGoogle(running, request));
  if (fault?.kind === 'kill-after') running.kill();
  return 'failure' in outcome ? errorResponse(new ApiError(503, 'backendError', 'Backend Error')) : outcome;
}

function readParts(outer: HttpRequest): Part[] | undefined {
  const boundary = /^multipart\/mixed;.*boundary="?([^";]+)/i.exec(outer.headers['content-type'] ?? '')?.[1];
  if (!outer.body.includes(`--${boundary}--`)) return undefined;
  const parts = splitMultipart(Buffer.from(outer.body), boundary).map((bytes) => readPart(outer, bytes));
  return parts.every((part) => part !== undefined) ? parts : undefined;
}

function readPart(outer: HttpRequest, bytes: Buffer): Part | undefined {
  const { head, body } = splitHead(bytes);
  const envelope = { headers: parseHeaders(head, String) };
  const [, method, path, rest = ''] = /^([A-Z]+) (\/\S+)(?: HTTP\/1\.1)?(?:\r?\n(.*))?$/s.exec(body.toString()) ?? [];
  const { origin, pathname } = new URL(outer.url);
  const staysInApi = path?.startsWith(pathname.replace('/batch', ''));
  if (!method || !staysInApi || !headerOf(envelope, 'content-type').startsWith('application/http')) return undefined;
  const inner = splitHead(Buffer.from(rest));
  const ownHeaders = parseHeaders(inner.head, String).map(({ name, value }) => [name.toLowerCase(), value]);
  const headers = { authorization: outer.headers.authorization, ...Object.fromEntries(ownHeaders) };
  return {
    contentId: headerOf(envelope, 'content-id'),
    request: { ...outer, method, url: origin + path, headers, body: inner.body.toString() },
  };
}

function formatPart(contentId: string, { status, headers = {}, body }: HttpResponse): string {
  return [
    'Content-Type: application/http',
    ...(contentId ? [`Content-ID: ${contentId.replace(/^<?/, '$&response-')}`] : []),
    '',
    `HTTP/1.1 ${status} ${STATUS_CODES[status]}`,
    ...Object.entries(headers).map(([name, value]) => `${name}: ${value}`),
    '',
    body.toString(),
  ].join('\r\n');
}

interface Flight {
  request: HttpRequest;
  fault: Fault | undefined;
  /** Undefined while it waits for the model. */
  outcome: Outcome | undefined;
}

const isWorkspace = ({ url }: HttpRequest): boolean =>
  /^https:\/\/(gmail|www|sheets|tasks)\.googleapis\.com\//.test(url);

/** Makes the requests of one `fetch` or `fetchAll`, and spends the time they take. */
export function exchange(running: Running, requests: HttpRequest[], parallel: boolean): Outcome[] {
  if (requests.length === 0) return [];
  running.cost.roundTrips++;
  running.gmailCallsInFlight = 0;
  const flights = requests.map((request) => launch(running, request));
  askModel(
    running,
    flights.filter(({ outcome }) => !outcome),
  );
  if (flights.some(({ fault }) => fault?.kind === 'kill-after')) running.kill();

  const landings = flights.map(land);
  for (const { request, outcome } of landings) {
    const status = 'failure' in outcome ? 0 : outcome.status;
    running.requests.push({ method: request.method, url: request.url, status, inBatch: false });
  }
  running.spend(Math.max(...landings.map(({ ms }) => ms)) + (parallel ? requests.length * COST_MS.parallelRequest : 0));
  return landings.map(({ outcome }) => outcome);
}

const MODEL_CALL = /(:generateContent|\/chat\/completions|\/v1\/messages)(\?|$)/;

function isWrite(request: HttpRequest): boolean {
  if (isBatch(request)) return /^(POST|PUT|PATCH|DELETE) \//m.test(request.body);
  const onlyAsks = isWorkspace(request) ? request.url.includes('/freeBusy') : MODEL_CALL.test(request.url);
  return request.method !== 'GET' && !onlyAsks;
}

const isDriveWrite = (request: HttpRequest): boolean => isWrite(request) && request.url.includes('/drive/v3/');

function launch(running: Running, request: HttpRequest): Flight {
  const fault = running.begin('fetch', `${request.method} ${request.url}`, isWrite(request), request.body);
  const { webhooks } = running.user.deployment;
  if (!isWorkspace(request) && !webhooks.serves(request)) running.cost.modelCalls++;
  const outcome = faultBeforeCall(fault, request) ?? webhooks.answer(request) ?? answerAtGoogle(running, request);
  return { request, fault, outcome };
}

function answerAtGoogle(running: Running, request: HttpRequest): Outcome | undefined {
  if (isBatch(request)) return callBatch(running, request);
  if (isWorkspace(request)) return callGoogle(running, request);
  const { token, grant, deployment } = running.user;
  const refusal = deployment.freeKey?.refusal(request);
  if (refusal) return refusal;
  if (request.headers.authorization !== `Bearer ${token}` || grant.hasAny(['cloud-platform'])) return undefined;
  return errorResponse(new ApiError(403, 'insufficientPermissions', 'Request had insufficient authentication scopes.'));
}

function askModel({ user, cost }: Running, flights: Flight[]): void {
  if (flights.length === 0) return;
  const { options, modelExchanges } = user.deployment;
  const responses = options.model?.(flights.map(({ request }) => request)) ?? [];
  flights.forEach((flight, index) => {
    const { request } = flight;
    const response = responses[index] ?? { failure: `Address unavailable: ${request.url}` };
    if (options.recordModel !== false) modelExchanges.push({ request, response });
    flight.outcome = response;
    if ('failure' in response) return;
    const tokens = tokensOf(request, response);
    cost.inputTokens += tokens.inputTokens;
    cost.outputTokens += tokens.outputTokens;
    flight.outcome = { ...response, ms: response.ms ?? modelCallMs(tokens) };
  });
}

function land({ request, fault, outcome }: Flight): { request: HttpRequest; outcome: Outcome; ms: number } {
  const served = outcome as Outcome;
  const timeoutMs = request.timeoutSeconds * 1000;
  const hangs = 'failure' in served && served.failure.startsWith('Timeout');
  const ms =
    ('ms' in served ? served.ms : undefined) ?? (isDriveWrite(request) ? COST_MS.driveWrite : COST_MS.restCall);
  if (hangs || ms > timeoutMs) return { request, outcome: { failure: `Timeout: ${request.url}` }, ms: timeoutMs };
  return { request, outcome: faultAfterCall(fault, request, served), ms };
}
