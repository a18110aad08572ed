// Describes a valibot schema to a model. @valibot/to-json-schema does this too, but nearly all of its 14 kB is for
// keywords that are not sent. A test holds the two to the same result.

import type { GenericSchema } from 'valibot';

/** The part of JSON Schema that every provider accepts. Bounds and patterns are checked on the answer instead. */
export type PortableSchema = {
  type?: string | string[];
  description?: string;
  enum?: unknown[];
  anyOf?: PortableSchema[];
  items?: PortableSchema;
  properties?: Record<string, PortableSchema>;
  required?: string[];
  additionalProperties?: false;
};

/** A valibot schema or action. Which of these fields it has depends on its `type`. */
interface Step {
  kind: string;
  type: string;
  pipe?: Step[];
  item: Step;
  wrapped: Step;
  entries: Record<string, Step>;
  options: unknown[];
  literal: unknown;
  requirement: unknown;
  description: string;
  metadata: PortableSchema;
}

/** After one of these the value may be of another type, so the later steps say nothing about what the model writes. */
const CONVERSION =
  /^(?:(?:raw_)?transform|(?:find|map|reduce)_items?|parse_\w+|stringify_json|to_(?:bigint|boolean|date|number|string))$/;

const isJsonValue = (value: unknown): boolean =>
  typeof value === 'string' || typeof value === 'boolean' || Number.isFinite(value);

const stepsOf = (step: Step): Step[] => step.pipe?.flatMap(stepsOf) ?? [step];

/** What JSON cannot express stays open, for the check of the answer to decide. */
function shapeOf(schema: Step): PortableSchema {
  switch (schema.type) {
    case 'string':
    case 'number':
    case 'boolean':
    case 'null':
      return { type: schema.type };
    case 'literal':
      return isJsonValue(schema.literal) ? { enum: [schema.literal] } : {};
    case 'picklist':
    case 'enum': {
      if (!schema.options.every(isJsonValue)) return {};
      const types = ['string', 'number'];
      const shared = types.find((type) => schema.options.every((option) => typeof option === type));
      return { type: shared ?? types, enum: schema.options };
    }
    case 'array':
      return { type: 'array', items: describe(schema.item) };
    case 'tuple':
    case 'loose_tuple':
    case 'strict_tuple':
    case 'tuple_with_rest':
      return { type: 'array', items: {} };
    case 'object':
    case 'loose_object':
    case 'strict_object':
    case 'object_with_rest':
      return {
        type: 'object',
        properties: Object.fromEntries(Object.entries(schema.entries).map(([name, field]) => [name, describe(field)])),
        required: Object.keys(schema.entries),
        additionalProperties: false,
      };
    case 'record':
      return { type: 'object' };
    case 'optional':
    case 'exact_optional':
    case 'undefinedable':
      return describe(schema.wrapped);
    case 'nullable':
    case 'nullish':
      return { anyOf: [describe(schema.wrapped), { type: 'null' }] };
    case 'union':
    case 'variant':
      return { anyOf: (schema.options as Step[]).map(describe) };
    default:
      return {};
  }
}

/** What an action in a pipe adds to the shape so far. */
function refinement(action: Step, shape: PortableSchema): PortableSchema {
  switch (action.type) {
    case 'description':
      return { description: action.description };
    case 'metadata':
      return action.metadata;
    case 'integer':
    case 'safe_integer':
      return { type: 'integer' };
    case 'value':
    case 'values': {
      const allowed = [...new Set([action.requirement].flat())];
      const choices = shape.enum?.filter((choice) => allowed.includes(choice)) ?? allowed;
      return choices.length > 0 && allowed.every(isJsonValue) ? { enum: choices } : {};
    }
    default:
      return {};
  }
}

function describe(schema: Step): PortableSchema {
  const [first = schema, ...actions] = stepsOf(schema);
  const shape = shapeOf(first);
  for (const action of actions) {
    if (action.kind === 'schema' || CONVERSION.test(action.type)) break;
    Object.assign(shape, refinement(action, shape));
  }
  const { type, description, enum: choices, anyOf, items, properties, required, additionalProperties } = shape;
  const implied = choices?.every((choice) => typeof choice === 'string') ? 'string' : undefined;
  return {
    type: type ?? implied,
    description,
    enum: choices,
    anyOf,
    items,
    properties,
    required,
    additionalProperties,
  };
}

export function portableSchema(schema: GenericSchema): PortableSchema {
  return describe(schema as unknown as Step);
}
