module.exports = {
  roots: ['<rootDir>/test'],
  testMatch: ['**/*.test.ts'],
  testPathIgnorePatterns: ['<rootDir>/test/browser/', '\\.long\\.test\\.ts$'],
  transform: { '\\.m?[jt]s$': '<rootDir>/preset/jest-transform.js' },
  // Import paths of the first release; see compat/README.md.
  moduleNameMapper: {
    '^(?:\\.\\./){2,}((?:core|mail|knowledge|models)/.*)$': ['<rootDir>/src/$1', '<rootDir>/compat/$1'],
  },
  // These packages ship only as ES modules.
  transformIgnorePatterns: [
    '/node_modules/(?!(marked|htmlparser2|entities|domhandler|domutils|domelementtype|dom-serializer)/)',
  ],
  // Jest finds every other global through a proxy, on each use.
  sandboxInjectedGlobals: 'Array Boolean Buffer Date JSON Map Math Number Object Reflect Set String'.split(' '),
  testEnvironmentOptions: { globalsCleanup: 'off' },
  // Jest would otherwise leave one of two cores idle.
  maxWorkers: '100%',
  // Timeouts only catch hangs; speed is the benchmark's business.
  testTimeout: 300_000,
};
