import { spawnSync } from 'node:child_process';
import { packagePath } from '../../../src/cli/trial/package-paths';

export const CLI = packagePath('dist/cli.js');

/** Nothing is inherited from the environment, so a developer's own key is never used. */
export function mailroom(args, env = {}) {
  return spawnSync(process.execPath, [CLI, ...args], { encoding: 'utf8', env, maxBuffer: 2 ** 26 });
}
