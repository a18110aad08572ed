import { type GenericSchema, safeParse } from 'valibot';
import { failure, MailroomError, orElse, type Result, success, unanswered } from '../core/errors';
import { SHORT_WAIT } from '../core/failures';
import type { Question } from '../core/ports/model';
import type { HttpRequest, HttpResponse } from '../core/ports/platform';
import { estimateTokens, joinLayers, userMessage } from '../core/prompt';
import { addDays, DAY, HOUR, instantOf, localDate, MINUTE } from '../core/time';
import { singleSpaced } from '../mail/text';
import type { Endpoint } from './endpoint';
import type { Call, Reply } from './providers/adapter';
import { type PortableSchema, portableSchema } from './schema';

// One question as an HTTP request, and the response as a checked answer, or as an error that names cause and cure.

// A provider's error

/** A provider's error. Their shapes are close enough for one reader. */
export interface ProviderError {
  status: number;
  /** May repeat the key or the mail: pass it through `safeQuote` before showing it. */
  message: string;
  /** The message with every code and detail, for telling causes apart. */
  everything: string;
  /** The wait that the provider asked for, in milliseconds. */
  wait: number | undefined;
}

const MAX_QUOTE_CHARS = 200;
const MIN_ECHO_CHARS = 16;

type Fields = Record<string, unknown>;

const fieldsOf = (json: unknown): Fields | undefined =>
  typeof json === 'object' && json ? (json as Fields) : undefined;

function errorOf(body: unknown): Fields | undefined {
  const error = fieldsOf(body)?.error;
  return typeof error === 'string' ? { message: error } : fieldsOf(error);
}

/** The error stands in the body itself, in the first item of a list, or in the first choice. */
function errorIn(json: unknown): Fields | undefined {
  const list = Array.isArray(json) ? json : fieldsOf(json)?.choices;
  return errorOf(Array.isArray(list) && list[0]) ?? errorOf(json);
}

function retryDelayOf(headers: Record<string, string>, everything: string, now: number): number | undefined {
  const asked = headers['retry-after'] ?? /"retryDelay":"([\d.]+)s"/.exec(everything)?.[1] ?? '';
  const wait = /^\s*[\d.]+\s*$/.test(asked) ? Number(asked) * 1000 : Date.parse(asked) - now;
  return Number.isNaN(wait) ? undefined : Math.max(0, Math.ceil(wait));
}

/** Undefined for a real success. Gateways put errors inside a 200, with the true status as their code. */
function readProviderError({ status, headers }: HttpResponse, json: unknown, now: number): ProviderError | undefined {
  const looksFine = status >= 200 && status < 300;
  const error = errorIn(json) ?? (looksFine ? undefined : fieldsOf(json));
  if (looksFine && !error) return undefined;
  const code = Number(error?.code);
  const everything = JSON.stringify(error ?? '');
  return {
    status: looksFine && code >= 400 && code < 600 ? code : status,
    message: typeof error?.message === 'string' ? error.message : '',
    everything,
    wait: retryDelayOf(headers, everything, now),
  };
}

function withoutSecret(text: string, secret: string | undefined): string {
  return secret ? text.split(secret).join('[hidden]') : text;
}

/** The provider's words on one short line, or nothing if they repeat any stretch of the prompt. */
function safeQuote(message: string, secret: string | undefined, prompt: string): string {
  const quote = withoutSecret(message, secret).slice(0, MAX_QUOTE_CHARS);
  for (let start = 0; start + MIN_ECHO_CHARS <= quote.length; start++) {
    if (prompt.includes(quote.slice(start, start + MIN_ECHO_CHARS))) return '';
  }
  return singleSpaced(quote);
}

/** Nobody says when a bill will be paid. */
const BILLING_RECHECK = 30 * MINUTE;
const GOOGLE_QUOTA_ZONE = 'America/Los_Angeles';

const TOO_LONG =
  /context[ _](length|size|window)|(prompt|input) is too long|input token count|too many (input )?tokens|request[ _]too[ _]large|maximum model length/i;
