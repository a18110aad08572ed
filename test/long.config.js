// What is too long for `npm test`: every trial of the fault sweep, and the files named *.long.test.ts.
process.env.SWEEP = 'all';

module.exports = {
  ...require('../jest.config'),
  rootDir: '..',
  testMatch: ['**/*.long.test.ts', '**/*sweep.test.ts', '**/sweep/*.test.ts'],
  testPathIgnorePatterns: [],
  testTimeout: 3_600_000,
};
