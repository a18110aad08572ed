// Hands esbuild each library in the form that it can shrink most. None of this changes what a library does.

import { existsSync, readFileSync } from 'node:fs';
import type { Plugin } from 'esbuild';

const HTML_LIBRARY = /(node_modules[\\/](?:htmlparser2|entities)[\\/])dist([\\/].*)\.js$/;
const YAML_LIBRARY = /node_modules[\\/]js-yaml[\\/]dist[\\/]js-yaml\.mjs$/;
const TLDS = /node_modules[\\/]tlds[\\/]index\.json$/;

/** A top-level statement that defines a type, a schema or defaults. Only its first and last lines are not indented. */
const YAML_DEFINITION = /^var (\w+Tag|\w+_SCHEMA|DEFAULT_\w+) = (.*|[\s\S]*?\n\S.*);$/gm;

export const leanLibraries: Plugin = {
  name: 'lean-libraries',
  setup: ({ onLoad }) => {
    // The TypeScript source has enums that become numbers. The compiled files spell out their names at every use.
    onLoad({ filter: HTML_LIBRARY }, ({ path }) => {
      const source = path.replace(HTML_LIBRARY, '$1src$2.ts');
      return existsSync(source) ? { contents: readFileSync(source), loader: 'ts' } : undefined;
    });
    // Marked as free of side effects, the definitions that nothing uses are dropped.
    onLoad({ filter: YAML_LIBRARY }, ({ path }) => ({
      contents: readFileSync(path, 'utf8').replace(YAML_DEFINITION, 'var $1 = /* @__PURE__ */ (() => ($2))();'),
    }));
    // One string needs no quotes around each name.
    onLoad({ filter: TLDS }, ({ path }) => {
      const names: string[] = JSON.parse(readFileSync(path, 'utf8'));
      return { contents: `module.exports = ${JSON.stringify(names.join(' '))}.split(' ');` };
    });
  },
};
