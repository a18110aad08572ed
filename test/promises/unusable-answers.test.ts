import { HOUR } from '../../src/testing/sandbox/limits';
import { textOf } from '../sidebar/cards';
import { sandbox } from '../support/account';
import { defaultAnswers, isDrafting } from '../support/default-answers';
import { rawAnswer } from '../support/scripted-model';
import { alerts, question } from './observations';

const UNUSABLE: [string, object][] = [
  ['prose', rawAnswer('Sure! Here you go.')],
  ['no rows', { emails: [] }],
  ['invalid rows', { emails: [{ id: 'm1', label: 'nonsense' }] }],
  ['the wrong shape', { nope: 1 }],
  ['nothing, cut short', rawAnswer('', 'MAX_TOKENS')],
  ['a refusal', rawAnswer('', 'SAFETY')],
];
const odd = { ...question, subject: 'Odd one' };
const five = ['A', 'B', 'C', 'D', 'E'].map((name) => ({ ...question, subject: `Order ${name}` }));

describe.each(UNUSABLE)('when the model answers with %s', (_, unusable) => {
  const spoiling = (isSpoilt) =>
    sandbox({ script: (call) => (isSpoilt(call) ? unusable : defaultAnswers(call)) }).setup();

  test.each([
    ['about every mail', (call) => call.emails.length > 0, []],
    ['for every draft', isDrafting, ['reply_needed']],
  ])('%s, mail waits, the owner is told once, and work resumes', (_, isSpoilt, labels) => {
    const account = spoiling(isSpoilt)
      .receive(...five)
      .run(10);
    expect(five.map((mail) => account.labelsOf(mail))).toEqual(five.map(() => labels));
    expect(alerts(account)).toMatchObject([{ text: expect.stringContaining('no usable answer') }]);
    expect(textOf(account.addOn.openHome())).toContain('no usable answer');
    expect(account.answerWith(defaultAnswers).advance(HOUR).run().drafts()).toHaveLength(5);
  });

  test('about one mail, that gets the fallback label on the third try, without an alert', () => {
    const account = spoiling(() => true).receive(odd);
    expect(account.run(2).labelsOf(odd)).toEqual([]);
    expect(account.run().labelsOf(odd)).toEqual(['review']);
    expect(alerts(account)).toEqual([]);
  });
});

describe('when mail arrives one at a time', () => {
  const refusal = rawAnswer('', 'SAFETY');
  const oneByOne = (account, mails) => mails.reduce((each, mail) => each.receive(mail).run(3), account);

  test('the fifth unusable answer in a row shows that the model is down', () => {
    const account = oneByOne(sandbox({ script: () => refusal }).setup(), five).run(7);
    expect(five.map((mail) => account.labelsOf(mail))).toEqual([['review'], ['review'], ['review'], ['review'], []]);
    expect(alerts(account)).toMatchObject([{ text: expect.stringContaining('no usable answer') }]);
  });

  test('once the model is back, what got the fallback label is sorted, unless the owner has dealt with it', () => {
    const account = oneByOne(sandbox({ script: () => refusal }).setup(), five.slice(0, 4));
    account.owner.unlabel(five[1], 'review');
    account.owner.reply(five[2]);
    account.owner.archive(five[3]);
    account.answerWith(defaultAnswers).receive(odd).run(2);
    const labels = five.slice(0, 4).map((mail) => account.labelsOf(mail));
    expect(labels).toEqual([['reply_needed'], [], ['review'], ['review']]);
    expect(account.drafts(five[0])).toHaveLength(1);
  });

  test('a mail that the model will never answer about gets only one second chance', () => {
    const script = (call) => (call.user.includes('Odd one') ? refusal : defaultAnswers(call));
    const account = oneByOne(sandbox({ script }).setup(), [odd, five[0], five[1]]);
    const tries = () => account.modelCalls.filter(({ user }) => user.includes('Odd one')).length;
    expect([tries(), account.labelsOf(odd)]).toEqual([6, ['review']]);
    oneByOne(account, [five[2]]);
    expect(tries()).toBe(6);
  });

  test('a usable answer in between starts the count again', () => {
    const script = (call) => (call.user.includes('Odd one') ? defaultAnswers(call) : refusal);
    const account = oneByOne(sandbox({ script }).setup(), five.slice(0, 4));
    // Or their second chance would make it five in a row again.
    for (const mail of five.slice(0, 4)) account.owner.archive(mail);
    oneByOne(account, [odd, five[4]]);
    expect(account.labelsOf(five[4])).toEqual(['review']);
    expect(alerts(account)).toEqual([]);
  });
});
