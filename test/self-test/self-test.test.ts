import { ALIAS, API_KEY, OWNER, sandbox } from '../support/account';
import { defaultAnswers, isDrafting, isSorting } from '../support/default-answers';
import { verbatim } from '../support/scripted-model';

const named = (report, status) => report.checks.filter((check) => check.status === status).map(({ name }) => name);
const detailOf = (report, name) => report.checks.find((check) => check.name === name).detail;
const selfTest = (account, faults?) => account.execute('selfTest', { faults }).value;
const when = (pattern, fault) => (operation) => (pattern.test(operation.name) ? fault : undefined);
const loggedReport = (account) => account.logs().findLast((line) => line.startsWith('Mailroom self-test,'));

/** All that the owner could find in Gmail and Drive, and any property that is not the ledger's. */
const belongings = ({ google }) => ({
  threads: google.mail.threads().map(({ messages }) => messages.map(({ id, labels, text }) => ({ id, labels, text }))),
  sent: google.mail.sent(),
  files: google.drive.files(),
  properties: Object.keys(google.userProperties.all()).filter((name) => name.includes('self-test')),
});

function accountInUse(options = {}) {
  const account = sandbox(options).receive({ subject: 'Lunch', text: 'Is the secret word swordfish?' }).run();
  account.owner.beginDraft(account.deliver({ subject: 'Mailroom self-test' }), 'My own words');
  account.drive.addFile({ name: 'Mailroom self-test', content: 'My notes' });
  return account.run();
}

test('in a sound account every check passes, and nothing is changed, sent or left behind', () => {
  const account = accountInUse();
  const [before, callsBefore] = [belongings(account), account.modelCalls.length];
  const report = account.call('selfTest');

  expect(named(report, 'passed')).toEqual(report.checks.map(({ name }) => name));
  expect(report).toMatchObject({ ok: true, finished: true, text: loggedReport(account) });
  expect(belongings(account)).toEqual(before);
  const ownersIds = before.threads.flat().map(({ id }) => id);
  expect(account.lastExecution.requests.filter(({ url }) => ownersIds.some((id) => url.includes(id)))).toEqual([]);

  account.run();
  expect(belongings(account)).toEqual(before);
  const calls = account.modelCalls.slice(callsBefore);
  expect(calls.map((call) => [isSorting(call), Boolean(isDrafting(call))])).toEqual([
    [true, false],
    [false, true],
  ]);
  expect(JSON.stringify(account.google.modelExchanges.slice(callsBefore))).not.toMatch(/swordfish|mia@|Keller/);
});

test('it can come before Start, and does not start Mailroom', () => {
  const account = sandbox();
  expect(named(account.call('selfTest'), 'skipped')).toEqual(['Trigger']);
  expect(account.google.triggers()).toEqual([]);
  expect(() => account.addOn.openHome() && account.addOn.press('Start')).not.toThrow();
});

describe('an assumption that does not hold is reported, and nothing is left behind', () => {
  test.each([
    ['no-time-zones', 'Language', /time zones/],
    ['no-unicode-normalization', 'Language', /normalization/],
    ['small-properties', 'Storage', /too large/],
    ['cache-keeps-nothing', 'Cache', /lost/],
    ['lock-not-taken', 'Lock', /not held/],
    ['late-history', 'History', /at once/],
    ['history-without-labels', 'History', /no labels/],
    ['blind-search', 'Search', /four minutes/],
    ['own-thread-ids', 'Thread ids', /not that of/],
    ['replies-start-threads', 'Threading', /new thread/],
    ['draft-keeps-message-id', 'Draft ids', /no longer replaces or deletes/],
    ['undecoded-bodies', 'Decoding', /The body came/],
    ['undecoded-headers', 'Decoding', /The subject came/],
    ['own-draft-ids', 'Composer', /Not found/],
  ])('%s fails %s', (quirk, name, detail) => {
    const account = sandbox({ quirks: [quirk] });
    const before = belongings(account);
    const report = selfTest(account);
    expect([report.ok, named(report, 'failed')]).toEqual([false, [name]]);
    expect(detailOf(report, name)).toMatch(detail);
    expect(belongings(account)).toEqual(before);
  });

  test.each(['Gmail', 'Drive', 'Calendar'])('the %s API is off', (api) => {
    const account = sandbox({ apisOff: [api] });
    const report = selfTest(account);
    expect([report.finished, named(report, 'failed')]).toEqual([true, [`${api} API`]]);
    expect(detailOf(report, `${api} API`)).toContain('Switch on the APIs');
    account.google.switchOnApis();
    expect(selfTest(account).ok).toBe(true);
  });

  const forbidden = { kind: 'status', status: 403, reason: 'forbidden' };
  test.each([
    ['Drafts', /^POST .*\/drafts$/, forbidden],
    ['Search', /^GET .*\/messages\?/, forbidden],
    ['Drive writes', /^PATCH .*\/upload\/drive/, forbidden],
    ['Docs export', /\/export/, { kind: 'garble' }],
  ])('%s is refused or garbled', (name, pattern, fault) => {
    const account = sandbox();
    const before = belongings(account);
    const report = selfTest(account, when(pattern, fault));
    expect([report.finished, named(report, 'failed')]).toEqual([true, [name]]);
    expect(belongings(account)).toEqual(before);
  });

  test('the parts of a batch get no answer', () => {
    const lose = ({ kind, name }) =>
      kind === 'batch-part' && name.includes('/drafts/') ? { kind: 'throw' } : undefined;
    expect(named(selfTest(sandbox(), lose), 'failed')).toEqual(['Batches']);
  });

  test('the trigger is gone', () => {
    const account = sandbox().setup();
    account.google.deleteTriggers();
    expect(named(selfTest(account), 'failed')).toEqual(['Trigger']);
  });

  test.each([
    ['Sorting', isSorting, { emails: [{ id: 'm1', reason: 'Bulk.', label: 'summarize' }] }],
    ['Drafting', isDrafting, { body: '', note: 'No.' }],
  ])('the model is no good at %s', (name, isThatCall, answer) => {
    const account = sandbox({ script: (call) => (isThatCall(call) ? answer : defaultAnswers(call)) });
    expect(named(selfTest(account), 'failed')).toEqual([name]);
  });

  test('Gmail is far slower than the cost model', () => {
    const account = sandbox();
    const report = selfTest(account, ({ name }) => void (name.includes('/profile') && account.advance(2000)));
    expect(named(report, 'failed')).toEqual(['Call times']);
    expect(report.timings.filter(({ slow }) => slow).map(({ name }) => name)).toEqual(['Gmail request']);
    expect(report.text).toMatch(/Gmail request: 21\d\d ms, expected 150 ms/);
  });
});

