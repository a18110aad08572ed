import { nextSteps } from '../../../src/cli/deploy/deploy';
import { DAY, HOUR } from '../../../src/testing/sandbox/limits';
import { textOf } from '../../sidebar/cards';
import { API_KEY, OWNER, sandbox } from '../../support/account';
import { isDrafting } from '../../support/default-answers';

const STEPS = nextSteps({ scriptId: 'a-new-project', first: true });

function strictestAccount() {
  const account = sandbox({
    settings: { GEMINI_API_KEY: undefined },
    addresses: [{ address: OWNER, name: 'Mia Keller' }],
    namesPrimaryAddress: false,
    hourlyTriggersOnly: true,
    freeGeminiKey: true,
    apisOff: ['Gmail', 'Drive', 'Calendar'],
    quotas: { gmailCallsAtOnce: 10 },
  });
  account.owner.compose({ to: 'ana@example.org', subject: 'Thanks', text: 'That was kind.' });
  for (let number = 0; number < 20; number++) account.receive({ text: `Is item ${number} ready?` });
  return account.receive({ subject: 'News', text: '[summarize] This week in tea.' });
}

function start({ addOn }) {
  addOn.openHome();
  return addOn.press('Start', { provider: 'gemini', key: API_KEY });
}

test('an owner who skips the step about the APIs is told it in the same words', () => {
  const step = /2\. (.*)/.exec(STEPS)[1];
  expect(textOf(start(strictestAccount()))).toContain(step);
});

test('in the strictest account, the printed steps lead to a sorted inbox, signed drafts and a digest', () => {
  const account = strictestAccount();
  account.google.switchOnApis();
  start(account);
  expect(account.call('selfTest')).toMatchObject({ ok: true, finished: true });
  expect(account.google.triggers()).toMatchObject([{ everyMinutes: 60 }]);

  const runs = account.google.runTriggers(HOUR);
  expect(account.drafts()).toHaveLength(20);
  expect(account.labelsOf('News')).toEqual(['summarize']);
  expect(JSON.stringify(account.modelCalls.findLast(isDrafting))).toContain('The owner is Mia Keller');

  runs.push(...account.google.runTriggers(DAY));
  expect(runs.filter(({ error }) => error)).toEqual([]);
  expect(account.sent().map(({ text }) => text)).toEqual([expect.stringContaining('News')]);
});

test('with every optional scope withheld, Mailroom starts, sorts and drafts, and says what is off', () => {
  const withheldScopes = [
    'drive.readonly',
    'drive.file',
    'calendar.freebusy',
    'script.locale',
    'gmail.addons.current.action.compose',
  ];
  const account = sandbox({ withheldScopes }).receive({ subject: 'Lunch', text: 'Are you free?' });
  start(account);
  account.google.runTriggers(HOUR);
  expect([account.labelsOf('Lunch'), account.drafts('Lunch').length]).toEqual([['reply_needed'], 1]);

  const { healthy, findings } = account.call('doctor');
  expect(healthy).toBe(true);
  expect(findings).toContainEqual(
    expect.objectContaining({ level: 'warning', message: expect.stringContaining('no free times') }),
  );
});
