import * as v from 'valibot';
import type { Setting, Settings } from '../../core/settings/setting';
import type { PortableSchema } from '../schema';

/** One question, in the terms that every provider shares. */
export interface Call {
  model: string;
  system: string;
  /** The user message is `stable` followed directly by `varying`. Either may be empty. */
  stable: string;
  varying: string;
  schema: PortableSchema;
  maxTokens: number;
}

export interface Reply {
  /** `broken` is the provider's own fault, and says nothing about the question. */
  ending: 'complete' | 'cut-short' | 'refused' | 'malformed' | 'broken';
  text: string;
  inputTokens: number;
  outputTokens: number;
}

export interface Adapter {
  defaultModel: string;
  /** Absent when the owner's Google token is the credential. */
  keySetting?: Setting<string | undefined>;
  base(settings: Settings): string;
  /** What follows the base. */
  path(model: string, settings: Settings): string;
  headers(credential: string | undefined): Record<string, string>;
  body(call: Call): object;
  /** Undefined when the JSON is not this provider's envelope. */
  read(json: unknown): Reply | undefined;
}

export function bearer(credential: string | undefined): Record<string, string> {
  return credential ? { Authorization: `Bearer ${credential}` } : {};
}

/** A provider may leave a count of tokens out, or send null for it. */
export const tokenCount = v.nullish(v.number(), 0);

/** An answer in parts may have the model's thinking in one of them. */
export function textOfParts(parts: { type: string; text?: string | null }[]): string {
  return parts.map(({ type, text }) => (type === 'text' ? text : '')).join('');
}
