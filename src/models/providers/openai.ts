import * as v from 'valibot';
import type { PortableSchema } from '../schema';
import { modelSettings } from '../settings';
import { type Adapter, bearer, type Call, type Reply, textOfParts, tokenCount } from './adapter';

export interface OpenAiRequest {
  model: string;
  messages: { role: 'system' | 'user'; content: string }[];
  response_format: { type: 'json_schema'; json_schema: { name: string; strict: true; schema: PortableSchema } };
  max_completion_tokens?: number;
  max_tokens?: number;
  reasoning_effort?: 'low';
}

const words = v.nullish(v.string());

/** Some compatible servers answer in parts. */
const parts = v.array(v.object({ type: v.string(), text: words }));
const choice = v.object({
  message: v.object({ content: v.nullish(v.union([v.string(), parts])), refusal: words }),
  finish_reason: words,
});
const envelope = v.object({
  choices: v.array(choice),
  usage: v.nullish(v.object({ prompt_tokens: tokenCount, completion_tokens: tokenCount }), {}),
});

export type OpenAiResponse = v.InferInput<typeof envelope>;

/** These refuse `max_tokens`, which is the only limit that many compatible servers know. */
const OPENAI_REASONER = /^(gpt-[5-9]|o\d)/;

function body({ model, system, stable, varying, schema, maxTokens }: Call): OpenAiRequest {
  return {
    model,
    messages: [
      { role: 'system', content: system },
      { role: 'user', content: stable + varying },
    ],
    response_format: { type: 'json_schema', json_schema: { name: 'answer', strict: true, schema } },
    ...(OPENAI_REASONER.test(model)
      ? { max_completion_tokens: maxTokens, reasoning_effort: /chat|pro/.test(model) ? undefined : 'low' }
      : { max_tokens: maxTokens }),
  };
}

function endingOf({ message, finish_reason: reason }: v.InferOutput<typeof choice>): Reply['ending'] {
  if (message.refusal || reason === 'content_filter') return 'refused';
  if (reason === 'length' || reason === 'model_length') return 'cut-short';
  return reason === 'error' || (!reason && !message.content) ? 'broken' : 'complete';
}

function read(json: unknown): Reply | undefined {
  const parsed = v.safeParse(envelope, json);
  if (!parsed.success) return undefined;
  const { choices, usage } = parsed.output;
  const [first] = choices;
  if (!first) return undefined;
  const { content } = first.message;
  return {
    ending: endingOf(first),
    text: Array.isArray(content) ? textOfParts(content) : (content ?? ''),
    inputTokens: usage.prompt_tokens,
    outputTokens: usage.completion_tokens,
  };
}

export const openai: Adapter = {
  defaultModel: 'gpt-6-luna',
  keySetting: modelSettings.openaiKey,
  base: () => 'https://api.openai.com/v1',
  path: () => '/chat/completions',
  headers: bearer,
  body,
  read,
};
