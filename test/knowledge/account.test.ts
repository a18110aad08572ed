import { sandbox } from '../support/account';

const MINUTE = 60_000;

function accountWithFolder() {
  const account = sandbox();
  const root = account.drive.addFolder('Mailroom');
  const knowledge = account.drive.addFolder('Knowledge', root.id);
  account.set({ MAILROOM_FOLDER_URL: root.url });
  return { account, root, knowledge };
}

const driveRequests = (account) => account.lastExecution.requests.filter(({ url }) => url.includes('/drive/v3/'));
const downloads = (account) => driveRequests(account).filter(({ url }) => /\/export\?|alt=media/.test(url));
const nextPrompt = (account) => account.receive({ text: 'Hello Mia.' }).run().modelCalls.at(-1).user;

test('Docs, Sheets, text files and shortcuts reach the prompt, from every page and subfolder', () => {
  const { account, knowledge } = accountWithFolder();
  const { drive } = account;
  const parent = drive.addFolder('More', knowledge.id).id;
  drive.addFile({ name: 'Hours', parent, content: 'Open 9-5 (not_sundays).' });
  drive.addFile({ name: 'Prices', parent, type: 'sheet', content: 'tea,price\nAssam,4' });
  drive.addFile({
    name: 'a.md',
    parent,
    type: 'application/octet-stream',
    content: Buffer.from('\uFEFF抹茶', 'utf16le'),
  });
  drive.addFile({ name: 'b.txt', parent, content: Buffer.from('Gr\xFCn, 5 \x80', 'latin1') });
  drive.addShortcut('Terms', drive.addFile({ name: 'Elsewhere', content: 'Net thirty' }).id, parent);
  drive.addShortcut('Back', knowledge.id, parent);
  drive.trash(drive.addFile({ name: 'Old', parent, content: 'Outdated' }).id);
  drive.shortenPages(2);

  const prompt = nextPrompt(account);
  for (const fact of ['Open 9-5 (not_sundays).', 'Assam,4', '抹茶', 'Grün, 5 €', '--- More/Terms ---\nNet thirty']) {
    expect(prompt).toContain(fact);
  }
  expect(prompt).not.toContain('Outdated');
});

test('within the cache time no run asks Drive; after it, only an edited document is downloaded', () => {
  const { account, knowledge } = accountWithFolder();
  account.drive.addFile({ name: 'Hours', parent: knowledge.id, content: 'Open at nine' });
  const prices = account.drive.addFile({ name: 'Prices', parent: knowledge.id, content: 'Four euros' });
  nextPrompt(account);
  account.drive.edit(prices.id, 'Five euros');

  expect(driveRequests(account.run())).toEqual([]);
  expect(nextPrompt(account)).toContain('Four euros');
  expect(driveRequests(account)).toEqual([]);
  expect(nextPrompt(account.advance(30 * MINUTE))).toContain('Five euros');
  expect(downloads(account).map(({ url }) => url)).toEqual([expect.stringContaining(prices.id)]);
});

test('instructions in a Google Doc can extend a preset', () => {
  const { account, root } = accountWithFolder();
  const parent = account.drive.addFolder('Categorizer', account.drive.addFolder('agents', root.id).id).id;
  account.drive.addFile({ name: 'user', parent: root.id, content: '---\nshop_name: “Keller Tea”\n---\nI sell tea.' });
  const content =
    '{% layout “presets/founder” %}\n{% block about %}{{ owner.name }} runs {{ shop_name }}.{% endblock %}';
  account.drive.addFile({ name: 'Agent', parent, content });
  expect(nextPrompt(account)).toMatch(/INSTRUCTIONS ===\nMia Keller runs Keller Tea\.\n\n- A customer, investor/);
});

test('mail waits while a source is unreadable, and is sorted once the setting is put right', () => {
  const account = sandbox({ settings: { GLOBAL_KNOWLEDGE_FOLDER_URL: 'a-folder-that-is-gone' } });
  const email = account.deliver();
  expect(account.run().labelsOf(email)).toEqual([]);
  expect(account.logs().join('\n')).toContain('GLOBAL_KNOWLEDGE_FOLDER_URL: It cannot be read');
  account.set({ GLOBAL_KNOWLEDGE_FOLDER_URL: account.drive.addFolder('Empty').url });
  expect(
    account
      .advance(60 * MINUTE)
      .run()
      .labelsOf(email),
  ).toHaveLength(1);
});
