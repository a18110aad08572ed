import { sandbox } from '../support/account';
import { defaultAnswers, isSorting } from '../support/default-answers';
import { correct, DAY, newsletter, press, swap, withOwnMemory } from './owner';

test('the share of labels left alone is counted by week, and a change taken back counts for nothing', () => {
  const mails = [newsletter('a.example'), newsletter('b.example'), newsletter('c.example'), { text: '[todo] Pay.' }];
  const account = sandbox()
    .receive(...mails)
    .run();
  swap(account, mails[0], 'todo');
  account.owner.unlabel(mails[1], 'summarize');
  swap(account, mails[2], 'review');
  account.owner.unlabel(mails[3], 'todo');
  account.run().owner.label(mails[1], 'review');
  expect(press(account.run())).toContain('25% of 4 labels left alone');

  swap(account.advance(7 * DAY), mails[2], 'summarize');
  const home = press(account.receive({}).run());
  expect(home).toContain('50% of 4 labels left alone');
  expect(home).toContain('100% of 1 label left alone');
});

test('a rehearsal says what got better and worse since the last, and hides each correction from its own replay', () => {
  const account = sandbox();
  const subjects = ['Rota', 'Stock'];
  for (const subject of subjects) correct(account, { subject }, 'todo');
  const sortAll = (label: string) =>
    account.answerWith((call) =>
      isSorting(call) ? { emails: [{ id: 'm1', reason: '', label }] } : defaultAnswers(call),
    );
  const mailbox = JSON.stringify(account.google.mail.threads());

  expect(press(account, 'Rehearse')).toContain('0 better, 0 worse, 2 the same');
  for (const { user, emails } of account.modelCalls.slice(-2)) {
    const shown = subjects.filter((subject) => user.includes(`"subject":"${subject}","youChose"`));
    expect(shown).toEqual(subjects.filter((subject) => subject !== emails[0].subject));
  }
  expect(press(sortAll('todo'), 'Rehearse')).toContain('2 better, 0 worse');
  expect(press(sortAll('summarize'), 'Rehearse')).toContain('0 better, 2 worse');
  expect(JSON.stringify(account.google.mail.threads())).toBe(mailbox);
  expect(press(account, 'Lessons')).not.toContain('A rule now does this');
});

test('a rehearsal of many corrections replays the newest twenty', () => {
  const mails = Array.from({ length: 25 }, () => ({}));
  const account = sandbox()
    .receive(...mails)
    .run();
  for (const mail of mails) swap(account, mail, 'todo');
  const card = press(account.run(), 'Rehearse');
  expect(card).toContain('20 corrections replayed');
  expect(card).toContain('5 more could not be replayed');
});

test('the list of lessons names a wrong rule, and says so when it cannot forget a line', () => {
  const account = withOwnMemory('categorizer', 'ben@example.org: tood').run();
  expect(press(account, 'Lessons')).toContain('use one of reply_needed, todo, review, summarize.');
  expect(JSON.stringify(account.addOn.press('Forget'))).toContain('Delete the line there yourself.');
});
