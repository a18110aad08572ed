// esbuild evaluates a module on its first require(), so a run that needs none of these does not pay for them.
declare function require(name: 'liquidjs'): typeof import('liquidjs');
declare function require(name: 'js-yaml'): typeof import('js-yaml');
declare function require(name: 'minisearch'): typeof import('minisearch').default;

export const liquidjs = (): typeof import('liquidjs') => require('liquidjs');

export const jsYaml = (): typeof import('js-yaml') => require('js-yaml');

export const miniSearch = (): typeof import('minisearch').default => require('minisearch');
