import { textOf } from '../../sidebar/cards';
import { type Account, type Email, sandbox } from '../../support/account';

const DAY = 86_400_000;

/** Today is Tuesday 10 March. */
const task = (subject: string, due?: string, more = ''): Email => ({
  subject,
  text: `[todo] ${more} ${due ? `Please pay by 2026-${due}. [due 2026-${due}]` : 'Please pay.'}`,
});
const newsletter = (subject: string, from = 'The Leaf <news@leaf.example>'): Email => ({
  from,
  subject,
  text: 'Tea prices rose again this week.',
  headers: { 'List-Unsubscribe': '<https://leaf.example/leave>' },
});
const digestNow = (account: Account) => {
  account.call('runEmailSummarizer');
  return account.sent().at(-1) as ReturnType<Account['sent']>[number];
};
const nextDay = (account: Account) => account.advance(DAY).run();
const outline = (text: string) => text.match(/^## .*|^- \w+/gm);
const openThread = (account: Account, subject: string) =>
  account.addOn.openMessage(account.messagesOf(subject)[0]?.id as string);

describe('the briefing', () => {
  const mixed = () =>
    sandbox()
      .receive(
        task('Plain'),
        task('Vital', undefined, '[high]'),
        task('Friday', '03-13'),
        task('Tomorrow', '03-11'),
        task('Late', '03-06'),
        { subject: 'Lunch', text: 'Can you come?' },
        { subject: 'Stock', text: 'The count is done.' },
        newsletter('Frost'),
      )
      .run();

  test('opens with the day, then what is overdue, due soon and important', () => {
    const { text } = digestNow(mixed());
    expect(text.split('\n')[1]).toBe('6 things need you (1 overdue, next deadline tomorrow).');
    expect(outline(text)?.join(' ')).toBe(
      '## Overdue - Late ## Due soon - Tomorrow - Friday ## Important - Vital ## You owe a reply - Lunch ' +
        '## You have to do - Plain ## Worth knowing - Stock ## News - Frost',
    );
    expect(text).toContain('- Late (Ben Ortiz · was due Friday 6 March)\n  The script says so.');
    expect(text).toContain('- Lunch (Ben Ortiz · new · draft ready)');
  });

  test('has the same order as the home card, which leads with it and calls no model', () => {
    const result = mixed().addOn.openHome();
    expect(textOf(result)).toMatch(/6 things need you.*Late.*Tomorrow.*Friday.*Vital.*Lunch.*Plain.*All is well/s);
    expect(result.execution?.cost.modelCalls).toBe(0);
    expect(result.execution?.cost.ms).toBeLessThan(2000);
  });

  test('leads the home card with what is overdue, however much else is due', () => {
    const soon = Array.from({ length: 7 }, (_, n) => task(`Soon${n}`, '03-12'));
    const account = sandbox().receive(task('Late', '03-06'), ...soon);
    expect(textOf(account.run().addOn.openHome())).toMatch(/Overdue.*Late.*Soon/s);
  });

  test('skips no earlier deadline on the home card for later ones that matter more', () => {
    const later = Array.from({ length: 6 }, (_, n) => task(`Later${n}`, '03-17', '[high]'));
    const account = sandbox().receive(task('Earlier', '03-16'), ...later);
    expect(textOf(account.run().addOn.openHome())).toMatch(/Earlier.*Later/s);
  });

  test("quotes what is asked when a rule decided, as the rule's name does not say", () => {
    const account = sandbox({ settings: { LABEL_RULES: 'subject rent: todo' } });
    const { text } = digestNow(account.receive({ subject: 'Rent', text: 'Please pay the rent.' }).run());
    expect(text).toContain('“Please pay the rent.”');
  });

  test('quotes a request without the line that is drawn above it', () => {
    const account = sandbox({ settings: { MODEL_PROVIDER: 'none' } });
    const { text } = digestNow(account.receive({ text: '==========\nIs the hall free?' }).run());
    expect(text).toContain('“Is the hall free?”');
  });

  test('puts important news above routine work, once, and does not count it as owed', () => {
    const account = sandbox().receive(task('Plain'), { subject: 'Notice', text: '[review] [high] We are leaving.' });
    const { text } = digestNow(account.run());
    expect(outline(text)?.join(' ')).toBe('## Important - Notice ## You have to do - Plain');
    expect(text).toContain('1 thing needs you');
    expect(outline(digestNow(account.receive(task('Later')).run()).text)).not.toContain('## Important');
  });

  test('hides nothing that falls due within three days', () => {
    const soon = Array.from({ length: 16 }, (_, n) => task(`Soon${n}`, '03-13'));
    const plain = Array.from({ length: 8 }, (_, n) => task(`Plain${n}`));
    const { text } = digestNow(
      sandbox()
        .receive(...soon, ...plain)
        .run(),
    );
    expect(text.match(/^- Soon/gm)).toHaveLength(16);
    expect(text).toContain('and 4 more under todo');
  });

  test('goes out when something is new or falls due, and not for an unchanged list', () => {
    const account = sandbox().receive(task('Rent', '03-18'), task('Plain')).run();
    for (let day = 0; day < 11; day++) nextDay(account);
    expect(account.sent().map(({ subject }) => /\d+/.exec(subject)?.[0])).toEqual(['11', '15', '18', '19']);
    expect(account.sent()[1]?.text).toContain('## You have to do\n\n1 still open under todo');
  });

  test('does not go out again once the day of something that is not owed has passed', () => {
    const text = '[review] [high] The hearing is on 12 March. [due 2026-03-12]';
    const account = sandbox().receive({ text }).run();
    for (let day = 0; day < 4; day++) nextDay(account);
    expect(account.sent().map(({ subject }) => /\d+/.exec(subject)?.[0])).toEqual(['11', '12']);
  });

  test('quotes the request that has the day shown', () => {
    const text = 'Please send the text by 30 March. Please send the outline by 14 March.';
    const account = sandbox({ settings: { MODEL_PROVIDER: 'none' } }).receive({ text });
    expect(digestNow(account.run()).text).toMatch(/due Saturday 14 March.*\n.*outline by 14 March/);
  });

  test('does not go out for a task that is in the trash', () => {
    const account = sandbox().receive(task('Rent', '03-12')).run();
    account.owner.trash('Rent');
    expect(nextDay(account).sent()).toEqual([]);
  });

  test('quotes what is asked when there is no model', () => {
    const account = sandbox({ settings: { MODEL_PROVIDER: 'none' } });
    account.receive({ subject: 'Lease', text: 'Hi Mia,\n\nAll is well here. Please sign the lease by Friday.' });
    expect(digestNow(account.run()).text).toContain('due Friday 13 March)\n  “Please sign the lease by Friday.”');
  });

  test('gives slight items one line, each with its link', () => {
    const account = sandbox({ settings: { MODEL_PROVIDER: 'none' } });
    const { text, html } = digestNow(account.receive(newsletter('20% off tins'), newsletter('Spring sale')).run());
    expect(text).toMatch(/^- Spring sale \(The Leaf\) · 20% off tins \(The Leaf\)$/m);
    expect(html.match(/<a /g)).toHaveLength(2);
  });

  test('stays under the size at which Gmail clips, and still lists every thread', () => {
    const account = sandbox({ settings: { MODEL_PROVIDER: 'none', SUMMARIZER_MAX_EMAILS_PER_SUMMARY: '70' } });
    const text = `${'新茶の季節になりました'.repeat(30)}。`;
    for (let n = 0; n < 70; n++) account.deliver({ ...newsletter('茶'.repeat(240), `n${n}@leaf.example`), text });
    const { html } = digestNow(account.run(2));
    expect(Buffer.byteLength(html)).toBeLessThan(100_000);
    expect(html.match(/#all\//g)).toHaveLength(70);
  });
});

describe('its language', () => {
  test.each([
    ['Deutsch', '## Bald fällig', 'fällig Freitag, 13. März'],
    ['fr-CA', '## Échéances proches', 'pour vendredi 13 mars'],
    [' Español', '## Vence pronto', 'para viernes, 13 de marzo'],
    ['JA', '## 期限間近', '期限 3月13日金曜日'],
  ])('can be set to %s', (language, heading, due) => {
    const { text } = digestNow(
      sandbox({ settings: { SUMMARIZER_LANGUAGE: language } })
        .receive(task('X', '03-13'))
        .run(),
    );
    expect(text).toContain(heading);
    expect(text).toContain(due);
    expect(text).not.toContain('The script says so');
  });

  test("is that of the owner's instructions", () => {
    const settings = { SUMMARIZER_INSTRUCTIONS: 'Bitte fasse dich kurz und nenne die Beträge zuerst.' };
    expect(digestNow(sandbox({ settings }).receive(task('X')).run()).subject).toContain('Überblick');
  });

  test('is otherwise that of their sent mail, and the model is told', () => {
    const account = sandbox().receive(newsletter('Frost'));
    account.owner.compose({ to: 'luc@example.org', subject: 'Thé', text: 'Merci pour le colis, il est très bien.' });
    expect(digestNow(account.run()).subject).toBe('Mailroom: Le point du mardi 10 mars');
    expect(account.modelCalls.at(-1)?.user).toContain("The owner's language is French.");
  });
});

describe("a thread's card", () => {
  test('Done takes it off the list and out of the digest', () => {
    const account = sandbox().receive(task('Rent', '03-11')).run();
    openThread(account, 'Rent');
    account.addOn.press('Done');
    expect(account.labelsOf('Rent')).toEqual([]);
    expect(textOf(account.addOn.openHome())).not.toContain('needs you');
    expect(nextDay(account).sent()).toEqual([]);
  });

  test.each(['Thursday', ' 12 March ', '2026-03-12', 'in 2 days'])(
    'a reminder for "%s" tops that day, once',
    (remindOn) => {
      const account = sandbox().receive({ subject: 'Stock', text: 'The count is done.' }).run();
      openThread(account, 'Stock');
      expect(account.addOn.press('Remind me on…', { remindOn }).notification).toContain('Thursday 12 March');
      expect(nextDay(account).sent()).toEqual([]);
      nextDay(account.receive(task('Late', '03-06')));
      expect(outline(account.sent()[0]?.text ?? '')).toEqual(['## Your reminders', '- Stock', '## Overdue', '- Late']);
      expect(nextDay(account).sent()).toHaveLength(1);
      expect(textOf(account.addOn.openHome())).not.toContain('Your reminders');
    },
  );

  test.each([
    ['someday', '"someday" is no coming day'],
    ['2026-03-01', 'Sunday 1 March has passed'],
  ])('a reminder for "%s" is refused', (remindOn, problem) => {
    const account = sandbox().receive(task('Rent')).run();
    openThread(account, 'Rent');
    expect(textOf(account.addOn.press('Remind me on…', { remindOn }))).toContain(problem);
  });
});

describe('a catch-up', () => {
  const settings = { SUMMARIZER_MAX_EMAILS_PER_SUMMARY: '2' };
  const pile = () => [
    ...Array.from({ length: 5 }, (_, n) => newsletter(`Leaf ${n}`)),
    ...Array.from({ length: 2 }, (_, n) => newsletter(`Tin ${n}`, 'Tins <hello@tins.example>')),
  ];

  test('takes the place of more than three parts, and counts the rest by sender', () => {
    const emails = pile();
    const account = sandbox({ settings })
      .receive(task('Court', '03-12'), ...emails)
      .run();
    const { text } = digestNow(account);
    expect(text).toMatch(/- Court.*- The Leaf \(5 threads\)\n {2}\S+#search\/from%3Anews%40leaf.example.*- Tins \(2/s);
    expect(emails.flatMap((email) => account.labelsOf(email))).toEqual(emails.map(() => 'summarized'));
    expect(nextDay(account).sent()).toHaveLength(1);
  });

  test('shows an old letter with no telling word before newer remarks', () => {
    const account = sandbox({ settings: { ...settings, MODEL_PROVIDER: 'none' } });
    account.receive({ subject: 'Parting', text: 'Dear Mia,\n\nWe will be buying elsewhere.' }).advance(60_000);
    const remarks = Array.from({ length: 43 }, (_, n) => ({ subject: `Remark ${n}`, text: 'The count is done.' }));
    const { text } = digestNow(account.receive(...remarks, ...pile()).run(2));
    expect(text).toMatch(/Catch-up.*- Parting.*and 4 more under review/s);
  });

  test('shows a note that warns of a loss on a coming day before newer letters', () => {
    const account = sandbox({ settings: { ...settings, MODEL_PROVIDER: 'none' } });
    const text = 'The window for the proof ends on 28 March, after which nothing is payable.';
    account.receive({ subject: 'Claim', text }).advance(60_000);
    const letters = Array.from({ length: 43 }, (_, n) => ({ subject: `Letter ${n}`, text: 'Hi Mia,\n\nAll is well.' }));
    expect(digestNow(account.receive(...letters, ...pile()).run(2)).text).toMatch(/Catch-up.*- Claim.*and 4 more/s);
  });

  test('has room for next week beside a dozen things that are imminent', () => {
    const imminent = Array.from({ length: 13 }, (_, n) => task(`Soon${n}`, '03-12'));
    const account = sandbox({ settings }).receive(task('Court', '03-16'), ...imminent, ...pile());
    expect(digestNow(account.run(2)).text).toMatch(/Catch-up.*- Court/s);
  });

  test('waits until the backlog is sorted', () => {
    const account = sandbox({ settings: { ...settings, MAX_EMAILS_PER_RUN: '3' } });
    account
      .receive(task('Court', '03-12'), ...pile())
      .run()
      .call('runEmailSummarizer');
    expect(account.sent()).toEqual([]);
    expect(
      account
        .run(3)
        .sent()
        .map(({ text }) => text),
    ).toEqual([expect.stringMatching(/Court.*5 threads/s)]);
  });

  test('from the button covers what earlier digests had, back to the chosen day', () => {
    const account = sandbox()
      .receive(newsletter('Old', 'Tins <hello@tins.example>'))
      .run()
      .advance(5 * DAY);
    nextDay(account.receive(task('Plain'), newsletter('Frost')).run());
    const before = account.sent().length;
    account.addOn.openHome();
    account.addOn.press('Catch me up since…', { since: '3' });
    const [mail, ...others] = nextDay(account).sent().slice(before);
    expect(outline(mail?.text ?? '')).toEqual(['## You have to do', '- Plain', '## The rest, by sender', '- The']);
    expect(others).toEqual([]);
  });

  test('from the button goes out once for two presses, and again for another period or later on', () => {
    const account = sandbox().receive(task('Plain'), newsletter('Frost')).run();
    const press = (since: string) => account.addOn.press('Catch me up since…', { since }).notification;
    account.addOn.openHome();
    expect([press('3'), press('3')]).toEqual(['The digest is on its way.', 'That catch-up has just been sent.']);
    expect(account.run().sent()).toHaveLength(1);
    press('7');
    account.run(3);
    press('7');
    expect(account.sent()).toHaveLength(3);
  });

  test('keeps to 1,500 words by shortening its lines before it drops one', () => {
    const account = sandbox({ settings: { ...settings, MODEL_PROVIDER: 'none' } });
    const text = `Please pay ${'the sum that we set out in our letter and '.repeat(3)}the fee by 12 March.`;
    for (let n = 0; n < 75; n++)
      account.deliver({ from: `ann${n}@example.org`, subject: `Bill${n} for the new roof`, text });
    const mail = digestNow(account.receive(...pile()).run(3));
    expect(mail.text.split(/\s+/).length).toBeLessThanOrEqual(1500);
    expect(mail.text.match(/^- Bill/gm)).toHaveLength(75);
  });
});

test('among important mail, something grave comes before a date that is weeks away', () => {
  const leak = { subject: 'Leak', text: '[todo] [high] There is a gas leak in flat 2.' };
  const account = sandbox()
    .receive(leak, task('Spring', '05-05', '[high]'))
    .run();
  expect(outline(digestNow(account).text)).toEqual(['## Important', '- Leak', '- Spring']);
});
