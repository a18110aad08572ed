import { DAY, HOUR, MINUTE } from '../../src/testing/sandbox/limits';
import { textOf } from '../sidebar/cards';
import { sandbox } from '../support/account';
import { defaultAnswers, isDigesting, isDrafting } from '../support/default-answers';
import { httpFailure, scriptedModel, verbatim } from '../support/scripted-model';
import { alerts, bulletin, digests, mailFor, many, problemsOf, question, reportOf } from './observations';

const HANG = verbatim({ failure: 'Timeout' });
const FAULTS: [string, object][] = [
  ['answers 400', httpFailure(400)],
  ['answers 500', httpFailure(500)],
  ['hangs', HANG],
  ['drops the connection', verbatim({ failure: 'Address unavailable' })],
  ['has its firewall answer 403', verbatim({ status: 403, body: '<html>Blocked</html>' })],
];
const odd = mailFor('todo', 'Odd one');
const todos = (count: number) => many(count, (number) => mailFor('todo', `Task ${number}`));
const failingOnOddOne =
  (fault: object, isTheCall = (_call) => true) =>
  (call) =>
    isTheCall(call) && call.user.includes('Odd one') ? fault : defaultAnswers(call);
const labelled = (account, label) => account.google.mail.threads().filter(({ labels }) => labels.includes(label));
const minutesOf = (executions) => executions.reduce((sum, { cost }) => sum + cost.ms, 0) / MINUTE;

describe.each(FAULTS)('when the provider always %s for one mail', (_, fault) => {
  test('the rest of its batch is sorted at once, and it gets the fallback label without an alert', () => {
    const account = sandbox({ script: failingOnOddOne(fault) }).setup();
    account.receive(...todos(4), odd, ...todos(4)).run();
    expect(labelled(account, 'todo')).toHaveLength(8);
    expect(account.receive(question).run().drafts()).toHaveLength(1);
    expect(account.run().labelsOf('Odd one')).toEqual(['review']);
    expect(reportOf(account).actions).toMatchObject([{ reason: expect.stringMatching(/fallback.*other mail/i) }]);
    expect(account.run().lastExecution.cost.modelCalls).toBe(0);
    expect(account.sent()).toEqual([]);
  });

  test('the other drafts are written, and its own is given up', () => {
    const account = sandbox({ script: failingOnOddOne(fault, isDrafting) }).setup();
    account.receive(question, { ...question, subject: 'Odd one' }, { ...question, subject: 'Dinner' });
    expect(account.run().drafts()).toHaveLength(2);
    expect(reportOf(account.run(2)).actions).toMatchObject([{ summary: 'gave up' }]);
    expect(reportOf(account.run())).toMatchObject({ state: 'done', waiting: 0 });
  });

  test('the digest goes out, and still lists it', () => {
    const account = sandbox({ script: failingOnOddOne(fault, isDigesting) }).setup();
    account.receive(bulletin('Tides'), bulletin('Odd one'), bulletin('Ferries')).run().advance(DAY).run();
    expect(digests(account)).toMatchObject([{ text: expect.stringContaining('Odd one') }]);
    expect(digests(account)[0].text.match(/In short/g)).toHaveLength(2);
  });
});

test.each(FAULTS)('when the provider %s for every mail, none is blamed', (_, fault) => {
  const script = (call) => (call.emails.length > 0 ? fault : { ok: true });
  const account = sandbox({ script }).setup().receive(question, odd).run(10);
  expect([account.labelsOf('Lunch'), account.labelsOf('Odd one')]).toEqual([[], []]);
  expect(alerts(account)).toHaveLength(1);
  expect(account.answerWith(defaultAnswers).advance(HOUR).run().drafts()).toHaveLength(1);
});

test('a hang on one mail among several batches holds the others for less than 20 minutes', () => {
  const account = sandbox({ script: failingOnOddOne(HANG) }).setup();
  account.receive(...todos(25), odd, ...todos(25)).google.runTriggers(20 * MINUTE);
  expect(labelled(account, 'todo')).toHaveLength(50);
});

test.each(FAULTS)('when the provider %s just once, no try is counted', (_, fault) => {
  let calls = 0;
  const account = sandbox({ script: (call) => (++calls === 1 ? fault : defaultAnswers(call)) });
  expect(account.setup().receive(question).run().drafts()).toHaveLength(1);
  expect(problemsOf(account)).toBe('');
});

