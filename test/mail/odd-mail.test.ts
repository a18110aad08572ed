import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { findAsks } from '../../src/mail/asks';
import { withInlineAnswers } from '../../src/mail/quotes/inline-answers';
import { reportOf } from '../promises/observations';
import { type Email, sandbox } from '../support/account';
import { isDrafting, isSorting } from '../support/default-answers';
import { html, leaf, plain, read } from './gmail-messages';

const fixture = (name: string) => readFileSync(join(__dirname, '../fixtures/mail', name));
const withoutModel = () => sandbox({ settings: { GEMINI_API_KEY: undefined, MODEL_PROVIDER: 'none' } }).setup();
const sorterSaw = (account) => account.modelCalls.filter(isSorting).at(-1).emails[0].text;
const reasons = (account) => reportOf(account).actions.map(({ reason }) => reason);

describe('answers typed into the old mail', () => {
  const SENT = 'Hi Ben,\n\nWhat would forty chairs cost?\n\nWhen could they come?\n\nMia';
  const OUTLOOK = 'From: Mia Keller <mia@example.com>\nSent: Monday, 9 March 2026 06:00\nTo: Ben\nSubject: Chairs\n\n';
  const ANSWERED = SENT.replace('cost?', 'cost?\n1,200 euros. Which colour would you like?');

  function answeredWith(account, text: string) {
    const sent = account.owner.compose({ to: 'ben@example.org', subject: 'Chairs', text: SENT });
    return account.run().receive({ inReplyTo: sent, text }).run();
  }

  const answersTo = (sent: string, body) =>
    withInlineAnswers(read(body, { Subject: 'Re: Chairs' }), [read(plain(sent))]).text;

  test('"please see below" is read with its answers, and only the sender\'s question is asked', () => {
    const account = withoutModel();
    const reply = account.google.mail.deliver(fixture('see-below.eml'));
    const [draft] = account
      .run()
      .onlyDraft(reply)
      .text.split(/^On .* wrote:$/m);
    expect(account.labelsOf(reply)).toEqual(['reply_needed']);
    expect(draft).toContain('Which colour would you like?');
    expect(draft).not.toContain('When could they come?');
  });

  test('with no word about them, they reach the sorter and the drafter', () => {
    const account = answeredWith(sandbox().setup(), `Kiitos viestistä.\n\nBen\n\n${OUTLOOK}${ANSWERED}`);
    expect(sorterSaw(account)).toContain('forty chairs cost?\n1,200 euros. Which colour would you like?');
    expect(sorterSaw(account)).not.toContain('When could they come?');
    expect(account.modelCalls.find(isDrafting).user).toContain('Which colour');
  });

  test('a question among them needs a reply, also below a signed note and a banner', () => {
    const text = `Thanks for asking.\n\nBest regards,\nBen Ortiz\n\n-----Original Message-----\n${OUTLOOK}${ANSWERED}`;
    expect(answeredWith(withoutModel(), text).labelsOf('Chairs')).toEqual(['reply_needed']);
  });

  test("the owner's own questions, quoted unchanged, are not taken for the sender's", () => {
    expect(sorterSaw(answeredWith(sandbox().setup(), `Noted.\n\n${OUTLOOK}${SENT}`))).toBe('Noted.');
  });

  test.each([
    ['on the same line', plain(`Done.\n\n${OUTLOOK}${SENT.replace('come?', 'come? In April.')}`)],
    [
      'in colour inside a blockquote',
      html(
        '<p>Done.</p><p>On Mon, 9 Mar 2026 at 06:00, Mia &lt;mia@example.com&gt; wrote:</p><blockquote><p>Hi Ben,</p>' +
          '<p>What would forty chairs cost?</p><p>When could they come?<br><b>In April.</b></p><p>Mia</p></blockquote>',
      ),
    ],
  ])('an answer is found %s', (_, body) => {
    expect(answersTo(SENT, body)).toBe('Done.\n\n> When could they come?\nIn April.');
  });

  test('the answer to a last question is found, and the footer below it is not', () => {
    const reply = plain(`Done.\n\n${OUTLOOK}When could they come?\nIn April.\n\nKeller Ltd, 1 Mill Lane`);
    expect(answersTo('When could they come?', reply)).toBe('Done.\n\n> When could they come?\nIn April.');
  });

  test('what mail programs and gateways add to a quote is no answer', () => {
    const sent = 'Hi Ben,\n\nSee example.com, or write to ana@example.com today.\n\n- chairs\n- tables\n\nMia';
    const quoted =
      'CAUTION: This mail is from outside.\n\nHi Ben,\n\nSee example.com<https://scan.example/?u=1>, or write to ' +
      'ana@example.com<mailto:ana@example.com>\ntoday.\n\n  1.  chairs\n  2.  tables\n[cid:logo.png@01D]\nMia\n\nKeller Ltd';
    expect(answersTo(sent, plain(`Noted.\n\n${OUTLOOK}${quoted}`))).toBe('Noted.');
  });

  test('older mail below a last question is no answer', () => {
    const sent = 'When could they come?\n\nOn 2 March 2026 at 09:00, Ben <ben@example.org> wrote:\n> We have chairs.';
    const original = read(plain(sent), { Subject: 'Re: Chairs' });
    const reply = read(plain(`Noted.\n\n${OUTLOOK}${sent}`), { Subject: 'Re: Chairs' });
    expect(withInlineAnswers(reply, [original]).text).toBe('Noted.');
  });

  test('a quote of some other message gives no answers', () => {
    const other = 'Hi Ben,\n\nThe van is booked for Friday.\n\nMia';
    expect(answersTo(SENT, plain(`Noted.\n\n${OUTLOOK}${other}`))).toBe('Noted.');
  });

  test('however a quote is wrapped, it gives the typed answer and nothing else', () => {
    const words = fc.array(fc.constantFrom('chairs', 'the', 'hall', 'März', '40', 'we', 'need'), { minLength: 4 });
    const property = fc.property(fc.array(words, { minLength: 2 }), fc.integer({ min: 20, max: 80 }), (all, width) => {
      const [first, ...rest] = all.map((each, number) => `Point ${number} is ${each.join(' ')}?`);
      const wrap = (text: string) => text.replace(new RegExp(`(.{${width}}\\S*) `, 'g'), '$1\n');
      const quoted = [wrap(first), 'We need the hall.', ...rest.map(wrap)].join('\n');
      const text = answersTo([first, ...rest].join('\n'), plain(`Done.\n\n${OUTLOOK}${quoted}`));
      expect(text).toBe(`Done.\n\n> ${first}\nWe need the hall.`);
    });
    fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test.each([
    'See below.',
    'I have answered below.',
    'Siehe unten.',
    'Voir ci-dessous.',
    'Te respondo entre líneas.',
    'Vedi sotto.',
    'Zie hieronder.',
    'Ответы ниже.',
    '回复见下。',
  ])('without the original, "%s" keeps the old mail', (note) => {
    expect(read(plain(`${note}\n\n${OUTLOOK}${ANSWERED}`), { Subject: 'Re: Chairs' }).text).toContain('1,200 euros');
  });

  test("the sender's initials mark an answer, except in mail from an earlier round", () => {
    const tagged = `${OUTLOOK}When could they come? [BO] In April.`;
    const textOf = (text: string) => read(plain(text), { Subject: 'Re: Chairs' }).text;
    expect(textOf(`Done.\n\n${tagged}`)).toBe('Done.\n\n> When could they come?\n[BO] In April.');
    expect(textOf(`Done.\n\n${OUTLOOK}Thank you.\n\n${tagged}`)).toBe('Done.');
  });
});

describe('mail whose text is inside a file', () => {
  const file = (filename: string, mimeType: string) => ({ filename, mimeType, content: Buffer.from('0123456789') });
  const ARMOUR = '-----BEGIN PGP MESSAGE-----\nVersion: Open-PGP\n\nhQEMA5x0\n=ab12\n-----END PGP MESSAGE-----';

  test.each([
    ['opaque-signed.eml', 'Hi Mia,\n\nCould you tell me whether the hall is free on 3 March?\n\nBen', undefined],
    [
      'opaque-signed-streamed.eml',
      'Grüß dich Mia,\n\nist der Saal im März frei?',
      [expect.objectContaining({ name: 'plan.pdf' })],
    ],
  ])('%s is read and answered', (name, text, attachments) => {
    const account = sandbox().setup();
    const message = account.google.mail.deliver(fixture(name));
    const [seen] = account.run().modelCalls.find(isSorting).emails;
    expect([seen.text, seen.attachments]).toEqual([text, attachments]);
    expect(account.drafts(message)).toHaveLength(1);
  });

  test.each<[string, Email, RegExp]>([
    ['S/MIME', { text: '', attachments: [file('smime.p7m', 'application/pkcs7-mime')] }, /encrypted/],
    ['PGP/MIME', { text: '', attachments: [file('version', 'application/pgp-encrypted')] }, /encrypted/],
    ['inline PGP', { text: ARMOUR }, /encrypted/],
    ['Microsoft 365', { text: 'Please sign in.', attachments: [file('m.rpmsg', 'application/x-rpmsg')] }, /encrypted/],
    ['confidential mode', { text: 'View the email', headers: { 'X-Gm-Locker': 'abc' } }, /protected page/],
    ['a broken winmail.dat', { text: '', attachments: [file('winmail.dat', 'application/ms-tnef')] }, /winmail\.dat/],
    ['a lone scan', { text: '', attachments: [file('scan.pdf', 'application/pdf')] }, /"scan\.pdf" was not read/],
  ])('%s is said to be unread, with a model or without', (_, email, cause) => {
    for (const account of [withoutModel(), sandbox().setup()]) {
      account.receive({ subject: 'The hall', ...email }).run();
      expect(account.labelsOf('The hall')).toEqual(['review']);
      expect(reasons(account).join()).toMatch(cause);
      expect(reasons(account).join()).not.toMatch(/asks nothing/);
    }
  });

  const number = (value: number) => Buffer.from(new Uint32Array([value]).buffer);
  const attribute = (id: number, ...data: Buffer[]) =>
    Buffer.concat([Buffer.of(1), number(id), number(Buffer.concat(data).length), ...data, Buffer.alloc(2)]);
  const property = (tag: number, value: Buffer) =>
    Buffer.concat([number(tag), number(1), number(value.length), value, Buffer.alloc(-value.length & 3)]);
  const namedFlag = Buffer.concat([number(0x8000000b), Buffer.alloc(16), number(0), number(0x8503), number(1)]);
  const properties = (body: Buffer) => attribute(0x69003, number(2), namedFlag, body);

  test.each([
    ['an attribute', attribute(0x2800c, Buffer.from('Café at ten?\0', 'latin1'))],
    ['a Unicode property', properties(property(0x1000001f, Buffer.from('Café at ten?\0', 'utf16le')))],
    ['HTML', properties(property(0x10130102, Buffer.from('<p>Caf&eacute; at ten?</p>')))],
  ])('text that winmail.dat holds as %s is read', (_, body) => {
    const content = Buffer.concat([number(0x223e9f78), Buffer.alloc(2), body]);
    const email = { text: '', attachments: [{ filename: 'winmail.dat', mimeType: 'application/ms-tnef', content }] };
    expect(sorterSaw(sandbox().setup().receive(email).run())).toBe('Café at ten?');
  });

  test('text beside winmail.dat is the message', () => {
    const email = { text: 'Agreed.', attachments: [file('winmail.dat', 'application/ms-tnef')] };
    expect(sorterSaw(sandbox().setup().receive(email).run())).toBe('Agreed.');
  });

  test('a signed file that is cut short or damaged is read or said to be unread', () => {
    const whole = Buffer.from(fixture('opaque-signed-streamed.eml').toString().split('\n\n')[1], 'base64');
    const position = fc.nat(whole.length - 1);
    const property = fc.property(position, fc.nat(255), fc.option(position), (at, byte, end) => {
      const damaged = Buffer.from(whole).fill(byte, at, at + 1);
      const message = read(leaf('application/pkcs7-mime', damaged.subarray(0, end ?? undefined), {}, 'smime.p7m'));
      expect(message.unread ?? message.text).not.toBe('');
    });
    fc.assert(property, { seed: 1, numRuns: 200 });
  });
});

describe('question marks', () => {
  test('a question in Arabic needs a reply', () => {
    const account = withoutModel();
    const message = account.google.mail.deliver(fixture('arabic-question.eml'));
    expect(account.run().labelsOf(message)).toEqual(['reply_needed']);
  });

  test.each([
    ['Urdu', 'شکریہ۔', 'کیا ہال خالی ہے؟', 'سلام۔'],
    ['Greek', 'Καλημέρα.', 'Είναι ελεύθερη η αίθουσα;', 'Ευχαριστώ.'],
    ['Greek with its own code point', 'Καλημέρα.', 'Έχετε Wi-Fi\u037e', 'Ευχαριστώ.'],
    ['Armenian', 'Բարև։', 'Դահլիճն ազա՞տ է։', 'Մերսի։'],
    ['Amharic', 'ሰላም።', 'አዳራሹ ነፃ ነው፧', 'አመሰግናለሁ።'],
    ['Hindi', 'नमस्ते।', 'क्या हॉल खाली है?', 'धन्यवाद।'],
    ['emoji', 'Hello.', 'Hall free in March❓', 'Bye.'],
  ])('%s: the question is told from the sentences around it', (_, before, question, after) => {
    expect(findAsks(`${before} ${question} ${after}`).map(({ sentence }) => sentence)).toEqual([question]);
  });

  test.each(['ห้องว่างไหมครับ', '3월에 홀을 빌릴 수 있을까요'])('"%s" asks without any mark', (text) => {
    expect(findAsks(text)).toHaveLength(1);
  });

  test.each(['It shipped; that is all;', 'const α = β;', 'كيف حالك؟'])('"%s" asks nothing', (text) => {
    expect(findAsks(text)).toEqual([]);
  });
});
