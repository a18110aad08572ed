import { HOUR } from '../../src/testing/sandbox/limits';
import { raw, tinyScript } from './tiny-script';

const FILES = 'https://www.googleapis.com/drive/v3/files';

test("an attachment's id changes with each read, serves one message, and expires", () => {
  const { account, get, api } = tinyScript();
  const [mail, other] = [1, 2].map(() => account.deliver({ attachments: [{ filename: 'a.txt', content: 'x' }] }));
  const [first, second] = [1, 2].map(() => get(`/messages/${mail.id}`).payload.parts[1].body.attachmentId);
  const statusIn = ({ id }) => api('get', `/messages/${id}/attachments/${first}`).status;
  expect(first).not.toBe(second);
  expect([statusIn(mail), statusIn(other)]).toEqual([200, 400]);
  account.advance(HOUR);
  expect(statusIn(mail)).toBe(400);
});

test('a file in a shared drive is reached only by a request that says so', () => {
  const { google, api, get } = tinyScript();
  const { id } = google.drive.addFile({ name: 'a.txt' });
  google.drive.moveToSharedDrive(id);
  const supports = 'supportsAllDrives=true';
  expect(['', supports].map((query) => api('get', `${FILES}/${id}?${query}`).status)).toEqual([404, 200]);
  const listed = (query) => get(`${FILES}?${query}`).files.length;
  expect([supports, `${supports}&includeItemsFromAllDrives=true`].map(listed)).toEqual([0, 1]);
});

test('a new file has one parent, which is a folder', () => {
  const { api } = tinyScript();
  const make = (metadata) => api('post', FILES, { name: 'a', ...metadata });
  const [folder, file] = ['application/vnd.google-apps.folder', 'text/plain'].map(
    (mimeType) => make({ mimeType }).json.id,
  );
  expect([[folder], [file], [folder, folder]].map((parents) => make({ parents }).status)).toEqual([200, 403, 403]);
});

test.each([
  ['/labels', { name: 'a', colour: 'red' }],
  ['/drafts', { message: { raw: raw('To: a@example.org', '', 'a'), labelIds: ['INBOX'] } }],
  ['/messages/batchModify', { ids: ['1'], addLabelIds: ['INBOX'], removeLabels: ['UNREAD'] }],
  ['https://www.googleapis.com/calendar/v3/freeBusy', { groupExpansionMax: 1 }],
])('a field that is not modelled is not ignored in %s', (path, body) => {
  expect(() => tinyScript().api('post', path, body)).toThrow('does not model');
});

test('bytes are signed', () => {
  expect(tinyScript().attempt('Utilities.newBlob([200])').error?.message).toMatch('byte[]');
});

test('a trigger cannot ask for consent', () => {
  const { attempt } = tinyScript({ withheldScopes: ['drive.file'] });
  expect(() => attempt('ScriptApp.requireAllScopes(ScriptApp.AuthMode.FULL)', { as: 'trigger' })).toThrow('consent');
});

test.each(['http://example.org/', 'https://example.org', 'https://*/', 'https://a.*.example.org/', '*'])(
  'the manifest may not allow fetches to %s',
  (prefix) => {
    expect(() => tinyScript({ manifest: { urlFetchWhitelist: [prefix] } })).toThrow('URL prefix');
  },
);
