import { openLedger } from '../../../src/core/ledger';
import { press } from '../../learning/owner';
import { pressBeside, textOf } from '../../sidebar/cards';
import { sandbox } from '../../support/account';
import { defaultAnswers } from '../../support/default-answers';
import { definition, withAgents } from '../folder-agent/with-folder';

const QUIET = { REPLY_DRAFTER_ENABLED: 'false' };
const NO_MODEL = { ...QUIET, MODEL_PROVIDER: 'none' };
/** A Thursday. */
const start = Date.UTC(2027, 2, 11, 10);
const open = (settings = {}, script = defaultAnswers) =>
  sandbox({ now: start, script, settings: { ...QUIET, ...settings } });

function factsOn(account, mail) {
  const card = textOf(account.addOn.openMessage(account.messagesOf(mail).at(-1).id));
  return /^(?:Due|No due date).*importance\.$/m.exec(card)?.[0];
}

function correct(account, mail, form) {
  factsOn(account, mail);
  account.addOn.press('Change');
  return account.addOn.press('Save', form);
}

const sorted = (account, mail) => factsOn(account.receive(mail).run(), mail);

describe('a due date in a forward', () => {
  const LETTER = 'Dear Mia,\n\nYou must pay the fine within 14 days.';
  const FROM = 'From: Court <clerk@court.example>';
  const gmail = `---------- Forwarded message ---------\n${FROM}\nDate: Mon, 1 Mar 2027 at 09:00\nSubject: Fine\n\n${LETTER}`;
  const forward = (note, rest) => ({ subject: 'Fwd: Fine', text: `${note}\n\n${rest}` });
  const saying =
    (due) =>
    ({ emails }) => ({
      emails: emails.map(({ id }) => ({ id, reason: 'Pay.', label: 'todo', due, importance: 'high' })),
    });

  test.each([
    ['Gmail', gmail],
    ['Outlook', `${FROM}\nSent: Monday, March 1, 2027 9:00 AM\nTo: Tom\nSubject: Fine\n\n${LETTER}`],
    ['Apple Mail', `Begin forwarded message:\n\n> ${FROM}\n> Date: 1 March 2027 at 09:00:00 GMT\n>\n> ${LETTER}`],
  ])('by %s counts from when the first mail was sent', (_, rest) => {
    expect(sorted(open(NO_MODEL), forward('Can you deal with this?', rest))).toMatch(/^Due Monday 15 March/);
  });

  test.each(['2027-03-15', '2027-03-25'])('counts from then when the model says %s', (due) => {
    expect(sorted(open({}, saying(due)), forward('See below.', gmail))).toMatch(/^Due Monday 15 March/);
  });

  test("gives way to the day in the forwarder's note", () => {
    expect(sorted(open(NO_MODEL), forward('Can you pay this by tomorrow?', gmail))).toMatch(/^Due Friday 12 March/);
  });
});

describe('a due date', () => {
  test.each([
    [
      'is not moved by a "last" elsewhere in its sentence',
      'Can you send the last report by Monday? [due 2027-03-15]',
      'Due Monday 15 March',
    ],
    ['that the mail names is kept', 'Can you answer by Monday? [due 2027-03-15]', 'Due Monday 15 March'],
    ['in the wrong year is mended', 'Can you answer by 17 March? [due 2026-03-17]', 'Due Wednesday 17 March'],
    ['that the mail does not name gives way', 'Can you answer by Monday? [due 2027-04-02]', 'Due Monday 15 March'],
    ['that is invented is dropped', 'Can you answer? [due 2027-04-02]', 'No due date'],
  ])('from the model %s', (_, marked, expected) => {
    const [, text, due] = /(.*) \[due (.*)\]/.exec(marked);
    const script = ({ emails }) => ({
      emails: emails.map(({ id }) => ({ id, reason: 'Asks.', label: 'reply_needed', due, importance: 'normal' })),
    });
    expect(sorted(open({}, script), { text })).toBe(`${expected}. Normal importance.`);
  });

  test.each([
    ['How did the offsite go this week?', 'No due date'],
    ['Did you enjoy the party on Saturday?', 'No due date'],
    ["Could you send this week's figures?", 'No due date'],
    ['Can we meet this week?', 'Due Friday 12 March'],
    ['Can you do it this weekend?', 'Due Saturday 13 March'],
    ['Can you send the photos from the weekend?', 'No due date'],
  ])('in "%s" is, with no model: %s', (text, expected) => {
    expect(sorted(open(NO_MODEL), { text })).toBe(`${expected}. Normal importance.`);
  });

  test.each([
    'A reminder of your appointment on Monday 15 March at 14:30.',
    'Wir erinnern Sie an Ihren Termin am 15.03.2027 um 9:15 Uhr.',
    '3月15日 10:00にご予約を承っております。',
  ])('is the day of an appointment, which stays out of the reading pile: %s', (text) => {
    const [account, mail] = [open(NO_MODEL), { from: 'noreply@clinic.example', text }];
    expect(sorted(account, mail)).toMatch(/^Due Monday 15 March/);
    expect(account.labelsOf(mail)).toEqual(['review']);
  });

  test('counts from the day of sending, and outlasts a reminder that names none', () => {
    const account = open(NO_MODEL);
    const mail = { text: 'Can you send me the list by tomorrow?' };
    account
      .receive(mail)
      .advance(2 * 86_400_000)
      .run();
    account.receive({ inReplyTo: mail, text: 'Any news?' }).run();
    expect(factsOn(account, mail)).toMatch(/^Due Friday 12 March/);
  });
});

