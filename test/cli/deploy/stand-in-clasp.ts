import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

/** Behaves as clasp 3.4.1 does against Google, down to the cases in which it exits 0 having done nothing. */
export function standInClasp({ signedIn = true, projects = {}, failures = {} } = {}) {
  const google = { signedIn, projects, failures, logins: 0 };
  const json = (value) => ({ ok: true, stdout: JSON.stringify(value, null, 2), stderr: '' });

  const clasp = ([command, ...args], folder) => {
    const configPath = join(folder, '.clasp.json');
    const config = existsSync(configPath) ? JSON.parse(readFileSync(configPath, 'utf8')) : {};
    const root = join(folder, config.rootDir ?? '.');
    const pull = (id, into) => {
      for (const [name, text] of Object.entries(projects[id])) writeFileSync(join(into, name), text);
    };
    if (google.failures[command]) return { stdout: '', ...google.failures[command] };
    if (command === 'show-authorized-user') return json({ loggedIn: google.signedIn });
    if (command === 'login') {
      Object.assign(google, { signedIn: true, logins: google.logins + 1, loginFlags: args });
      return json({});
    }
    if (command === 'create-script') {
      if ('scriptId' in config) return { ok: true, stdout: '', stderr: 'Project file already exists.' };
      const scriptId = `new-project-number-0${Object.keys(projects).length}`;
      projects[scriptId] = { 'appsscript.json': '{"timeZone":"America/New_York"}' };
      pull(scriptId, folder);
      writeFileSync(configPath, JSON.stringify({ scriptId }));
      return json({ scriptId });
    }
    if (!config.scriptId) return { ok: false, stdout: '', stderr: 'Project settings not found.' };
    if (command === 'show-file-status') return json({ filesToPush: readdirSync(root) });
    if (!projects[config.scriptId]) return { ok: false, stdout: '', stderr: 'Requested entity was not found.' };
    if (command === 'pull') {
      pull(config.scriptId, root);
      return json({});
    }
    const files = Object.fromEntries(readdirSync(root).map((name) => [name, readFileSync(join(root, name), 'utf8')]));
    const changed = Object.keys(files).filter((name) => files[name] !== projects[config.scriptId][name]);
    if (changed.length === 0) return json([]);
    if (changed.includes('appsscript.json') && !args.includes('--force')) return { ok: true, stdout: '', stderr: '' };
    projects[config.scriptId] = files;
    return json(Object.keys(files));
  };
  return { google, clasp };
}
