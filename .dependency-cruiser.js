/** Each layer, and the layers that it may import. */
const LAYERS = {
  mail: [],
  core: ['mail'],
  knowledge: ['core', 'mail'],
  models: ['core', 'mail'],
  google: ['core', 'mail'],
  agents: ['knowledge', 'models', 'core', 'mail'],
  sidebar: ['knowledge', 'models', 'google', 'core', 'mail'],
  app: ['sidebar', 'agents', 'knowledge', 'models', 'google', 'core', 'mail'],
};

module.exports = {
  forbidden: [
    { name: 'no-circles', severity: 'error', from: {}, to: { circular: true } },
    { name: 'no-unresolved', severity: 'error', from: {}, to: { couldNotResolve: true } },
    ...Object.entries(LAYERS).map(([layer, allowed]) => ({
      name: `${layer}-imports-point-one-way`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: '^src/', pathNot: `^src/(${[layer, ...allowed].join('|')})/` },
    })),
    {
      name: 'agents-are-self-contained',
      severity: 'error',
      from: { path: '^src/agents/([^/]+)/' },
      to: { path: '^src/agents/', pathNot: '^src/agents/$1/' },
    },
    {
      name: 'node-stays-out-of-the-bundle',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/local/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'sdks-are-for-type-tests-only',
      severity: 'error',
      from: { path: '^src/' },
      to: { path: '^node_modules/(openai|@anthropic-ai/sdk|@google/genai)/' },
    },
    {
      name: 'local-is-never-bundled',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/local/' },
      to: { path: '^src/local/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
