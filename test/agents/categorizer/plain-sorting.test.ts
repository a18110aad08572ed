import { matchesDescription, sortWithoutModel } from '../../../src/agents/categorizer/without-model';
import { mia, plainMessage } from '../../support/plain-message';

const owner = { ...mia, identities: [] };
const ana = { name: 'Ana Silva', email: 'ana@example.org' };
const robot = { from: { name: 'Shop', email: 'noreply@shop.example' } };
const newsletter = { headers: { 'list-unsubscribe': '<https://shop.example/leave>' } };
const list = {
  to: [{ name: '', email: 'bakers@lists.example' }],
  headers: { 'list-post': '<mailto:b@lists.example>' },
};
const invitation = { partTypes: ['multipart/alternative', 'text/plain', 'text/calendar'] };
const copied = { to: [ana], cc: [mia] };
const article = 'The harvest came late that year. '.repeat(80);
const footer = 'All rights reserved. To unsubscribe, visit our site.';
const pitch = 'We help companies like yours grow. Do you have 15 minutes this week?';

const sort = (text, fields = {}, knownCorrespondent = false) =>
  sortWithoutModel({ message: plainMessage(text, fields), owner, knownCorrespondent });

describe.each([
  [
    'reply_needed',
    [
      ['a question', 'Is the hall free?'],
      ['a choice left to the owner', 'Tuesday or Wednesday, whichever suits you.'],
      ['the same in Spanish', 'El lunes o el martes, como prefieras.'],
      ['a decision left to the owner', "Either is fine, so it's your call."],
      ['a mild request', 'Let me have your thoughts.'],
      ['a long letter with a legal footer', `Marsh Ltd\n\nDear Ms Keller,\n\nDo you agree? ${article}© Marsh`],
      ['a question in the subject', '', { subject: 'Lunch on Friday?' }],
      ['a task together with a question', 'Please sign the lease. Which day suits you?'],
      ['a question to a nickname', 'Hi Mimi,\n\nIs the hall free?'],
      ['a question to everyone', 'Hi all,\n\nIs Friday fine?', { to: [ana, mia] }],
      ['a question to everyone after a greeting to one', 'Hi Ana,\n\nCan anyone come?', { to: [ana, mia] }],
      ['a question to both', 'Hi Ana and Mia,\n\nIs Friday fine?', { to: [ana, mia] }],
      ['a question put to the owner in Cc', 'Ana, please book it.\nMia, is Friday fine?', copied],
      ['a second question after the owner is named', 'Hi Ana,\n\nMia, one for you. Is Friday fine?', copied],
      ['a question put to the owner on a list', 'Mia, which flour do you use?', list],
      ['a web form', 'Do you ship to Malta?', { ...robot, replyTo: [ana] }],
      ['a new customer', 'I came across your website. Could we have a quick call?'],
      ['a wish to leave a list', "I don't want to receive any more emails. Can you confirm?"],
      ['another wish to leave a list', 'I would like to be removed from your mailing list. Can you confirm?'],
      ['a question after the signature', 'It shipped.\n\nThanks,\nBen\n\nActually, could you send the invoice?'],
      ['a question after words from a footer', 'This email is confidential. Can you tell me your view?'],
      ['a question about the newsletter', 'How do I unsubscribe from your newsletter?'],
    ],
  ],
  [
    'todo',
    [
      ['a duty that is put to nobody', 'The slip has to be back no later than Monday.'],
      ['a threat with a deadline', 'Unless we are paid within 14 days, we will commence proceedings.'],
      ['a notice with a consequence', 'If we do not receive the papers, your application will be refused.', robot],
      ['the same in Spanish', 'Si no paga, cortaremos el suministro.', robot],
      [
        'a reminder that calls itself automated',
        'Please contact us; otherwise it will be deactivated.',
        { subject: 'Automated renewal reminder' },
      ],
      ['a need with its date in the middle', 'Ich bräuchte bis Ende der Woche deine Freigabe.'],
      ['an invoice', 'Here is our invoice.\n\nTotal due: $480.00'],
      ['a task', 'Could you sign the lease by Friday?'],
      ['a bill from a person', 'The invoice is attached and is due on 3 March.'],
      ['a failed payment', 'Your payment failed.', robot],
      ['a failed payment in Japanese', 'カードの決済ができませんでした。', robot],
      ['an assigned task', 'Ana assigned this task to you.', robot],
      ['a receipt with a deadline', 'Thanks for the deposit. The rest must be paid by 3 March.', robot],
      ['a failed automatic payment', 'Your plan renews automatically, but your card was declined.', robot],
      [
        'a duty of all staff',
        'All staff must complete the training.',
        { to: [{ name: '', email: 'all@example.com' }] },
      ],
      ['a bill that was not paid', 'You have not paid the overdue invoice.', robot],
      ['a school circular', 'Please return the consent form by Friday.', newsletter],
      ['a bounce', 'No such user.', { from: { name: '', email: 'mailer-daemon@example.org' } }],
      ['an invitation', 'Planning', { ...invitation, subject: 'Invitation: Planning' }],
      ['a note to self', 'Buy toner before Friday.', { from: mia }],
    ],
  ],
  [
    'review',
    [
      ['news with a date', 'The baby is due by Friday.'],
      ['a notice of trouble', 'The last backups of your server have failed.', robot],
      ['a brief notice with one thing at stake', 'We detected unauthorised access to your project.', robot],
      [
        'a notice of a loss on a coming day',
        'Goods not cleared by 16 January are abandoned and put up for sale.',
        robot,
      ],
      [
        'the same, sent as a newsletter',
        'The grace period finishes on 22 January. After that the plan ends.',
        newsletter,
      ],
      ['thanks', 'Thanks, that worked. Let me know if you need anything else.'],
      ['a question to the one in To', 'Is the hall free?', copied],
      ['a question to someone greeted', 'Hi Ana,\n\nIs the hall free?', { to: [ana, mia] }],
      ['an old question in the subject', 'Yes, it is.', { subject: 'Re: Is the hall free?' }],
      ['news of a payment', 'Paid the overdue invoice this morning.'],
      ['a security alert', 'We saw a new sign-in. Was it you?', robot],
      ['an absence notice', 'Please ask Ana.', { headers: { 'auto-submitted': 'auto-replied' } }],
      ['an accepted invitation', 'Planning', { ...invitation, subject: 'Accepted: Planning' }],
    ],
  ],
  [
    'summarize',
    [
      ['a newsletter that asks', 'Ready for spring? Tell us what you think.', newsletter],
      ['an urgent advertisement', 'Action required: 30% off ends tonight. Last chance!', newsletter],
      ['bulk mail without headers', 'Ready for spring?\n\nView in browser\n\nUnsubscribe'],
      ['a cold pitch', pitch],
      ['a paid receipt', 'Amount paid: $24.00. Amount due: $0.00.', robot],
      ['a paid invoice', 'Invoice due date: 9 April. Balance due: EUR 0.00', robot],
      ['a long mailing with no headers', `Is it true? ${article}\nCopyright 2026`],
      ['a mailing that says so', "You're subscribed to the daily strip. Please contact your provider."],
      ['a periodical from a robot', `In this issue: please sign up today! ${article}`, robot],
      ['an account in order', 'You have no overdue amounts and no unpaid invoices.', robot],
      ['a bill that pays itself', 'Your bill is due on 3 March and will be charged automatically.', robot],
      ['a receipt that names the next bill', 'Thanks for your payment. Your next bill is due on 3 March.', robot],
      ['a shipping notice', 'Your parcel will arrive by Friday.', robot],
      ['a sale that ends on a coming day', 'Our winter sale ends on 16 January.', newsletter],
      ['a payout', 'It reaches your account ending 6610 on 16 January.', robot],
      ['a parcel on a coming day', 'Your parcel will arrive on 16 January.', robot],
      [
        "a publisher that marks its mail as a list's",
        `Is the web dead?\n\n${footer}`,
        { headers: { precedence: 'list' } },
      ],
      ['a short issue of a periodical', 'Headlines\n\nShould I upgrade?\n\nThis newsletter is also online.'],
      ['list chatter', 'Which flour does everyone use?', list],
    ],
  ],
])('%s', (label, cases) => {
  test.each(cases.map(([name, text, fields]) => ({ name, text, fields })))('$name', ({ text, fields }) => {
    expect(sort(text, fields).label).toBe(label);
  });
});

