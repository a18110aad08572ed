import { ALIAS } from '../../support/account';
import { rawAnswer } from '../../support/scripted-model';
import { DAY, installed, isAwaiting, isNudging, later, NUDGE, nudged, QUESTION, script, waiting } from './following';

test('exactly one nudge is drafted, after three working days, to the same people from the same address', () => {
  const account = later(installed(), 2);
  const onThursday = account.owner.compose({ ...QUESTION, from: ALIAS, cc: 'ana@example.org' });
  expect(later(account.run(), 4).drafts()).toEqual([]);
  later(later(account, 1).run(2), 7);

  expect(account.onlyDraft(onThursday)).toMatchObject({
    from: { address: ALIAS },
    to: [{ address: 'ben@example.org' }],
    cc: [{ address: 'ana@example.org' }],
    text: expect.stringContaining(NUDGE),
  });
  expect(account.modelCalls.filter(isNudging)).toHaveLength(1);
  expect(account.sent()).toEqual([]);
});

test('FOLLOW_UP_DAYS and WORKING_DAYS set the time', () => {
  const { account } = waiting({ FOLLOW_UP_DAYS: '1', WORKING_DAYS: 'Tue, Thu' });
  expect(later(account, 1).drafts()).toEqual([]);
  expect(later(account, 1).drafts()).toHaveLength(1);
});

test('without a model, wording decides and the nudge is in the language of the mail', () => {
  const account = installed({ MODEL_PROVIDER: 'none' });
  const mail = account.owner.compose({ ...QUESTION, text: 'Hallo Ben, kannst du mir bitte die Kisten schicken?' });
  account.owner.compose({ ...QUESTION, subject: 'Paid', text: 'It is paid. Let me know if you have any questions.' });
  expect(later(account.run(), 3).onlyDraft()).toMatchObject({
    threadId: mail.threadId,
    text: expect.stringContaining('an meine letzte Nachricht erinnern'),
  });
  expect(account.modelCalls).toEqual([]);
});

test.each(['discard', 'send'])('after the owner chose to %s the nudge, no other comes', (action) => {
  const { account, mail, nudge } = nudged();
  account.owner[action](nudge);
  later(later(account.run(), 5), 5);
  expect([account.drafts(), isAwaiting(account, mail)]).toEqual([[], true]);
});

test('an answer withdraws an untouched nudge, and leaves an edited one', () => {
  const draftsAfterAnswer = (touch) => {
    const { account, mail, nudge } = nudged();
    touch(account, nudge);
    expect(isAwaiting(account.receive({ inReplyTo: mail }).run(), mail)).toBe(false);
    return account.drafts();
  };
  expect(draftsAfterAnswer(() => {})).toEqual([]);
  expect(draftsAfterAnswer((account, nudge) => account.owner.edit(nudge))).toHaveLength(1);
});

test('an answer that asks back gets a reply in place of the nudge', () => {
  const { account, mail } = nudged();
  account.receive({ inReplyTo: mail, text: 'How many?' }).run(2);
  expect(account.onlyDraft().text).not.toContain(NUDGE);
  expect(account.labelsOf(mail)).toEqual(['reply_needed']);
});

test('taking the label off withdraws the nudge', () => {
  const { account, mail } = nudged();
  account.owner.unlabel(mail, 'awaiting_reply');
  expect(account.run().drafts()).toEqual([]);
});

test("the owner's further mail keeps the label, and starts the silence anew", () => {
  const { account, mail } = waiting();
  later(account, 1).owner.reply(mail, { to: QUESTION.to, text: 'Twelve will do.' });
  expect(later(account.run(), 2).drafts()).toEqual([]);
  expect(later(account, 3).onlyDraft().text).toContain('Twelve will do.');
});

test('a word aside to a colleague neither gets the nudge nor reaches its prompt', () => {
  const account = installed();
  const mail = account.owner.compose({ ...QUESTION, text: 'The order is attached.' });
  const aside = { to: 'ana@example.org', text: 'Ben is slow.' };
  for (const writing of [aside, QUESTION, aside]) {
    account.run().owner.reply(mail, writing);
  }
  expect(later(account.run(), 3).onlyDraft().to).toMatchObject([{ address: 'ben@example.org' }]);
  expect(account.modelCalls.find(isNudging).user).not.toContain('slow');
});

test.each([
  ['the owner has a draft there', (account, mail) => account.owner.beginDraft(mail), 1],
  ['the drafter is off', (account) => account.set({ REPLY_DRAFTER_ENABLED: 'false' }), 0],
  ['the thread is in the trash', (account, mail) => account.owner.trash(mail), 0],
  ['the thread is deleted', (account, mail) => account.owner.deleteForever(mail), 0],
])('no nudge is written when %s, and the thread is not read again', (_, act, drafts) => {
  const { account, mail } = waiting();
  act(account, mail);
  expect(later(account, 3).drafts()).toHaveLength(drafts);
  expect(account.modelCalls.filter(isNudging)).toEqual([]);
  expect(account.run().lastExecution.requests.filter(({ url }) => url.includes('/threads/'))).toEqual([]);
});

test('a nudge that the model keeps refusing is given up', () => {
  const { account } = waiting();
  account.answerWith((call) => (isNudging(call) ? rawAnswer('', 'SAFETY') : script(call)));
  const calls = later(account, 3).run(3).modelCalls.length;
  expect(account.run(2).modelCalls).toHaveLength(calls);
  expect(account.drafts()).toEqual([]);
});

test.each(['kill-before', 'kill-after', 'lose-answer'])('%s at the draft still gives one nudge', (kind) => {
  const { account } = waiting();
  const savesDraft = ({ name }) => /^POST .*\/drafts/.test(name);
  const { operations } = account.advance(3 * DAY).attempt((step) => (savesDraft(step) ? { kind } : undefined));
  expect(operations.some(savesDraft)).toBe(true);
  account.owner.discard(later(account, 1).onlyDraft());
  expect(later(account, 1).drafts()).toEqual([]);
});
