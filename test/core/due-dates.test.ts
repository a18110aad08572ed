import { checkedDue, dueDateIn, firstDayIn } from '../../src/core/due-dates';

const THURSDAY = '2026-12-10';

test.each([
  ['Please sign by Friday.', '2026-12-11'],
  ['Please sign by Thursday.', '2026-12-17'],
  ['I need it before 5pm tomorrow.', '2026-12-11'],
  ['By Tuesday next week, please.', '2026-12-15'],
  ['It is due on Friday 8 January.', '2027-01-08'],
  ['It was due on 30 November.', '2026-11-30'],
  ['Sent on 1 December. Pay by the 20th.', '2026-12-20'],
  ['Due date:\n21/12/2026', '2026-12-21'],
  ['Answer within five working days.', '2026-12-17'],
  ['Pay by the end of the month.', '2026-12-31'],
  ['Bitte bis zum 17. Dezember zahlen.', '2026-12-17'],
  ['Bitte bis 15.12. antworten.', '2026-12-15'],
  ["Réponds d'ici lundi.", '2026-12-14'],
  ['Paga antes del 16 de diciembre.', '2026-12-16'],
  ['12月15日までにお願いします。', '2026-12-15'],
  ['明日までにお願いします。', '2026-12-11'],
  ['We met on 3 November.', undefined],
  ['It was late due to snow on Tuesday.', undefined],
  ['I am on leave until 4 January.', undefined],
  ['Guten Morgen, Mia.', undefined],
  ['Pay by 31 February.', undefined],
])('%j is due on %s', (text, day) => {
  expect(dueDateIn(text, THURSDAY)).toBe(day);
});

test('a promise needs no "by"', () => {
  expect(firstDayIn("I'll send it on Friday.", THURSDAY)).toBe('2026-12-11');
  expect(firstDayIn('I sent it on 3 December.', THURSDAY)).toBeUndefined();
});

test("a model's day stands only if the text can mean it", () => {
  expect(checkedDue('2026-12-18', 'By next Friday?', THURSDAY)).toBe('2026-12-18');
  expect(checkedDue('2026-12-14', 'Before 15 December.', THURSDAY)).toBe('2026-12-14');
  expect(checkedDue('2026-12-12', 'By tomorrow.', THURSDAY)).toBe('2026-12-11');
  expect(checkedDue('soon', 'When you can.', THURSDAY)).toBeUndefined();
});
