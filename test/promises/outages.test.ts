import { DAY, HOUR, MINUTE } from '../../src/testing/sandbox/limits';
import { API_KEY, OWNER, sandbox } from '../support/account';
import { defaultAnswers, isDigesting, isDrafting, isSorting } from '../support/default-answers';
import { httpFailure, rawAnswer, scriptedModel, verbatim } from '../support/scripted-model';
import { alerts, digests, mailFor, many, problemsOf, question, reportOf } from './observations';

const todos = (count: number) => many(count, (number) => mailFor('todo', `Task ${number}`));
const labelled = (account, label) => account.google.mail.threads().filter(({ labels }) => labels.includes(label));

describe('when the second batch gets a 429', () => {
  function limitedOnce(refusal: object) {
    let calls = 0;
    const script = (call) => (++calls === 2 ? refusal : defaultAnswers(call));
    return sandbox({ settings: { BATCH_SIZE: '2' }, script })
      .setup()
      .receive(...todos(4))
      .run();
  }

  test('a short wait is sat out', () => {
    const account = limitedOnce(httpFailure(429, 'Slow down.', { 'Retry-After': '5' }));
    expect(labelled(account, 'todo')).toHaveLength(4);
    expect(account.modelCalls).toHaveLength(3);
  });

  test('after a longer one the next run goes on, and the first batch is kept', () => {
    const account = limitedOnce(httpFailure(429, 'Slow down.', { 'Retry-After': '120' }));
    expect(labelled(account, 'todo')).toHaveLength(2);
    expect(labelled(account.run(), 'todo')).toHaveLength(4);
    expect(account.modelCalls).toHaveLength(3);
    expect(account.sent()).toEqual([]);
  });

  test('a daily cap pauses the model until it lifts', () => {
    const details = [{ violations: [{ quotaId: 'GenerateRequestsPerDayPerProjectPerModel-FreeTier' }] }];
    const account = limitedOnce(verbatim({ status: 429, body: JSON.stringify({ error: { code: 429, details } }) }));
    expect(
      account
        .run()
        .advance(12 * HOUR)
        .run().modelCalls,
    ).toHaveLength(2);
    expect(labelled(account.advance(12 * HOUR).run(), 'todo')).toHaveLength(4);
  });
});

describe('mail waits unlabelled, Mia is told once, and it is sorted later', () => {
  test.each([
    ['when the model is down', httpFailure(503), /HTTP 503/],
    ['when the model cannot be reached', verbatim({ failure: 'Address unavailable' }), /could not be reached/],
    ['when the key is wrong', httpFailure(400, `API key not valid: ${API_KEY}`), /GEMINI_API_KEY/],
  ])('%s', (_, failure, cure) => {
    const account = sandbox({ script: () => failure })
      .setup()
      .receive(question)
      .run(12);
    account.receive(mailFor('todo')).advance(DAY).run(3);
    expect(account.labelsOf('Lunch')).toEqual([]);
    expect(reportOf(account).state).not.toBe('done');
    expect(account.sent()).toMatchObject([{ to: [{ address: OWNER }], text: expect.stringMatching(cure) }]);

    account.answerWith(defaultAnswers).advance(HOUR).run();
    expect(account.labelsOf('Lunch')).toEqual(['reply_needed']);
    expect(account.drafts()).toHaveLength(1);
    expect(account.labelsOf(account.sent()[0])).toEqual([]);
    expect(reportOf(account)).toMatchObject({ state: 'done', problems: [] });
  });

  test.each([
    ['BATCH_SIZE', 'ten'],
    ['TIME_ZONE', 'Middle/Earth'],
    ['DRY_RUN', 'perhaps'],
    ['LABEL_ENABLED', 'perhaps'],
    ['LABEL_DRY_RUN', 'perhaps'],
    ['MODEL_PROVIDER', 'oracle'],
    ['DAILY_MODEL_CALLS', 'lots'],
    ['GLOBAL_KNOWLEDGE_FOLDER_URL', 'my folder'],
  ])('when %s is "%s"', (name, value) => {
    const account = sandbox().setup();
    account.set({ [name]: value }).receive(question);
    expect(problemsOf(account.run(5))).toContain(`${name} is "${value}"; use `);
    expect(account.labelsOf('Lunch')).toEqual([]);
    expect(account.sent()).toMatchObject([{ text: expect.stringContaining(name) }]);
    expect(
      account
        .set({ [name]: undefined })
        .run()
        .drafts(),
    ).toHaveLength(1);
  });
});

