import { buildWithDepot, order, summaries, withClerk } from './account';

beforeAll(buildWithDepot);

const BYTES = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
const pdf = (filename = 'invoice.pdf', content = BYTES) => ({ filename, mimeType: 'application/pdf', content });
const filing = (folders, name?) => order('file', { original: '$message', folders, name });
const paths = (google) => google.filed().map(({ path }) => path);

test('attachments are saved byte for byte, in folders that are made once', () => {
  const { google, ask, askAgain } = withClerk();
  const mail = ask([filing(['Acme', '2026'])], { attachments: [pdf()] });
  askAgain(mail, [filing(['Acme Ltd'])]);
  ask([filing(['ACME', '2026'], 'Bill 7')], { attachments: [pdf('a.pdf'), pdf('b.pdf')] });
  expect(paths(google)).toEqual(
    ['invoice.pdf', 'Bill 7.pdf', 'Bill 7 (2).pdf'].map((name) => `Mailroom files/Acme/2026/${name}`),
  );
  expect(google.drive.file(google.filed()[0].id).bytes).toEqual(BYTES);
  expect(google.drive.files()).toHaveLength(6);
});

test('no value adds a level, climbs out or disguises an extension', () => {
  const { google, ask } = withClerk();
  ask([filing(['..', '../a/b\\c', "O'Neil\n& Co.", ''])], { attachments: [pdf('../../x\u202Efdp.exe')] });
  expect(paths(google)).toEqual([
    expect.stringMatching(/^Mailroom files\/Unknown\/a b c\/O'Neil & Co\/Unknown\/x ?fdp\.exe$/),
  ]);
});

test('a file too large for one request is saved whole', () => {
  const { google, ask } = withClerk();
  ask([filing([])], { attachments: [pdf('scan.pdf', Buffer.alloc(5_300_000, 200))] });
  expect(google.filed()).toMatchObject([{ path: 'Mailroom files/scan.pdf', bytes: 5_300_000 }]);
});

test('a folder that the owner trashed is made again, and one of their own with that name is left alone', () => {
  const { google, ask } = withClerk();
  const theirs = google.drive.addFolder('Mailroom files');
  ask([filing(['Acme'])], { attachments: [pdf('a.pdf')] });
  google.drive.trash(google.drive.file(google.filed()[0].id).parent);
  ask([filing(['Acme'])], { attachments: [pdf('b.pdf')] });
  expect(paths(google)).toEqual(['Mailroom files/Acme/b.pdf']);
  expect(google.drive.files().filter(({ parent }) => parent === theirs.id)).toEqual([]);
});

test('a mail without attachments makes no folder', () => {
  const { google, ask } = withClerk();
  ask([filing(['Acme'])]);
  expect(google.drive.files()).toEqual([]);
});

test('undo trashes the files, except one that the owner has changed', () => {
  const { account, google, ask } = withClerk();
  ask([filing([])], { attachments: [pdf('a.pdf'), pdf('b.pdf')] });
  google.drive.edit(google.filed()[1].id, 'signed');
  account.call('undoLastRun');
  expect(paths(google)).toEqual(['Mailroom files/b.pdf']);
  expect(summaries(account)).toContain('kept the files that you have changed');
});
