import { OWNER } from '../../support/account';
import { httpFailure } from '../../support/scripted-model';
import { definition, invoice, isBeating, withAgents } from './with-folder';

const DAY = 86_400_000;
const REPORT = { report: 'One is unpaid.', emails: [{ id: 'm1', line: '40 euros' }] };

const files = (may) => ({
  'invoices/agent.md': definition(`may: ${may}\nschedule: Wednesday at 8:00`),
  'invoices/heartbeat.md': 'List what {{ owner.name }} has to pay.',
});

/** It is Tuesday, and an invoice has been sorted. */
const withInvoice = (answer = REPORT, settings = {}, may = 'report') =>
  withAgents(files(may), answer, settings).account.receive(invoice()).run();

const reports = (account) => account.sent().filter(({ subject }) => subject === 'Mailroom: Invoices');

test('it reports once for each occasion, and not as each thread arrives', () => {
  const account = withInvoice();
  expect(reports(account)).toEqual([]);
  expect(reports(account.advance(DAY).run(3))).toMatchObject([
    { to: [{ address: OWNER }], text: expect.stringMatching(/One is unpaid\.\s+- Invoice 12\s+Ben Ortiz: 40 euros/) },
  ]);
  expect(account.modelCalls.find(isBeating).user).toContain('List what Mia Keller has to pay.');
  expect(reports(account.advance(DAY).run())).toHaveLength(1);
  expect(reports(account.advance(6 * DAY).run(2))).toHaveLength(2);
});

test('it reports at once when its instructions ask for that', () => {
  expect(reports(withInvoice({ ...REPORT, askedToReportNow: true }))).toHaveLength(1);
});

test('with nothing to tell, or without leave to report, no mail is sent', () => {
  expect(reports(withInvoice({}).advance(DAY).run())).toEqual([]);
  expect(reports(withInvoice(REPORT, {}, 'label').advance(DAY).run())).toEqual([]);
});

test('with no mail and no rows, no model is asked', () => {
  const account = withAgents(files('report'), REPORT).account.run().advance(DAY).run();
  expect(account.modelCalls.filter(isBeating)).toEqual([]);
  expect(reports(account)).toEqual([]);
});

test.each([
  [
    'no label',
    { 'invoices/agent.md': '---\nname: Invoices\nmay: report\nschedule: Wednesday at 8:00\n---\nRemind me.' },
  ],
  ['notes of its own', { 'invoices/knowledge/standing.md': 'The rent is due on Thursdays.' }],
])('an agent with %s reports without any mail', (_, own) => {
  const { account } = withAgents({ ...files('report'), ...own }, { report: 'Pay the rent.', emails: [] });
  expect(reports(account.run().advance(DAY).run())).toMatchObject([{ text: expect.stringContaining('Pay the rent.') }]);
});

test.each([
  [[], /No rows are recorded yet.*40 euros are due/s],
  [[{ Amount: '40 euros' }], /a row of your own sheet.*"row":\{"Amount"/s],
])('having recorded %j, the model is told whether it reads rows or emails', (rows, told) => {
  const account = withInvoice({ ...REPORT, rows }, {}, 'record, report\ncolumns:\n- Amount: the total');
  const { system, user } = account.advance(DAY).run().modelCalls.find(isBeating);
  expect(system + user).toMatch(told);
});

test('without a model, the words of "when" choose the category and the report is a plain list', () => {
  const account = withInvoice(REPORT, { MODEL_PROVIDER: 'none' }).advance(DAY).run();
  expect(reports(account)).toMatchObject([{ text: expect.stringMatching(/without a model\.\s+- Invoice 12/) }]);
});

test('a report that falls due while the model is down is sent afterwards', () => {
  const account = withInvoice().answerWith(() => httpFailure(503));
  expect(reports(account.advance(DAY).run())).toEqual([]);
  account.answerWith(() => REPORT).advance(DAY);
  expect(reports(account.run(2))).toHaveLength(1);
});

test.each(['kill-before', 'kill-after', 'lose-answer'])('%s at the send still gives one report', (kind) => {
  const account = withInvoice().advance(DAY);
  const { operations } = account.attempt(({ name }) => (name.includes('messages/send') ? { kind } : undefined));
  expect(operations.some(({ name }) => name.includes('messages/send'))).toBe(true);
  expect(reports(account.advance(600_000).run(2))).toHaveLength(1);
});
