import { taskList } from '../../../src/agents/task-list/agent';
import { checkAgent, sandbox } from '../../../src/testing';

const options = { optIns: ['tasks'], settings: { TASKS_ENABLED: 'true' } };
const todo = () => ({ subject: 'Lease', text: '[todo] [due 2026-03-17] Sign it by 17 March 2026.' });
const tasksIn = (account) => account.google.tasks.all();
const withTodo = () => sandbox(options).run().receive(todo()).run();

test('a todo becomes one task, with its date and link', () => {
  const account = withTodo().run(2);
  expect(tasksIn(account)).toMatchObject([
    { title: 'Lease (Ben Ortiz)', due: '2026-03-17', notes: expect.stringContaining(account.threadId('Lease')) },
  ]);
});

test('ticking the task takes todo off, and then an idle run no longer asks Tasks', () => {
  const account = withTodo().advance(1000);
  account.google.tasks.tick(tasksIn(account)[0].id);
  expect(account.run().labelsOf('Lease')).toEqual([]);
  expect(account.run().lastExecution.requests.filter(({ url }) => url.includes('tasks.'))).toEqual([]);
  expect(tasksIn(account)).toHaveLength(1);
});

test('taking todo off completes the task, and putting it back makes a new one that stays', () => {
  const account = withTodo();
  account.owner.unlabel('Lease', 'todo');
  expect(tasksIn(account.run())).toMatchObject([{ done: true }]);
  account.owner.label('Lease', 'todo');
  expect(tasksIn(account.run(2)).filter(({ done }) => !done)).toHaveLength(1);
  expect(account.labelsOf('Lease')).toEqual(['todo']);
});

test('a new date in the thread moves the task', () => {
  const account = withTodo().receive({ inReplyTo: 'Lease', text: '[todo] [due 2026-03-24] Now by 24 March 2026.' });
  expect(tasksIn(account.run(2))).toMatchObject([{ due: '2026-03-24', done: false }]);
});

test('a task that the owner deleted stays gone', () => {
  const account = withTodo();
  account.google.tasks.remove(tasksIn(account)[0].id);
  expect(tasksIn(account.run(2))).toEqual([]);
});

test('a promise becomes a task, which is completed when the owner writes again', () => {
  const account = sandbox({ ...options, settings: { ...options.settings, MODEL_PROVIDER: 'none' } }).run();
  const sent = account.owner.compose({
    to: 'ana@example.org',
    subject: 'Deal',
    text: "I'll send the contract on Friday.",
  });
  expect(tasksIn(account.run(2))).toMatchObject([{ title: expect.stringContaining('contract'), due: '2026-03-13' }]);
  account.owner.reply(sent, { to: 'ana@example.org', text: 'Here it is.' });
  expect(tasksIn(account.run(2))).toMatchObject([{ done: true }]);
});

test('the oldest of 230 open tasks still keep in step', () => {
  const account = sandbox({ ...options, settings: { ...options.settings, LABEL_RULES: 'subject Job: todo' } }).run();
  account.receive(...['Ticked', 'Closed', 'Moved'].map((subject) => ({ ...todo(), subject }))).run();
  account.receive(...Array.from({ length: 227 }, (_, index) => ({ subject: `Job ${index}` }))).run(3);
  const taskOf = (subject) => tasksIn(account).find(({ title }) => title.includes(subject));
  expect(tasksIn(account)).toHaveLength(230);

  account.advance(1000).google.tasks.tick(taskOf('Ticked').id);
  account.owner.unlabel('Closed', 'todo');
  account.receive({ inReplyTo: 'Moved', text: '[todo] [due 2026-03-24] Now by 24 March 2026.' }).run(3);
  expect([account.labelsOf('Ticked'), taskOf('Closed').done, taskOf('Moved').due]).toEqual([[], true, '2026-03-24']);
  expect(tasksIn(account).filter(({ done }) => !done)).toHaveLength(228);
});

test('it is off by default, and takes up what is open when switched on', () => {
  const account = sandbox({ optIns: ['tasks'] })
    .receive(todo())
    .run();
  expect(tasksIn(account)).toEqual([]);
  expect(tasksIn(account.set(options.settings).run(2))).toHaveLength(1);
});

test('it changes nothing in a dry run, and survives an interrupted run', () => {
  expect(() => checkAgent(taskList, { ...options, arrange: (account) => account.receive(todo()) })).not.toThrow();
});

test('an old task is asked after every half hour, which is how long its tick may take', () => {
  const account = withTodo().advance(2 * 3_600_000);
  const asked = () => account.run().lastExecution.requests.filter(({ url }) => url.includes('tasks.')).length;
  expect(asked()).toBe(1);
  account.google.tasks.tick(tasksIn(account)[0].id);
  // One request finds the tick, and three note in the task that it has been acted on.
  expect(Array.from({ length: 6 }, asked)).toEqual([0, 0, 0, 0, 0, 4]);
  expect(account.labelsOf('Lease')).toEqual([]);
});
