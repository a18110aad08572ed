import { plainNudge } from '../../../src/agents/follow-up/writer';
import { languageOf } from '../../../src/mail/language';
import { ben, mia, plainMessage } from '../../support/plain-message';

const nudge = (text, to = [ben]) => plainNudge({ sent: plainMessage(text, { from: mia, to }), signOffName: 'Mia' });

test('a nudge greets the recipient, asks for news and is signed', () => {
  expect(nudge('Could you send the quote?')).toMatch(/^Hi Ben,\n\nI wanted to follow up .*\?\n\nBest regards,\nMia$/);
});

test('a nudge to several people singles nobody out', () => {
  expect(nudge('Could you send the quote?', [ben, { name: 'Ana', email: 'ana@example.org' }])).toMatch(/^Hello,/);
});

test.each([
  ['de', 'Kannst du mir das Angebot schicken?'],
  ['fr', 'Pouvez-vous envoyer le devis ?'],
  ['es', '¿Puedes enviar el presupuesto?'],
  ['it', 'Puoi inviare il preventivo?'],
  ['pt', 'Você pode enviar o orçamento?'],
  ['nl', 'Kun je de offerte sturen?'],
  ['ja', '見積書を送っていただけますか。'],
  ['zh', '请把报价发给我。'],
])('mail in %s is followed up in that language', (language, text) => {
  expect(languageOf(nudge(text))).toBe(language);
});
