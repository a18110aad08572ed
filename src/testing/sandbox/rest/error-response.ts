import type { ApiError } from '../errors';
import type { HttpResponse } from '../types';

export const JSON_HEADERS = { 'Content-Type': 'application/json; charset=UTF-8' };

const STATUS_NAMES: Record<number, string> = {
  400: 'INVALID_ARGUMENT',
  401: 'UNAUTHENTICATED',
  403: 'PERMISSION_DENIED',
  404: 'NOT_FOUND',
  409: 'ABORTED',
  429: 'RESOURCE_EXHAUSTED',
  500: 'INTERNAL',
  503: 'UNAVAILABLE',
};

export function errorResponse({ status, reason, message }: ApiError): HttpResponse {
  const domain = /LimitExceeded$/.test(reason) ? 'usageLimits' : 'global';
  const error = { code: status, message, errors: [{ message, domain, reason }], status: STATUS_NAMES[status] };
  return { status, headers: JSON_HEADERS, body: JSON.stringify({ error }) };
}
