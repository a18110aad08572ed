import { SWITCH_ON_APIS } from '../../src/google/api';
import { type Account, sandbox } from '../support/account';

const questions = (count: number) =>
  Array.from({ length: count }, (_, n) => ({ from: `person${n}@example.org`, text: 'Can you come on Friday?' }));
const refusals = (account: Account) => account.lastExecution.requests.filter(({ status }) => status === 429);
const problems = (account: Account) => JSON.stringify((account.lastExecution.value as { problems: unknown }).problems);

describe('when the APIs are still off', () => {
  test('Start gives the install step, and works once it is done', () => {
    const account = sandbox({ apisOff: ['Gmail', 'Drive', 'Calendar'] });
    account.addOn.openHome();
    expect(JSON.stringify(account.addOn.press('Start'))).toContain(`The Gmail API is off. ${SWITCH_ON_APIS}`);
    account.google.switchOnApis();
    account.addOn.press('Start');
    expect(account.google.triggers()).toHaveLength(1);
  });

  test('a run names the API that is off', () => {
    const account = sandbox({ apisOff: ['Drive'] }).run();
    account.set({ MAILROOM_FOLDER_URL: 'https://drive.google.com/drive/folders/0123456789abc' });
    expect(problems(account.receive(...questions(1)).run())).toContain(`The Drive API is off. ${SWITCH_ON_APIS}`);
  });
});

describe('when an administrator blocks a host', () => {
  test('setup says whom to ask, and for what', () => {
    const { error } = sandbox({ blockedHosts: ['gmail.googleapis.com'] }).execute('setup');
    expect(error?.message).toMatch(/administrator blocks requests to gmail\.googleapis\.com\. Ask them/);
  });

  test('so does a run that cannot reach the model, and the mail waits', () => {
    const account = sandbox({ blockedHosts: ['generativelanguage.googleapis.com'] });
    const mail = account.deliver(questions(1)[0]);
    expect(problems(account.run())).toMatch(/administrator blocks requests to generativelanguage\.googleapis\.com/);
    expect(account.labelsOf(mail)).toEqual([]);
  });
});

describe("Gmail's limit on concurrent calls", () => {
  test('is not reached at 25', () => {
    const account = sandbox()
      .run()
      .receive(...questions(30))
      .run();
    expect([refusals(account), account.drafts().length]).toEqual([[], 30]);
  });

  test.each([10, 2])('at %i costs no second run and no second draft', (gmailCallsAtOnce) => {
    const account = sandbox({ quotas: { gmailCallsAtOnce } })
      .run()
      .receive(...questions(30))
      .run();
    expect(refusals(account)).not.toEqual([]);
    expect(account.lastExecution.value).toMatchObject({ state: 'done', problems: [] });
    expect(new Set(account.drafts().map(({ threadId }) => threadId)).size).toBe(30);
    expect(account.run().drafts()).toHaveLength(30);
  });

  test('is learnt from one refused batch', () => {
    const account = sandbox({ quotas: { gmailCallsAtOnce: 10 } })
      .run()
      .receive(...questions(30))
      .run();
    expect(refusals(account).length).toBeLessThanOrEqual(15);
  });

  test('is learnt from a refusal that names a wait, too', () => {
    const account = sandbox()
      .run()
      .receive(...questions(50));
    let inBatch = 0;
    account.attempt(({ kind }) => {
      inBatch = kind === 'batch-part' ? inBatch + 1 : 0;
      return inBatch > 10 ? { kind: 'status', status: 429, headers: { 'Retry-After': '2' } } : undefined;
    });
    expect(refusals(account)).toHaveLength(15);
    expect(account.lastExecution.value).toMatchObject({ problems: [] });
  });

  test('is met when Gmail refuses a wide batch as a whole', () => {
    const account = sandbox()
      .run()
      .receive(...questions(25));
    let refused = 0;
    account.attempt(({ kind, name }) =>
      kind === 'batch-part' && name.includes('format=full') && refused++ < 25
        ? { kind: 'status', status: 429 }
        : undefined,
    );
    expect(account.drafts()).toHaveLength(25);
  });
});
