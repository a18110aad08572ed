import * as v from 'valibot';
import type { PortableSchema } from '../schema';
import { modelSettings } from '../settings';
import { type Adapter, type Call, type Reply, textOfParts, tokenCount } from './adapter';

interface TextBlock {
  type: 'text';
  text: string;
  cache_control?: { type: 'ephemeral' };
}

export interface AnthropicRequest {
  model: string;
  max_tokens: number;
  system: TextBlock[];
  messages: { role: 'user'; content: TextBlock[] }[];
  output_config: { format: { type: 'json_schema'; schema: PortableSchema }; effort?: 'low' };
}

const envelope = v.object({
  content: v.array(v.object({ type: v.string(), text: v.optional(v.string(), '') })),
  stop_reason: v.nullable(v.string()),
  usage: v.optional(
    v.object({
      input_tokens: tokenCount,
      cache_read_input_tokens: tokenCount,
      cache_creation_input_tokens: tokenCount,
      output_tokens: tokenCount,
    }),
    {},
  ),
});

export type AnthropicResponse = v.InferInput<typeof envelope>;

/** Earlier families think only when asked, and some reject `effort`. */
const THINKS_BY_DEFAULT = /^claude-[a-z]+-[5-9]/;

/** The API rejects an empty block. */
function block(text: string, endsCachedPrefix = false): TextBlock[] {
  return text ? [{ type: 'text', text, cache_control: endsCachedPrefix ? { type: 'ephemeral' } : undefined }] : [];
}

function body({ model, system, stable, varying, schema, maxTokens }: Call): AnthropicRequest {
  return {
    model,
    max_tokens: maxTokens,
    system: block(system, !stable),
    messages: [{ role: 'user', content: [...block(stable, true), ...block(varying)] }],
    output_config: {
      format: { type: 'json_schema', schema },
      effort: THINKS_BY_DEFAULT.test(model) ? 'low' : undefined,
    },
  };
}

function endingOf(stopReason: string | null): Reply['ending'] {
  if (stopReason === null) return 'broken';
  if (stopReason === 'end_turn') return 'complete';
  if (stopReason === 'max_tokens' || stopReason === 'model_context_window_exceeded') return 'cut-short';
  return stopReason === 'refusal' ? 'refused' : 'malformed';
}

function read(json: unknown): Reply | undefined {
  const parsed = v.safeParse(envelope, json);
  if (!parsed.success) return undefined;
  const { content, stop_reason, usage } = parsed.output;
  return {
    ending: endingOf(stop_reason),
    text: textOfParts(content),
    inputTokens: usage.input_tokens + usage.cache_read_input_tokens + usage.cache_creation_input_tokens,
    outputTokens: usage.output_tokens,
  };
}

export const anthropic: Adapter = {
  defaultModel: 'claude-haiku-5-5',
  keySetting: modelSettings.anthropicKey,
  base: () => 'https://api.anthropic.com/v1',
  path: () => '/messages',
  headers: (key) => ({ 'anthropic-version': '2023-06-01', ...(key && { 'x-api-key': key }) }),
  body,
  read,
};