test('someone the owner has written to is never a cold caller', () => {
  expect(sort(pitch, {}, true).label).toBe('reply_needed');
});

test('the reason mentions a deadline and quotes nothing', () => {
  expect(sort('Can you tell me the gate code by Friday?').reason).toBe(
    'The sender asks you for an answer, with a deadline.',
  );
});

describe("an owner's own category", () => {
  const invoices = { label: 'invoices', when: 'Mail about bills or payments from a supplier, but not reminders.' };
  const matches = (subject, text, category = invoices) => matchesDescription(plainMessage(text, { subject }), category);

  test.each([
    ['Invoice 1182', ''],
    ['Billing for March', ''],
    ['March', 'The invoice is attached. Payment is by transfer.'],
  ])('takes %j, %j', (subject, text) => {
    expect(matches(subject, text)).toBe(true);
  });

  test.each([
    ['Lunch', 'I will get the bill.'],
    ['Mail about lunch', 'This mail is from me, about that mail.'],
    ['Reminder: invoice 1182', ''],
    ['Billiards', 'https://example.com/invoice/payment'],
  ])('leaves %j, %j', (subject, text) => {
    expect(matches(subject, text)).toBe(false);
  });

  test('for what is unpaid leaves a bill with nothing due', () => {
    const bills = { label: 'Bills', when: 'An unpaid invoice with an amount due' };
    expect(matches('Invoice 551', 'Amount due: $20.00', bills)).toBe(true);
    expect(matches('Invoice 551', 'Amount paid: $20.00\nAmount due: $0.00', bills)).toBe(false);
  });

  test('one everyday word of a longer description is too little', () => {
    const hiring = { label: 'hiring', when: 'Someone applies for a job or asks about an open position at our company' };
    expect(matches('Open day on Friday', 'Come along.', hiring)).toBe(false);
    expect(matches('Open position', 'I would like to apply.', hiring)).toBe(true);
  });

  test('may be described in other languages', () => {
    expect(matches('Ihre Rechnung', '', { label: 'Rechnungen', when: 'Wenn es um Geld geht' })).toBe(true);
    expect(matches('3月分の請求書', '', { label: '経理', when: '請求書に関するメール' })).toBe(true);
  });
});
