import { calendarRoutes } from '../calendar/routes';
import { driveRoutes } from '../drive/routes';
import { ApiError, invalidArgument, NotModelled } from '../errors';
import { accountRoutes } from '../gmail/account-routes';
import { mailRoutes } from '../gmail/mail-routes';
import type { HttpRequest, HttpResponse } from '../http';
import type { Running } from '../running';
import { errorResponse, JSON_HEADERS } from './error-response';
import { parseFields, selectFields } from './fields';
import { Media, type Route } from './route';
import { asJsonRequest } from './upload';

const ROUTES = [
  ...mounted(String.raw`(?:gmail|www)\.googleapis\.com/gmail/v1/users/me`, [...mailRoutes, ...accountRoutes]),
  ...mounted(String.raw`www\.googleapis\.com`, [...driveRoutes, ...calendarRoutes]),
];

export const UNITS_SPENT =
  "Quota exceeded for quota metric 'Total Query Cost' and limit 'Units per minute per user' of service 'gmail.googleapis.com'.";

export const TOO_MANY_AT_ONCE = 'Too many concurrent requests for user.';

function mounted(base: string, routes: Route[]): { pattern: RegExp; route: Route }[] {
  return routes.map((route) => ({
    pattern: new RegExp(`^${route.endpoint.replaceAll('*', '([^/]+)').replace(' ', ` ${base}`)}$`),
    route,
  }));
}

/** Answers one request to Gmail, Drive or Calendar. */
export function callGoogle(running: Running, request: HttpRequest): HttpResponse {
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
  const off = user.deployment.apisOff.find((api) => request.url.includes(`/${api.toLowerCase()}/v`));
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
  const answer = route.answer({ user, request, id, secondId, parameters, json: () => readJson(request) });
  if (answer instanceof Media) {
    return { status: 200, headers: { 'Content-Type': answer.contentType }, body: answer.bytes };
  }
  const isGmail = route.gmailUnits !== undefined;
  const body = JSON.stringify(selectFields(answer ?? {}, selection), isGmail ? omitEmptyArrays : undefined);
  return isGmail && body === '{}' ? { status: 204, body: '' } : { status: 200, headers: JSON_HEADERS, body };
}

function omitEmptyArrays(_: string, value: unknown): unknown {
  return Array.isArray(value) && value.length === 0 ? undefined : value;
}

function readJson({ headers, body }: HttpRequest): Record<string, unknown> {
  if (!headers['content-type']?.startsWith('application/json')) {
    throw invalidArgument('Invalid JSON payload received. The content type must be application/json.');
  }
  try {
    return { ...JSON.parse(body) };
  } catch {
    throw new ApiError(400, 'parseError', 'Invalid JSON payload received.');
  }
}
