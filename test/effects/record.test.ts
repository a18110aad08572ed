import { buildWithDepot, order, summaries, withClerk } from './account';

beforeAll(buildWithDepot);

const row = (cells, key?) => order('record', { original: '$message', cells: Object.entries(cells), key });
const bill = row({ Supplier: 'Acme', Amount: 1250.5, Due: { date: '2026-05-04' } });
const sheetsIn = (google) => google.drive.files().filter(({ name, trashed }) => name === 'Mailroom: Clerk' && !trashed);
const tabsIn = (google) => google.sheets.tabs(sheetsIn(google)[0].id);
const column = (google, name) => google.rows().map(({ cells }) => cells[name]);

test('a row has real numbers and dates, the sender and a link', () => {
  const { google, ask } = withClerk();
  const mail = ask([bill]);
  expect(google.rows()).toEqual([
    {
      sheet: 'Mailroom: Clerk',
      cells: {
        Supplier: 'Acme',
        Amount: '1250.5',
        Due: '2026-05-04',
        Received: '2026-03-10',
        From: 'Ben Ortiz <ben@example.org>',
        Thread: expect.stringMatching(`^https://mail.google.com/.*${mail.threadId}$`),
        'Mailroom key': `id:${mail.id}`,
      },
    },
  ]);
  expect(tabsIn(google)[0].rows[1].slice(1, 3)).toEqual([{ value: 1250.5 }, { value: 46146, isDate: true }]);
});

test('text stays text, in the sheet and in an export of it', () => {
  const { google, ask } = withClerk();
  ask([
    row({ A: '=IMPORTXML("x")', B: '@SUM(A1)', C: '+49 30 1234', D: '007', E: { date: '2026-02-30' }, From: 'Ulm' }),
  ]);
  expect(
    tabsIn(google)[0]
      .rows.flat()
      .filter(({ isFormula }) => isFormula),
  ).toEqual([]);
  expect(google.rows()[0].cells).toMatchObject({
    A: `'=IMPORTXML("x")`,
    B: "'@SUM(A1)",
    C: '+49 30 1234',
    D: '007',
    E: '2026-02-30',
    From: 'Ulm',
    'Mailroom From': 'Ben Ortiz <ben@example.org>',
  });
});

test('one mail may give several rows, and a key gives only one', () => {
  const { google, ask } = withClerk();
  ask([row({ Item: 'a' }, '1'), row({ Item: 'b' }, '2'), row({ Item: 'again' }, '2')]);
  ask([row({ Item: 'later' }, '1')]);
  expect(column(google, 'Item')).toEqual(['a', 'b']);
});

test('a row of many long cells is shortened, not lost', () => {
  const { google, ask } = withClerk();
  const cells = Object.fromEntries(Array.from({ length: 30 }, (_, index) => [`C${index}`, 'ü'.repeat(110)]));
  ask([row(cells)]);
  expect(column(google, 'C29')).toEqual([expect.stringMatching(/^ü+…$/)]);
});

test('the owner may rename the tab, add a title and columns, and reorder them; the agent reads it as it is', () => {
  const { google, ask, readBack } = withClerk();
  ask([bill]);
  const [tab] = tabsIn(google);
  tab.title = "Mia's bills";
  tab.rows = tab.rows.map((cells, index) => [{ value: index === 0 ? 'Paid' : true }, ...cells.toReversed()]);
  tab.rows.unshift([{ value: 'Bills 2026' }], []);
  tabsIn(google).unshift({ id: 5, title: 'Chart', columnCount: 26, rows: [] });
  ask([row({ supplier: 'Bolt', Amount: 7, Order: 'B-1' })]);

  const { columns, rows } = readBack('record');
  expect(columns).toEqual(['Paid', 'Mailroom key', 'Thread', 'From', 'Received', 'Due', 'Amount', 'Supplier', 'Order']);
  expect(rows).toMatchObject([
    { Paid: true, Supplier: 'Acme', Due: '2026-05-04' },
    { Supplier: 'Bolt', Amount: 7, Order: 'B-1' },
  ]);
});

test.each([
  ['trashes the spreadsheet', (google) => google.drive.trash(sheetsIn(google)[0].id)],
  ['deletes the spreadsheet', (google) => google.drive.remove(sheetsIn(google)[0].id)],
  ['deletes the tab', (google) => tabsIn(google).splice(0, 1, { id: 5, title: 'Mine', columnCount: 26, rows: [] })],
  ['clears the tab', (google) => tabsIn(google)[0].rows.splice(0)],
])('when the owner %s, later rows are kept all the same', (_name, change) => {
  const { google, ask } = withClerk();
  ask([bill]);
  change(google);
  ask([row({ Supplier: 'Bolt' })]);
  ask([row({ Supplier: 'Cole' })]);
  expect(column(google, 'Supplier')).toEqual(['Bolt', 'Cole']);
  expect(sheetsIn(google)).toHaveLength(1);
});

test("the sheet is found again after Mailroom's stored data is lost", () => {
  const { account, google, ask, readBack } = withClerk();
  ask([bill]);
  google.userProperties.replace({});
  account.set({ ORDERS: '[]' }).setup().run();
  expect(readBack('record').rows).toMatchObject([{ Supplier: 'Acme' }]);
  ask([row({ Supplier: 'Bolt' })]);
  expect([sheetsIn(google).length, column(google, 'Supplier')]).toEqual([1, ['Acme', 'Bolt']]);
});

test('undo removes its rows wherever they have been sorted to, and keeps one that the owner wrote in', () => {
  const { account, google, ask } = withClerk();
  ask([row({ Item: 'old' })]);
  ask(['a', 'b', 'c'].map((item) => row({ Item: item, Due: { date: '2026-05-04' } }, item)));
  const [tab] = tabsIn(google);
  tab.rows[3][9] = { value: 'paid' };
  tab.rows = [tab.rows[0], ...tab.rows.slice(1).reverse()];
  account.call('undoLastRun');
  expect(column(google, 'Item')).toEqual(['b', 'old']);
  expect(summaries(account)).toContain('kept its row, which you have changed');
});

test('while Sheets is down the other effects go on, and the row comes later', () => {
  const { account, google, ask } = withClerk();
  google.injectFaults(({ name }) => (name.includes('//sheets.') ? { kind: 'status', status: 503 } : undefined));
  ask([bill, order('task', { title: 'Pay' })]);
  expect([google.rows().length, google.tasks.all().length]).toEqual([0, 1]);
  google.injectFaults(undefined);
  account.run(2);
  expect([google.rows().length, google.tasks.all().length]).toEqual([1, 1]);
});
