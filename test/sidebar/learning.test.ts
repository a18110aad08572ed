import { sandbox } from '../support/account';
import { defaultAnswers, isSorting } from '../support/default-answers';
import { pressBeside, textOf } from './cards';

const issue = (number: number) => ({
  from: 'Tea Weekly <news@tea.example>',
  subject: `Issue ${number}`,
  headers: { 'List-Id': '<weekly.tea.example>', 'List-Unsubscribe': '<https://tea.example/leave>' },
});

test('two corrections on the card teach a lesson, which is listed and can be forgotten', () => {
  const account = sandbox().setup();
  const { addOn } = account;
  for (const number of [1, 2]) {
    const { id } = account.deliver(issue(number));
    account.run().addOn.openMessage(id);
    addOn.press('todo');
  }
  expect(account.receive(issue(3)).run().labelsOf('Issue 3')).toEqual(['todo']);
  expect(textOf(addOn.openHome())).toContain('The week from Monday 9 March\n33% of 3 labels left alone');

  const lesson = textOf(addOn.press('Lessons')).split('\n').at(-1) as string;
  expect(lesson).toMatch(/tea\.example.*todo/);
  expect(textOf(pressBeside(account, lesson))).not.toContain(lesson);
  expect(account.receive(issue(4)).run().labelsOf('Issue 4')).toEqual(['summarize']);
});

test('the week shows what became of the drafts', () => {
  const account = sandbox().receive({ subject: 'A', text: 'When?' }, { subject: 'B', text: 'Where?' }).run();
  account.owner.send(account.onlyDraft('A'));
  account.owner.discard(account.onlyDraft('B'));
  expect(textOf(account.run().addOn.openHome())).toContain('Of 2 drafts, 50% sent unchanged, 0% edited, 50% discarded');
});

test('a rehearsal lists what got better, and changes no mail', () => {
  const account = sandbox().setup();
  const { id } = account.deliver({ subject: 'Keys' });
  account.run().addOn.openMessage(id);
  account.addOn.press('todo');
  account.answerWith((call) =>
    defaultAnswers(
      isSorting(call) ? { ...call, emails: call.emails.map((each) => ({ ...each, text: '[todo]' })) } : call,
    ),
  );
  account.addOn.openHome();
  const result = account.addOn.press('Rehearse');

  expect(textOf(result)).toMatch(/1 better, 0 worse.*\nKeys\nNow todo, as you chose\./);
  expect(result.execution?.requests.filter(({ url }) => /modify|drafts|send$/i.test(url))).toEqual([]);
});

describe('a correction', () => {
  function corrected(account = sandbox()) {
    account.receive({ subject: 'Rota' }).run().owner.label('Rota', 'todo');
    account.run().addOn.openHome();
    return account;
  }

  test('is listed, and becomes a rule for its sender that needs no model and can be forgotten', () => {
    const account = corrected();
    expect(textOf(account.addOn.press('Lessons'))).toContain('Rota\nFrom ben@example.org\nYou changed review to todo.');
    const made = textOf(account.addOn.press('Always, for this sender'));
    expect(made).toContain('A rule now does this.');
    expect(made).not.toContain('[Always');

    const calls = account.modelCalls.length;
    expect(account.receive({ subject: 'Stock' }).run().labelsOf('Stock')).toEqual(['todo']);
    expect(account.modelCalls).toHaveLength(calls);

    pressBeside(account, 'ben@example.org: todo');
    expect(account.receive({ subject: 'Keys' }).run().labelsOf('Keys')).toEqual(['review']);
  });

  test('replaces an earlier rule for the same sender', () => {
    const account = corrected();
    account.addOn.press('Lessons');
    account.addOn.press('Always, for this sender');
    account.receive({ subject: 'Stock' }).run().owner.label('Stock', 'summarize');
    account.run().addOn.openHome();
    account.addOn.press('Lessons');

    expect(textOf(account.addOn.press('Always, for this sender'))).not.toContain('ben@example.org: todo');
    expect(account.receive({ subject: 'Keys' }).run().labelsOf('Keys')).toEqual(['summarize']);
  });

  test('that a rule in the settings would override says so, and adds none', () => {
    const account = corrected(sandbox({ settings: { LABEL_RULES: 'ben@example.org: review' } }));
    account.addOn.press('Lessons');
    const result = account.addOn.press('Always, for this sender');
    expect(result.notification).toContain('"ben@example.org: review" comes first');
    expect(textOf(result)).not.toContain('ben@example.org: todo');
  });
});
