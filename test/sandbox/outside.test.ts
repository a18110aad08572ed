import { tinyScript } from './tiny-script';

const TASKS = 'https://tasks.googleapis.com/tasks/v1/lists/@default/tasks';

function withSheet() {
  const { api, google } = tinyScript();
  const metadata = { name: 'S', mimeType: 'application/vnd.google-apps.spreadsheet' };
  const { id } = api('post', 'https://www.googleapis.com/drive/v3/files', metadata).json;
  const update = (requests, file = id) =>
    api('post', `https://sheets.googleapis.com/v4/spreadsheets/${file}:batchUpdate`, { requests }).status;
  return { google, id, update };
}

const append = (width, userEnteredValue: object = { stringValue: 'x' }, sheetId = 0) => ({
  appendCells: { sheetId, fields: '*', rows: [{ values: Array(width).fill({ userEnteredValue }) }] },
});

test.each([
  ['a row wider than the grid', append(27)],
  ['text as a number', append(1, { numberValue: 'ten' })],
  ['an overlong cell', append(1, { stringValue: 'x'.repeat(50_001) })],
  ['a tab that is not there', append(1, undefined, 9)],
])('Sheets refuses a whole batch for %s', (_name, wrong) => {
  const { google, id, update } = withSheet();
  expect(update([append(1), wrong])).toBe(400);
  expect(google.sheets.tabs(id)[0].rows).toEqual([]);
});

test("Sheets takes 60 writes a minute, and none to the owner's own files", () => {
  const { google, update } = withSheet();
  expect(update([append(1)], google.drive.addFile({ name: 'Mine', type: 'sheet' }).id)).toBe(403);
  const statuses = Array.from({ length: 60 }, () => update([append(1)]));
  expect(statuses.slice(-2)).toEqual([200, 429]);
});

test('Tasks needs its scope and a whole timestamp, and hides what the owner has ticked', () => {
  expect(tinyScript().api('get', TASKS).status).toBe(403);
  const { api, google } = tinyScript({ optIns: ['tasks'] });
  expect(api('post', TASKS, { title: 'Pay', due: '2026-03-17' }).status).toBe(400);
  google.tasks.tick(api('post', TASKS, { title: 'Pay', due: '2026-03-17T15:00:00Z' }).json.id);
  expect(api('get', TASKS).json.items).toBeUndefined();
  expect(api('get', `${TASKS}?showHidden=true`).json.items).toMatchObject([{ due: '2026-03-17T00:00:00.000Z' }]);
});

test.each([
  ['https://discord.com/api/webhooks/1/x', { content: 'x'.repeat(2001) }, 400],
  ['https://discord.com/api/webhooks/1/x', { text: 'Hi' }, 400],
  ['https://api.telegram.org/bot1:x/sendMessage', { text: 'Hi' }, 400],
  ['https://ntfy.sh/', { topic: 't', message: '語'.repeat(1400) }, 400],
  ['https://chat.googleapis.com/v1/spaces/A/messages', { text: 'Hi' }, 404],
])('%s refuses what its service would', (url, body, status) => {
  const { api, google } = tinyScript();
  expect([api('post', url, body).status, google.notices(), google.modelExchanges]).toEqual([status, [], []]);
});

test('Slack takes one post a second, and a mention in it pings', () => {
  const { evaluate, google } = tinyScript();
  const post = `api('post', 'https://hooks.slack.com/services/T/B/x', { text: '<!channel>' }).status`;
  expect(evaluate(`[${post}, ${post}]`)).toEqual([200, 429]);
  expect(google.notices()).toMatchObject([{ pings: true }]);
});
