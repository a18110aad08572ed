import { DAY } from '../../src/testing/sandbox/limits';
import { textOf } from '../sidebar/cards';
import { sandbox } from '../support/account';
import { forgetThreads } from './forgetting';
import { alerts, mailFor, many, problemsOf, question } from './observations';

const odd = { ...question, subject: 'Odd one' };
const killWhen = (isFatal) => (operation) => (isFatal(operation) ? { kind: 'kill-before' } : undefined);
const whenRead = (account) => {
  const id = account.threadId(odd.subject);
  return killWhen(({ name }) => /^GET .*(messages|threads)/.test(name) && name.includes(id));
};
const whenAskedAbout = () => killWhen(({ name, body }) => /generateContent/.test(name) && /Odd one/.test(String(body)));
const deathsIn = (runs, account, faults) =>
  many(runs, () => account.attempt(faults)).filter(({ killed }) => killed).length;
const home = (account) => textOf(account.addOn.openHome());
const toldOnce = [expect.stringContaining('killed several runs')];

test.each([
  ['read', whenRead],
  ['shown to the model', whenAskedAbout],
])('a mail that kills the run when it is %s is given up, and the rest is sorted', (_, faultsFor) => {
  const others = many(4, (number) => mailFor('todo', `Task ${number}`));
  const account = sandbox().run(3).receive(others[0], others[1], odd, others[2], others[3]);
  const faults = faultsFor(account);
  expect(deathsIn(8, account, faults)).toBeLessThanOrEqual(6);
  expect(others.map((mail) => account.labelsOf(mail))).toEqual(many(4, () => ['todo']));
  expect(account.labelsOf(odd)).toEqual([]);
  expect(home(account)).toContain('killed every run that worked on this thread');
  expect(deathsIn(2, account.advance(DAY), faults)).toBe(0);
  expect(alerts(account).map(({ text }) => text)).toEqual(toldOnce);
  expect(problemsOf(account)).toBe('');
});

test('with no other mail to compare, it rests and the owner is told; it is sorted once the kills end', () => {
  const account = sandbox().run(3).receive(odd);
  expect(deathsIn(14, account, whenRead(account))).toBeLessThanOrEqual(8);
  expect(home(account)).toContain('killed several runs');
  expect(alerts(account).map(({ text }) => text)).toEqual(toldOnce);
  expect(account.advance(DAY).run().labelsOf(odd)).toEqual(['reply_needed']);
});

test('no thread is given up when every model call kills the run', () => {
  const mails = many(2, (number) => mailFor('todo', `Task ${number}`));
  const account = sandbox()
    .run(3)
    .receive(...mails);
  deathsIn(
    12,
    account,
    killWhen(({ name }) => /generateContent/.test(name)),
  );
  account.advance(DAY).run();
  expect(mails.map((mail) => account.labelsOf(mail))).toEqual([['todo'], ['todo']]);
  expect(alerts(account).map(({ text }) => text)).toEqual(toldOnce);
});

test('runs that are killed while they read the history are reported too', () => {
  const account = sandbox().run(3).receive(odd);
  const whenSyncing = killWhen(({ name }) => /history/.test(name));
  expect(deathsIn(10, account, whenSyncing)).toBe(10);
  expect(alerts(account).map(({ text }) => text)).toEqual(toldOnce);
  expect([account.run(2).labelsOf(odd), alerts(account).length, problemsOf(account)]).toEqual([
    ['reply_needed'],
    1,
    '',
  ]);
});

test('a forgotten thread that kills the run when it is looked up holds up no other mail', () => {
  const account = forgetThreads(sandbox().receive(mailFor('todo', odd.subject)).run(3));
  const other = mailFor('todo', 'Other');
  account.receive({ inReplyTo: odd.subject }, other);
  deathsIn(10, account, whenRead(account));
  expect([account.labelsOf(other), account.labelsOf(odd.subject)]).toEqual([['todo'], ['todo']]);
});

test.each([
  ['', () => {}],
  [
    ', or the draft that was under way',
    (account) => account.attempt(({ name }) => (/^POST .*drafts/.test(name) ? { kind: 'kill-after' } : undefined)),
  ],
])('a stretch of the history that kills every run holds up no mail%s', (_, interrupt) => {
  const account = sandbox().run(3).receive(question);
  interrupt(account);
  const other = mailFor('todo', 'Other');
  const before = JSON.parse(account.google.userProperties.all()['mailroom.head']).cursor;
  const faults = killWhen(({ name }) => Number(/startHistoryId=(\d+)/.exec(name)?.[1]) <= Number(before));
  expect(deathsIn(10, account.receive(other), faults)).toBeLessThanOrEqual(6);
  expect([account.labelsOf(other), account.labelsOf(question)]).toEqual([['todo'], ['reply_needed']]);
  expect(account.drafts()).toHaveLength(1);
});

test('a write outside Gmail that kills every run holds up no mail, and is made once the kills end', () => {
  const account = sandbox({ optIns: ['tasks'], settings: { TASKS_ENABLED: 'true' } }).run(3);
  const whenWritten = killWhen(({ name }) => /^POST https:\/\/tasks/.test(name));
  deathsIn(1, account.receive(mailFor('todo', 'Lease')), whenWritten);
  const deaths = deathsIn(24, account.receive(question), whenWritten);
  expect([account.labelsOf(question), account.drafts().length]).toEqual([['reply_needed'], 1]);
  expect(deaths).toBeLessThanOrEqual(12);
  expect(account.advance(DAY).run().google.tasks.all()).toHaveLength(1);
});

test('two kills by chance delay nothing further and are worth no mail', () => {
  const account = sandbox().run(3).receive(odd);
  expect(deathsIn(2, account, whenAskedAbout())).toBe(2);
  account.run();
  expect([account.labelsOf(odd), account.drafts().length, alerts(account)]).toEqual([['reply_needed'], 1, []]);
});
