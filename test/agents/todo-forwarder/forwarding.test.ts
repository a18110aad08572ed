import { OWNER, sandbox } from '../../support/account';

const TASKS = 'add@tasks.example.net';
const forwarding = (address = TASKS) => sandbox({ settings: { TODO_FORWARDER_EMAIL: address } }).setup();
const forwards = (account) => account.sent().filter(({ subject }) => subject.startsWith('Fwd:'));
const todo = { subject: 'Sign the lease', text: '[todo] Please sign it.' };

test('a new todo is forwarded once, with its attachment, and labelled', () => {
  const account = forwarding();
  const mail = account.deliver({ ...todo, attachments: [{ filename: 'lease.pdf', content: 'The terms' }] });
  account.receive({ text: 'For your information.' }).run(3);

  expect(account.sent()).toMatchObject([
    { to: [{ address: TASKS }], cc: [], subject: 'Fwd: Sign the lease', attachments: ['lease.pdf'] },
  ]);
  expect(account.sent()[0].text).toContain('Please sign it.');
  expect(account.sent()[0].raw.toString()).toContain(Buffer.from('The terms').toString('base64'));
  expect(account.labelsOf(mail)).toEqual(['todo', 'todo-forwarded']);
  expect(account.modelCalls).toHaveLength(1);
});

test('a todo from a filter or by hand is forwarded too', () => {
  const account = forwarding();
  const byHand = account.deliver({ subject: 'By hand' });
  account.receive({ subject: 'By filter', addLabels: ['todo'] }).run();
  account.owner.reply(byHand);
  account.owner.label(byHand, 'todo');
  expect(forwards(account.run(2))).toMatchObject([
    { subject: 'Fwd: By filter' },
    { subject: 'Fwd: By hand', text: expect.stringContaining('Hello Mia.') },
  ]);
});

test('todos from before the address was set are never forwarded', () => {
  const account = sandbox().setup().receive(todo).run();
  expect(account.set({ TODO_FORWARDER_EMAIL: TASKS }).run(2).sent()).toEqual([]);
});

test('a mistyped address is reported, sorting goes on, and the todo waits', () => {
  const account = forwarding().set({ TODO_FORWARDER_EMAIL: 'tasks at example' }).receive(todo).run();
  expect(account.labelsOf(todo)).toEqual(['todo']);
  expect(account.logs().join('\n')).toContain('TODO_FORWARDER_EMAIL');
  expect(forwards(account.set({ TODO_FORWARDER_EMAIL: TASKS }).run())).toHaveLength(1);
});

test('a thread with the label is not forwarded again, even when the ledger is lost', () => {
  const account = forwarding().receive(todo).run();
  account.google.userProperties.replace({});
  account.run().receive({ inReplyTo: todo, text: '[todo] A reminder.' }).run(2);
  expect(forwards(account)).toHaveLength(1);
});

test('removing the label sets off no second forward', () => {
  const account = forwarding().receive(todo).run();
  account.owner.unlabel(todo, 'todo-forwarded');
  expect(forwards(account.run(2))).toHaveLength(1);
  expect(account.labelsOf(todo)).toEqual(['todo']);
});

test("Mailroom's own mail is not forwarded, so a forward cannot go in circles", () => {
  const account = forwarding(OWNER).receive(todo).run();
  account.owner.label(forwards(account)[0], 'todo');
  expect(account.run(2).sent()).toHaveLength(1);
});

test('a dry run forwards nothing', () => {
  expect(forwarding().set({ TODO_FORWARDER_DRY_RUN: 'true' }).receive(todo).run(2).sent()).toEqual([]);
});

test.each(['kill-before', 'kill-after', 'lose-answer'])('%s at the send still gives one forward', (kind) => {
  const account = forwarding().receive(todo);
  const { operations } = account.attempt(({ name }) => (name.includes('messages/send') ? { kind } : undefined));
  expect(operations.some(({ name }) => name.includes('messages/send'))).toBe(true);
  expect(forwards(account.advance(600_000).run(2))).toHaveLength(1);
  expect(account.labelsOf(todo)).toEqual(['todo', 'todo-forwarded']);
});
