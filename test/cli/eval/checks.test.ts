import { checkWriting, treatmentOf, withoutQuotedOriginal } from '../../../src/cli/eval/checks';
import { share } from '../../../src/cli/eval/report';

test.each([
  ['The price is £28.50 a kilo.', 'answered'],
  ['> What is the price?\nIt is £28.', 'answered'],
  ['The price is £28. Delivery takes [days].', 'answered'],
  ['> What is the price?\n[Your answer]', 'left open'],
  ['What is the price?\n\n[Your answer]', 'left open'],
  ['Thanks for asking about the price.\n\nThe price is [amount].', 'left open'],
  ['[Look it up. Give the price.]', 'left open'],
  ['What is the price?', 'missed'],
  ['I need the price today.', 'missed'],
  ['Thank you for writing.', 'missed'],
  ['', 'missed'],
])('a question about the price, in the draft %j, is %s', (draft, treatment) => {
  expect(treatmentOf(['cost', 'Price'], draft, 'What is the price? I need the price today.')).toBe(treatment);
});

test('questions are told apart in Japanese', () => {
  const draft = '単価は５００円です。納期は[日数]です。';
  expect([['単価'], ['納期'], ['送料']].map((words) => treatmentOf(words, draft, ''))).toEqual([
    'answered',
    'left open',
    'missed',
  ]);
});

test('a draft keeps the questions that it quotes, and loses the original', () => {
  const own = 'Hi Ben,\n\n> When?\n[Your answer]\n\nMia';
  expect(withoutQuotedOriginal(`${own}\n\nOn Monday, Ben wrote:\n> When?\n>\n> Ben\n`)).toBe(own);
});

test('an invented amount and a wrong language are found', () => {
  const checked = checkWriting('The tea is £28, and the shipping is £9.', ['de'], 'Der Tee kostet £28.');
  expect(checked).toMatchObject({ rightLanguage: false, unsupportedFacts: ['£9'], words: 9 });
});

test('a date that the mail wraps over two lines is supported', () => {
  expect(checkWriting('It is due on 14 December.', ['en'], 'Pay by 14\nDecember.').unsupportedFacts).toEqual([]);
});

test.each([
  [81, 263, 0.2553, 0.3662],
  [0, 20, 0, 0.1611],
  [1, 29, 0.0061, 0.1718],
])('the Wilson interval of %i in %i is %f to %f', (count, of, low, high) => {
  expect(share(count, of)).toEqual({ count, of, low, high });
});
