import { existsSync } from 'node:fs';
import { relative, resolve } from 'node:path';

// Plain JavaScript, because scripts/build.mjs needs it before anything has been compiled.

/**
 * Finds the import paths of the first release that have since moved; see compat/README.md.
 * @param {string} root The folder that holds `src` and `compat`.
 * @returns {import('esbuild').Plugin}
 */
export function releasedPaths(root) {
  return {
    name: 'released-paths',
    setup: ({ onResolve }) =>
      onResolve({ filter: /^(\.\.\/)+(core|mail|knowledge|models)\// }, ({ path, resolveDir }) => {
        const kept = resolve(root, 'compat', `${relative(resolve(root, 'src'), resolve(resolveDir, path))}.ts`);
        return kept.startsWith(resolve(root, 'compat')) && existsSync(kept) ? { path: kept } : undefined;
      }),
  };
}
