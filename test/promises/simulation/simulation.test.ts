import fc from 'fast-check';
import { HOUR } from '../../../src/testing/sandbox/limits';
import { MISHAPS } from '../../../src/testing/sweep';
import { CATEGORIES, OUTAGES, World } from './world';

/** For a longer search: `SIMULATIONS=500 SEED=7 npx jest test/promises/simulation`. */
const { SIMULATIONS = '12', SEED = '1' } = process.env;

const thread = fc.nat(2);
const category = fc.constantFrom(...CATEGORIES, 'reply_needed');
const step = (weight: number, name: string, ...values: fc.Arbitrary<unknown>[]) => ({
  weight,
  arbitrary: fc.tuple(fc.constant(name), ...values),
});

const steps = fc.array(
  fc.oneof(
    step(1, 'new thread', category),
    step(4, 'new message', thread, category),
    step(3, 'relabel', thread, fc.constantFrom(...CATEGORIES, '')),
    step(2, 'answer', thread, fc.boolean()),
    step(1, 'write', thread),
    step(2, 'discard', thread),
    step(6, 'faulty run', fc.oneof(fc.nat(2), fc.nat(MISHAPS.length - 1)), fc.nat(24)),
    step(3, 'settle'),
    step(1, 'wait', fc.constantFrom(1, 22)),
    step(1, 'history expires'),
    step(2, 'relabel in bulk', fc.constantFrom(...CATEGORIES, '')),
    step(1, 'answer in bulk'),
    step(2, 'outage', fc.constantFrom(...Object.keys(OUTAGES)), fc.constantFrom(2, 8)),
  ),
  { minLength: 1, maxLength: 20, size: 'max' },
);

function take(world: World, [name, first, second]): void {
  const chosen = world.threads[first % world.threads.length];
  const actions = {
    'new thread': () => world.receive(first),
    'new message': () => world.receive(second, chosen),
    relabel: () => world.relabel(chosen, second),
    answer: () => world.answer(chosen, second),
    write: () => world.write(chosen),
    discard: () => world.discard(chosen),
    'faulty run': () => world.runWith(first, second),
    settle: () => world.settle(),
    wait: () => world.account.advance(first * HOUR),
    'history expires': () => world.expireHistory(),
    'relabel in bulk': () => world.inBulk((each) => world.relabel(each, first)),
    'answer in bulk': () => world.inBulk((each) => world.answer(each, false)),
    outage: () => world.outage(first, second),
  };
  actions[name]();
  world.account.advance(1000);
}

/** Stories that once broke a promise. They are played first, whatever the seed. */
const KNOWN_STORIES = [
  [['outage', 'the model is down', 8]],
  [['faulty run', 8, 14], ['answer in bulk']],
  [
    ['relabel in bulk', 'reply_needed'],
    ['relabel', 0, 'todo'],
    ['new message', 0, 'reply_needed'],
    ['relabel', 0, 'review'],
    ['relabel', 0, ''],
  ],
  [['relabel in bulk', 'reply_needed'], ['history expires'], ['relabel in bulk', 'review']],
  [['faulty run', 1, 11], ['answer in bulk'], ['outage', 'Gmail is down', 8]],
  [
    ['outage', 'Gmail is down', 8],
    ['relabel', 0, 'reply_needed'],
    ['answer in bulk'],
    ['outage', 'Gmail is down', 8],
    ['new message', 0, 'reply_needed'],
  ],
];

test("the promises hold after every step, however mail, the owner's actions, runs and faults interleave", () => {
  const keepsPromises = fc.property(category, steps, (label, story) => {
    const world = new World();
    world.receive(label);
    for (const each of story) {
      take(world, each);
      world.checkSafety();
    }
    world.settle();
    world.checkDigested();
    world.checkSafety();
  });
  const examples = KNOWN_STORIES.map((story) => ['reply_needed', story]);
  const numRuns = examples.length + Number(SIMULATIONS);
  fc.assert(keepsPromises, { examples, numRuns, seed: Number(SEED), includeErrorInReport: true });
});
