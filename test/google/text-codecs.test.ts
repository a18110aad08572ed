import fc from 'fast-check';
import * as codecs from '../../src/google/text-codecs';

test("any string is encoded as Node's encoder does it", () => {
  const unit = fc.oneof(
    fc.string({ unit: 'binary', maxLength: 1 }),
    fc.constantFrom('a', 'é', '日', '\ud800', '\udc00'),
  );
  fc.assert(
    fc.property(fc.string({ unit }), (text) => {
      expect([...new codecs.TextEncoder().encode(text)]).toEqual([...new TextEncoder().encode(text)]);
    }),
    { seed: 1 },
  );
});

test("any bytes are decoded as Node's decoder does it", () => {
  const edge = fc.constantFrom(0x80, 0x90, 0xa0, 0xbb, 0xbf, 0xc2, 0xe0, 0xed, 0xef, 0xf0, 0xf4);
  fc.assert(
    fc.property(fc.array(fc.oneof(edge, fc.nat(255)), { size: 'medium' }), (numbers) => {
      const bytes = Uint8Array.from(numbers);
      expect(new codecs.TextDecoder().decode(bytes)).toBe(new TextDecoder().decode(bytes));
    }),
    { seed: 2, numRuns: 300 },
  );
});

test('Windows-1252 is decoded, and other charsets are refused', () => {
  expect(new codecs.TextDecoder('iso-8859-1').decode(Uint8Array.of(0x41, 0x80, 0x9f, 0xfc))).toBe('A€Ÿü');
  expect(() => new codecs.TextDecoder('shift_jis')).toThrow(RangeError);
});
