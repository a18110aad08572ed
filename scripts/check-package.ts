// Does what a newcomer does with a fresh copy: the README, the recipes, and each way of installing the package.
// It needs the npm registry, so it is not a Jest test.
import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { appendFileSync, cpSync, existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { CLEAN_ENV, follow, run } from './docs/follow';
import { problemsInManual, readPage } from './docs/pages';

const scratch = mkdtempSync(join(tmpdir(), 'mailroom package '));
const copy = join(scratch, 'mailroom');

function runAloud(command: string, folder: string): string {
  console.log(`$ ${command}`);
  return run(command, folder);
}

/** What a clone would hold if the work in progress were committed. */
function makeFreshCopy(): void {
  const files = run('git ls-files -z --cached --others --exclude-standard', '.').split('\0');
  for (const file of files.filter((each) => existsSync(each))) cpSync(file, join(copy, file));
  run('git init -q && git add -A', copy);
  run('git -c user.name=Check -c user.email=check@example.com -c commit.gpgsign=false commit -qm Copy', copy);
}

async function visitPreview(command: string, folder: string): Promise<string> {
  console.log(`$ ${command} --port 0`);
  const server = spawn(process.execPath, [...command.split(' ').slice(1), '--port', '0'], {
    cwd: folder,
    env: CLEAN_ENV,
    stdio: ['ignore', 'pipe', 'inherit'],
  });
  try {
    for await (const line of createInterface(server.stdout)) {
      const address = /http:\S+/.exec(line)?.[0];
      if (!address) continue;
      assert.match(await (await fetch(address)).text(), /Invoice BW-20931/);
      return line;
    }
    throw new Error('The preview ended without giving its address.');
  } finally {
    server.kill();
  }
}

/** Three commands cannot run to their end here: one serves for ever, one needs Google, and CI runs all the tests itself. */
function runFromReadme(command: string, folder: string): string | Promise<string> {
  if (command.endsWith(' preview')) return visitPreview(command, folder);
  if (command.endsWith(' deploy')) return runAloud(`${command} --help`, folder);
  return runAloud(command === 'npm test' ? 'npm test -- test/docs' : command, folder);
}

function checkInstalled(folder: string): void {
  assert.deepEqual(problemsInManual(join(folder, 'node_modules/mailroom')), []);
  assert.match(runAloud('npx mailroom try', folder), /invoice 7714/);
}

function checkBuild(folder: string): void {
  assert.match(runAloud('npx mailroom prompt travel-plans --limit 1', folder), /what the email means for them/);
  rmSync(join(folder, 'dist'), { recursive: true });
  runAloud('npx mailroom build', folder);
  assert.match(readPage(join(folder, 'dist/apps-script/Code.js')), /TRAVEL_PLANS/);
  assert.equal(
    readPage(join(folder, 'dist/apps-script/appsscript.json')),
    readPage(join(folder, 'node_modules/mailroom/dist/apps-script/appsscript.json')),
  );
}

function checkOwnEffect(folder: string): void {
  for (const path of ['agents', 'mailroom.config.ts'])
    cpSync(join(folder, 'node_modules/mailroom/examples/parcel-tracker', path), join(folder, path), {
      recursive: true,
    });
  for (const command of ['npx tsc', 'npx jest agents/parcels', 'npx mailroom build']) runAloud(command, folder);
  assert.match(readPage(join(folder, 'dist/apps-script/appsscript.json')), /parcels\.example\.com/);
}

function checkTypeErrors(folder: string): void {
  appendFileSync(join(folder, 'agents/travel-plans/agent.ts'), "UrlFetchApp.fetch('');\nprocess.exit();\n");
  writeFileSync(
    join(folder, 'agents/wrong.ts'),
    "import type { Effect } from 'mailroom';\nexport const effect: Effect = { kind: 'track' };\n",
  );
  assert.throws(
    () => runAloud('npx tsc', folder),
    /Cannot find name 'UrlFetchApp'.*Cannot find name 'process'.*agents\/wrong\.ts/s,
  );
}

function install(name: string, source: string): string {
  const folder = join(scratch, name);
  mkdirSync(folder);
  runAloud(`npm init -y && npm install "${source}"`, folder);
  checkInstalled(folder);
  return folder;
}

async function checkAll(): Promise<void> {
  makeFreshCopy();
  // Stands for the reader's own export.
  cpSync('examples/mailbox.mbox', join(copy, 'mail.mbox'));
  await follow(readPage('README.md'), copy, runFromReadme);

  // The last recipe ends in a folder where the tarball is installed.
  const fromTarball = await follow(readPage('docs/recipes.md'), copy, runAloud);
  for (const check of [checkInstalled, checkBuild, checkOwnEffect, checkTypeErrors]) check(fromTarball);

  const fromGit = install('from-git', `git+${pathToFileURL(copy)}`);
  runAloud('npx mailroom new-agent travel-plans && npx tsc && npx mailroom build', fromGit);
  install('from-path', copy);
  console.log('The README, the recipes and the package work.');
}

// A failure is left unhandled, so that Node prints it and exits with 1.
void checkAll().finally(() => rmSync(scratch, { recursive: true, force: true }));
