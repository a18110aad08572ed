import type { HttpRequest, HttpResponse, ModelEndpoint, TransportFailure } from './sandbox';
import { estimateTokens } from './sandbox/cost-model';

export interface ModelCall {
  model: string;
  system: string;
  user: string;
  /** The email data at the end of the prompt; empty if there is none. */
  emails: ({ id: string } & Record<string, unknown>)[];
  schema: { properties?: Record<string, unknown> } & Record<string, unknown>;
  request: HttpRequest;
}

/** Returns the answer as an object, or one of the failures below. */
export type ModelScript = (call: ModelCall) => object;

class Verbatim {
  constructor(readonly response: HttpResponse | TransportFailure) {}
}

const EMAIL_DATA = '=== EMAIL DATA ===\n';

const json = (status: number, body: object, headers = {}): HttpResponse => ({
  status,
  headers: { 'Content-Type': 'application/json; charset=UTF-8', ...headers },
  body: JSON.stringify(body),
});

const candidate = (text: string, finishReason: string): object => ({
  content: { role: 'model', parts: [{ text }] },
  finishReason,
});

/** Any response at all, or none: `{ failure: 'Timeout' }`. */
export const verbatim = (response: HttpResponse | TransportFailure): Verbatim => new Verbatim(response);

export const httpFailure = (status: number, message = 'Scripted failure.', headers = {}): Verbatim =>
  verbatim(json(status, { error: { code: status, message } }, headers));

/** Text that need not be JSON, with a finish reason such as `MAX_TOKENS` or `SAFETY`. */
export const rawAnswer = (text: string, finishReason = 'STOP'): Verbatim =>
  verbatim(json(200, { candidates: [candidate(text, finishReason)] }));

/** A Gemini endpoint whose answers come from `script`. */
export function scriptedModel(script: ModelScript): ModelEndpoint {
  return (requests) => requests.map((request) => respond(script, request));
}

function respond(script: ModelScript, request: HttpRequest): HttpResponse | TransportFailure {
  if (!request.url.endsWith(':generateContent')) throw new Error(`The scripted model cannot answer ${request.url}.`);
  if (!request.headers['x-goog-api-key'] && !request.headers.authorization) {
    return httpFailure(403, 'The request has no API key.').response;
  }
  const call = readCall(request);
  const answer = script(call);
  if (answer instanceof Verbatim) return answer.response;
  const text = JSON.stringify(answer);
  const promptTokenCount = estimateTokens(call.system + call.user);
  const candidatesTokenCount = estimateTokens(text);
  return json(200, {
    candidates: [candidate(text, 'STOP')],
    usageMetadata: { promptTokenCount, candidatesTokenCount, totalTokenCount: promptTokenCount + candidatesTokenCount },
  });
}

export function readCall(request: HttpRequest): ModelCall {
  const { systemInstruction, contents = [], generationConfig } = JSON.parse(request.body || '{}');
  const textOf = (content?: { parts: { text: string }[] }): string =>
    content?.parts.map(({ text }) => text).join('') ?? '';
  const user: string = contents.map(textOf).join('\n');
  const dataAt = user.lastIndexOf(EMAIL_DATA);
  const data = dataAt < 0 ? '' : user.slice(dataAt + EMAIL_DATA.length);
  return {
    model: /models\/([^:/]+)/.exec(request.url)?.[1] ?? '',
    system: textOf(systemInstruction),
    user,
    emails: data ? leadingArray(data) : [],
    schema: generationConfig?.responseJsonSchema ?? {},
    request,
  };
}

/** Text may follow the array, as when a request is repeated with a correction. */
function leadingArray(text: string): ModelCall['emails'] {
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(/"(?:[^"\\]|\\.)*"|[[\]]/g)) {
    if (token === '[') depth++;
    if (token === ']' && --depth === 0) return JSON.parse(text.slice(0, index + 1));
  }
  throw new Error('The email data is not a JSON array.');
}

type Schema = { type?: string; enum?: unknown[]; properties?: Record<string, Schema>; items?: Schema };
type Email = ModelCall['emails'][number];

/** The answer that says nothing: empty strings and lists, `false`, and of each choice "normal" or else the first. */
export function blankAnswer(schema: Schema): unknown {
  if (schema.enum) return schema.enum.includes('normal') ? 'normal' : schema.enum[0];
  if (schema.properties) {
    return Object.fromEntries(Object.entries(schema.properties).map(([name, each]) => [name, blankAnswer(each)]));
  }
  return { array: [], boolean: false, number: 0, integer: 0 }[schema.type ?? ''] ?? '';
}

const rowSchema = ({ schema }: ModelCall): Schema | undefined =>
  (schema.properties?.emails as Schema | undefined)?.items;
const rowHas = (call: ModelCall, field: string): boolean => rowSchema(call)?.properties?.[field] !== undefined;

export const isSorting = (call: ModelCall): boolean => rowHas(call, 'label');
export const isDigesting = (call: ModelCall): boolean => rowHas(call, 'theme');
export const isDrafting = ({ schema }: ModelCall): boolean =>
  ['body', 'note'].every((field) => schema.properties?.[field]);

/**
 * Tests choose the verdict by writing in brackets a label, topics, `high` or `low`, and a due date, as in
 * "[todo] [high] [due 2027-03-17] Invoice". Without a label, the kind of mail decides.
 */
function scriptedVerdict({ subject, text, automated }: Email, call: ModelCall): object {
  const marks = [...`${text} ${subject}`.matchAll(/\[([\w/ -]+)\]/g)].map(([, mark = '']) => mark);
  const offered = rowSchema(call)?.properties?.topics?.items?.enum;
  const topics = marks.filter((mark) => offered?.includes(mark));
  const importance = marks.find((mark) => mark === 'high' || mark === 'low');
  const due = marks.find((mark) => mark.startsWith('due '));
  const asked = marks.find((mark) => ![...topics, importance, due].includes(mark));
  const isQuestion = topics.length === 0 && /[?？]/.test(String(text));
  const label = asked ?? (automated === 'newsletter' ? 'summarize' : isQuestion ? 'reply_needed' : 'review');
  const facts = { due: due?.slice('due '.length) ?? '', importance: importance ?? 'normal' };
  return { label, reason: 'The script says so.', ...facts, ...(offered && { topics }) };
}

/** What the scripted model answers when a test has no script of its own. */
export const defaultAnswers: ModelScript = (call) => {
  const blank = blankAnswer(call.schema as Schema) as object;
  const rows = (fill: (email: Email) => object): object => ({
    ...blank,
    emails: call.emails.map((email) => ({
      ...(blankAnswer(rowSchema(call) ?? {}) as object),
      id: email.id,
      ...fill(email),
    })),
  });

  if (isSorting(call)) return rows((email) => scriptedVerdict(email, call));
  if (isDigesting(call))
    return rows(({ subject }) => ({
      summary: `In short: ${String(subject).length} letters.`,
      theme: 'News',
      importance: 'normal',
    }));
  if (isDrafting(call))
    return { ...blank, body: `Hello,\n\nThis answers: ${String(call.emails[0]?.text).slice(0, 60)}\n\nMia` };
  return rowSchema(call) ? rows(() => ({})) : blank;
};
