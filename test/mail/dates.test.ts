import { parseClock } from '../../src/core/time';
import { findFacts, supportIn } from '../../src/mail/facts';
import cases from '../fixtures/dates.json';

const isBacked = ([, claim, source]) => findFacts(claim).every(supportIn(source));

test('a date or time that the source does not state is never taken as backed', () => {
  expect(cases.support.filter(([, , , backed]) => !backed).filter(isBacked)).toEqual([]);
});

test('a date or time that the source states in another form is backed, with four known misses', () => {
  const missed = cases.support.filter(([, , , backed]) => backed).filter((each) => !isBacked(each));
  expect(missed.map(([, , source]) => source)).toEqual([
    'Shall we say half past ten?',
    'It renews on March first.',
    'Passt dir Do., 18.3.?',
    'De levering is op 8 mrt.',
  ]);
});

test.each(cases.clock)('a setting typed as %j is %j minutes after midnight', (typed, minutes) => {
  expect(parseClock(typed) ?? null).toBe(minutes);
});
