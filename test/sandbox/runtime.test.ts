import { DAY, HOUR, MINUTE } from '../../src/testing/sandbox/limits';
import { START } from '../support/account';
import { tinyScript } from './tiny-script';

const USER = 'PropertiesService.getUserProperties()';

test('each execution gets a fresh context with nothing of Node in it', () => {
  const { evaluate } = tinyScript();
  evaluate('globalThis.leftover = 1');
  const names = ['leftover', 'process', 'Buffer', 'setTimeout', 'URL', 'TextDecoder', 'fetch', 'atob', 'require'];
  expect(evaluate(`${JSON.stringify(names)}.filter((name) => name in globalThis)`)).toEqual([]);
});

test('the clock moves only by the cost model and by sleep', () => {
  const { attempt } = tinyScript();
  const { value, cost } = attempt(`
    api('get', '/profile');
    UrlFetchApp.fetchAll([request('get', '/profile'), request('get', '/labels')]);
    ${USER}.getProperties();
    Utilities.sleep(1000);
    [Date.now(), new Date().getTime(), new Date(5).getTime(), new Date() instanceof Date]`);
  const ms = 400 + 150 + 170 + 15 + 1000;
  expect(value).toEqual([START + ms, START + ms, 5, true]);
  expect(cost).toMatchObject({ ms, roundTrips: 3, gmailUnits: 3 });
});

test.each([
  ['editor', 6 * MINUTE],
  ['add-on', 30_000],
])('an execution from the %s ends at its limit, even if it catches the error', (as, limit) => {
  const { attempt, google } = tinyScript();
  const source = `try { for (;;) Utilities.sleep(7000); } catch { ${USER}.setProperty('late', 'yes'); }`;
  const { error, cost } = attempt(source, { as });
  expect([error?.message, cost.ms]).toEqual(['Exceeded maximum execution time', limit]);
  expect(google.userProperties.all()).toEqual({});
});

test.each([
  'DriveApp.getRootFolder()',
  'LockService.getScriptLock()',
  "api('post', '/messages/1/trash')",
  "api('get', '/messages?q=larger:5M')",
  "api('get', '/profile?fields=nonsense')",
])('%s fails loudly, even if the script catches it', (source) => {
  expect(() => tinyScript().attempt(`try { ${source} } catch {}`)).toThrow('The sandbox does not model');
});

test('logs and errors are returned', () => {
  const { logs, error } = tinyScript().attempt("console.warn('a', { b: 1 }); throw new TypeError('no')");
  expect(logs).toEqual([{ level: 'warn', text: 'a { b: 1 }' }]);
  expect(error).toMatchObject({ name: 'TypeError', message: 'no' });
});

test('properties are limited in bytes, and a refused write changes nothing', () => {
  const { attempt, google } = tinyScript();
  expect(attempt(`${USER}.setProperty('a', 'あ'.repeat(3073))`).error?.message).toMatch('too large');
  const values = "Object.fromEntries(Array.from({ length: 57 }, (_, n) => [n, 'x'.repeat(9000)]))";
  expect(attempt(`${USER}.setProperties(${values})`).error?.message).toMatch('storage quota');
  expect(google.userProperties.all()).toEqual({});
});

test('cached values expire after six hours at the latest, and can be lost', () => {
  const { evaluate, google } = tinyScript();
  const put = () => evaluate("CacheService.getUserCache().put('a', 'b', 1e6)");
  const read = () => evaluate("CacheService.getUserCache().get('a')");
  put();
  expect(read()).toBe('b');
  google.advance(6 * HOUR);
  expect(read()).toBeNull();
  put();
  google.emptyCache();
  expect(read()).toBeNull();
});

test('triggers run as time passes, until the daily trigger time is spent', () => {
  const { evaluate, google } = tinyScript({ code: 'function slow() { Utilities.sleep(299600); }' });
  evaluate("ScriptApp.newTrigger('slow').timeBased().everyMinutes(30).create()");
  const failed = google.runTriggers(DAY).map(({ error }) => error !== undefined);
  expect(failed).toEqual([...Array(18).fill(false), ...Array(30).fill(true)]);
  expect(google.runTriggers(HOUR).at(-1)?.error).toBeUndefined();
});

test('triggers are refused when too frequent for an add-on, or too many', () => {
  const { attempt, google } = tinyScript({ hourlyTriggersOnly: true });
  const create = (timing) => `ScriptApp.newTrigger('evaluate').timeBased().${timing}.create()`;
  expect(attempt(create('everyMinutes(5)')).error?.message).toMatch('at least one hour');
  expect(attempt(`for (;;) ${create('everyHours(1)')}`).error?.message).toMatch('too many triggers');
  attempt('ScriptApp.deleteTrigger(ScriptApp.getProjectTriggers()[0])');
  expect(google.triggers()).toHaveLength(19);
});

test('withheld scopes are enforced and reported', () => {
  const { api, attempt, evaluate } = tinyScript({ withheldScopes: ['gmail.modify', 'script.scriptapp'] });
  expect(api('get', '/profile').status).toBe(403);
  expect(attempt('ScriptApp.getProjectTriggers()').error?.message).toMatch('do not have permission');
  expect(evaluate('ScriptApp.getAuthorizationInfo(ScriptApp.AuthMode.FULL).getAuthorizationStatus()')).toBe('REQUIRED');
});

test('only allowed addresses reach the model, and one fetchAll arrives as one list', () => {
  const model = jest.fn((requests) => requests.map(({ url }) => ({ status: 200, body: url.slice(-1) })));
  const { attempt, google } = tinyScript({
    model,
    manifest: { urlFetchWhitelist: ['https://gmail.googleapis.com/'] },
    allowedUrlPrefixes: ['https://model.example'],
  });
  expect(attempt("UrlFetchApp.fetch('https://model.example.org/')").error?.message).toMatch('whitelisted');
  expect(attempt("UrlFetchApp.fetch('https://model.example/' + 'a'.repeat(2048))").error?.message).toMatch('Length');
  const { value, cost } = attempt(
    "UrlFetchApp.fetchAll(['https://model.example/a', 'https://model.example/b']).map((each) => each.getContentText())",
  );
  expect(value).toEqual(['a', 'b']);
  expect(model).toHaveBeenCalledTimes(1);
  expect(cost).toMatchObject({ modelCalls: 2, ms: 400 + 805 + 20 });
  expect(google.modelExchanges).toHaveLength(2);
});

test('a model that is slower than the timeout makes the fetch throw', () => {
  const { attempt } = tinyScript({ model: () => [{ status: 200, body: '', ms: 60_000 }] });
  const { error, cost } = attempt("UrlFetchApp.fetch('https://model.example/', { timeoutSeconds: 20 })");
  expect([error?.message, cost.ms]).toEqual(['Timeout: https://model.example/', 20_400]);
});

test('users of one deployment share script properties and nothing else', () => {
  const { evaluate, google, account } = tinyScript({ settings: { SHARED: 'yes' } });
  account.receive({});
  evaluate(`${USER}.setProperty('key', 'mine')`);
  const { value } = google.addUser({ addresses: [{ address: 'tom@example.com' }] }).execute('evaluate', {
    argument: `[PropertiesService.getScriptProperties().getProperty('SHARED'), ${USER}.getProperty('key'),
      api('get', '/profile').json.messagesTotal]`,
  });
  expect(value).toEqual(['yes', null, 0]);
});
