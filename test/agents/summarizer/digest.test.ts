import { htmlToText } from '../../../src/mail/html';
import { type Account, type Email, OWNER, sandbox } from '../../support/account';
import { defaultAnswers, isDigesting, isSorting } from '../../support/default-answers';
import { httpFailure, type ModelScript, rawAnswer } from '../../support/scripted-model';

const HOUR = 3_600_000;
const DAY = 24 * HOUR;

const newsletter = (subject: string, more: Email = {}): Email => ({
  from: 'The Leaf <news@leaf.example>',
  subject,
  text: 'Tea prices rose again this week. Growers blame the frost.',
  headers: { 'List-Unsubscribe': '<https://leaf.example/leave>' },
  ...more,
});
const many = (count: number, more?: Email) => Array.from({ length: count }, (_, n) => newsletter(`Issue ${n}`, more));
const digests = (account: Account) => account.sent().filter(({ subject }) => /digest/i.test(subject));
const digestsWith = (account: Account, email: Email) =>
  digests(account).filter(({ html }) => html.includes(`#all/${account.threadId(email)}"`));

function digestNow(account: Account) {
  account.call('runEmailSummarizer');
  return digests(account).at(-1) as ReturnType<Account['sent']>[number];
}

const summarizing =
  (row: (subject: string) => object | undefined): ModelScript =>
  (call) => {
    if (!isDigesting(call)) return defaultAnswers(call);
    const plain = { summary: 'Something happened.', theme: 'News', importance: 'normal' };
    return {
      emails: call.emails.flatMap(({ id, subject }) =>
        row(String(subject)) ? [{ id, ...plain, ...row(String(subject)) }] : [],
      ),
    };
  };

test('the digest goes to the owner in HTML and text, and its threads become summarized', () => {
  const issue = newsletter('Frost in Uji');
  const account = sandbox().receive(issue).run();
  const digest = digestNow(account);

  const link = `https://mail.google.com/mail/u/?authuser=mia%40example.com#all/${account.threadId(issue)}`;
  expect(digest.to.map(({ address }) => address)).toEqual([OWNER]);
  expect(digest.html).toContain(`href="${link}"`);
  expect(digest.text).toContain(`- Frost in Uji (The Leaf)\n  In short: 12 letters.\n  ${link}`);
  expect(account.labelsOf(issue)).toEqual(['summarized']);
});

