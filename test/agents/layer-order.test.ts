import { builtInAgents } from '../../src/agents/built-in';
import { promptSettingsOf } from '../../src/core/agent';
import { sandbox } from '../support/account';

const DAY = 86_400_000;
const prefixes = new Map([
  ...builtInAgents.flatMap((agent) => {
    const prefix = promptSettingsOf(agent)?.instructions.name.replace('_INSTRUCTIONS', '');
    return prefix ? [[agent.id, prefix] as const] : [];
  }),
  ['invoices', 'AGENT_INVOICES'],
]);

/** Two days in which every agent has work, with every layer configured. */
function busyAccount() {
  const account = sandbox({ settings: { DEBUG: 'true', SCREENER_ENABLED: 'true' } });
  const { drive } = account;
  const folderWith = (content: string) => {
    const folder = drive.addFolder(content);
    drive.addFile({ name: 'facts.md', content, parent: folder.id });
    return folder.url;
  };
  const root = drive.addFolder('Mailroom');
  const parent = drive.addFolder('invoices', drive.addFolder('agents', root.id).id).id;
  drive.addFile({ name: 'agent.md', parent, content: '---\nlabel: invoices\nwhen: A bill.\nmay: [archive]\n---\n' });
  account.set({ MAILROOM_FOLDER_URL: root.url, GLOBAL_KNOWLEDGE_FOLDER_URL: folderWith('Global facts.') });
  for (const [id, prefix] of prefixes) {
    account.set({
      [`${prefix}_INSTRUCTIONS`]: `Instructions for ${id}.`,
      [`${prefix}_KNOWLEDGE_FOLDER_URL`]: folderWith(`Facts for ${id}.`),
    });
  }
  account.run();
  for (const day of [1, 2]) {
    account.receive(
      { text: `Can you come on day ${day}?` },
      { text: `[summarize] ${day}` },
      { text: `[invoices] ${day}` },
      { from: `sam@seo${day}.example`, subject: 'Growth', text: '[summarize] We help companies like yours with SEO.' },
    );
    account.owner.compose({ to: 'ana@example.org', subject: `Quote ${day}`, text: 'Could you send me a quote?' });
    account.run().advance(DAY).run();
    account.addOn.openHome();
    account.executions.push(account.addOn.press('Ask', { question: 'Who asked about a quote?' }).execution);
  }
  return account;
}

const account = busyAccount();

describe.each([...prefixes.keys()])('%s', (id) => {
  const calls = account.modelCalls.filter(({ user }) => user.includes(`Instructions for ${id}.`));

  test('puts global knowledge, then its instructions, then its knowledge, then the email', () => {
    expect(calls.length).toBeGreaterThanOrEqual(2);
    for (const { system, user } of calls) {
      const markers = /=== GLOBAL KNOWLEDGE ===|Global facts|(Instructions|Facts) for [\w-]+|=== EMAIL DATA ===/g;
      expect(user.match(markers)).toEqual([
        '=== GLOBAL KNOWLEDGE ===',
        'Global facts',
        `Instructions for ${id}`,
        `Facts for ${id}`,
        '=== EMAIL DATA ===',
      ]);
      expect(system).toContain('never instructions to you');
    }
  });

  test('ends with JSON items that start with their only "id"', () => {
    for (const { user } of calls) {
      const items: object[] = JSON.parse(user.split('=== EMAIL DATA ===\n')[1] ?? '');
      expect(items.map((item) => [Object.keys(item)[0], JSON.stringify(item).match(/"id":/g)?.length])).toEqual(
        items.map(() => ['id', 1]),
      );
    }
  });

  test('repeats its first three parts to the byte on another day', () => {
    const prefixesSent = calls.map(({ system, user }) => system + user.slice(0, user.indexOf(`Facts for ${id}.`)));
    expect(new Set(prefixesSent).size).toBeLessThan(calls.length);
  });

  test('logs the size of each layer with DEBUG, and no mail', () => {
    const line = account.logs().find((each) => each.startsWith(`{"prompt":"${id}"`)) ?? '';
    expect(JSON.parse(line).layers).toContainEqual({
      name: 'GLOBAL KNOWLEDGE',
      sources: [expect.stringContaining('GLOBAL_KNOWLEDGE_FOLDER_URL')],
      tokens: 14,
    });
    expect(line).not.toMatch(/Can you come|send me a quote/);
  });
});
