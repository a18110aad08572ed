import { HOUR, MINUTE } from '../../src/testing/sandbox/limits';
import { tinyScript } from './tiny-script';

const createTrigger = (timing: string) => `ScriptApp.newTrigger('evaluate').timeBased().${timing}.create()`;
const PROFILES = (count: number) => `Array(${count}).fill('GET /gmail/v1/users/me/profile')`;
const GEMINI = 'https://generativelanguage.googleapis.com/v1beta/models/m:generateContent';
const UPLOAD = 'https://gmail.googleapis.com/upload/gmail/v1/users/me/messages/send?uploadType=media';
const MAIL = 'To: ben@example.org\r\nSubject: Big\r\n\r\nHello';

const refused = ({ requests }) => requests.filter(({ status }) => status === 429).length;

test('an add-on has one trigger, which only the editor can make faster than hourly', () => {
  const { attempt, google } = tinyScript({ manifest: { addOns: {} } });
  for (const as of ['add-on', 'trigger']) {
    expect(attempt(createTrigger('everyMinutes(5)'), { as }).error?.message).toMatch('at least one hour');
  }
  attempt(createTrigger('everyMinutes(5)'));
  expect(attempt(createTrigger('everyHours(1)')).error?.message).toMatch('too many time-based triggers');
  expect(google.triggers()).toMatchObject([{ everyMinutes: 5 }]);
});

test("the day's trigger time is spent by triggers alone, killed ones included", () => {
  const { attempt } = tinyScript({ quotas: { triggerMsPerDay: 10_000 } });
  const work = "Utilities.sleep(20000); api('get', '/profile')";
  for (const as of ['editor', 'add-on']) attempt(work, { as });
  expect(attempt(work, { as: 'trigger', faults: () => ({ kind: 'kill-before' }) }).killed).toBe(true);
  expect(attempt('1', { as: 'trigger' }).error?.message).toMatch('too much computer time');
  expect(attempt('1', { as: 'add-on' }).error).toBeUndefined();
});

test('by default the primary address has no name, and an alias has its own', () => {
  const { get } = tinyScript({ namesPrimaryAddress: undefined });
  expect(get('/settings/sendAs').sendAs.map(({ displayName }) => displayName)).toEqual(['', 'Keller Sales']);
});

test('Gmail serves 25 calls at once, counted across a fetchAll', () => {
  const { attempt } = tinyScript();
  expect(refused(attempt(`batch(${PROFILES(25)}); batch(${PROFILES(25)})`))).toBe(0);
  expect(refused(attempt(`batch(${PROFILES(30)})`))).toBe(5);
  expect(refused(attempt("UrlFetchApp.fetchAll(Array(28).fill(request('get', '/profile')))"))).toBe(3);
});

test('a write to Drive takes three seconds', () => {
  const { attempt } = tinyScript();
  const { cost } = attempt("api('post', 'https://www.googleapis.com/drive/v3/files', { name: 'a' })");
  expect(cost.ms - attempt('1').cost.ms).toBe(3000);
});

test('a large mail is refused as JSON, and an upload must be a message', () => {
  const { api, evaluate, account } = tinyScript();
  expect(evaluate("api('post', '/messages/send', { raw: 'A'.repeat(8e6) })").status).toBe(413);
  expect(api('post', UPLOAD, undefined, { contentType: 'text/plain', payload: MAIL }).status).toBe(400);
  expect(api('post', UPLOAD, undefined, { contentType: 'message/rfc822', payload: MAIL }).status).toBe(200);
  expect(account.sent()).toMatchObject([{ subject: 'Big', text: 'Hello' }]);
});

test('a free key allows 15 calls a minute, and 500 until Pacific midnight', () => {
  const model = (requests) => requests.map(() => ({ status: 200, body: '{}' }));
  const { evaluate, google } = tinyScript({ model, freeGeminiKey: true });
  const ask = (count: number): string[] =>
    evaluate(`UrlFetchApp.fetchAll(Array(${count}).fill({ url: '${GEMINI}', muteHttpExceptions: true }))
      .map((response) => response.getContentText())`);
  expect(ask(16).slice(14)).toEqual(['{}', expect.stringMatching(/PerMinute.*"retryDelay":"60s"/)]);
  const answers = Array.from({ length: 33 }, () => {
    google.advance(MINUTE);
    return ask(15);
  }).flat();
  expect([answers.filter((each) => each === '{}').length, answers.at(-1)]).toEqual([
    485,
    expect.stringMatching('PerDay'),
  ]);
  google.advance(22 * HOUR);
  expect(ask(1)).toEqual(['{}']);
});
