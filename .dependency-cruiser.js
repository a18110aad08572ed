/** Each layer, and the layers that it may import. */
const LAYERS = {
  mail: [],
  core: ['mail'],
  knowledge: ['core', 'mail'],
  models: ['core', 'mail'],
  google: ['core', 'mail'],
  effects: ['core', 'mail'],
  sdk: ['effects', 'knowledge', 'models', 'core', 'mail'],
  agents: ['sdk'],
  sidebar: ['knowledge', 'models', 'google', 'core', 'mail'],
  app: ['sidebar', 'agents', 'effects', 'knowledge', 'models', 'google', 'core', 'mail'],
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
      from: { path: '^src/', pathNot: '^src/(cli|testing)/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'sdks-are-for-type-tests-only',
      severity: 'error',
      from: { path: '^src/' },
      to: { path: '^node_modules/(openai|@anthropic-ai/sdk|@google/genai)/' },
    },
    {
      name: 'node-code-is-never-bundled',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/(cli|testing)/' },
      to: { path: '^src/(cli|testing)/' },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'require', 'node', 'default'] },
  },
};
