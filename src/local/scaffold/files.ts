import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

/** Text by path. */
export type Files = Record<string, string>;

/** Never overwrites. Gives the paths that it wrote. */
export function createFiles(root: string, files: Files): string[] {
  return Object.entries(files).map(([name, text]) => {
    const path = join(root, name);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text, { flag: 'wx' });
    return path;
  });
}
