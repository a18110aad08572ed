import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { copyOfCheckout } from '../../support/checkout';
import { CLI } from './mailroom';

const node = (cwd, ...args) => spawnSync(process.execPath, args, { cwd, encoding: 'utf8', env: {} });

test('new agents in code pass the linter and their own test, whatever the length of the name', () => {
  const root = copyOfCheckout();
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
  const root = copyOfCheckout();
  node(root, CLI, 'new-agent', 'travel-plans');
  writeFileSync(join(root, 'src/agents/travel-plans/leak.ts'), "console.log(UrlFetchApp.fetch(''));");
  const { stdout } = node(root, 'node_modules/typescript/bin/tsc', '-p', 'src/agents');
  expect(stdout.trim()).toBe("src/agents/travel-plans/leak.ts(1,13): error TS2304: Cannot find name 'UrlFetchApp'.");
});
