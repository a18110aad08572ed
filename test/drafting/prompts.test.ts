import { withDates } from '../../src/core/mail-time';
import { excerpt } from '../../src/mail/excerpt';
import { drafting, draftingCalls, lastPrompt, withDocument } from '../agents/reply-drafter/scripts';
import { sandbox } from '../support/account';
import { plainMessage } from '../support/plain-message';
import { deliverFile } from '../support/saved-mail';

const december = { now: Date.parse('2026-12-11T09:30:00Z'), settings: { TIME_ZONE: 'Europe/London' } };

test("the drafter knows the sender's clock, and the calendar before its first call", () => {
  const account = sandbox(december).setup();
  deliverFile(account, 'tomorrow-my-time');
  const [{ emails, user }, ...more] = draftingCalls(account.run());
  expect(emails[0].sent).toBe('Thursday 2026-12-10 17:30 UTC-8');
  expect(user).toContain('Tuesday 2026-12-15 (UTC+0): 09:00-17:00');
  expect(more).toEqual([]);
});

test('a day proposed five weeks ahead is looked up, with the days around it', () => {
  const account = sandbox(december);
  account.google.calendar.addBusy(Date.parse('2027-01-14T10:00:00Z'), Date.parse('2027-01-14T12:00:00Z'));
  account.receive({ text: 'Could we meet on 14 January at 10am?' }).run();
  expect(draftingCalls(account)).toHaveLength(1);
  expect(lastPrompt(account)).toContain('2027-01-14 (UTC+0): 09:00-10:00, 12:00-17:00\nFriday 2027-01-15');
});

test('the drafter knows its readers, and is not told to answer what was put to someone else', () => {
  const account = sandbox(december).setup();
  for (const part of [1, 2, 3])
    deliverFile(account, `copied-${part}`, (raw) => raw.replace('reprint\n', 'reprint [reply_needed]\n'));
  const [email] = draftingCalls(account.run()).at(-1).emails;
  expect(email.text).toContain('Mia, I need your OK');
  expect(email.to).toEqual(['Priya Nair <priya@example.com>']);
  expect(email.yourReply).toEqual({
    to: ['Greta Olsen <greta@olsen-design.example>'],
    cc: ['Priya Nair <priya@example.com>'],
  });
  expect(email.unanswered).toBeUndefined();
  expect(email.writtenSince[0].text).toContain('Corrected text');
});

test('a private document reaches sorting, but no draft, look-up or hint', () => {
  const script = drafting({ lookUps: ['knowledge'], query: 'margin' }, 'Our margin is [margin].');
  const account = withDocument(sandbox({ script }), 'unused.md', 'Tea.');
  const folder = account.drive.addFolder('Shared');
  account.drive.addFile({ name: 'a.md', content: '---\nprivate: yes\n---\nThe margin is zebra.', parent: folder.id });
  account.set({ GLOBAL_KNOWLEDGE_FOLDER_URL: folder.url }).receive({ text: 'What is your margin?' }).run();
  expect(account.modelCalls.map(({ user }) => user.includes('zebra'))).toEqual([true, false, false]);
});

describe('a text too long for its prompt', () => {
  const news = (from) => Array.from({ length: 80 }, (_, n) => `Field ${from + n} did well this season.`).join(' ');

  test.each([
    'Could you confirm the order?',
    'RECALL: lot H-2611 must be withdrawn by 20 December.',
    'Die Zahlung ist bis zum 3. März fällig.',
    '至急ご確認ください。',
  ])('keeps its opening and %j, and loses its footer', (buried) => {
    const text = `Dear Mia,\n\n${news(0)}\n\n${buried}\n\n${news(100)}\n\nClick here to unsubscribe.`;
    const shown = excerpt(text, 600);
    expect(shown.length).toBeLessThanOrEqual(600);
    expect(shown).toMatch(/^Dear Mia,/);
    expect(shown).toContain(buried);
    expect(shown).not.toContain('unsubscribe');
  });
});

test.each([
  ['Call tomorrow?', 'Jess wants a call tomorrow', 'Jess wants a call 11 December'],
  ['Passt es morgen?', 'Jess will morgen reden', 'Jess will 11. Dezember reden'],
  ['By 12 December.', 'Due tomorrow, says USA Today', 'Due 12 December, says USA Today'],
])('about %j, %j is stored as %j', (text, reason, stored) => {
  const message = plainMessage(text, { date: december.now, headers: { date: 'Thu, 10 Dec 2026 17:30:00 -0800' } });
  expect(withDates(reason, message, { now: december.now, timeZone: 'Europe/London' })).toBe(stored);
});
