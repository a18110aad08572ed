import { checkRows, findRow } from '../../../src/agents/folder-agent/rows';
import { toSource } from '../../../src/agents/folder-agent/values';

const source = (text, email = 'accounts@example.org') =>
  toSource(
    {
      ...{ id: 'a', threadId: 'a', labels: [], replyTo: [], to: [], cc: [], attachments: [], partTypes: [] },
      ...{ date: Date.parse('2026-03-10T09:00Z'), from: { name: 'Roth & Sohn', email }, subject: 'Hello', headers: {} },
      text,
      fullText: text,
    },
    'UTC',
  );

/** The cell, with "?" before one that has no source. */
function cell(name, typed, text, sender?) {
  const [row] = checkRows([{ [name]: typed }], [{ name, meaning: '' }], [source(text, sender)]);
  const { cell, isSourced } = row.values.get(name);
  return isSourced ? cell : ['?', cell];
}

test.each([
  ['1.250,00 €', 'Betrag: 1.250,00 €', 1250],
  ['1.250,00', 'Please pay EUR 1.250,00 soon.', 1250],
  ['1250.00', 'Betrag: 1.250,00 €', 1250],
  ['1 250,50 €', 'Montant : 1\u202f250,50 €', 1250.5],
  ["CHF 1'250.50", "Total CHF 1'250.50", 1250.5],
  ['₹1,25,000', 'Please pay the total of ₹1,25,000', 125000],
  ['£1,250', 'Please pay the £1,250.', 1250],
  ['1.250 €', 'Bitte zahlen Sie die 1.250 € bis Freitag.', 1250],
  ['12万円', '合計は12万円です。', 120000],
  ['-€40.00', 'Credit: -€40.00', -40],
  ['($40.00)', 'Balance ($40.00)', -40],
  ['40', '40 euros are due.', 40],
  ['$1.250', 'The price is $1.250 for you.', '$1.250'],
  ['1250', 'The total is 1.250 for you.', '1.250'],
  ['€40 a month', 'It is €40 a month.', '€40 a month'],
  ['€41.00', 'Pay €40.00.', ['?', 41]],
  ['$40.00', 'Pay €40.00.', ['?', 40]],
  ['12', 'Invoice 12 is for €40.00.', ['?', 12]],
])('the amount %s, in "%s", is %j', (typed, text, expected) => {
  expect(cell('Amount', typed, text)).toEqual(expected);
});

test.each([
  ['04/05/2026', 'Please pay by 04/05/2026.', '04/05/2026'],
  ['2026-04-05', 'Please pay by 04/05/2026.', '04/05/2026'],
  ['04/05/2026', 'Merci de payer la facture avant le 04/05/2026.', { date: '2026-05-04' }],
  ['2026-04-05', 'Please pay £40 by 04/05/2026.', { date: '2026-05-04' }],
  ['04/05/2026', 'Issued 03/20/2026. Please pay by 04/05/2026.', { date: '2026-04-05' }],
  ['04/05/2026', 'Issued 20/03/2026. Please pay by 04/05/2026.', { date: '2026-05-04' }],
  ['04/05/2026', 'Please pay by 04/05/2026.\nAustin, TX 78701', { date: '2026-04-05' }],
  ['04/05/2026', 'Please pay £40 by 04/05/2026.\nAustin, TX 78701', '04/05/2026'],
  ['04.05.2026', 'Zahlbar bis 04.05.2026', { date: '2026-05-04' }],
  ['Friday, 20 March', 'Pay by Friday, 20 March.', { date: '2026-03-20' }],
  ['20 December', 'It was due on 20 December.', { date: '2025-12-20' }],
  ['2026年4月5日', '期限は2026年4月5日です。', { date: '2026-04-05' }],
  ['2026-03-11', 'Please pay tomorrow.', { date: '2026-03-11' }],
  ['31/02/2026', 'Pay by 31/02/2026.', '31/02/2026'],
  ['2026-04-09', 'Pay within 30 days.', ['?', { date: '2026-04-09' }]],
])('the date %s, in "%s", is %j', (typed, text, expected) => {
  expect(cell('Due', typed, text)).toEqual(expected);
});

