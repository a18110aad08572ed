import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

function rootAbove(folder: string): string {
  return existsSync(join(folder, 'package.json')) || dirname(folder) === folder ? folder : rootAbove(dirname(folder));
}

/** A path inside this package, whether the code runs from `src` or from `dist`. */
export function packagePath(path: string): string {
  return join(rootAbove(__dirname), path);
}

export const BUNDLE_FOLDER = packagePath('dist/apps-script');
