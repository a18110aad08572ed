import fc from 'fast-check';
import { findFacts, isSupported, supportIn } from '../../src/mail/facts';

const listed = (text) => findFacts(text).map(({ kind, text }) => `${kind}: ${text}`);

describe('findFacts', () => {
  test.each([
    ['It is $1,200.50, or 10% less.', ['amount: $1,200.50', 'amount: 10%']],
    ['Das macht 1.200,50 € bzw. CHF 49.', ['amount: 1.200,50 €', 'amount: CHF 49']],
    ['5 € 10 € 15% 20%', ['amount: 5 €', 'amount: 10 €', 'amount: 15%', 'amount: 20%']],
    ['Tuesday, 3 March 2027 at 2:30 pm', ['date: Tuesday', 'date: 3 March 2027', 'time: 2:30 pm']],
    ['Am 3. März um 14 Uhr', ['date: 3. März', 'time: 14 Uhr']],
    ['３月３日（水）午後2時、12,000円です', ['date: ３月３日', 'date: 水', 'time: 午後2時', 'amount: 12,000円']],
    ['See https://example.com/a?b=1, or example.org.', ['link: https://example.com/a?b=1', 'link: example.org']],
    ['[Pay](https://example.com/pay)', ['link: https://example.com/pay']],
    ['Write to ana@example.com or call +49 30 1234567.', ['address: ana@example.com', 'address: +49 30 1234567']],
    ['12 Baker Street and Hauptstraße 5', ['address: 12 Baker Street', 'address: Hauptstraße 5']],
    ['IBAN DE89 3704 0044 0532 0130 00.', ['address: DE89 3704 0044 0532 0130 00']],
    ['$5, I said $5', ['amount: $5']],
  ])('reads %s', (text, facts) => {
    expect(listed(text)).toEqual(facts);
  });

  test.each([
    'The price is [price, e.g. $49] from [Monday?].',
    'I may send 2 files, e.g. report.pdf and notes.md, for version 1.2.3.',
    'We are open 24/7 and 3 may be enough for the 2nd floor in 2026-2027.',
    'Mon ami a 2 amis. 2時間かかります。',
  ])('finds nothing in %s', (text) => {
    expect(listed(text)).toEqual([]);
  });
});

describe('isSupported', () => {
  function verdict(claim, source) {
    const facts = findFacts(claim);
    expect(facts).not.toEqual([]);
    return facts.every((fact) => isSupported(fact, source));
  }

  test.each([
    ['1.200,50 €', 'EUR 1,200.50'],
    ['1 200,50 €', 'item,price\nDesk,1200.50\n'],
    ['$490', 'item,stock,price\r\nDesk,12,490\r\n'],
    ['$49', 'Lamp,12,$49'],
    ['€49', 'Lamp,12,49 €'],
    ['€1,200.50', 'Desk;"1.200,50";oak'],
    ['$49.00', '| Lamp | 49 |'],
    ['$49', 'The price is 49 a month.'],
    ['$49', 'Basic,49,10% off'],
    ['49 dollars', 'USD 49'],
    ['$5k', '$5,000'],
    ['12,000円', '1万2000円'],
    ['$10-20', 'from $10 to $20'],
    ['15%', '10-15%'],
    ['15 percent', '15 %'],
    ['3 March', '2027-03-03'],
    ['3 March', '3月3日'],
    ['March 3rd, 2027', 'le 3 mars'],
    ['Wednesday 3 March', '03.03.2027'],
    ['4 de marzo', '3/4/2027'],
    ['on 3/4', 'March 4'],
    ['the 3rd', '3 March'],
    ['5 March', '3-5 March'],
    ['3-5 March', 'from 3 March to 5 March'],
    ['Freitag', 'Fri 5 March'],
    ['2pm', '14:00'],
    ['14h30', '2027-03-03T14:30:00+01:00'],
    ['2-3pm', '14:00-15:00'],
    ['3pm', 'Shall we meet at 3?'],
    ['10am', 'Shall we meet at 10?'],
    ['午後2時半', '2:30 PM'],
    ['noon', '12:00'],
    ['example.com/pay', 'https://www.Example.com/pay/'],
    ['example.com', 'https://example.com/pay'],
    ['Ana@Example.com', '<ana@example.com>'],
    ['030 1234567', '+49 (0)30 123 45 67'],
    ['+1 415 555 0100', '(415) 555-0100'],
    ['12 Baker St.', '12 Baker Street, London'],
    ['12 Baker Street', '12 BAKER STREET'],
    ['Hauptstr. 5', 'Hauptstraße 5'],
  ])('%s is backed by %j', (claim, source) => {
    expect(verdict(claim, source)).toBe(true);
  });

  test.each([
    ['$49', '$149 or $490 or $49.99'],
    ['$49', 'Desk,149\nChair,490'],
    ['$49', '€49'],
    ['$49', 'Lamp,49,EUR'],
    ['$49', 'item,price (EUR)\nLamp,49'],
    ['$49', '49 people came.'],
    ['$49', '49%'],
    ['$200', 'Desk: 1,200'],
    ['$3', '3 March'],
    ['$10-20', '$10'],
    ['49%', 'Lamp,49'],
    ['US$49', 'CAD 49'],
    ['3 March', '13 March or 3 May'],
    ['3 March 2028', '2027-03-03'],
    ['3-6 March', '3-5 March'],
    ['Tuesday', '2027-03-03'],
    ['2am', '14:00'],
    ['2:30pm', '14:00'],
    ['1am', '2027-03-03T14:30:00+01:00'],
    ['example.com/pay', 'example.com'],
    ['example.com', 'notexample.com or example.com.test'],
    ['https://example.com/pay?to=eve', 'https://example.com/pay'],
    ['ana@example.com', 'diana@example.com'],
    ['+44 30 1234567', '+49 30 1234567'],
    ['21 Baker Street', '12 Baker Street'],
  ])('%s is not backed by %j', (claim, source) => {
    expect(verdict(claim, source)).toBe(false);
  });

  test('a text backs every fact found in it', () => {
    const pieces = [
      'at',
      'on',
      'the',
      'to',
      '3',
      '14',
      '3rd',
      '3/4',
      '2-3pm',
      '9:30',
      'March',
      'Fri',
      '2027',
      '€',
      '$5',
    ];
    const texts = fc.array(fc.constantFrom(...pieces, '%', 'Uhr', 'am', '3.4.', 'example.com', '(水)', '1,200'));
    const property = fc.property(texts, (words) => {
      const text = words.join(' ');
      const isBacked = supportIn(text);
      expect(findFacts(text).filter((fact) => !isBacked(fact))).toEqual([]);
    });
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

test.each([
  ['by 14\nDecember', '14 December'],
  ['by December\n14, please', 'December 14'],
  ['on 14 December\n2027', '14 December 2027'],
  ['on the 14th of\nDecember', '14th of December'],
])('a date that wraps over two lines is one date: %j', (text, date) => {
  expect(findFacts(text)).toEqual([{ kind: 'date', text: date }]);
  expect(isSupported({ kind: 'date', text: date }, text)).toBe(true);
});

test.each(['1. Ship in March\n2. Pay', 'We need 12\nMay I ask why?'])('two lines make no date of %j', (text) => {
  expect(findFacts(text)).toEqual([]);
});
