import { estimateTokens, joinLayers, knowledgeLayers, retrievedLayers } from '../../src/core/prompt';
import { DRAFTER, mail, world } from './fake-drive';

const OWN = 'agents/reply-drafter';
const brief = (files) => world(files).open().brief(DRAFTER);
const names = (documents) => documents.map(({ name }) => name);
const FILLER = 'Orders are packed by the team, and delivery of each product follows the usual terms and prices. ';

function promptFor(briefing, topic) {
  const own = briefing.about(topic);
  return joinLayers([...knowledgeLayers('DRAFTER', own, briefing.global), ...retrievedLayers(own)]);
}

describe('60 documents of 60 sections', () => {
  const facts = {
    '41.17': 'A cracked carafe is replaced free for 26 months.',
    '7.3': 'Invoices can be paid in Norwegian kroner.',
    '12.59': '北海道への送料は一律980円です。',
    '13.1': '发票可以在收货后三十天内申请。',
    '30.30': 'Die Versandkosten nach Österreich betragen 9 Euro.',
  };
  const section = (d, s) => `## Clause ${s}\n${FILLER.repeat(2)}${facts[`${d}.${s}`] ?? `Item ${d}x${s}.`}`;
  const document = (_, d) => [
    `knowledge/manual-${d}.md`,
    Array.from({ length: 60 }, (_, s) => section(d, s)).join('\n\n'),
  ];
  const briefing = brief({ ...Object.fromEntries(Array.from({ length: 60 }, document)), 'user.md': 'I am Mia.' });
  const questions = [
    ['Hello team, the delivery of my order was fine, but the carafe has a crack. Do you replace it?', '41.17'],
    ['Could I pay the invoice in kroner?', '7.3'],
    ['北海道まで送料はいくらですか。', '12.59'],
    ['请问怎么申请发票？', '13.1'],
    ['Was kostet der Versand nach Osterreich?', '30.30'],
  ];

  test.each(questions)('"%s" finds its passage, with the name of the document', (question, key) => {
    const prompt = promptFor(briefing, mail(question));
    expect(prompt).toContain(facts[key]);
    expect(prompt).toContain(`--- manual-${key.replace('.', '.md › Clause ')} ---`);
    expect(prompt).toContain('I am Mia.');
    expect(estimateTokens(prompt)).toBeLessThan(9200);
  });

  test('every email of a large batch gets its passage, within the budget', () => {
    const others = Array.from({ length: 40 }, (_, n) => `Clause ${n} of manual ${n}: ${FILLER}`);
    const prompt = promptFor(briefing, { texts: [...others, ...questions.map(([text]) => text)], aliases: [] });
    for (const fact of Object.values(facts)) expect(prompt).toContain(fact);
    expect(estimateTokens(prompt)).toBeLessThan(9200);
  });

  test('a second question is not crowded out by the first', () => {
    const prompt = promptFor(briefing, mail(`My cracked carafe: is it replaced free? ${FILLER} And kroner?`));
    expect(prompt).toContain(facts['41.17']);
    expect(prompt).toContain(facts['7.3']);
  });
});

test('knowledge that fits goes in whole, the same for every email, and can still be searched', () => {
  const briefing = brief({ 'knowledge/a.md': FILLER.repeat(100), [`${OWN}/knowledge/b.md`]: '# Kites\nRed.' });
  expect(promptFor(briefing, mail('kites'))).toBe(promptFor(briefing, mail('orders')));
  expect(names(briefing.about(mail('')).documents)).toEqual(['b.md']);
  expect(names(briefing.search(mail('a kite')))).toEqual(['b.md › Kites']);
});

test('a row of a long Sheet comes with the names of its columns', () => {
  const text = ['sku,price', ...Array.from({ length: 4000 }, (_, n) => `K${n},${n}.50`)].join('\n');
  const [passage] = brief({ 'knowledge/Prices': { kind: 'sheet', text } }).about(mail('Price of K3210?')).passages;
  expect(passage.text).toMatch(/^sku,price\n.*K3210,3210.50/s);
});

describe.each([
  ['short', 'Wholesale is 4 euros.'],
  ['long', `Wholesale is 4 euros.\n\n${FILLER.repeat(300)}`],
])('%s knowledge for one alias', (_, text) => {
  test.each([
    ['a subfolder', { [`${OWN}/knowledge/Sales@example.com/2026/p.md`]: text }],
    ['a global subfolder', { 'knowledge/sales@example.com/p.md': text }],
    [
      'its front matter',
      { 'knowledge/p.md': `---\nAlias: [sales@example.com](mailto:sales@example.com)\n---\n${text}` },
    ],
    ['agent.md', { [`${OWN}/knowledge/p.md`]: text, [`${OWN}/agent.md`]: '---\nalias: sales@\n---' }],
  ])('limited by %s informs mail to that alias alone', (_, files) => {
    const briefing = brief(files);
    const [toSales, toMia] = ['sales@example.com', 'mia@example.com'].map((to) => mail('Wholesale?', to));
    expect(promptFor(briefing, toSales)).toContain('4 euros');
    expect(briefing.search(toSales)[0].text).toContain('4 euros');
    expect([promptFor(briefing, toMia), briefing.search(toMia)]).toEqual(['', []]);
  });
});

test('a document whose limit to an alias cannot be read informs no mail', () => {
  const briefing = brief({ 'knowledge/p.md': '---\nalias: sales@example.com\nWholesale is 4 euros.' });
  expect(promptFor(briefing, mail('Wholesale?', 'mia@example.com'))).toBe('');
});

test.each([
  ['I would like a refund, please.', ['refunds.md']],
  ['Can I have my money back?', ['refunds.md']],
  ['返品したいです。', ['henpin.md']],
  ['Will you speak at our conference?', ['talks.md']],
  ['Hello, a customer asks if we can have lunch. Thanks!', []],
])('for "%s" the skills are %j', (text, expected) => {
  const briefing = brief({
    [`${OWN}/skills/refunds.md`]: '---\nwhen: a customer asks for their money back\n---\nAsk for the order number.',
    [`${OWN}/skills/henpin.md`]: '---\nwhen: 返品の依頼があったとき\n---\n注文番号を聞く。',
    [`${OWN}/skills/talks.md`]: 'When invited to speak at a conference, ask for the date and the fee.',
  });
  expect(names(briefing.about(mail(text)).skills)).toEqual(expected);
});
