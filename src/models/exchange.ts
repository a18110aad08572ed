import { failure, MailroomError, type Result } from '../core/errors';
import type { Question } from '../core/ports/model';
import type { HttpRequest, HttpResponse } from '../core/ports/platform';
import { joinLayers, userMessage } from '../core/prompt';
import { parseJson, readAnswer } from './answer';
import { quotable, readComplaint, withoutSecret } from './complaint';
import { diagnose } from './diagnosis';
import type { Endpoint } from './endpoint';
import type { Call, Reply } from './providers/adapter';
import { portableSchema } from './schema';

/** Thinking counts against the output limit. Unused room costs nothing. */
const THINKING_TOKENS = 4000;
/** On a slow server, an answer that repeats itself must hit its limit before the execution does. */
const FEWEST_THINKING_TOKENS = 1000;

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
    maxTokens: Math.ceil(answerTokens) + Math.max(THINKING_TOKENS * load, FEWEST_THINKING_TOKENS),
  };
}

function garbled({ host, hasCustomBase }: Endpoint): MailroomError {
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
    if (!reply || reply.ending === 'broken') return failure(garbled(endpoint));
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
      const complaint = readComplaint(response.value, json, now);
      if (complaint) {
        const quote = quotable(complaint.message, credential, call.stable + call.varying);
        return {
          answer: failure(diagnose(complaint, { endpoint, call, quote, now })),
          isRateLimit: complaint.status === 429,
        };
      }
      const reply = adapter.read(json);
      return { answer: answerIn(reply), reply };
    },
  };
}
