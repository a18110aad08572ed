import { leadSentences } from '../../../src/agents/summarizer/summaries';
import { plainMessage } from '../../support/plain-message';

const lead = (text) => leadSentences(plainMessage(text));

test('the lead starts where the content does', () => {
  const newsletter = [
    'View this email in your browser (https://example.com/view)',
    'THE WEEKLY LOAF',
    'Home | Recipes | Shop | Account',
    'Hi Mia,',
    'Rye flour is back in stock https://example.com/rye. Orders ship on Monday.',
    'Unsubscribe from these emails at any time.',
  ];
  expect(lead(newsletter.join('\n\n'))).toBe('Rye flour is back in stock. Orders ship on Monday.');
});

test.each([
  ['Im Browser ansehen\n\nLiebe Frau Keller,\n\nder Laden bleibt geschlossen.', 'der Laden bleibt geschlossen.'],
  ['ミア様\n\nお世話になっております。\n商品を発送しました。明日届きます。', '商品を発送しました。明日届きます。'],
  ['Hi Mia, your parcel is on its way.', 'Your parcel is on its way.'],
  ['Hi Mia, it shipped.', 'It shipped.'],
  ['Hey Jude turns sixty this year.', 'Hey Jude turns sixty this year.'],
  ['You can now open an account online.', 'You can now open an account online.'],
  ['Order 1182 shipped', 'Order 1182 shipped'],
  ['---------- Forwarded message ---------\nFrom: Ana\n\nThe fair has moved.', 'The fair has moved.'],
  ['https://example.com\n\n-----', ''],
])('the lead of %j is %j', (text, expected) => {
  expect(lead(text)).toBe(expected);
});

test('a long text ends with a whole sentence, and an endless sentence is cut', () => {
  const sentences = [1, 2, 3, 4, 5].map((n) => `Chapter ${n} tells how the mill was built and who paid for the work.`);
  expect(lead(sentences.join(' '))).toBe(sentences.slice(0, 3).join(' '));
  expect(lead('and so on '.repeat(4000))).toMatch(/^.{200,219}…$/);
});
