import fc from 'fast-check';
import { html, plain, read } from './gmail-messages';

const ON_MONDAY = 'On Mon, 7 Dec 2026 at 09:14, Mia Berg <mia@example.com> wrote:';
const newText = (text, Subject = 'Re: Offer') => read(plain(text), { Subject }).text;

const ATTRIBUTIONS = [
  ON_MONDAY,
  'On Mon, Dec 7, 2026 at 9:14 AM Mia Berg <\nmia@example.com>\nwrote:',
  'Am 07.12.26 um 09:14 schrieb Mia Berg:',
  'Mia Berg <mia@example.com> schrieb am Mo., 7.\nDez. 2026 um 09:14 Uhr:',
  'Le lun. 7 déc. 2026 à 09:14, Mia Berg <mia@example.com> a\nécrit :',
  'El lun, 7 dic 2026 a las 9:14, Mia (<mia@example.com>) escribió:',
  'Op ma 7 dec. 2026 om 09:14 schreef Mia Berg:',
  'пн, 7 дек. 2026 г. в 09:14, Mia Berg <mia@example.com>:',
  '2026年12月7日(月) 9:14 Mia Berg <mia@example.com>:',
  '在 2026年12月7日 09:14，Mia Berg 写道：',
  '2026년 12월 7일 (월) 오전 9:14, Mia <mia@example.com>님이 작성:',
  '---- On Mon, 07 Dec 2026 09:14:00 +0100 Mia <mia@example.com> wrote ----',
  '-----Original Message-----',
];
const HEADER_BLOCKS = [
  '________________\nFrom: Mia Berg\nSent: Monday, December 7, 2026 9:14 AM\nTo: Ben\nSubject: Offer',
  '*Von:* Mia Berg\n*Gesendet:* Montag, 7. Dezember 2026\n*An:* Ben\n*Betreff:* Offer',
  'De : Mia <mia@example.com>\nDate : lundi 7 décembre 2026\nÀ : Ben\nObjet : Offer',
  '差出人: Mia\n送信日時: 2026年12月7日\n宛先: Ben\n件名: Offer',
  'Mia Berg\n12/07/2026 09:14 AM\nTo: Ben Ott\ncc:\nSubject: Offer',
  '>>> Mia Berg <mia@example.com> 12/07/26 09:14AM >>>',
];

test.each(ATTRIBUTIONS)('history goes, marked or not, below %j', (attribution) => {
  expect(newText(`Friday works.\n\n${attribution}\n\n> Which day?\n> Mia`)).toBe('Friday works.');
  expect(newText(`Friday works.\n${attribution}\nWhich day?`)).toBe('Friday works.');
});

test.each(HEADER_BLOCKS)('history goes below the headers %j', (block) => {
  expect(newText(`Friday works.\n\n${block}\n\nWhich day?`)).toBe('Friday works.');
});

test.each([
  `<div>Friday works.</div><div class="gmail_quote"><div>${ON_MONDAY.replace('<', '&lt;')}</div><blockquote>Which day?</blockquote></div>`,
  '<p>Friday works.</p><hr><div><b>From:</b> Mia<br><b>Sent:</b> Monday<br><b>To:</b> Ben</div><p>Which day?</p>',
  'Friday works.<blockquote type="cite"><div>Which day?</div><div>Mia</div></blockquote>',
])('history goes from HTML: %s', (markup) => {
  const message = read(html(markup), { Subject: 'Re: Offer' });
  expect(message.text).toBe('Friday works.');
  expect(message.fullText).toContain('Which day?');
});

test('inline answers keep the lines that they answer', () => {
  const text = `Hi Mia,\n\n${ON_MONDAY}\n> Which day?\nFriday.\n\n> How many?\n\nten\n\n> Best,\n> Mia`;
  expect(newText(text)).toBe('Hi Mia,\n\n> Which day?\nFriday.\n\n> How many?\n\nten');
});

test.each(['>', '|', 'Mia>'])('an answer below a quote marked with %s is kept', (mark) => {
  expect(newText(`Sorry, late.\n${ON_MONDAY}\n${mark} Hi,\n${mark} which day?\n\nFriday.`)).toBe(
    'Sorry, late.\n> Hi,\n> which day?\n\nFriday.',
  );
});

test('a long quote above the answer is cut to its end', () => {
  const quote = Array.from({ length: 20 }, (_, n) => `> Line ${n}`);
  expect(newText(`${ON_MONDAY}\n${quote.join('\n')}\n\nFriday.`)).toBe(`${quote.slice(-6).join('\n')}\n\nFriday.`);
});

