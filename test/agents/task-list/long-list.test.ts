import { sandbox } from '../../../src/testing';
import { forgetThreads } from '../../promises/forgetting';

const settings = { TASKS_ENABLED: 'true', LABEL_RULES: 'subject Job: todo\nsubject Lease: todo' };
const jobs = () => Array.from({ length: 170 }, (_, index) => ({ subject: `Job ${index}` }));
const withLease = () =>
  sandbox({ optIns: ['tasks'], settings })
    .run()
    .receive({ subject: 'Lease' })
    .run();
/** More tasks than the agent remembers, so the older ones are known only from Google's list. */
const crowd = (account) => account.receive(...jobs()).run(3);
const leaseTasks = (account) => account.google.tasks.all().filter(({ title }) => title.includes('Lease'));
const tick = (account) => account.advance(1000).google.tasks.tick(leaseTasks(account).at(-1).id);
const untick = (account) => account.advance(1000).google.tasks.untick(leaseTasks(account).at(-1).id);
const close = (account) => account.owner.unlabel('Lease', 'todo');

test.each([
  ['ticked', [tick]],
  ['closed', [close]],
  ['ticked and closed', [tick, close]],
])('a task that the owner %s, and then opened again, stays open', (_, steps) => {
  const account = crowd(withLease());
  for (const step of steps) step(account);
  expect(leaseTasks(account.run(2))).toMatchObject([{ done: true }]);
  untick(account);
  expect(leaseTasks(account.run(3))).toMatchObject([{ done: false }]);
});

test('a task that was opened again while the list was short stays open when it grows', () => {
  const account = withLease();
  tick(account);
  untick(account.run());
  expect(leaseTasks(crowd(account).run(2))).toMatchObject([{ done: false }]);
});

test('a task that an undo opened again stays open', () => {
  const account = crowd(withLease());
  close(account);
  expect(leaseTasks(account.run())).toMatchObject([{ done: true }]);
  account.call('undoLastRun');
  expect(leaseTasks(account.run(3))).toMatchObject([{ done: false }]);
});

test('a tick takes todo off only once, even if its thread is forgotten', () => {
  const account = crowd(withLease());
  tick(account);
  account.run().call('undoLastRun');
  expect(account.labelsOf('Lease')).toEqual(['todo']);
  expect(account.run(2).labelsOf('Lease')).toEqual(['todo']);
  expect(forgetThreads(account).run(2).labelsOf('Lease')).toEqual(['todo']);
});

test.each([
  ['ticked', tick],
  ['closed', close],
])('a task that was %s is followed again when the owner opens it and puts todo back', (_, end) => {
  const account = withLease();
  end(account);
  untick(account.run());
  account.owner.label('Lease', 'todo');
  expect(leaseTasks(account.run())).toMatchObject([{ done: false }]);
  tick(account);
  expect(account.run().labelsOf('Lease')).toEqual([]);
});
