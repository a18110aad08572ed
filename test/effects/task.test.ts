import { buildWithDepot, order, problems, withClerk } from './account';

beforeAll(buildWithDepot);

const pay = (due = '2026-03-17') => order('task', { title: 'Pay Acme', due });
const done = order('task', { done: true });
const brief = (google) => google.tasks.all().map(({ title, due, done }) => [title, due, done]);

test('a task has its date and link, follows a new date, and is completed when the matter closes', () => {
  const { google, ask, askAgain, readBack } = withClerk();
  const mail = ask([pay()]);
  expect(google.tasks.all()[0].notes).toMatch(new RegExp(`^https://mail.google.com/\\S*${mail.threadId}\n`));
  askAgain(mail, [pay('2026-03-20')]);
  expect(brief(google)).toEqual([['Pay Acme', '2026-03-20', false]]);
  askAgain(mail, [done]);
  expect(brief(google)).toEqual([['Pay Acme', '2026-03-20', true]]);
  expect(readBack('task')).toEqual([]);
});

test("the owner's edit stays, and their tick reaches the agent", () => {
  const { google, ask, askAgain, readBack } = withClerk();
  const mail = ask([pay()]);
  const [{ id }] = google.tasks.all();
  google.tasks.edit(id, { due: '2026-04-01' });
  askAgain(mail, [pay('2026-03-20')]);
  expect(brief(google)).toEqual([['Pay Acme', '2026-04-01', false]]);
  google.tasks.tick(id);
  expect(readBack('task')).toMatchObject([{ threadId: mail.threadId, key: '' }]);
});

test('a task that the owner deleted after a dead run does not come back', () => {
  const { account, google, hand } = withClerk();
  hand([pay()]);
  account.attempt(({ name }) => (/^POST https:\/\/tasks/.test(name) ? { kind: 'kill-after' } : undefined));
  google.tasks.remove(google.tasks.all()[0].id);
  account.run(2);
  expect(brief(google)).toEqual([]);
});

test('without the opt-in, the owner is told how to deploy it', () => {
  const { account, ask } = withClerk({}, { optIns: [] });
  ask([pay()]);
  expect(problems(account)).toContain('mailroom deploy --with tasks');
});

test('undo deletes an untouched task, keeps an edited one, and reopens a completed one', () => {
  const { account, google, ask, askAgain } = withClerk();
  const mail = ask([pay(), order('task', { key: 'a b/c', title: 'Call' })]);
  google.tasks.edit(google.tasks.all()[0].id, { title: 'Pay half' });
  account.call('undoLastRun');
  expect(brief(google)).toEqual([['Pay half', '2026-03-17', false]]);
  askAgain(mail, [done]);
  expect(brief(google)).toEqual([['Pay half', '2026-03-17', true]]);
  account.call('undoLastRun');
  expect(brief(google)).toEqual([['Pay half', '2026-03-17', false]]);
});
