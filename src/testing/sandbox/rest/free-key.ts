import { localTime } from '../../../core/time';
import { type Clock, MINUTE } from '../limits';
import type { HttpRequest, HttpResponse } from '../types';
import { JSON_HEADERS } from './error-response';

const CALLS_PER_MINUTE = 15;
const CALLS_PER_DAY = 500;

/** The limits of a free Gemini key. Its day ends at midnight, Pacific time. */
export class FreeGeminiKey {
  private lastMinute: number[] = [];
  private today = { date: '', calls: 0 };

  constructor(private readonly clock: Clock) {}

  /** Counts the request, or gives the answer that refuses it. */
  refusal({ url }: HttpRequest): HttpResponse | undefined {
    if (!url.startsWith('https://generativelanguage.googleapis.com/')) return undefined;
    const { now } = this.clock;
    const { date } = localTime(now, 'America/Los_Angeles');
    if (date !== this.today.date) this.today = { date, calls: 0 };
    this.lastMinute = this.lastMinute.filter((at) => at > now - MINUTE);
    const waitMs = (this.lastMinute[0] ?? now) + MINUTE - now;
    if (this.today.calls >= CALLS_PER_DAY) return exhausted('Day', CALLS_PER_DAY, waitMs);
    if (this.lastMinute.length >= CALLS_PER_MINUTE) return exhausted('Minute', CALLS_PER_MINUTE, waitMs);
    this.today.calls++;
    this.lastMinute.push(now);
    return undefined;
  }
}

/** The delay is under a minute even for the daily limit, so only the quota's id tells the two apart. */
function exhausted(period: 'Minute' | 'Day', limit: number, waitMs: number): HttpResponse {
  const violation = { quotaId: `GenerateRequestsPer${period}PerProjectPerModel-FreeTier`, quotaValue: String(limit) };
  const error = {
    code: 429,
    message: 'You exceeded your current quota, please check your plan and billing details.',
    status: 'RESOURCE_EXHAUSTED',
    details: [
      { '@type': 'type.googleapis.com/google.rpc.QuotaFailure', violations: [violation] },
      { '@type': 'type.googleapis.com/google.rpc.RetryInfo', retryDelay: `${Math.ceil(waitMs / 1000)}s` },
    ],
  };
  return { status: 429, headers: JSON_HEADERS, body: JSON.stringify({ error }) };
}
