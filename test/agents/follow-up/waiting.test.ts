import { OWNER, sandbox } from '../../support/account';
import { httpFailure } from '../../support/scripted-model';
import { DAY, installed, isAwaiting, isJudging, later, QUESTION, script, waiting } from './following';

test('sent mail is judged in one call, and only what asks for something waits', () => {
  const account = installed();
  const question = account.owner.compose(QUESTION);
  const thanks = account.owner.compose({ ...QUESTION, subject: 'Thanks', text: 'Thank you.' });
  account.run(2);
  expect([account.labelsOf(question), account.labelsOf(thanks)]).toEqual([['awaiting_reply'], []]);
  expect(account.modelCalls).toHaveLength(1);
});

test('a postscript does not withdraw the question before it', () => {
  const account = installed();
  const mail = account.owner.compose(QUESTION);
  account.owner.reply(mail, { to: QUESTION.to, text: 'The address is below.' });
  expect(isAwaiting(account.run(), mail)).toBe(true);
});

test.each([OWNER, 'noreply@example.org'])('mail to %s waits for nothing, and costs no model call', (to) => {
  const account = installed();
  const mail = account.owner.compose({ ...QUESTION, to });
  expect(isAwaiting(account.run(), mail)).toBe(false);
  expect(account.modelCalls.filter(isJudging)).toEqual([]);
});

test('a waiting thread adds no request to an idle run', () => {
  const idle = installed().run().lastExecution.requests.length;
  expect(waiting().account.run(2).lastExecution.requests).toHaveLength(idle);
});

test.each([
  ["a person's answer", { text: 'They left today.' }, false],
  ['a bounce', { from: 'mailer-daemon@example.org' }, false],
  ['an absence notice', { headers: { 'Auto-Submitted': 'auto-replied' } }, true],
  ["a help desk's receipt", { headers: { 'Auto-Submitted': 'auto-generated' } }, true],
])('%s ends the wait only if nothing more is to be expected', (_, email, stillWaiting) => {
  const { account, mail } = waiting();
  account.receive({ ...email, inReplyTo: mail }).run();
  expect(isAwaiting(account, mail)).toBe(stillWaiting);
  expect(later(account, 3).drafts()).toHaveLength(stillWaiting ? 1 : 0);
});

test('a question that is answered before the next run never waits', () => {
  const account = installed();
  const mail = account.owner.compose(QUESTION);
  expect(isAwaiting(account.receive({ inReplyTo: mail }).run(), mail)).toBe(false);
});

test('an answer that a filter kept out of the inbox is found before any nudge', () => {
  const { account, mail } = waiting();
  later(account.receive({ inReplyTo: mail, labels: [] }), 3);
  expect([isAwaiting(account, mail), account.drafts()]).toEqual([false, []]);
});

test('a new question after the answer starts a new wait', () => {
  const { account, mail } = waiting();
  account.advance(2 * DAY).receive({ inReplyTo: mail, text: 'They left today.' });
  account.advance(1000).owner.reply(mail, 'And the lids?');
  expect(isAwaiting(account.run(), mail)).toBe(true);
  expect(later(account, 2).drafts()).toEqual([]);
  expect(later(account, 3).drafts()).toHaveLength(1);
});

test('the label put on by hand starts a wait from then, whatever was answered before', () => {
  const account = installed();
  const mail = account.owner.compose({ ...QUESTION, text: 'The order is attached.' });
  later(account.receive({ inReplyTo: mail, text: 'I will look.' }), 7);
  account.owner.label(mail, 'awaiting_reply');
  expect(later(account.run(), 2).drafts()).toEqual([]);
  expect(later(account, 1).onlyDraft().to).toMatchObject([{ address: 'ben@example.org' }]);
});

test('the label taken off stays off, and no nudge comes', () => {
  const { account, mail } = waiting();
  account.owner.unlabel(mail, 'awaiting_reply');
  later(account.run(), 7);
  expect([account.labelsOf(mail), account.drafts()]).toEqual([[], []]);
});

test('while the model is down, answers still take labels off, and new mail is judged afterwards', () => {
  const { account, mail } = waiting();
  account.answerWith(() => httpFailure(503));
  const second = account.owner.compose({ ...QUESTION, subject: 'Lids' });
  account.run().receive({ inReplyTo: mail, text: 'They left today.' }).run();
  expect([isAwaiting(account, mail), isAwaiting(account, second)]).toEqual([false, false]);
  expect(isAwaiting(later(account.answerWith(script), 1), second)).toBe(true);
});

test('at the install, only sent mail that is not yet due is picked up', () => {
  const account = sandbox({ script });
  const old = account.owner.compose({ ...QUESTION, subject: 'Old' });
  const recent = account.advance(1.5 * DAY).owner.compose(QUESTION);
  account.advance(2 * DAY).setup();
  account.advance(60_000).receive({ text: 'New mail, sorted first.' }).run(2);
  expect([isAwaiting(account, old), isAwaiting(account, recent), account.drafts()]).toEqual([false, true, []]);
});

test('after a lost ledger, a removed label is not put back, and an answer still ends a wait', () => {
  const { account, mail } = waiting();
  const cleared = account.owner.compose({ ...QUESTION, subject: 'Lids' });
  account.run().owner.unlabel(cleared, 'awaiting_reply');
  account.run().google.userProperties.replace({});
  account.run(2).receive({ inReplyTo: mail }).run();
  expect([isAwaiting(account, cleared), isAwaiting(account, mail)]).toEqual([false, false]);
});
