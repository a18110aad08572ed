import { spawnSync } from 'node:child_process';
import { createRequire } from 'node:module';
import { MailroomError } from '../../core/errors';
import { packagePath } from '../trial/package-paths';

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
export function askClasp<T>(clasp: Clasp, args: string[], folder: string): T {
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
