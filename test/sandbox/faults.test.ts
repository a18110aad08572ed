import { tinyScript } from './tiny-script';

const CREATE = "api('post', '/labels', { name: 'a' })";
const TRY_LOCK = 'LockService.getUserLock().tryLock(100)';

const at = (index, fault) => ({ faults: (operation) => (operation.index === index ? fault : undefined) });

test('operations are numbered, and writes are marked', () => {
  const { operations } = tinyScript().attempt(`
    ${TRY_LOCK}; batch(['GET /gmail/v1/users/me/profile']); ${CREATE};
    PropertiesService.getUserProperties().setProperty('a', 'b')`);
  expect(operations.map(({ index, kind, write }) => [index, kind, write])).toEqual([
    [0, 'lock', false],
    [1, 'fetch', false],
    [2, 'batch-part', false],
    [3, 'fetch', true],
    [4, 'properties', true],
  ]);
});

test.each([
  ['kill-before', []],
  ['kill-after', ['a']],
])('after %s nothing more happens, and the lock is free', (kind, labels) => {
  const { attempt, evaluate, google } = tinyScript();
  const source = `${TRY_LOCK}; try { ${CREATE} } catch {} try { api('post', '/labels', { name: 'b' }) } catch {} 'done'`;
  expect(attempt(source, at(1, { kind }))).toMatchObject({ killed: true, value: undefined });
  expect(google.mail.labels()).toEqual(labels);
  expect(evaluate(TRY_LOCK)).toBe(true);
});

test.each([
  [{ kind: 'lose-answer' }, 'threw', ['a']],
  [{ kind: 'throw' }, 'threw', []],
  [{ kind: 'status', status: 429 }, '429 object', []],
  [{ kind: 'garble' }, '200 undefined', ['a']],
])('with the fault %j the script sees "%s"', (fault, seen, labels) => {
  const { attempt, google } = tinyScript();
  const source = `try { const { status, json } = ${CREATE}; status + ' ' + typeof json }
    catch (error) { error instanceof Error && 'threw' }`;
  expect(attempt(source, at(0, fault)).value).toBe(seen);
  expect(google.mail.labels()).toEqual(labels);
});

test('one part of a batch can fail alone', () => {
  const source =
    "batch(Array(3).fill('GET /gmail/v1/users/me/profile')).text.match(/response-\\d|HTTP\\S+ \\d+/g).join()";
  expect(tinyScript().attempt(source, at(2, { kind: 'status', status: 500 })).value).toBe(
    'response-0,HTTP/1.1 200,response-1,HTTP/1.1 500,response-2,HTTP/1.1 200',
  );
});

test('one failure makes fetchAll throw, although the other requests were made', () => {
  const { attempt, google } = tinyScript();
  const source = "UrlFetchApp.fetchAll(['a', 'b'].map((name) => request('post', '/labels', { name })))";
  expect(attempt(source, at(0, { kind: 'throw' })).error?.message).toMatch('Address unavailable');
  expect(google.mail.labels()).toEqual(['b']);
});

test('a second execution that starts midway finds the lock taken', () => {
  const { attempt, evaluate } = tinyScript();
  const seen: boolean[] = [];
  attempt(`${TRY_LOCK}; ${CREATE}`, { faults: () => void seen.push(evaluate(TRY_LOCK)) });
  expect(seen).toEqual([true, false]);
});