test.each([
  ['REPLY_DRAFTER_MAX_AGE_DAYS', 'a week'],
  ['REPLY_DRAFTER_DRY_RUN', 'perhaps'],
  ['SUMMARIZER_HOUR', 'dawn'],
  ['SUMMARIZER_CUSTOM_LABELS', 'x'.repeat(300)],
  ['TODO_FORWARDER_EMAIL', 'my other address'],
  ['AGENTS_ENABLED', 'perhaps'],
])('a wrong %s does not stop the sorting', (name, value) => {
  const account = sandbox().setup();
  account.set({ [name]: value }).receive(question);
  expect(account.run().labelsOf('Lunch')).toEqual(['reply_needed']);
});

test('a short outage is not worth a mail, and a second long one is worth another', () => {
  const account = sandbox().setup();
  const outage = (runs: number) => {
    account.answerWith(() => httpFailure(503)).receive(mailFor('todo', `Task ${account.google.now()}`));
    account.run(runs).answerWith(defaultAnswers).advance(HOUR).run();
    return alerts(account).length;
  };
  expect([outage(3), outage(9), outage(9)]).toEqual([0, 1, 2]);
});

test("a webhook's long outage does not hide the model's, nor make a short one worth a mail", () => {
  const account = sandbox({ settings: { NOTIFY_URL: 'https://hooks.slack.com/services/T/B/x' } }).setup();
  account.google.injectFaults(({ name }) => (/slack/.test(name) ? { kind: 'status', status: 429 } : undefined));
  expect(alerts(account.receive({ text: '[todo] [high] Sign.' }).run(9))).toHaveLength(1);
  account.answerWith(() => httpFailure(503)).receive(question);
  expect(alerts(account.run(3))).toHaveLength(1);
  expect(alerts(account.run(6)).map(({ text }) => /HTTP 503/.test(text))).toEqual([false, true]);
});

test('in an outage the model is asked ever less often, and no mail is read in between', () => {
  const account = sandbox({ script: () => httpFailure(503) })
    .setup()
    .receive(question)
    .run(36);
  const lastHour = account.executions.slice(-12);
  expect(lastHour.filter(({ cost }) => cost.modelCalls > 0).length).toBeLessThanOrEqual(2);
  const resting = lastHour.filter(({ cost }) => cost.modelCalls === 0).flatMap(({ requests }) => requests);
  expect(resting.filter(({ url }) => url.includes('format=full'))).toEqual([]);
});

test.each([
  ['a digest', /messages\/send/, isDigesting, (account) => digests(account)],
  ['a draft', /POST .*\/drafts$/, isDrafting, (account) => account.drafts()],
])('while Gmail will not take %s, it is written ever less often', (_, request, isWriting, written) => {
  const account = sandbox().setup().receive(mailFor('summarize')).run().advance(DAY).receive(question);
  account.google.injectFaults(({ name }) => (request.test(name) ? { kind: 'status', status: 503 } : undefined));
  expect(account.run(36).modelCalls.filter(isWriting).length).toBeLessThanOrEqual(12);
  account.google.injectFaults(undefined);
  expect(written(account.advance(HOUR).run())).toHaveLength(1);
});

