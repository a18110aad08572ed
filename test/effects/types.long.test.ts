import { spawnSync } from 'node:child_process';

test('effects that are declared outside core type-check, in agents and in the engine', () => {
  const { status, stdout } = spawnSync(process.execPath, [
    'node_modules/typescript/bin/tsc',
    '-p',
    'test/effects/depot',
  ]);
  expect([stdout.toString(), status]).toEqual(['', 0]);
});
