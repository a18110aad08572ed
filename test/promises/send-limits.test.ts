import { DAY, HOUR } from '../../src/testing/sandbox/limits';
import { definition, invoice, withAgents } from '../agents/folder-agent/with-folder';
import { sandbox } from '../support/account';
import { digests, mailFor, many } from './observations';

const reporting = () => withAgents({ 'invoices/agent.md': definition('may: report') }, { report: 'Pay it.' }).account;
const reports = (account) => account.sent().filter(({ subject }) => subject.includes('Invoices'));
const timesReported = (account, mail) =>
  reports(account)
    .map(({ text }) => text)
    .join()
    .split(account.threadId(mail)).length - 1;

test('a flood of reports is merged, each is sent once, and the digest still goes out', () => {
  const invoices = many(150, (number) => invoice({ subject: `Invoice ${number}` }));
  const account = reporting().receive(...invoices, mailFor('summarize'));
  account.run(12).advance(DAY).run();
  expect(invoices.filter((mail) => timesReported(account, mail) !== 1)).toEqual([]);
  expect(reports(account).length).toBeLessThan(15);
  expect(digests(account)).toHaveLength(1);
});

test('reports that trickle in go out at once at first, and later once an hour', () => {
  const invoices = many(44, (number) => invoice({ subject: `Invoice ${number}` }));
  const account = reporting();
  for (const mail of invoices) account.receive(mail).run();
  account.advance(HOUR).run();
  expect(reports(account)[0].subject).toBe('Mailroom: Invoices');
  expect(reports(account)).toHaveLength(22);
  expect(invoices.filter((mail) => timesReported(account, mail) !== 1)).toEqual([]);
});

test('forwards stop short of the daily limit, leave room for the digest, and go on the next day', () => {
  const account = sandbox({ settings: { TODO_FORWARDER_EMAIL: 'tasks@example.net' } }).setup();
  account.receive(...many(105, (number) => mailFor('todo', `Task ${number}`)), mailFor('summarize')).run(12);
  const forwards = () => account.sent().filter(({ subject }) => subject.includes('Task'));
  expect(forwards()).toHaveLength(75);
  account.call('runEmailSummarizer');
  expect(digests(account)).toHaveLength(1);

  account.advance(DAY + HOUR).run(6);
  expect(new Set(forwards().map(({ subject }) => subject)).size).toBe(105);
  expect(forwards()).toHaveLength(105);
});
