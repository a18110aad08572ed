import { COST_MS, modelCallMs, tokensOf } from '../cost-model';
import { ApiError } from '../errors';
import type { HttpRequest } from '../http';
import type { Running } from '../running';
import type { Fault } from '../types';
import { callBatch, isBatch } from './batch';
import { errorResponse } from './error-response';
import { type Outcome, preempt, spoil } from './faults';
import { callGoogle } from './google';

interface Flight {
  request: HttpRequest;
  fault: Fault | undefined;
  /** Undefined while it waits for the model. */
  outcome: Outcome | undefined;
}

const isWorkspace = ({ url }: HttpRequest): boolean => /^https:\/\/(gmail|www)\.googleapis\.com\//.test(url);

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

function isWrite(request: HttpRequest): boolean {
  if (isBatch(request)) return /^(POST|PUT|PATCH|DELETE) \//m.test(request.body);
  return isWorkspace(request) && request.method !== 'GET' && !request.url.includes('/freeBusy');
}

const isDriveWrite = (request: HttpRequest): boolean => isWrite(request) && request.url.includes('/drive/v3/');

function launch(running: Running, request: HttpRequest): Flight {
  const fault = running.begin('fetch', `${request.method} ${request.url}`, isWrite(request), request.body);
  if (!isWorkspace(request)) running.cost.modelCalls++;
  return { request, fault, outcome: preempt(fault, request) ?? answerAtGoogle(running, request) };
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
  return { request, outcome: spoil(fault, request, served), ms };
}
