import { fieldsOf } from '../../../src/testing/sandbox/cards/add-on';
import { pressBeside, shown, textOf } from '../../sidebar/cards';
import { type Account, sandbox } from '../../support/account';
import { issueOf, nextDigest, openSubscriptions } from './mailings';

function choose(account: Account, treatment: string, offer = `${treatment} and archive`) {
  openSubscriptions(account);
  account.addOn.press(treatment);
  return account.addOn.press(offer);
}

const withOneIssue = (options = {}) =>
  sandbox(options)
    .receive(issueOf('Acme', { subject: 'Old issue' }))
    .run();

test("senders are ranked by their unopened mail, which costs a run nothing and the card no mail's text", () => {
  const arrive = (account: Account) => {
    const opened = { labels: ['INBOX'] };
    account.receive(
      ...[1, 2, 3].map(() => issueOf('Loved', opened)),
      issueOf('Loved'),
      issueOf('Dull'),
      issueOf('Dull'),
    );
    return account.receive({ text: 'Lunch was lovely.' }).run();
  };
  const account = arrive(sandbox());
  const without = arrive(sandbox({ settings: { SUBSCRIPTIONS_ENABLED: 'false' } }));
  expect(account.google.totals().gmailUnits).toBe(without.google.totals().gmailUnits);

  account.addOn.openHome();
  const before = account.google.totals().gmailUnits;
  const text = textOf(account.addOn.press('Subscriptions'));
  // For each sender, two id lists and one message's headers.
  expect(account.google.totals().gmailUnits - before).toBeLessThan(2 * (2 * 5 + 20) + 10);
  expect(text).toMatch(/Dull\s.*\s2 mails, none opened[\s\S]*Loved\s.*\s4 mails, 3 opened/);
  expect(text).not.toContain('Ben');
});

test('a sender whose address changes with each mailing is one sender', () => {
  const from = (serial: number) => issueOf('Daily', { from: `Daily <b-${serial}@mail.daily.example>` });
  const account = sandbox().receive(from(482113), from(90117)).run();
  expect(textOf(openSubscriptions(account))).toMatch(/@mail\.daily\.example\s2 mails/);
  choose(account, 'Mute');
  const next = account.deliver(from(777123));
  expect(account.run().isInInbox(next)).toBe(false);
});

test('muted mail is archived, now and later, without a line in the digest', () => {
  const account = withOneIssue();
  choose(account, 'Mute');
  account.receive(issueOf('Acme', { subject: 'New issue' }), issueOf('Other', { subject: 'Wanted issue' })).run();
  expect(['Old issue', 'New issue', 'Wanted issue'].map((each) => account.isInInbox(each))).toEqual([
    false,
    false,
    true,
  ]);
  expect(nextDigest(account).match(/\w+ issue/g)).toEqual(['Wanted issue']);
  expect(account.google.mail.threads().flatMap(({ labels }) => labels)).not.toContain('TRASH');
});

test('with Digest only, it is archived and is in the digest', () => {
  const account = withOneIssue();
  choose(account, 'Digest only', 'From now on only');
  account.receive(issueOf('Acme', { subject: 'New issue', text: '[review] Big news.' })).run();
  expect([account.isInInbox('Old issue'), account.isInInbox('New issue')]).toEqual([true, false]);
  expect(nextDigest(account)).toContain('New issue');
});

test("a person's mail, a bill and a starred mail from that address stay, in the inbox and afterwards", () => {
  const wanted = () => [
    issueOf('Acme', { subject: 'Your March invoice' }),
    issueOf('Acme', { subject: 'Ihre Rechnung' }),
    issueOf('Acme', { subject: 'March', text: 'Amount due: 40 EUR.' }),
    issueOf('Acme', { text: '[todo] Sign the form.' }),
    { from: 'Ana at Acme <news@acme.example>', text: 'Hi Mia,\n\nYour photo is on our cover.\n\nAna' },
    { from: 'Ana at Acme <news@acme.example>', text: '[summarize] Hi Mia,\n\nThanks again.\n\nAna' },
  ];
  const account = withOneIssue();
  const earlier = [...wanted(), issueOf('Acme', { addLabels: ['STARRED'] })].map((each) => account.deliver(each));
  choose(account.run(), 'Mute');
  const later = wanted().map((each) => account.deliver(each));
  account.run();
  expect(account.isInInbox('Old issue')).toBe(false);
  expect([...earlier, ...later].filter((each) => !account.isInInbox(each)).map(({ text }) => text)).toEqual([]);
});

test('one Undo takes back the rules and the archiving for all the ticked senders', () => {
  const account = sandbox();
  const issues = ['Acme', 'Acme', 'Bolt'].map((name) => account.deliver(issueOf(name)));
  const ticks = fieldsOf(shown(openSubscriptions(account.run()))).map(({ name }) => [name, 'true']);
  expect(textOf(account.addOn.press('Mute ticked', Object.fromEntries(ticks)))).toContain('3 threads');
  account.addOn.press('Mute and archive');
  expect(issues.filter((each) => account.isInInbox(each))).toEqual([]);

  account.run().addOn.openHome();
  account.addOn.press('Undo last run');
  issues.push(account.deliver(issueOf('Bolt')));
  account.run();
  expect(issues.map((each) => [account.isInInbox(each), ...account.labelsOf(each)])).toEqual(
    issues.map(() => [true, 'summarize']),
  );
});

test('a muted mail that the owner moves back stays, and Allow ends the rule', () => {
  const account = withOneIssue();
  choose(account, 'Mute');
  account.owner.moveToInbox('Old issue');
  expect(account.run().isInInbox('Old issue')).toBe(true);
  openSubscriptions(account);
  expect(textOf(pressBeside(account, 'news@acme.example'))).not.toContain('Your rules');
  const next = account.deliver(issueOf('Acme'));
  expect(account.run().isInInbox(next)).toBe(true);
});

test.each(['Mute and archive', 'From now on only'])('a dry run mutes nothing: %s', (offer) => {
  const account = withOneIssue().set({ DRY_RUN: 'true' });
  expect(textOf(choose(account, 'Mute', offer))).toContain('nothing was changed');
  const next = account.set({ DRY_RUN: 'false' }).deliver(issueOf('Acme'));
  expect([account.run().isInInbox('Old issue'), account.isInInbox(next)]).toEqual([true, true]);
});

test("the month's first digest names the senders that are never opened, and the next does not", () => {
  const account = sandbox();
  for (const labels of [['INBOX'], undefined, undefined]) account.receive(issueOf('Dull'), issueOf('Read', { labels }));
  expect(nextDigest(account.run())).not.toContain('Never opened');
  const first = nextDigest(account.receive(issueOf('Other')), 22);
  expect(first).toMatch(/Never opened\W+Dull/i);
  expect(first).not.toMatch(/\bRead\b/);
  expect(nextDigest(account.receive(issueOf('Other')))).not.toMatch(/Never opened/i);
});
