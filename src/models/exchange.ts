// One question as an HTTP request, and the response as a checked answer.

import { type GenericSchema, safeParse } from 'valibot';
import { failure, MailroomError, type Result, success } from '../core/errors';
import type { Question } from '../core/ports/model';
import type { HttpRequest, HttpResponse } from '../core/ports/platform';
import { joinLayers, userMessage } from '../core/prompt';
import { diagnose, readProviderError, safeQuote, withoutSecret } from './diagnosis';
import type { Endpoint } from './endpoint';
import { type Call, type PortableSchema, portableSchema, type Reply } from './providers/adapter';

/** Thinking counts against the output limit. Unused room costs nothing. */
const THINKING_TOKENS = 4000;
/** On a slow server, an answer that repeats itself must hit its limit before the execution does. */
const MIN_THINKING_TOKENS = 1000;

const BAD_ENDINGS = {
  'cut-short': "The model's answer was cut short.",
  refused: 'The model refused to answer.',
  malformed: 'The model could not keep to the form asked for.',
};

/** One question as a request, and the way to read what comes back. */
export interface Exchange<T> {
  request: HttpRequest;
  read(response: Result<HttpResponse>, now: number): { answer: Result<T>; reply?: Reply; isRateLimit?: boolean };
}

/** Clipping can split an emoji, and providers reject a request that holds half of one. */
const wellFormed = (text: string): string => text.replace(/[\uD800-\uDFFF]/gu, '\uFFFD');

function callFor({ prompt, schema, answerTokens }: Question<unknown>, model: string, load: number): Call {
  const stable = joinLayers(prompt.stable);
  return {
    model,
    system: wellFormed(prompt.system),
    stable: wellFormed(stable),
    varying: wellFormed(userMessage(prompt).slice(stable.length)),
    schema: portableSchema(schema),
    maxTokens: Math.ceil(answerTokens) + Math.max(THINKING_TOKENS * load, MIN_THINKING_TOKENS),
  };
}

function brokenResponseError({ host, hasCustomBase }: Endpoint): MailroomError {
  const cure = hasCustomBase ? ' If this lasts, check MODEL_BASE_URL and MODEL_PROVIDER.' : '';
  return new MailroomError('unavailable', `${host} sent a broken response. Mail waits and is tried again.${cure}`);
}

export function exchangeFor<T>(
  question: Question<T>,
  endpoint: Endpoint,
  credential: string | undefined,
  load: number,
): Exchange<T> {
  const { adapter, model, url } = endpoint;
  const call = callFor(question, model, load);

  function answerIn(reply: Reply | undefined): Result<T> {
    if (!reply || reply.ending === 'broken') return failure(brokenResponseError(endpoint));
    if (reply.ending === 'complete') return readAnswer(reply.text, question.schema, call.schema);
    return failure(new MailroomError('unanswered', BAD_ENDINGS[reply.ending]));
  }

  return {
    request: {
      method: 'post',
      url,
      headers: adapter.headers(credential),
      contentType: 'application/json',
      body: JSON.stringify(adapter.body(call)),
    },
    read(response, now) {
      if (!response.ok) {
        const { code, message, retryAt } = response.error;
        const mayBeTheServer = endpoint.hasCustomBase && (code === 'unavailable' || code === 'setting');
        const cure = mayBeTheServer ? ' Check MODEL_BASE_URL, and that its server is running.' : '';
        return { answer: failure(new MailroomError(code, withoutSecret(message, credential) + cure, retryAt)) };
      }
      const json = parseJson(response.value.body);
      const providerError = readProviderError(response.value, json, now);
      if (providerError) {
        const quote = safeQuote(providerError.message, credential, call.stable + call.varying);
        return {
          answer: failure(diagnose(providerError, { endpoint, call, quote, now })),
          isRateLimit: providerError.status === 429,
        };
      }
      const reply = adapter.read(json);
      return { answer: answerIn(reply), reply };
    },
  };
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function outerBraces(text: string): string {
  return text.slice(text.indexOf('{'), text.lastIndexOf('}') + 1);
}

/** Looks past thinking, fences and chatter. JSON that was cut short stays unreadable, since a repair would hide the loss. */
function findJson(text: string): unknown {
  const afterThinking = text.replace(/^(?!\s*(?:\{|```))[\s\S]*?<\/think(?:ing)?>/i, '');
  if (/^\s*<think/i.test(afterThinking)) return undefined;
  const fenced = /```(?:json)?([\s\S]*)```/i.exec(afterThinking)?.[1] ?? '';
  return parseJson(outerBraces(afterThinking)) ?? parseJson(fenced);
}

const choiceKey = (choice: unknown): string =>
  String(choice)
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_');

/** Even an enforced schema lets "Reply_Needed" through. */
function normalizeChoices(value: unknown, schema: PortableSchema | undefined): unknown {
  if (!schema) return value;
  if (schema.anyOf) return schema.anyOf.reduce(normalizeChoices, value);
  if (Array.isArray(value)) return value.map((item) => normalizeChoices(item, schema.items));
  if (typeof value === 'object' && value !== null) {
    const fields = Object.entries(value);
    return Object.fromEntries(
      fields.map(([name, field]) => [name, normalizeChoices(field, schema.properties?.[name])]),
    );
  }
  if (typeof value !== 'string' || !schema.enum || schema.enum.includes(value)) return value;
  return schema.enum.find((choice) => choiceKey(choice) === choiceKey(value)) ?? value;
}

/** A failure does not quote the answer, which may hold mail. */
function readAnswer<T>(text: string, schema: GenericSchema<unknown, T>, sent: PortableSchema): Result<T> {
  const parsed = safeParse(schema, normalizeChoices(findJson(text), sent));
  return parsed.success
    ? success(parsed.output)
    : failure(new MailroomError('unanswered', "The model's answer was not in the form asked for."));
}