describe('importance', () => {
  const question = (from) => ({ from, text: 'Mia, can you send me the figures by Monday? [due 2027-03-15]' });

  test.each([[{}], [NO_MODEL]])(
    'is high when someone whom the owner writes to asks them by a date (%j)',
    (settings) => {
      const account = open(settings);
      const hello = { from: 'ana@example.org' };
      account.receive(hello).owner.reply(hello);

      expect(sorted(account.run(), question('ana@example.org'))).toMatch(/High/);
      expect(sorted(account, question('stranger@example.net'))).toMatch(/Normal/);
    },
  );

  test('and the date can be corrected, which lasts and is learnt until it is forgotten', () => {
    const account = open(NO_MODEL);
    const [first, second, third, fourth] = [1, 2, 3, 4].map((n) => ({
      ...question('ana@example.org'),
      subject: `No ${n}`,
    }));
    account.receive(first, second).run();
    expect(JSON.stringify(correct(account, first, { due: 'soonish', importance: 'high' }).notification)).toContain(
      'is not a day',
    );
    correct(account, first, { due: '13 March', importance: 'high' });
    correct(account, second, { due: '2027-03-13', importance: 'normal' });
    account.receive({ from: first.from, inReplyTo: first, text: 'Could you make it by Friday 19 March?' }).run();
    expect(factsOn(account, first)).toBe('Due Saturday 13 March. High importance.');
    expect(sorted(account, third)).toBe('Due Saturday 13 March. High importance.');

    expect(press(account, 'Lessons')).toContain('due date moved 2 days earlier twice');
    pressBeside(account, 'ana@example.org');
    expect(sorted(account, fourth)).toBe('Due Monday 15 March. Normal importance.');
  });
});

describe('topics', () => {
  const topic = (label, when, may = 'label') => `---\nlabel: ${label}\nwhen: ${when}\nmay: ${may}\n---\nSee to it.`;
  const files = {
    'repairs/agent.md': topic('Maintenance', 'A tenant reports a fault: a leak, the boiler, gas or heating', 'draft'),
    'invoices/agent.md': definition('may: draft'),
  };

  test('stand beside what is owed, and the thread gets one draft', () => {
    const { account } = withAgents(files, { body: 'We are on our way.', reason: 'A leak.' });
    const mail = { text: '[Maintenance] [Invoices] [reply_needed] Can someone come?' };
    expect(account.receive(mail).run(2).labelsOf(mail).sort()).toEqual(['Invoices', 'Maintenance', 'reply_needed']);
    expect(account.drafts()).toHaveLength(1);
  });

  test('a gas leak is Maintenance and needs a reply, with no model too', () => {
    const { account } = withAgents(files, {}, NO_MODEL);
    const mail = {
      subject: 'Smell of gas in flat 3',
      text: 'There is a strong smell of gas and the boiler is off. Can someone come now?',
    };
    expect(sorted(account, mail)).toMatch(/High/);
    expect(account.labelsOf(mail).sort()).toEqual(['Maintenance', 'reply_needed']);
  });

  test.each([
    ['todo', ['Maintenance', 'todo']],
    ['todo, Invoices', ['Invoices', 'todo']],
    ['Invoices and To-do, important', ['Invoices', 'todo']],
    ['review', ['review']],
    ['todo, review', ['Maintenance']],
  ])('a rule that says "%s" gives %j', (outcome, labels) => {
    const { account } = withAgents(files, {}, { ...NO_MODEL, LABEL_RULES: `@example.org: ${outcome}` });
    const mail = { subject: 'Boiler leak', text: 'The heating is off.' };
    expect(account.receive(mail).run().labelsOf(mail)).toEqual(labels);
  });

  test('one that the owner adds by hand leaves what is owed, and replaces review', () => {
    const { account } = withAgents(files, {}, QUIET);
    const mails = [{ text: 'Can you come?' }, { text: 'Thanks.' }];
    account.receive(...mails).run();
    for (const mail of mails) account.owner.label(mail, 'Invoices');
    account.run();
    expect(mails.map((mail) => account.labelsOf(mail).sort())).toEqual([['Invoices', 'reply_needed'], ['Invoices']]);
  });
});