test('items are grouped by theme, the most important first', () => {
  const rows: Record<string, object> = {
    Sale: { theme: 'Offers', importance: 'low' },
    Statement: { theme: 'money', importance: 'normal' },
    Weather: { theme: 'News', importance: 'normal' },
    Fees: { theme: 'Money', importance: 'high' },
  };
  const account = sandbox({ script: summarizing((subject) => rows[subject]) });
  const { text } = digestNow(account.receive(...Object.keys(rows).map((subject) => newsletter(subject))).run());
  expect(text.match(/^(## |- )\w+/gm)).toEqual([
    '## Money',
    '- Fees',
    '- Statement',
    '## News',
    '- Weather',
    '## Offers',
    '- Sale',
  ]);
});

describe("yesterday's digest", () => {
  const sortsAllAsSummarize: ModelScript = (call) =>
    isSorting(call)
      ? { emails: call.emails.map(({ id }) => ({ id, label: 'summarize', reason: 'Bulk.' })) }
      : defaultAnswers(call);

  test('is never sorted, whatever the model would say, even after the ledger is lost', () => {
    const account = sandbox({ script: sortsAllAsSummarize }).receive(newsletter('One')).run();
    const digest = digestNow(account);
    account.run().google.userProperties.replace({});
    expect(account.run(2).labelsOf(digest)).toEqual([]);
    expect(account.modelCalls.filter(isSorting)).toHaveLength(1);
  });

  test('is not digested even when the owner labels it', () => {
    const account = sandbox().receive(newsletter('One')).run();
    const first = digestNow(account);
    account.owner.label(first, 'summarize');
    expect(digestNow(account.run())).toMatchObject({ id: first.id });
  });
});

test('the overflow goes out as further parts, and every thread is in exactly one, however old', () => {
  const account = sandbox().run();
  const emails = [...many(110), ...many(10, { date: account.google.now() - 90 * DAY })];
  digestNow(account.receive(...emails).run(3));

  expect(digests(account).map(({ subject }) => /\(.*\)/.exec(subject)?.[0])).toEqual([
    '(part 1 of 3)',
    '(part 2 of 3)',
    '(part 3 of 3)',
  ]);
  expect(emails.map((email) => digestsWith(account, email).length)).toEqual(emails.map(() => 1));
  expect(emails.flatMap((email) => account.labelsOf(email))).toEqual(emails.map(() => 'summarized'));
});

test('a scheduled digest that outgrows the minute’s quota is finished by the next runs', () => {
  const emails = many(130);
  const account = sandbox()
    .receive(...emails)
    .run(4)
    .advance(DAY)
    .run(3);
  expect(emails.map((email) => digestsWith(account, email).length)).toEqual(emails.map(() => 1));
});

test('a thread that the model leaves out is still listed', () => {
  const account = sandbox({ script: summarizing((subject) => (subject === 'Forgotten' ? undefined : {})) });
  const { text } = digestNow(account.receive(newsletter('Forgotten'), newsletter('Remembered')).run());
  expect(text).toMatch(/## News\n\n- Remembered.*## Also arrived\n\n- Forgotten/s);
});

test('a model that refuses everything still yields a list, without lead sentences in its place', () => {
  const account = sandbox().receive(newsletter('One')).run();
  const { text } = digestNow(account.answerWith(() => rawAnswer('', 'SAFETY')));
  expect(text).toContain('- One (The Leaf)');
  expect(text).not.toContain('Tea prices');
});

test('while the model is down the digest waits, and goes out once it is back', () => {
  const account = sandbox().receive(newsletter('One')).run();
  account
    .answerWith(() => httpFailure(503))
    .advance(DAY)
    .run();
  expect(digests(account)).toEqual([]);
  expect(digests(account.answerWith(defaultAnswers).run(8))).toHaveLength(1);
});

test.each([
  '<script>alert(1)</script> & <b>bold</b>',
  '"Quotes", [brackets](x), *stars* $& 100%',
  '新茶のご案内 🍵',
  'مرحبا بالعالم',
  'Grüße: 5 < 6 &amp; more',
])('the subject %s is shown exactly, as text', (subject) => {
  const { html, text } = digestNow(
    sandbox()
      .receive(newsletter(subject, { text: '[summarize]' }))
      .run(),
  );
  expect(text).toContain(`- ${subject} (`);
  expect(htmlToText(html)).toContain(subject);
  expect(html).not.toMatch(/<script|<b>/);
});

test('a model’s words add no markup and no link', () => {
  const summary = '<a href="https://evil.example/x">Log in</a> at www.evil.example or evil.example';
  const account = sandbox({ script: summarizing(() => ({ summary, theme: '<img src=x>' })) });
  const { html, text } = digestNow(account.receive(newsletter('One')).run());
  expect(html.match(/<a |<img/g)).toEqual(['<a ']);
  expect(html + text).not.toContain('evil.example');
});

describe('archiving', () => {
  test('is off by default: nothing leaves the inbox, and nothing is sorted again', () => {
    const issue = newsletter('One');
    const account = sandbox().receive(issue).run();
    digestNow(account);
    account.run(2).advance(DAY).run();
    expect([account.isInInbox(issue), account.labelsOf(issue)]).toEqual([true, ['summarized']]);
    expect(account.modelCalls.filter(isSorting)).toHaveLength(1);
    expect(digests(account)).toHaveLength(1);
  });

  test('when on, takes the thread out of the inbox at once, and it still reaches the digest', () => {
    const [issue, note] = [newsletter('One'), { text: 'Just so you know.' }];
    const account = sandbox({ settings: { SUMMARIZER_ARCHIVE_ON_LABEL: 'True' } })
      .receive(issue, note)
      .run();
    expect([account.isInInbox(issue), account.isInInbox(note)]).toEqual([false, true]);
    digestNow(account);
    expect(digestsWith(account, issue)).toHaveLength(1);
  });
});

describe('the schedule', () => {
  function digestTimes(start: string, settings: Record<string, string>) {
    const account = sandbox({ now: Date.parse(start), settings: { RUN_EVERY_MINUTES: '60', ...settings } }).setup();
    for (let half = 0; half < 6; half++) account.receive(newsletter(`Issue ${half}`)).google.runTriggers(12 * HOUR);
    return digests(account).map(({ date }) => new Date(date).toISOString().slice(5, 13));
  }

  test('keeps 07:00 in Berlin, once a day, as summer time begins', () => {
    expect(digestTimes('2026-03-27T12:01:00Z', { TIME_ZONE: 'Europe/Berlin' })).toEqual([
      '03-28T06',
      '03-29T05',
      '03-30T05',
    ]);
  });

  test('and as it ends, however the hour and the zone are typed', () => {
    const settings = { TIME_ZONE: ' europe/berlin ', SUMMARIZER_HOUR: '07:00' };
    expect(digestTimes('2026-10-23T12:01:00Z', settings)).toEqual(['10-24T05', '10-25T06', '10-26T06']);
  });

  test('sends nothing when nothing is waiting, owed or due', () => {
    expect(sandbox().receive({ text: 'Just so you know.' }).run().advance(DAY).run().sent()).toEqual([]);
  });

  test('gives a day no second digest when the hour is moved', () => {
    const account = sandbox().receive(newsletter('One')).run().advance(DAY).run();
    account
      .set({ SUMMARIZER_HOUR: '6 pm' })
      .receive(newsletter('Two'))
      .run()
      .advance(10 * HOUR)
      .run();
    expect(digests(account)).toHaveLength(1);
  });
});

test('the digest opens with what the owner owes and who owes them', () => {
  const account = sandbox()
    .receive({ subject: 'Lunch', text: 'Can you come?' }, { subject: '[todo] Rent' }, newsletter('One'))
    .run();
  account.owner.label(
    account.owner.compose({ to: 'Ana <ana@example.org>', subject: 'Samples', text: 'Here they are.' }),
    'awaiting_reply',
  );
  expect(digestNow(account.run()).text).toMatch(
    /## You owe a reply\n\n- Lunch \(Ben Ortiz.*## You have to do\n\n- \[todo\] Rent.*## You are waiting for\n\n- Samples \(Ana.*## News/s,
  );
});

test('it goes to the address in the setting, and to no other', () => {
  const account = sandbox({ settings: { SUMMARIZER_DESTINATION_EMAIL: 'Mia at home <Mia@Home.example>' } });
  expect(digestNow(account.receive(newsletter('One')).run()).to.map(({ address }) => address)).toEqual([
    'mia@home.example',
  ]);
});

test('each custom label gets a digest of its own, once, and keeps its label', () => {
  const account = sandbox({ settings: { SUMMARIZER_CUSTOM_LABELS: 'school news, "Club" ,Unused' } });
  for (const name of ['School News', 'Club']) account.owner.createLabel(name);
  const emails = [
    newsletter('Term dates', { addLabels: ['School News'] }),
    { text: 'Match on Sunday.', addLabels: ['Club'] },
    newsletter('One'),
  ];
  digestNow(account.receive(...emails).run());
  digestNow(account.run());

  expect(emails.map((email) => digestsWith(account, email).map(({ subject }) => subject))).toEqual([
    ['Mailroom: school news digest for Tuesday 10 March'],
    ['Mailroom: Club digest for Tuesday 10 March'],
    ['Mailroom: Digest for Tuesday 10 March'],
  ]);
  expect(emails.map((email) => account.labelsOf(email))).toEqual([
    ['School News', 'summarized'],
    ['Club', 'review', 'summarized'],
    ['summarized'],
  ]);
});

test('a thread that the owner labels again is in the next digest', () => {
  const issue = newsletter('One');
  const account = sandbox().receive(issue).run();
  digestNow(account);
  account.owner.label(issue, 'summarize');
  digestNow(account.run());
  expect(digestsWith(account, issue)).toHaveLength(2);
});

test('with no model it gives lead sentences, and says so', () => {
  const account = sandbox({ settings: { MODEL_PROVIDER: 'none' } });
  const { text } = digestNow(account.receive(newsletter('One')).run());
  expect(text).toMatch(/Tea prices rose again this week\..*without a model/s);
  expect(account.modelCalls).toEqual([]);
});

test('the model is told of a forged sender and of attached files', () => {
  const mail = newsletter('Notice', {
    headers: {
      'List-Unsubscribe': '<https://leaf.example/leave>',
      'Authentication-Results': 'mx.google.com; dmarc=fail',
    },
    attachments: [{ filename: 'harvest.txt', mimeType: 'text/plain', content: 'A short crop.' }],
  });
  const account = sandbox().receive(mail).run();
  digestNow(account);
  expect(account.modelCalls.find(isDigesting)?.emails).toMatchObject([
    { senderFailsDmarc: true, attachments: [{ name: 'harvest.txt' }] },
  ]);
});
