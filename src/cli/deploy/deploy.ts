import { spawnSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import * as v from 'valibot';
import type { Manifest } from '../../app/manifest';
import { MailroomError } from '../../core/errors';
import { SWITCH_ON_APIS } from '../../google/api';
import type { Build } from '../build';
import { packagePath } from '../trial/package-paths';
import { chooseParts, extendManifest } from './manifest';

const FILE_NAME = '.mailroom.json';
const VERSION = 1;

const choicesSchema = v.object({
  version: v.optional(v.number()),
  scriptId: v.optional(v.string()),
  vertex: v.optional(v.boolean()),
  modelUrl: v.optional(v.string()),
  notifyHost: v.optional(v.string()),
  timeZone: v.optional(v.string()),
  parts: v.optional(v.array(v.string())),
});

/** What one deploy remembers for the next. */
export type Choices = Omit<v.InferOutput<typeof choicesSchema>, 'version'>;

function readFile(path: string): v.InferOutput<typeof choicesSchema> {
  if (!existsSync(path)) return {};
  try {
    return v.parse(choicesSchema, JSON.parse(readFileSync(path, 'utf8').replace(/^\uFEFF/, '')));
  } catch {
    throw new MailroomError('stored-data', `${path} is damaged; delete it, and deploy again with --script-id.`);
  }
}

function readChoices(folder: string): Choices {
  const path = join(folder, FILE_NAME);
  const { version = VERSION, ...choices } = readFile(path);
  if (version > VERSION) throw new MailroomError('stored-data', `${path} is from a newer Mailroom; upgrade this one.`);
  return choices;
}

/** The id in a checkout's own `.clasp.json`. Another project's file is passed over, since a push replaces its code. */
function checkoutScriptId(folder: string): string | undefined {
  const path = join(folder, '.clasp.json');
  const text = existsSync(path) ? readFileSync(path, 'utf8') : '';
  return /"rootDir"\s*:\s*"dist\/apps-script"/.test(text)
    ? /"scriptId"\s*:\s*"([\w-]{20,})"/.exec(text)?.[1]
    : undefined;
}

function saveChoices(folder: string, choices: Choices): void {
  writeFileSync(join(folder, FILE_NAME), `${JSON.stringify({ version: VERSION, ...choices }, null, 2)}\n`);
}

/** Takes the id alone, or the editor's address that holds it. */
export function parseScriptId(typed: string): string {
  const id = /^(?:https:\/\/script\.google\.com\/(?:.*\/)?(?:projects|d)\/)?([\w-]{20,})(?:[/?#].*)?$/.exec(
    typed.trim(),
  );
  if (id?.[1]) return id[1];
  throw new MailroomError(
    'setting',
    `--script-id is "${typed}"; use the Script ID from the editor's Project Settings.`,
  );
}

export interface ClaspResult {
  ok: boolean;
  stdout: string;
  stderr: string;
}

/** Runs clasp in a folder. When `interactive`, it has the terminal, and its output is not captured. */
export type Clasp = (args: string[], folder: string, interactive?: boolean) => ClaspResult;

function claspProgram(): string {
  try {
    return createRequire(packagePath('package.json')).resolve('@google/clasp');
  } catch {
    throw new MailroomError('not-found', 'clasp is not installed; run "npm install".');
  }
}

export const installedClasp: Clasp = (args, folder, interactive) => {
  const { status, stdout, stderr } = spawnSync(process.execPath, [claspProgram(), ...args], {
    cwd: folder,
    encoding: 'utf8',
    stdio: interactive ? 'inherit' : 'pipe',
    // This variable would point clasp at some other project, and the push would replace that project's code.
    env: { ...process.env, clasp_config_project: undefined, clasp_config_ignore: undefined },
  });
  return { ok: status === 0, stdout: stdout ?? '', stderr: stderr ?? '' };
};

/** clasp exits 0 after some failures, so only the JSON that a command owes us shows that it worked. */
function askClasp<T>(clasp: Clasp, args: string[], folder: string): T {
  const { ok, stdout, stderr } = clasp([...args, '--json'], folder);
  try {
    if (ok) return JSON.parse(stdout.slice(stdout.search(/^[[{]/m)));
  } catch {
    // Reported below, in clasp's own words.
  }
  const said = (stderr.trim() || stdout.trim() || 'it gave no answer').replace(/\s+/g, ' ').replace(/\.$/, '');
  throw new MailroomError('rejected', `clasp ${args[0]} failed: ${said}.${cureFor(said)}`);
}

function cureFor(said: string): string {
  if (/not enabled the Apps Script API|usersettings/i.test(said))
    return ' Turn on the Apps Script API at https://script.google.com/home/usersettings, and deploy again.';
  if (/invalid_grant|invalid_rapt|reauth|unauthenticated/i.test(said)) return ' Deploy again with --login.';
  if (/not found|permission|invalid (script )?(id|key)/i.test(said))
    return ' Check --script-id, or change account with --login.';
  return '';
}

export interface DeployRequest {
  build: Build;
  /** Where the choices, and the copy of a project that is taken over, are kept. */
  home: string;
  /** What was asked for this time; the rest is remembered. */
  choices: Omit<Choices, 'parts'>;
  /** Opt-in parts to add to the remembered ones, and to take from them. */
  with?: string[];
  without?: string[];
  /** Signs in even when clasp already is. */
  login?: boolean;
  /** When false, the owner signs in on another device and pastes the address that it ends at. */
  browser?: boolean;
  clasp: Clasp;
  say(line: string): void;
}

export interface Deployment extends Choices {
  scriptId: string;
  /** Whether this is the first push from here to that project. */
  first: boolean;
}

const FILES = ['Code.js', 'appsscript.json'];

/** clasp gets a fresh folder for each job: it overwrites manifests, and obeys any `.clasp.json` that it finds. */
function inScratchFolder<T>(work: (folder: string) => T): T {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), 'mailroom-deploy-')));
  try {
    writeFileSync(join(folder, '.clasp.json'), '{}');
    return work(folder);
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}

function inProject<T>(scriptId: string, work: (folder: string, files: string) => T): T {
  return inScratchFolder((folder) => {
    writeFileSync(join(folder, '.clasp.json'), JSON.stringify({ scriptId, rootDir: 'files' }));
    mkdirSync(join(folder, 'files'));
    return work(folder, join(folder, 'files'));
  });
}

/** Google's sign-in returns to localhost, which only a browser on this same machine can reach. */
export function hasBrowser(env: NodeJS.ProcessEnv, platform: NodeJS.Platform): boolean {
  if (env.SSH_CONNECTION || env.SSH_TTY) return false;
  return platform !== 'linux' || Boolean(env.DISPLAY || env.WAYLAND_DISPLAY);
}

const SIGN_IN_ELSEWHERE =
  'Open the address below on any device, and sign in. It ends at a localhost page that does not load: paste the whole address of that page here.';

function signIn({ clasp, login, browser = true, say }: DeployRequest): void {
  inScratchFolder((folder) => {
    const user = (): { loggedIn: boolean; email?: string } => askClasp(clasp, ['show-authorized-user'], folder);
    if (login || !user().loggedIn) {
      if (!browser) say(SIGN_IN_ELSEWHERE);
      clasp(browser ? ['login'] : ['login', '--no-localhost'], folder, true);
    }
    const { loggedIn, email } = user();
    const cure = browser ? 'deploy again, with --no-browser if none opened' : 'deploy again';
    if (!loggedIn) throw new MailroomError('permission', `The sign-in to Google did not finish; ${cure}.`);
    say(`Signed in${email ? ` as ${email}` : ''}.`);
  });
}

function createProject({ clasp, say }: DeployRequest): string {
  const args = ['create-script', '--type', 'standalone', '--title', 'Mailroom'];
  const { scriptId } = inScratchFolder((folder) => askClasp<{ scriptId?: string }>(clasp, args, folder));
  if (!scriptId) throw new MailroomError('rejected', 'clasp made no project; make one by hand, and give --script-id.');
  say('Created the script project "Mailroom".');
  return scriptId;
}

/** A push replaces every file, so the project's code is copied first. Gives the time zone that its triggers rely on. */
function takeOver({ clasp, home, say }: DeployRequest, scriptId: string): string | undefined {
  const copy = join(home, `mailroom-backup-${scriptId.slice(0, 12)}`);
  if (!existsSync(copy))
    inProject(scriptId, (folder, files) => {
      askClasp(clasp, ['pull'], folder);
      cpSync(files, copy, { recursive: true });
    });
  say(`The project's earlier code is kept in ${copy}.`);
  const manifest = join(copy, 'appsscript.json');
  return existsSync(manifest) ? /"timeZone"\s*:\s*"([^"]+)"/.exec(readFileSync(manifest, 'utf8'))?.[1] : undefined;
}