const TOKEN_LIMIT = /(?:"n_ctx":|context length (?:is|of) (?:only )?|tokens > |tokens allowed \(?)(\d+)/i;
const MODERATED = /content[ _](filter|policy|management)|moderation|flagged|invalid_prompt/i;
const UNPAID = /insufficient_quota|spend[ _]limit|usage limits|credit balance|credits are depleted|hard_limit/i;
const SPENDING_CAP = /spend(ing)?[ _]cap/i;
const NO_WORKSPACE = /anthropic-workspace-id/i;
const UNSUPPORTED_LOCATION =
  /location is not supported|unsupported_country|(country|region|territory)[\w ,]{0,30} not supported|not available in your (country|region)/i;
const BAD_KEY = /API_KEY_INVALID|invalid_api_key|api key (not valid|expired)|authentication_error/i;
const NO_SUCH_MODEL = /model_not_found|model_decommissioned|not a valid model|invalid model|model name format/i;

interface CallContext {
  endpoint: Endpoint;
  call: Call;
  /** What is safe to repeat of the provider's message. */
  quote: string;
  now: number;
}

export function nextMidnight(now: number, timeZone: string): number {
  return instantOf(addDays(localDate(now, timeZone), 1), 0, timeZone);
}

function tooLongError({ everything }: ProviderError, { endpoint, call }: CallContext): MailroomError {
  const limit = Number(TOKEN_LIMIT.exec(everything)?.[1]);
  const reserved = /in the completion|max_(completion_)?tokens/.test(everything) ? call.maxTokens : 0;
  if (estimateTokens(call.system + call.stable) + reserved >= limit) {
    return new MailroomError(
      'knowledge',
      `${endpoint.model} holds ${limit} tokens, too few for the instructions and knowledge even with no mail. Shorten them, or set ${endpoint.modelSetting} to a model with a larger context.`,
    );
  }
  return new MailroomError('unanswered', 'This is too long for the model.');
}

function rateLimit({ everything, wait }: ProviderError, { endpoint, now }: CallContext): MailroomError {
  const { host, model } = endpoint;
  const retryAt = wait === undefined ? undefined : now + Math.min(wait, DAY);
  if (/"quotaId":"\w*PerDay/.test(everything)) {
    // Google sends a wait of seconds with some daily refusals.
    return new MailroomError(
      'quota',
      `Today's quota for ${model} at ${host} is spent. Mail waits until it lifts; a key with billing on has more.`,
      (wait ?? 0) > HOUR ? retryAt : nextMidnight(now, GOOGLE_QUOTA_ZONE),
    );
  }
  const code = (wait ?? 0) > SHORT_WAIT ? 'quota' : 'unavailable';
  return new MailroomError(code, `${host} is limiting requests to ${model}. Mail waits and is tried again.`, retryAt);
}

function deniedAccess({ adapter, host, key, modelSetting, hasCustomBase }: Endpoint, said: string): MailroomError {
  const keyName = adapter.keySetting?.name;
  if (keyName) {
    const cure = key
      ? `did not accept ${keyName}. Set it to a current key from that provider, with access to ${modelSetting}.`
      : `wants a key. Set ${keyName}.`;
    return new MailroomError('setting', `${host} ${cure}${said}`);
  }
  const cure = hasCustomBase
    ? 'Your Google token goes to Vertex AI alone, so check MODEL_BASE_URL.'
    : 'Deploy with the cloud-platform scope, enable Vertex AI in GOOGLE_CLOUD_PROJECT and get the Vertex AI User role.';
  return new MailroomError('permission', `${host} denied access. ${cure}${said}`);
}

function unknownModel({ adapter, host, model, modelSetting, hasCustomBase }: Endpoint, said: string): MailroomError {
  const fallback = model === adapter.defaultModel ? '' : `; the default is ${adapter.defaultModel}`;
  const base = hasCustomBase ? ' Check also that MODEL_BASE_URL ends with the version, such as /v1.' : '';
  return new MailroomError(
    'setting',
    `${host} has no model "${model}"; it may be retired. Set ${modelSetting} to a current model${fallback}.${base}${said}`,
  );
}

/** Refusals that are about the account, and that no other model or new key of the same kind would cure. */
function accountError({ everything }: ProviderError, { endpoint, now }: CallContext): MailroomError | undefined {
  const { host } = endpoint;
  if (NO_WORKSPACE.test(everything)) {
    return new MailroomError(
      'setting',
      'ANTHROPIC_API_KEY belongs to no single workspace. In the Claude Console, create a key that is scoped to one workspace, and set that.',
    );
  }
  if (SPENDING_CAP.test(everything)) {
    return new MailroomError(
      'quota',
      `Your project at ${host} has reached its monthly spending cap. Raise the cap there (for Gemini, in Google AI Studio), or mail waits until next month.`,
      now + BILLING_RECHECK,
    );
  }
  if (!UNSUPPORTED_LOCATION.test(everything)) return undefined;
  return new MailroomError(
    'setting',
    `${host} says that your location is not supported; it sees the Google server that runs the script. Turn on billing for the key if it is a free one, or set MODEL_PROVIDER to vertex or another provider.`,
  );
}

/** Only a cause known to lie in the one prompt is `unanswered`. A refusal with no known cause is `rejected`. */
function diagnose(error: ProviderError, context: CallContext): MailroomError {
  const { status, everything, wait } = error;
  const { endpoint, quote, now } = context;
  const { host, modelSetting } = endpoint;
  const said = quote && ` It said: "${quote}"`;
  const says = (cause: RegExp): boolean => cause.test(everything);

  const aboutAccount = accountError(error, context);
  if (aboutAccount) return aboutAccount;
  if (status === 413 || (status !== 429 && status <= 500 && says(TOO_LONG))) return tooLongError(error, context);
  if (status < 404 && status !== 401 && says(MODERATED)) {
    return new MailroomError('unanswered', "The provider's content filter refused this.");
  }
  if (status === 402 || says(UNPAID)) {
    const message = `The budget at ${host} is spent. Add credit or raise the spending limit there; mail waits.`;
    return new MailroomError('quota', message, now + BILLING_RECHECK);
  }
  if (status === 429) return rateLimit(error, context);
  // Answers to a wrong key repeat parts of it.
  if (status === 401 || says(BAD_KEY)) return deniedAccess(endpoint, '');
  if (status === 404 || status === 410 || says(NO_SUCH_MODEL)) return unknownModel(endpoint, said);
  // A bare 403 comes from a firewall, which may object to just this mail.
  if (status === 403 && !error.message && endpoint.adapter.keySetting) {
    return new MailroomError('rejected', deniedAccess(endpoint, '').message);
  }
  if (status === 403) return deniedAccess(endpoint, said);
  if (status >= 500 || status < 300 || [408, 409, 499].includes(status)) {
    const message = `${host} is not working (HTTP ${status}). Mail waits and is tried again.${said}`;
    return new MailroomError('unavailable', message, wait === undefined ? undefined : now + Math.min(wait, HOUR));
  }
  const suspects = `MODEL_PROVIDER${endpoint.hasCustomBase ? ', MODEL_BASE_URL' : ''} and ${modelSetting}`;
  return new MailroomError(
    'rejected',
    `${host} turned down the request (HTTP ${status}). Check ${suspects}; the model must support JSON schemas.${said}`,
  );
}

// The request and its answer

/** Thinking counts against the output limit. Unused room costs nothing. */
const THINKING_TOKENS = 4000;
/** On a slow server, an answer that repeats itself must hit its limit before the execution does. */
const MIN_THINKING_TOKENS = 1000;

export const CHECK_THE_SERVER = ' Check MODEL_BASE_URL, and that its server is running.';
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
    return unanswered(BAD_ENDINGS[reply.ending]);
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
        const cure = mayBeTheServer ? CHECK_THE_SERVER : '';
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

const parseJson = (text: string): unknown => orElse(undefined, () => JSON.parse(text));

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
  return parsed.success ? success(parsed.output) : unanswered("The model's answer was not in the form asked for.");
}
