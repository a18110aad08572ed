import { spawnSync } from 'node:child_process';
import { withReleasedAgents } from './checkout';

test('the released agents compile with their import paths, as does every name that they imported', () => {
  const tsc = ['node_modules/typescript/bin/tsc', '-p', '.'];
  const { stdout, status } = spawnSync(process.execPath, tsc, { cwd: withReleasedAgents(), encoding: 'utf8' });
  expect([stdout, status]).toEqual(['', 0]);
});
