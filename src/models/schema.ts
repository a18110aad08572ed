import { type JsonSchema, toJsonSchema } from '@valibot/to-json-schema';
import type { GenericSchema } from 'valibot';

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

function pare(schema: JsonSchema): PortableSchema {
  const choices = schema.const === undefined ? schema.enum : [schema.const];
  const fields = schema.properties && Object.entries(schema.properties as Record<string, JsonSchema>);
  return {
    type: schema.type ?? (choices?.every((choice) => typeof choice === 'string') ? 'string' : undefined),
    description: schema.description,
    enum: choices,
    anyOf: ((schema.anyOf ?? schema.oneOf) as JsonSchema[] | undefined)?.map(pare),
    items: schema.items ? pare(schema.items as JsonSchema) : undefined,
    ...(fields && {
      properties: Object.fromEntries(fields.map(([name, field]) => [name, pare(field)])),
      required: fields.map(([name]) => name),
      additionalProperties: false,
    }),
  };
}

export function portableSchema(schema: GenericSchema): PortableSchema {
  return pare(toJsonSchema(schema, { typeMode: 'input', errorMode: 'ignore' }));
}