describe('when Gmail always answers 500 about one thread', () => {
  function failingOn(account, request: RegExp) {
    const id = account.threadId('Odd one');
    account.google.injectFaults(({ name, body = '' }) =>
      request.test(name) && `${name}${body}`.includes(id) ? { kind: 'status', status: 500 } : undefined,
    );
    return account;
  }

  test('that cannot be read, it ends with the fallback label', () => {
    const account = failingOn(sandbox().setup().receive(odd, question), /^GET .*messages/);
    expect(account.run().drafts()).toHaveLength(1);
    expect(account.run(3).labelsOf('Odd one')).toEqual(['review']);
    expect(reportOf(account.run())).toMatchObject({ state: 'done', problems: [] });
  });

  test('that cannot be labelled, later mail is sorted', () => {
    const account = failingOn(sandbox().setup().receive(odd), /modify/).run(2);
    expect(account.receive(question).run().labelsOf(question)).toEqual(['reply_needed']);
  });

  test('that waits for the digest, the digest goes out', () => {
    const account = sandbox().setup().receive(bulletin('Tides'), bulletin('Odd one')).run().advance(DAY);
    expect(digests(failingOn(account, /^GET .*messages/).run(2))).toMatchObject([
      { text: expect.stringMatching(/could not be read/) },
    ]);
  });

  test('that takes no draft, a later question waits one run at most, and it is given up', () => {
    const account = sandbox()
      .setup()
      .receive({ ...question, subject: 'Odd one' });
    failingOn(account, /^POST .*drafts$/).run(10);
    expect(account.receive(question).run(2).drafts()).toHaveLength(1);
    account.google.runTriggers(2 * HOUR);
    expect(reportOf(account.run())).toMatchObject({ state: 'done', waiting: 0, problems: [] });
  });
});

describe('a model that hangs', () => {
  test("all day takes under half of the day's trigger time, and is back within the hour", () => {
    const account = sandbox({ script: () => HANG }).setup();
    const executions = account.receive(question).google.runTriggers(DAY);
    expect(minutesOf(executions)).toBeLessThan(35);
    expect(alerts(account)).toMatchObject([{ text: expect.stringContaining('does not answer') }]);
    account.answerWith(defaultAnswers).google.runTriggers(40 * MINUTE);
    expect(account.drafts()).toHaveLength(1);
  });

  test("within a card's time is said not to answer", () => {
    const account = sandbox({ script: () => HANG }).setup();
    account.receive(question).addOn.openHome();
    expect(textOf(account.addOn.press('Run now'))).toContain('does not answer');
  });

  test('is told from one that is only slow', () => {
    const script = (call) => verbatim({ ...scriptedModel(defaultAnswers)([call.request])[0], ms: 90_000 });
    const account = sandbox({ script }).setup();
    account.receive(question).google.runTriggers(20 * MINUTE);
    expect(account.drafts()).toHaveLength(1);
  });
});

describe('a limit per minute', () => {
  test('is waited out while the execution has time', () => {
    const account = sandbox({ freeGeminiKey: true, settings: { BATCH_SIZE: '1' } }).setup();
    expect(labelled(account.receive(...todos(35)).run(), 'todo')).toHaveLength(35);
    expect(problemsOf(account)).toBe('');
  });

  test('that never lifts is soon no longer waited for', () => {
    const account = sandbox({ script: () => httpFailure(429, 'Slow down.', { 'Retry-After': '50' }) }).setup();
    expect(minutesOf(account.receive(question).google.runTriggers(2 * HOUR))).toBeLessThan(3);
  });
});

test.each([
  [400, 'anthropic-workspace-id is required when authenticating with an identity-linked API key', /one workspace/],
  [400, 'This API key is not scoped to a workspace, so include the anthropic-workspace-id header.', /one workspace/],
  [429, 'Your project has exceeded its monthly spending cap.', /Raise the cap/],
  [400, 'User location is not supported for the API use.', /location.*billing/],
  [403, 'Country, region, or territory not supported', /location.*another provider/],
])('%i "%s" gets its own cure, after one call', (status, said, cure) => {
  const account = sandbox({ script: () => httpFailure(status, said) });
  expect(problemsOf(account.setup().receive(question).run())).toMatch(cure);
  expect(account.modelCalls).toHaveLength(1);
});
