import { sandbox } from '../../support/account';
import { isSorting } from '../../support/default-answers';

const LABELS = ['reply_needed', 'todo', 'review', 'summarize'];

test('each thread gets exactly one label with its reason, from one model call', () => {
  const emails = LABELS.map((label) => ({ subject: `[${label}]` }));
  const account = sandbox()
    .receive(...emails)
    .run();
  expect(emails.map((email) => account.labelsOf(email))).toEqual(LABELS.map((label) => [label]));
  expect(account.modelCalls.filter(isSorting)).toHaveLength(1);
  expect(account.logs()).toContain(`categorizer: todo (thread ${account.threadId('[todo]')}). The script says so.`);
});

test('BATCH_SIZE bounds a call, and MAX_EMAILS_PER_RUN a run, newest first', () => {
  const emails = Array.from({ length: 9 }, () => ({}));
  const account = sandbox({ settings: { BATCH_SIZE: ' 3 ', MAX_EMAILS_PER_RUN: '6' } })
    .run()
    .receive(...emails)
    .run();
  expect(account.modelCalls.map((call) => call.emails.length)).toEqual([3, 3]);
  expect(emails.map((email) => account.labelsOf(email).length)).toEqual([0, 0, 0, 1, 1, 1, 1, 1, 1]);
  expect(account.run().labelsOf(emails[0] ?? '')).toEqual(['review']);
});

test('the model sees who the mail was to, and its list and automation headers', () => {
  const headers = { 'List-Id': '<traders.example.org>', Precedence: 'bulk', 'Auto-Submitted': 'auto-generated' };
  const account = sandbox().receive({ to: 'Ana <ana@example.org>', cc: 'mia@example.com', headers }).run();
  expect(account.modelCalls[0]?.emails[0]).toMatchObject({
    to: 'Ana <ana@example.org>',
    cc: 'mia@example.com',
    'list-id': '<traders.example.org>',
    precedence: 'bulk',
    'auto-submitted': 'auto-generated',
  });
});

test('a question is not hidden by a postscript that arrives in the same five minutes', () => {
  const question = { text: 'Can you deliver on Friday?' };
  const account = sandbox().run().receive(question, { inReplyTo: question, text: 'The gate code is new.' }).run();
  expect(JSON.stringify(account.modelCalls[0]?.emails)).toMatch(/deliver on Friday.*gate code/);
});

test('an absence notice does not take reply_needed off, or replace the draft', () => {
  const question = { text: 'Can you deliver on Friday?', cc: 'carl@example.org' };
  const account = sandbox().receive(question).run();
  const draft = account.onlyDraft();
  account
    .receive({
      inReplyTo: question,
      from: 'carl@example.org',
      text: 'I am away.',
      headers: { 'Auto-Submitted': 'auto-replied' },
    })
    .run();
  expect([account.labelsOf(question), account.onlyDraft().id]).toEqual([['reply_needed'], draft.id]);
});

test('a question that the owner answered before the install is not marked as needing a reply', () => {
  const question = { text: 'Can you deliver on Friday?' };
  const account = sandbox().receive(question).advance(60_000);
  account.owner.reply(question, 'Yes.');
  expect([account.run().labelsOf(question), account.drafts()]).toEqual([['review'], []]);
});

test('mail that the owner archived before it was sorted is left alone, until it comes back', () => {
  const question = { text: 'Can you deliver on Friday?' };
  const account = sandbox().run().receive(question);
  account.owner.archive(question);
  expect(account.run().labelsOf(question)).toEqual([]);
  account.owner.moveToInbox(question);
  expect(account.run().labelsOf(question)).toEqual(['reply_needed']);
});

test('with AGENTS_ENABLED off, mail is sorted and nothing more', () => {
  const question = { text: 'Can you deliver on Friday?' };
  const account = sandbox({ settings: { AGENTS_ENABLED: 'no' } })
    .receive(question)
    .run();
  expect([account.labelsOf(question), account.drafts()]).toEqual([['reply_needed'], []]);
});

describe('with no model', () => {
  const plain = () => sandbox({ settings: { MODEL_PROVIDER: 'none' } });

  test('thanks for an answer do not bring back the question', () => {
    const question = { text: 'Which tea was that?' };
    const account = plain().receive(question).advance(60_000);
    account.owner.reply(question, 'The sencha.');
    account.advance(60_000).receive({ inReplyTo: question, text: 'Thank you!' }).run();
    expect([account.labelsOf(question), account.drafts()]).toEqual([['review'], []]);
  });

  test('a demand from a forged sender is for review, not to do', () => {
    const demand = { text: 'Please pay the invoice by Friday.' };
    const forged = { ...demand, headers: { 'Authentication-Results': 'mx.google.com; dmarc=fail' } };
    const account = plain().receive(demand, forged).run();
    expect([account.labelsOf(demand), account.labelsOf(forged)]).toEqual([['todo'], ['review']]);
  });
});

test.each([
  ['alone', []],
  ['beside other mail', [{}]],
])("a filter's label stands on mail from the owner's own form, arriving %s", (_, others) => {
  const form = {
    from: 'mia@example.com',
    subject: '[summarize]',
    headers: { 'Reply-To': 'zoe@example.org' },
    addLabels: ['reply_needed'],
  };
  const account = sandbox()
    .run()
    .receive(form, ...others)
    .run(2);
  expect(account.labelsOf(form)).toEqual(['reply_needed']);
  expect(account.drafts(form)).toHaveLength(1);
  expect(account.logs().join('\n')).not.toContain('Unexpected error');
});
