import { spawnSync } from 'node:child_process';
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchFolder } from '../scratch';
import { CLI, mailroom } from './mailroom';

const node = (cwd, ...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8', env: {} });
const filesIn = (folder) => readdirSync(folder, { recursive: true }).sort();

test('a new agent in code is written, with its test, and listed', () => {
  const root = scratchFolder({ 'src/agents/index.ts': readFileSync('src/agents/index.ts') });
  expect(node(root, CLI, 'new-agent', 'Travel plans')).toMatchObject({ status: 0, stderr: '' });
  expect(readFileSync(join(root, 'src/agents/index.ts'), 'utf8')).toContain("from './travel-plans/agent';");
  expect(filesIn(join(root, 'src/agents/travel-plans'))).toContain('agent.ts');
  expect(filesIn(join(root, 'test/agents'))).toContainEqual(expect.stringMatching(/travel-plans.*\.test\.ts$/));
});

test('a new agent without code passes the check, and a second of that name overwrites nothing', () => {
  const folder = scratchFolder({ 'Agents/Reply drafter/agent.md': 'Be brief.' });
  expect(mailroom(['new-agent', 'Travel Plans', '--folder', folder]).status).toBe(0);
  expect(readFileSync(join(folder, 'Agents/travel-plans/agent.md'), 'utf8')).toContain('label: travel-plans');
  expect(mailroom(['check', '--folder', folder]).stdout).toContain('0 problems, 0 warnings');
  expect(mailroom(['new-agent', 'travel_plans', '--folder', folder])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('is taken by'),
  });
});

test.each([
  ['two/parts', 'cannot name an agent'],
  ['summarizer', 'taken by a built-in agent'],
  ['todo', "taken by one of Mailroom's labels"],
  ['inbox', 'reserved by Gmail'],
  ['label', 'taken by the setting LABEL_ENABLED'],
  ['mine', 'taken by src/agents/mine'],
])('the name %s is refused, and nothing is written', (name, reason) => {
  const root = scratchFolder({ 'src/agents/index.ts': '', 'src/agents/mine/notes.txt': '' });
  const before = filesIn(root);
  expect(node(root, CLI, 'new-agent', name)).toMatchObject({ status: 1, stderr: expect.stringContaining(reason) });
  expect(filesIn(root)).toEqual(before);
});

test('outside a checkout, the error offers --folder', () => {
  expect(node(scratchFolder(), CLI, 'new-agent', 'travel').stderr).toContain('give --folder DIR');
});
