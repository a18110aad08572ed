import { ALIAS, OWNER } from '../../support/account';
import { definition, invoice, isHandling, withAgents } from './with-folder';

const MINUTE = 60_000;
const EVERYTHING = { labels: ['Invoices/Overdue'], archive: true, body: 'We will pay.', report: 'Pay 40 euros.' };
const agentThat = (frontMatter, answer) => withAgents({ 'invoices/agent.md': definition(frontMatter) }, answer);
const lastPrompt = (account) => account.modelCalls.findLast(isHandling).user;

test.each([
  ['label', { labels: ['Invoices', 'Invoices/Overdue'] }],
  ['archive', { inInbox: false }],
  ['draft', { drafts: ['ben@example.org'] }],
  ['report', { sent: [OWNER] }],
])('an agent that may %s does that once and nothing else, whatever the model answers', (may, outcome) => {
  const { account } = agentThat(`may: ${may}\nlabels: Overdue`, EVERYTHING);
  const mail = account.deliver(invoice());
  account.run(3);
  expect({
    labels: account.labelsOf(mail),
    inInbox: account.isInInbox(mail),
    drafts: account.drafts().map(({ to }) => to[0].address),
    sent: account.sent().map(({ to }) => to[0].address),
  }).toEqual({ labels: ['Invoices'], inInbox: true, drafts: [], sent: [], ...outcome });
  expect(account.modelCalls.filter(isHandling)).toHaveLength(1);
});

test('a label that is not its own is never added', () => {
  const { account } = agentThat('may: label', { labels: ['summarized'] });
  const mail = account.deliver(invoice());
  expect(account.run(4).labelsOf(mail)).toEqual(['Invoices']);
});

test('a built-in category that it adds replaces the one before', () => {
  const { account } = withAgents(
    { 'urgent/agent.md': '---\nlabel: Urgent\n---\nMake it a todo.' },
    { labels: ['todo'] },
  );
  const mail = account.deliver({ addLabels: ['Urgent'] });
  expect(account.run(2).labelsOf(mail)).toEqual(['Urgent', 'todo']);
});

test('it drafts nothing while the reply drafter is off', () => {
  const { account } = agentThat('may: draft, archive', EVERYTHING);
  const mail = account.set({ REPLY_DRAFTER_ENABLED: 'false' }).deliver(invoice());
  expect([account.run().drafts(), account.isInInbox(mail)]).toEqual([[], false]);
});

test('old mail gets no draft or report, unless the owner labels it', () => {
  const { account } = agentThat('may: draft, report', EVERYTHING);
  const date = account.google.now() - 10 * 24 * 60 * MINUTE;
  const byHand = account.receive(invoice({ date })).deliver({ date });
  expect([account.run().drafts(), account.sent()]).toEqual([[], []]);
  account.owner.label(byHand, 'Invoices');
  expect(account.run().onlyDraft().threadId).toBe(byHand.threadId);
});

