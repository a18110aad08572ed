import fc from 'fast-check';
import { clip, condense } from '../../src/mail/text';

test('only text that is cut ends in an ellipsis', () => {
  expect([clip('abc', 3), clip('abcd', 3), clip('a😀b', 3), clip('a', 0)]).toEqual(['abc', 'ab…', 'a…', '']);
});

test('condensing drops decoration and shortens long links', () => {
  const text = `Sale   today\n\n==========\n\n\nhttps://shop.example.org/${'x'.repeat(80)} or https://x.org/a`;
  expect(condense(text, 500)).toBe('Sale today\n\n[link: shop.example.org] or https://x.org/a');
});

test('a long text keeps its start and the ask at its end', () => {
  expect(condense(`Hi Mia, ${'news '.repeat(500)}Can you sign?`, 100)).toMatch(/^Hi Mia, .*\n\[…\]\n.*Can you sign\?$/);
});

test.each([clip, condense])('%p stays within its limit and splits no character', (shorten) => {
  fc.assert(
    fc.property(fc.string({ unit: 'binary', size: 'medium' }), fc.nat(80), (text, maxChars) => {
      expect(shorten(text, maxChars).length).toBeLessThanOrEqual(maxChars);
      expect(shorten(text, maxChars)).not.toMatch(/\p{Cs}/u);
    }),
    { seed: 5 },
  );
});
