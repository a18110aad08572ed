import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { buildProject } from '../../../src/cli/build';
import { deploy } from '../../../src/cli/deploy/deploy';
import { findProject } from '../../../src/cli/project';
import { packagePath } from '../../../src/cli/trial/package-paths';
import { defaultAnswers, sandbox } from '../../../src/testing';
import { scriptedModel } from '../../../src/testing/scripted-model';
import { CLI } from '../commands/mailroom';
import { standInClasp } from '../deploy/stand-in-clasp';
import { scratchFolder } from '../scratch';

// scripts/check-package.ts does the same from the real tarball, with Jest and the compiler.

const mailroomIn = (cwd, ...args) => spawnSync(process.execPath, [CLI, ...args], { cwd, encoding: 'utf8', env: {} });
const read = (root, path) => readFileSync(join(root, path), 'utf8');

function installed(files = {}) {
  const root = scratchFolder({ 'package.json': '{ "type": "module" }', ...files });
  mkdirSync(join(root, 'node_modules'));
  symlinkSync(packagePath('.'), join(root, 'node_modules/mailroom'), 'junction');
  return root;
}

describe('a package with two new agents', () => {
  let root: string;

  beforeAll(() => {
    root = installed({ 'Mailroom/user.md': 'I am Mia.' });
    for (const name of ['Travel plans', 'receipts'])
      expect(mailroomIn(join(root, 'Mailroom'), 'new-agent', name)).toMatchObject({ status: 0, stderr: '' });
  });

  test('is built into its own dist/apps-script, with the default manifest', () => {
    expect(mailroomIn(root, 'build').stdout).toMatch(/dist.apps-script, with categorizer, .*travel-plans, receipts\b/);
    expect(JSON.parse(read(root, 'dist/apps-script/appsscript.json'))).toEqual(
      JSON.parse(read('.', 'appsscript.json')),
    );
    const account = sandbox({ bundle: join(root, 'dist/apps-script') }).setup();
    expect(account.google.mail.labels()).toEqual(expect.arrayContaining(['todo', 'travel-plans', 'receipts']));
  });

  test('try knows their settings, and still prints only JSON', () => {
    const settings = ['--set', 'RECEIPTS_TEXT_CHAR=500'];
    const { stdout, stderr } = mailroomIn(root, 'try', '--json', '--limit', '1', ...settings);
    expect(JSON.parse(stdout).threads).toHaveLength(1);
    expect(stderr).toContain('RECEIPTS_TEXT_CHARS');
  });

  test('prompt prints their prompt', () => {
    expect(mailroomIn(root, 'prompt', 'travel-plans', '--limit', '1').stdout).toContain(
      'what the email means for them',
    );
  });

  test('check judges their settings', () => {
    const checked = mailroomIn(root, 'check', '--folder', 'Mailroom', '--set', 'RECEIPTS_TEXT_CHARS=few');
    expect(checked).toMatchObject({ status: 1, stdout: expect.stringContaining('use a whole number from 100') });
  });

  test('a name is taken once', () => {
    expect(mailroomIn(root, 'new-agent', 'receipts').stderr).toContain('is taken by agents/receipts');
  });
});

describe('a package with an effect of its own', () => {
  const WEBHOOK = 'https://parcels.example.com/hook';
  let build: object;

  beforeAll(async () => {
    const root = installed();
    cpSync('test/fixtures/package', root, { recursive: true });
    build = await buildProject(findProject(root));
  });

  test('writes it once, to a host that the manifest now allows', () => {
    const posted = [];
    const answer = scriptedModel(defaultAnswers);
    const model = (requests) =>
      requests.flatMap((request) => {
        if (request.url !== WEBHOOK) return answer([request]);
        posted.push(JSON.parse(request.body));
        return { status: 200, body: '' };
      });
    const account = sandbox({ bundle: build, model, settings: { PARCELS_URL: WEBHOOK } }).run();
    const mail = account.deliver();
    account.owner.label(mail, 'parcels');
    account.run(2);
    expect(posted).toEqual([{ threadId: mail.threadId }]);
  });

  test('is deployed with it', () => {
    const { google, clasp } = standInClasp({});
    const { scriptId } = deploy({ build, home: scratchFolder(), choices: {}, clasp, say: () => {} });
    expect(google.projects[scriptId]['Code.js']).toContain('PARCELS_URL');
    expect(google.projects[scriptId]['appsscript.json']).toContain('https://parcels.example.com/');
  });
});

const agentWith = (fields) => `import { agentSwitches, defineAgent } from 'mailroom';
  const hooks = { watches: [], may: [], onLabel: () => [], postLabel: () => [] };
  export default { agents: [defineAgent({ id: 'mine', settings: agentSwitches('MINE'), ...hooks, ${fields} })] };`;

