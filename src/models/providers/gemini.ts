import * as v from 'valibot';
import { MailroomError } from '../../core/errors';
import type { Settings } from '../../core/settings/setting';
import type { PortableSchema } from '../schema';
import { modelSettings } from '../settings';
import { type Adapter, bearer, type Call, type Reply } from './adapter';

export interface GeminiRequest {
  systemInstruction: { parts: { text: string }[] };
  contents: { role: 'user'; parts: { text: string }[] }[];
  generationConfig: {
    responseMimeType: 'application/json';
    responseJsonSchema: PortableSchema;
    maxOutputTokens: number;
    thinkingConfig?: { thinkingLevel: 'low' };
  };
}

const count = v.optional(v.number(), 0);
const part = v.object({ text: v.optional(v.string(), ''), thought: v.optional(v.boolean()) });
const candidate = v.object({
  content: v.optional(v.object({ parts: v.optional(v.array(part)) })),
  finishReason: v.optional(v.string()),
});
const envelope = v.object({
  candidates: v.optional(v.array(candidate), []),
  promptFeedback: v.optional(v.object({ blockReason: v.optional(v.string()) })),
  usageMetadata: v.optional(
    v.object({ promptTokenCount: count, candidatesTokenCount: count, thoughtsTokenCount: count }),
    {},
  ),
});

export type GeminiResponse = v.InferInput<typeof envelope>;

/** Flash-Lite already thinks less than `low`, and families before 3 reject the field. */
const THINKS_AT_LENGTH = /^gemini-(?![12]\.)(?!.*lite)/;

function body({ model, system, stable, varying, schema, maxTokens }: Call): GeminiRequest {
  return {
    systemInstruction: { parts: [{ text: system }] },
    contents: [{ role: 'user', parts: [{ text: stable + varying }] }],
    generationConfig: {
      responseMimeType: 'application/json',
      responseJsonSchema: schema,
      maxOutputTokens: maxTokens,
      thinkingConfig: THINKS_AT_LENGTH.test(model) ? { thinkingLevel: 'low' } : undefined,
    },
  };
}

function endingOf(finishReason: string): Reply['ending'] {
  if (finishReason === 'STOP') return 'complete';
  if (finishReason === 'MAX_TOKENS' || finishReason === 'CONTINUATION') return 'cut-short';
  if (finishReason === 'PUP_LIMITED_DISABLED') return 'broken';
  return finishReason.startsWith('MALFORMED') ? 'malformed' : 'refused';
}

function read(json: unknown): Reply | undefined {
  const parsed = v.safeParse(envelope, json);
  if (!parsed.success) return undefined;
  const { candidates, promptFeedback, usageMetadata: usage } = parsed.output;
  const reason = candidates[0]?.finishReason ?? promptFeedback?.blockReason;
  if (!reason) return undefined;
  return {
    ending: endingOf(reason),
    text: (candidates[0]?.content?.parts ?? []).map(({ text, thought }) => (thought ? '' : text)).join(''),
    inputTokens: usage.promptTokenCount,
    outputTokens: usage.candidatesTokenCount + usage.thoughtsTokenCount,
  };
}

export const gemini: Adapter = {
  defaultModel: 'gemini-3.5-flash-lite',
  keySetting: modelSettings.geminiKey,
  base: () => 'https://generativelanguage.googleapis.com/v1beta',
  path: (model) => `/models/${encodeURIComponent(model)}:generateContent`,
  headers: (key) => ({ ...(key && { 'x-goog-api-key': key }) }),
  body,
  read,
};

export function isVertexAddress(url: string): boolean {
  return /^https:\/\/(([a-z\d-]+-)?aiplatform|aiplatform\.[a-z]+\.rep)\.googleapis\.com(\/|$)/.test(url);
}

const locationOf = (settings: Settings): string => settings.get(modelSettings.location) ?? 'global';

function hostFor(location: string): string {
  if (location === 'global') return 'aiplatform.googleapis.com';
  return location === 'us' || location === 'eu'
    ? `aiplatform.${location}.rep.googleapis.com`
    : `${location}-aiplatform.googleapis.com`;
}

function path(model: string, settings: Settings): string {
  const project = settings.get(modelSettings.project);
  if (!project) {
    throw new MailroomError('setting', "Vertex AI needs GOOGLE_CLOUD_PROJECT; set it to your Cloud project's id.");
  }
  return `/projects/${project}/locations/${locationOf(settings)}/publishers/google${gemini.path(model, settings)}`;
}

export const vertex: Adapter = {
  defaultModel: gemini.defaultModel,
  base: (settings) => `https://${hostFor(locationOf(settings))}/v1beta1`,
  path,
  headers: bearer,
  body: gemini.body,
  read: gemini.read,
};
