import { DAY, HOUR } from '../../src/testing/sandbox/limits';
import { API_KEY, sandbox } from '../support/account';
import { httpFailure } from '../support/scripted-model';
import { mailFor, question, writesIn } from './observations';

describe('setup', () => {
  test('twice leaves one trigger, and loses no mail that came in between', () => {
    const account = sandbox({ settings: { BACKLOG_DAYS: '0' } }).run(2);
    account.receive(question).advance(HOUR).setup();
    expect(account.google.triggers()).toMatchObject([{ functionName: 'run', everyMinutes: 5 }]);
    expect(account.run().drafts()).toHaveLength(1);
  });

  test('falls back to an hourly trigger where Google allows no other', () => {
    expect(sandbox({ hourlyTriggersOnly: true }).setup().google.triggers()).toMatchObject([{ everyMinutes: 60 }]);
  });

  test('names every wrong setting, and installs nothing', () => {
    const account = sandbox({ settings: { BATCH_SIZE: 'ten', SUMMARIZER_HOUR: '25' } });
    expect(account.execute('setup').error.message).toMatch(/BATCH_SIZE is "ten".*\n.*SUMMARIZER_HOUR is "25"/);
    expect(account.google.triggers()).toEqual([]);
  });

  test('can be killed anywhere and run again', () => {
    const { operations } = sandbox().setup().lastExecution;
    for (const { index } of operations.filter(({ write }) => write)) {
      const account = sandbox().receive(question);
      account.execute('setup', { faults: (at) => (at.index === index ? { kind: 'kill-after' } : undefined) });
      expect(account.setup().run().drafts()).toHaveLength(1);
      expect(account.google.triggers()).toHaveLength(1);
      expect(account.sent()).toEqual([]);
    }
  });
});

test('uninstall removes the trigger and the stored data, and leaves the mail as it is', () => {
  const account = sandbox().receive(question).run();
  account.call('uninstall');
  expect(account.google.triggers()).toEqual([]);
  expect(account.google.userProperties.all()).toEqual({});
  expect(writesIn([account.lastExecution])).toEqual([]);
  expect(account.setup().run(2).drafts()).toHaveLength(1);
});

test('two users of one deployment share neither lock nor state', () => {
  const account = sandbox().setup().receive(question);
  const noah = account.google.addUser({ addresses: [{ address: 'noah@example.com' }] });
  noah.execute('setup');
  noah.mail.deliver('From: ana@example.org\r\nTo: noah@example.com\r\nSubject: Keys\r\n\r\nWhere are the keys?');
  let noahsRun: unknown;
  account.attempt(({ write }) => {
    if (write) noahsRun ??= noah.execute('run').value;
    return undefined;
  });
  expect(noahsRun).toMatchObject({ state: 'done' });
  expect(noah.mail.drafts()).toMatchObject([{ from: { address: 'noah@example.com' }, subject: 'Re: Keys' }]);
  expect(account.onlyDraft().subject).toBe('Re: Lunch');
  expect(Object.keys(account.google.scriptProperties.all())).toEqual(['GEMINI_API_KEY']);

  account.call('uninstall');
  expect(noah.triggers()).toHaveLength(1);
});

describe('doctor', () => {
  const concerns = (account) =>
    account
      .call('doctor')
      .findings.filter(({ level }) => level !== 'ok')
      .map(({ level, subject, message }) => `${level} ${subject}: ${message}`)
      .join('\n');

  test('finds a healthy account healthy, and changes no mail', () => {
    const account = sandbox().receive(mailFor('todo')).run();
    expect(concerns(account)).toBe('');
    expect(account.lastExecution.value).toMatchObject({ healthy: true });
    expect(writesIn([account.lastExecution])).toEqual([]);
  });

  const lostLink = 'https://drive.google.com/drive/folders/1AbCdEfGhIjKlMnOpQrStUvWxYz012345';
  test.each([
    ['a withheld scope', (a) => a.google.withholdScopes(['gmail.modify']), /problem Permissions: .*https:/],
    ['a trigger that is gone', (a) => a.google.deleteTriggers(), /problem Trigger: .*Run setup/],
    ['a trigger that does not fire', (a) => a.advance(DAY), /problem Trigger: Nothing has run for 14\d\d minutes/],
    ['a changed interval', (a) => a.set({ RUN_EVERY_MINUTES: '15' }), /warning Trigger: RUN_EVERY_MINUTES/],
    ['a missing label', (a) => a.owner.deleteLabel('todo'), /warning Labels: Missing: todo/],
    ['a wrong value', (a) => a.set({ BATCH_SIZE: 'ten' }), /problem Settings: BATCH_SIZE is "ten"/],
    ['a misspelt name', (a) => a.set({ GEMINI_APIKEY: API_KEY }), /GEMINI_APIKEY: .*nearest is GEMINI_API_KEY/],
    ['a dry run', (a) => a.set({ DRY_RUN: 'true' }), /warning Settings: DRY_RUN is on/],
    ['a missing key', (a) => a.set({ GEMINI_API_KEY: undefined }), /problem .*GEMINI_API_KEY/],
    ['a mangled key', (a) => a.set({ GEMINI_API_KEY: `${API_KEY} é` }), /problem .*GEMINI_API_KEY/],
    ['a wrong key', (a) => a.answerWith(() => httpFailure(401, `Bad key ${API_KEY}`)), /problem .*GEMINI_API_KEY/],
    ['a retired model', (a) => a.answerWith(() => httpFailure(404, `No model for ${API_KEY}`)), /Set MODEL to/],
    ['a lost global folder', (a) => a.set({ GLOBAL_KNOWLEDGE_FOLDER_URL: lostLink }), /problem GLOBAL_KNOWLEDGE/],
    ["an agent's lost document", (a) => a.set({ LABEL_INSTRUCTIONS_URL: lostLink }), /problem LABEL_INSTRUCTIONS/],
    ['a lost Mailroom folder', (a) => a.set({ MAILROOM_FOLDER_URL: lostLink }), /problem MAILROOM_FOLDER_URL/],
  ])('names %s, and shows no secret', (_, spoil, finding) => {
    const account = sandbox().run();
    spoil(account);
    expect(concerns(account)).toMatch(finding);
    expect(JSON.stringify(account.lastExecution)).not.toContain(API_KEY);
  });

  test('is content once setup has replaced a lost trigger', () => {
    const account = sandbox().run();
    account.google.deleteTriggers();
    expect(concerns(account.setup())).toBe('');
  });

  test('answers while a run holds the lock, and stores nothing', () => {
    const account = sandbox().run().receive(question);
    let doctor: ReturnType<typeof account.execute> | undefined;
    account.attempt(({ write }) => {
      if (write) doctor ??= account.execute('doctor');
      return undefined;
    });
    expect(doctor.value).toMatchObject({ healthy: true });
    expect(doctor.operations.filter(({ kind, write }) => write && kind !== 'cache')).toEqual([]);
  });
});
