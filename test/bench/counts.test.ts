import { readFileSync } from 'node:fs';
import { SIMULATED, whole } from './rows';

const measure = (name) => SIMULATED[name][1]();

test('an idle run with thirty threads waiting on the owner makes five round trips', () => {
  expect(measure('default-idle')).toMatchObject({ roundTrips: 5, gmailUnits: 2, modelCalls: 0 });
});

test('a hundred threads from known people take two runs and under 10,000 units, as the page says', () => {
  const { runs, gmailUnits } = measure('known');
  expect(runs).toBe(2);
  expect(gmailUnits).toBeLessThanOrEqual(10_000);
  expect(readFileSync('docs/performance.md', 'utf8')).toContain(`| ${SIMULATED.known[0]} | ${whole(gmailUnits)} |`);
});

test('a hundred threads from strangers stay close to the quota floor', () => {
  const { roundTrips, gmailUnits, inputTokens, outputTokens } = measure('default-hundred');
  expect(roundTrips).toBeLessThanOrEqual(52);
  expect(gmailUnits).toBeLessThanOrEqual(7000);
  expect(inputTokens + outputTokens).toBeLessThanOrEqual(50_000);
});

test('the 24th message of a thread costs about what the 4th did', () => {
  const [early, late] = [measure('default-4th'), measure('default-24th')];
  expect(late.gmailUnits).toBeLessThanOrEqual(early.gmailUnits * 1.1);
  expect(late.inputTokens).toBeLessThanOrEqual(early.inputTokens * 1.3);
});
