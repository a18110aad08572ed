import { buildWithDepot, order, withClerk } from './account';

beforeAll(buildWithDepot);

const row = (Supplier) => order('record', { original: '$message', cells: [['Supplier', Supplier]] });
const filing = order('file', { original: '$message', folders: ['Acme'], name: undefined });
const bill = (filename, content = filename) => ({ attachments: [{ filename, content }] });
const namesIn = (google) =>
  google.drive
    .files()
    .flatMap(({ name, trashed }) => (trashed ? [] : [name]))
    .sort();

test('an empty page of a search in Drive makes no second folder, file or sheet', () => {
  const { account, google, ask, askAgain } = withClerk({}, { quirks: ['empty-pages'] });
  const mail = ask([filing, row('Acme')], bill('a.txt'));
  google.userProperties.replace({});
  account.set({ ORDERS: '[]' }).setup().run();
  askAgain(mail, [filing]);
  ask([filing, row('Bolt')], bill('b.txt'));
  expect(namesIn(google)).toEqual(['Acme', 'Mailroom files', 'Mailroom: Clerk', 'a.txt', 'b.txt']);
});

test('the sheet and the folders go on being used in a shared drive, and an undo reaches them there', () => {
  const { account, google, ask } = withClerk();
  ask([filing, row('Acme')], bill('a.txt'));
  for (const { id } of google.drive.files()) google.drive.moveToSharedDrive(id);
  ask([filing, row('Bolt')], bill('b.txt', 'b'.repeat(5e6)));
  expect(namesIn(google)).toEqual(['Acme', 'Mailroom files', 'Mailroom: Clerk', 'a.txt', 'b.txt']);
  expect(google.rows()).toHaveLength(2);
  account.call('undoLastRun');
  expect([namesIn(google).includes('b.txt'), google.rows().length]).toEqual([false, 1]);
});
