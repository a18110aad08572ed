import { DAY } from '../../../src/testing';
import { textOf } from '../../sidebar/cards';
import { definition, invoice, isBeating, isDeciding, withAgents } from './with-folder';

const COLUMNS = 'columns:\n- Supplier: who\n- Amount: the total\n- Due: when\n- Paid: leave empty';
const BILLS = `may: record, file\n${COLUMNS}\npath: {Supplier}/{year}`;
const ROW = { Supplier: 'Roth', Amount: '1.250,00 €', Due: '04/05/2026', Paid: '' };
const HOOK = { NOTIFY_URL: 'https://hooks.slack.com/services/T/B/x' };

const attached = (text) => [{ filename: 'bill.txt', mimeType: 'text/plain', content: text }];
const bill = (fields = {}) =>
  invoice({ attachments: attached('Roth\nGesamtbetrag 1.250,00 €\nZahlbar bis 04/05/2026'), ...fields });
const agentThat = (frontMatter, answer, settings?, options?) =>
  withAgents(
    { 'invoices/agent.md': definition(frontMatter), 'invoices/heartbeat.md': 'Which are unpaid?' },
    answer,
    settings,
    options,
  ).account;
const cellsIn = (account) => account.google.rows().map(({ cells }) => cells);
const pathsIn = (account) => account.google.filed().map(({ path }) => path);

test('a bill is recorded from its attachment and filed by supplier, once', () => {
  const account = agentThat(BILLS, { rows: [{ ...ROW, Paid: 'yes' }] });
  const mail = account.deliver(bill());
  account.run(2).owner.unlabel(mail, 'Invoices');
  account.run().owner.label(mail, 'Invoices');
  expect(cellsIn(account.run())).toMatchObject([
    { Supplier: 'Roth', Amount: '1250', Currency: 'EUR', Due: '2026-05-04', Paid: '', 'To check': '' },
  ]);
  expect(pathsIn(account)).toEqual(['Mailroom files/Roth/2026/bill.txt']);
});

test("the thread's card says what the agent did with it", () => {
  const account = agentThat(BILLS, { rows: [ROW] });
  const { id } = account.deliver(bill());
  expect(textOf(account.run().addOn.openMessage(id))).toContain('Invoices\nAdded a row\nFiled 1 attachment\n');
});

test('the home card counts its work in plain words', () => {
  const account = agentThat(BILLS, { rows: [ROW, { ...ROW, Amount: '99 €' }] }).receive(bill());
  const home = textOf(account.run().addOn.openHome());
  expect(home).toContain('Also done\n2 rows, 1 filed mail');
  expect(home).toMatch(/Takes back .*2 rows/);
});

test('one mail may give several rows, and an invented value is marked and names no folder', () => {
  const account = agentThat(BILLS, { rows: [{ ...ROW, Supplier: '../Acme', Amount: '99 €' }, ROW] });
  expect(cellsIn(account.receive(bill()).run()).map((cells) => cells['To check'])).toEqual([
    'Supplier: no source in the mail. Amount: no source in the mail.',
    '',
  ]);
  expect(pathsIn(account)).toEqual(['Mailroom files/Unknown/2026/bill.txt']);
});

test('with no model it files, and records what rules find in each mail of a thread', () => {
  const account = agentThat(BILLS, {}, { MODEL_PROVIDER: 'none' });
  const first = bill({ text: 'Here is the unpaid invoice.' });
  account.receive(first).owner.reply(first, 'I will pay the total of 5 € extra.');
  account.run().receive({ inReplyTo: first, text: 'Thank you.' }).run();
  account.receive({ inReplyTo: first, text: 'A second one. Total: 30,00 €' }).run();
  expect(cellsIn(account)).toMatchObject([{ Amount: '1250', Due: '2026-05-04' }, { Amount: '30' }]);
  expect(pathsIn(account)).toEqual(['Mailroom files/Ben Ortiz/2026/bill.txt']);
});

test('a bill that the model never answers about is filed and recorded by rules', () => {
  const account = agentThat(BILLS, { rows: 'nonsense' }).receive(bill());
  for (let day = 0; day < 3; day++) account.run().advance(DAY);
  expect([cellsIn(account.run()), pathsIn(account).length]).toMatchObject([[{ Amount: '1250' }], 1]);
});

test('an agent that only files asks no model', () => {
  const account = agentThat('may: file').receive(bill()).run();
  expect(pathsIn(account)).toEqual(['Mailroom files/Invoices/2026/bill.txt']);
  expect(account.modelCalls.filter(isDeciding)).toEqual([]);
});

test("the heartbeat goes by the sheet's rows, the owner's edits included", () => {
  const rows = Array.from({ length: 45 }, () => ROW);
  const answer = { rows, report: 'One is unpaid.', emails: [{ id: 'r45', line: 'Pay it' }] };
  const account = agentThat(`may: record, report\n${COLUMNS}\nschedule: Wednesday at 8:00`, answer);
  const mail = account.deliver(bill());
  const sheet = account
    .run(2)
    .drive.files()
    .find(({ name }) => name === 'Mailroom: Invoices');
  account.google.sheets.tabs(sheet.id)[0].rows[1][3] = { value: 'by cheque' };
  const [report] = account
    .advance(DAY)
    .run()
    .sent()
    .filter(({ subject }) => subject === 'Mailroom: Invoices');
  const { emails } = account.modelCalls.find(isBeating);
  expect(emails).toHaveLength(45);
  expect(emails[0].row).toMatchObject({ Amount: '1250', Due: '2026-05-04', Paid: 'by cheque' });
  expect(report.html.match(/href="[^"]*"/g)).toEqual([
    expect.stringContaining(mail.threadId),
    expect.stringContaining(sheet.id),
  ]);
});

test('a notice marks what the mail does not say, and old mail gives none', () => {
  const account = agentThat('may: notify', { notice: '40 euros now, 900 euros later' }, HOOK);
  account.receive(invoice(), invoice({ date: account.google.now() - 2 * DAY })).run(2);
  expect(account.google.notices().map(({ text }) => text.split('\n')[0])).toEqual([
    expect.stringContaining('Invoices: 40 euros now, 900 euros (?) later'),
  ]);
});

test('its task has the date of the mail, and is completed when the label comes off', () => {
  const account = agentThat('may: task', { task: 'Pay Roth', due: '2026-04-05' }, {}, { optIns: ['tasks'] });
  const mail = account.deliver(bill());
  expect(account.run().google.tasks.all()).toMatchObject([{ title: 'Pay Roth', due: '2026-05-04', done: false }]);
  account.owner.unlabel(mail, 'Invoices');
  expect(account.run().google.tasks.all()).toMatchObject([{ done: true }]);
});

test('it stars a thread and marks it as read', () => {
  const account = agentThat('may: star, read', { star: true, read: true });
  const mail = account.deliver(invoice());
  const marks = () => ({ starred: account.isStarred(mail), unread: account.isUnread(mail) });
  expect(marks()).toEqual({ starred: false, unread: true });
  account.run();
  expect(marks()).toEqual({ starred: true, unread: false });
});

test("a rent that its draft invents is flagged on the thread's card", () => {
  const account = agentThat('may: draft', { body: 'The rent is 950 euros.' });
  const mail = account.deliver(invoice({ text: '[Invoices] What is the rent?' }));
  expect(account.run().onlyDraft().text).toContain('950 euros');
  const card = textOf(account.addOn.openMessage(mail.id));
  expect(card).toMatch(/950 euros[\s\S]*no source|no source[\s\S]*950 euros/i);
  expect(card).toContain('[Refine');
});