function push({ clasp, build, say }: DeployRequest, scriptId: string, manifest: Manifest): void {
  inProject(scriptId, (folder, files) => {
    writeFileSync(join(files, 'Code.js'), build.code);
    writeFileSync(join(files, 'appsscript.json'), `${JSON.stringify(manifest, null, 2)}\n`);
    const { filesToPush } = askClasp<{ filesToPush: string[] }>(clasp, ['show-file-status'], folder);
    const names = filesToPush.map((path) => basename(path)).sort();
    if (names.join() !== FILES.join())
      throw new MailroomError('rejected', `clasp would push [${names.join(', ')}], not ${FILES.join(' and ')}.`);
    // Without --force, clasp skips a changed manifest and still exits 0.
    const pushed = askClasp<string[]>(clasp, ['push', '--force'], folder);
    say(pushed.length > 0 ? `Pushed ${FILES.join(' and ')}.` : 'The project is already up to date.');
  });
}

export function deploy(request: DeployRequest): Deployment {
  const remembered = readChoices(request.home);
  const asked = Object.entries(request.choices).filter(([, value]) => value !== undefined);
  const choices: Choices = { scriptId: checkoutScriptId(request.home), ...remembered, ...Object.fromEntries(asked) };
  const parts = chooseParts(request.build, remembered.parts ?? [], request.with ?? [], request.without ?? []);
  choices.parts = parts.length > 0 ? parts : undefined;
  const manifest = extendManifest(request.build, choices);

  signIn(request);
  const first = !choices.scriptId || choices.scriptId !== remembered.scriptId;
  if (first && choices.scriptId) choices.timeZone = takeOver(request, choices.scriptId);
  const scriptId = choices.scriptId || createProject(request);
  // Saved before the push, so that a failed push does not lead to a second project.
  saveChoices(request.home, { ...choices, scriptId });
  push(request, scriptId, { ...manifest, timeZone: choices.timeZone ?? manifest.timeZone });
  return { ...choices, scriptId, first };
}

