import { textOf } from '../../sidebar/cards';
import { type Account, sandbox } from '../../support/account';

const DAY = 86_400_000;
const REPORT = 'Could you send me the report by 13 March?';
const INVOICE = 'Please pay the invoice by 20 March.';

/** Today is Tuesday 10 March. */
const withoutModel = (text: string, subject = 'Matter'): Account =>
  sandbox({ settings: { MODEL_PROVIDER: 'none' } }).receive({ subject, text });

const more = (account: Account, text: string): Account => account.receive({ inReplyTo: 'Matter', text }).run();

const openThread = (account: Account, subject = 'Matter'): string =>
  textOf(account.addOn.openMessage(account.messagesOf(subject)[0]?.id as string));

function digestOf(account: Account): string | undefined {
  account.call('runEmailSummarizer');
  return account.sent().at(-1)?.text;
}

describe.each([
  ['a later run', 1],
  ['the same run', 0],
])('with no model, mail that follows a request in %s', (_, runs) => {
  test.each([
    [REPORT, 'The deadline has been extended to 20 March.', 'Friday 20 March'],
    [REPORT, 'Monday is fine too.', 'Monday 16 March'],
    [REPORT, 'Can you send it by Monday instead of Friday?', 'Monday 16 March'],
    [REPORT, 'Could you make it by 19 March?', 'Thursday 19 March'],
    [INVOICE, 'We have extended the due date to 27 March.', 'Friday 27 March'],
    ['Kannst du mir den Bericht bis Freitag schicken?', 'Es reicht auch bis zum 20. März.', 'Friday 20 March'],
  ])('moves its day: %s %s', (request, later, day) => {
    expect(openThread(more(withoutModel(request).run(runs), later))).toContain(`Due ${day}.`);
  });

  test.each([
    'Did you get my mail?',
    'Could you also book the hall by 30 April?',
    'The deadline cannot be extended to 20 March.',
    'Everything is fine, see you on Monday.',
  ])('leaves its day: %s', (later) => {
    expect(openThread(more(withoutModel(REPORT).run(runs), later))).toContain('Due Friday 13 March.');
  });

  test('leaves its day when it comes from someone else', () => {
    const account = withoutModel(REPORT).run(runs);
    account.receive({ inReplyTo: 'Matter', from: 'ana@example.net', text: 'Monday is fine for me.' }).run();
    expect(openThread(account)).toContain('Due Friday 13 March.');
  });

  test('leaves its importance', () => {
    const grave =
      'Dear Mia, the court needs your statement by 27 March, or the claim of $40,000 fails. Can you send it?';
    expect(openThread(more(withoutModel(grave).run(runs), 'Did you get my mail?'))).toContain('High importance');
  });

  test('does not take its place in the digest with a remark', () => {
    expect(digestOf(more(withoutModel(REPORT).run(runs), 'By the way, I am off tomorrow.'))).toContain(`“${REPORT}”`);
  });
});

test("a second task does not hide the first one's day, whatever a model says", () => {
  const account = sandbox().receive({ subject: 'Matter', text: `[todo] ${INVOICE} [due 2026-03-20]` });
  more(account.run(), 'Please also book the hall by 30 April. [todo] [due 2026-04-30]');
  expect(openThread(account)).toContain('Due Friday 20 March.');
});

test('a weekday in the subject does not move on with each reply', () => {
  const subject = 'Figures needed by Friday';
  const account = withoutModel('Can you send the figures?', subject).run();
  account.advance(6 * DAY).receive({ inReplyTo: subject, text: 'Any news?' });
  expect(openThread(account.run(), subject)).toContain('Due Friday 13 March.');
});

describe('a task that a question displaces', () => {
  test.each([
    ['Can you tell me your address by tomorrow?', 'Wednesday 11 March'],
    ['Can we meet on 25 March?', 'Friday 20 March'],
  ])('returns with its own day and words after "%s"', (question, meanwhile) => {
    const account = more(withoutModel(INVOICE).run(), question);
    expect(openThread(account)).toContain(`Due ${meanwhile}.`);
    account.owner.reply('Matter', 'Of course.');
    expect(digestOf(account.run())).toContain(`due Friday 20 March)\n  “${INVOICE}”`);
  });

  test('keeps a day that the owner set meanwhile', () => {
    const account = more(withoutModel(INVOICE).run(), 'What is your address?');
    openThread(account);
    account.addOn.press('Change');
    account.addOn.press('Save', { due: '18 March' });
    account.owner.reply('Matter', '1 High Street.');
    expect(openThread(account.run())).toContain('Due Wednesday 18 March.');
  });
});
