import { readFileSync } from 'node:fs';
import { mailroom } from './mailroom';

test.each(['try', 'preview', 'deploy', 'prompt', 'check', 'eval', 'new-agent', 'build'])(
  '%s has help, and the manual has its options',
  (command) => {
    const { status, stdout } = mailroom([command, '--help']);
    const manual = readFileSync('docs/cli.md', 'utf8');
    const options = stdout.match(/(?<=^ {2})--[\w-]+/gm) ?? [];
    expect(options.filter((option) => !manual.includes(option))).toEqual([]);
    expect(stdout).toMatch(new RegExp(`Examples?:\\n  mailroom ${command}`));
    expect(status).toBe(0);
  },
);
