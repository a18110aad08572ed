import { createGoogleApi } from '../../src/google/api';
import { createDrive } from '../../src/google/drive';

const SHORTCUT = 'application/vnd.google-apps.shortcut';

/** `respond` gives a status, bytes or JSON for a URL. */
function driveThat(respond) {
  const send = (requests) =>
    requests.map(({ url }) => {
      const answer = respond(new URL(url));
      const bytes = Buffer.isBuffer(answer) ? answer : Buffer.from(JSON.stringify(answer));
      const status = typeof answer === 'number' ? answer : 200;
      return { ok: true, value: { status, headers: {}, body: bytes.toString(), bytes: () => bytes } };
    });
  const clock = { now: () => 0, timeLeft: () => 60_000, sleep() {} };
  return createDrive(createGoogleApi({ send, googleToken: () => 'token' }, clock));
}

const read = (bytes) => driveThat(() => bytes).read([{ id: 'a', kind: 'text' }])[0];
const TEXT = 'Größe: “5 €”';

test.each([
  ['UTF-8 with a mark', Buffer.from(`\uFEFF${TEXT}`)],
  ['UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le')],
  ['UTF-16 without a mark', Buffer.from(TEXT, 'utf16le')],
  ['big-endian UTF-16', Buffer.from(`\uFEFF${TEXT}`, 'utf16le').swap16()],
  ['Windows-1252', Buffer.from('Gr\xF6\xDFe: \x935 \x80\x94', 'latin1')],
  ['UTF-8 with a stray NUL', Buffer.from(`${TEXT}\0`)],
])('text saved as %s reads the same', (_, bytes) => {
  expect(read(bytes)).toEqual({ ok: true, value: TEXT });
});

test.each([
  ['Shift JIS', '82b182f182c982bf82cd'],
  ['a zip file', '504b030414000000'],
])('%s is refused, not read as nonsense', (_, hex) => {
  expect(read(Buffer.from(hex, 'hex')).error.message).toMatch(/save it as UTF-8/);
});

function folderWithShortcut(target) {
  const pages = {
    first: { files: [{ id: 'a', name: 'a.MD', mimeType: 'application/octet-stream' }], nextPageToken: 'empty' },
    empty: { files: [], nextPageToken: 'last' },
    last: { files: [{ id: 's', name: 'Link', mimeType: SHORTCUT, shortcutDetails: { targetId: 't' } }] },
  };
  const respond = (url) => (url.pathname.endsWith('/t') ? target : pages[url.searchParams.get('pageToken') ?? 'first']);
  return driveThat(respond).list(['folder'])[0];
}

test('a listing has every page, with shortcuts followed', () => {
  const { value } = folderWithShortcut({ id: 't', name: 'Prices', mimeType: 'application/vnd.google-apps.document' });
  expect(value).toMatchObject([
    { id: 'a', kind: 'text' },
    { id: 't', name: 'Link', kind: 'document' },
  ]);
});

test('a shortcut is broken when its target is gone or in the trash, but not during an outage', () => {
  expect(folderWithShortcut(404).value[1].kind).toBe('broken-shortcut');
  expect(folderWithShortcut({ name: 'Old', trashed: true }).value[1].kind).toBe('broken-shortcut');
  expect(folderWithShortcut(503).error.code).toBe('unavailable');
});

test('an incomplete listing does not pass for the whole folder', () => {
  expect(driveThat(() => ({ files: [], incompleteSearch: true })).list(['folder'])[0].error.code).toBe('unavailable');
});
