import { findAsks, hasDeadline } from '../../src/mail/asks';
import { sentencesOf } from '../../src/mail/text';

describe('sentencesOf', () => {
  test.each([
    [
      'Hi Mia,\nCould you tell me whether the hall that we saw last week with\nBen is still free? It was lovely.',
      ['Hi Mia,', 'Could you tell me whether the hall that we saw last week with Ben is still free?', 'It was lovely.'],
    ],
    ['Two things:\r\n- the price\r\n2) the date', ['Two things:', 'the price', 'the date']],
    ['Ask Dr. Lee, e.g. at 3 p.m. on Friday. It is $4.50.', ['Ask Dr. Lee, e.g. at 3 p.m. on Friday.', 'It is $4.50.']],
    ['Hallo Mia,\ngeht z. B. der 3. März? Danke.', ['Hallo Mia,', 'geht z. B. der 3. März?', 'Danke.']],
    ['ミア様\n資料を\n送りました。届きましたか？以上', ['ミア様', '資料を送りました。', '届きましたか？', '以上']],
    [' \n\n', []],
  ])('splits %j', (text, sentences) => {
    expect(sentencesOf(text)).toEqual(sentences);
  });
});

describe('findAsks', () => {
  test.each([
    ['Is the hall free on Friday?', 'question', 'answer'],
    ['do you have the key', 'question', 'answer'],
    ['Have you seen https://example.com/plan?', 'question', 'answer'],
    ['Did he really say "no"?', 'question', 'answer'],
    ['Hi Mia, how are you, and did the parcel arrive?', 'question', 'answer'],
    ['Could you send me the figures?', 'request', 'answer'],
    ['Let me know which you prefer.', 'request', 'answer'],
    ['I was wondering whether you deliver abroad.', 'request', 'answer'],
    ['Please find the draft attached and let me know what you think.', 'request', 'answer'],
    ['Please confirm the date, and let me know if you have any questions.', 'request', 'answer'],
    ['Let me know if you have any issues with that date.', 'request', 'answer'],
    ['Just following up on the offer.', 'request', 'answer'],
    ['I would like to order 20 jars.', 'request', 'answer'],
    ['Please see the invoice and pay by Friday.', 'request', 'action'],
    ['Could you sign the lease by Friday?', 'request', 'action'],
    ['Please upload the photos.', 'request', 'action'],
    ['Mia, call the printer.', 'request', 'action'],
    ['When you get in, check the boiler.', 'request', 'action'],
    ["Let's meet on Tuesday.", 'proposal', 'answer'],
    ['Wann kommt die Lieferung?', 'question', 'answer'],
    ['Gib mir bitte kurz Bescheid.', 'request', 'answer'],
    ['Bitte überweisen Sie den Betrag.', 'request', 'action'],
    ['Merci de me confirmer la date.', 'request', 'answer'],
    ['Pourriez-vous signer le bail ?', 'request', 'action'],
    ['Avísame si te va bien.', 'request', 'answer'],
    ['¿Puedes firmar el contrato?', 'request', 'action'],
    ['納期はいつになりますでしょうか。', 'question', 'answer'],
    ['ご都合をお知らせください。', 'request', 'answer'],
    ['契約書にご署名をお願いします。', 'request', 'action'],
    ['Fammi sapere se va bene.', 'request', 'answer'],
    ['Gostaria de saber o preço.', 'request', 'answer'],
    ['Laat me even weten of het lukt.', 'request', 'answer'],
    ['请尽快付款。', 'request', 'action'],
  ])('%s is a %s that wants an %s', (sentence, kind, wants) => {
    expect(findAsks(sentence)).toEqual([{ sentence, kind, wants }]);
  });

  test.each([
    'Let me know if you have any questions.',
    'If you have any questions, please call me.',
    'Please do not hesitate to contact us.',
    'Please find attached the report.',
    'Please note that we close early.',
    'Hi Mia, how are you?',
    'Guess what? We won.',
    'Is it perfect? Of course not.',
    'She asked "can you come?" and I went.',
    'The plan is at https://example.com/plan?id=4 now.',
    'Review of the lease is complete.',
    'Thanks for letting me know.',
    "I'll send it tomorrow.",
    'Bei Fragen melden Sie sich bitte.',
    "N'hésitez pas à me contacter. Veuillez agréer mes salutations.",
    'Hola, ¿cómo estás? No dudes en escribirme.',
    'ご不明な点がございましたらご連絡ください。よろしくお願いいたします。',
    '資料をお送りいただき、ありがとうございました。今後ともよろしくお願いいたします。',
    '> Can you come?\n\nYes.',
    '> Can you come? Yes, gladly.',
    'Done.\n-- \nBen\nNeed a plumber? Call us today.',
    'Done.\n\nBest regards,\nBen Okafor\nHave you seen our new range?',
    'Done.\n\nIf you are not the intended recipient, tell us. Please delete it.',
    'FYI\n\n---------- Forwarded message ---------\nFrom: Ana\n\nCan you come?',
  ])('%j asks nothing', (text) => {
    expect(findAsks(text)).toEqual([]);
  });

  test.each([
    'Thanks,\nBen\n\nP.S. Is the hall free?',
    'Hi Mia,\n\nThanks\n\nIs the hall free?',
    'Hi Mia,\n\nThanks\nThat helps\n\nIs the hall free?',
    'Got it.\n\nThanks,\nBen\n\nP.S. Is the hall free?',
    'The plan is below.\n--\nTables, chairs\n--\nIs the hall free?',
    'This message is confidential, so keep it quiet. Is the hall free?',
    'I would like to unsubscribe. Is the hall free?',
    'No need to reply today. Is the hall free?',
  ])('the question in %j is not taken for a signature or footer', (text) => {
    expect(findAsks(text).map(({ sentence }) => sentence)).toContainEqual(expect.stringContaining('Is the hall free?'));
  });

  test('a closing says whether a reply is wanted', () => {
    const wants = (text) => findAsks(text).map((ask) => ask.wants);
    expect(wants('Could you water the plants? No need to reply.')).toEqual(['action']);
    expect(wants('Please consider my application. I look forward to hearing from you.')).toEqual(['answer']);
    expect(wants('My CV is attached. I look forward to hearing from you.')).toEqual(['answer']);
  });
});

describe('hasDeadline', () => {
  test.each([
    'I need it by Friday.',
    'It is due on 3 March.',
    'Reply within 5 working days.',
    'Bitte bis zum 3. März zahlen.',
    'À rendre avant le 5 janvier.',
    'Lo necesito antes del viernes.',
    '金曜日までにお願いします。',
  ])('finds one in %s', (text) => {
    expect(hasDeadline(text)).toBe(true);
  });

  test.each([
    'Written by Ana on Friday.',
    'Sales rose by 5.',
    'There is no deadline.',
    'Bis morgen!',
    '> by Friday\nOK',
  ])('finds none in %j', (text) => {
    expect(hasDeadline(text)).toBe(false);
  });
});
