import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';
import type { Setting, Settings } from '../../core/settings/setting';

/** The part of JSON Schema that every provider accepts. Bounds and patterns are checked on the answer instead. */
export type PortableSchema = {
  type?: JsonSchema['type'];
  description?: string;
  enum?: unknown[];
  anyOf?: PortableSchema[];
  items?: PortableSchema;
  properties?: Record<string, PortableSchema>;
  required?: string[];
  additionalProperties?: false;
};

function toPortable(schema: JsonSchema): PortableSchema {
  const choices = schema.const === undefined ? schema.enum : [schema.const];
  const fields = schema.properties && Object.entries(schema.properties as Record<string, JsonSchema>);
  return {
    type: schema.type ?? (choices?.every((choice) => typeof choice === 'string') ? 'string' : undefined),
    description: schema.description,
    enum: choices,
    anyOf: ((schema.anyOf ?? schema.oneOf) as JsonSchema[] | undefined)?.map(toPortable),
    items: schema.items ? toPortable(schema.items as JsonSchema) : undefined,
    ...(fields && {
      properties: Object.fromEntries(fields.map(([name, field]) => [name, toPortable(field)])),
      required: fields.map(([name]) => name),
      additionalProperties: false,
    }),
  };
}

export function portableSchema(schema: GenericSchema): PortableSchema {
  return toPortable(toJsonSchema(schema, { typeMode: 'input', errorMode: 'ignore' }));
}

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