test('a search that is merely late passes', () => {
  const report = selfTest(sandbox({ quirks: ['late-search'] }));
  expect([report.ok, detailOf(report, 'Search')]).toEqual([true, expect.stringMatching(/within (9\d|1[0-2]\d) s/)]);
});

test('with no model, or an optional scope withheld, those checks are skipped and the rest pass', () => {
  const withheldScopes = ['calendar.freebusy', 'drive.file'];
  const report = selfTest(sandbox({ settings: { MODEL_PROVIDER: 'none' }, withheldScopes }).setup());
  expect(named(report, 'skipped')).toEqual(['Calendar API', 'Sorting', 'Drafting', 'Drive writes', 'Docs export']);
  expect(report).toMatchObject({ ok: true, finished: true });
});

test('a model that was down is tried again at once', () => {
  const account = sandbox();
  const down = selfTest(account, when(/generativelanguage/, { kind: 'status', status: 503 }));
  expect(named(down, 'failed')).toEqual(['Sorting', 'Drafting']);
  expect(selfTest(account).ok).toBe(true);
});

test('the report holds no address, key or project number, even when errors quote them', () => {
  const message = `Denied for ${OWNER}, <${ALIAS}>, mia%40example.com, ${API_KEY}, sk-ab***yz, project 123456789012`;
  const refuse = when(/generativelanguage|calendar|\/history/, {
    kind: 'status',
    status: 403,
    reason: 'forbidden',
    message,
  });
  const account = sandbox();
  const report = selfTest(account, refuse);
  expect(detailOf(report, 'Calendar API')).toContain('Denied for [hidden]');
  expect(JSON.stringify([report, account.logs()])).not.toMatch(/example\.com|test-gemini-key|sk-ab|123456789012/);
});

test('it gives way to a run in progress', () => {
  const account = sandbox().setup();
  const meanwhile = [];
  account.attempt(({ kind }) => {
    if (kind === 'fetch') meanwhile.push(account.google.execute('selfTest'));
  });
  expect(meanwhile[0].error.message).toMatch(/middle of a run/);
  expect(meanwhile[0].requests).toEqual([]);
});

