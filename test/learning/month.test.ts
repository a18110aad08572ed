import { simulateMonth } from './month';

/** MONTH_SEEDS=10 runs ten months and prints their figures. */
const seeds = Array.from({ length: Number(process.env.MONTH_SEEDS ?? 1) }, (_, index) => index + 1);

test("the last week of a simulated month needs at most a fifth of the first week's corrections", () => {
  const months = seeds.map((seed) => ({
    weeks: simulateMonth(seed),
    untaught: simulateMonth(seed, { fromDay: 21, corrects: false })[3],
  }));
  if (process.env.MONTH_SEEDS) process.stdout.write(`${months.map((month) => JSON.stringify(month)).join('\n')}\n`);

  const total = (figure) => months.reduce((sum, month) => sum + figure(month), 0);
  const first = total(({ weeks }) => weeks[0].corrections);
  expect(first).toBeGreaterThan(15 * seeds.length);
  expect(total(({ weeks }) => weeks[3].corrections)).toBeLessThanOrEqual(first / 5);
  // The same last week, for an owner who never corrected anything, shows that its mail is no easier.
  expect(total(({ weeks }) => weeks[3].wrong)).toBeLessThanOrEqual(total(({ untaught }) => untaught.wrong) / 5);
});
