import { existsSync, mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import { build } from 'esbuild';

const NAMESPACE = 'Mailroom';

/** A reader never sees half a file, even while another build runs. */
function publish(path, text, mode = 0o644) {
  mkdirSync(dirname(path), { recursive: true });
  const unfinished = `dist/.${process.pid}.tmp`;
  writeFileSync(unfinished, text, { mode });
  renameSync(unfinished, path);
}

/** Finds the import paths of the first release that have since moved; see compat/README.md. */
const releasedPaths = {
  name: 'released-paths',
  setup: ({ onResolve }) =>
    onResolve({ filter: /^(\.\.\/)+(core|mail|knowledge|models)\// }, ({ path, resolveDir }) => {
      const kept = resolve('compat', `${relative('src', resolve(resolveDir, path))}.ts`);
      return existsSync(kept) ? { path: kept } : undefined;
    }),
};

async function entryPoints() {
  const { metafile } = await build({ entryPoints: ['src/main.ts'], format: 'esm', metafile: true, write: false });
  return Object.values(metafile.outputs)[0].exports;
}

async function buildAppsScript() {
  const { outputFiles } = await build({
    entryPoints: ['src/main.ts'],
    bundle: true,
    format: 'iife',
    globalName: NAMESPACE,
    platform: 'browser',
    target: 'es2019',
    inject: ['src/google/text-codecs.ts'],
    // The package's default for browsers is compiled to ES5, and half as large again.
    alias: { liquidjs: 'liquidjs/dist/liquid.browser.mjs' },
    // Every execution parses the whole file, and parsing is most of the time that loading takes.
    minify: true,
    lineLimit: 400,
    plugins: [releasedPaths],
    write: false,
  });
  // Apps Script finds only functions that are declared at the top level.
  const stubs = (await entryPoints()).map((name) => `function ${name}(e) { return ${NAMESPACE}.${name}(e); }\n`);
  publish('dist/apps-script/Code.js', outputFiles[0].text + stubs.join(''));
  publish('dist/apps-script/appsscript.json', readFileSync('appsscript.json', 'utf8'));
}

async function bundleForNode(entryPoint) {
  const { outputFiles } = await build({
    entryPoints: [entryPoint],
    bundle: true,
    platform: 'node',
    target: 'node20',
    plugins: [releasedPaths],
    write: false,
  });
  return outputFiles[0].text;
}

async function bundleStyles(entryPoint) {
  const { outputFiles } = await build({ entryPoints: [entryPoint], bundle: true, write: false });
  return outputFiles[0].text;
}

async function buildCli() {
  publish('dist/http-worker.js', await bundleForNode('src/cli/trial/http-worker.ts'));
  publish('dist/preview.css', await bundleStyles('src/cli/preview/styles/preview.css'));
  publish('dist/cli.js', `#!/usr/bin/env node\n${await bundleForNode('src/cli/main.ts')}`, 0o755);
}

await Promise.all([buildAppsScript(), buildCli()]);
