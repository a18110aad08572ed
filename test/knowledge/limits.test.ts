import { lastPrompt } from '../agents/reply-drafter/scripts';
import { correct, memoryFile, newsletter, sortedAs, withFolder, withOwnMemory } from '../learning/owner';
import { ALIAS, sandbox } from '../support/account';

const FACT = 'Wholesale is four euros.';
const LIMITED = `---\nalias: ${ALIAS}\n---\n${FACT}`;

function withKnowledge(folderName = 'Knowledge') {
  const account = sandbox();
  const folder = account.drive.addFolder(folderName);
  return { account: account.set({ GLOBAL_KNOWLEDGE_FOLDER_URL: folder.url }), parent: folder.id };
}

const promptsOf = (account) => ({
  toOwner: lastPrompt(account.receive({ text: 'What is wholesale?' }).run()),
  toAlias: lastPrompt(account.receive({ to: ALIAS, text: 'What is wholesale?' }).run()),
});

const informed = (account) =>
  Object.entries(promptsOf(account)).flatMap(([mail, prompt]) => (prompt.includes(FACT) ? [mail] : []));

const findingsOf = (account) => JSON.stringify(account.call('doctor'));

describe('a limit to an alias', () => {
  const HONOURED = {
    'under a title': `# Prices\n\n---\nalias: ${ALIAS}\n---`,
    'without fences': `alias: ${ALIAS}`,
    'with =': `alias = ${ALIAS}`,
    'with = between fences': `---\nalias = "${ALIAS}"\n---`,
    'in TOML': `+++\naliases = ["${ALIAS}"]\n+++`,
    'without a separator': `Alias ${ALIAS}`,
    'after a long comment': `<!-- ${'note '.repeat(1000)} -->\n---\nalias: ${ALIAS}\n---`,
    'after a comment of many lines': `<!--\n${'note\n'.repeat(500)}-->\n---\nalias: ${ALIAS}\n---`,
    'in bold, as a link': `Prices\n- **Alias:** [${ALIAS}](mailto:${ALIAS})`,
    'above a list': `Aliases:\n- ${ALIAS}\n- shop@example.com`,
    'in the title': `# Prices (alias: ${ALIAS})`,
    'by its name alone': 'alias: sales',
    mistyped: `---\nalais: ${ALIAS}\n---`,
    'in a table': `| Alias | ${ALIAS} |\n|---|---|`,
    'in one cell of a Sheet': `alias: ${ALIAS},,`,
    'in two cells of a Sheet': `Prices,\nalias,${ALIAS}`,
    'in later cells of a Sheet': `Prices,alias,${ALIAS}`,
  };
  const WITHHELD = {
    'far down': `${'A line.\n'.repeat(20)}alias: ${ALIAS}`,
    'after a comment too long to be one': `<!--\n${'note\n'.repeat(5000)}-->\nalias: ${ALIAS}`,
    'given twice, differently': `alias: ${ALIAS}\nSome prices.\nalias: hr@example.com`,
    'in words': 'alias: the sales team',
    'with a remark': `# Prices\nalias ${ALIAS} (wholesale)`,
    'with a verb': `alias is ${ALIAS}`,
    'as a sentence': `Only for alias ${ALIAS}`,
    'as a sentence about us': `Use this only with our alias ${ALIAS}.`,
    'after a dash': `Price list - alias ${ALIAS}`,
    'inside another field': `---\nmeta:\n  alias: ${ALIAS}\n---`,
    'inside a list': `---\ntags:\n  - trade\n  - alias: ${ALIAS}\n---`,
    'left empty': '---\nalias:\n---',
    'left empty under a title': '# Prices\nalias:',
    'inside a comment': `<!-- alias: ${ALIAS} -->`,
    'as a column of a Sheet': `item,alias\nTea,${ALIAS}`,
  };
  const NO_LIMIT = {
    'in a sentence': `Our alias ${ALIAS} is read daily.`,
    'in a note to oneself': `<!-- To limit this, write\nalias: ${ALIAS} -->`,
    'as an empty list': '---\naliases: []\n---',
    'about something else': `${'A line.\n'.repeat(20)}alias ll='ls -l'\nAlias: Bobby`,
  };

  /** One account holds a document for each case, which ends in the name of its case. */
  function reach(cases: Record<string, string>) {
    const { account, parent } = withKnowledge();
    for (const [name, opening] of Object.entries(cases)) {
      const kind = name.includes('Sheet') ? { type: 'sheet' } : { name: `${name}.md` };
      account.drive.addFile({ name, parent, content: `${opening}\nFact ${name}!`, ...kind });
    }
    const { toOwner, toAlias } = promptsOf(account);
    const shownIn = (text: string) => Object.keys(cases).filter((name) => text.includes(`Fact ${name}!`));
    return { toOwner: shownIn(toOwner), toAlias: shownIn(toAlias), findings: findingsOf(account) };
  }

  test('is honoured however it is typed', () => {
    expect(reach(HONOURED)).toMatchObject({ toOwner: [], toAlias: Object.keys(HONOURED) });
  });

  test('withholds its document, with a warning, when its meaning is unsure', () => {
    const { findings, ...shown } = reach(WITHHELD);
    expect(shown).toEqual({ toOwner: [], toAlias: [] });
    for (const name of Object.keys(WITHHELD)) expect(findings).toMatch(new RegExp(`${name}[^}]*looks like a limit`));
  });

  test('is not seen in every mention of the word', () => {
    expect(reach(NO_LIMIT).toOwner).toEqual(Object.keys(NO_LIMIT));
  });

  test.each([
    [{ 'user.md': LIMITED }, /user.md[^}]*limits nothing here/],
    [{ 'prices.md': `# Prices\nalias: ${ALIAS}` }, /prices[^}]*an include reaches every prompt/],
    [{ 'prices.md': LIMITED }, /prices[^}]*an include reaches every prompt/],
  ])('in a file that cannot be limited is reported (%#)', (files, finding) => {
    const account = sandbox({ settings: { REPLY_DRAFTER_INSTRUCTIONS: '{% include "prices" %}' } });
    const { id: parent, url } = account.drive.addFolder('Mailroom');
    for (const [name, content] of Object.entries(files)) account.drive.addFile({ name, parent, content });
    expect(findingsOf(account.set({ MAILROOM_FOLDER_URL: url }))).toMatch(finding);
  });

  test('holds for a linked folder that is named for the address', () => {
    const { account, parent } = withKnowledge(ALIAS);
    account.drive.addFile({ name: 'Prices', parent, content: FACT });
    expect(informed(account)).toEqual(['toAlias']);
  });

  test("holds when a shortcut outside the address's folder leads to the document", () => {
    const { account, parent } = withKnowledge();
    const { drive } = account;
    const prices = drive.addFile({ name: 'Prices', parent: drive.addFolder(ALIAS, parent).id, content: FACT });
    drive.addShortcut('Prices', prices.id, parent);
    expect(informed(account)).toEqual(['toAlias']);
  });

  test.each([
    [`# Drafter\nalias: ${ALIAS}\nBe kind.`, ['toAlias']],
    ['alias: the sales team\nBe kind.', []],
  ])("in an agent.md that says %j covers the agent's knowledge", (content, expected) => {
    const account = sandbox();
    const { drive } = account;
    const root = drive.addFolder('Mailroom');
    const parent = drive.addFolder('reply-drafter', drive.addFolder('agents', root.id).id).id;
    drive.addFile({ name: 'agent.md', parent, content });
    drive.addFile({ name: 'Prices', parent: drive.addFolder('knowledge', parent).id, content: FACT });
    expect(informed(account.set({ MAILROOM_FOLDER_URL: root.url }))).toEqual(expected);
  });
});

