import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { HOUR } from '../../src/testing/sandbox/limits';
import { START } from '../support/account';
import { tinyScript } from './tiny-script';

const FILES = 'https://www.googleapis.com/drive/v3/files';
const UPLOAD = 'https://www.googleapis.com/upload/drive/v3/files';

test('a folder is listed in short pages, without trashed files', () => {
  const { google, get } = tinyScript();
  const folder = google.drive.addFolder('Notes');
  const [, , gone] = ['b', 'a', 'c'].map((name) => google.drive.addFile({ name, parent: folder.id }));
  google.drive.trash(gone.id);
  google.drive.shortenPages(1);
  const q = encodeURIComponent(`'${folder.id}' in parents and trashed=false`);
  const url = `${FILES}?q=${q}&orderBy=name&fields=nextPageToken,files(name)`;
  const first = get(url);
  expect(first.files).toEqual([{ name: 'a' }]);
  expect(get(`${url}&pageToken=${first.nextPageToken}`)).toEqual({ files: [{ name: 'b' }] });
});

test('documents are exported, other files are downloaded, and denied ones are not found', () => {
  const { google, api } = tinyScript();
  const doc = google.drive.addFile({ name: 'Prices', content: '# Prices' });
  const text = google.drive.addFile({ name: 'a.md', content: 'A' });
  expect(api('get', `${FILES}/${doc.id}/export?mimeType=text/markdown`).text).toBe('# Prices');
  expect(api('get', `${FILES}/${doc.id}?alt=media`).status).toBe(403);
  expect(api('get', `${FILES}/${text.id}?alt=media`).text).toBe('A');
  google.drive.deny(text.id);
  expect(api('get', `${FILES}/${text.id}`).status).toBe(404);
});

test('the script may write only what it created', () => {
  const { google, api, get } = tinyScript();
  const folder = api('post', FILES, { name: 'Mine', mimeType: 'application/vnd.google-apps.folder' }).json;
  const metadata = JSON.stringify({
    name: 'memory',
    parents: [folder.id],
    mimeType: 'application/vnd.google-apps.document',
  });
  const doc = api('post', `${UPLOAD}?uploadType=multipart`, undefined, {
    contentType: 'multipart/related; boundary=b',
    payload: `--b\r\nContent-Type: application/json\r\n\r\n${metadata}\r\n--b\r\nContent-Type: text/markdown\r\n\r\nGrüße\r\n--b--`,
  }).json;
  expect(google.drive.file(doc.id)).toMatchObject({ text: 'Grüße', parent: folder.id });
  const overwrite = ({ id }) => api('patch', `${UPLOAD}/${id}?uploadType=media`, undefined, { payload: 'New' }).status;
  expect([overwrite(doc), overwrite(google.drive.addFile({ name: 'Hers' }))]).toEqual([200, 403]);
  expect(get(`${FILES}/${doc.id}?fields=version`)).toEqual({ version: '2' });
});

test('a local folder is mounted without its hidden files', () => {
  const directory = mkdtempSync(join(tmpdir(), 'mount '));
  mkdirSync(join(directory, 'knowledge'));
  writeFileSync(join(directory, 'knowledge', 'Prices.MD'), '5 €');
  writeFileSync(join(directory, '.DS_Store'), '');
  const { drive } = tinyScript().google;
  drive.mount(directory, 'Mailroom');
  rmSync(directory, { recursive: true });
  expect(drive.files()).toMatchObject([
    { name: 'Mailroom' },
    { name: 'knowledge' },
    { mimeType: 'text/markdown', text: '5 €' },
  ]);
});

test('busy times are merged and clipped, and a failing calendar says so', () => {
  const { google, api } = tinyScript();
  const query = { timeMin: '2026-03-10T09:00:00Z', timeMax: '2026-03-11T00:00:00Z', items: [{ id: 'primary' }] };
  const ask = () => api('post', 'https://www.googleapis.com/calendar/v3/freeBusy', query).json.calendars.primary;
  google.calendar.addBusy(START - HOUR, START + HOUR);
  google.calendar.addBusy(START + HOUR, START + 2 * HOUR);
  expect(ask()).toEqual({ busy: [{ start: '2026-03-10T09:00:00Z', end: '2026-03-10T11:00:00Z' }] });
  google.calendar.fail('internalError');
  expect(ask().errors).toMatchObject([{ reason: 'internalError' }]);
});
