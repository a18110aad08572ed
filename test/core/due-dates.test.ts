import { checkedDue, dueDateIn, firstDayIn, typedDay } from '../../src/core/due-dates';

const THURSDAY = '2026-12-10';

test.each([
  ['Please sign by Friday.', '2026-12-11'],
  ['Bitte bis KW 51 liefern.', '2026-12-18'],
  ['Wir brauchen es bis Ende KW 2.', '2027-01-15'],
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
  ['Thanks for the call last week, could you send it by Friday?', '2026-12-11'],
  ['Kannst du die Zahlen vom letzten Quartal bis Freitag schicken?', '2026-12-11'],
  ['The last day is Friday.', '2026-12-11'],
  ['It was due last Friday.', '2026-12-04'],
  ["I'm away next week, so send it by Friday.", '2026-12-11'],
  ["Send it by Friday for next week's meeting.", '2026-12-11'],
  ['Send it by Friday of next week.', '2026-12-18'],
  ['来週の金曜日までにお願いします。', '2026-12-18'],
  ['Pay by the 15th of next month.', '2027-01-15'],
  ['Confirm by the 20th so we can book.', '2026-12-20'],
  ['Send it by end of day on Monday.', '2026-12-14'],
  ['Comments by Fri, please.', '2026-12-11'],
  ['Send it by the end of February.', '2027-02-28'],
  ['Bitte bis Ende März.', '2027-03-31'],
  ['Send it by the end of the quarter.', '2026-12-31'],
  ['It is due a week from today.', '2026-12-17'],
  ['Answer within a fortnight.', '2026-12-24'],
  ['I need it by 20.12. at the latest.', '2026-12-20'],
  ['Return it by 02/12/2027.', '2027-02-12'],
  ['It is overdue since it was due on 02/12/2026.', '2026-12-02'],
  ['Pay £40 by 03/01/2027.', '2027-01-03'],
  ['Pay £40 by 01/03/2027.', '2027-03-01'],
  ['Sent on 11/30/2026. Pay by 03/01/2027.', '2027-03-01'],
  ['Merci de nous envoyer le dossier avant le 01/03/2027.', '2027-03-01'],
  ['Entro dopodomani, per favore.', '2026-12-12'],
  ['Sales rose by 2.5.', undefined],
  ['It was fixed by the 3rd attempt.', undefined],
  ['I was out until Monday.', undefined],
  ['We met on 3 November.', undefined],
  ['It was late due to snow on Tuesday.', undefined],
  ['I am on leave until 4 January.', undefined],
  ['Guten Morgen, Mia.', undefined],
  ['Pay by 31 February.', undefined],
])('%j is due on %s', (text, day) => {
  expect(dueDateIn(text, THURSDAY)).toBe(day);
});

test('a date that reads either way is a coming day, unless its sentence looks back', () => {
  expect(dueDateIn('Return it by 04/03/2026.', '2026-03-06')).toBe('2026-04-03');
  expect(dueDateIn('It was due on 04/03/2026.', '2026-03-06')).toBe('2026-03-04');
});

test.each([
  ['mon', '2026-12-14'],
  ['20.12', '2026-12-20'],
  ['２０.１２.', '2026-12-20'],
  ['20', '2026-12-20'],
  ['3 days', '2026-12-13'],
  ['1 December', '2026-12-01'],
  ['soon', undefined],
])('typed into a field, %j is %s', (typed, day) => {
  expect(typedDay(typed, THURSDAY)).toBe(day);
});

test('a promise needs no "by"', () => {
  expect(firstDayIn("I'll send it on Friday.", THURSDAY)).toBe('2026-12-11');
  expect(firstDayIn('Can we meet next week, say on Friday?', THURSDAY)).toBe('2026-12-18');
  expect(firstDayIn('Did you get the parcel I sent on Friday?', THURSDAY)).toBeUndefined();
  expect(firstDayIn('I sent it on 3 December.', THURSDAY)).toBeUndefined();
});

test.each(['Can you quote for a 12 kW 3 phase heater?', 'Does it draw 12kW 24 hours a day?'])(
  'the kilowatts in %j are no week',
  (text) => expect(firstDayIn(text, THURSDAY)).toBeUndefined(),
);

test.each([
  ['Proszę o zapłatę faktury do 20 grudnia.', '2026-12-20', '2026-12-20'],
  ['Просим оплатить счёт до 20 декабря.', '2026-12-20', '2026-12-20'],
  ['Просим оплатить счёт до 20 декабря.', '2026-12-22', undefined],
  ['Can you do Thurs?', '2026-12-17', '2026-12-17'],
  ['Lieferung in KW 3?', '2027-01-18', '2027-01-18'],
  ['The heater draws 12 kW 24 hours a day.', '2026-12-18', undefined],
  ['Please send us 20 boxes.', '2026-12-20', undefined],
  ['We need it by mid-January.', '2027-01-15', '2027-01-15'],
  ['We need it by the end of Q1.', '2027-03-31', '2027-03-31'],
])("for %j, the model's %s gives %s", (text, day, checked) => {
  expect(checkedDue(day, text, THURSDAY)).toBe(checked);
});

test("a model's day stands only if the text can mean it", () => {
  expect(checkedDue('2026-12-18', 'By next Friday?', THURSDAY)).toBe('2026-12-18');
  expect(checkedDue('2026-12-14', 'Before 15 December.', THURSDAY)).toBe('2026-12-14');
  expect(checkedDue('2026-12-12', 'By tomorrow.', THURSDAY)).toBe('2026-12-11');
  expect(checkedDue('soon', 'When you can.', THURSDAY)).toBeUndefined();
});
