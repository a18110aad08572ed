import { SIMULATED } from './rows';

const measure = (name) => SIMULATED[name][1]();

test.each([
  ['day-later', 8300],
  ['look-ups', 14_000],
  ['strangers', 8000],
])('the row %s takes at most %d Gmail units', (name, units) => {
  expect(measure(name).gmailUnits).toBeLessThanOrEqual(units);
});

test.each(['idle', 'idle-folder'])('the row %s averages at most six round trips a run', (name) => {
  const { roundTrips, runs } = measure(name);
  expect(roundTrips / runs).toBeLessThanOrEqual(6);
});

test.each([
  ['default-thousand', { runs: 8, roundTrips: 420, gmailUnits: 70_000 }],
  ['default-hourly', { runs: 4, roundTrips: 420, gmailUnits: 70_000 }],
  ['default-day', { roundTrips: 3168, gmailUnits: 17_491 }],
  ['default-free-key', { runs: 3 }],
  ['default-narrow', { runs: 3 }],
])('the row %s stays within %j', (name, limits) => {
  const measurement = measure(name);
  for (const [count, most] of Object.entries(limits)) expect(measurement[count]).toBeLessThanOrEqual(most);
});