test('DAILY_MODEL_CALLS counts retries, and the work goes on the next day', () => {
  let calls = 0;
  const script = (call) => (++calls <= 2 ? httpFailure(503) : defaultAnswers(call));
  const account = sandbox({ settings: { DAILY_MODEL_CALLS: '3' }, script })
    .setup()
    .receive(question)
    .run(10);
  expect(account.modelCalls).toHaveLength(3);
  expect(account.labelsOf('Lunch')).toEqual(['reply_needed']);
  expect(alerts(account)).toMatchObject([{ text: expect.stringContaining('DAILY_MODEL_CALLS') }]);
  expect(account.advance(DAY).run().drafts()).toHaveLength(1);
});

test.each([
  ['refuses', (call) => (call.user.includes('Odd one') ? rawAnswer('', 'SAFETY') : defaultAnswers(call))],
  ['omits', (call) => defaultAnswers({ ...call, emails: call.emails.filter(({ subject }) => subject !== 'Odd one') })],
])('an email that the model always %s gets the fallback label, and the others proceed', (_, script) => {
  const account = sandbox({ script })
    .setup()
    .receive(...todos(2), mailFor('todo', 'Odd one'), ...todos(2));
  expect(labelled(account.run(), 'todo')).toHaveLength(4);
  expect(account.labelsOf('Odd one')).toEqual([]);
  expect(account.run(2).labelsOf('Odd one')).toEqual(['review']);
  expect(reportOf(account).actions).toMatchObject([{ reason: expect.stringMatching(/fallback/i) }]);
  expect(account.run().lastExecution.cost.modelCalls).toBe(0);
});

test('after the history has expired, the gap is found by search, and nothing is redone', () => {
  const account = sandbox().setup();
  account.receive(question, mailFor('review', 'Grows'), mailFor('review', 'By hand'), mailFor('todo', 'Quiet')).run();
  account.advance(HOUR).owner.reply('Lunch');
  account.owner.label('By hand', 'reply_needed');
  account.receive({ inReplyTo: 'Grows', text: '[todo] More.' }, mailFor('todo', 'New'));
  account.advance(9 * DAY).run(2);

  const labels = ['Lunch', 'Grows', 'By hand', 'Quiet', 'New'].map((subject) => account.labelsOf(subject));
  expect(labels).toEqual([[], ['todo'], ['reply_needed'], ['todo'], ['todo']]);
  expect(account.onlyDraft().subject).toBe('Re: By hand');
  expect(account.modelCalls.filter(isSorting).flatMap(({ emails }) => emails)).toHaveLength(6);
});

test.each(['/messages/', '/modify', '/threads/', '/drafts'])(
  'a thread that vanishes at %s is skipped quietly',
  (at) => {
    const account = sandbox().setup().receive(question, mailFor('todo'));
    const id = account.threadId('Lunch');
    let gone = false;
    account.attempt(({ name }) => {
      if (!gone && name.includes(at)) account.owner.deleteForever(id);
      gone ||= name.includes(at);
      return undefined;
    });
    expect(gone).toBe(true);
    expect(problemsOf(account)).toBe('');
    expect(account.labelsOf('About todo')).toEqual(['todo']);
    expect(reportOf(account.run())).toMatchObject({ state: 'done', waiting: 0, problems: [] });
    expect(account.drafts()).toEqual([]);
  },
);

