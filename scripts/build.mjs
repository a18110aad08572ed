import { spawnSync } from 'node:child_process';
import { mkdirSync, renameSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { releasedPaths } from '../src/cli/released-paths.mjs';

/** A reader never sees half a file, even while another build runs. */
function publish(path, text, mode = 0o644) {
  const unfinished = `${path}.${process.pid}.tmp`;
  writeFileSync(unfinished, text, { mode });
  renameSync(unfinished, path);
}

async function bundle(entryPoint, options) {
  const { outputFiles } = await build({ entryPoints: [entryPoint], bundle: true, write: false, ...options });
  return outputFiles[0].text;
}

const forNode = (...external) => ({ platform: 'node', target: 'node20', external, plugins: [releasedPaths('.')] });

const OUTPUTS = [
  ['dist/cli.js', 'src/cli/main.ts', { ...forNode(), banner: { js: '#!/usr/bin/env node' } }, 0o755],
  ['dist/http-worker.js', 'src/cli/trial/http-worker.ts', forNode()],
  ['dist/preview-server.js', 'src/cli/preview/server-worker.ts', forNode()],
  ['dist/preview.js', 'src/cli/preview/browser/main.ts', {}],
  ['dist/preview.css', 'src/cli/preview/styles/preview.css', {}],
  // An agent's schemas and the SDK's must come from the same valibot.
  ['dist/sdk.js', 'src/sdk/index.ts', forNode('valibot')],
  ['dist/testing.js', 'src/testing/index.ts', forNode('valibot')],
];

mkdirSync('dist', { recursive: true });
await Promise.all(
  OUTPUTS.map(async ([path, entry, options, mode]) => publish(path, await bundle(entry, options), mode)),
);

// The bundle for Apps Script is built by the same command that a package uses.
const { status } = spawnSync(process.execPath, ['dist/cli.js', 'build'], { stdio: ['ignore', 'ignore', 'inherit'] });
process.exitCode = status ?? 1;
