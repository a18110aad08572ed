import { languageOf } from '../../src/mail/language';

test.each([
  ['en', 'Sounds good, see you then.'],
  ['en', 'Any news?'],
  ['en', 'Can José meet us at the Café de la Paix?'],
  ['en', 'Could you ask 田中さん to send the file?'],
  ['de', 'Passt Dienstag?'],
  ['de', 'Danke!'],
  ['de', 'Was kostet das Update?'],
  ['fr', 'Ça marche, merci.'],
  ['fr', 'On se voit demain ?'],
  ['es', '¿Vienes mañana?'],
  ['es', 'Gracias por la factura.'],
  ['it', 'Ci vediamo domani, grazie.'],
  ['pt', 'Você pode enviar a fatura?'],
  ['nl', 'Kun je de factuur sturen?'],
  ['ja', '了解です。'],
  ['ja', '承知致しました'],
  ['ja', 'Google Drive の URL を送ってください。'],
  ['zh', '请问明天可以开会吗？'],
])('short mail in %s: %s', (language, text) => {
  expect(languageOf(text)).toBe(language);
});

const legal = 'The firm is not liable for any of the views that are in it, and you should not rely on them. '.repeat(4);

test.each([
  ['disclaimer', `Passt dir Dienstag?\n\nThis email is confidential. ${legal}`],
  ['signature', `Passt dir Dienstag?\n-- \nBen Okafor\n${legal}`],
  ['signature under a closing', `Passt dir Dienstag?\n\nViele Grüße\nBen Okafor\n${legal}`],
  ['quote', `> ${legal}\n\nPasst dir Dienstag?`],
  ['forwarded mail', `Passt dir das?\n\n---------- Forwarded message ---------\n${legal}`],
  ['phone footer', 'Passt.\n\nSent from my iPhone'],
])('an English %s leaves German mail German', (_, text) => {
  expect(languageOf(text)).toBe('de');
});

test.each([
  '',
  '12345',
  'https://example.com/the/and/you',
  '(example.com)',
  'Привет, как дела?',
  'Dzień dobry, czy to spotkanie odbędzie się jutro po południu w biurze?',
])('no guess is made about %j', (text) => {
  expect(languageOf(text)).toBeUndefined();
});
