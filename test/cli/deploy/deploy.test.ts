import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { shippedBuild } from '../../../src/cli/build';
import { deploy, hasBrowser, installedClasp, nextSteps, parseScriptId } from '../../../src/cli/deploy/deploy';
import { parseParts } from '../../../src/cli/deploy/manifest';
import { BUNDLE_FOLDER } from '../../../src/cli/trial/package-paths';
import { scratchFolder } from '../scratch';
import { standInClasp } from './stand-in-clasp';

const built = (name) => readFileSync(join(BUNDLE_FOLDER, name), 'utf8');
const OLD_ID = 'the-earlier-script-project';
const CLOUD_SCOPE = 'https://www.googleapis.com/auth/cloud-platform';

function computer(state = {}, files = {}) {
  const { google, clasp } = standInClasp(state);
  const home = scratchFolder(files);
  const run = (choices = {}, more = {}) =>
    deploy({ build: shippedBuild(), home, choices, clasp, say: () => {}, ...more });
  const manifest = ({ scriptId }) => JSON.parse(google.projects[scriptId]['appsscript.json']);
  return { google, clasp, home, run, manifest };
}

test('the first deploy signs in and makes a project with our code and manifest, and the next updates it', () => {
  const { google, run, manifest } = computer({ signedIn: false });
  const first = run();
  expect(manifest(first)).toEqual(JSON.parse(built('appsscript.json')));
  google.projects[first.scriptId]['Code.js'] = 'an older version';

  expect(run()).toMatchObject({ scriptId: first.scriptId, first: false });
  expect(Object.values(google.projects).map((files) => files['Code.js'] === built('Code.js'))).toEqual([true]);
  expect(google.logins).toBe(1);
});

test('Vertex and a model endpoint are added only when asked for, and stay until they are taken back', () => {
  const { run, manifest } = computer();
  const plain = manifest(run());
  expect(plain.oauthScopes).not.toContain(CLOUD_SCOPE);

  run({ vertex: true, modelUrl: 'OpenRouter.ai/api/v1' });
  const remembered = manifest(run({ vertex: undefined }));
  expect(remembered.oauthScopes).toContain(CLOUD_SCOPE);
  expect(remembered.urlFetchWhitelist).toEqual(
    expect.arrayContaining(['https://openrouter.ai/', 'https://aiplatform.googleapis.com/']),
  );
  expect(manifest(run({ vertex: false, modelUrl: '' }))).toEqual(plain);
});

test.each(['http://example.com/v1', 'https://localhost:11434', 'https://192.168.1.4/v1', 'not a url'])(
  'the endpoint %s is refused before a project is made',
  (modelUrl) => {
    const { google, run } = computer();
    expect(() => run({ modelUrl })).toThrow('--model-url');
    expect(google.projects).toEqual({});
  },
);

test('an existing project is copied before it is replaced, and keeps its time zone', () => {
  const old = { 'Main.js': 'old code', 'appsscript.json': '{"timeZone": "Europe/Berlin"}' };
  const { google, home, run, manifest } = computer({ projects: { [OLD_ID]: old } });
  run({ scriptId: parseScriptId(`https://script.google.com/u/0/home/projects/${OLD_ID}/edit`) });
  expect(manifest(run()).timeZone).toBe('Europe/Berlin');
  expect(Object.keys(google.projects[OLD_ID])).toEqual(['Code.js', 'appsscript.json']);
  expect(readFileSync(join(home, 'mailroom-backup-the-earlier-/Main.js'), 'utf8')).toBe('old code');
});

test("a checkout's script id is used, and another project's in the same folder is not", () => {
  const deployedTo = (rootDir) =>
    computer({ projects: { [OLD_ID]: {} } }, { '.clasp.json': JSON.stringify({ scriptId: OLD_ID, rootDir }) }).run()
      .scriptId;
  expect(deployedTo('dist/apps-script')).toBe(OLD_ID);
  expect(deployedTo('src')).not.toBe(OLD_ID);
});

test.each([
  ['create-script', { ok: true, stderr: 'Project file already exists.' }, /create-script failed: Project file/],
  ['create-script', { ok: false, stderr: 'User has not enabled the Apps Script API.' }, /Turn on the Apps Script API/],
  ['push', { ok: true, stderr: '' }, /push failed: it gave no answer/],
  ['push', { ok: false, stderr: 'invalid_grant' }, /--login/],
])('when %s ends with %j, deploy fails, and trying again leaves one project', (command, result, message) => {
  const { google, run } = computer({ failures: { [command]: result } });
  expect(run).toThrow(message);
  google.failures = {};
  run();
  expect(Object.keys(google.projects)).toHaveLength(1);
});

test('the Studio step is added only when asked for, needs no scope, and stays until it is taken back', () => {
  const { run, manifest } = computer();
  const plain = manifest(run());
  run({}, { with: parseParts(' Studio, ') });
  const remembered = run();
  const { flows, ...addOns } = manifest(remembered).addOns;

  expect(flows.workflowElements).toMatchObject([{ name: 'Run Mailroom', state: 'ACTIVE' }]);
  expect({ ...manifest(remembered), addOns }).toEqual(plain);
  expect(nextSteps(remembered)).toContain('"Run Mailroom"');
  run({}, { without: ['studio'] });
  expect(manifest(run())).toEqual(plain);
});

test.each([
  [{ with: ['studios'] }, /no part "studios".*studio/],
  [{ with: ['constructor'] }, /no part "constructor"/],
  [{ without: ['studo'] }, /no part "studo"/],
  [{ with: ['studio'], without: ['studio'] }, /both --with and --without/],
])('%j is refused before a project is made, and is not remembered', (parts, message) => {
  const { google, run } = computer();
  expect(() => run({}, parts)).toThrow(message);
  expect(google.projects).toEqual({});
  expect(run().parts).toBeUndefined();
});

test('the steps that are left are numbered, and end with the self-test', () => {
  const steps = nextSteps(computer().run({ vertex: true }, { with: ['studio'] }))
    .split('\n')
    .slice(2);
  expect(steps.map((step) => Number.parseInt(step, 10))).toEqual([1, 2, 3, 4, 5, 6, 7, 8]);
  expect(steps.at(-1)).toContain('selfTest');
});

test.each([
  [{ DISPLAY: ':0' }, 'linux', []],
  [{}, 'darwin', []],
  [{}, 'linux', ['--no-localhost']],
  [{ SSH_CONNECTION: 'somewhere' }, 'darwin', ['--no-localhost']],
])('with %j on %s, the sign-in uses the flags %j', (env, platform, flags) => {
  const { google, run } = computer({ signedIn: false });
  run({}, { browser: hasBrowser(env, platform) });
  expect(google.loginFlags).toEqual(flags);
});

test('choices saved by a newer version are refused and kept', () => {
  const { home, run } = computer({}, { '.mailroom.json': '{"version":2}' });
  expect(run).toThrow('newer Mailroom');
  expect(readFileSync(join(home, '.mailroom.json'), 'utf8')).toBe('{"version":2}');
});

test('the real clasp would push exactly the bundle and the manifest', () => {
  const { clasp, run } = computer();
  const noCredentials = join(scratchFolder({ '.clasprc.json': '{}' }), '.clasprc.json');
  let listed = [];
  const partlyReal = (args, folder) => {
    if (args[0] !== 'show-file-status') return clasp(args, folder);
    const result = installedClasp([...args, '--auth', noCredentials], folder);
    listed = JSON.parse(result.stdout).filesToPush;
    return result;
  };
  run({}, { clasp: partlyReal });
  expect(listed.sort()).toEqual(['files/Code.js', 'files/appsscript.json']);
});
