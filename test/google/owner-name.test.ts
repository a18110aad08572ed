import { DAY } from '../../src/testing/sandbox/limits';
import { type Account, type AccountOptions, ALIAS, OWNER, sandbox } from '../support/account';

const nameless = (options: AccountOptions = {}) => sandbox({ namesPrimaryAddress: false, ...options });

function sendAs(account: Account, ...senders: string[]): Account {
  for (const from of senders) account.advance(1000).deliver({ from, to: 'ana@example.org', text: 'Thanks.' });
  return account;
}

function withUserFile(account: Account, text: string): Account {
  const folder = account.drive.addFolder('Mailroom');
  account.drive.addFile({ name: 'user.md', parent: folder.id, content: text });
  return account.set({ MAILROOM_FOLDER_URL: folder.url });
}

function nameOnNextDraft(account: Account): string {
  const mail = account.deliver({ text: 'Could you send the figures?' });
  return account.run().onlyDraft(mail).from.name;
}

test.each(['Jane Doe', '  Jane   Doe ', '"Jane Doe" <jane@example.com>'])('OWNER_NAME %j comes first', (typed) => {
  const account = withUserFile(sendAs(sandbox({ settings: { OWNER_NAME: typed } }), `J <${OWNER}>`), 'Name: Janet');
  expect(nameOnNextDraft(account)).toBe('Jane Doe');
});

test('an address in OWNER_NAME is refused', () => {
  const { error } = sandbox({ settings: { OWNER_NAME: OWNER } }).execute('setup');
  expect(error?.message).toMatch(/OWNER_NAME.*your name alone/);
});

test.each(['---\nname: Jane Doe\n---\nI run a shop.', '\uFEFF# Me\r\n\r\n- **Name:** Jane Doe\r\n'])(
  'user.md comes before sent mail: %j',
  (text) => {
    expect(nameOnNextDraft(withUserFile(sendAs(nameless(), `J <${OWNER}>`), text))).toBe('Jane Doe');
  },
);

test.each([
  ['Jane Doe', [`Jane Doe <${OWNER}>`]],
  ['Jane Doe', [`"Doe, Jane" <${OWNER}>`]],
  ['Zoë Müller', [`Zoë Müller <${OWNER}>`]],
  ['Jane Doe', [`Jane Doe <${OWNER}>`, `Jane Doe <${OWNER}>`, `My Scanner <${OWNER}>`]],
  ['Jane Doe', [`Jane Doe <${OWNER}>`, ...Array(6).fill(`Keller Sales <${ALIAS}>`)]],
  ['Jane Doe', [`Jane Doe <${OWNER}>`, OWNER, `"${OWNER}" <${OWNER}>`]],
])('sent mail gives %s, from %j', (name, senders) => {
  expect(nameOnNextDraft(sendAs(nameless(), ...senders))).toBe(name);
});

test("neither Mailroom's digest nor the owner's web form lends its name", () => {
  const account = nameless().receive({ from: `Web Form <${OWNER}>`, to: OWNER });
  account.receive({ from: `Mailroom <${OWNER}>`, to: 'me@example.net', subject: 'Mailroom: Digest' });
  expect(nameOnNextDraft(account)).toBe('');
});

test('the name reaches the sorter', () => {
  const account = sendAs(nameless(), `Jane Doe <${OWNER}>`);
  nameOnNextDraft(account);
  expect(JSON.stringify(account.modelCalls)).toContain(`The owner is Jane Doe (${OWNER}`);
});

test('without a model, a request by name is seen, and its draft is signed', () => {
  const account = sendAs(
    nameless({ settings: { GEMINI_API_KEY: undefined, MODEL_PROVIDER: 'none' } }),
    `Jane Doe <${OWNER}>`,
  );
  const mail = account.deliver({
    to: 'ana@example.org',
    cc: OWNER,
    text: 'Hello all.\n\nJane, could you tell me the total?',
  });
  expect(account.run().onlyDraft(mail).text).toMatch(/^Jane$/m);
});

test('sent mail is searched once, and again later while it gave no name', () => {
  const account = nameless();
  const searches = () =>
    account.executions.flatMap(({ requests }) => requests).filter(({ url }) => url.includes('q=-to')).length;
  expect([nameOnNextDraft(account), nameOnNextDraft(account), searches()]).toEqual(['', '', 1]);
  sendAs(account, `Jane Doe <${OWNER}>`).advance(DAY / 2);
  expect([nameOnNextDraft(account), nameOnNextDraft(account), searches()]).toEqual(['Jane Doe', 'Jane Doe', 2]);
});
