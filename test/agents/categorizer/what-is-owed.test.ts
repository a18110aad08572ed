import { OWNER, sandbox } from '../../support/account';
import { isSorting } from '../../support/default-answers';
import { deliverFile } from '../../support/saved-mail';

const ANA = 'Ana Lind <ana@example.net>';
const QUESTION = 'Is the hall free on 3 March?';
const TASK = { subject: 'Lease', text: 'Please sign the lease by Friday. [todo]' };
const bystander = (text) => ({ from: ANA, to: 'ben@example.org', cc: OWNER, text });
const recipients = (account) => account.drafts().map(({ to }) => to[0].address);

describe.each([
  ['with a model', {}],
  ['with no model', { MODEL_PROVIDER: 'none' }],
])('%s', (_, settings) => {
  function asked(fields = {}, moreSettings = {}) {
    const account = sandbox({ settings: { ...settings, ...moreSettings } }).run();
    const thread = account.deliver({ text: QUESTION, cc: ANA, ...fields });
    const add = (email) => account.advance(60_000).receive({ inReplyTo: thread, ...email });
    return { account, thread, add };
  }

  test.each([
    ['crm@example.net', ['reply_needed']],
    ['ben@example.org', []],
  ])('a note to a colleague with a blind copy to %s leaves %j', (bcc, labels) => {
    const { account, thread, add } = asked();
    account.run();
    add({ from: OWNER, to: 'jun@example.com', headers: { Bcc: bcc }, labels: ['SENT'], text: 'For your files.' });
    expect(account.run().labelsOf(thread)).toEqual(labels);
  });

  test('a thumbs-up leaves the label and the draft as they were', () => {
    const account = sandbox({ settings }).run();
    const thread = deliverFile(account, 'reaction-1-question');
    const { id } = account.run().onlyDraft();
    expect(deliverFile(account, 'reaction-2-thumbs-up').threadId).toBe(thread.threadId);
    expect([account.run(2).labelsOf(thread), account.onlyDraft().id]).toEqual([['reply_needed'], id]);
  });

  describe.each([
    ['a run later', 1],
    ['in the same run', 0],
  ])('%s', (_, runs) => {
    test.each([
      ["a bystander's remark", [bystander('That would be lovely.')]],
      ["a bystander's question to the asker", [bystander('Ben, how many are coming?')]],
      ["a bystander's never mind", [bystander('Never mind the weather.')]],
      ['a word to the owner alone', [{ from: ANA, text: 'Ben paid late last year.' }]],
      ["Outlook's reaction", [{ from: ANA, text: '[like] Ana Lind reacted to your message:' }]],
      ['a colleague leaving it to the owner', [{ ...bystander('Yes, Mia will know.'), from: 'jun@example.com' }]],
      ['a postscript', [{ text: 'PS We would be forty.' }]],
      ['a postscript in German', [{ text: 'Ich habe vergessen zu sagen, dass wir vierzig sind.' }]],
      ['four remarks', ['Lovely.', 'I agree.', 'So do we.', 'Great.'].map(bystander)],
    ])('after %s the reply is still owed to whoever asked', (_, emails) => {
      const { account, thread, add } = asked();
      account.run(runs);
      emails.forEach(add);
      expect([account.run().labelsOf(thread), recipients(account)]).toEqual([['reply_needed'], ['ben@example.org']]);
    });

    test.each([
      ['the asker withdraws it', { text: 'Never mind, we found another hall.' }],
      ['the asker withdraws it in German', { text: 'Das hat sich erledigt.' }],
      ['a colleague answers it', { ...bystander('Yes, it is free all day.'), from: 'jun@example.com' }],
      ['a colleague takes it over', bystander("Mia, I'll take care of this.")],
    ])('nothing is owed once %s', (_, email) => {
      const { account, thread, add } = asked();
      account.run(runs);
      expect([add(email).run().labelsOf(thread), account.drafts()]).toEqual([['review'], []]);
    });

    test("a task outlasts a bystander's remark, and is forwarded once", () => {
      const { account, thread, add } = asked(TASK, { TODO_FORWARDER_EMAIL: 'tasks@example.net' });
      account.run(runs);
      expect(add(bystander('Good news.')).run().labelsOf(thread)).toContain('todo');
      expect(account.sent()).toHaveLength(1);
    });
  });

  test('a task outlasts a postscript, and ends when it is withdrawn', () => {
    const { account, thread, add } = asked(TASK);
    account.run();
    expect(add({ text: 'By the way, it has four pages.' }).run().labelsOf(thread)).toEqual(['todo']);
    expect(add({ text: 'That is no longer needed.' }).run().labelsOf(thread)).toEqual(['review']);
  });

  test('one person withdrawing leaves what another asked', () => {
    const { account, thread, add } = asked();
    add({ from: ANA, cc: 'ben@example.org', text: 'Is there parking?' }).run();
    add({ from: ANA, cc: 'ben@example.org', text: 'Never mind, I found it.' }).run();
    expect(account.labelsOf(thread)).toEqual(['reply_needed']);
  });

  test("the owner's word to a bystander is no answer, but one to the asker is", () => {
    const { account, thread } = asked();
    account.run().owner.reply(thread, { to: ANA, text: 'I am checking the diary.' });
    expect([account.run().labelsOf(thread), recipients(account)]).toEqual([['reply_needed'], ['ben@example.org']]);
    account.owner.reply(thread, { to: 'ben@example.org', text: 'Yes, it is.' });
    expect([account.run().labelsOf(thread), account.drafts()]).toEqual([[], []]);
  });

  test('a remark after the answer does not bring the question back', () => {
    const { account, thread, add } = asked();
    account.run().owner.reply(thread, 'Yes, it is.');
    expect([add(bystander('Lovely.')).run().labelsOf(thread), account.drafts()]).toEqual([['review'], []]);
  });
});

test('the model is shown the request that a new message may settle', () => {
  const question = { text: QUESTION };
  const account = sandbox().receive(question).run().receive({ inReplyTo: question, text: 'We went to the barn.' });
  expect(account.run().modelCalls.filter(isSorting).at(-1).emails[0].openRequest).toContain(QUESTION);
  expect(account.labelsOf(question)).toEqual(['review']);
});
