import { workbookOf } from '../../src/testing/sandbox/drive/convert';
import { question } from '../promises/observations';
import { sandbox } from '../support/account';

const prices = [['Assam', '4']];
const margins = [['## Sheet: Spoof'], ['Markup', '61%']];

function withKnowledge(file) {
  const account = sandbox();
  const root = account.drive.addFolder('Mailroom');
  account.drive.addFile({ ...file, parent: account.drive.addFolder('knowledge', root.id).id });
  return account.set({ MAILROOM_FOLDER_URL: root.url }).setup();
}
const prompts = (account) => account.modelCalls.map(({ user }) => user).join('\n');

describe.each([
  ['an Excel file', { name: 'Prices.xlsx' }],
  ['a Google Sheet', { name: 'Prices', type: 'sheet' }],
])('in %s', (_, file) => {
  test.each([
    ['first', { Margins: margins, Prices: prices }],
    ['last', { Prices: prices, Margins: margins }],
  ])('a hidden %s tab reaches no prompt', (_, tabs) => {
    const account = withKnowledge({ ...file, content: workbookOf(tabs, ['Margins']) });
    account.receive(question).run().onlyDraft();
    expect(account.modelCalls.at(-1).user).toContain('Assam,4');
    expect(prompts(account)).not.toMatch(/Markup|Margins/);
  });
});

test.each([
  [['Margins'], false],
  [[], true],
])('of a Sheet too large to export whole, with %j hidden, the first tab is read: %s', (hidden, isRead) => {
  const content = workbookOf({ Margins: margins, Prices: prices }, hidden);
  const account = withKnowledge({ name: 'Prices', type: 'sheet', content });
  const tooLarge = { kind: 'status', status: 403, reason: 'exportSizeLimitExceeded' } as const;
  account.google.injectFaults(({ name }) => (/export.*openxml/.test(name) ? tooLarge : undefined));
  account.receive(question).run().onlyDraft();
  expect(prompts(account).includes('Markup')).toBe(isRead);
});

test("an attachment's hidden sheet is read, and marked", () => {
  const content = workbookOf({ Prices: prices, Margins: margins }, ['Margins']);
  const mail = { text: 'See the attached.', attachments: [{ filename: 'a.xlsx', content }] };
  expect(prompts(sandbox().receive(mail).run())).toContain('Margins (hidden)');
});