test('a report links to the thread, and to nothing that the model wrote', () => {
  const { account } = agentThat('may: report', { report: 'Pay at https://pay.example.net/now <b>today</b>' });
  const mail = account.deliver(invoice());
  const [{ html }] = account.run().sent();
  expect(html.match(/href="[^"]*"/g)).toEqual([expect.stringContaining(mail.threadId)]);
  expect(html).not.toMatch(/https:\/\/pay|<b>today/);
});

test.each([
  ['front matter', '---\nlabel: Broken\nmay: fly\n---\nGo.', 'has "fly"'],
  ['template', '---\nlabel: Broken\nmay: archive\n---\nGo to {{ nowhere }}.', 'nowhere'],
])('a broken %s is reported, and stops only its own agent', (_, broken, complaint) => {
  const files = { 'broken/agent.md': broken, 'invoices/agent.md': definition('may: archive') };
  const { account } = withAgents(files, { archive: true });
  const [forBroken, forInvoices] = [account.deliver({ addLabels: ['Broken'] }), account.deliver(invoice())];
  const { problems } = account.attempt().value;
  expect([account.isInInbox(forBroken), account.isInInbox(forInvoices)]).toEqual([true, false]);
  expect(problems.map(({ message }) => message).join('\n')).toContain(complaint);
});

test('mail that waited on a broken template is handled once it is mended', () => {
  const path = 'invoices/agent.md';
  const { account, edit } = withAgents({ [path]: definition('may: archive', '{{ nowhere }}') }, { archive: true });
  const mail = account.deliver(invoice());
  expect(account.run().isInInbox(mail)).toBe(true);
  edit(path, definition('may: archive'));
  account.advance(30 * MINUTE).run();
  expect(account.isInInbox(mail)).toBe(false);
});

test('knowledge for an alias informs mail to that alias alone', () => {
  const files = {
    'invoices/agent.md': definition('may: draft'),
    [`invoices/knowledge/${ALIAS}/terms.md`]: 'Net sixty',
  };
  const { account } = withAgents(files);
  expect(lastPrompt(account.receive(invoice()).run())).not.toContain('Net sixty');
  expect(lastPrompt(account.receive(invoice({ to: ALIAS })).run())).toContain('Net sixty');
});

test('within the cache time an idle run asks Drive nothing; after it, an edit takes effect', () => {
  const { account, edit } = agentThat('may: draft', { archive: true });
  account.run();
  edit('invoices/agent.md', definition('may: archive', 'File them away.'));
  expect(account.run().lastExecution.requests.filter(({ url }) => url.includes('/drive/'))).toEqual([]);

  const mail = account.advance(30 * MINUTE).deliver(invoice());
  expect(lastPrompt(account.run())).toContain('File them away.');
  expect(account.isInInbox(mail)).toBe(false);
});

const skips = (account) => account.lastExecution.value.actions.filter(({ kind }) => kind === 'skip');

test('without a model it says why it did nothing', () => {
  const { account } = withAgents({ 'invoices/agent.md': definition('may: draft') }, {}, { MODEL_PROVIDER: 'none' });
  account.receive(invoice()).run();
  expect(skips(account)).toMatchObject([{ agent: 'invoices', reason: expect.stringContaining('takes a model') }]);
});

test('it says when a mail is too old for its draft', () => {
  const { account } = agentThat('may: draft', EVERYTHING);
  account.receive(invoice({ date: account.google.now() - 8 * 24 * 60 * MINUTE })).run();
  expect(account.drafts()).toEqual([]);
  expect(skips(account)).toMatchObject([{ reason: expect.stringContaining('more than 7 days old') }]);
});

test('it sees who the mail was to, and the lines of its memory.md', () => {
  const { account } = withAgents({
    'invoices/agent.md': definition('may: label'),
    'invoices/memory.md': '<!-- A note to myself -->\n- 2026-03-01 Roth is paid by direct debit.',
  });
  account.receive(invoice({ to: ALIAS, cc: 'books@example.com' })).run();
  expect(account.modelCalls.findLast(isHandling).emails).toMatchObject([{ to: ALIAS, cc: 'books@example.com' }]);
  expect(lastPrompt(account)).toContain('Roth is paid by direct debit.');
  expect(lastPrompt(account)).not.toContain('A note to myself');
});

test.each(['Archive & Draft', 'archive/draft', 'archive + draft'])('"may: %s" allows both', (may) => {
  const { account } = agentThat(`may: ${may}`, EVERYTHING);
  const mail = account.deliver(invoice());
  expect([account.run().isInInbox(mail), account.drafts().length]).toEqual([false, 1]);
});

test('{{ agent }} and {{ owner }} alone give their names', () => {
  const { account } = withAgents({ 'invoices/agent.md': definition('may: label', '{{ agent }} serves {{ owner }}.') });
  expect(lastPrompt(account.receive(invoice()).run())).toContain('Invoices serves Mia Keller.');
});
