import { ApiError } from '../errors';
import type { HttpRequest, HttpResponse, TransportFailure } from '../http';
import type { Fault } from '../types';
import { errorResponse } from './error-response';
import { TOO_MANY_AT_ONCE, UNITS_SPENT } from './google';

export type Outcome = HttpResponse | TransportFailure;

const USUAL_ERRORS: Record<number, [reason: string, message: string]> = {
  400: ['invalidArgument', 'Invalid argument.'],
  401: ['authError', 'Request had invalid authentication credentials.'],
  403: ['rateLimitExceeded', UNITS_SPENT],
  404: ['notFound', 'Requested entity was not found.'],
  429: ['rateLimitExceeded', TOO_MANY_AT_ONCE],
};

/** The outcome of a fault that keeps the request from being served. */
export function preempt(fault: Fault | undefined, { url }: HttpRequest): Outcome | undefined {
  if (fault?.kind === 'throw') return { failure: fault.message ?? `Address unavailable: ${url}` };
  if (fault?.kind !== 'status') return undefined;
  const [reason, message] = USUAL_ERRORS[fault.status] ?? ['backendError', 'The service is currently unavailable.'];
  const response = errorResponse(
    new ApiError(fault.status, fault.reason ?? reason, fault.message ?? fault.reason ?? message),
  );
  return { ...response, headers: { ...response.headers, ...fault.headers } };
}

/** What reaches the script of a request that was served. */
export function spoil(fault: Fault | undefined, { url }: HttpRequest, outcome: Outcome): Outcome {
  if (fault?.kind === 'lose-answer') return { failure: `Unexpected error: ${url}` };
  if (fault?.kind !== 'garble' || 'failure' in outcome) return outcome;
  const body = outcome.body.toString();
  return { ...outcome, body: body.slice(0, body.length / 2) || '<html>' };
}
