import { DAY } from '../../src/core/time';
import { definition, invoice, withAgents } from '../agents/folder-agent/with-folder';
import { accountWith } from '../fixtures/stored-state';
import { saveSettings, textOf } from '../sidebar/cards';
import { type Account, sandbox } from '../support/account';
import { isSorting } from '../support/default-answers';

const task = (subject = 'Task') => ({ subject, text: '[todo] Sign this.' });
const question = (subject = 'Question') => ({ subject, text: 'Lunch?' });

const names = (account: Account) => account.google.mail.labels().sort();
const rename = (account: Account, name: string, newName: string) => account.google.owner.renameLabel(name, newName);
const sorted = (account: Account) =>
  account.modelCalls.filter(isSorting).flatMap(({ emails }) => emails.map(({ subject }) => subject));
const problems = (account: Account) =>
  account
    .call('run')
    .problems.map(({ message }) => message)
    .join('\n');
const loseLedger = (account: Account) => account.google.userProperties.replace({});

/** An account in which one thread has been sorted as todo. */
const withTask = (settings = {}) => sandbox({ settings }).setup().receive(task()).run();

describe('a label that the owner renames in Gmail', () => {
  test.each(['Tasks', 'Work/Tasks', '✅ "Now" (urgent)'])('is used as %s, and not made again', (name) => {
    const account = withTask();
    rename(account, 'todo', name);
    const before = names(account);

    expect(account.receive(task('Next')).run().labelsOf('Next')).toEqual([name]);
    account.receive({ inReplyTo: 'Task', text: '[review] Never mind.' }).run().setup();
    expect(account.labelsOf('Task')).toEqual(['review']);
    expect(names(account)).toEqual(before);
  });

  test('still starts its agent when it is put on by hand', () => {
    const account = withTask();
    rename(account, 'reply_needed', 'To answer');
    account.owner.label('Task', 'To answer');

    expect(account.run().drafts('Task')).toHaveLength(1);
    expect(account.labelsOf('Task')).toEqual(['To answer']);
  });

  test.each(['Tasks', '✅ "Now"'])('as %s keeps its threads out of the search after a gap', (name) => {
    const account = withTask();
    const filed = account.deliver({ subject: 'Filed by hand' });
    rename(account, 'todo', name);
    account.owner.label(filed, name);
    account.receive(question()).google.mail.expireHistory();

    account.run(2);
    expect(sorted(account)).toEqual(['Task', 'Question']);
    expect(account.labelsOf(filed)).toEqual([name]);
  });

  test('leaves its old name to a label of the owner’s own', () => {
    const account = withTask();
    rename(account, 'reply_needed', 'To answer');
    account.owner.label('Task', 'reply_needed');
    expect(account.run().drafts()).toEqual([]);

    account.receive({ inReplyTo: 'Task', text: '[review] Done.' }, question()).run();
    expect(account.labelsOf('Task')).toEqual(['reply_needed', 'review']);
    expect(account.labelsOf('Question')).toEqual(['To answer']);
  });

  test('comes back under its new name after it is deleted', () => {
    const account = withTask();
    rename(account, 'todo', 'Tasks');
    account.receive(task('Second')).run();
    account.owner.createLabel('todo');
    account.owner.deleteLabel('Tasks');

    expect(account.receive(task('Third')).run().labelsOf('Third')).toEqual(['Tasks']);
  });

  test('keeps its meaning when it takes the name of another that was deleted', () => {
    const account = withTask();
    account.owner.deleteLabel('review');
    rename(account, 'todo', 'review');
    account.receive(task('Next'), { subject: 'Note' }).run();

    expect([account.labelsOf('Next'), account.labelsOf('Note')]).toEqual([['review'], ['review 2']]);
  });
});

