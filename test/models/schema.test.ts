import { toJsonSchema } from '@valibot/to-json-schema';
import fc from 'fast-check';
import * as v from 'valibot';
import { portableSchema } from '../../src/models/schema';

/** Keeps the keywords that every provider accepts, and makes each field required. */
function portablePart(schema) {
  const choices = schema.const === undefined ? schema.enum : [schema.const];
  const fields = schema.properties && Object.entries(schema.properties);
  return {
    type: schema.type ?? (choices?.every((choice) => typeof choice === 'string') ? 'string' : undefined),
    description: schema.description,
    enum: choices,
    anyOf: (schema.anyOf ?? schema.oneOf)?.map(portablePart),
    items: schema.items && portablePart(schema.items),
    ...(fields && {
      properties: Object.fromEntries(fields.map(([name, field]) => [name, portablePart(field)])),
      required: fields.map(([name]) => name),
      additionalProperties: false,
    }),
  };
}

const PLAIN = [
  ...[v.string(), v.number(), v.boolean(), v.null(), v.any(), v.unknown(), v.never(), v.date(), v.undefined()],
  ...[v.literal('a'), v.literal(0), v.literal(false), v.literal(1n)],
  ...[v.picklist(['a', 'b']), v.picklist([1, 2]), v.picklist(['a', 1]), v.picklist([]), v.picklist([1n])],
  v.enum({ First: 'a', Second: 'b' }),
  v.lazy(() => v.string()),
  v.pipe(v.string(), v.value('a')),
  v.pipe(v.string(), v.values(['a', 'b', 'a'])),
  v.pipe(v.picklist(['a', 'b', 'c']), v.values(['c', 'a', 'z'])),
  v.pipe(v.date(), v.value(new Date(0))),
  v.pipe(v.string(), v.metadata({ description: 'A day', enum: ['today'], format: 'date' })),
];

const ACTIONS = [
  ...[v.description('One'), v.description('Two'), v.metadata({ description: 'Three' }), v.title('Title')],
  ...[v.integer(), v.safeInteger(), v.minValue(1), v.maxLength(5), v.regex(/a/), v.isoDate(), v.check(Boolean)],
  ...[v.trim(), v.toLowerCase(), v.brand('b'), v.readonly(), v.filterItems(Boolean), v.sortItems()],
  ...[v.transform(String), v.rawTransform(String), v.parseJson(), v.parseBoolean(), v.stringifyJson(), v.number()],
  ...[v.findItem(Boolean), v.mapItems(String), v.reduceItems(String, '')],
  ...[v.toBigint(), v.toBoolean(), v.toDate(), v.toNumber(), v.toString()],
];

const COMBINATIONS = [
  ...[v.array, v.optional, v.exactOptional, v.undefinedable, v.nullable, v.nullish, v.nonNullable, v.set].map(
    (wrap) => (a) => wrap(a),
  ),
  ...[v.object, v.looseObject, v.strictObject, v.objectWithRest].map((make) => (a, b) => make({ a, b }, b)),
  ...[v.tuple, v.looseTuple, v.strictTuple, v.tupleWithRest, v.union, v.intersect].map(
    (make) => (a, b) => make([a, b], b),
  ),
  (a) => v.record(v.string(), a),
  (a) => v.fallback(a, undefined),
  (a, b) => v.partial(v.object({ a, b })),
  (a, b) => v.variant('kind', [v.object({ kind: v.literal('a'), a }), v.object({ kind: v.literal('b'), b })]),
];

const { schema: anySchema } = fc.letrec((tie) => ({
  schema: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom(...PLAIN),
    fc.tuple(fc.constantFrom(...COMBINATIONS), tie('schema'), tie('schema')).map(([combine, a, b]) => combine(a, b)),
    fc.tuple(tie('schema'), fc.array(fc.constantFrom(...ACTIONS), { maxLength: 3 })).map(([a, b]) => v.pipe(a, ...b)),
  ),
}));

test("a model is told what valibot's own converter would tell it", () => {
  fc.assert(
    fc.property(anySchema, (schema) => {
      const expected = portablePart(toJsonSchema(schema, { typeMode: 'input', errorMode: 'ignore' }));
      expect(JSON.stringify(portableSchema(schema))).toBe(JSON.stringify(expected));
    }),
    { seed: 1, numRuns: 1000 },
  );
});
