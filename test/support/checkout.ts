import { execFileSync } from 'node:child_process';
import { cpSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { packagePath } from '../../src/cli/trial/package-paths';
import { scratchFolder } from '../cli/scratch';

const PARTS = 'src compat preset scripts appsscript.json biome.json jest.config.js package.json tsconfig.json';

/** Enough of this checkout to build, lint and test, in a scratch folder. Gives its path. */
export function copyOfCheckout(): string {
  const root = scratchFolder();
  for (const part of PARTS.split(' ')) cpSync(packagePath(part), join(root, part), { recursive: true });
  symlinkSync(packagePath('node_modules'), join(root, 'node_modules'), 'junction');
  return root;
}

/** Builds the command and the bundle. Throws with the build's errors. */
export function build(root: string): void {
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: root, stdio: 'pipe' });
}