describe('LABEL_PARENT and LABEL_NAMES', () => {
  const SETTINGS = { LABEL_PARENT: 'Mailroom', LABEL_NAMES: 'reply_needed: To answer; todo: Tasks' };
  const UNSET = { LABEL_PARENT: undefined, LABEL_NAMES: undefined };

  test('rename in place, and unsetting them goes back', () => {
    const account = withTask();
    const before = names(account);

    expect(account.set(SETTINGS).run().labelsOf('Task')).toEqual(['Mailroom/Tasks']);
    expect(names(account)).toEqual(names(sandbox({ settings: SETTINGS }).setup()));
    expect(account.receive(question()).run().labelsOf('Question')).toEqual(['Mailroom/To answer']);
    expect(account.drafts('Question')).toHaveLength(1);

    expect(account.set(UNSET).run().labelsOf('Task')).toEqual(['todo']);
    expect(names(account)).toEqual(['Mailroom', ...before]);
    expect(sorted(account)).toEqual(['Task', 'Question']);
  });

  test('cost an idle run nothing', () => {
    const unitsWhenIdle = (account: Account) => {
      const before = account.run(2).google.totals().gmailUnits;
      return account.run().google.totals().gmailUnits - before;
    };
    expect(unitsWhenIdle(withTask().set(SETTINGS))).toBe(2);
  });

  test('change nothing in a dry run', () => {
    const account = withTask().set({ ...SETTINGS, DRY_RUN: 'true' });
    expect(account.run().labelsOf('Task')).toEqual(['todo']);
  });

  test('give way to a later renaming in Gmail, until the label’s entry changes', () => {
    const account = withTask(SETTINGS);
    rename(account, 'Mailroom/Tasks', 'Mailroom/Jobs');
    const labelsWith = (settings) => account.set(settings).run().labelsOf('Task');

    expect(account.setup().labelsOf('Task')).toEqual(['Mailroom/Jobs']);
    expect(labelsWith({ LABEL_NAMES: 'todo: Tasks' })).toEqual(['Mailroom/Jobs']);
    expect(labelsWith({ LABEL_PARENT: 'Mailroom/AI' })).toEqual(['Mailroom/AI/Jobs']);
    expect(labelsWith({ LABEL_PARENT: undefined })).toEqual(['Jobs']);
    expect(labelsWith({ LABEL_NAMES: 'todo: Chores' })).toEqual(['Chores']);
  });

  test('can swap two names', () => {
    const account = withTask({ LABEL_NAMES: 'todo: A; review: B' }).receive({ subject: 'Note' }).run();
    account.set({ LABEL_NAMES: 'todo: B; review: A' }).run();
    expect([account.labelsOf('Task'), account.labelsOf('Note')]).toEqual([['B'], ['A']]);
  });

  test('leave the owner’s own "todo" alone at a first install', () => {
    const account = sandbox({ settings: { LABEL_PARENT: 'Mailroom' } }).receive({ subject: 'Mine' });
    account.owner.label('Mine', 'todo');
    expect(account.run().labelsOf('Mine')).toEqual(['Mailroom/review', 'todo']);
  });

  test('never merge into a label of the owner’s; the rest is renamed, and it follows once it can', () => {
    const account = withTask();
    account.owner.createLabel('tasks');
    account.set({ LABEL_NAMES: 'todo: Tasks; review: Read' }).receive(task('Next'));

    expect(problems(account)).toMatch(/^LABEL_NAMES: "todo" cannot become "Tasks", as another label has that name/);
    expect(account.labelsOf('Next')).toEqual(['todo']);
    expect(names(account)).toContain('Read');

    account.owner.deleteLabel('tasks');
    expect(problems(account)).toBe('');
    expect(account.labelsOf('Next')).toEqual(['Tasks']);
  });

  test.each([
    [{ LABEL_NAMES: 'tood: Tasks' }, /LABEL_NAMES: Mailroom has no label "tood"; use one of reply_needed, todo/],
    [{ LABEL_NAMES: 'Tasks' }, /LABEL_NAMES is "Tasks"; use pairs such as/],
    [{ LABEL_NAMES: 'todo: Inbox' }, /LABEL_NAMES: The label name "Inbox" is reserved/],
    [{ LABEL_NAMES: 'todo: Review' }, /LABEL_NAMES: todo and review would have the same name/],
    [{ LABEL_NAMES: `todo: ${'x'.repeat(226)}` }, /Gmail allows 225/],
    [{ LABEL_PARENT: 'Trash' }, /^LABEL_PARENT: The label name "Trash" is reserved by Gmail; choose another.$/],
  ])('with the wrong value %j, mail is sorted under the names as they were', (settings, message) => {
    const account = withTask({ LABEL_NAMES: 'todo: Tasks' });
    const before = names(account);

    expect(problems(account.set(settings).receive(task('Next')))).toMatch(message);
    expect(account.labelsOf('Next')).toEqual(['Tasks']);
    expect(names(account)).toEqual(before);
    expect(() => account.setup()).toThrow(/LABEL_/);
  });

  test('go on sorting when Gmail refuses a name', () => {
    const account = withTask().set({ LABEL_NAMES: 'todo: Finance' }).receive(task('Next'));
    const { value } = account.attempt(({ name }) =>
      name.startsWith('PATCH') ? { kind: 'status', status: 400 } : undefined,
    );

    expect(value.problems[0].message).toMatch(/^LABEL_NAMES: Gmail refused the name "Finance"/);
    expect(account.labelsOf('Next')).toEqual(['todo']);
  });

  test('finish renaming wherever a run dies', () => {
    const expected = names(withTask().set(SETTINGS).run());
    for (const step of [2, 5, 9, 10, 11]) {
      const account = withTask().set(SETTINGS);
      let fetches = 0;
      const { error } = account.attempt(({ kind }) =>
        kind === 'fetch' && ++fetches === step ? { kind: 'kill-after' } : undefined,
      );

      expect([step, names(account.run()), account.labelsOf('Task')]).toEqual([step, expected, ['Mailroom/Tasks']]);
      if (step === 5) expect(error).toBeDefined();
    }
  });

  test('are refused on the settings card when they clash', () => {
    const account = withTask();
    account.owner.createLabel('Tasks');
    expect(JSON.stringify(saveSettings(account, 'General', { LABEL_NAMES: 'todo: Tasks' }))).toMatch(/cannot become/);
    expect(account.google.userProperties.all().LABEL_NAMES).toBeUndefined();
  });

  test('show in the digest, which still finds its threads', () => {
    const account = withTask({
      LABEL_NAMES: 'reply_needed: To answer; todo: Tasks; summarize: Later; summarized: Done',
    });
    account.receive(question(), { subject: 'News', text: '[summarize] Read all about it.' }).run();
    account.advance(DAY).run();

    expect(account.labelsOf('News')).toEqual(['Done']);
    expect(account.sent()).toHaveLength(1);
    expect(account.sent()[0].text).not.toMatch(/todo|reply_needed|summarize/);
  });

  test('may be named in a rule, as may the key', () => {
    const account = withTask({ ...SETTINGS, LABEL_RULES: 'a@example.org: Tasks; b@example.org: todo' });
    account.receive({ subject: 'A', from: 'a@example.org' }, { subject: 'B', from: 'b@example.org' }).run();
    expect([account.labelsOf('A'), account.labelsOf('B')]).toEqual([['Mailroom/Tasks'], ['Mailroom/Tasks']]);
  });

  test('show on the cards', () => {
    const account = withTask(SETTINGS).receive(question()).run();
    const cards = [
      textOf(account.addOn.openHome()),
      textOf(account.addOn.openMessage(account.messagesOf('Task')[0].id)),
    ];
    for (const text of cards) {
      expect(text).toContain('Tasks');
      expect(text).not.toMatch(/todo|reply_needed/);
    }
  });
});

