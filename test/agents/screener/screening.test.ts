import { defaultAnswers, httpFailure, type ModelCall, rawAnswer } from '../../../src/testing/scripted-model';
import { type Email, sandbox } from '../../support/account';
import { issueOf, nextDigest } from '../subscriptions/mailings';

const isScreening = ({ system }: ModelCall) => system.includes('cold_pitch');

/** A model that takes every mail it is shown for a pitch, so that only code can save one. */
const answering = (verdict: object) => (call: ModelCall) =>
  isScreening(call)
    ? {
        emails: call.emails.map(({ id }) => ({ id, reason: 'Sells SEO.', kind: 'cold_pitch', sure: true, ...verdict })),
      }
    : defaultAnswers(call);

const screening = (settings = {}, script = answering({})) =>
  sandbox({ settings: { SCREENER_ENABLED: 'true', ...settings }, script }).setup();

const pitch = (email: Email = {}): Email => ({
  from: 'Rex Vale <rex@growth.example>',
  text: 'Hi Mia,\n\nWe help companies like yours with SEO. Worth a quick call?\n\nRex',
  ...email,
});

test('it is off by default, and leaves no label behind', () => {
  const account = sandbox({ script: answering({}) });
  const message = account.deliver(pitch());
  expect(account.run().isInInbox(message)).toBe(true);
  expect(account.google.mail.labels()).not.toContain('screened');
});

test('each pitch is judged alone, labelled and archived, gets no draft, and all share one line of one digest', () => {
  const account = screening();
  const pitches = [pitch(), pitch({ from: 'Sam Orr <sam@leads.example>' })].map((each) => account.deliver(each));
  account.run();
  expect(pitches.map((each) => [account.labelsOf(each), account.isInInbox(each)])).toEqual([
    [['screened'], false],
    [['screened'], false],
  ]);
  expect(account.drafts()).toEqual([]);
  expect(account.modelCalls.filter(isScreening).map(({ emails }) => emails.length)).toEqual([1, 1]);
  expect(nextDigest(account)).toContain('2 cold mails from Sam Orr, Rex Vale');
  expect(nextDigest(account.receive(issueOf('Acme')))).not.toContain('cold mail');
});

test('whatever the model says, wanted mail is never screened', () => {
  const account = screening({ LABEL_RULES: 'ruled@vendor.example: review' });
  account.owner.compose({ to: 'ana@known.example', subject: 'Hello', text: 'Thanks.' });
  const own = account.owner.compose({ to: 'info@agency.example', subject: 'Our site', text: 'Thanks.' });
  const wanted = {
    correspondent: pitch({ from: 'ana@known.example' }),
    theirColleague: pitch({ from: 'bo@known.example' }),
    colleague: pitch({ from: 'kim@example.com' }),
    inOwnThread: pitch({ from: 'lee@partner.example', inReplyTo: own }),
    ruled: pitch({ from: 'ruled@vendor.example' }),
    form: pitch({ from: 'forms@site.example', headers: { 'Reply-To': 'Eva Ruiz <eva@cafe.example>' } }),
    introducer: pitch({ from: 'jo@one.example', cc: 'max@two.example' }),
    referred: pitch({ from: 'al@three.example', text: 'Ana suggested I get in touch about our agency.' }),
    buyer: pitch({ from: 'di@four.example', text: 'We help companies with events. Could you send us a quote?' }),
  };
  const messages = Object.entries(wanted).map(([name, email]) => [name, account.deliver(email)]);
  account.run();
  expect(messages.filter(([, message]) => !account.isInInbox(message)).map(([name]) => name)).toEqual([]);
  expect(account.modelCalls.filter(isScreening)).toEqual([]);
});

test.each([
  ['is not sure', answering({ sure: false })],
  ['sees an enquiry', answering({ kind: 'enquiry' })],
  ['refuses', (call: ModelCall) => (isScreening(call) ? rawAnswer('', 'SAFETY') : defaultAnswers(call))],
  ['is down', (call: ModelCall) => (isScreening(call) ? httpFailure(503) : defaultAnswers(call))],
])('the mail stays if the model %s', (_, script) => {
  const account = screening({}, script);
  const message = account.deliver(pitch());
  expect([account.run().isInInbox(message), account.labelsOf(message)]).toEqual([true, ['reply_needed']]);
});

test('moving it back lets the sender through for good, even if it is archived again at once', () => {
  const account = screening();
  const first = account.deliver(pitch());
  account.run().owner.moveToInbox(first);
  account.owner.archive(first);
  const second = account.deliver(pitch());
  account.run();
  expect(account.labelsOf(first)).toEqual(['reply_needed']);
  const third = account.deliver(pitch());
  account.run();
  expect([account.isInInbox(second), account.isInInbox(third)]).toEqual([true, true]);
});

test("a pitch's follow-up is screened too, and Undo brings the thread back", () => {
  const account = screening();
  const first = account.deliver(pitch());
  account
    .run()
    .receive(pitch({ inReplyTo: first, text: 'Bumping this. Any thoughts?' }))
    .run();
  expect([account.labelsOf(first), account.isInInbox(first)]).toEqual([['screened'], false]);
  account.addOn.openHome();
  account.addOn.press('Undo last run');
  expect(account.run().isInInbox(first)).toBe(true);
});

test('with no model, only the wording of a pitch is screened', () => {
  const account = screening({ MODEL_PROVIDER: 'none' });
  const messages = [pitch(), pitch({ from: 'eva@cafe.example', text: 'Are you open on Sunday?' })];
  account.receive(...messages).run();
  expect(messages.map((each) => account.isInInbox(each))).toEqual([false, true]);
});
