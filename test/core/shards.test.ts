import fc from 'fast-check';
import { fromShards, openLedger, toShards } from '../../src/core/ledger';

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

test('when storage is nearly full, the kept replies go before any record does', () => {
  const stored = { other: 'x'.repeat(450_000) };
  const properties = { getAll: () => stored, setAll: (values) => Object.assign(stored, values) };
  const ledger = openLedger(properties, () => false);
  for (let n = 0; n < 50; n++) {
    ledger.drafts.set(`thread ${n}`, { text: 'x'.repeat(500) });
    ledger.replies.set(`message ${n}`, { to: [], cc: [], opening: '', text: 'x'.repeat(700) });
  }
  ledger.save();
  const { drafts, replies } = openLedger(properties, () => false);
  expect([drafts.size, replies.size]).toEqual([50, 0]);
});
