import { dueDay, instantOf } from '../../src/core/time';

const at = (time: string) => Date.parse(`${time}:00Z`);

test('a time that the clock skips falls an hour later, and one that it repeats falls the first time', () => {
  expect(instantOf('2026-03-29', 150, 'Europe/Berlin')).toBe(at('2026-03-29T01:30'));
  expect(instantOf('2026-10-25', 150, 'Europe/Berlin')).toBe(at('2026-10-25T00:30'));
});

test('a weekly schedule is due from its time on, and missed weeks collapse into the latest', () => {
  const fridays = { hour: 16, minute: 0, weekdays: [5] };
  const last = { at: at('2026-03-09T00:00') };
  expect(dueDay(fridays, at('2026-03-13T15:59'), 'UTC', last)).toBeUndefined();
  expect(dueDay(fridays, at('2026-03-13T16:00'), 'UTC', last)).toBe('2026-03-13');
  expect(dueDay(fridays, at('2026-04-01T09:00'), 'UTC', last)).toBe('2026-03-27');
});

test('the 31st means the last day of a shorter month', () => {
  const monthly = { hour: 9, minute: 0, dayOfMonth: 31 };
  expect(dueDay(monthly, at('2026-03-02T00:00'), 'UTC', { at: at('2026-02-01T00:00') })).toBe('2026-02-28');
});
