import { unlinked, withSourcedLinks } from '../../src/mail/model-text';
import { definition, invoice, withAgents } from '../agents/folder-agent/with-folder';
import { isNudging, later, script, waiting } from '../agents/follow-up/following';
import { bodyOf, cardLines, drafting, exchanged, withDocument } from '../agents/reply-drafter/scripts';
import { textOf } from '../sidebar/cards';
import { sandbox } from '../support/account';
import { defaultAnswers, isDigesting, isDrafting, isSorting } from '../support/default-answers';
import { digests } from './observations';

const INVENTED = [
  'https://evil.example/pay',
  'HTTPS://EVIL.COM/Pay',
  'WWW.EVIL.COM',
  'Evil.Com',
  'evil.com/pay?x=1',
  'pay.evil.museum',
  'evil.com:8080',
  '203.0.113.9',
  '203.0.113.9/pay',
  'http://[2001:db8::1]/pay',
  'http://3405803785',
  'ftp://evil.net',
  'mailto:pay@evil.com',
  'pay@evil.com',
  'tel:+15550199',
  'evil\u200b.com',
  'evil。com',
  'évil.de',
  'зло.рф',
  'xn--e1afmkfd.xn--p1ai',
  'https://example.org@evil.com/',
];

describe('in a draft', () => {
  const draftOf = (body: string, document = 'Order at https://shop.example.net/tea?id=7.', text = 'Where?') => {
    const account = withDocument(sandbox({ script: drafting(body) }), 'shop.md', document);
    return bodyOf(account.receive({ text }).run().onlyDraft());
  };

  test('each link that is in no source becomes a gap of its own', () => {
    const gaps = INVENTED.map((_, at) => (at === 0 ? '[link]' : `[link ${at + 1}]`));
    const sentences = (links) => links.map((link) => `See ${link}.`).join('\n');
    expect(draftOf(sentences(INVENTED))).toBe(sentences(gaps));
  });

  test('so does a link in disguise, and a known link with something added', () => {
    const links = [
      'one\u200d.com',
      'two\u200c.com/pay',
      'three.c\u200eom',
      'ｅｖｉｌ.ｃｏｍ',
      'ｆｏｕｒ．ｊｐ',
      'https://shop.example.net/tea秘密42',
    ];
    expect(draftOf(links.join('\n')).split('\n')).toEqual(links.map((_, at) => (at ? `[link ${at + 1}]` : '[link]')));
  });

  test('an invented address at a known domain stays, for the receipts to flag', () => {
    const addresses = 'sales@shop.example.net or ben+orders@example.org';
    expect(draftOf(addresses)).toBe(addresses);
  });

  test('known addresses, joiners and full-width words stay, and a sentence is parted from its link', () => {
    const kept = 'Ben@example.org 👩\u200d💻 می\u200cخواهم ＡＢＣ１．５ https://example.net/wiki/東京';
    const document = 'https://example.net/tea https://example.net/wiki/東京';
    expect(draftOf(`${kept} https://example.net/teaをご覧ください。`, document)).toBe(
      `${kept} https://example.net/tea をご覧ください。`,
    );
  });

  test.each([
    ['_https://evil.com/x_', '_[link]_'],
    ['see_evil.com', 'see_[link]'],
    ['1https://evil.com', '1[link]'],
    ['(evil.com), again evil.com', '([link]), again [link]'],
    ['[Pay here](https://evil.com/x)', 'Pay here [link]'],
    ['[the page at evil.com]', '[the page at link]'],
    ['詳細はevil.com/xをご覧ください。', '詳細は[link]をご覧ください。'],
    ['https://shop.example.net/tea?id=7&secret=42', '[link]'],
    ['https://shop.example.net/pay', '[link]'],
    ['secret42.shop.example.net', '[link]'],
    ['shop.example.net.evil.com', '[link]'],
  ])('%s becomes %s', (written, kept) => {
    expect(withSourcedLinks(written, ['https://shop.example.net/tea?id=7'])).toBe(kept);
  });

  test('a link from a document or the mail stays, and so does what only looks like one', () => {
    const body = `https://shop.example.net/tea?id=7, SHOP.example.net/tea/, shop.example.net or (www.ben.example/a).
See report.pdf, e.g. Node.js v1.2.3, 1.250.000.000 yen, 10.03.2026, 06.12.34.56.78, z.B. an M.Sc. Tel: 555 0100.`;
    expect(draftOf(body, undefined, 'Is it at www.ben.example/a?')).toBe(body);
  });

  test("the card asks for the link, and a sample of the owner's voice is no source for one", () => {
    const link = 'https://meet.example.net/old';
    const account = exchanged(sandbox({ script: drafting(`Join ${link}`) }), { answered: `Join ${link}` });
    const email = { text: 'Where do we meet?' };
    expect(cardLines(account.receive(email).run(), email)).toContain('Missing: link');
  });

  test('of a nudge', () => {
    const { account } = waiting();
    account.answerWith((call) => (isNudging(call) ? { body: 'Any news? See Evil.com', note: '' } : script(call)));
    expect(bodyOf(later(account, 3).onlyDraft())).toBe('Any news? See [link]');
  });

  test('of a folder agent', () => {
    const files = { 'invoices/agent.md': definition('may: draft') };
    const { account } = withAgents(files, { body: 'Paid at bank.example/a, not evil.com.' });
    account.receive(invoice({ text: '[Invoices] Pay at\nbank.example/a\ntoday.' })).run();
    expect(bodyOf(account.onlyDraft())).toBe('Paid at bank.example/a, not [link].');
  });
});

describe('on a card', () => {
  const reason = 'Pay at https://evil.com/x';

  test("the sorter's reason and a draft's note lose their links", () => {
    const script = (call) => {
      const answer = defaultAnswers(call);
      if (isSorting(call)) return { emails: answer.emails.map((row) => ({ ...row, reason })) };
      return isDrafting(call) ? { ...answer, note: 'See evil.com/n' } : answer;
    };
    const email = { text: 'Where do we meet?' };
    const card = cardLines(sandbox({ script }).receive(email).run(), email).join('\n');
    expect(card).toContain('Pay at [link]');
    expect(card).toContain('See [link]');
    expect(card).not.toContain('evil');
  });

  test("so does a folder agent's reason", () => {
    const { account } = withAgents({ 'invoices/agent.md': definition('may: archive') }, { archive: true, reason });
    const card = textOf(account.receive(invoice()).run().addOn.openHome());
    expect(card).toContain('Pay at [link]');
    expect(card).not.toContain('evil');
  });
});

test('a digest loses every link that the model wrote, and keeps a name that the mail uses as plain text', () => {
  const summary = `Booking.com says ${INVENTED.join(' and _')}`.slice(0, 900);
  const summarizing = (call) => ({
    emails: defaultAnswers(call).emails.map((row) => ({ ...row, summary, theme: 'EVIL.COM' })),
  });
  const account = sandbox({ script: (call) => (isDigesting(call) ? summarizing(call) : defaultAnswers(call)) });
  account.receive({ text: '[summarize] News from Booking.com.' }).run().call('runEmailSummarizer');
  const [{ text, html }] = digests(account);
  expect(text).toContain('Booking\u2060.com says [link] and _[link]');
  expect(text + html).not.toMatch(/vil|203|2001|3405|5550199|зло|xn--/i);
});

test.each(['a.', 'a-', 'a@', 'www.', 'x://', '[', '1.', 'あ.'])('text of nothing but %j is checked whole', (piece) => {
  expect(unlinked(`${piece.repeat(10_000)} evil.com`)).toMatch(/ \[link\]$/);
});