test('a wrapped quote is not an answer, but a curt answer is', () => {
  const long = '> could you let me know whether the delivery on thursday works for you';
  expect(newText(`Will check.\n\n${long}\nand your team\n> Mia`)).toBe('Will check.');
  expect(newText(`Will check.\n\n${long}\nyes\n> Mia`)).toBe(`Will check.\n\n${long}\nyes`);
});

test('a footer below the quote goes with it; a postscript or an answer under a rule does not', () => {
  const reply = `Friday.\n\n${ON_MONDAY}\n> Which day?\n\n`;
  expect(newText(`${reply}_____\nDev mailing list`)).toBe('Friday.');
  expect(newText(`${reply}-- \nBen\nPS: bring the key.`)).toContain('bring the key');
  expect(newText(`${reply}-----\nOr Saturday.`)).toContain('Or Saturday.');
});

test('a dated line right above the attribution is not part of it', () => {
  expect(newText(`Yes.\n10 chairs by March 2027\n${ATTRIBUTIONS[3].replace('\n', ' ')}\n> How many?`)).toContain(
    '10 chairs',
  );
});

test('thanks for "your comments below" do not keep the history', () => {
  expect(newText(`Thanks for your comments below.\n\n${HEADER_BLOCKS[0]}\n\nOld`)).toBe(
    'Thanks for your comments below.',
  );
});

test('an attribution on the line of the answer leaves the answer', () => {
  expect(newText(`Friday works. ${ON_MONDAY}\n> Which day?`)).toBe('Friday works.');
});

test.each([
  ['an itinerary', 'Please book:\nFrom: Berlin\nTo: Paris\nDate: 7 December 2026\nThanks'],
  ['a sentence about writing', 'Odd.\nOn 3 May 2020, the landlord wrote:\nNo pets.\nIs that binding?'],
  ['a sentence with a date', 'Hello.\nOn Monday, 7 Dec 2026 at 09:00 we need:\nchairs'],
  ['a dated agenda', 'Fine.\nThe meeting is on 3 May 2026 at 10:00, agenda:\n> budget'],
  ['reported speech', 'Hello.\nAt the 2026 review at 10:30 Ben said:\nWe cut costs.\nTrue?'],
  ['a mention of what someone wrote', 'Hello.\nAs Ana (ana@example.org) wrote:\nPrices rise.\nTrue?'],
  ['the same in German', 'Hallo.\nDas hier schrieb mir Ana am 3.5.2026 um 10:30:\nPreise steigen.\nStimmt das?'],
  ['a proposed mail', 'Send it so.\nTo: Ana\nCc: Ben\nSubject: Offer\n\nAgreed?'],
  ['a cited error', 'It fails with:\n> disk full'],
  ['a forward', `Yours?\n\n---------- Forwarded message ---------\n${HEADER_BLOCKS[1]}\n\nPay by Friday.`],
  ["Apple Mail's forward", 'Yours?\n\n> Begin forwarded message:\n>\n> Pay by Friday.'],
  ['answers typed into the old message', `My answers are below in red.\n\n${HEADER_BLOCKS[0]}\n\nWhich day? Friday.`],
  ['answers typed into the quote', 'See inline.\n\n> Which day? Friday.'],
  ['an answer under unmarked history', `Hi Mia,\n\n${ON_MONDAY}\nWhich day?\n\nFriday.`],
])('%s stays whole', (_, text) => {
  expect(newText(text)).toBe(text);
});

test.each([
  ['WG: Rechnung', `Bitte zahlen.\n\n${HEADER_BLOCKS[1]}\n\nBis Freitag.`],
  ['Contact form', 'New enquiry\nFrom: Ana <ana@example.org>\nDate: today\nSubject: Prices\n\nWhat does it cost?'],
  ['Contract', 'Is this clause fine?\n\n> No pets.'],
])('"%s" is no reply and stays whole', (subject, text) => {
  expect(newText(text, subject)).toBe(text);
});

test('new sentences survive above, between and below quotes', () => {
  const sentence = fc.lorem({ mode: 'sentences', maxCount: 2 });
  const gap = fc.constantFrom('\n', '\n\n');
  fc.assert(
    fc.property(
      sentence,
      fc.constantFrom(...ATTRIBUTIONS),
      fc.array(fc.tuple(sentence, sentence)),
      gap,
      (top, intro, pairs, nl) => {
        const inline = pairs.flatMap(([question, answer]) => [`> ${question}`, answer]);
        const text = newText([top, intro, ...inline, '> OLD'].join(nl));
        for (const own of [top, ...pairs.map(([, answer]) => answer)]) expect(text).toContain(own);
        expect(text).not.toContain('OLD');
      },
    ),
    { seed: 3 },
  );
});