describe('after a kill or a lost answer', () => {
  const writes = sandbox()
    .setup()
    .execute('selfTest')
    .operations.filter(({ write, kind }) => write && kind !== 'cache');

  test.each([
    ['kill-after', writes],
    ['lose-answer', writes.filter(({ kind }) => kind === 'fetch')],
  ])('%s at any write leaves nothing once the next runs are over', (kind, points) => {
    expect(points.length).toBeGreaterThan(8);
    for (const { index, name } of points) {
      const account = sandbox().setup();
      const before = belongings(account);
      account.execute('selfTest', { faults: (operation) => (operation.index === index ? { kind } : undefined) });
      account.run(2);
      expect([name, belongings(account)]).toEqual([name, before]);
      expect(account.lastExecution.requests.filter(({ url }) => /drafts|drive/.test(url))).toEqual([]);
    }
  });

  const killAfterDraft = when(/^POST .*\/drafts$/, { kind: 'kill-after' });

  test("the next run finishes the test, and spares the owner's draft and file of a like name", () => {
    const account = accountInUse();
    const before = belongings(account);
    selfTest(account, killAfterDraft);
    expect(account.drafts()).toHaveLength(3);
    expect(belongings(account.run())).toEqual(before);
    expect(loggedReport(account)).toMatch(/^[^\n]*: \d+ passed\.\n/);
  });

  test('a draft that search does not list yet is looked for again', () => {
    const account = sandbox({ quirks: ['late-search'] }).setup();
    selfTest(account, killAfterDraft);
    selfTest(account);
    expect(account.run().drafts()).toEqual([]);
  });

  test('a test draft that the owner has written in stays', () => {
    const account = sandbox().setup();
    selfTest(account, killAfterDraft);
    account.owner.edit(account.onlyDraft(), 'Buy milk');
    expect(account.run(2).onlyDraft().text).toContain('Buy milk');
    expect(loggedReport(account)).toMatch(/Clean-up: The draft .* is yours to delete/);
  });

  test('uninstalling removes what was left', () => {
    const account = sandbox().setup();
    selfTest(account, killAfterDraft);
    account.call('uninstall');
    expect([account.drafts(), account.google.userProperties.all()]).toEqual([[], {}]);
  });

  test('a check that gets every execution killed is given up, and mail is sorted again', () => {
    const account = sandbox().setup();
    const kill = when(/\/export/, { kind: 'kill-before' });
    const mail = account.deliver({ text: '[todo] Please pay.' });
    selfTest(account, kill);
    for (let run = 0; run < 3; run++) account.attempt(kill);
    expect([account.labelsOf(mail), account.drive.files()]).toEqual([['todo'], []]);
    expect(loggedReport(account)).toMatch(/\[failed\] Docs export: It did not finish/);
  });
});

describe('when the draft check has failed', () => {
  function withDraftAfterFailedCheck() {
    const quirks = ['draft-keeps-message-id'];
    const account = sandbox({ quirks }).receive({ subject: 'Lunch', text: 'Are you free?' }).run();
    selfTest(account);
    return { account, quirks };
  }

  test.each([
    ['new mail', (account) => account.receive({ inReplyTo: 'Lunch', text: 'Or on Friday?' })],
    ["the owner's reply", (account) => account.owner.reply('Lunch')],
  ])('an edited draft survives %s', (_, happen) => {
    const { account } = withDraftAfterFailedCheck();
    account.owner.edit(account.onlyDraft(), 'In my own words.');
    happen(account);
    expect(account.run(2).onlyDraft().text).toContain('In my own words.');
  });

  test('the home card says so, until a later check passes and not merely cannot be made', () => {
    const { account, quirks } = withDraftAfterFailedCheck();
    const saysSo = () => /no longer replaces or deletes drafts/.test(JSON.stringify(account.addOn.openHome().card));
    expect(saysSo()).toBe(true);
    selfTest(account, when(/^PUT /, { kind: 'status', status: 503 }));
    expect(saysSo()).toBe(true);
    quirks.length = 0;
    selfTest(account);
    expect(saysSo()).toBe(false);
  });
});

describe('from the button', () => {
  function press(account, faults?) {
    account.addOn.openHome();
    account.google.injectFaults(faults);
    const result = account.addOn.press('Self-test');
    account.google.injectFaults(undefined);
    return result;
  }

  test('the quick checks show at once, and the next run does the slow ones', () => {
    const account = sandbox({ quirks: ['late-search'] }).setup();
    const { card, execution } = press(account);
    expect(execution.error).toBeUndefined();
    expect(JSON.stringify(card)).toMatch(/\[passed\] Draft ids.*\[waiting\] Search.*\[waiting\] Drive writes/);
    expect(account.drafts()).toEqual([]);

    account.run().addOn.openHome();
    expect(JSON.stringify(account.addOn.press('Last self-test').card)).not.toMatch(/\[(waiting|failed|skipped)\]/);
  });

  test('a model that hangs neither outruns the card nor leaves a draft, and gets more time in the next run', () => {
    const account = sandbox({ script: () => verbatim({ failure: 'Timeout' }) }).setup();
    const { card, execution } = press(account);
    expect([execution.error, account.drafts()]).toEqual([undefined, []]);
    expect(JSON.stringify(card)).toContain('[waiting] Sorting');
    expect(loggedReport(account.answerWith(defaultAnswers).run())).toContain('[passed] Sorting');
  });

  test.each([500, 1000, 2500])('it ends within 30 seconds when every request takes %d ms more', (ms) => {
    const account = sandbox().setup();
    const startedAt = account.google.now();
    const { execution } = press(account, ({ kind }) => void (kind === 'fetch' && account.advance(ms)));
    expect(execution.error).toBeUndefined();
    expect(account.google.now() - startedAt).toBeLessThan(30_000);
    expect(account.run().drafts()).toEqual([]);
    expect(loggedReport(account)).not.toContain('[waiting]');
  });
});
