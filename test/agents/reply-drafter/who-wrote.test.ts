import { OWNER, sandbox } from '../../support/account';
import { deliverFile } from '../../support/saved-mail';
import { bodyOf, drafting, openCard } from './scripts';

const UNSUBSCRIBE = { 'List-Unsubscribe': '<https://relay.example/u>' };
const QUESTION = 'Is the hall free on 3 March?';
const addresses = (list) => list.map(({ address }) => address);
const plain = () => sandbox({ settings: { MODEL_PROVIDER: 'none' } }).run();

describe.each([
  ['with a model', () => sandbox().run()],
  ['with no model', plain],
])('%s', (_, installed) => {
  test.each([
    ['alias-service', 'hall+ben=example.org@alias.example.net', []],
    ['portal-lead', 'omar@mail.example', undefined],
    ['other-address', 'ben@example.org', ['ana@example.net']],
  ])('%s is answered to %s', (file, to, cc) => {
    const account = installed();
    const thread = deliverFile(account, file);
    const draft = account.run().onlyDraft(thread);
    expect(addresses(draft.to)).toEqual([to]);
    if (cc) expect(addresses(draft.cc)).toEqual(cc);
  });

  test('a letter sent through a mailing tool gets a draft', () => {
    const letter = { text: `Hi Mia,\n\n${QUESTION}\n\nBen`, headers: UNSUBSCRIBE };
    expect(installed().receive(letter).run().drafts()).toHaveLength(1);
  });

  test("the owner's history with a sender outweighs a header, but not a newsletter's every sign", () => {
    const account = installed();
    const mail = (from, text = QUESTION) => ({ from, text, headers: UNSUBSCRIBE });
    for (const to of ['ben@example.org', 'cy@shop.example']) account.owner.compose({ to, text: 'Hello.' });
    const mailing = mail('cy@shop.example', 'Ready for spring?\n\nView in browser\n\nUnsubscribe');
    account.receive(mail('ben@example.org'), mail('dan@example.org'), mailing).run();
    expect(account.drafts().flatMap(({ to }) => addresses(to))).toEqual(['ben@example.org']);
  });

  const crowd = Array.from({ length: 30 }, (_, n) => `colleague${n}@example.com`).join(', ');

  test.each([
    ['a company-wide list', { to: 'all.worldwide@example.com' }],
    ['a list known by its name', { to: 'All Staff <dl-4@example.com>' }],
    ['a list in German', { to: 'alle@example.com' }],
    ['a crowd', { to: `${OWNER}, ${crowd}` }],
    ['the owner, from an announcer', { from: 'hr.announcements@example.com' }],
  ])('mail to %s is owed no reply, and one that the owner asks for copies nobody', (_, fields) => {
    const email = { from: 'ceo@example.com', text: 'Have you seen the new canteen?', ...fields };
    const account = installed().receive(email).run();
    expect([account.labelsOf(email).includes('reply_needed'), account.drafts()]).toEqual([false, []]);
    account.owner.label(email, 'reply_needed');
    expect(account.run().onlyDraft().cc).toEqual([]);
  });

  test.each([
    ['by name in mail to everyone', { to: 'everyone@example.com', text: `Mia, is the hall free?` }],
    ['alone, with everyone in copy', { cc: 'all-staff@example.com', text: QUESTION }],
  ])('a question put to the owner %s is answered, to the sender only', (_, email) => {
    const { to, cc } = installed().receive(email).run().onlyDraft();
    expect([addresses(to), cc]).toEqual([['ben@example.org'], []]);
  });
});

test('a broadcast can still set a task', () => {
  const email = { to: 'all@example.com', text: 'Please submit your timesheet by Friday.' };
  expect(plain().receive(email).run().labelsOf(email)).toEqual(['todo']);
});

test('a newsletter that comes through an alias service is still one', () => {
  const account = plain();
  const thread = deliverFile(account, 'alias-service', (raw) =>
    `${raw}\nYou are receiving this email because you signed up. Unsubscribe\n`.replace(
      'Subject:',
      'Precedence: bulk\nSubject:',
    ),
  );
  expect([account.run().labelsOf(thread), account.drafts()]).toEqual([['summarize'], []]);
});

test.each([
  ['a newsletter', { headers: { ...UNSUBSCRIBE, Precedence: 'bulk' } }],
  ['an absence notice', { headers: { 'Auto-Submitted': 'auto-replied' } }],
  ['mail from a no-reply address', { from: 'no-reply@example.org' }],
])("the owner's label gets a draft even for %s", (_, email) => {
  const account = sandbox().receive(email).run();
  account.owner.label(email, 'reply_needed');
  expect(account.run().drafts(email)).toHaveLength(1);
});

test.each([
  ['a mail server', { 'Envelope-To': 'm.k@old.example' }],
  ['a relay that only leaves a trace', { Received: 'from a by b for <m.k@old.example>; Mon, 9 Mar 2026' }],
  ['Exchange', { 'X-MS-Exchange-ForwardingLoop': 'M.K@old.example;72f988bf' }],
  ['a redirect', { 'Resent-From': '<m.k@old.example>' }],
  ["Gmail's fetching", { 'X-Gmail-Fetch-Info': 'm.k@old.example 1 pop.old.example 995 mk' }],
  ['something that leaves no trace but her name', { To: '"Keller, Mia" <m.k@old.example>' }],
])("the owner's other address is not copied when %s passed the mail on", (_, headers) => {
  const email = { to: 'm.k@old.example', cc: 'ana@example.net', text: QUESTION, headers };
  expect(addresses(sandbox().receive(email).run().onlyDraft().cc)).toEqual(['ana@example.net']);
});

test('a discussion list that stands in the delivery headers is still copied', () => {
  const headers = { 'List-Post': '<mailto:dev@lists.example>', 'X-Original-To': 'dev@lists.example' };
  const account = sandbox().receive({ to: 'dev@lists.example', text: 'Mia, is it free?', headers });
  expect(addresses(account.run().onlyDraft().cc)).toEqual(['dev@lists.example']);
});

test.each([
  ['the label is corrected', (account, email) => account.owner.label(email, 'review')],
  ['the label is taken off', (account, email) => account.owner.unlabel(email, 'reply_needed')],
  ['the sender writes again', (account, email) => account.receive({ inReplyTo: email, text: 'Or on the 4th?' })],
  ['the sender withdraws', (account, email) => account.receive({ inReplyTo: email, text: 'Never mind.' })],
])('a refined draft stays when %s', (_, act) => {
  const email = { text: QUESTION };
  const account = sandbox({ script: drafting('First.', 'Refined.', 'Third.') })
    .receive(email)
    .run();
  openCard(account, email);
  account.addOn.press('Refine', { instruction: 'decline politely' });
  act(account, email);
  expect(bodyOf(account.run(2).onlyDraft())).toBe('Refined.');
});
