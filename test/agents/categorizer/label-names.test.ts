import { textOf } from '../../sidebar/cards';
import { type Account, sandbox } from '../../support/account';
import { isSorting } from '../../support/default-answers';

const RENAMED = {
  LABEL_PARENT: 'Mailroom',
  LABEL_NAMES: 'reply_needed: To answer; todo: 2 Tasks; review: Read; summarized: Done',
};

const renamed = (settings = {}) => sandbox({ settings: { ...RENAMED, ...settings } }).setup();
const open = (account: Account, subject: string) =>
  textOf(account.addOn.openMessage(account.messagesOf(subject)[0]?.id as string));

describe('after the owner has renamed the labels', () => {
  test('a rule may name a label by its key, its name or the last part of its name', () => {
    const rules = 'a@example.org: 2 tasks, b@example.org: Mailroom/2 Tasks, c@example.org: todo';
    const account = renamed({ LABEL_RULES: rules });
    const senders = ['a', 'b', 'c'];
    account.receive(...senders.map((name) => ({ from: `${name}@example.org`, subject: `From ${name}` }))).run();

    for (const name of senders)
      expect(open(account, `From ${name}`)).toContain(`Mailroom/2 Tasks\nYour rule for ${name}@example.org.`);
  });

  test("a mistyped rule is answered with the owner's names", () => {
    const account = renamed({ LABEL_RULES: 'a@example.org: chores' });
    expect(textOf(account.addOn.openHome())).toContain(
      'use one of Mailroom/To answer, Mailroom/2 Tasks, Mailroom/Read',
    );
  });

  test('the cards use those names, and a rule that is made there uses the key', () => {
    const account = renamed().run().receive({ subject: 'Rota' });
    open(account, 'Rota');
    expect(account.addOn.press('Sort and draft now').notification).toBe('Sorted as Mailroom/Read.');
    const changed = account.addOn.press('Mailroom/2 Tasks');
    expect(changed.notification).toBe('Changed to Mailroom/2 Tasks.');
    expect(textOf(changed)).toContain('You chose this. Mailroom had said Mailroom/Read.');

    account.run().addOn.openHome();
    expect(textOf(account.addOn.press('Lessons'))).toContain('You changed Mailroom/Read to Mailroom/2 Tasks.');
    expect(textOf(account.addOn.press('Always, for this sender'))).toContain('ben@example.org: todo');
  });

  test('the digest uses those names', () => {
    const tasks = Array.from({ length: 6 }, (_, index) => ({ subject: `[todo] Bill ${index}` }));
    const account = renamed()
      .receive(...tasks, { subject: '[summarize] News' })
      .run();
    account.call('runEmailSummarizer');

    expect(account.sent()[0]?.text).toContain('and 2 more under Mailroom/2 Tasks');
    expect(account.sent()[0]?.text).toContain('labelled “Mailroom/Done”');
  });

  test('the model is told what the new names mean, since instructions may use them', () => {
    const prompt = renamed().receive({ subject: 'Rota' }).run().modelCalls.find(isSorting)?.user;
    expect(prompt).toContain('"To answer" means reply_needed.\n"2 Tasks" means todo.');
    expect(prompt).not.toContain('means summarize');
  });
});