describe('a knowledge source', () => {
  test('that is unreadable holds up only the agent that needs it, and is named', () => {
    const account = sandbox().setup();
    const folder = account.drive.addFolder('Prices');
    account.drive.deny(folder.id);
    account.set({ REPLY_DRAFTER_KNOWLEDGE_FOLDER_URL: folder.url }).receive(question).run(3);
    expect(account.labelsOf('Lunch')).toEqual(['reply_needed']);
    expect(account.drafts()).toEqual([]);
    expect(alerts(account)).toMatchObject([{ text: expect.stringContaining('REPLY_DRAFTER_KNOWLEDGE_FOLDER_URL') }]);
    expect(account.set({ REPLY_DRAFTER_KNOWLEDGE_FOLDER_URL: undefined }).run().drafts()).toHaveLength(1);
  });

  test('that arrives cut short is not used, and is read again', () => {
    const account = sandbox().setup();
    const { id, url } = account.drive.addFolder('Facts');
    account.drive.addFile({ name: 'facts.md', parent: id, content: 'We open at nine. We close at five.' });
    account.set({ GLOBAL_KNOWLEDGE_FOLDER_URL: url }).receive(mailFor('todo'));
    account.attempt(({ name }) => (name.includes('alt=media') ? { kind: 'garble' } : undefined));
    expect(account.run().modelCalls.map(({ user }) => user)).toEqual([expect.stringContaining('close at five.')]);
  });

  test('that is empty is only a warning', () => {
    const account = sandbox();
    account.set({ GLOBAL_KNOWLEDGE_FOLDER_URL: account.drive.addFolder('Empty').url });
    expect(account.receive(question).run().drafts()).toHaveLength(1);
    expect(account.call('doctor')).toMatchObject({
      healthy: true,
      findings: expect.arrayContaining([
        expect.objectContaining({ level: 'warning', subject: 'GLOBAL_KNOWLEDGE_FOLDER_URL' }),
      ]),
    });
  });
});

test('a slow model is given no more than an execution has time for', () => {
  const slowly = (call) => verbatim({ ...scriptedModel(defaultAnswers)([call.request])[0], ms: 50_000 });
  const account = sandbox({ script: slowly, settings: { BATCH_SIZE: '1' } });
  const executions = account
    .receive(...todos(70))
    .setup()
    .google.runTriggers(20 * MINUTE);
  expect(executions.filter(({ error }) => error)).toEqual([]);
  expect(labelled(account, 'todo')).toHaveLength(70);
  expect(account.modelCalls).toHaveLength(70);
});

test("a model that hangs all day never overdraws the day's trigger time, and Mia is told", () => {
  const account = sandbox({ script: () => verbatim({ failure: 'Timeout' }), settings: { RUN_EVERY_MINUTES: '60' } });
  const executions = account.setup().receive(question).google.runTriggers(DAY);
  expect(executions.filter(({ error }) => error)).toEqual([]);
  expect(executions.at(-1).value).toMatchObject({
    problems: [{ message: expect.stringContaining('does not answer') }],
  });
  expect(alerts(account)).toHaveLength(1);
  account.answerWith(defaultAnswers).google.runTriggers(6 * HOUR);
  expect(account.drafts()).toHaveLength(1);
});

test('a run that cannot read the history finishes nothing that Mia may have overruled since', () => {
  const account = sandbox().setup().receive(mailFor('todo', 'Task'));
  account.attempt(({ name }) => (name.includes('/modify') ? { kind: 'kill-after' } : undefined));
  account.owner.unlabel('Task', 'todo');
  account.attempt(({ name }) => (name.includes('/history') ? { kind: 'status', status: 503 } : undefined));
  expect(account.run().labelsOf('Task')).toEqual([]);
});

test('a thread that Mia clears before a dead execution could swap its label stays clear', () => {
  const account = sandbox().setup().receive(question).run().receive({ inReplyTo: 'Lunch', text: '[todo] Just come.' });
  account.attempt(({ name }) => (name.includes('/modify') ? { kind: 'kill-before' } : undefined));
  account.owner.unlabel('Lunch', 'reply_needed');
  expect(account.run().labelsOf('Lunch')).toEqual([]);
  expect(account.drafts()).toEqual([]);
});

test("Gmail's daily limit is sat out without a request", () => {
  const account = sandbox().setup().receive(question);
  account.attempt(({ kind }) =>
    kind === 'fetch' ? { kind: 'status', status: 403, reason: 'dailyLimitExceeded' } : undefined,
  );
  expect(account.run().lastExecution.requests).toEqual([]);
  expect(
    account
      .advance(60 * MINUTE)
      .run()
      .drafts(),
  ).toHaveLength(1);
});
