// Checked by `npm run check:wire-types`, and never run.
import type Anthropic from '@anthropic-ai/sdk';
import type { Content, GenerateContentResponse, GenerationConfig, ThinkingConfig, ThinkingLevel } from '@google/genai';
import type OpenAI from 'openai';
import type { AnthropicRequest, AnthropicResponse } from '../../src/models/providers/anthropic';
import type { GeminiRequest, GeminiResponse } from '../../src/models/providers/gemini';
import type { OpenAiRequest, OpenAiResponse } from '../../src/models/providers/openai';

/** Every field's dotted path, leaving out the inside of a JSON schema. */
type Paths<T, Depth extends unknown[] = []> = Depth['length'] extends 5
  ? never
  : T extends readonly (infer Item)[]
    ? Paths<Item, Depth>
    : T extends object
      ? {
          [Key in keyof T & string]-?: Key extends 'schema' | 'responseJsonSchema'
            ? Key
            : Key | `${Key}.${Paths<T[Key], [...Depth, Key]>}`;
        }[keyof T & string]
      : never;

/** Assignability alone would let a misspelt optional field through. */
type Unknown<Ours, Theirs> = Exclude<Paths<Ours>, Paths<Theirs>>;
type Fits<_Narrow extends Wide, Wide> = true;

/** The SDK has no type for the REST body, only for its parts; the API reads the level in either case. */
interface GoogleRequest {
  systemInstruction: Content;
  contents: Content[];
  generationConfig: Omit<GenerationConfig, 'thinkingConfig'> & {
    thinkingConfig?: Omit<ThinkingConfig, 'thinkingLevel'> & { thinkingLevel?: Lowercase<`${ThinkingLevel}`> };
  };
}

/** Only compatible servers answer in parts. */
type CompatibleFields = `choices.message.content.${string}`;

export type Checks = [
  Fits<GeminiRequest, GoogleRequest>,
  Fits<Unknown<GeminiRequest, GoogleRequest>, never>,
  Fits<GenerateContentResponse, GeminiResponse>,
  Fits<Unknown<GeminiResponse, GenerateContentResponse>, never>,
  Fits<OpenAiRequest, OpenAI.ChatCompletionCreateParamsNonStreaming>,
  Fits<Unknown<OpenAiRequest, OpenAI.ChatCompletionCreateParamsNonStreaming>, never>,
  Fits<OpenAI.ChatCompletion, OpenAiResponse>,
  Fits<Unknown<OpenAiResponse, OpenAI.ChatCompletion>, CompatibleFields>,
  Fits<AnthropicRequest, Anthropic.MessageCreateParamsNonStreaming>,
  Fits<Unknown<AnthropicRequest, Anthropic.MessageCreateParamsNonStreaming>, never>,
  Fits<Anthropic.Message, AnthropicResponse>,
  Fits<Unknown<AnthropicResponse, Anthropic.Message>, never>,
];