const STUDIO_STEP =
  'In Workspace Studio, make a flow that starts when you get an email, and add the step "Run Mailroom". An administrator must allow custom steps.';

const TASKS_STEP =
  'Google Tasks is a new permission. If Mailroom was running before, open it in Gmail now and allow access: its trigger may stop until you do.';

/** What is left to do by hand after a push, numbered. */
export function nextSteps({ scriptId, first, vertex, modelUrl, notifyHost, parts = [] }: Deployment): string {
  const steps = [
    `Open https://script.google.com/d/${scriptId}/edit`,
    SWITCH_ON_APIS,
    'Choose Deploy > Test deployments > Install.',
    'Reload Gmail, open Mailroom in the side panel, and allow access.',
    ...(modelUrl ? [`In its settings, set MODEL_BASE_URL to ${modelUrl}`] : []),
    ...(notifyHost ? [`In its settings, under Notify, set NOTIFY_URL to your address at ${notifyHost}`] : []),
    ...(vertex ? ['In its settings, set MODEL_PROVIDER to vertex, and GOOGLE_CLOUD_PROJECT.'] : []),
    'Choose a model, or none, and press Start.',
    ...(parts.includes('tasks') ? [TASKS_STEP] : []),
    ...(parts.includes('studio') ? [STUDIO_STEP] : []),
    'Check that it works in your account: in the script editor, choose the function selfTest and press Run.',
  ];
  const lead = first ? 'A few clicks are left:' : 'Reload Gmail to use this version. If it is not installed there yet:';
  return `\n${lead}\n${steps.map((step, index) => `  ${index + 1}. ${step}`).join('\n')}`;
}
