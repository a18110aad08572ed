import fc from 'fast-check';
import * as v from 'valibot';
import { MailroomError } from '../../src/core/errors';
import { emailLayer } from '../../src/core/prompt';
import { DAY, HOUR } from '../../src/core/time';
import { askAboutEach } from '../../src/models/each';
import { gemini, openai } from './providers';
import { rig } from './rig';

const schema = v.object({
  emails: v.array(v.object({ id: v.string(), about: v.number(), label: v.picklist(['todo', 'review']) })),
});
const question = (batch) => ({
  prompt: { system: 'Sort.', stable: [], varying: emailLayer(batch.map(({ id, item }) => ({ id, about: item }))) },
  schema,
  answerTokens: 100,
});
const range = (count) => [...Array(count).keys()];
const [refusal] = gemini.refusals;
/** What the mail of a trial call is about. */
const HARMLESS = -1;

/** `respond` gets the right rows for a call, and gives the rows to answer with, or a whole response. */
function sort(count, batchSize, respond) {
  const batches = [];
  const world = rig(gemini.values, ({ body }) => {
    const emails = JSON.parse(gemini.userTextIn(JSON.parse(body)).replace(/^.*\n/, ''));
    batches.push(emails);
    const rows = emails.map((email) => ({ about: HARMLESS, ...email, label: 'todo' }));
    const response = respond(rows, batches.length);
    return Array.isArray(response) ? gemini.reply(JSON.stringify({ emails: response })) : response;
  });
  const results = askAboutEach(world.execution().forAgent(), range(count), { batchSize, question });
  const outcomes = results.map((result) => (result.ok ? result.value.about : result.error.code));
  return { outcomes, batches, sizes: batches.map(({ length }) => length), world };
}

test('items are spread evenly over parallel calls, numbered within each, and answered in order', () => {
  const { outcomes, batches, sizes, world } = sort(21, 10, (rows) => rows.reverse());
  expect([outcomes, sizes, world.waves.length]).toEqual([range(21), [7, 7, 7], 1]);
  expect(batches[1][0]).toEqual({ id: 'm1', about: 7 });
});

test('no items cost no call', () => expect(sort(0, 10, (rows) => rows)).toMatchObject({ outcomes: [], sizes: [] }));

test('invented ids, plain repeats and drifted capitals cost no second call', () => {
  const respond = ([a, b]) => [a, a, { ...a, id: 'm9' }, { ...b, id: 'M2', label: 'Todo' }];
  expect(sort(2, 10, respond)).toMatchObject({ outcomes: [0, 1], sizes: [2] });
});

test.each([
  ['omitted', ([a, , c]) => [a, c]],
  ['invalid', ([a, b, c]) => [a, { ...b, label: 'spam' }, c]],
  ['contradicted', ([a, b, c]) => [a, { ...b, about: 9 }, b, c]],
])('only the %s item is asked about again', (_, spoil) => {
  const respond = (rows, call) => (call === 1 ? spoil(rows) : rows);
  expect(sort(3, 10, respond)).toMatchObject({ outcomes: [0, 1, 2], sizes: [3, 1] });
});

test('of several rows about a lone item, the first stands', () => {
  expect(sort(1, 10, ([a]) => [a, { ...a, about: 9 }])).toMatchObject({ outcomes: [0], sizes: [1] });
});

test('forgiving an invalid row does not loosen the schema that is sent', () => {
  const [{ body }] = sort(1, 10, (rows) => rows).world.requests();
  expect(gemini.schemaIn(JSON.parse(body)).properties.emails.items.required).toEqual(['id', 'about', 'label']);
});

test('up to three poisonous emails end alone, wherever they are', () => {
  const poisons = fc.uniqueArray(fc.nat(59), { maxLength: 3 });
  const property = fc.property(
    fc.integer({ min: 1, max: 60 }),
    fc.integer({ min: 1, max: 50 }),
    poisons,
    (count, size, bad) => {
      const { outcomes } = sort(count, size, (rows) =>
        rows.some(({ about }) => bad.includes(about)) ? refusal : rows,
      );
      expect(outcomes).toEqual(range(count).map((item) => (bad.includes(item) ? 'unanswered' : item)));
    },
  );
  fc.assert(property, { seed: 7, numRuns: 100 });
});