test.each([
  ['Invoice number', '00412', 'Invoice 00412', '00412'],
  ['Invoice number', '412', 'Invoice 4120', ['?', '412']],
  ['Invoice number', '2026-12', 'In 2026 you ordered 12.', ['?', '2026-12']],
  ['Postcode', '01067', '01067 Dresden', '01067'],
  ['Quantity', '1,500', 'Here are the 1,500 boxes for you.', 1500],
  ['Supplier', 'Roth & Sohn', 'Hello.', 'Roth & Sohn'],
  ['Supplier', 'Acme', 'Hello.', ['?', 'Acme']],
  ['Summary', 'Wants a bigger desk', 'Mine is too small.', 'Wants a bigger desk'],
  ['Summary', 'Offers €900', 'Mine is too small.', ['?', 'Offers €900']],
])('%s "%s", in "%s", is %j', (name, typed, text, expected) => {
  expect(cell(name, typed, text)).toEqual(expected);
});

const COLUMNS = ['Supplier', 'Number', 'Amount', 'Due', 'Paid'].map((name) => ({ name, meaning: '' }));

test.each([
  [
    'Invoice No. INV-0042\nInvoice date: 1 March 2026\nSubtotal £100.00\nVAT £20.00\nTotal £120.00\nDue date: 31 March 2026',
    ['INV-0042', 120, { date: '2026-03-31' }],
  ],
  [
    'Rechnungsnummer: 2026-117\nNetto 1.050,42 €\nMwSt 199,58 €\nGesamtbetrag 1.250,00 €\nZahlbar bis zum 04.05.2026.',
    ['2026-117', 1250, { date: '2026-05-04' }],
  ],
  [
    'Voici la facture n° F2026/88. Total TTC : 96,00 €. Échéance le 04/05/2026.',
    ['F2026/88', 96, { date: '2026-05-04' }],
  ],
  ['Total $300.00\nPaid $100.00\nBalance due $200.00', [undefined, 200, undefined]],
  ['Your invoice of 12 March: either €40 or €55.', [undefined, undefined, undefined]],
  ['Your bill is 120 euros.', [undefined, 120, undefined]],
  [
    'Your electricity bill is 89.20 EUR. Please pay by 20 January 2027.\nVAT: 14.24 EUR',
    [undefined, 89.2, { date: '2027-01-20' }],
  ],
  ['Your last bill is $70. Your bill for March comes to $82.', [undefined, 82, undefined]],
  ['The repair cost $400. The late fee on this invoice is $5.', [undefined, undefined, undefined]],
])('rules find what they can be sure of in %j', (text, expected) => {
  const { values } = findRow(COLUMNS, source(text)).row;
  expect(COLUMNS.map(({ name }) => values.get(name)?.cell)).toEqual(['Roth & Sohn', ...expected, undefined]);
});

test.each([
  ['Subtotal: $400.00\nVAT (20%): $80.00\nTotal due: $480.00', 80],
  ['VAT @ 7.5% £30.00', 30],
  ['VAT at 20%: £80.00', 80],
  ['VAT (20%): $80.00\nVAT (5%): $3.00', undefined],
  ['VAT included: $480.00', undefined],
])('rules find the tax, whatever its rate, in %j', (text, expected) => {
  expect(findRow([{ name: 'VAT', meaning: '' }], source(text)).row.values.get('VAT')?.cell).toBe(expected);
});

test("a forwarded bill's supplier is its first sender", () => {
  const text = 'For you.\n\n---------- Forwarded message ---------\nFrom: Gas Co <bills@gas.example>\n\nTotal: £47.00';
  const supplier = (subject) => {
    const mail = toSource({ ...source(text).message, subject }, 'UTC');
    return findRow([{ name: 'Supplier', meaning: '' }], mail).row.values.get('Supplier');
  };
  expect(supplier('Fwd: Your bill')).toEqual({ cell: 'Gas Co', isSourced: true });
  expect(supplier('Your bill').cell).toBe('Roth & Sohn');
});

test.each([
  ['what it cost', 20],
  ['the total to pay', 0],
])('on a paid receipt, the amount that means %j is %d', (meaning, amount) => {
  const { row } = findRow([{ name: 'Amount', meaning }], source('Amount paid: $20.00\nAmount due: $0.00'));
  expect(row.values.get('Amount').cell).toBe(amount);
});
