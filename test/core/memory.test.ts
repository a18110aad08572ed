import { checkSize, fitDetails, lessonsThatFit, rememberAll, rememberList } from '../../src/core/memory';

const lines = (count: number, text: string) => Array.from({ length: count }, (_, n) => `${n} ${text}`);
const memoryWith = (entries) => ({ recallAll: () => new Map(entries) }) as never;

describe('a list that outgrows its key', () => {
  test.each(['x', 'é', '語', '😀', '"'])('of %s loses its oldest items, and is never refused', (letter) => {
    const items = lines(200, letter.repeat(60));
    const effect = rememberList('list', items) as never as { kind: 'remember'; key: string; value: string[] };
    expect(effect.value.length).toBeGreaterThan(15);
    expect(effect.value).toEqual(items.slice(-effect.value.length));
    expect(() => checkSize('agent', effect)).not.toThrow();
  });

  test('is deleted once it is empty', () => {
    expect(rememberList('list', [])).toEqual({ kind: 'remember', key: 'list', value: undefined });
  });

  test('loses only the item that could never fit', () => {
    expect(rememberList('list', ['a', 'x'.repeat(9000), 'b'])).toMatchObject({ value: ['a', 'b'] });
  });
});

test('of entries under a prefix, only the difference is written', () => {
  const memory = memoryWith(Object.entries({ same: { n: 1 }, changed: 1, gone: 1 }));
  expect(rememberAll('p/', Object.entries({ same: { n: 1 }, changed: 2, added: 3 }), memory)).toEqual([
    { kind: 'remember', key: 'p/gone', value: undefined },
    { kind: 'remember', key: 'p/changed', value: 2 },
    { kind: 'remember', key: 'p/added', value: 3 },
  ]);
});

test('the oldest entries under a prefix make room for new ones', () => {
  const large = 'x'.repeat(5000);
  const stored = Object.entries({ old: large, newer: large });
  expect(rememberAll('p/', [...stored, ['newest', large]], memoryWith(stored))).toEqual([
    { kind: 'remember', key: 'p/old', value: undefined },
    { kind: 'remember', key: 'p/newest', value: large },
  ]);
});

test('the least valuable lessons go first', () => {
  const lessons = lines(8, 'x'.repeat(1100));
  expect(lessonsThatFit(lessons)).toEqual(lessons.slice(3));
});

describe('details of a draft that are too large', () => {
  const within = (length: number) => (details) => JSON.stringify(details).length <= length;
  const details = { note: 'n', turns: ['t'], facts: ['first fact', 'second fact', 'third fact'] };

  test('lose the end of their longest list', () => {
    expect(fitDetails(details, within(55))).toEqual({ ...details, facts: ['first fact'] });
  });

  test("are shortened in the agent's own order, if it has one", () => {
    const withoutOldest = (each) => ({ ...each, facts: each.facts.slice(1) });
    expect(fitDetails(details, within(55), withoutOldest)).toEqual({ ...details, facts: ['third fact'] });
  });

  test('are dropped if they cannot be made to fit', () => {
    expect(fitDetails(details, within(5))).toBeUndefined();
    expect(fitDetails(details, within(55), (same) => same)).toBeUndefined();
  });
});
