/** Each layer, and the layers that it may import. */
const LAYERS = {
  mail: [],
  core: ['mail'],
  knowledge: ['core', 'mail'],
  models: ['core', 'mail'],
  google: ['core', 'mail'],
  effects: ['google', 'core', 'mail'],
  drafting: ['knowledge', 'core', 'mail'],
  sdk: ['drafting', 'effects', 'knowledge', 'models', 'core', 'mail'],
  sidebar: ['knowledge', 'models', 'google', 'core', 'mail'],
  app: ['sidebar', 'agents', 'effects', 'knowledge', 'models', 'google', 'core', 'mail'],
};

/** Agents of the first release imported from the engine's own folders. They go on working, with a warning. */
const BUILT_IN_AGENTS =
  '^src/agents/(ask|categorizer|folder-agent|follow-up|notifier|reply-drafter|screener|subscriptions|summarizer|task-list|todo-forwarder)/';
const RELEASED_IMPORTS = '^(compat|src)/(core|knowledge|mail|models)/';
/** The compiler finds these in compat/, and reports any that it does not. */
const MOVED_IMPORT = '^(\\.\\./){2,}(core|knowledge|mail|models)/';

module.exports = {
  forbidden: [
    // The contract's two halves name each other's types: an agent has cards, and a card gets the agent's context.
    {
      name: 'no-circles',
      severity: 'error',
      from: { pathNot: '^src/core/(agent|cards|records)\\.ts$' },
      to: { circular: true },
    },
    { name: 'no-unresolved', severity: 'error', from: {}, to: { couldNotResolve: true, pathNot: MOVED_IMPORT } },
    ...Object.entries(LAYERS).map(([layer, allowed]) => ({
      name: `${layer}-imports-point-one-way`,
      severity: 'error',
      from: { path: `^src/${layer}/` },
      to: { path: '^src/', pathNot: `^src/(${[layer, ...allowed].join('|')})/` },
    })),
    {
      name: 'agents-import-only-the-sdk',
      severity: 'error',
      from: { path: BUILT_IN_AGENTS },
      to: { path: '^(compat|src)/', pathNot: '^src/(agents|sdk)/' },
    },
    {
      name: 'your-agents-import-only-the-sdk',
      severity: 'error',
      from: { path: '^src/agents/' },
      to: { path: '^src/', pathNot: ['^src/(agents|sdk)/', RELEASED_IMPORTS] },
    },
    {
      name: 'released-import-path',
      severity: 'warn',
      from: { path: '^src/agents/', pathNot: BUILT_IN_AGENTS },
      to: { path: RELEASED_IMPORTS },
    },
    {
      name: 'only-the-list-imports-an-agent',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/agents/(index\\.ts$|[^/]+/)' },
      to: { path: '^src/agents/[^/]+/' },
    },
    {
      name: 'only-the-list-imports-an-effect',
      severity: 'error',
      from: { path: '^src/', pathNot: '^src/effects/' },
      to: { path: '^src/effects/[^/]+/' },
    },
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
