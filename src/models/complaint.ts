import * as v from 'valibot';
import type { HttpResponse } from '../core/ports/platform';

/** A provider's error. Their shapes are close enough for one reader. */
export interface Complaint {
  status: number;
  /** May repeat the key or the mail: pass it through `quotable` before showing it. */
  message: string;
  /** The message with every code and detail, for telling causes apart. */
  everything: string;
  /** The wait that the provider asked for, in milliseconds. */
  wait: number | undefined;
}

const LONGEST_QUOTE = 200;
const SHORTEST_ECHO = 16;

const details = v.looseObject({ message: v.optional(v.unknown()), code: v.optional(v.unknown()) });
const wrapped = v.object({ error: v.union([v.string(), details]) });
const inChoice = v.object({ choices: v.tuple([wrapped]) });

function errorIn(json: unknown): v.InferOutput<typeof details> | undefined {
  const body = Array.isArray(json) ? json[0] : v.is(inChoice, json) ? json.choices[0] : json;
  if (!v.is(wrapped, body)) return undefined;
  return typeof body.error === 'string' ? { message: body.error } : body.error;
}

function waitAsked(headers: Record<string, string>, everything: string, now: number): number | undefined {
  const asked = headers['retry-after'] ?? /"retryDelay":"([\d.]+)s"/.exec(everything)?.[1] ?? '';
  const wait = /^\s*[\d.]+\s*$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - now;
  return Number.isNaN(wait) ? undefined : Math.max(0, Math.ceil(wait));
}

/** Undefined for a real success. Gateways put errors inside a 200, with the true status as their code. */
export function readComplaint({ status, headers }: HttpResponse, json: unknown, now: number): Complaint | undefined {
  const looksFine = status >= 200 && status < 300;
  const error = errorIn(json) ?? (!looksFine && v.is(details, json) ? json : undefined);
  if (looksFine && !error) return undefined;
  const code = Number(error?.code);
  const everything = JSON.stringify(error ?? '');
  return {
    status: looksFine && code >= 400 && code < 600 ? code : status,
    message: typeof error?.message === 'string' ? error.message : '',
    everything,
    wait: waitAsked(headers, everything, now),
  };
}

export function withoutSecret(text: string, secret: string | undefined): string {
  return secret ? text.split(secret).join('[hidden]') : text;
}

/** The provider's words on one short line, or nothing if they repeat any stretch of the prompt. */
export function quotable(message: string, secret: string | undefined, prompt: string): string {
  const quote = withoutSecret(message, secret).slice(0, LONGEST_QUOTE);
  for (let start = 0; start + SHORTEST_ECHO <= quote.length; start++) {
    if (prompt.includes(quote.slice(start, start + SHORTEST_ECHO))) return '';
  }
  return quote.replace(/\s+/g, ' ').trim();
}
