import fc from 'fast-check';
import { parseSetting } from '../../src/core/settings/setting';
import { HOUR, localTime, MINUTE } from '../../src/core/time';
import { afterWorkingDays, freeTimes, workingTimeSettings } from '../../src/core/working-time';

const at = Date.parse;
const WEEK = [1, 2, 3, 4, 5];
const office = { hours: { start: 540, end: 1020 }, days: WEEK, timeZone: 'Europe/Berlin' };
const period = (start, end) => ({ start: at(start), end: at(end) });

describe('the settings', () => {
  test.each([
    ['', 9, 17],
    ['09:00-17:00', 9, 17],
    ['9-17', 9, 17],
    ['9-5', 9, 17],
    ['9am – 5:30pm', 9, 17.5],
    ['from 8.30 A.M. to 4 P.M.', 8.5, 16],
    ['1-5pm', 13, 17],
    ['9-5pm', 9, 17],
    ['0900-1730', 9, 17.5],
    ['9h-17h30', 9, 17.5],
    ['９：００〜１８：００', 9, 18],
    ['0-24', 0, 24],
    ['22:00-06:00', 22, 30],
    ['10pm-6am', 22, 30],
  ])('WORKING_HOURS %j runs from %d to %d', (typed, start, end) => {
    expect(parseSetting(workingTimeSettings.hours, typed)).toEqual({ start: start * 60, end: end * 60 });
  });

  test.each(['9', 'mornings', '9-25', '9:75-17', '9-9', '9-12, 13-17', '13pm-5pm'])('%j names the cure', (typed) => {
    expect(() => parseSetting(workingTimeSettings.hours, typed)).toThrow(/^WORKING_HOURS is .* such as 09:00-17:00/);
  });

  test.each([
    ['', WEEK],
    ['Mon-Fri', WEEK],
    ['Monday to Friday', WEEK],
    ['weekdays', WEEK],
    ['Sun–Thu', [0, 1, 2, 3, 4]],
    ['Sat - Tue', [0, 1, 2, 6]],
    ['mon, wed', [1, 3]],
    ['Tues., Thurs. and Saturdays', [2, 4, 6]],
    ['MON-WED; fri', [1, 2, 3, 5]],
  ])('WORKING_DAYS %j', (typed, days) => {
    expect(parseSetting(workingTimeSettings.days, typed)).toEqual(days);
  });

  test.each(['Mon-', 't', ',', 'Mon-Wed-Fri', 'Funday', '1-5'])('WORKING_DAYS %j names the cure', (typed) => {
    expect(() => parseSetting(workingTimeSettings.days, typed)).toThrow(/^WORKING_DAYS is .* such as Mon-Fri/);
  });
});

describe('afterWorkingDays', () => {
  test.each([
    ['skips the weekend', '2027-01-07T10:15:20+01:00', 3, '2027-01-12T10:15:20+01:00'],
    ['counts from a day off', '2027-01-09T10:00+01:00', 1, '2027-01-11T10:00+01:00'],
    ['keeps the time when summer begins', '2027-03-26T10:00+01:00', 1, '2027-03-29T10:00+02:00'],
    ['keeps the time when summer ends', '2027-10-29T10:00+02:00', 1, '2027-11-01T10:00+01:00'],
    ["goes by the owner's date", '2027-01-08T00:30+01:00', 1, '2027-01-11T00:30+01:00'],
  ])('%s', (_, from, count, due) => {
    expect(afterWorkingDays(at(from), count, WEEK, 'Europe/Berlin')).toBe(at(due));
  });
});

describe('freeTimes', () => {
  test('are the gaps of half an hour or more between overlapping, unordered meetings', () => {
    const busy = [
      period('2027-01-11T12:20+01:00', '2027-01-11T16:30+01:00'),
      period('2027-01-11T10:00+01:00', '2027-01-11T12:00+01:00'),
      period('2027-01-11T10:30+01:00', '2027-01-11T11:00+01:00'),
    ];
    expect(freeTimes({ ...office, busy, from: at('2027-01-11T09:10+01:00'), until: at('2027-01-12T00:00Z') })).toEqual([
      period('2027-01-11T09:10+01:00', '2027-01-11T10:00+01:00'),
      period('2027-01-11T16:30+01:00', '2027-01-11T17:00+01:00'),
    ]);
  });

  test('follow the wall clock across a clock change', () => {
    expect(freeTimes({ ...office, busy: [], from: at('2027-03-26T00:00Z'), until: at('2027-03-30T00:00Z') })).toEqual([
      period('2027-03-26T09:00+01:00', '2027-03-26T17:00+01:00'),
      period('2027-03-29T09:00+02:00', '2027-03-29T17:00+02:00'),
    ]);
  });

  test("include the rest of last night's shift", () => {
    const nights = { ...office, hours: { start: 22 * 60, end: 30 * 60 }, busy: [] };
    expect(freeTimes({ ...nights, from: at('2027-01-09T02:00+01:00'), until: at('2027-01-10T12:00Z') })).toEqual([
      period('2027-01-09T02:00+01:00', '2027-01-09T06:00+01:00'),
    ]);
  });

  test('never touch a meeting or leave working hours', () => {
    const from = at('2027-03-25T00:00Z');
    const meeting = fc
      .tuple(fc.nat(6 * 96), fc.integer({ min: 1, max: 30 }))
      .map(([start, length]) => ({ start: from + start * 15 * MINUTE, end: from + (start + length) * 15 * MINUTE }));
    const property = fc.property(fc.array(meeting), (busy) => {
      const free = freeTimes({ ...office, busy, from, until: from + 30 * 24 * HOUR });
      expect(free.length).toBeGreaterThan(0);
      for (const { start, end } of free) {
        expect(busy.filter((each) => each.start < end && start < each.end)).toEqual([]);
        expect(localTime(start, office.timeZone).time >= '09:00').toBe(true);
        expect(localTime(end, office.timeZone).time <= '17:00').toBe(true);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 25 });
  });
});
