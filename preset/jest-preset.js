// What `"preset": "mailroom"` gives Jest in a folder where the package is installed.
module.exports = {
  transform: { '\\.m?[jt]s$': require.resolve('./jest-transform') },
  globalSetup: require.resolve('./jest-setup'),
  // Otherwise each build would start the tests again in watch mode.
  watchPathIgnorePatterns: ['<rootDir>/dist/'],
  testTimeout: 300_000,
};