test.each([
  ['a syntax error', 'export default {\n  agents: [;', /mailroom\.config\.ts:2:12: Unexpected ";"/],
  ['a module of Node', "import fs from 'node:fs'; export default fs;", /"node:fs".*none of Node's modules/],
  ['a global of Node', 'export default { agents: process.env.A };', /process is not defined.*no Node or browser/],
  ['no default export', 'export const agents = [];', /has no default export/],
  ['a bare list', 'export default [];', /does not export a config/],
  ['a misspelt key', 'export default { agent: [] };', /agent is not known/],
  ['an agent without a hook', agentWith('postLabel: undefined'), /agents\.0\.postLabel is missing/],
  ['an effect that is not listed', agentWith("may: ['parcel']"), /mine may "parcel", but no effect has that kind/],
  ['the id of a built-in agent', agentWith("id: 'summarizer'"), /Two agents have the id "summarizer"/],
  ['the label of a built-in agent', agentWith("labels: [{ name: 'ToDo' }]"), /categorizer and mine have the label/],
  ["one of Gmail's labels", agentWith("labels: [{ name: 'Inbox' }]"), /mine: .*reserved by Gmail/],
  ['the switches of another', agentWith("settings: agentSwitches('LABEL')"), /have the setting "LABEL_ENABLED"/],
])('a config with %s is refused with the cause', async (_, config, message) => {
  await expect(buildProject(findProject(installed({ 'mailroom.config.ts': config })))).rejects.toThrow(message);
});

test.each([
  ['on one line', 'export default { agents: [a] };', 'agents: [a, tripsAgent] };'],
  [
    'on several',
    '\uFEFFexport default {\r\n  agents: [\r\n    a, // mine\r\n  ],\r\n};',
    'a,\r\n    tripsAgent, // mine',
  ],
  ['after a comment', "import a from 'a'\n// agents: [b]\nexport default { agents: [] };", '{ agents: [tripsAgent] }'],
])('new-agent adds to a list that is written %s', (_, config, expected) => {
  const root = installed({ 'mailroom.config.ts': config });
  mailroomIn(root, 'new-agent', 'trips');
  expect(read(root, 'mailroom.config.ts')).toContain(expected);
  expect(read(root, 'mailroom.config.ts')).toMatch(
    /^\uFEFF?import { tripsAgent } from '.\/agents\/trips\/agent';\r?$/m,
  );
});

test("new-agent leaves the developer's own files as they are, and says what they lack", () => {
  const own = { 'mailroom.config.ts': 'export default { agents };', 'tsconfig.json': '{}', 'jest.config.js': '' };
  const root = installed(own);
  const { stdout } = mailroomIn(root, 'new-agent', 'trips');
  expect(stdout).toMatch(/Add it to the agents in .*"preset": "mailroom".*"extends": "mailroom\/tsconfig"/s);
  expect(Object.keys(own).map((name) => read(root, name))).toEqual(Object.values(own));
  expect(existsSync(join(root, 'jest.config.json'))).toBe(false);
});

test("another project's config, further up, is not run", () => {
  const root = installed({ 'mailroom.config.ts': '', 'other/package.json': '{}' });
  expect(findProject(join(root, 'other'))).toBeUndefined();
});

test('every library in the bundle is installed with the package', async () => {
  const { metafile } = await require('esbuild').build({
    entryPoints: ['src/main.ts', 'src/sdk/index.ts'],
    bundle: true,
    packages: 'external',
    metafile: true,
    write: false,
    outdir: 'unused',
  });
  const imports = Object.values(metafile.outputs).flatMap((output) => output.imports);
  const libraries = new Set(imports.map(({ path }) => /^(@[^/]+\/)?[^/]+/.exec(path)[0]));
  expect(libraries).toContain('valibot');
  expect([...libraries].filter((name) => !(name in JSON.parse(read('.', 'package.json')).dependencies))).toEqual([]);
});

test('try reports an effect that an agent may not have, though later runs go well', () => {
  const root = installed({
    'mailroom.config.ts': `import { agentSwitches, defineAgent, defineConfig } from 'mailroom';
      const read = (threads) => threads.map(({ id }) => ({ kind: 'read', threadId: id, reason: 'Seen.' }));
      const settings = agentSwitches('READER');
      const reader = defineAgent({ id: 'reader', settings, watches: ['summarize'], may: ['star'], onLabel: read, postLabel: () => [] });
      export default defineConfig({ agents: [reader] });`,
  });
  const { status, stdout, stderr } = mailroomIn(root, 'try', '--limit', '1');
  expect(stdout).toMatch(/── Problems.*reader may not read/s);
  expect(stderr).toContain('reader may not read');
  expect(status).toBe(1);
});
