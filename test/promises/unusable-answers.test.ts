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

describe.each(UNUSABLE)('when the model answers with %s', (_, unusable) => {
  const spoiling = (isSpoilt) =>
    sandbox({ script: (call) => (isSpoilt(call) ? unusable : defaultAnswers(call)) }).setup();

  test.each([
    ['about every mail', (call) => call.emails.length > 0, []],
    ['for every draft', isDrafting, ['reply_needed']],
  ])('%s, mail waits, the owner is told once, and work resumes', (_, isSpoilt, labels) => {
    const account = spoiling(isSpoilt).receive(question, odd).run(10);
    expect([account.labelsOf(question), account.labelsOf(odd)]).toEqual([labels, labels]);
    expect(alerts(account)).toMatchObject([{ text: expect.stringContaining('no usable answer') }]);
    expect(textOf(account.addOn.openHome())).toContain('no usable answer');
    expect(account.answerWith(defaultAnswers).advance(HOUR).run().drafts()).toHaveLength(2);
  });

  test('about one mail, that gets the fallback label on the third try, without an alert', () => {
    const account = spoiling(({ user }) => user.includes('Odd one')).receive(odd);
    expect(account.run(2).labelsOf(odd)).toEqual([]);
    expect(account.run().labelsOf(odd)).toEqual(['review']);
    expect(alerts(account)).toEqual([]);
  });
});
