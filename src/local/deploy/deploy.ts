import { cpSync, existsSync, mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { MailroomError } from '../../core/errors';
import { type Choices, checkoutScriptId, readChoices, saveChoices } from './choices';
import { askClasp, type Clasp } from './clasp';
import { chooseParts, extendManifest, type Manifest } from './manifest';

export interface DeployRequest {
  /** The folder that holds `Code.js` and `appsscript.json`. */
  bundle: string;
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

function push({ clasp, bundle, say }: DeployRequest, scriptId: string, manifest: Manifest): void {
  inProject(scriptId, (folder, files) => {
    cpSync(join(bundle, 'Code.js'), join(files, 'Code.js'));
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
  const parts = chooseParts(remembered.parts ?? [], request.with ?? [], request.without ?? []);
  choices.parts = parts.length > 0 ? parts : undefined;
  const manifest = extendManifest(JSON.parse(readFileSync(join(request.bundle, 'appsscript.json'), 'utf8')), choices);

  signIn(request);
  const first = !choices.scriptId || choices.scriptId !== remembered.scriptId;
  if (first && choices.scriptId) choices.timeZone = takeOver(request, choices.scriptId);
  const scriptId = choices.scriptId || createProject(request);
  // Saved before the push, so that a failed push does not lead to a second project.
  saveChoices(request.home, { ...choices, scriptId });
  push(request, scriptId, { ...manifest, timeZone: choices.timeZone ?? manifest.timeZone });
  return { ...choices, scriptId, first };
}