describe('a folder agent’s sub-labels', () => {
  const withInvoices = () =>
    withAgents({ 'invoices/agent.md': definition('may: label\nlabels: Overdue') }, { labels: ['Invoices/Overdue'] });

  test('move with its label', () => {
    const account = withInvoices().account.receive(invoice()).run(2);
    const labelsWith = (settings) => account.set(settings).run().labelsOf('Invoice 12');

    expect(labelsWith({ LABEL_NAMES: 'invoices: Bills', LABEL_PARENT: 'AI' })).toEqual([
      'AI/Bills',
      'AI/Bills/Overdue',
    ]);
    expect(labelsWith({ LABEL_NAMES: 'Invoices/Overdue: Late' })).toEqual(['AI/Invoices', 'AI/Invoices/Late']);
    expect(labelsWith({ LABEL_NAMES: undefined, LABEL_PARENT: undefined })).toEqual(['Invoices', 'Invoices/Overdue']);
  });

  test('are made under the name that the owner gave it in Gmail', () => {
    const { account, edit } = withInvoices();
    rename(account, 'Invoices', 'Bills');
    edit('invoices/agent.md', definition('may: label\nlabels: Overdue, Paid'));
    account.advance(DAY).receive(invoice()).run(2);

    expect(account.labelsOf('Invoice 12')).toEqual(['Bills', 'Bills/Overdue']);
    expect(names(account).filter((name) => /Bills|Invoices/.test(name))).toEqual([
      'Bills',
      'Bills/Overdue',
      'Bills/Paid',
    ]);
  });
});

describe('without stored ids', () => {
  test.each([
    ['named by the settings', (account) => account.set({ LABEL_PARENT: 'AI', LABEL_NAMES: 'todo: Tasks' }).run()],
    ['renamed in Gmail', (account) => rename(account, 'todo', 'Tasks')],
    [
      'nested in Gmail',
      (account) => {
        for (const name of names(account)) rename(account, name, `AI/${name}`);
        account.owner.createLabel('todo');
      },
    ],
  ])('a lost ledger finds the labels that were %s', (_, change) => {
    const account = withTask();
    change(account);
    const before = names(account);
    loseLedger(account);
    account.receive(task('Next')).run(2);

    expect(names(account)).toEqual(before);
    expect(account.labelsOf('Next')).toEqual(account.labelsOf('Task'));
    expect(sorted(account)).toEqual(['Task', 'Next']);
  });

  test('the first release’s labels are followed from the first run on', () => {
    const account = accountWith('format-1-first.json').run();
    rename(account, 'todo', 'Tasks');
    expect(account.receive(task('Next')).run().labelsOf('Next')).toEqual(['Tasks']);
  });

  test('the first release’s labels are renamed in place', () => {
    const account = accountWith('format-1-first.json');
    const before = names(account);
    expect(names(account.set({ LABEL_PARENT: 'AI' }).run())).toEqual(['AI', ...before.map((name) => `AI/${name}`)]);
  });
});