test('a small context is met by halving', () => {
  expect(sort(40, 20, (rows) => (rows.length > 2 ? gemini.overflow(2048) : rows)).outcomes).toEqual(range(40));
});

test('a model that refuses fewer than five mails is not suspected', () => {
  const { outcomes, sizes } = sort(4, 20, () => refusal);
  expect([new Set(outcomes), sizes]).toEqual([new Set(['unanswered']), [4, 2, 2, 1, 1, 1, 1]]);
});

test('a model that refuses everything is down, which one trial call shows', () => {
  const { outcomes, sizes } = sort(200, 20, () => refusal);
  expect([new Set(outcomes), sizes.length]).toEqual([new Set(['unavailable']), 10 + 1]);
});

test('a model that refuses all but harmless mail costs a trial and twelve extra calls', () => {
  const { outcomes, sizes } = sort(200, 20, (rows) => (rows[0].about === HARMLESS ? rows : refusal));
  expect([new Set(outcomes), sizes.length]).toEqual([new Set(['unanswered']), 10 + 1 + 12]);
});

test('items cut off by an outage are not blamed', () => {
  const respond = (rows, call) => [refusal, rows][call - 1] ?? gemini.limited(600);
  expect(sort(6, 2, respond).outcomes).toEqual(['quota', 'quota', 2, 3, 'quota', 'quota']);
});

describe('a server that cannot finish within an execution', () => {
  const EXECUTION = 300_000;

  /** Each item takes it 40 seconds, one after another. */
  function slowServer(values) {
    const itemsIn = ({ body }) => JSON.parse(openai.userTextIn(JSON.parse(body)).replace(/^.*\n/, ''));
    const world = rig({ ...openai.values, ...values }, (request) => {
      const wave = world.waves.at(-1);
      const needed = wave.flatMap(itemsIn).length * 40_000;
      const isLate = request === wave[0] && world.now + needed > world.deadline;
      if (request === wave[0]) world.now = isLate ? world.deadline : world.now + needed;
      if (world.now === world.deadline) return new MailroomError('unavailable', 'Timeout.');
      return openai.reply(JSON.stringify({ emails: itemsIn(request).map((email) => ({ ...email, label: 'todo' })) }));
    });
    world.sortAfter = (wait) => {
      world.now += wait;
      world.waves = [];
      const results = askAboutEach(world.execution(EXECUTION).forAgent(), range(40), { batchSize: 20, question });
      world.finish();
      return {
        answered: results.filter(({ ok }) => ok).length,
        firstWave: world.waves[0].map((request) => itemsIn(request).length),
      };
    };
    return world;
  }

  test('gets half as much each time until it answers, and a full load again the next day', () => {
    const world = slowServer({ MODEL_BASE_URL: 'https://llm.example.com/v1' });
    expect([0, HOUR, HOUR, HOUR, DAY].map(world.sortAfter)).toEqual([
      { answered: 0, firstWave: [20, 20] },
      { answered: 0, firstWave: [10] },
      { answered: 5, firstWave: [5] },
      { answered: 5, firstWave: [5] },
      { answered: 0, firstWave: [20, 20] },
    ]);
  });

  test('gets less room to run on', () => {
    const world = slowServer({ MODEL_BASE_URL: 'https://llm.example.com/v1' });
    const limits = [0, HOUR, HOUR, HOUR].map((wait) => {
      world.sortAfter(wait);
      return openai.limitIn(JSON.parse(world.requests()[0].body));
    });
    expect(limits).toEqual([4100, 2100, 1100, 1100]);
  });

  test("is taken to be down, not slow, when it is the provider's own", () => {
    const world = slowServer({});
    [0, HOUR].forEach(world.sortAfter);
    // One small call goes first, to see whether it is back.
    expect(world.waves.slice(0, 2).map(({ length }) => length)).toEqual([1, 2]);
  });
});