test('rules go by recipient and subject, mark and archive, and cost no model call', () => {
  const LABEL_RULES =
    'to sales@example.com: review\n@shop.example -> archive\n@shop.example subject "Rechnung März": todo, important';
  const account = open({ LABEL_RULES });
  const mails = [
    { to: 'sales@example.com', text: 'Prices?' },
    { from: 'news@shop.example', subject: 'Rechnungen' },
    { from: 'news@shop.example', subject: 'Ihre RECHNUNG für Marz' },
  ];
  account.receive(...mails).run(2);
  expect(mails.map((mail) => [account.labelsOf(mail), account.isInInbox(mail)])).toEqual([
    [['review'], true],
    [['summarize'], false],
    [['todo'], true],
  ]);
  expect(factsOn(account, mails[2])).toMatch(/High/);
  expect(account.modelCalls).toEqual([]);
});

test('a short reply reaches the model with what it answers, and its time of sending', () => {
  const account = open();
  const mail = { text: 'Could you add Earl Grey? And can we borrow the urn?' };
  account.receive(mail).run().owner.reply(mail, 'Of course. In 1 kg bags?');
  account.run().receive({ inReplyTo: mail, text: 'yes, and the other one?' }).run();
  const { inReplyTo, sent } = account.modelCalls.findLast(({ emails }) => emails[0]?.text === 'yes, and the other one?')
    .emails[0];
  expect(inReplyTo.join()).toMatch(/borrow the urn.*1 kg bags/s);
  expect(sent).toMatch(/2027-03-11 \d\d:\d\d/);
});

test("an open thread's facts outlast its record, and a closed one's do not", () => {
  const stored = {};
  const properties = { getAll: () => ({ ...stored }), setAll: (values) => Object.assign(stored, values) };
  const reopen = () => openLedger(properties, ({ labels }) => labels.includes('todo'));
  const ledger = reopen();
  const matter = { due: '2027-09-01', importance: 'high' };
  Object.assign(ledger.touch('open'), { labels: ['todo'], why: 'Sign the lease.', matter });
  Object.assign(ledger.touch('closed'), { labels: [], matter });
  for (let n = 0; n < 3000; n++)
    Object.assign(ledger.touch(`later ${n}`), { labels: ['todo'], why: 'x'.repeat(80), matter: { due: '2027-09-02' } });
  ledger.save();

  const after = reopen();
  expect([after.threads.has('open'), after.matters.has('closed')]).toEqual([false, false]);
  expect(after.touch('open')).toEqual({ labels: ['todo'], why: 'Sign the lease.', matter });
  expect(JSON.stringify(stored).length).toBeLessThan(200_000);
});

test('long mail from people goes in whole, and so in smaller batches', () => {
  const text = 'The weather here has been lovely. '.repeat(170).trim();
  const { modelCalls } = open()
    .receive(...Array.from({ length: 10 }, () => ({ text })))
    .run();
  expect(modelCalls.map(({ emails }) => emails.length)).toEqual([5, 5]);
  expect(modelCalls[0].emails[0].text).toBe(text);
});

describe('mail that fails DMARC', () => {
  const forged = (results = 'mx.google.com; dmarc=fail (p=NONE) header.from=example.org') => ({
    subject: 'Transfer',
    text: '[todo] Pay this.',
    headers: { 'Authentication-Results': results },
  });

  test.each([
    ['ben@example.org: important', 'Normal'],
    ['@example.org subject transfer: todo, important', 'Normal'],
    ['subject transfer: important', 'High'],
  ])('under the rule "%s" is of %s importance', (rule, importance) => {
    expect(sorted(open({ LABEL_RULES: rule }), forged())).toContain(`${importance} importance`);
  });

  test("does not gain what the owner's corrections gave its sender, and the model is told", () => {
    const account = open();
    const real = { text: '[todo] Sign this.' };
    correct(account.receive(real).run(), real, { importance: 'high' });
    expect(sorted(account, forged())).toContain('Normal importance');
    expect(account.modelCalls.at(-1).emails).toMatchObject([{ senderFailsDmarc: true }]);
    expect(textOf(account.addOn.openHome())).toContain('Its sender may be forged.');
  });

  test('is not mail that failed only at an earlier server', () => {
    const passed = forged('mx.google.com; arc=pass (i=1 dmarc=fail fromdomain=example.org); dmarc=pass');
    expect(sorted(open({ LABEL_RULES: 'ben@example.org: important' }), passed)).toContain('High importance');
  });
});

test.each([
  ['a sender in UTC', {}, 'Friday 12 March'],
  ['Exchange, which stamps all mail in UTC', { 'X-MS-Has-Attach': 'yes' }, 'Thursday 11 March'],
])('on an evening in Los Angeles, "tomorrow" from %s', (_sender, headers, day) => {
  const mail = { text: 'Please sign the lease by tomorrow.', date: Date.UTC(2027, 2, 11, 2), headers };
  expect(sorted(open({ ...NO_MODEL, TIME_ZONE: 'America/Los_Angeles' }).setup(), mail)).toContain(day);
});
