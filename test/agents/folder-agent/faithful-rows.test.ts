import { definition, invoice, withAgents } from './with-folder';

const BILLS = 'may: record, file\ncolumns: Supplier, Number, Amount, Due\npath: {Supplier}';
const row = (cells) => ({ Supplier: '', Number: '', Amount: '', Due: '', ...cells });
const agent = (rows, settings?) =>
  withAgents({ 'invoices/agent.md': definition(BILLS) }, { rows: rows.map(row) }, settings).account;
const mail = (text, content?) =>
  invoice({
    from: 'Booking.com <ann@booking.com>',
    text: `[Invoices] ${text}`,
    attachments: content ? [{ filename: 'bill.txt', mimeType: 'text/plain', content }] : [],
  });
const cellsIn = (account) => account.google.rows().map(({ cells }) => cells);
const pathsIn = (account) => account.google.filed().map(({ path }) => path);

test.each([
  ['Supplier', 'Booking.com', 'Your stay.', 'Booking.com', ''],
  ['Amount', '£50.00', 'Total -£50.00', '-50', ''],
  ['Amount', '£80.00', 'Total (£80.00)', '-80', ''],
  ['Amount', '£80.00', 'Total - £80.00', '80', ''],
  ['Amount', '£80.00', 'The balance (£80.00) is due.', '80', ''],
  ['Amount', '-£50.00', 'Total £50.00', '-50', 'Amount: no source in the mail.'],
  ['Due', '04/05/2026', 'Total $500 (about £390). Due 04/05/2026', '04/05/2026', 'Due: can be read in two ways.'],
])('%s given as %s for "%s" is recorded as %s', (column, typed, text, cell, doubt) => {
  const account = agent([{ [column]: typed }]).receive(mail(text));
  expect(cellsIn(account.run(2))).toMatchObject([{ [column]: cell, 'To check': doubt }]);
});

test("the files of two suppliers' rows go under Unknown, and a file that was cut is named", () => {
  const account = agent([{ Supplier: 'Acme' }, { Supplier: 'Roth' }]);
  account.receive(mail('From Acme and Roth.', 'A line of the bill.\n'.repeat(500))).run(2);
  expect(pathsIn(account)).toEqual(['Mailroom files/Unknown/bill.txt']);
  expect(cellsIn(account)[0]['To check']).toBe('Only part of "bill.txt" was read.');
});

test('the rows of a long thread say that its older mails were not read', () => {
  const account = agent([{ Amount: '£5.00' }]);
  const first = mail('Total £5.00');
  account.receive(first);
  for (let count = 0; count < 10; count++) account.receive({ ...mail('Total £5.00'), inReplyTo: first });
  expect(cellsIn(account.run(2))).toMatchObject([{ 'To check': "Only the thread's 10 newest mails were read." }]);
});

test('a reminder adds no row and no file, but a corrected bill of the same size does', () => {
  const account = agent([], { MODEL_PROVIDER: 'none' });
  const first = mail('Attached.', 'Total £50.00');
  account.receive(first).run(2);
  for (const content of ['Total £50.00', 'Total £60.00'])
    account.receive({ ...mail('Again.', content), inReplyTo: first }).run(2);
  expect(cellsIn(account).map(({ Amount }) => Amount)).toEqual(['50', '60']);
  expect(pathsIn(account)).toHaveLength(2);
});

test('a reminder that brings the same bill and a statement adds only the statement', () => {
  const account = agent([], { MODEL_PROVIDER: 'none' });
  const first = mail('Attached.', 'Total £50.00');
  const attachments = [...first.attachments, { filename: 'statement.txt', mimeType: 'text/plain', content: 'Overdue' }];
  account.receive(first).run(2);
  account.receive({ ...mail('Again.'), attachments, inReplyTo: first }).run(2);
  expect(pathsIn(account).map((path) => path.split('/').at(-1))).toEqual(['bill.txt', 'statement.txt']);
});
