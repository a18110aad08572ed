// Hands esbuild each library in the form that it can shrink most. None of this changes what a library does.

import { existsSync, readFileSync } from 'node:fs';
import type { Loader, OnLoadResult, Plugin } from 'esbuild';

const HTML_LIBRARY = /(node_modules[\\/](?:htmlparser2|entities)[\\/])dist([\\/].*)\.js$/;
const YAML_LIBRARY = /node_modules[\\/]js-yaml[\\/]dist[\\/]js-yaml\.mjs$/;
const LIQUID_LIBRARY = /node_modules[\\/]liquidjs[\\/]dist[\\/]liquid\.browser\.mjs$/;
const TLDS = /node_modules[\\/]tlds[\\/]index\.json$/;

/** A top-level statement that defines a type, a schema or defaults. Only its first and last lines are not indented. */
const YAML_DEFINITION = /^var (\w+Tag|\w+_SCHEMA|DEFAULT_\w+) = (.*|[\s\S]*?\n\S.*);$/gm;

/**
 * Properties that never leave one file of their library, so they can have short names. A minifier cannot tell by itself.
 * The libraries' versions are pinned; look at these again when one is raised.
 */
const INTERNAL_PROPERTIES = {
  htmlTokenizer:
    /^(?:(?:state|handle)[A-Z]\w+|sectionStart|sequenceIndex|currentSequence|baseState|fastForwardTo|entityStart)$/,
  yaml: /^(?:position|(?:anchor|tag|value|line)(?:Start|End)|lineIndent|firstTabInLine|tagHandlers|implicit\w+Chars?|matchByTagPrefix)$/,
  liquid:
    /^(?:read[A-EG-Z]\w+|readFilter\w*|skipBlank|tokenizer|rawBeginAt|elseTemplates|displayDate|(?:break|continue)Called|[gs]etRegister)$/,
};

export const leanLibraries: Plugin = {
  name: 'lean-libraries',
  setup: ({ onLoad, esbuild }) => {
    const shorten = async (code: string, mangleProps: RegExp, loader: Loader = 'js'): Promise<OnLoadResult> => ({
      contents: (await esbuild.transform(code, { mangleProps, mangleQuoted: true, loader })).code,
    });
    // The TypeScript source has enums that become numbers. The compiled files spell out their names at every use.
    onLoad({ filter: HTML_LIBRARY }, ({ path }) => {
      const source = path.replace(HTML_LIBRARY, '$1src$2.ts');
      if (!existsSync(source)) return undefined;
      const contents = readFileSync(source, 'utf8');
      const isTokenizer = source.endsWith('Tokenizer.ts');
      return isTokenizer ? shorten(contents, INTERNAL_PROPERTIES.htmlTokenizer, 'ts') : { contents, loader: 'ts' };
    });
    onLoad({ filter: YAML_LIBRARY }, ({ path }) => {
      // Marked as free of side effects, the definitions that nothing uses are dropped.
      const contents = readFileSync(path, 'utf8').replace(YAML_DEFINITION, 'var $1 = /* @__PURE__ */ (() => ($2))();');
      return shorten(contents, INTERNAL_PROPERTIES.yaml);
    });
    onLoad({ filter: LIQUID_LIBRARY }, ({ path }) => shorten(readFileSync(path, 'utf8'), INTERNAL_PROPERTIES.liquid));
    // One string needs no quotes around each name.
    onLoad({ filter: TLDS }, ({ path }) => {
      const names: string[] = JSON.parse(readFileSync(path, 'utf8'));
      return { contents: `module.exports = ${JSON.stringify(names.join(' '))}.split(' ');` };
    });
  },
};