describe('a memory.md over the read limit', () => {
  const owners = Array.from({ length: 2000 }, (_, n) => `# Note ${n} ${'x'.repeat(300)}\n`).join('');

  function learnRule(text: string) {
    const account = withFolder();
    memoryFile(account).edit(() => text);
    for (let count = 0; count < 2; count++) correct(account, newsletter(), 'review');
    return account;
  }

  test('loses no line when a rule is learnt, the rule still holds, and doctor says what is clipped', () => {
    const account = learnRule(owners);
    expect(memoryFile(account).text() === owners).toBe(true);
    expect(sortedAs(account, newsletter())).toEqual(['review']);
    expect(findingsOf(account)).toMatch(/categorizer\/memory.md[^}]*Only its first 500,000 characters/);
  });

  test('is read to its last whole line, so that no rule is cut into another', () => {
    const rule = 'ben@example.org: todo';
    const account = withOwnMemory('categorizer', `${'#'.repeat(500_000 - rule.length)}\n${rule} was my old rule`);
    expect(sortedAs(account, {})).toEqual(['review']);
  });

  test('as with one that holds what prompts leave out, which is written back too', () => {
    const picture = '# ![Logo](data:image/png;base64,iVBORw0KGgo=)\n';
    expect(memoryFile(learnRule(picture)).text()).toMatch(
      /^# !\[Logo\]\(data:image\/png;base64,iVBORw0KGgo=\)\n.*review/,
    );
  });
});

test('a document with a heading of 490 kB of "{#" is searched like any other', () => {
  const { account, parent } = withKnowledge();
  account.drive.addFile({ name: 'odd.md', parent, content: `# ${'{#'.repeat(245_000)}\n\n# Wholesale\n${FACT}` });
  expect(informed(account)).toEqual(['toOwner', 'toAlias']);
});
