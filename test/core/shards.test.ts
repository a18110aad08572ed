import fc from 'fast-check';
import { fromShards, toShards } from '../../src/core/ledger';

test('a table with entries of any size is read back whole, from shards that each fit in a property', () => {
  const text = fc.tuple(fc.constantFrom('x', '"', '\\', '\n', '語', '😀', 'a😀'), fc.nat(12_000));
  fc.assert(
    fc.property(fc.array(text, { maxLength: 5 }), (texts) => {
      const table = new Map(texts.map(([unit, count], index) => [`key ${index}`, { text: unit.repeat(count) }]));
      const stored = toShards(table).shards.map((shard) => Buffer.from(shard));
      expect(stored.filter(({ length }) => length > 8900)).toEqual([]);
      expect([...fromShards(stored.map(String))]).toEqual([...table]);
    }),
    { seed: 1, numRuns: 40 },
  );
});
