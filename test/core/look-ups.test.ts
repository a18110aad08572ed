import * as v from 'valibot';
import { failure, MailroomError, success } from '../../src/core/errors';
import { askWithLookUps } from '../../src/core/look-ups';

/** Each item needs so many look-ups before the model answers it. */
function ask(needs: number[], overrides = {}) {
  const calls: number[] = [];
  const model = {
    ask: (questions) => {
      calls.push(questions.length);
      return questions.map(({ prompt }) => success(JSON.parse(prompt.system)));
    },
  };
  const results = askWithLookUps(
    model,
    needs.map((needed) => ({ needed, found: 0 })),
    {
      rounds: 2,
      question: ({ needed, found }, isLastRound) => ({
        prompt: { system: JSON.stringify({ wantsMore: found < needed, isLastRound }), stable: [], varying: [] },
        schema: v.any(),
        answerTokens: 10,
      }),
      wanted: ({ wantsMore }) => (wantsMore ? 1 : undefined),
      lookUp: (requests) => requests.map(({ item, wanted }) => success({ ...item, found: item.found + wanted })),
      ...overrides,
    },
  );
  return { calls, results, found: results.map((each) => (each.ok ? each.value.item.found : each.error.code)) };
}

const outage = new MailroomError('unavailable', 'Gmail is down.');

test('items go through the rounds together, and come back in order with what was found', () => {
  expect(ask([2, 0, 1])).toMatchObject({ found: [2, 0, 1], calls: [3, 2, 1] });
});

test('a model that keeps asking is told of the last round, and not called again', () => {
  const { calls, results } = ask([9]);
  expect(calls).toEqual([1, 1, 1]);
  expect(results).toMatchObject([{ value: { answer: { isLastRound: true } } }]);
});

test('a look-up that fails for one item stops no other', () => {
  const lookUp = (requests) =>
    requests.map(({ item }) => (item.needed === 2 ? failure(outage) : success({ ...item, found: 1 })));
  expect(ask([2, 1], { lookUp })).toMatchObject({ found: ['unavailable', 1], calls: [2, 1] });
});

test('answers that are final are kept when the look-ups meet an outage', () => {
  const lookUp = () => {
    throw outage;
  };
  expect(ask([1, 0], { lookUp })).toMatchObject({ found: ['unavailable', 0], calls: [2] });
});

test('a fault that any of several items may have caused is thrown, and blamed on none of them', () => {
  const lookUp = () => JSON.parse('{');
  expect(() => ask([1, 1], { lookUp })).toThrow('Unexpected error');
  expect(ask([1, 0], { lookUp }).found).toEqual(['unexpected', 0]);
});

test('with no items the model is not called', () => {
  expect(ask([]).calls).toEqual([]);
});
