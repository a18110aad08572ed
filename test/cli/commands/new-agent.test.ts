import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../../src/cli/trial/package-paths';
import { scratchFolder } from '../scratch';
import { CLI, mailroom } from './mailroom';

const node = (cwd, ...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8', env: {} });
const filesIn = (folder) => readdirSync(folder, { recursive: true }).sort();

/** Enough of a checkout to build the bundle and test it. */
function checkout() {
  const root = scratchFolder();
  const parts = [
    'src',
    'compat',
    'preset',
    'scripts',
    'package.json',
    'appsscript.json',
    'tsconfig.json',
    'jest.config.js',
  ];
  for (const part of [...parts, 'biome.json']) cpSync(packagePath(part), join(root, part), { recursive: true });
  symlinkSync(packagePath('node_modules'), join(root, 'node_modules'), 'junction');
  return root;
}

test('new agents in code pass the linter and their own test, whatever the length of the name', () => {
  const root = checkout();
  for (const name of ['Zz', 'A trial name of thirty letters']) {
    expect(node(join(root, 'src'), CLI, 'new-agent', name)).toMatchObject({ status: 0, stderr: '' });
  }
  const biome = ['node_modules/@biomejs/biome/bin/biome', 'check', '--error-on-warnings', '--vcs-enabled=false'];
  const written = ['src/agents/index.ts', 'src/agents/zz', 'src/agents/a-trial-name-of-thirty-letters', 'test/agents'];
  expect(node(root, ...biome, ...written)).toMatchObject({ status: 0 });
  expect(node(root, 'scripts/build.mjs')).toMatchObject({ status: 0 });
  expect(node(root, 'node_modules/jest/bin/jest.js', '-i', 'test/agents/zz')).toMatchObject({ status: 0 });
});

test("Google's services are a type error in an agent, and a new agent has no other", () => {
  const root = checkout();
  node(root, CLI, 'new-agent', 'travel-plans');
  writeFileSync(join(root, 'src/agents/travel-plans/leak.ts'), "console.log(UrlFetchApp.fetch(''));");
  const { stdout } = node(root, 'node_modules/typescript/bin/tsc', '-p', 'src/agents');
  expect(stdout.trim()).toBe("src/agents/travel-plans/leak.ts(1,13): error TS2304: Cannot find name 'UrlFetchApp'.");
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
