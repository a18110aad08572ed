import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import {
  appendFileSync,
  cpSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

// Does what a developer does with the tarball, in an empty folder. It needs the npm registry, so it is not a Jest test.

const scratch = mkdtempSync(join(tmpdir(), 'mailroom package '));
const folder = join(scratch, 'my agents');
const read = (path) => readFileSync(join(folder, path), 'utf8');
// Neither a developer's own model key nor the settings of the npm script that started this may reach the commands.
const env = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/_API_KEY$|^npm_config_local/.test(name)),
);

function run([program, ...args], { cwd = folder, succeeds = true } = {}) {
  console.log(`$ ${program} ${args.join(' ')}`);
  const { status, stdout, stderr, error } = spawnSync(program, args, { cwd, env, encoding: 'utf8' });
  assert.equal(status === 0, succeeds, `It ended with ${error ?? status}:\n${stdout}\n${stderr}`);
  return stdout;
}

/** `--no` keeps npx from fetching a program that the install should have brought. */
const npx = (command, options) => run(['npx', '--no', '--', ...command.split(' ')], options);

try {
  mkdirSync(folder);
  run(['npm', 'pack', '--pack-destination', scratch], { cwd: join(import.meta.dirname, '..') });
  const tarball = readdirSync(scratch).find((name) => name.endsWith('.tgz'));
  run(['npm', 'install', '--prefix', '.', '--no-audit', '--no-fund', join(scratch, tarball)]);

  npx('mailroom new-agent travel-plans');
  npx('jest');
  npx('tsc');
  assert.match(npx('mailroom try --limit 3'), /Including the agents and effects of .*In all/s);
  assert.match(npx('mailroom prompt travel-plans --limit 1'), /what the email means for them/);
  rmSync(join(folder, 'dist'), { recursive: true });
  npx('mailroom build');
  assert.match(read('dist/apps-script/Code.js'), /TRAVEL_PLANS/);
  assert.equal(
    read('dist/apps-script/appsscript.json'),
    read('node_modules/mailroom/dist/apps-script/appsscript.json'),
  );

  console.log('With the parcel tracker, which has an effect of its own:');
  for (const path of ['agents', 'mailroom.config.ts'])
    cpSync(join(folder, 'node_modules/mailroom/examples/parcel-tracker', path), join(folder, path), {
      recursive: true,
    });
  npx('tsc');
  npx('jest agents/parcels');
  npx('mailroom build');
  assert.match(read('dist/apps-script/appsscript.json'), /parcels\.example\.com/);

  console.log('With mistakes that the compiler must find:');
  appendFileSync(join(folder, 'agents/travel-plans/agent.ts'), "UrlFetchApp.fetch('');\nprocess.exit();\n");
  writeFileSync(
    join(folder, 'agents/wrong.ts'),
    "import type { Effect } from 'mailroom';\nexport const effect: Effect = { kind: 'track' };\n",
  );
  const errors = npx('tsc', { succeeds: false });
  for (const expected of [/Cannot find name 'UrlFetchApp'/, /Cannot find name 'process'/, /agents\/wrong\.ts/])
    assert.match(errors, expected);
  console.log('The package works.');
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
